"""What a comparison with a population holds."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.conditions import Group
from fairdesk.engine.stats.evidence import Grade
from fairdesk.engine.stats.measure import Measure


@dataclass(frozen=True)
class GroupShare:
    group: Group
    observed: int
    expected: float
    # Of the table's people, and of the population.
    share: Measure
    population_share: float
    # Standard deviations above what is expected.
    z: float | None
    # The chance of a count at least this far out on its own side, and twice that.
    tail: float | None
    p: float | None
    evidence: Grade
    # The population share at which the result starts or stops being significant.
    tipping_share: float | None

    @property
    def ratio(self) -> float | None:
        return (self.share.value or 0.0) / self.population_share if self.population_share else None

    def to_json(self) -> dict[str, Any]:
        plain = ("observed", "expected", "z", "p", "tail", "evidence", "ratio")
        return {
            "group": dict(self.group),
            **{name: getattr(self, name) for name in plain},
            "share": self.share.value,
            "population_share": self.population_share,
            "tipping_share": self.tipping_share,
        }


@dataclass(frozen=True)
class Comparison:
    """With one benchmark."""

    column: str
    # The analyst's name for the population, or the second table's; may be blank.
    name: str
    # The column of areas, where each area has shares of its own.
    by: str | None
    # Those of known group, in areas that have shares.
    people: int
    exact: bool
    groups: tuple[GroupShare, ...]


@dataclass(frozen=True)
class Benchmarks:
    comparisons: tuple[Comparison, ...] = ()

    def to_json(self) -> dict[str, Any]:
        entries = [
            group.to_json()
            | {"benchmark": place, "name": each.name, "by": each.by, "n": each.people}
            for place, each in enumerate(self.comparisons, start=1)
            for group in each.groups
        ]
        return {"benchmark": entries}
