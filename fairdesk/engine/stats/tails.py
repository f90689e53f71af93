"""Tests and limits for rates that hold far out in the tail, where a search's correction lies."""

import math

import numpy as np
from scipy.special import betaincinv, ndtr

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.stats.contingency import Counts, pooled_z
from fairdesk.engine.stats.estimate import Estimate, difference_of_means, mean_of
from fairdesk.engine.stats.multiplicity import ALPHA, critical
from fairdesk.engine.stats.rates import has_few_units
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.thread_limits import scipy_stats

# With more people the exact test can take minutes, and the z test stands in.
MOST_FOR_EXACT_TEST = 10**8


def fisher_upper_p(first: Counts, second: Counts) -> float:
    """How often chance would put at least this many of the hits among the first."""
    everyone = first[1] + second[1]
    if not first[1] or not second[1]:
        return 1.0
    if everyone > MOST_FOR_EXACT_TEST:
        z = pooled_z(first, second)
        return 1.0 if z is None else float(ndtr(-z))
    hypergeometric = scipy_stats().hypergeom
    return float(hypergeometric.sf(first[0] - 1, everyone, first[0] + second[0], first[1]))


def excess_p(sample: Sample, hits: Mask, first: Mask, second: Mask) -> float:
    """One-sided, for a higher rate among the first rows. It is 1 where a side has too few units.

    Weights or clusters take the larger of the design's t tail and Fisher's on the effective sizes.
    """
    sides = (first, second)
    if sample.is_simple:
        one, two = ((int(sample.counts @ (hits & s)), int(sample.counts @ s)) for s in sides)
        return fisher_upper_p(one, two)
    if (gap := _difference(sample, hits, first, second)) is None:
        return 1.0
    one, two = (_effective_counts(sample.take(side), hits[side]) for side in sides)
    return max(float(ndtr(-gap.z)), fisher_upper_p(one, two))


def deflation(
    sample: Sample, hits: Mask, first: Mask, second: Mask, tail: float = ALPHA / 2
) -> float:
    """What to divide two sides' weighted totals by, to treat them as independent counts.

    It is the design effect of their difference, widened as t is over z at this tail, and infinite
    where a side has too few units.
    """
    if (gap := _difference(sample, hits, first, second)) is None:
        return math.inf
    sides = [(sample.take(side), hits[side]) for side in (first, second)]
    simple = sum(own.mean(hit) * (1 - own.mean(hit)) / own.total_weight for own, hit in sides)
    # Where a side is all hits or none, its variance says nothing: its units are all there is.
    floor = max(
        own.total_weight
        / (own.effective_size if np.ptp(hit * 1) else min(own.effective_size, own.units))
        for own, hit in sides
    )
    effect = max(gap.standard_error**2 / simple if simple > 1e-15 else 0, floor)
    return effect * (critical(ALPHA / tail, gap.degrees_of_freedom) / critical(ALPHA / tail)) ** 2


def lowest_rate(hits: Floats, people: Floats, tail: float) -> Floats:
    """Clopper and Pearson's lower limit."""
    return np.where(hits > 0, betaincinv(np.maximum(hits, 1e-9), people - hits + 1, tail), 0)


def highest_rate(hits: Floats, people: Floats, tail: float) -> Floats:
    return 1 - lowest_rate(people - hits, people, tail)


def _effective_counts(sample: Sample, hits: Mask) -> Counts:
    """The independent people who would give this rate as precisely (Korn and Graubard)."""
    rate, size = mean_of(sample, hits), sample.effective_size
    if hits.all() or not hits.any():
        size = min(size, sample.units)
    elif rate.standard_error > 0:
        size = min(size, rate.value * (1 - rate.value) / rate.standard_error**2)
    return round(rate.value * max(round(size), 1)), max(round(size), 1)


def _difference(sample: Sample, hits: Mask, first: Mask, second: Mask) -> Estimate | None:
    both = first | second
    sample, hits, first = sample.take(both), hits[both], first[both]
    if has_few_units(sample, first, ~first):
        return None
    return difference_of_means(sample, hits, first, ~first)
