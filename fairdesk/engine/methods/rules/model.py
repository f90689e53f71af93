"""Rules, and lists of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, tally
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.rules.measures import laplace
from fairdesk.engine.table.model import Column, rows_meeting


@dataclass(frozen=True)
class Search:
    """How far the search for each rule goes."""

    beam: int = 40
    # In people; None is 1% of them.
    min_covered: int | None = None
    max_length: int = 3
    # 1 turns the likelihood-ratio test off.
    significance: float = 0.05
    measure: Literal["laplace", "entropy"] = "laplace"

    def fewest(self, people: int) -> int:
        return self.min_covered or max(math.ceil(people / 100), 1)


@dataclass(frozen=True)
class Rule:
    conditions: tuple[Condition, ...]
    # The class that it predicts, as a code.
    outcome: int
    # People by class. In a list, only those that no earlier rule took.
    counts: tuple[int, ...]

    @property
    def covered(self) -> int:
        return sum(self.counts)

    @property
    def hits(self) -> int:
        return self.counts[self.outcome]

    @property
    def quality(self) -> float:
        return float(laplace(self.hits, self.covered, len(self.counts)))


@dataclass(frozen=True)
class RuleList:
    """The first rule that a person meets decides. The last has no condition."""

    # The names of the classes.
    labels: tuple[str, ...]
    rules: tuple[Rule, ...]

    @property
    def outcomes(self) -> Ints:
        return np.array([rule.outcome for rule in self.rules])

    @property
    def probabilities(self) -> Floats:
        """For each rule, its Laplace estimate of each class."""
        counts = np.array([rule.counts for rule in self.rules], dtype=float)
        return laplace(counts, counts.sum(axis=1, keepdims=True), len(self.labels))

    def first_match(self, columns: Sequence[Column]) -> Ints:
        """For each row, the place of the rule that takes it."""
        places = np.full(len(columns[0].codes), len(self.rules) - 1)
        for place in reversed(range(len(self.rules) - 1)):
            places[rows_meeting(columns, self.rules[place].conditions)] = place
        return places

    def taken_by(self, place: int, columns: Sequence[Column]) -> Mask:
        """The rows that meet this rule and no earlier one."""
        taken = rows_meeting(columns, self.rules[place].conditions)
        for earlier in self.rules[:place]:
            taken &= ~rows_meeting(columns, earlier.conditions)
        return taken

    def predict(self, columns: Sequence[Column]) -> Ints:
        return self.outcomes[self.first_match(columns)]


def class_counts(classes: Column, weights: Ints, mask: Mask) -> tuple[int, ...]:
    rows = np.flatnonzero(mask)
    return tuple(tally(classes.codes[rows], weights[rows], classes.missing_code).tolist())
