"""Compares two proportions, each given as hits out of people."""

import math

from scipy.optimize import brentq

from fairdesk.engine.measure import Z_95, Measure
from fairdesk.engine.thread_limits import scipy_stats

# Beyond this, the exact test takes seconds and agrees with the z test anyway.
MOST_FOR_FISHER = 10**9
_LOG_REACH = 40.0

Counts = tuple[int, int]


def pooled_z(own: Counts, other: Counts) -> float | None:
    """Negative where `own` has the lower rate; None where everyone or nobody is a hit."""
    (hits, people), (other_hits, others) = own, other
    pooled = (hits + other_hits) / (people + others)
    variance = pooled * (1 - pooled) * (1 / people + 1 / others)
    return (hits / people - other_hits / others) / math.sqrt(variance) if variance > 0 else None


def two_sided(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def fisher_p(own: Counts, other: Counts) -> float | None:
    if own[1] + other[1] > MOST_FOR_FISHER:
        return None
    table = [[hits, people - hits] for hits, people in (own, other)]
    return float(scipy_stats().fisher_exact(table).pvalue)


def difference(first: Counts, second: Counts) -> Measure:
    """The first rate less the second, with Newcombe's interval."""
    one, two = Measure.share(*first), Measure.share(*second)
    if one.value is None or two.value is None or not one.interval or not two.interval:
        return Measure.undefined("there is nobody to compare")
    value = one.value - two.value
    below = math.hypot(one.value - one.interval[0], two.interval[1] - two.value)
    above = math.hypot(one.interval[1] - one.value, two.value - two.interval[0])
    return Measure.between(value, value - below, value + above)


def ratio(own: Counts, other: Counts) -> Measure:
    """One rate over another that is not zero, with Koopman's interval, which allows no hits."""
    value = (own[0] * other[1]) / (own[1] * other[0])

    def limit(z: float, start: float, end: float) -> float:
        return math.exp(brentq(lambda log: _score(own, other, math.exp(log)) - z, start, end))

    if not own[0]:
        return Measure.between(0, 0, limit(-Z_95, -_LOG_REACH, _LOG_REACH))
    centre = math.log(value)
    return Measure.between(
        value, limit(Z_95, -_LOG_REACH, centre), limit(-Z_95, centre, _LOG_REACH)
    )


def _score(own: Counts, other: Counts, ratio: float) -> float:
    """The score statistic for the claim that the two rates stand in this ratio."""
    (hits, people), (other_hits, others) = own, other
    total = hits + other_hits
    linear = (people + other_hits) * ratio + hits + others
    root = math.sqrt(max(linear**2 - 4 * (people + others) * ratio * total, 0))
    other_rate = 2 * total / (linear + root)
    rate = ratio * other_rate
    variance = rate * (1 - rate) / people + ratio**2 * other_rate * (1 - other_rate) / others
    return (hits / people - ratio * other_hits / others) / math.sqrt(max(variance, 1e-300))
