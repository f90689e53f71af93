"""Keeps the search for rules quick on very large tables."""

import math

import numpy as np

from fairdesk.engine.arrays import Ints
from fairdesk.engine.methods.rules.model import Search
from fairdesk.engine.stats.resampling import draw, generator

# With more different rows than this, rules are searched for among this many people.
MOST_ROWS = 50_000


def is_sampled(weights: Ints) -> bool:
    return int(np.count_nonzero(weights)) > MOST_ROWS


def searched(weights: Ints, search: Search) -> tuple[Ints, int]:
    """The people to search among, and the fewest of them that a rule may cover."""
    people = int(weights.sum())
    if not is_sampled(weights):
        return weights, search.fewest(people)
    drawn = draw(weights, MOST_ROWS, generator("rules"))
    return drawn, math.ceil(search.fewest(people) * int(drawn.sum()) / people)
