"""One cause lifts dozens of overlapping rules. Only the most general of them is worth listing."""

from dataclasses import dataclass

from fairdesk.engine.conditions import Condition, Group


@dataclass(frozen=True)
class Claim:
    group: Group
    conditions: tuple[Condition, ...]
    value: float
    # The low end of its interval.
    low: float

    def is_redundant_to(self, listed: "Claim") -> bool:
        """Whether it narrows a listed rule, or shifts a threshold, and is not clearly stronger."""
        return (
            self.low <= listed.value
            and set(listed.group) <= set(self.group)
            and set(map(_gist, listed.conditions)) <= set(map(_gist, self.conditions))
        )


def _gist(condition: Condition) -> object:
    return condition if condition.op == "==" else (condition.column, condition.op)
