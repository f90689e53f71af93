"""A proposed repair, and how it is written as JSON."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.methods.effects import Effects


@dataclass(frozen=True)
class Change:
    """What happens to one group, in one subpopulation or in all."""

    label: str
    # One for each column of the partition; empty for the group as a whole.
    values: tuple[str, ...]
    people: int
    raised: int
    lowered: int
    # The group's average outcome there.
    before: float
    after: float


@dataclass(frozen=True, eq=False)
class Repair:
    column: str
    partition: tuple[str, ...]
    # In the decision's own units.
    target: float
    removes_indirect: bool
    groups: tuple[Change, ...]
    # The largest changes by subpopulation, and how many there are in all.
    largest: tuple[Change, ...]
    places: int
    # The gaps that no whole number of changed decisions brings within the target.
    unmet: int
    # The study's rows that change, how many people of each, and their new outcome: 1 for
    # favourable and 0 for not, or an amount.
    rows: Ints
    people: Ints
    outcomes: Floats
    # The sum of the changes in an amount, over the file's own rows.
    net_change: float
    before: Effects
    after: Effects

    @property
    def changed(self) -> int:
        return int(self.people.sum())

    def to_json(self) -> dict[str, Any]:
        return {
            "column": self.column,
            "q": self.partition,
            "target": self.target,
            "indirect": self.removes_indirect,
            "changed": self.changed,
            "unmet": self.unmet,
            "groups": [self._change_json(each) for each in self.groups],
            "subpopulations": [
                {"values": dict(zip(self.partition, each.values, strict=True))}
                | self._change_json(each)
                for each in self.largest
            ],
            "before": self.before.to_json(subpopulations=0),
            "after": self.after.to_json(subpopulations=0),
        }

    def _change_json(self, change: Change) -> dict[str, Any]:
        return {
            "group": {self.column: change.label},
            "n": change.people,
            "raised": change.raised,
            "lowered": change.lowered,
            "before": change.before,
            "after": change.after,
        }
