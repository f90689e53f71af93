"""How well a split parts some classes. The classes lie along the first axis of the counts."""

from itertools import pairwise

import numpy as np
from scipy.special import chdtrc, xlogy

from fairdesk.engine.arrays import Floats, Ints


def total_entropy(counts: Floats) -> Floats:
    """Entropy in nats times the people, so that it adds up over the parts of a split."""
    people = counts.sum(axis=0)
    return xlogy(people, people) - xlogy(counts, counts).sum(axis=0)


def likelihood_ratio_p(
    counts: Floats, totals: Floats, design_effect: Floats | float = 1.0
) -> Floats:
    """For each column of counts, how often people picked at random would be as unlike everyone."""
    shares = (totals / totals.sum(axis=0)).reshape(len(totals), -1)
    expected = np.maximum(shares * counts.sum(axis=0), np.finfo(float).tiny)
    statistic = 2 * xlogy(counts, counts / expected).sum(axis=0)
    freedom = np.maximum(np.count_nonzero(totals, axis=0) - 1, 1)
    return chdtrc(freedom, np.maximum(statistic, 0) / design_effect)


def entropy_cuts(counts: Floats, quantiles: int, rounds: int) -> Ints:
    """The levels after which to cut: at quantiles, and where the classes part best."""
    levels = counts.shape[1]
    before = np.pad(counts.cumsum(axis=1), ((0, 0), (1, 0)))
    reached = before.sum(axis=0)[1:]
    steps = np.searchsorted(reached, reached[-1] * np.arange(1, quantiles) / quantiles)
    edges = {0, levels}
    for _ in range(rounds):
        for start, stop in pairwise(sorted(edges)):
            below = before[:, start + 1 : stop] - before[:, [start]]
            above = before[:, [stop]] - before[:, start + 1 : stop]
            mixed = (total_entropy(below) + total_entropy(above)).round(6)
            if mixed.any():
                edges.add(start + 1 + int(mixed.argmin()))
    cuts = np.union1d(steps, np.array(sorted(edges)) - 1)
    return cuts[(cuts >= 0) & (cuts < levels - 1)]
