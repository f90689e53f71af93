"""The exact test across pools: each pool's count is hypergeometric, and their sum is tested."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import ndtr

from fairdesk.engine.arrays import Floats, Ints

# Smaller chances are dropped, so that a product of two is still a normal float.
_NEGLIGIBLE = 1e-150
_DEVIATIONS_KEPT = 28
# Beyond this standard deviation, which takes a million people, the normal curve is as good.
MOST_DEVIATION = 500.0
_TIES = 1 + 1e-7
_SHUFFLED_CELLS = 2_000_000
_SHUFFLES = (999, 9999)

# The least count, and the chance of it and of each count above it.
Distribution = tuple[int, Floats]


@dataclass(frozen=True)
class ExactTest:
    # The sum of the outcomes that are no likelier than the one seen.
    p: float
    at_most: float
    at_least: float


def moments(people: Ints, members: Ints, chosen: Ints) -> tuple[Floats, Floats]:
    """For each pool, the mean and the variance of how many members are chosen."""
    size = np.maximum(people, 1).astype(float)
    share = members / size
    return share * chosen, share * (1 - share) * chosen * (size - chosen) / np.maximum(size - 1, 1)


def exact_test(people: Ints, members: Ints, chosen: Ints, observed: int) -> ExactTest:
    mean, variance = (float(each.sum()) for each in moments(people, members, chosen))
    if variance > MOST_DEVIATION**2:
        apart = np.array([observed - mean, mean - observed])
        low, high = ndtr((apart + 0.5) / math.sqrt(variance)).tolist()
        return ExactTest(min(2 * min(low, high), 1.0), low, high)
    pools = zip(people.tolist(), members.tolist(), chosen.tolist(), strict=True)
    parts = [_pool(*each) for each in pools] or [(0, np.ones(1))]
    # Direct sums keep their precision in the far tail, where a Fourier transform has only noise.
    while len(parts) > 1:
        pairs = zip(parts[::2], parts[1::2], strict=False)
        summed = [_trimmed(a + b, np.convolve(one, two)) for (a, one), (b, two) in pairs]
        parts = summed + parts[2 * len(summed) :]
    return _tails(parts[0], observed)


def pool_p(people: int, members: int, chosen: int, observed: int) -> float:
    """Fisher's two-sided test."""
    if min(members, people - members, chosen, people - chosen) > MOST_DEVIATION**2:
        return exact_test(np.array([people]), np.array([members]), np.array([chosen]), observed).p
    return _tails(_pool(people, members, chosen), observed).p


def largest_z_by_chance(bands: Ints, chosen: Ints, rng: np.random.Generator) -> Floats:
    """Deal each pool's choices at random, many times, and give the largest |z| over the cuts.

    `bands` holds the people of each pool (columns) in ordered bands (rows). A cut sets the bands
    from some row on against those before it.
    """
    people = bands.sum(axis=0)
    shuffles = int(np.clip(_SHUFFLED_CELLS // max(len(people), 1), *_SHUFFLES))
    largest, at_once = [], max(_SHUFFLED_CELLS // 4 // max(len(people), 1), 1)
    for start in range(0, shuffles, at_once):
        left = np.tile(chosen, (min(at_once, shuffles - start), 1))
        above, most = people, np.zeros(len(left))
        for band in bands[:-1]:
            above = above - band
            left = left - rng.hypergeometric(band, above, left)
            mean, variance = (float(each.sum()) for each in moments(people, above, chosen))
            if variance > 0:
                most = np.maximum(most, np.abs(left.sum(axis=1) - mean) / math.sqrt(variance))
        largest.append(most)
    return np.concatenate(largest)


def _tails(distribution: Distribution, observed: int) -> ExactTest:
    least, chances = distribution
    place = observed - least
    seen = chances[place] if 0 <= place < len(chances) else 0.0
    sums = chances[chances <= seen * _TIES], chances[: max(place + 1, 0)], chances[max(place, 0) :]
    return ExactTest(*(min(float(each.sum()), 1.0) for each in sums))


@lru_cache(maxsize=1024)
def _pool(people: int, members: int, chosen: int) -> Distribution:
    others = people - members
    low, high = max(chosen - others, 0), min(chosen, members)
    mode = (chosen + 1) * (members + 1) // (people + 2)
    half_width = 120 + int(_DEVIATIONS_KEPT * math.sqrt(max(min(mode - low, high - mode), 0) + 1))
    low, high = max(low, mode - half_width), min(high, mode + half_width)
    x = np.arange(low, high, dtype=float)
    steps = np.log((chosen - x) * (members - x) / ((x + 1) * (others - chosen + x + 1)))
    logs = np.append(0, np.cumsum(steps))
    chances = np.exp(logs - logs.max())
    return _trimmed(low, chances / chances.sum())


def _trimmed(least: int, chances: Floats) -> Distribution:
    held = np.flatnonzero(chances > _NEGLIGIBLE)
    return least + int(held[0]), chances[held[0] : held[-1] + 1]
