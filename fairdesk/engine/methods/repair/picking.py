"""Chooses whose decision changes, once it is known how many in each cell."""

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, combine, sums_by
from fairdesk.engine.stats.resampling import generator


def pick(cell_of_row: Ints, change: Floats, y: Floats, weights: Ints, prospects: Floats) -> Ints:
    """How many people of each row change.

    Those nearest the other decision go first: the refused with the best prospects, or the favoured
    with the worst. Among equals the changes are spread evenly, so that they follow no other column.
    """
    direction = np.sign(change)[cell_of_row]
    rows = np.flatnonzero(direction == 1 - 2 * y)
    cells, people = cell_of_row[rows], weights[rows]
    levels, rank = np.unique(np.round(-direction[rows] * prospects[rows], 9), return_inverse=True)
    tier, tiers = combine([(cells, len(change)), (rank, len(levels))], len(rows))
    tier_people = sums_by(tier, people, tiers)
    tier_cell = np.zeros(tiers, dtype=np.int64)
    tier_cell[tier] = cells
    due = np.clip(np.abs(change)[tier_cell] - ahead_of(tier_cell, tier_people), 0, tier_people)

    # Systematic sampling from a seeded start.
    start = generator("repair").uniform(0.01, 0.99, tiers)[tier]
    ahead = ahead_of(tier, people.astype(float))
    before, after = (
        np.floor(place / tier_people[tier] * due[tier] + start) for place in (ahead, ahead + people)
    )
    picked = np.zeros(len(y), dtype=np.int64)
    picked[rows] = after - before
    return picked


def ahead_of(queue: Ints, people: Floats) -> Floats:
    """For each entry, the people in earlier entries of the same queue."""
    order = np.argsort(queue, kind="stable")
    totals = sums_by(queue, people)
    ahead = np.empty(len(queue))
    ahead[order] = np.cumsum(people[order]) - people[order]
    return ahead - (np.cumsum(totals) - totals)[queue]
