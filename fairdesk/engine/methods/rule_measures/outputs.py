"""What the classic rule measures find. Every rule concludes in the unfavourable outcome."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.conditions import Condition, Group, conditions_json
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.multiplicity import ALPHA


@dataclass(frozen=True)
class DirectRule:
    """A, B → C: a rule that names a protected group."""

    group: Group
    context: tuple[Condition, ...]
    # People with the unfavourable outcome, and people: of the group in the context, and of all
    # there whose group is known.
    own: tuple[int, int]
    everyone: tuple[int, int]
    elift: Measure
    glift: Measure
    # From the comparison with `reference`, corrected for every rule tried.
    p: float
    # Its glift reaches alpha, and it survives correction.
    marked: bool
    # Whom it is set against in the context; empty for all others of known group.
    reference: Group
    # The outcome's rate for the group, for everyone and for the reference, with survey weights.
    rates: tuple[float, float, float]
    reference_people: int

    @property
    def survives(self) -> bool:
        return self.p <= ALPHA

    @property
    def worse_off(self) -> bool:
        return self.rates[0] > self.rates[2]

    def to_json(self) -> dict[str, Any]:
        return {
            "group": dict(self.group),
            "context": conditions_json(self.context),
            "n": self.own[1],
            "unfavourable": self.own[0],
            "context_n": self.everyone[1],
            "context_unfavourable": self.everyone[0],
            "rate": self.rates[0],
            "reference": dict(self.reference),
            "reference_rate": self.rates[2],
            "worse_off": self.worse_off,
            "elift": self.elift.to_json(),
            "glift": self.glift.to_json(),
            "p": self.p,
            "marked": self.marked,
        }


@dataclass(frozen=True)
class IndirectRule:
    """D, B → C: a neutral rule, with the background rule D, B → A that ties it to a group."""

    group: Group
    from_background: bool
    neutral: Condition
    # Where the neutral condition pools values: the least share of the group among them.
    pooled_from: float | None
    context: tuple[Condition, ...]
    # People with the unfavourable outcome, and people: under the rule, and in its context.
    own: tuple[int, int]
    everyone: tuple[int, int]
    # The group's share of those under the rule, and of the rest of the context.
    group_share: float
    share_elsewhere: float
    # The share of the group's people in the context who are under the rule.
    reach: float
    # The least elift of the group's people under the rule.
    bound: Measure
    # Their real elift, where the table says who they are.
    actual: float | None
    # The bound reaches alpha; after correction it is above 1, and the tie to the group holds.
    marked: bool
    # `own` and `everyone` with survey weights.
    totals: tuple[tuple[float, float], tuple[float, float]]

    @property
    def rates(self) -> tuple[float, ...]:
        return tuple(hits / people for hits, people in self.totals)

    @property
    def whole_group_bound(self) -> float:
        """The least elift of the whole group in the context: the papers' elb."""
        return self.reach * (self.bound.value or 0)

    def to_json(self) -> dict[str, Any]:
        return {
            "group": dict(self.group),
            "source": "background" if self.from_background else "table",
            "conditions": conditions_json([self.neutral]),
            "pooled_from": self.pooled_from,
            "context": conditions_json(self.context),
            "n": self.own[1],
            "unfavourable": self.own[0],
            "context_n": self.everyone[1],
            "context_unfavourable": self.everyone[0],
            "group_share": self.group_share,
            "share_elsewhere": self.share_elsewhere,
            "reach": self.reach,
            "bound": self.bound.to_json(),
            "whole_group_bound": self.whole_group_bound,
            "actual_elift": self.actual,
            "marked": self.marked,
        }


@dataclass(frozen=True)
class Match:
    """How much of the table the second table speaks for."""

    source: str
    column: str
    people: int
    unmatched_people: int

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class RuleMeasures:
    alpha: float
    direct: tuple[DirectRule, ...]
    indirect: tuple[IndirectRule, ...]
    # How many rules of each kind were tried.
    direct_tried: int
    indirect_tried: int
    background: Match | None

    def to_json(self) -> dict[str, Any]:
        return {
            "alpha": self.alpha,
            "direct": [rule.to_json() for rule in self.direct],
            "indirect": [rule.to_json() for rule in self.indirect],
            "tried": {"direct": self.direct_tried, "indirect": self.indirect_tried},
            "background": self.background and self.background.to_json(),
        }
