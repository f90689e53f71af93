"""The measures of Pedreschi, Ruggieri and Turini. A is a group, B a context, C a bad outcome.

γ is the confidence of A, B → C (or of a neutral rule D, B → C), and δ that of B → C.
"""

import numpy as np
from scipy.special import betaincinv

from fairdesk.engine.arrays import Floats
from fairdesk.engine.stats.contingency import Counts, ratio
from fairdesk.engine.stats.measure import Measure


def elift(own: Counts, context: Counts) -> Measure:
    """γ / δ, from the hits and people of the group and of its context, which includes it.

    The two rates are not independent. But given the group's size, elift rises with the ratio of its
    rate to the rest's, so that ratio's interval carries over.
    """
    rest = (context[0] - own[0], context[1] - own[1])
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


def glift(own: Counts, context: Counts) -> Measure:
    """γ / δ where that is at least 1, and otherwise (1 − γ) / (1 − δ)."""
    if own[0] * context[1] >= context[0] * own[1]:
        return elift(own, context)
    return elift((own[1] - own[0], own[1]), (context[1] - context[0], context[1]))


def elift_bound(gamma: Floats, beta: Floats, delta: Floats) -> Floats:
    """The least that the elift of A, D, B → C can be, where β is the confidence of D, B → A.

    If a share γ of those people had the outcome and a share β are in the group, then at least
    β + γ − 1 are both.
    """
    return np.maximum(beta + gamma - 1, 0) / np.maximum(beta * delta, 1e-300)


def lowest_rate(hits: Floats, people: Floats, tail: float) -> Floats:
    """Clopper and Pearson's lower limit, which holds far out in the tail."""
    return np.where(hits > 0, betaincinv(np.maximum(hits, 1), people - hits + 1, tail), 0)


def highest_rate(hits: Floats, people: Floats, tail: float) -> Floats:
    return 1 - lowest_rate(people - hits, people, tail)
