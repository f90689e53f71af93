"""The paper's tests: the gap in each subpopulation, Definition 1 and (tau, alpha)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, examples
from fairdesk.engine.methods.effects.matching import Covariate, Pair, Strata, subpopulations_of
from fairdesk.engine.methods.graph.bins import BLANK
from fairdesk.engine.stats.contingency import difference
from fairdesk.engine.stats.estimate import difference_of_means
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.rates import compare_rates, has_few_units

MOST_LISTED = 300
# A gap of exactly tau must not pass or fail by a rounding error.
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Subpopulation:
    # One for each column of the partition.
    values: tuple[str, ...]
    group_people: int
    reference_people: int
    group_mean: float | None
    reference_mean: float | None
    gap: Measure


@dataclass(frozen=True)
class Partition:
    """All figures but `total` are over the subpopulations that hold both groups."""

    columns: tuple[str, ...]
    # In the decision's own units.
    tau: float
    total: int
    count: int
    # The share of the two groups' people who sit in them.
    overlap: float
    least: float | None = None
    greatest: float | None = None
    # Weighted by people, and with every subpopulation counting alike.
    mean: float | None = None
    unweighted_mean: float | None = None
    above_tau: int = 0
    # The share of their people whose subpopulation has a gap of tau or more.
    share_at_tau: float | None = None
    # Those with both groups first, then by size.
    listed: tuple[Subpopulation, ...] = ()

    @property
    def all_above_tau(self) -> bool:
        """Definition 1."""
        return 0 < self.count == self.above_tau

    def holds_at(self, alpha: float) -> bool:
        """(tau, alpha)-discrimination."""
        return self.share_at_tau is not None and self.share_at_tau >= alpha - TOLERANCE


def partition(
    pair: Pair, covariates: Sequence[Covariate], tau: float, sign: int = 1, numeric: bool = False
) -> Partition:
    columns = tuple(each.full.name for each in covariates)
    if not pair.people:
        return Partition(columns, tau, 0, 0, 0.0)
    strata = subpopulations_of(pair, covariates)
    people, totals = strata.people, strata.weights.sum(axis=1)
    both = people.all(axis=1)
    # People in one range of a number still differ in it, so both sides are moved to its middle.
    trend = pair.trend([each.full for each in covariates if each.is_binned], strata.cell_of_row)
    y = pair.y - trend.fitted + (strata.sums(trend.fitted).sum(axis=1) / totals)[strata.of_row]
    means = strata.means(y) if numeric else strata.means(y).clip(0, 1)
    gap_in = _gaps(strata, y, means, numeric)
    example = pair.rows[examples(strata.of_row, strata.count)]
    listed = tuple(
        Subpopulation(
            labels_at(covariates, example[stratum]),
            int(people[stratum, 1]),
            int(people[stratum, 0]),
            float(sign * means[stratum, 1]) if people[stratum, 1] else None,
            float(sign * means[stratum, 0]) if people[stratum, 0] else None,
            gap_in(stratum),
        )
        for stratum in np.lexsort((-strata.sizes, ~both))[:MOST_LISTED]
    )
    if not both.any():
        return Partition(columns, tau, strata.count, 0, 0.0, listed=listed)
    gaps, sizes = (means[:, 0] - means[:, 1])[both], totals[both]
    return Partition(
        columns=columns,
        tau=tau,
        total=strata.count,
        count=len(gaps),
        overlap=float(strata.sizes[both].sum() / pair.people),
        least=float(gaps.min()),
        greatest=float(gaps.max()),
        mean=float(np.average(gaps, weights=sizes)),
        unweighted_mean=float(gaps.mean()),
        above_tau=int((gaps > tau + TOLERANCE).sum()),
        share_at_tau=float(sizes[gaps >= tau - TOLERANCE].sum() / sizes.sum()),
        listed=listed,
    )


def labels_at(covariates: Sequence[Covariate], row: int) -> tuple[str, ...]:
    return tuple(each.bins.text(each.bins.codes[row]) or BLANK for each in covariates)


def _gaps(strata: Strata, y: Floats, means: Floats, numeric: bool) -> Callable[[int], Measure]:
    """A function that gives a stratum's gap."""
    pair, people = strata.pair, strata.people
    squares = strata.sums((y - means.ravel()[strata.cell_of_row]) ** 2)

    def gap_in(stratum: int) -> Measure:
        if not people[stratum].all():
            return Measure.undefined("only one of the two groups is here")
        gap = float(means[stratum, 0] - means[stratum, 1])
        if not pair.sample.is_simple:
            return _by_design(gap, pair, y, np.flatnonzero(strata.of_row == stratum), numeric)
        if numeric:
            return _welch(gap, people[stratum], squares[stratum])
        reference, group = zip(
            (means[stratum] * people[stratum]).tolist(), people[stratum].tolist(), strict=True
        )
        return difference(reference, group)

    return gap_in


def _by_design(gap: float, pair: Pair, y: Floats, rows: Ints, numeric: bool) -> Measure:
    """No interval where a side has too few clusters or people to judge chance by."""
    pair.progress.check()
    sample, group = pair.sample.take(rows), pair.in_group[rows]
    if has_few_units(sample, group, ~group):
        return Measure(gap)
    estimate = replace(difference_of_means(sample, y[rows], ~group, group), value=gap)
    if numeric:
        return estimate.measure()
    floor = compare_rates(sample, pair.y[rows] > 0, ~group, group).difference.standard_error
    error = max(estimate.standard_error, floor or 0)
    return Measure.student(gap, error, estimate.degrees_of_freedom).clipped(-1, 1)


def _welch(gap: float, people: Floats, squares: Floats) -> Measure:
    if people.min() < 2 or not squares.any():
        return Measure(gap)
    noise = squares / (people - 1) / people
    freedom = 1 / ((noise / noise.sum()) ** 2 / (people - 1)).sum()
    return Measure.student(gap, math.sqrt(noise.sum()), freedom)
