"""Turns a transition into whole people: counts are rounded, and a seeded draw says who moves.

Each group's totals are rounded, not each cell's. A cell of one person would always go to its
likeliest value, so that a column of distinct amounts would not move at all below level 0.5.
"""

from collections.abc import Callable

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, sorted_with_order, tally
from fairdesk.engine.methods.proxies.transitions import code_at
from fairdesk.engine.table.model import Column

# Called between steps, so that the work can be cancelled.
Check = Callable[[], None]


def obscure(
    column: Column,
    groups: Ints,
    weights: Ints,
    rng: np.random.Generator,
    own: bool = False,
    check: Check = lambda: None,
) -> Ints:
    """Each row's fully obscured code. A row moves as one, so rows should be single people."""
    pooled = np.bincount(column.codes, weights, column.size) / weights.sum()
    if not column.ordered:
        return _keep_most(column.codes, pooled, groups, weights, rng, check)
    was_blank = blank = column.missing
    if was_blank.any():
        shares = np.array([pooled[:-1].sum(), pooled[-1]])
        blank = _keep_most(was_blank.astype(np.int32), shares, groups, weights, rng, check) == 1
    given = np.flatnonzero(~blank)
    # Those who were blank have no rank, so they are spread over the values by themselves.
    lines = 2 * groups[given] + was_blank[given]
    ranks = _places(lines, None if own else column.codes[given], weights[given], rng, check)
    check()
    codes = np.full(len(groups), column.missing_code, dtype=np.int32)
    codes[given] = code_at(pooled[:-1], ranks)
    return codes


def partly(
    before: Ints,
    after: Ints,
    groups: Ints,
    level: float,
    rng: np.random.Generator,
    check: Check = lambda: None,
) -> Ints:
    """Make this share of every kind of move, to within one row."""
    if level >= 1:
        return after
    keys = [(each, int(each.max()) + 1) for each in (groups, before, after)]
    kinds, count = combine(keys, len(groups), check)
    order = _shuffled_order(rng.permutation(count)[kinds], rng, check)
    made = np.floor(np.arange(len(order) + 1) * level + rng.random())
    moves: Mask = np.zeros(len(order), dtype=bool)
    moves[order] = np.diff(made) > 0
    return np.where(moves, after, before)


def largest_remainder(expected: Floats, total: int) -> Ints:
    """Whole numbers that add up to `total`, each next to its expected value."""
    whole = np.floor(expected).astype(np.int64)
    whole[np.argsort(whole - expected, kind="stable")[: total - whole.sum()]] += 1
    return whole


def _quotas(pooled: Floats, people: int, rng: np.random.Generator) -> Ints:
    """Values that are due less than one person share a quota, or the commonest would take it."""
    expected = pooled * people
    rare = expected < 1
    rounded = largest_remainder(np.append(expected[~rare], expected[rare].sum()), people)
    quotas = np.zeros(len(pooled), dtype=np.int64)
    quotas[~rare] = rounded[:-1]
    if shared := int(rounded[-1]):
        chosen = code_at(expected[rare], (np.arange(shared) + rng.random()) / shared)
        quotas[rare] = np.bincount(chosen, minlength=int(rare.sum()))
    return quotas


def _keep_most(
    codes: Ints, pooled: Floats, groups: Ints, weights: Ints, rng: np.random.Generator, check: Check
) -> Ints:
    obscured = codes.astype(np.int32)
    order = _order(groups)
    for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        held, people = codes[rows], weights[rows]
        counts = tally(held, people, len(pooled))
        quotas = _quotas(pooled, int(people.sum()), rng)
        movers = rows[_places(held, None, people, rng, check) * counts[held] > quotas[held]]
        places = _places(np.zeros(len(movers), dtype=np.int64), None, weights[movers], rng, check)
        obscured[movers] = code_at(np.maximum(quotas - counts, 0).astype(float), places)
    return obscured


def _places(
    lines: Ints, ranks: Ints | None, weights: Ints, rng: np.random.Generator, check: Check
) -> Floats:
    """Queue each line's rows by rank, ties by lot; where each row's middle is, from 0 to 1."""
    if not len(lines):
        return np.empty(0)
    keys = lines if ranks is None else lines.astype(np.int64) * (int(ranks.max()) + 1) + ranks
    order = _shuffled_order(keys, rng, check)
    check()
    totals = np.bincount(lines, weights)
    middles = np.empty(len(lines))
    middles[order] = np.cumsum(weights[order]) - weights[order] / 2
    check()
    return (middles - (np.cumsum(totals) - totals)[lines]) / totals[lines]


def _shuffled_order(keys: Ints, rng: np.random.Generator, check: Check) -> Ints:
    check()
    lots = rng.permutation(len(keys))
    check()
    order = _order(keys[lots])
    check()
    return lots[order]


def _order(keys: Ints) -> Ints:
    bound = int(keys.max(initial=0)) + 1
    if bound > 2**16:
        return sorted_with_order(keys, bound)[0]
    # numpy sorts short integers in linear time.
    return np.argsort(keys.astype(np.min_scalar_type(bound - 1)), kind="stable")
