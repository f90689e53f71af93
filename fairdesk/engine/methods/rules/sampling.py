"""Keeps the search for rules quick on very large tables."""

import math

import numpy as np

from fairdesk.engine.arrays import Ints
from fairdesk.engine.methods.rules.model import Search
from fairdesk.engine.stats.resampling import generator, subsample
from fairdesk.engine.stats.sample import Sample

# With more different rows than this, rules are searched for among this many people.
MOST_ROWS = 50_000


def is_sampled(weights: Ints) -> bool:
    return int(np.count_nonzero(weights)) > MOST_ROWS


def as_sample(people: Sample | Ints) -> Sample:
    """Bare counts are of independent people."""
    return people if isinstance(people, Sample) else Sample(people)


def searched(sample: Sample, search: Search) -> tuple[Sample, int]:
    """The people to search among, and the fewest of them that a rule may cover."""
    if not is_sampled(sample.counts):
        return sample, search.fewest(sample.size)
    drawn = subsample(sample, MOST_ROWS, generator("rules"))
    return drawn, math.ceil(search.fewest(sample.size) * drawn.size / sample.size)
