"""Splits a group and its reference into strata of people who are alike."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, sums_by
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.binning import level_positions, stepped
from fairdesk.engine.stats.estimate import Estimate
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.stats.trend import MOST_KNOTS, Trend
from fairdesk.engine.table.model import Column

# With fewer people than this on either side, nothing is estimated.
FEWEST_PEOPLE = 5
# A handful of people may stand for at most this many times their usual share of a stratum.
MOST_LEVERAGE = 20
# Numbers are matched in ever more steps while this share of the comparable people stays so.
KEPT_BY_REFINING = 0.95
STEPS = (8, 16, 32, 64, 256, 1024)
# A cluster that fills more of a stratum would otherwise have its error scaled without bound.
MOST_OF_A_STRATUM = 0.9
# In a cell of fewer people, the bias of a weighted mean matters.
SMALL_FOR_WEIGHTS = 15


@dataclass(frozen=True, eq=False)
class Covariate:
    """A column at full resolution, and the categories that define subpopulations."""

    full: Column
    bins: Column

    @cached_property
    def is_binned(self) -> bool:
        levels = self.full.missing_code + bool(self.full.missing.any())
        return self.full.ordered and levels > self.bins.missing_code


@dataclass(frozen=True, eq=False)
class Pair:
    """A group and its reference. Arrays have one entry for each of their merged rows."""

    # Where the rows lie in the study's columns.
    rows: Ints
    sample: Sample
    # The outcome, signed so that higher is better.
    y: Floats
    in_group: Mask
    progress: Progress

    @property
    def weights(self) -> Floats:
        return self.sample.weights

    @cached_property
    def group_people(self) -> int:
        return int(self.sample.counts[self.in_group].sum())

    @cached_property
    def reference_people(self) -> int:
        return self.sample.size - self.group_people

    @property
    def people(self) -> int:
        return self.group_people + self.reference_people

    def codes_of(self, column: Column) -> Ints:
        self.progress.check()
        return column.codes.take(self.rows)

    def mean(self, side: Mask) -> float | None:
        return float(np.average(self.y[side], weights=self.weights[side])) if side.any() else None

    def trend(self, columns: Sequence[Column], cells: Ints, most_knots: int = MOST_KNOTS) -> Trend:
        held = [(column, self.codes_of(column)) for column in columns]
        return Trend(self.sample, self.y, held, cells, self.progress, most_knots)

    def measure(
        self,
        value: float,
        variance: float,
        fewest: float,
        influence: Callable[[], tuple[Floats, Floats]],
    ) -> Measure:
        """Student's interval, as wide as the smaller side's number of people calls for.

        `variance` takes people to be independent. Clusters and weights widen it by way of
        `influence`, which gives each observation's influence and loading.
        """
        error, freedom = math.sqrt(variance), max(fewest - 1, 1)
        if self.sample.is_simple or not error:
            return Measure.student(value, error, freedom)
        influences, loading = influence()
        return Estimate(value, influences, self.sample, loading, error, freedom).measure()


@dataclass(frozen=True, eq=False)
class Strata:
    """Arrays by cell have a line for each stratum: the reference first, then the group."""

    pair: Pair
    of_row: Ints
    count: int

    @cached_property
    def cell_of_row(self) -> Ints:
        return 2 * self.of_row + self.pair.in_group

    @cached_property
    def people(self) -> Floats:
        return sums_by(self.cell_of_row, self.pair.sample.counts, 2 * self.count).reshape(-1, 2)

    @cached_property
    def weights(self) -> Floats:
        return self.people if self.pair.sample.survey is None else self.sums(1.0)

    @cached_property
    def divisors(self) -> Floats:
        """The weights, with 1 for an empty cell."""
        return np.where(self.people > 0, self.weights, 1)

    @cached_property
    def heaviness(self) -> Floats:
        """A small cell's mean survey weight over its side's, and 1 for any other cell.

        Weights cannot mend a mean within a handful of people: one person's is the same at any
        weight. So a small cell counts in proportion to this, as in Horvitz and Thompson's total.
        """
        if self.pair.sample.survey is None:
            return np.ones((self.count, 2))
        usual = self.weights.sum(axis=0) / np.maximum(self.people.sum(axis=0), 1)
        small = (self.people > 0) & (self.people < SMALL_FOR_WEIGHTS)
        return np.where(small, self.weights / np.where(small, self.people * usual, 1), 1)

    @cached_property
    def effective(self) -> Floats:
        """Kish's effective number of people, and 1 for an empty cell."""
        if (survey := self.pair.sample.survey) is None:
            return self.divisors
        return self.divisors**2 / np.where(self.people > 0, self.sums(survey), 1)

    @cached_property
    def sizes(self) -> Floats:
        return self.people[:, 0] + self.people[:, 1]

    @cached_property
    def comparable(self) -> Mask:
        totals = np.array([self.pair.reference_people, self.pair.group_people])
        usable = can_stand_for(self.people, self.sizes[:, None] * totals / max(totals.sum(), 1))
        return usable[:, 0] & usable[:, 1]

    @property
    def comparable_people(self) -> float:
        return float(self.sizes[self.comparable].sum())

    def sums(self, values: Floats | Mask | float) -> Floats:
        self.pair.progress.check()
        weighted = self.pair.weights * values
        return sums_by(self.cell_of_row, weighted, 2 * self.count).reshape(-1, 2)

    def means(self, values: Floats) -> Floats:
        """0 in an empty cell."""
        return self.sums(values) / self.divisors

    def variances(self, values: Floats) -> Floats:
        """Each cell's variance. A small cell borrows from its stratum, and that from all strata."""
        means = self.means(values)
        self.pair.progress.check()
        within = self.sums((values - means.ravel()[self.cell_of_row]) ** 2)
        within *= self.people / self.divisors
        between = self.people.prod(axis=1) / self.sizes * (means[:, 0] - means[:, 1]) ** 2
        spread = within.sum(axis=1) + between
        pooled = spread.sum() / max(self.sizes.sum() - self.count, 1)
        of_stratum = (spread + pooled) / self.sizes
        return (within + 2 * of_stratum[:, None]) / (self.people + 1)

    def errors(self, values: Floats) -> Floats:
        """What is left of the values beside their stratum's level and one gap for all strata.

        A stratum's level leans towards a cluster that fills much of it, so that cluster's own mean
        is scaled back up, as in Bell and McCaffrey's correction.
        """
        pair, means, totals = self.pair, self.means(values), self.weights.sum(axis=1)
        precision = self.weights.prod(axis=1) / totals
        gap = precision @ (means[:, 1] - means[:, 0]) / (precision.sum() or 1)
        left = values - gap * pair.in_group
        left -= (self.sums(left).sum(axis=1) / totals)[self.of_row]
        if (clusters := pair.sample.clusters) is None:
            return left
        keys = [(clusters, int(clusters.max()) + 1), (self.of_row, self.count)]
        part, _ = combine(keys, len(left))
        held, sums = sums_by(part, pair.weights)[part], sums_by(part, pair.weights * left)[part]
        leverage = np.minimum(held / totals[self.of_row], MOST_OF_A_STRATUM)
        return left + sums / held * (1 / np.sqrt(1 - leverage) - 1)


def can_stand_for(people: Floats, usual: Floats) -> Mask:
    """Whether a cell can speak for a stratum in which `usual` such people would be expected.

    One woman recorded as a husband must not speak for every husband.
    """
    return (people >= FEWEST_PEOPLE) | ((people > 0) & (people * MOST_LEVERAGE >= usual))


def subpopulations_of(pair: Pair, covariates: Sequence[Covariate]) -> Strata:
    """One stratum for each combination of bins that occurs."""
    keys = ((pair.codes_of(each.bins), each.bins.size) for each in covariates)
    return Strata(pair, *combine(keys, len(pair.rows), pair.progress.check))


def refined(coarse: Strata, covariates: Sequence[Covariate]) -> Strata:
    """Split subpopulations on their numbers as finely as leaves people someone to compare with."""
    pair = coarse.pair
    numbers = [each.full for each in covariates if each.is_binned]
    codes = [pair.codes_of(column) for column in numbers]
    positions = [
        level_positions(column, held, pair.weights)
        for column, held in zip(numbers, codes, strict=True)
    ]
    finest = coarse
    for steps in STEPS if numbers else ():
        pair.progress.check()
        keys = [
            (stepped(position, steps).take(held), steps + 1)
            for position, held in zip(positions, codes, strict=True)
        ]
        keys.insert(0, (coarse.of_row, coarse.count))
        finer = Strata(pair, *combine(keys, len(pair.rows), pair.progress.check))
        if finer.comparable_people < KEPT_BY_REFINING * max(coarse.comparable_people, 1):
            break
        finest = finer
        if all(len(position) <= steps for position in positions):
            break
    return finest
