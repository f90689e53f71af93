"""The measures of Pedreschi, Ruggieri and Turini. A is a group, B a context, C a bad outcome.

γ is the confidence of A, B → C (or of a neutral rule D, B → C), and δ that of B → C.
"""

import numpy as np

from fairdesk.engine.arrays import Floats
from fairdesk.engine.stats.contingency import ratio
from fairdesk.engine.stats.measure import Measure

# Hits and people, weighted or deflated where the sample is not simple.
Totals = tuple[float, float]


def elift(own: Totals, context: Totals) -> Measure:
    """γ / δ, from the hits and people of the group and of its context, which includes it.

    The two rates are not independent. But given the group's size, elift rises with the ratio of its
    rate to the rest's, so that ratio's interval carries over.
    """
    others = context[1] - own[1]
    rest = (min(max(context[0] - own[0], 0), others), others)
    if not context[0]:
        return Measure.undefined("nobody in the context had that outcome")
    if not own[1] or not rest[1]:
        return Measure.undefined("there is nobody to compare")
    size = own[1] / context[1]
    value = own[0] * context[1] / (own[1] * context[0])
    if own[0]:
        low, high = ratio(rest, own).interval or (0, 0)
        return Measure.between(value, 1 / (size + (1 - size) * high), 1 / (size + (1 - size) * low))
    _, high = ratio(own, rest).interval or (0, 0)
    return Measure.between(0, 0, high / (size * high + 1 - size))


def glift(own: Totals, context: Totals) -> Measure:
    """γ / δ where that is at least 1, and otherwise (1 − γ) / (1 − δ)."""
    if own[0] * context[1] >= context[0] * own[1]:
        return elift(own, context)
    return elift(*((max(people - hits, 0), people) for hits, people in (own, context)))


def elift_bound(gamma: Floats, beta: Floats, delta: Floats) -> Floats:
    """The least that the elift of A, D, B → C can be, where β is the confidence of D, B → A.

    If a share γ of those people had the outcome and a share β are in the group, then at least
    β + γ − 1 are both.
    """
    return np.maximum(beta + gamma - 1, 0) / np.maximum(beta * delta, 1e-300)
