"""The paper's tests: the gap in each subpopulation, Definition 1 and (tau, alpha)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from fairdesk.engine.arrays import Floats, examples
from fairdesk.engine.methods.effects.matching import Covariate, Pair, subpopulations_of
from fairdesk.engine.methods.graph.bins import BLANK
from fairdesk.engine.stats.measure import Measure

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

    @property
    def people(self) -> int:
        return self.group_people + self.reference_people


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
    people, means = strata.people, strata.means(pair.y)
    both = people.all(axis=1)
    squares = strata.sums((pair.y - means.ravel()[strata.cell_of_row]) ** 2)
    example = pair.rows[examples(strata.of_row, strata.count)]
    listed = tuple(
        Subpopulation(
            labels_at(covariates, example[stratum]),
            int(people[stratum, 1]),
            int(people[stratum, 0]),
            float(sign * means[stratum, 1]) if people[stratum, 1] else None,
            float(sign * means[stratum, 0]) if people[stratum, 0] else None,
            _gap(people[stratum], means[stratum], squares[stratum], numeric),
        )
        for stratum in np.lexsort((-strata.sizes, ~both))[:MOST_LISTED]
    )
    if not both.any():
        return Partition(columns, tau, strata.count, 0, 0.0, listed=listed)
    gaps, sizes = (means[:, 0] - means[:, 1])[both], strata.sizes[both]
    return Partition(
        columns=columns,
        tau=tau,
        total=strata.count,
        count=len(gaps),
        overlap=float(sizes.sum() / pair.people),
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


def _gap(people: Floats, means: Floats, squares: Floats, numeric: bool) -> Measure:
    if not people.all():
        return Measure.undefined("only one of the two groups is here")
    gap = float(means[0] - means[1])
    if numeric:
        return _welch(gap, people, squares)
    # Newcombe's interval, from each side's Wilson interval.
    reference, group = means.tolist()
    ends = [
        Measure.share(n * p, n).interval
        for n, p in zip(people.tolist(), means.tolist(), strict=True)
    ]
    assert ends[0] and ends[1]
    below = math.hypot(reference - ends[0][0], ends[1][1] - group)
    above = math.hypot(ends[0][1] - reference, group - ends[1][0])
    return Measure.between(gap, gap - below, gap + above)


def _welch(gap: float, people: Floats, squares: Floats) -> Measure:
    if people.min() < 2 or not squares.any():
        return Measure(gap)
    noise = squares / (people - 1) / people
    freedom = 1 / ((noise / noise.sum()) ** 2 / (people - 1)).sum()
    reach = special.stdtrit(freedom, 0.975) * math.sqrt(noise.sum())
    return Measure.between(gap, gap - reach, gap + reach)
