"""Tails of a sum of weighted coin tosses, where the normal tail is far off."""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from fairdesk.engine.arrays import Floats


def saddlepoint(total: float, scores: Floats, logits: Floats, counts: Floats) -> float:
    """The z with the same upper tail as sum(scores * (coin - chance)) has at `total` > 0.

    Each person tosses a coin with the chance expit(logit). With rare outcomes or small groups that
    sum is far from normal. This is Barndorff-Nielsen's r*.
    """
    chance = expit(logits)
    weighted = counts * scores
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
    cumulant = counts @ (np.logaddexp(0, tilted) - np.logaddexp(0, logits))
    root = math.sqrt(max(2 * (tilt * target - cumulant), 0))
    spread = tilt * math.sqrt((weighted * scores) @ (expit(tilted) * expit(-tilted)))
    if not reachable or min(root, spread) < 0.1:
        return root
    return root + math.log(spread / root) / root
