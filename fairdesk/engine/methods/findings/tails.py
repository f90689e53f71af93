"""How surprising a statistic is, and how the 5% chance of a false finding is spent."""

import math
from collections.abc import Iterable

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, log_ndtr, ndtri

from fairdesk.engine.arrays import Floats
from fairdesk.engine.conditions import Group
from fairdesk.engine.weighted import standard_deviation

ALPHA = 0.05
# Direct gaps with no condition, with one and with two; proxies; raw gaps.
FAMILIES = 5
# A family's share is split between single groups, pairs and triples, so that a crowd of
# intersections cannot drown the plain comparisons.
SHARE_BY_SIZE = {1: 0.6, 2: 0.3, 3: 0.1}
# One-sided p = 0.001: what a column or a condition must reach to be named in a finding.
MATTERS = float(-ndtri(0.001))
# In standard deviations of the decision: half a point where half the decisions are favourable.
NEGLIGIBLE = 0.01


def negligible(y: Floats, weights: Floats) -> float:
    """Below this, a gap in a huge table that follows a formula may be the models' own error."""
    return NEGLIGIBLE * standard_deviation(y, weights)


def multiplier(size: int, candidates: float, groups: Iterable[Group]) -> float:
    """Bonferroni's factor for one of a family's `candidates` whose group has `size` columns."""
    shares = sum(SHARE_BY_SIZE[each] for each in sorted({len(group) for group in groups}))
    return FAMILIES * max(candidates, 1) * shares / SHARE_BY_SIZE[size]


def critical(factor: float) -> float:
    """The z beyond which a p multiplied by `factor` is significant."""
    return float(-ndtri(ALPHA / factor))


def log_p(z: float, factor: float) -> float:
    """The logarithm of the corrected one-sided p, which still ranks where p itself rounds to 0."""
    return float(log_ndtr(-z)) + math.log(factor)


def saddlepoint(total: float, scores: Floats, logits: Floats, weights: Floats) -> float:
    """The z with the same upper tail as sum(scores * (coin - chance)) has at `total` > 0.

    Each person tosses a coin with the chance expit(logit). With rare outcomes or small groups that
    sum is far from normal. This is Barndorff-Nielsen's r*.
    """
    chance = expit(logits)
    weighted = weights * scores
    target = total + weighted @ chance
    variance = (weighted * scores) @ (chance * (1 - chance))
    if variance <= 0:
        return 0.0

    def excess(tilt: float) -> float:
        return float(weighted @ expit(logits + tilt * scores) - target)

    tilt = total / variance
    for _ in range(8):
        if reachable := excess(tilt) > 0:
            tilt = brentq(excess, 0, tilt, rtol=1e-4)
            break
        tilt *= 2
    tilted = logits + tilt * scores
    cumulant = weights @ (np.logaddexp(0, tilted) - np.logaddexp(0, logits))
    root = math.sqrt(max(2 * (tilt * target - cumulant), 0))
    spread = tilt * math.sqrt((weighted * scores) @ (expit(tilted) * expit(-tilted)))
    if not reachable or min(root, spread) < 0.1:
        return root
    return root + math.log(spread / root) / root
