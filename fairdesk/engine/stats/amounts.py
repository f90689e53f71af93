"""Means, medians and quarters of an amount on any sample, and the gaps between two groups."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, ndtri

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.stats.descriptive import weighted_median
from fairdesk.engine.stats.estimate import difference_of_means, mean_of
from fairdesk.engine.stats.measure import Measure, critical_t
from fairdesk.engine.stats.rates import has_few_units
from fairdesk.engine.stats.sample import Sample

QUARTILES = 4
# Beyond this many people the binomial distribution is as good as normal.
_MOST_FOR_BINOMIAL = 10**6


@dataclass(frozen=True)
class Median:
    value: float
    # None where all the amounts come from one person or cluster.
    standard_error: float | None
    degrees_of_freedom: float
    never_negative: bool


def median_of(amounts: Floats, sample: Sample) -> Median:
    """With Price and Bonett's standard error, or Woodruff's under clusters or weights."""
    order = np.argsort(amounts)
    reached = np.cumsum(sample.weights[order])

    def at(*positions: float) -> list[float]:
        places = np.minimum(np.searchsorted(reached, positions), len(order) - 1)
        return list(amounts[order[places]].tolist())

    size, half = sample.size, reached[-1] / 2
    value, never_negative = weighted_median(amounts, sample.weights), bool(amounts.min() >= 0)
    if sample.units < 2:
        return Median(value, None, 1, never_negative)
    if sample.is_simple:
        rank = max(round((size + 1) / 2 - math.sqrt(size)), 1)
        low, high = at(rank, size + 1 - rank)
        z = 2.0 if size > _MOST_FOR_BINOMIAL else -float(ndtri(bdtr(rank - 1, size, 0.5)))
        return Median(value, (high - low) / (2 * z), size - 1, never_negative)
    side = np.sign(amounts - value) / 2
    share = mean_of(sample, side)
    # Ties at the median shrink this variance, but do not make the median's rank any surer.
    variance = sample.mean((side - share.value) ** 2)
    error = share.standard_error / (2 * math.sqrt(variance)) if variance > 0 else 0.0
    width = min(2 * error, 0.5)
    low, high = at(half * (1 - 2 * width), half * (1 + 2 * width))
    standard_error = (high - low) * error / (2 * width) if width else 0.0
    return Median(value, standard_error, share.degrees_of_freedom, never_negative)


def mean_shortfall(sample: Sample, amounts: Floats, own: Mask, reference: Mask) -> Measure:
    """The reference's mean less the group's. It has no interval where a side is too small."""
    gap = difference_of_means(sample, amounts, reference, own)
    if has_few_units(sample, own, reference):
        return Measure(gap.value)
    return gap.measure()


def why_no_share(sample: Sample, amounts: Floats) -> str:
    """Why a gap cannot be a share of these amounts' mean; nothing where it can."""
    mean = sample.mean(amounts)
    if mean <= 0:
        return "the reference's amount is not above zero"
    if mean < sample.mean(np.abs(amounts)) / 2:
        return "the reference's amounts lie on both sides of zero"
    return ""


def median_shortfall(own: Median, reference: Median) -> Measure:
    value = reference.value - own.value
    if own.standard_error is None or reference.standard_error is None:
        return Measure(value)
    return Measure.student(
        value, *_welch(own, own.standard_error, reference, reference.standard_error)
    )


def relative_median_shortfall(own: Median, reference: Median) -> Measure:
    """As a share of the reference's median."""
    if reference.value <= 0:
        return Measure.undefined("the reference's amount is not above zero")
    ratio = own.value / reference.value
    if own.standard_error is None or reference.standard_error is None:
        return Measure(1 - ratio)
    error, freedom = _welch(own, own.standard_error, reference, ratio * reference.standard_error)
    half_width = critical_t(freedom) * error / reference.value
    if half_width < ratio:
        # Pay is skewed, and an interval for the ratio's logarithm keeps its coverage better.
        low, high = (ratio * math.exp(sign * half_width / ratio) for sign in (-1, 1))
    else:
        low, high = 0 if own.never_negative else ratio - half_width, ratio + half_width
    return Measure.between(1 - ratio, 1 - high, 1 - low)


def _welch(one: Median, first: float, two: Median, second: float) -> tuple[float, float]:
    """The standard error of a difference with these two, and its degrees of freedom."""
    error = math.hypot(first, second)
    if not error:
        return 0.0, math.inf
    share = (first / error) ** 2
    return error, 1 / (
        share**2 / one.degrees_of_freedom + (1 - share) ** 2 / two.degrees_of_freedom
    )


def quartile_shares(amounts: Floats, weights: Floats | Ints) -> list[Floats]:
    """For each quarter, lowest amounts first, how much of each row lies in it.

    People on the same amount at a boundary are shared between the quarters in proportion.
    """
    _, levels = np.unique(amounts, return_inverse=True)
    at_level = np.bincount(levels, weights)
    ends = np.cumsum(at_level)
    bounds = ends[-1] * np.arange(QUARTILES + 1) / QUARTILES
    return [
        ((np.clip(ends, low, high) - np.clip(ends - at_level, low, high)) / at_level)[levels]
        for low, high in itertools.pairwise(bounds)
    ]
