"""Finds the k nearest people. Those tied for the last places share them, so order never decides."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from fairdesk.engine.arrays import Floats, Ints, tally
from fairdesk.engine.methods.individuals.distances import Points
from fairdesk.engine.progress import Progress

# Distances this close are equal but for rounding.
TIE = 1e-9
# A tree beats measuring every pair only with this few axes.
MOST_TREE_AXES = 8
_PAIRS_AT_ONCE = 1_000_000
_QUERIES_AT_ONCE = 500

# Some queries, with the distances and numbers of enough candidates for each, nearest first.
Batch = tuple[Ints, Floats, Ints]


class ClusterCells(NamedTuple):
    """Each cluster's rows at each candidate point, its site."""

    site: Ints
    cluster: Ints
    people: Ints
    totals: Floats


def shares(distances: Floats, people: Ints, k: int) -> Floats:
    """The part of a place among the k nearest that each of a candidate's people takes.

    Each row lists candidates nearest first, with at least k people among them.
    """
    last = (np.cumsum(people, axis=1) >= k).argmax(axis=1)
    edge = np.take_along_axis(distances, last[:, None], axis=1)
    inside = distances < edge - TIE
    tied = ~inside & (distances <= edge + TIE)
    places = k - (people * inside).sum(axis=1, keepdims=True)
    return inside + tied * places / (people * tied).sum(axis=1, keepdims=True)


def neighbour_means(
    queries: Points,
    candidates: Points,
    people: Ints,
    totals: Floats,
    k: int,
    progress: Progress,
) -> tuple[Floats, Floats, Floats]:
    """Averages of each column of `totals` over each query's k nearest people.

    Also gives their mean distance, and the weight in the average of the query's own person. Pass
    the same object as queries and candidates for a person not to be their own neighbour; the
    averages then still hold their own outcome at that weight.
    """
    means = np.empty((len(queries), totals.shape[1]))
    far, own_weight = np.zeros((2, len(queries)))
    for rows, distances, found in _nearest(queries, candidates, k + 1):
        progress.check()
        own = (found == rows[:, None]) & (queries is candidates)
        others = people[found] - own
        weights = shares(distances, others, k) / k
        far[rows] = (weights * others * distances).sum(axis=1)
        own_weight[rows] = (weights * own).sum(axis=1)
        means[rows] = _sums(weights, found, totals)
    return means, far, own_weight


def means_outside_cluster(
    queries: Points,
    clusters: Ints,
    candidates: Points,
    cells: ClusterCells,
    k: int,
    progress: Progress,
) -> tuple[Floats, Floats]:
    """The averages and distances of `neighbour_means`, among rows outside the query's cluster.

    There must be k such rows for every query.
    """
    count, size = len(candidates), len(cells.site)
    at_site = sparse.csr_array((np.ones(size), (cells.site, np.arange(size))), (count, size))
    people, totals = tally(cells.site, cells.people, count), at_site @ cells.totals
    keys = cells.cluster.astype(np.int64) * count + cells.site
    order = np.argsort(keys)
    keys = keys[order]
    means, far = np.empty((len(queries), totals.shape[1])), np.zeros(len(queries))
    waiting, asked = np.arange(len(queries)), k + 1
    while len(waiting):
        short = []
        for places, distances, found in _nearest(queries[waiting], candidates, asked):
            progress.check()
            rows = waiting[places]
            wanted = clusters[rows, None].astype(np.int64) * count + found
            place = np.minimum(np.searchsorted(keys, wanted), size - 1)
            own, cell = keys[place] == wanted, order[place]
            others = people[found] - own * cells.people[cell]
            # Beyond the last one asked for, some that tie may be missing.
            certain = distances <= distances[:, [min(asked, count) - 1]] + TIE
            enough = ((others * certain).sum(axis=1) >= k) | (asked >= count)
            short.append(rows[~enough])
            rows, distances, found, own, cell, others = (
                each[enough] for each in (rows, distances, found, own, cell, others)
            )
            weights = shares(distances, others, k) / k * (others > 0)
            far[rows] = (weights * others * distances).sum(axis=1)
            means[rows] = _sums(weights, found, totals) - _sums(weights * own, cell, cells.totals)
        waiting, asked = np.concatenate(short), asked * 2
    return means, far


def _sums(weights: Floats, found: Ints, totals: Floats) -> Floats:
    taken = weights > 0
    starts = np.append(0, np.cumsum(taken.sum(axis=1)))
    shape = (len(weights), len(totals))
    return np.asarray(sparse.csr_array((weights[taken], found[taken], starts), shape) @ totals)


def _nearest(queries: Points, candidates: Points, count: int) -> Iterator[Batch]:
    """At least the `count` nearest candidates, and all that tie with the last of them."""
    count = min(count, len(candidates))
    if candidates.codes.shape[1] or candidates.places.shape[1] > MOST_TREE_AXES:
        return _by_every_pair(queries, candidates, count)
    return _by_tree(queries, candidates, count)


def _by_every_pair(queries: Points, candidates: Points, count: int) -> Iterator[Batch]:
    for rows in _batches(np.arange(len(queries)), len(candidates)):
        distances = queries[rows].distances_to(candidates)
        edge = np.partition(distances, count - 1, axis=1)[:, count - 1 : count]
        query, candidate = np.nonzero(distances <= edge + TIE)
        order = np.lexsort((distances[query, candidate], query))
        query, candidate = query[order], candidate[order]
        place = np.arange(len(query)) - np.searchsorted(query, query)
        # Shorter rows are padded with a candidate that is too far to count.
        near = np.repeat(edge + 1, place.max() + 1, axis=1)
        found = np.zeros(near.shape, dtype=np.int64)
        near[query, place], found[query, place] = distances[query, candidate], candidate
        yield rows, near, found


def _by_tree(queries: Points, candidates: Points, count: int) -> Iterator[Batch]:
    # Searches are quicker where points that lie close together are stored and asked for together.
    stored = _tree(candidates.places).indices
    tree = _tree(candidates.places[stored])
    waiting = stored if queries is candidates else _tree(queries.places).indices
    asked = count + 2
    while len(waiting):
        asked, still_tied = min(asked, len(candidates)), []
        for rows in _batches(waiting, asked):
            answer = tree.query(queries.places[rows], asked, p=1)
            near, found = (each.reshape(len(rows), asked) for each in answer)
            whole = (near[:, -1] > near[:, count - 1] + TIE) | (asked == len(candidates))
            still_tied.append(rows[~whole])
            yield rows[whole], near[whole], stored[found[whole]]
        waiting, asked = np.concatenate(still_tied), asked * 4


def _tree(places: Floats) -> KDTree:
    return KDTree(places, leafsize=20, balanced_tree=False)


def _batches(rows: Ints, width: int) -> Iterator[Ints]:
    size = min(max(_PAIRS_AT_ONCE // width, 1), _QUERIES_AT_ONCE)
    return (rows[start : start + size] for start in range(0, len(rows), size))
