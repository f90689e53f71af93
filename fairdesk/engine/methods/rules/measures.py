"""How good a rule is, from its class counts. The classes lie along the first axis."""

import numpy as np

from fairdesk.engine.arrays import Floats
from fairdesk.engine.stats.splits import total_entropy

# Qualities and scores that agree to this many places are equal, whatever the order of their sums.
PLACES = 12


def laplace(hits: Floats | float, covered: Floats | float, classes: int) -> Floats:
    """The share of the covered who have the outcome, pulled towards even odds when they are few."""
    return np.divide(hits + 1, covered + classes)


def entropy(counts: Floats) -> Floats:
    """In bits: 0 where everyone covered has the same outcome."""
    return np.maximum(total_entropy(counts), 0) / (np.maximum(counts.sum(axis=0), 1) * np.log(2))


def wracc(hits: Floats, covered: Floats, all_hits: Floats, everyone: float) -> Floats:
    """Weighted relative accuracy: the share covered, times the gain over the base rate."""
    return (hits - covered * (all_hits / everyone)) / everyone
