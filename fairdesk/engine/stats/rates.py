"""A rate, and the comparison of two, on any sample."""

import math
from dataclasses import dataclass, replace

from fairdesk.engine.arrays import Mask
from fairdesk.engine.stats import contingency
from fairdesk.engine.stats.contingency import Counts
from fairdesk.engine.stats.estimate import Estimate, difference_of_means, mean_of
from fairdesk.engine.stats.measure import Z_95, Measure, critical_t
from fairdesk.engine.stats.sample import Sample

# With fewer independent units on a side, a t statistic cannot be trusted.
FEWEST_UNITS = 5


@dataclass(frozen=True)
class RateComparison:
    """The difference excludes 0, and the ratio 1, exactly when their shared p is under 5%."""

    # The first rate less the second, and over it.
    difference: Measure
    ratio: Measure


def has_few_units(sample: Sample, *sides: Mask) -> bool:
    return any(sample.take(side).units < FEWEST_UNITS for side in sides)


def rate_of(sample: Sample, hits: Mask, rows: Mask) -> Measure:
    """Wilson's interval, on the effective number of observations (Korn and Graubard)."""
    size = int(sample.counts @ rows)
    if sample.is_simple or not size:
        return Measure.share(int(sample.counts @ (hits & rows)), size)
    own = sample.take(rows)
    rate = mean_of(own, hits[rows])
    effective = own.effective_size
    if 1e-12 < rate.value < 1 - 1e-12 and rate.standard_error > 0:
        effective = min(rate.value * (1 - rate.value) / rate.standard_error**2, size)
    effective *= (Z_95 / critical_t(rate.degrees_of_freedom)) ** 2
    return Measure.share(min(max(rate.value, 0), 1) * effective, effective)


def compare_rates(sample: Sample, hits: Mask, first: Mask, second: Mask) -> RateComparison:
    if sample.is_simple:
        one, two = (
            (int(sample.counts @ (hits & rows)), int(sample.counts @ rows))
            for rows in (first, second)
        )
        return compare_counts(one, two)
    both = first | second
    sample, hits, first = sample.take(both), hits[both], first[both]
    if has_few_units(sample, first, ~first):
        kind = "people" if sample.clusters is None else "clusters"
        blank = Measure.undefined(f"one side has fewer than {FEWEST_UNITS} {kind}")
        return RateComparison(blank, blank)
    pooled = sample.mean(hits)
    sizes = sample.take(first).effective_size, sample.take(~first).effective_size
    # The variance under no difference, without which a group with no hits would seem certain.
    floor = math.sqrt(max(pooled * (1 - pooled), 0) * sum(1 / size for size in sizes))
    gap = replace(difference_of_means(sample, hits, first, ~first), least_error=floor)
    return RateComparison(gap.measure().clipped(-1, 1), _ratio(gap, sample, hits, first))


def compare_counts(first: Counts, second: Counts) -> RateComparison:
    """For independent people: exact where any count is small, and by one z statistic elsewhere."""
    if not first[1] or not second[1]:
        blank = Measure.undefined("there is nobody to compare")
        return RateComparison(blank, blank)
    if contingency.is_small(first, second):
        return RateComparison(*contingency.melded(first, second))
    one, two = first[0] / first[1], second[0] / second[1]
    error = math.sqrt(one * (1 - one) / first[1] + two * (1 - two) / second[1])
    difference = Measure.normal(one - two, error)
    return RateComparison(difference, _test_based(one, two, difference))


def _ratio(gap: Estimate, sample: Sample, hits: Mask, first: Mask) -> Measure:
    one, two = (mean_of(sample, hits, rows).value for rows in (first, ~first))
    if two <= 0:
        return Measure.undefined("the rate that it is compared with is zero")
    difference = gap.measure()
    if one <= 0:
        assert difference.interval is not None
        return Measure.between(0, 0, max(1 + difference.interval[1] / two, 0), difference.p)
    return _test_based(one, two, difference)


def _test_based(one: float, two: float, difference: Measure) -> Measure:
    """Miettinen's interval: the log ratio is given the difference's own statistic."""
    assert difference.value is not None and difference.interval is not None
    log_ratio = math.log(one / two)
    slope = log_ratio / (one - two) if abs(log_ratio) > 1e-9 else 1 / two
    low, high = (math.exp(min(slope * end, 700)) for end in difference.interval)
    return Measure.between(one / two, low, high, difference.p)
