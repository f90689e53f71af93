"""Spreads and ranks, where each entry stands for some number of people."""

import math

import numpy as np

from fairdesk.engine.arrays import Floats, Ints


def standard_deviation(values: Floats, weights: Floats | Ints) -> float:
    """What np.std gives when each value is repeated by its weight."""
    centred = values - np.average(values, weights=weights)
    return math.sqrt(np.average(centred**2, weights=weights))


def weighted_median(values: Floats, weights: Floats | Ints) -> float:
    """What np.median gives when each value is repeated by its weight, in any unit of weight."""
    order = np.argsort(values)
    reached = np.cumsum(weights[order])
    # Sampling weights are rounded, so an exact half can be slightly out.
    half, margin = reached[-1] / 2, min(1e-9 * reached[-1], 0.25)
    below, above = values[order[np.searchsorted(reached, [half - margin, half + margin])]]
    return float(below + (above - below) / 2)


def mid_ranks(people: Floats | Ints) -> Floats:
    """For levels in order, the share of the people below each one's middle."""
    return np.asarray((np.cumsum(people) - people / 2) / people.sum())


def commonest(people: Floats | Ints, most: int) -> Ints:
    """Up to `most` codes that someone holds, the commonest first and then the lowest."""
    return np.argsort(-people, kind="stable")[: min(np.count_nonzero(people), most)]


def ranks_by_size(people: Floats | Ints) -> Ints:
    """Each code's place in the order of `commonest`, from 0."""
    return np.argsort(np.argsort(-people, kind="stable"))
