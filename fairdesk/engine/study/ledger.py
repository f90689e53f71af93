"""Accounts for every row of the table: used, or left out for a stated reason."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.conditions import Group


@dataclass(frozen=True)
class LeftOut:
    reason: str
    count: int
    # For rows with no decision, or one that is left out, how many belong to each protected group.
    by_group: tuple[tuple[Group, int], ...] = ()

    def to_json(self) -> dict[str, Any]:
        entry: dict[str, Any] = {"reason": self.reason, "count": self.count}
        if self.by_group:
            entry["by_group"] = [{"group": dict(g), "count": count} for g, count in self.by_group]
        return entry


@dataclass(frozen=True)
class Ledger:
    read: int
    used: int
    # More than `used` where a row stands for several people.
    people: int
    left_out: tuple[LeftOut, ...]
    # How many independent clusters the rows used fall into, where some go together.
    clusters: int | None = None

    def to_json(self) -> dict[str, Any]:
        left_out = [entry.to_json() for entry in self.left_out]
        rows = {"read": self.read, "used": self.used, "left_out": left_out, "people": self.people}
        return rows if self.clusters is None else {**rows, "clusters": self.clusters}
