"""Means, medians and quartiles of pay or any other amount, and the gaps between two groups."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, ndtri, stdtrit

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.stats.measure import Measure

QUARTILES = 4
# Beyond this many people the binomial distribution is as good as normal.
_MOST_FOR_BINOMIAL = 10**6


@dataclass(frozen=True)
class Average:
    """A mean or a median of `people` amounts."""

    value: float
    # None for one person.
    standard_error: float | None
    people: int
    never_negative: bool


def mean_of(amounts: Floats, weights: Ints) -> Average:
    people = int(weights.sum())
    mean = float(np.average(amounts, weights=weights))
    squares = float((weights * (amounts - mean) ** 2).sum())
    error = math.sqrt(squares / (people - 1) / people) if people > 1 else None
    return Average(mean, error, people, bool(amounts.min() >= 0))


def median_of(amounts: Floats, weights: Ints) -> Average:
    """With Price and Bonett's standard error, from the amounts on either side of the middle."""
    order = np.argsort(amounts)
    reached = np.cumsum(weights[order])
    people = int(reached[-1])
    rank = max(round((people + 1) / 2 - math.sqrt(people)), 1)
    ranks = [(people + 1) // 2, people // 2 + 1, rank, people + 1 - rank]
    below, above, low, high = amounts[order[np.searchsorted(reached, ranks)]].tolist()
    z = 2.0 if people > _MOST_FOR_BINOMIAL else -float(ndtri(bdtr(rank - 1, people, 0.5)))
    error = (high - low) / (2 * z) if people > 1 else None
    return Average((below + above) / 2, error, people, bool(amounts.min() >= 0))


def relative_gap(own: Average, reference: Average, sign: int = 1) -> Measure:
    """How far `own` falls short, as a share of the reference. `sign` is -1 if lower is better."""
    if reference.value <= 0:
        return Measure.undefined("the reference's amount is not above zero")
    value = sign * (reference.value - own.value) / reference.value
    if own.standard_error is None or reference.standard_error is None:
        return Measure(value)
    first = (own.standard_error / reference.value) ** 2
    second = (own.value * reference.standard_error / reference.value**2) ** 2
    if not first + second:
        return Measure.between(value, value, value)
    share = first / (first + second)
    freedom = 1 / (share**2 / (own.people - 1) + (1 - share) ** 2 / (reference.people - 1))
    reach = float(stdtrit(freedom, 0.975)) * math.sqrt(first + second)
    ratio = own.value / reference.value
    if reach < ratio:
        # Pay is skewed, and an interval for the ratio's logarithm keeps its coverage better.
        ends = (ratio * math.exp(-reach / ratio), ratio * math.exp(reach / ratio))
    else:
        ends = (0 if own.never_negative else ratio - reach, ratio + reach)
    low, high = sorted(sign * (1 - end) for end in ends)
    return Measure.between(value, low, high)


def quartile_people(amounts: Floats, weights: Ints, codes: Ints, size: int) -> Floats:
    """How many people of each code (rows) are in each quarter (columns), lowest amounts first.

    People on the same amount at a boundary are shared between the quarters in proportion.
    """
    _, levels = np.unique(amounts, return_inverse=True)
    at_level = np.bincount(levels, weights)
    ends = np.cumsum(at_level)
    counts = np.empty((size, QUARTILES))
    for quarter in range(QUARTILES):
        low, high = ends[-1] * quarter / QUARTILES, ends[-1] * (quarter + 1) / QUARTILES
        inside = np.clip(ends, low, high) - np.clip(ends - at_level, low, high)
        counts[:, quarter] = np.bincount(codes, weights * (inside / at_level)[levels], size)
    return counts
