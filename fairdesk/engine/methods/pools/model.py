"""What the test across pools holds. It counts good outcomes among a group and its reference."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.conditions import Group
from fairdesk.engine.stats.evidence import Grade


@dataclass(frozen=True)
class Pool:
    name: str
    # Each pair is the group's figure and then the reference's.
    people: tuple[int, int]
    favourable: tuple[int, int]
    expected: float
    # Fisher's, uncorrected. None under clusters or weights.
    p: float | None


@dataclass(frozen=True)
class PoolTest:
    people: tuple[int, int]
    favourable: tuple[int, int]
    expected: float
    expected_ignoring_pools: float
    sd: float
    # Exact for independent people. Under clusters or weights it is Mantel and Haenszel's,
    # corrected for them, and there is no one-sided p.
    p: float | None
    # The chance of as few good outcomes, or fewer.
    one_sided_p: float | None
    evidence: Grade
    pools: int
    # Those that hold both groups and both outcomes.
    informative: int

    @property
    def observed(self) -> int:
        return self.favourable[0]

    @property
    def rates(self) -> tuple[float, float]:
        """Of the good outcome, on each side."""
        return self.favourable[0] / self.people[0], self.favourable[1] / self.people[1]

    @property
    def shortfall(self) -> float:
        return self.expected - self.observed

    @property
    def z(self) -> float | None:
        return -self.shortfall / self.sd if self.sd else None

    def to_json(self) -> dict[str, Any]:
        names = ["observed", "expected", "sd", "p", "z", "one_sided_p", "evidence"]
        names += ["expected_ignoring_pools", "pools", "informative"]
        sizes = {"n": self.people[0], "reference_n": self.people[1]}
        return {name: getattr(self, name) for name in names} | sizes


@dataclass(frozen=True)
class GroupPools:
    group: Group
    reference: Group
    test: PoolTest
    # The informative pools, with the largest shortfall first.
    pools: tuple[Pool, ...]

    def to_json(self) -> dict[str, Any]:
        each = [
            {"pool": e.name, "n": e.people[0], "reference_n": e.people[1]}
            | {"observed": e.favourable[0], "expected": e.expected, "p": e.p}
            for e in self.pools
        ]
        sides = {"group": dict(self.group), "reference": dict(self.reference)}
        return sides | self.test.to_json() | {"by_pool": each}


@dataclass(frozen=True)
class Pools:
    columns: tuple[str, ...]
    groups: tuple[GroupPools, ...]

    def to_json(self) -> dict[str, Any]:
        return {"pools": [each.to_json() for each in self.groups]}
