"""How good a rule is, from its class counts. The classes lie along the first axis."""

import numpy as np
from scipy.special import chdtrc, xlogy

from fairdesk.engine.arrays import Floats

# Qualities and scores that agree to this many places are equal, whatever the order of their sums.
PLACES = 12


def laplace(hits: Floats | float, covered: Floats | float, classes: int) -> Floats:
    """The share of the covered who have the outcome, pulled towards even odds when they are few."""
    return np.divide(hits + 1, covered + classes)


def disorder(counts: Floats) -> Floats:
    """Entropy in nats times the people, so that it adds up over the parts of a split."""
    people = counts.sum(axis=0)
    return xlogy(people, people) - xlogy(counts, counts).sum(axis=0)


def entropy(counts: Floats) -> Floats:
    """In bits: 0 where everyone covered has the same outcome."""
    return np.maximum(disorder(counts), 0) / (np.maximum(counts.sum(axis=0), 1) * np.log(2))


def wracc(hits: Floats, covered: Floats, all_hits: Floats, everyone: float) -> Floats:
    """Weighted relative accuracy: the share covered, times the gain over the base rate."""
    return (hits - covered * (all_hits / everyone)) / everyone


def likelihood_ratio_p(counts: Floats, totals: Floats) -> Floats:
    """For each column of counts, how often people picked at random would be as unlike everyone."""
    shares = (totals / totals.sum(axis=0)).reshape(len(totals), -1)
    expected = np.maximum(shares * counts.sum(axis=0), np.finfo(float).tiny)
    statistic = 2 * xlogy(counts, counts / expected).sum(axis=0)
    freedom = np.maximum(np.count_nonzero(totals, axis=0) - 1, 1)
    return chdtrc(freedom, np.maximum(statistic, 0))
