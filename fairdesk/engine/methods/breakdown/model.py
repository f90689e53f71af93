"""What a breakdown holds. A gap is positive where the group is worse off than its reference."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.conditions import Group
from fairdesk.engine.stats.evidence import Grade
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.study.slices import Kind


@dataclass(frozen=True)
class ValueGap:
    value: str
    # Each pair is the group's figure and then the reference's.
    people: tuple[int, int]
    # The favourable rate or the mean, with nothing allowed for.
    levels: tuple[float | None, float | None]
    # None for a numeric decision.
    favourable: tuple[int, int] | None
    # Unshrunk. Undefined where there are too few to compare.
    gap: Measure
    evidence: Grade
    # The gap in the other values together, without those that plainly stand out.
    rest: float | None = None
    # That it is worse than the rest's: one-sided, after Benjamini and Hochberg's correction.
    p_worse: float | None = None
    stands_out: bool = False

    def to_json(self) -> dict[str, Any]:
        return {
            "value": self.value,
            "n": self.people[0],
            "gap": self.gap.to_json(),
            "stands_out": self.stands_out,
            "reference_n": self.people[1],
            "level": self.levels[0],
            "reference_level": self.levels[1],
            "evidence": self.evidence,
            "rest": self.rest,
            "p_worse": self.p_worse,
        }


@dataclass(frozen=True)
class Breakdown:
    column: str
    kind: Kind
    group: Group
    reference: Group
    allowed_for: tuple[str, ...]
    # Periods and bands in their order; other values with the worst first and the untested last.
    values: tuple[ValueGap, ...]
    # Whether the gaps differ at all. None with fewer than two to compare.
    p_differ: float | None
    differ_evidence: Grade
    # For periods: how much the gap grows from one to the next.
    change: Measure | None = None
    change_evidence: Grade = "cannot tell"

    @property
    def tested(self) -> tuple[ValueGap, ...]:
        return tuple(each for each in self.values if each.gap.value is not None)

    @property
    def outliers(self) -> tuple[ValueGap, ...]:
        return tuple(each for each in self.values if each.stands_out)

    @property
    def people(self) -> tuple[int, int]:
        own, theirs = (sum(each.people[side] for each in self.values) for side in (0, 1))
        return own, theirs

    def to_json(self) -> dict[str, Any]:
        return {
            "column": self.column,
            "group": dict(self.group),
            "reference": dict(self.reference),
            "kind": self.kind,
            "p_differ": self.p_differ,
            "change": self.change and self.change.to_json(),
            "p_change": self.change and self.change.p,
            "values": [each.to_json() for each in self.values],
        }


@dataclass(frozen=True)
class Breakdowns:
    # By column in the analyst's order, and then by group.
    entries: tuple[Breakdown, ...]

    def of(self, column: str, group: Group) -> Breakdown | None:
        return next((e for e in self.entries if (e.column, e.group) == (column, group)), None)

    def to_json(self) -> dict[str, Any]:
        return {"breakdown": [each.to_json() for each in self.entries]}
