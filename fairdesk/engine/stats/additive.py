"""Ridge regression on dummies by backfitting, for more levels than normal equations can hold."""

from collections.abc import Sequence

import numpy as np

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.progress import Progress

ROUNDS = 15


def backfit(
    terms: Sequence[tuple[Ints, int]], y: Floats, weights: Floats, ridge: float, progress: Progress
) -> list[Floats]:
    """For each term, given as its codes and their number, what each code adds to the mean."""
    totals = [np.bincount(codes, weights, size) for codes, size in terms]
    values: list[Floats] = [np.zeros(size) for _, size in terms]
    residual = y - np.average(y, weights=weights)
    for _ in range(ROUNDS):
        progress.check()
        for place, (codes, size) in enumerate(terms):
            residual += values[place][codes]
            values[place] = np.bincount(codes, weights * residual, size) / (totals[place] + ridge)
            residual -= values[place][codes]
    return values
