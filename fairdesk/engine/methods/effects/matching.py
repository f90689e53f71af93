"""Splits a group and its reference into strata of people who are alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, sums_by
from fairdesk.engine.progress import Progress
from fairdesk.engine.table.model import Column

# With fewer people than this on either side, nothing is estimated.
FEWEST_PEOPLE = 5
# A handful of people may stand for at most this many times their usual share of a stratum.
MOST_LEVERAGE = 20
# Numbers are matched in ever more steps while this share of the comparable people stays so.
KEPT_BY_REFINING = 0.95
STEPS = (8, 16, 32, 64, 256, 1024)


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
    weights: Floats
    # The outcome, signed so that higher is better.
    y: Floats
    in_group: Mask
    progress: Progress

    @cached_property
    def group_people(self) -> int:
        return int(self.weights[self.in_group].sum())

    @cached_property
    def reference_people(self) -> int:
        return int(self.weights[~self.in_group].sum())

    @property
    def people(self) -> int:
        return self.group_people + self.reference_people

    def codes_of(self, column: Column) -> Ints:
        self.progress.check()
        return column.codes.take(self.rows)

    def mean(self, side: Mask) -> float | None:
        return float(np.average(self.y[side], weights=self.weights[side])) if side.any() else None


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
        return sums_by(self.cell_of_row, self.pair.weights, 2 * self.count).reshape(-1, 2)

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

    def sums(self, values: Floats | Mask) -> Floats:
        self.pair.progress.check()
        weighted = self.pair.weights * values
        return sums_by(self.cell_of_row, weighted, 2 * self.count).reshape(-1, 2)

    def means(self, values: Floats) -> Floats:
        """0 in an empty cell."""
        return self.sums(values) / np.maximum(self.people, 1)

    def variances(self, values: Floats) -> Floats:
        """Each cell's variance. A small cell borrows from its stratum, and that from all strata."""
        means = self.means(values)
        self.pair.progress.check()
        within = self.sums((values - means.ravel()[self.cell_of_row]) ** 2)
        between = self.people.prod(axis=1) / self.sizes * (means[:, 0] - means[:, 1]) ** 2
        spread = within.sum(axis=1) + between
        pooled = spread.sum() / max(self.sizes.sum() - self.count, 1)
        of_stratum = (spread + pooled) / self.sizes
        return (within + 2 * of_stratum[:, None]) / (self.people + 1)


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
            (_stepped(position, steps).take(held), steps + 1)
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


def level_positions(column: Column, codes: Ints, weights: Floats) -> Floats:
    """Each level's place from 0 to 1, half by people and half by distinct values.

    By people alone, a column that is mostly zero would have its other values lumped together.
    """
    people = sums_by(codes, weights, column.size)[:-1]
    held = people > 0
    shares = (people / max(people.sum(), 1) + held / max(held.sum(), 1)) / 2
    return np.cumsum(shares) - shares / 2


def _stepped(positions: Floats, steps: int) -> Ints:
    if len(positions) <= steps:
        return np.append(np.arange(len(positions)), steps)
    return np.append(np.minimum(positions * steps, steps - 1).astype(np.int64), steps)
