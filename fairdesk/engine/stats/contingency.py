"""Tests on tables of counts. They assume independent people, unless given a design effect."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import betainc, betaincinv, chdtrc, fdtrc, roots_legendre

from fairdesk.engine.arrays import Floats
from fairdesk.engine.stats.measure import Z_95, Measure
from fairdesk.engine.thread_limits import scipy_stats

# Beyond this, the exact test takes seconds and agrees with the z test anyway.
MOST_FOR_FISHER = 10**9
# Two rates are compared exactly where any of their four counts is under this.
SMALL_COUNT = 100
_LARGEST_LOG_RATIO = 40.0
_TAIL = 0.025
_NODES = 96

# Hits, and the people among whom they were counted.
Counts = tuple[int, int]


def chi_square_p(
    statistic: float, freedom: float, design_effect: float = 1.0, design_freedom: float = math.inf
) -> float:
    """With Rao and Scott's correction, and F tails where few clusters gave the design effect."""
    corrected = max(statistic, 0) / design_effect
    if design_freedom == math.inf:
        return float(chdtrc(freedom, corrected))
    return float(fdtrc(freedom, freedom * design_freedom, corrected / freedom))


def pooled_z(own: Counts, other: Counts) -> float | None:
    """Negative where `own` has the lower rate; None where everyone or nobody is a hit."""
    (hits, people), (other_hits, others) = own, other
    pooled = (hits + other_hits) / (people + others)
    variance = pooled * (1 - pooled) * (1 / people + 1 / others)
    return (hits / people - other_hits / others) / math.sqrt(variance) if variance > 0 else None


def fisher_p(own: Counts, other: Counts) -> float | None:
    if own[1] + other[1] > MOST_FOR_FISHER:
        return None
    table = [[hits, people - hits] for hits, people in (own, other)]
    return float(scipy_stats().fisher_exact(table).pvalue)


def difference(first: tuple[float, float], second: tuple[float, float]) -> Measure:
    """The first rate less the second, with Newcombe's interval."""
    one, two = Measure.share(*first), Measure.share(*second)
    if one.value is None or two.value is None or not one.interval or not two.interval:
        return Measure.undefined("there is nobody to compare")
    value = one.value - two.value
    below = math.hypot(one.value - one.interval[0], two.interval[1] - two.value)
    above = math.hypot(one.interval[1] - one.value, two.value - two.interval[0])
    return Measure.between(value, value - below, value + above)


def ratio(own: tuple[float, float], other: tuple[float, float]) -> Measure:
    """One rate over another that is not zero, with Koopman's interval, which allows no hits."""
    value = (own[0] * other[1]) / (own[1] * other[0])

    def limit(z: float, start: float, end: float) -> float:
        return math.exp(brentq(lambda log: _score(own, other, math.exp(log)) - z, start, end))

    if not own[0]:
        return Measure.between(0, 0, limit(-Z_95, -_LARGEST_LOG_RATIO, _LARGEST_LOG_RATIO))
    centre = math.log(value)
    return Measure.between(
        value, limit(Z_95, -_LARGEST_LOG_RATIO, centre), limit(-Z_95, centre, _LARGEST_LOG_RATIO)
    )


def _score(own: tuple[float, float], other: tuple[float, float], ratio: float) -> float:
    """The score statistic for the claim that the two rates stand in this ratio."""
    (hits, people), (other_hits, others) = own, other
    total = hits + other_hits
    linear = (people + other_hits) * ratio + hits + others
    root = math.sqrt(max(linear**2 - 4 * (people + others) * ratio * total, 0))
    other_rate = 2 * total / (linear + root)
    rate = ratio * other_rate
    variance = rate * (1 - rate) / people + ratio**2 * other_rate * (1 - other_rate) / others
    return (hits / people - ratio * other_hits / others) / math.sqrt(max(variance, 1e-300))


def is_small(first: Counts, second: Counts) -> bool:
    return min(min(hits, people - hits) for hits, people in (first, second)) < SMALL_COUNT


def central_fisher_p(first: Counts, second: Counts) -> float:
    """Twice the smaller tail of Fisher's test, which the melded interval inverts."""
    (hits, people), everyone, total = first, first[1] + second[1], first[0] + second[0]
    low, high = max(total - second[1], 0), min(total, people)
    mode = (total + 1) * (people + 1) // (everyone + 2)
    # The terms beyond this are too small for a float.
    half_width = 50 + int(40 * math.sqrt(min(mode - low, high - mode) + 1))
    if abs(hits - mode) > half_width:
        return 0.0
    counts = np.arange(max(low, mode - half_width), min(high, mode + half_width) + 1, dtype=float)
    x = counts[:-1]
    steps = np.log((total - x) * (people - x) / ((x + 1) * (second[1] - total + x + 1)))
    logs = np.append(0, np.cumsum(steps))
    chances = np.exp(logs - logs.max())
    tails = chances[counts <= hits].sum(), chances[counts >= hits].sum()
    return min(2 * float(min(tails) / chances.sum()), 1.0)


def melded(first: Counts, second: Counts) -> tuple[Measure, Measure]:
    """The difference and the ratio, with the intervals of Fay, Proschan and Brittain (2015)."""
    one, two = first[0] / first[1], second[0] / second[1]
    p = central_fisher_p(first, second)
    above, below = (p <= 2 * _TAIL and side for side in (one > two, one < two))
    low, high = _lower_limit(first, second, above), -_lower_limit(second, first, below)
    difference = Measure.between(one - two, low, high, p)
    if not two:
        return difference, Measure.undefined("the rate that it is compared with is zero")
    least = math.exp(_lower_limit(first, second, above, logs=True)) if one else 0.0
    most = math.exp(-_lower_limit(second, first, below, logs=True))
    return difference, Measure.between(one / two, least, most, p)


def _lower_limit(first: Counts, second: Counts, positive: bool, logs: bool = False) -> float:
    """The 2.5% point of the first rate's lower confidence distribution less the second's upper."""
    lower, upper = (first[0], first[1] - first[0] + 1), (second[0] + 1, second[1] - second[0])
    shift: Callable[[Floats, float], Floats] = (
        (lambda rates, by: rates * math.exp(by)) if logs else (lambda rates, by: rates + by)
    )
    nodes, weights = _quadrature()
    # Integrating over the narrower distribution leaves a smooth integrand.
    over_lower = _spread(*lower, logs) < _spread(*upper, logs)
    points = _quantiles(*(lower if over_lower else upper), nodes)

    def excess(limit: float) -> float:
        if over_lower:
            return float(weights @ (1 - _below(*upper, shift(points, -limit)))) - _TAIL
        return float(weights @ _below(*lower, shift(points, limit))) - _TAIL

    bound = _LARGEST_LOG_RATIO if logs else 1.0
    limit = -bound if excess(-bound) >= 0 else float(brentq(excess, -bound, bound, xtol=1e-12))
    # Fisher's tail is exact, so it settles the side where the quadrature is within rounding of 0.
    return max(limit, 1e-12) if positive else min(limit, 0.0)


def _spread(a: float, b: float, relative: bool) -> float:
    variance = a * b / ((a + b) ** 2 * (a + b + 1))
    return variance * ((a + b) / a) ** 2 if relative and a else variance


def _quantiles(a: float, b: float, shares: Floats) -> Floats:
    """Of a beta distribution, which is all at 0 or at 1 where a parameter is 0."""
    return betaincinv(a, b, shares) if a and b else np.full(len(shares), float(not b))


def _below(a: float, b: float, rates: Floats) -> Floats:
    if a and b:
        return betainc(a, b, np.clip(rates, 0, 1))
    return (rates >= float(not b)).astype(float)


@cache
def _quadrature() -> tuple[Floats, Floats]:
    nodes, weights = roots_legendre(_NODES)
    return (nodes + 1) / 2, weights / 2
