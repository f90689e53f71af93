"""A count of hits among independent draws whose chances are known."""

import math

import numpy as np
from scipy.special import betainc, gammaln, ndtr, xlog1py, xlogy

from fairdesk.engine.arrays import Floats, Ints

# Convolving takes the square of this many steps. Beyond it, the normal curve stands in.
MOST_CONVOLVED = 20_000


def is_exact(draws: Ints) -> bool:
    return len(draws) == 1 or int(draws.sum()) <= MOST_CONVOLVED


def binomial_tails(hits: int, draws: Ints, chances: Floats) -> tuple[float, float]:
    """The chance of at most so many hits and of at least so many, over sets of like draws."""
    if len(draws) == 1:
        size, chance = int(draws[0]), float(chances[0])
        lower = betainc(size - hits, hits + 1, 1 - chance) if hits < size else 1.0
        return float(lower), float(betainc(hits, size - hits + 1, chance)) if hits else 1.0
    if not is_exact(draws):
        excess = hits - float(draws @ chances)
        spread = math.sqrt(float(draws @ (chances * (1 - chances)))) or 1e-9
        return float(ndtr((excess + 0.5) / spread)), float(ndtr((0.5 - excess) / spread))
    masses = np.ones(1)
    for size, chance in zip(draws, chances, strict=True):
        k = np.arange(size + 1)
        ways = gammaln(size + 1) - gammaln(k + 1) - gammaln(size - k + 1)
        masses = np.convolve(masses, np.exp(ways + xlogy(k, chance) + xlog1py(size - k, -chance)))
    return min(float(masses[: hits + 1].sum()), 1.0), min(float(masses[hits:].sum()), 1.0)
