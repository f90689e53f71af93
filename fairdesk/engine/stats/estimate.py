"""An estimate that keeps its influence function, from which its error and interval follow."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri, stdtr

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.sample import Sample

# A cluster that all but settles an estimate would otherwise make its variance infinite.
MOST_LEVERAGE = 0.9
# With fewer clusters, a variance below the independent one is more likely luck than design.
MANY_CLUSTERS = 50
# In standard deviations of the outcome. Where a formula decides, the fit's own error is as large.
LEAST_ERROR = 0.002


@dataclass(frozen=True, eq=False)
class Estimate:
    """To first order, the value's error is `sample.weights @ influence`."""

    value: float
    influence: Floats
    sample: Sample
    # How far the value moves with each observation's outcome, up to a factor. It tells how few
    # clusters or heavy weights the estimate rests on. Without it all rows count alike.
    loading: Floats | None = None
    # A model's standard error for independent rows. It is the floor where few people or rare
    # outcomes make the influences understate the error.
    least_error: float = 0.0
    # The degrees of freedom, were the sample simple.
    residual_freedom: float = math.inf
    # For each row, the leverage that a regression's other terms have on its cluster.
    leverage: Floats | None = None

    @property
    def standard_error(self) -> float:
        return self._inference[0]

    @property
    def degrees_of_freedom(self) -> float:
        return self._inference[1]

    @property
    def t(self) -> float:
        return self.value / self.standard_error if self.standard_error > 0 else 0.0

    @property
    def z(self) -> float:
        """The normal deviate with the same tail as `t`, for bars that are set in deviates."""
        return normal_equivalent(self.t, self.degrees_of_freedom)

    @property
    def clustering(self) -> float:
        """How many times the clusters multiply the variance."""
        independent = max(self.sample.independent_variance(self.influence), self.least_error**2)
        return self.standard_error**2 / independent if independent > 0 else 1.0

    def measure(self) -> Measure:
        return Measure.student(self.value, self.standard_error, self.degrees_of_freedom)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Of two estimates on one sample."""
        loading = self.loading if other.loading is None else other.loading
        freedom = min(self.residual_freedom, other.residual_freedom)
        influence = self.influence - other.influence
        value, leverage = self.value - other.value, other.leverage
        return Estimate(value, influence, self.sample, loading, 0.0, freedom, leverage)

    def __neg__(self) -> "Estimate":
        return replace(self, value=-self.value, influence=-self.influence)

    @cached_property
    def _inference(self) -> tuple[float, float]:
        sample = self.sample
        independent = sample.independent_variance(self.influence)
        variance, freedom = max(independent, self.least_error**2), self.residual_freedom
        if sample.is_simple:
            return math.sqrt(variance), freedom
        loading = np.ones(len(sample)) if self.loading is None else self.loading
        if sample.clusters is None:
            each = loading**2 * sample.squared_weights / np.maximum(sample.counts, 1)
            units = _effective_number(each, sample.counts)
            return math.sqrt(variance), min(freedom, max(units - 1, 1))
        clustered, units = _clustered(sample, self.influence, loading, self.leverage)
        factor = clustered / independent if independent > 0 else 1.0
        if units < MANY_CLUSTERS:
            factor = max(factor, 1.0)
        return math.sqrt(variance * factor), min(freedom, max(units - 1, 1))


def normal_equivalent(t: float, degrees_of_freedom: float) -> float:
    if degrees_of_freedom == math.inf:
        return t
    tail = float(stdtr(degrees_of_freedom, -abs(t)))
    if tail > 1e-300:
        return math.copysign(-float(ndtri(tail)), t)
    # Wallace's approximation, where the tail is too small for a float.
    return math.copysign(math.sqrt(degrees_of_freedom * math.log1p(t * t / degrees_of_freedom)), t)


def mean_of(sample: Sample, values: Floats | Mask, rows: Mask | None = None) -> Estimate:
    """The weighted mean over some rows, which must hold someone."""
    inside = np.ones(len(sample), dtype=bool) if rows is None else rows
    loading = inside / float(sample.weights @ inside)
    value = float(sample.weights @ (loading * values))
    freedom = max(int(sample.counts @ inside) - 1, 1)
    influence = loading * (values - value) * math.sqrt((freedom + 1) / freedom)
    return Estimate(value, influence, sample, loading, residual_freedom=freedom)


def difference_of_means(
    sample: Sample, values: Floats | Mask, first: Mask, second: Mask
) -> Estimate:
    """The first rows' mean less the second's: Welch's test, where the sample is simple."""
    one, two = mean_of(sample, values, first), mean_of(sample, values, second)
    assert one.loading is not None and two.loading is not None
    variances = [sample.independent_variance(each.influence) for each in (one, two)]
    squares = sum(v**2 / e.residual_freedom for v, e in zip(variances, (one, two), strict=True))
    freedom = sum(variances) ** 2 / squares if squares else math.inf
    influence, loading = one.influence - two.influence, one.loading - two.loading
    return Estimate(one.value - two.value, influence, sample, loading, residual_freedom=freedom)


def _clustered(
    sample: Sample, influence: Floats, loading: Floats, held: Floats | None
) -> tuple[float, float]:
    """The cluster-robust variance, and the effective number of clusters.

    A fit bends towards a cluster with much leverage, so its total is scaled up: as in CR2 where the
    other terms' leverage is `held`, and as the jackknife would elsewhere. The effective number is
    that of Carter, Schnepel and Steigerwald (2017), for errors that share a part within a cluster.
    """
    assert sample.clusters is not None
    totals = sample.cluster_totals(influence)
    leverage = sample.cluster_totals(loading**2)
    leverage /= max(leverage.sum(), 1e-300)
    others = np.zeros(len(totals))
    if held is not None:
        others[sample.clusters] = held
    kept = 1 - np.minimum(leverage + others, MOST_LEVERAGE)
    variance = float((totals**2 / (kept**2 if held is None else kept)).sum())

    together = sample.cluster_totals(loading) ** 2
    apart = sums_by(sample.clusters, sample.squared_weights * loading**2)
    independent = sample.independent_variance(influence)
    room = together.sum() / max(apart.sum(), 1e-300) - 1
    excess = variance / independent - 1 if independent > 0 else 0.0
    shared = float(np.clip(excess / room, 0, 1)) if room > 1e-9 else 0.0
    units = _effective_number(shared * together + (1 - shared) * apart)
    return variance, units * (1 - min(float(leverage @ others), MOST_LEVERAGE))


def _effective_number(shares: Floats, times: Ints | int = 1) -> float:
    """Satterthwaite's: how many equal parts a variance made of these shares is worth."""
    squares = float((times * shares**2).sum())
    return float((times * shares).sum()) ** 2 / squares if squares > 0 else 1.0
