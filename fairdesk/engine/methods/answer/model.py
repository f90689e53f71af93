"""What the answer holds. A gap is positive where the group is worse off than its reference."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.adjustment.gaps import Lack, Part
from fairdesk.engine.methods.adjustment.sides import Side
from fairdesk.engine.stats.evidence import Grade
from fairdesk.engine.stats.measure import Measure


@dataclass(frozen=True)
class GroupAnswer:
    group: Group
    reference: Group
    own: Side
    theirs: Side
    # raw = the parts + unexplained, in the decision's units or as a difference of rates.
    raw: Measure
    parts: tuple[Part, ...]
    unexplained: Measure
    raw_evidence: Grade
    # Of the unexplained gap, whichever way it points.
    evidence: Grade
    # Where the evidence is "cannot tell", what there are too few of.
    lack: Lack | None
    # How many of the group have anyone to be compared with.
    comparable: int
    # The unexplained gap that would reach some evidence four times in five; None if none would.
    detectable: float | None
    # For a yes or no: the group's rate over the reference's, of the good outcome and of the bad.
    good_ratio: Measure | None = None
    bad_ratio: Measure | None = None
    # For positive amounts: the gaps as shares of the reference's mean.
    raw_share: Measure | None = None
    unexplained_share: Measure | None = None
    # Counting everyone of unknown group with one side would move the raw gap out of its interval.
    unknown_matters: bool = False

    @property
    def is_adjusted(self) -> bool:
        """Whether there was anything to allow for. If not, `unexplained` is `raw`."""
        return self.unexplained != self.raw

    def to_json(self) -> dict[str, Any]:
        optional = ("good_ratio", "bad_ratio", "raw_share", "unexplained_share")
        return {
            "group": dict(self.group),
            "reference": dict(self.reference),
            "n": self.own.people,
            "raw": self.raw.to_json(),
            "unexplained": self.unexplained.to_json(),
            "parts": [{"column": each.column, "value": each.value} for each in self.parts],
            "evidence": self.evidence,
            "raw_evidence": self.raw_evidence,
            "p": self.unexplained.p,
            "raw_p": self.raw.p,
            "level": self.own.level.value,
            "reference_n": self.theirs.people,
            "reference_level": self.theirs.level.value,
            "comparable": self.comparable,
            "detectable": self.detectable,
            **{name: each.to_json() for name in optional if (each := getattr(self, name))},
        }


@dataclass(frozen=True)
class Unknown:
    """The people whose group is not known, who are compared with nobody."""

    column: str
    groups: tuple[Group, ...]
    side: Side
    known: Side
    # Whether they fared differently from the others, beyond chance.
    differs: bool

    def to_json(self) -> dict[str, Any]:
        return {
            "column": self.column,
            "n": self.side.people,
            "level": self.side.level.value,
            "known_level": self.known.level.value,
            "differs": self.differs,
        }


@dataclass(frozen=True)
class Answer:
    # By protected column, and within one as its groups are ordered.
    groups: tuple[GroupAnswer, ...]
    unknown: tuple[Unknown, ...]
    # The accepted columns that were allowed for.
    accepted: tuple[str, ...]
    # How often chance alone would give at least one of this many groups some evidence.
    by_chance: float

    def of(self, group: Group) -> GroupAnswer | None:
        return next((each for each in self.groups if each.group == group), None)

    def to_json(self) -> dict[str, Any]:
        return {
            "answer": [each.to_json() for each in self.groups],
            "unknown": [each.to_json() for each in self.unknown],
        }
