"""What situation testing finds."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.individuals.distances import Axis

Distance = Literal["causal", "luong"]
Side = Literal["harmed", "favoured"]
SIDES: tuple[Side, ...] = ("harmed", "favoured")
MOST_IN_JSON = 50_000


@dataclass(frozen=True, eq=False)
class Flagged:
    """Rows of the table, strongest first."""

    # Counted from 0.
    rows: Ints
    groups: Ints
    # The average outcome of their neighbours in their own group, and in the one compared with.
    own: Floats
    other: Floats
    # Positive where the own group's neighbours are worse off.
    difference: Floats
    # How far the person's own outcome falls short of their neighbours' in the other group.
    shortfall: Floats


@dataclass(frozen=True)
class Count:
    """How many people are flagged, and how many would be if the group made no difference."""

    people: int
    by_chance: float
    chance_range: tuple[int, int]

    @property
    def beyond_chance(self) -> bool:
        return self.people > self.chance_range[1]

    def to_json(self) -> dict[str, Any]:
        return {"n": self.people, "by_chance": self.by_chance, "chance_range": self.chance_range}


@dataclass(frozen=True)
class Tested:
    group: Group
    people: int
    # None where there are too few to test. The reference group is tested only for being favoured.
    harmed: Count | None = None
    favoured: Count | None = None
    # How many neighbours were taken on each side.
    k: int = 0


@dataclass(frozen=True, eq=False)
class SituationTest:
    """The test for one protected column."""

    column: str
    labels: tuple[str, ...]
    reference: int
    distance: Distance
    axes: tuple[Axis, ...]
    # In the outcome's own units.
    threshold: float
    groups: tuple[Tested, ...]
    harmed: Flagged
    favoured: Flagged
    # Over all the groups.
    all_harmed: Count
    all_favoured: Count
    # The study's rows that took part, where they are a sample.
    sample: Ints | None

    @property
    def compared_on(self) -> tuple[str, ...]:
        return tuple(axis.column for axis in self.axes)

    def flagged(self, side: Side) -> Flagged:
        return self.harmed if side == "harmed" else self.favoured

    def to_json(self) -> dict[str, Any]:
        return {
            "column": self.column,
            "reference": self.labels[self.reference],
            "distance": self.distance,
            "compared_on": self.compared_on,
            "threshold": self.threshold,
            "sampled": self.sample is not None,
            "harmed": self.all_harmed.to_json(),
            "favoured": self.all_favoured.to_json(),
            "groups": [
                {
                    "group": dict(each.group),
                    "n": each.people,
                    "k": each.k,
                    "harmed": each.harmed and each.harmed.to_json(),
                    "favoured": each.favoured and each.favoured.to_json(),
                }
                for each in self.groups
            ],
        }


@dataclass(frozen=True, eq=False)
class Individuals:
    tests: tuple[SituationTest, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "individuals": self._listed("harmed"),
            "individuals_favoured": self._listed("favoured"),
            "situation_tests": [test.to_json() for test in self.tests],
        }

    def _listed(self, side: Side) -> list[dict[str, Any]]:
        """Each row once, under the protected column for which its difference is largest."""
        entries = [
            (test, test.flagged(side), place)
            for test in self.tests
            for place in range(min(len(test.flagged(side).rows), MOST_IN_JSON))
        ]
        strength = np.array([abs(flagged.difference[place]) for _, flagged, place in entries])
        listed: dict[int, dict[str, Any]] = {}
        for entry in np.argsort(-strength, kind="stable"):
            test, flagged, place = entries[entry]
            row = int(flagged.rows[place]) + 1
            if row not in listed and len(listed) < MOST_IN_JSON:
                listed[row] = {
                    "row": row,
                    "difference": float(flagged.difference[place]),
                    "shortfall": float(flagged.shortfall[place]),
                    "group": {test.column: test.labels[flagged.groups[place]]},
                    "own_neighbours": float(flagged.own[place]),
                    "other_neighbours": float(flagged.other[place]),
                }
        return list(listed.values())
