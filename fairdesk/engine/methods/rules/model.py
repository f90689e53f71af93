"""Rules, and lists of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by, tally
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.rules.measures import laplace
from fairdesk.engine.stats.sample import Sample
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
    # The same people's survey weights by class, where there are any.
    weights: tuple[float, ...] | None = None

    @staticmethod
    def counted(
        conditions: tuple[Condition, ...],
        classes: Column,
        sample: Sample,
        mask: Mask,
        outcome: int | None = None,
    ) -> "Rule":
        """On these rows. Without an outcome it takes their commonest."""
        rows = np.flatnonzero(mask)
        codes, size = classes.codes[rows], classes.missing_code
        counts = tuple(tally(codes, sample.counts[rows], size).tolist())
        weights = None
        if sample.survey is not None:
            weights = tuple(sums_by(codes, sample.weights[rows], size).tolist())
        commonest = int(np.argmax(weights or counts))
        return Rule(conditions, commonest if outcome is None else outcome, counts, weights)

    @property
    def totals(self) -> tuple[float, ...]:
        """What its estimates are made from."""
        return self.weights or self.counts

    @property
    def shares(self) -> tuple[float, ...]:
        return tuple(each / (sum(self.totals) or 1) for each in self.totals)

    @property
    def covered(self) -> int:
        return sum(self.counts)

    @property
    def quality(self) -> float:
        return float(laplace(self.totals[self.outcome], sum(self.totals), len(self.counts)))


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
        counts = np.array([rule.totals for rule in self.rules], dtype=float)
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
