"""The terms by which a column enters a regression. Each is a row of the design."""

from collections.abc import Sequence

import numpy as np

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.stats.binning import Coded
from fairdesk.engine.stats.descriptive import commonest

# With this many bends or more, the tails get one each too.
MANY_BENDS = 7
_SKEWED = 1.0
# How many terms a column may take, and how many people each needs.
MOST_DUMMIES, MOST_BENDS, PEOPLE_PER_TERM = 40, 7, 25
# A number with this few values may be a code, so each value gets a dummy.
MOST_CODES = 12


def dummies(codes: Ints, people: Floats, most: int) -> Floats:
    """For the commonest values but the very commonest, which the constant stands for."""
    return (codes == commonest(people, most)[1:, None]).astype(np.float32)


def straight_line(column: Coded) -> Floats:
    """One term for the number, and a dummy for missing."""
    numbers = column.numbers - column.numbers[len(column.numbers) // 2]
    return _by_row(column, [numbers / (np.abs(numbers).mean() or 1)])


def splines(column: Coded, people: Floats, bends: int) -> Floats:
    """A straight line, bends at quantiles, a logarithm if skewed, and a dummy for missing."""
    people = people[:-1]
    # A value that most people hold, such as 0, would otherwise take every knot.
    reached = np.cumsum(np.minimum(people, np.ceil((people.sum() - people.max() + 1) / 4)))
    shares = [0.002, *np.linspace(0.02, 0.98, bends + 2)[1:-1], 0.998]
    if bends >= MANY_BENDS:
        shares += [0.02, 0.98]
    knots = np.unique(column.numbers[np.searchsorted(reached, np.array(shares) * reached[-1])])
    if len(knots) < 2:
        knots = column.numbers[[0, -1]]
    line = np.interp(column.numbers, knots[[0, -1]], [0, 1])
    line = line - np.average(line, weights=people)
    spread = np.sqrt(np.average(line**2, weights=people))
    curves = [line / (spread or 1)]
    curves += [np.interp(column.numbers, knots, hat) for hat in np.eye(len(knots))[1:-1]]
    if np.average((line / (spread or 1)) ** 3, weights=people) > _SKEWED and knots[0] >= 0:
        # What follows a skewed amount mostly levels off, which a few bends follow badly.
        logs = np.log(np.maximum(column.numbers, 0) + knots[knots > 0][0] / 2)
        curves.append((logs - logs.mean()) / (logs.std() or 1))
    return _by_row(column, curves)


def _by_row(column: Coded, curves: Sequence[Floats]) -> Floats:
    block = [np.append(curve, 0).astype(np.float32)[column.codes] for curve in curves]
    missing = [column.missing] if column.missing.any() else []
    return np.vstack([*block, *missing], dtype=np.float32)


def hinges(ranks: Floats, knots: int) -> Floats:
    """A line in ranks from 0 to 1 that may bend at evenly spaced knots."""
    return np.maximum(ranks - np.arange(knots)[:, None] / knots, 0)
