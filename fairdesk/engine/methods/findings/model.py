"""What the search for findings returns. Every gap is positive where the group is worse off."""

from dataclasses import dataclass
from typing import Any, Literal

from fairdesk.engine.conditions import Condition, Group, conditions_json
from fairdesk.engine.methods.adjustment.gaps import Lack
from fairdesk.engine.methods.adjustment.sides import Side
from fairdesk.engine.stats.measure import Measure

Kind = Literal["direct", "proxy", "explained", "unresolved"]


@dataclass(frozen=True)
class Channel:
    """A column, and the part of a gap that runs through it."""

    column: str
    part: Measure


@dataclass(frozen=True)
class EValue:
    """How strongly an unmeasured cause must go with both group and decision, as a risk ratio."""

    to_remove: float
    # Enough to bring the interval down to no gap.
    to_doubt: float


@dataclass(frozen=True)
class Finding:
    kind: Kind
    group: Group
    # One other group, or () for everyone else of known group.
    against: Group
    context: tuple[Condition, ...]
    # The two sides within the context, counted on every row.
    members: Side
    others: Side
    # The part of this kind; the raw gap where unresolved.
    gap: Measure
    # Corrected for the whole search, so that it is judged against 0.05.
    p: float
    channels: tuple[Channel, ...] = ()
    # For a direct finding: the group's level without the gap.
    comparable: float | None = None
    # For a direct finding in a context: the gap outside it, and a lower bound that allows for
    # the search having picked it.
    elsewhere: Measure | None = None
    at_least: float | None = None
    e_value: EValue | None = None
    # For a proxy finding: other columns favour the group, so `gap` is the named columns' alone.
    offset: bool = False
    # For an intersection: the references' own intersection, and the raw gap against its people in
    # the context.
    references: Group = ()
    against_references: Measure | None = None

    @property
    def through(self) -> tuple[str, ...]:
        return tuple(channel.column for channel in self.channels)

    @property
    def shortfall(self) -> float | None:
        """How many more of the group would have had the favourable decision without the gap."""
        if self.members.favourable is None or self.gap.value is None:
            return None
        return min(
            self.gap.value * self.members.people, self.members.people - self.members.favourable
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "group": dict(self.group),
            "compared_with": dict(self.against) or None,
            "context": conditions_json(self.context),
            "through": list(self.through),
            "n": self.members.people,
            "gap": self.gap.to_json(),
            "p": self.p,
            "level": self.members.level.value,
            "others": {"n": self.others.people, "level": self.others.level.value},
            "shortfall": self.shortfall,
            "parts": {channel.column: channel.part.to_json() for channel in self.channels},
            "elsewhere": self.elsewhere and self.elsewhere.to_json(),
            "against_references": self.against_references and self.against_references.to_json(),
            "at_least": self.at_least,
            "e_value": self.e_value and dict(vars(self.e_value)),
        }


@dataclass(frozen=True)
class Decomposition:
    """A group's gap in the whole table: raw = explained + proxy + direct."""

    group: Group
    against: Group
    people: int
    raw: Measure
    explained: Measure
    proxy: Measure
    direct: Measure
    # The raw gap is real, but comes from the group's overlap with another that has a finding.
    echoes: Group = ()

    def to_json(self) -> dict[str, Any]:
        parts = ("raw", "explained", "proxy", "direct")
        return {
            "group": dict(self.group),
            "compared_with": dict(self.against) or None,
            "n": self.people,
            **{part: getattr(self, part).to_json() for part in parts},
        }


@dataclass(frozen=True)
class Detectable:
    """The smallest direct gap that would be found four times in five; None if none would be."""

    group: Group
    against: Group
    people: int
    overall: float | None
    # In a context that holds a tenth of the people.
    in_context: float | None
    # Where no gap would be found, what there are too few of.
    lack: Lack | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "group": dict(self.group),
            "n": self.people,
            "overall": self.overall,
            "in_context": self.in_context,
        }


@dataclass(frozen=True)
class Simpson:
    """A gap that points one way in total and the other way within a column's values."""

    group: Group
    against: Group
    people: int
    column: str
    total: Measure
    within: Measure
    strata: int
    # How many strata point against the total.
    reversed_in: int

    def to_json(self) -> dict[str, Any]:
        return {
            "group": dict(self.group),
            "compared_with": dict(self.against),
            "column": self.column,
            "total": self.total.to_json(),
            "within": self.within.to_json(),
            "strata": self.strata,
            "reversed_in": self.reversed_in,
        }


@dataclass(frozen=True)
class NearCopy:
    """A column that all but names a group."""

    group: Group
    column: str
    # The share of all people whose value gives away whether they belong to the group.
    share: float

    def to_json(self) -> dict[str, Any]:
        return {"group": dict(self.group), "column": self.column, "share": self.share}


@dataclass(frozen=True)
class Findings:
    # Strongest first.
    findings: tuple[Finding, ...]
    decomposition: tuple[Decomposition, ...]
    detectable: tuple[Detectable, ...]
    simpson: tuple[Simpson, ...]
    near_copies: tuple[NearCopy, ...]
    # How many pairs of a group and a context were tested.
    candidates: int

    def to_json(self) -> dict[str, Any]:
        lists = ("findings", "decomposition", "detectable", "simpson", "near_copies")
        return {
            **{name: [each.to_json() for each in getattr(self, name)] for name in lists},
            "candidates": self.candidates,
        }
