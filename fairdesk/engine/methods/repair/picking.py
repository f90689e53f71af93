"""Chooses whose decision changes, once it is known how many in each cell."""

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, combine, sums_by
from fairdesk.engine.stats.resampling import generator
from fairdesk.engine.stats.sample import Sample


def pick(cell_of_row: Ints, change: Floats, y: Floats, weights: Ints, prospects: Floats) -> Ints:
    """How many people of each row change.

    Those nearest the other decision go first: the refused with the best prospects, or the favoured
    with the worst. Among equals the changes are spread evenly, so that they follow no other column.
    """
    rows, tier, tier_people, due = _tiers(cell_of_row, change, y, weights, prospects)
    people, tiers = weights[rows], len(due)

    # Systematic sampling from a seeded start.
    start = generator("repair").uniform(0.01, 0.99, tiers)[tier]
    ahead = ahead_of(tier, people.astype(float))
    before, after = (
        np.floor(place / tier_people[tier] * due[tier] + start) for place in (ahead, ahead + people)
    )
    picked = np.zeros(len(y), dtype=np.int64)
    picked[rows] = after - before
    return picked


def pick_weighted(
    cell_of_row: Ints, change: Floats, y: Floats, sample: Sample, prospects: Floats, groups: Ints
) -> Ints:
    """The same for a change in survey weights, which whole rows cannot meet exactly.

    Each row is rounded up or down so as to make good what its group's earlier rows left over.
    """
    rows, tier, tier_weight, due = _tiers(cell_of_row, change, y, sample.weights, prospects)
    expected = sample.counts[rows] * (due / tier_weight)[tier]
    picked = np.zeros(len(y), dtype=np.int64)
    picked[rows] = np.floor(expected + 1e-9)
    steps = np.sign(change)[cell_of_row[rows]] * (sample.weights / sample.counts)[rows]
    remainders, owed = expected - picked[rows], np.zeros(int(groups.max()) + 1)
    # Within a tier the heaviest go first, so that the lightest can settle what is left.
    order = np.lexsort((-np.abs(steps), tier))
    for place in order[remainders[order] > 1e-9].tolist():
        row, step = rows[place], steps[place]
        owed[groups[row]] += remainders[place] * step
        if owed[groups[row]] / step >= 0.5:
            picked[row] += 1
            owed[groups[row]] -= step
    return picked


def _tiers(
    cell_of_row: Ints, change: Floats, y: Floats, weights: Floats | Ints, prospects: Floats
) -> tuple[Ints, Ints, Floats, Floats]:
    """The rows that could change and their tiers of equals; each tier's size and what it owes."""
    direction = np.sign(change)[cell_of_row]
    rows = np.flatnonzero(direction == 1 - 2 * y)
    cells = cell_of_row[rows]
    levels, rank = np.unique(np.round(-direction[rows] * prospects[rows], 9), return_inverse=True)
    tier, tiers = combine([(cells, len(change)), (rank, len(levels))], len(rows))
    sizes = sums_by(tier, weights[rows], tiers)
    tier_cell = np.zeros(tiers, dtype=np.int64)
    tier_cell[tier] = cells
    due = np.clip(np.abs(change)[tier_cell] - ahead_of(tier_cell, sizes), 0, sizes)
    return rows, tier, sizes, due


def ahead_of(queue: Ints, people: Floats) -> Floats:
    """For each entry, the people in earlier entries of the same queue."""
    order = np.argsort(queue, kind="stable")
    totals = sums_by(queue, people)
    ahead = np.empty(len(queue))
    ahead[order] = np.cumsum(people[order]) - people[order]
    return ahead - (np.cumsum(totals) - totals)[queue]
