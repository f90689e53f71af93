"""Seeded samples and folds. A study's rows are in a canonical order, so the draws are too."""

import zlib

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, tally
from fairdesk.engine.stats.sample import Sample

# numpy's exact sampler without replacement stops at this many people.
_MOST_FOR_EXACT_DRAW = 10**9
# That sampler visits every row, which beyond this many keeps Cancel waiting.
_MANY_ROWS = 100_000
# A draw that would keep fewer clusters keeps them all, and thins their rows.
_FEWEST_CLUSTERS_DRAWN = 1000
_KEPT_WHOLE = 2500


def generator(*purpose: str | int) -> np.random.Generator:
    """A generator whose seed follows from what it is for, such as ("influence", column, 3)."""
    return np.random.default_rng([zlib.crc32(str(part).encode()) for part in purpose])


def draw(counts: Ints, people: int, rng: np.random.Generator) -> Ints:
    """Draw `people` without replacement; how many come from each row."""
    total = int(counts.sum())
    if people >= total:
        return counts
    if len(counts) > _MANY_ROWS and people < len(counts) // 2:
        chosen = np.sort(rng.choice(total, people, replace=False, shuffle=False))
        rows = np.searchsorted(np.cumsum(counts), chosen, side="right")
        return np.bincount(rows, minlength=len(counts))
    if total >= _MOST_FOR_EXACT_DRAW:
        return rng.binomial(counts, people / total)
    return rng.multivariate_hypergeometric(counts, people)


def deal(counts: Ints, count: int, rng: np.random.Generator) -> Ints:
    """Deal independent people into equal folds. Row `f` of the result holds fold f's counts."""
    dealt = np.zeros((count, len(counts)), dtype=np.int64)
    left = counts.astype(np.int64)
    for fold in range(count):
        dealt[fold] = draw(left, int(left.sum()) // (count - fold), rng)
        left = left - dealt[fold]
    return dealt


def folds(sample: Sample, count: int, rng: np.random.Generator) -> Ints:
    """As `deal`, but a cluster stays whole. With fewer clusters than folds, some are empty."""
    if sample.clusters is None:
        return deal(sample.counts, count, rng)
    sizes = np.bincount(sample.clusters, sample.counts)
    # Each run of like-sized clusters is dealt at random, so the folds come out about equal.
    order = np.lexsort((rng.random(len(sizes)), -sizes))
    hands = rng.permuted(np.tile(np.arange(count), (-(-len(sizes) // count), 1)), axis=1)
    fold_of = np.empty(len(sizes), dtype=np.int64)
    fold_of[order] = hands.ravel()[: len(sizes)]
    return sample.counts * (fold_of[sample.clusters] == np.arange(count)[:, None])


def subsample(
    sample: Sample, most: int, rng: np.random.Generator, strata: Ints | None = None
) -> Sample:
    """About `most` observations, on the same rows; a row that is not drawn has a count of 0.

    With `strata`, such as groups, a small one is kept whole and the others are weighted up.
    """
    if sample.size <= most:
        return sample
    # The evidence lies in the clusters, so where each can keep a few rows, all of them are kept.
    whole = (
        sample.clusters is not None
        and 2 * sample.units > most
        and sample.units * most / sample.size >= _FEWEST_CLUSTERS_DRAWN
    )
    strata = np.zeros(len(sample), dtype=np.int64) if strata is None else strata
    sizes = tally(strata, sample.counts, 0)
    shares = _shares(sizes, most)
    if not whole and shares.min() == shares.max():
        return sample.with_counts(draw(sample.counts, most, rng))
    chances = shares[strata]
    if sample.clusters is not None and whole:
        of_cluster = np.zeros(int(sample.clusters.max()) + 1)
        np.maximum.at(of_cluster, sample.clusters, chances)
        counts = sample.counts * (rng.random(len(of_cluster)) < of_cluster)[sample.clusters]
        chances = of_cluster[sample.clusters]
    else:
        counts = rng.binomial(sample.counts, chances)
    survey = 1 / np.maximum(chances, 1e-300) * (1 if sample.survey is None else sample.survey)
    return Sample.of(counts, survey, sample.clusters)


def _shares(sizes: Ints, most: int) -> Floats:
    """In proportion, but for small strata, which between them may take a quarter of the draw."""
    floor = np.minimum(sizes, min(most // (4 * int(np.count_nonzero(sizes))) + 1, _KEPT_WHOLE))
    share = most / sizes.sum()
    raised = floor > share * sizes
    share = (most - floor[raised].sum()) / max(sizes[~raised].sum(), 1)
    return np.where(raised, floor / np.maximum(sizes, 1), share)


def permuted(values: Ints, clusters: Ints | None, rng: np.random.Generator) -> Ints:
    """Single observations' values, shuffled so that those of a cluster stay together."""
    if clusters is None:
        return rng.permutation(values)
    _, first, clusters = np.unique(clusters, return_index=True, return_inverse=True)
    if np.array_equal(values[first][clusters], values):
        return rng.permutation(values[first])[clusters]
    # Clusters differ in size, so their values are laid end to end and dealt out in another order.
    source, target = (np.argsort(rng.permutation(len(first))[clusters], stable=True) for _ in "ab")
    dealt = np.empty_like(values)
    dealt[target] = values[source]
    return dealt


def random_half(sample: Sample, rng: np.random.Generator) -> Sample:
    """Half of the independent units, drawn without replacement."""
    if sample.clusters is None:
        return sample.with_counts(draw(sample.counts, (sample.size + 1) // 2, rng))
    return sample.with_counts(folds(sample, 2, rng)[0])
