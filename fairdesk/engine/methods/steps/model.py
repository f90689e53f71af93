"""What the steps hold. Each step's rate is among those who reached it."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.adjustment.sides import Side
from fairdesk.engine.methods.breakdown import Breakdown
from fairdesk.engine.methods.pools import PoolTest
from fairdesk.engine.stats.evidence import Grade, is_shown


@dataclass(frozen=True)
class GroupStep:
    # The value that they had reached, and the one passed into.
    start: str
    step: str
    group: Group
    reference: Group
    own: Side
    theirs: Side
    # The group's rate of passing over the reference's.
    ratio: float | None
    p: float | None
    evidence: Grade
    # How many more of the group would have passed at the two groups' common rate.
    shortfall: float
    # The shares of each side that get this far: the product of the rates up to here.
    remaining: tuple[float, float] = (0.0, 0.0)
    in_pools: PoolTest | None = None
    # Of this step's plain gap, where the group is shown to be lost at it.
    breakdowns: tuple[Breakdown, ...] = ()
    # By period again, within the values that stand out: their column, and the breakdown.
    trends: tuple[tuple[str, Breakdown], ...] = ()

    @property
    def loses(self) -> bool:
        return is_shown(self.evidence) and self.shortfall > 0

    def to_json(self) -> dict[str, Any]:
        return {
            "step": self.step,
            "group": dict(self.group),
            "reached": self.own.people,
            "passed": self.own.favourable,
            "ratio": self.ratio,
            "p": self.p,
            "evidence": self.evidence,
            "from": self.start,
            "reference": dict(self.reference),
            "reference_reached": self.theirs.people,
            "reference_passed": self.theirs.favourable,
            "shortfall": self.shortfall,
            "pools": self.in_pools and self.in_pools.to_json(),
            "breakdown": [each.to_json() for each in self.breakdowns],
            "trends": [{"outliers_of": name, **each.to_json()} for name, each in self.trends],
        }


@dataclass(frozen=True)
class Withdrawals:
    group: Group
    # Everyone of the group, whether or not they withdrew.
    people: int
    # Those who count up to the step at which they left, and those who count nowhere.
    placed: int
    unplaced: int


@dataclass(frozen=True)
class Steps:
    ladder: tuple[str, ...]
    # By group, and then by step.
    entries: tuple[GroupStep, ...]
    withdrawals: tuple[Withdrawals, ...] = ()

    def of(self, group: Group) -> tuple[GroupStep, ...]:
        return tuple(each for each in self.entries if each.group == group)

    def to_json(self) -> dict[str, Any]:
        left = [
            {"group": dict(e.group), "n": e.people, "withdrew": e.placed + e.unplaced}
            for e in self.withdrawals
        ]
        return {"steps": [each.to_json() for each in self.entries], "withdrawals": left}
