"""Removes the indirect effect by moving whole subpopulations, which leaves direct gaps alone."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize

from fairdesk.engine.arrays import Floats
from fairdesk.engine.methods.repair.levelling import Cells
from fairdesk.engine.stats.descriptive import commonest

# The largest subpopulations, up to this many, may move.
MOST_MOVED = 5000
# An effect that is left costs this many times what changing everyone by as much would.
_PRICE_OF_EFFECT_LEFT = 100


def flattening(
    cells: Cells, amounts: Sequence[Floats], effects: Floats, raise_only: bool
) -> Floats:
    """The least change to each cell's total that cancels the effects, by a linear programme.

    `amounts` says, for each effect, how it answers to each cell's mean. A subpopulation moves only
    towards the overall mean, or up towards the best one, so none is pushed to an extreme.
    """
    people = cells.by_stratum(cells.people)
    means = cells.by_stratum(cells.total) / people
    goal = means.max() if raise_only else np.average(means, weights=people)
    scale = np.abs(goal - means).max() or 1.0
    movable = commonest(people, MOST_MOVED)
    room = (goal - means)[movable] / scale
    answers = np.array([cells.by_stratum(each)[movable] * room for each in amounts])
    left = np.eye(len(effects))
    solved = optimize.linprog(
        np.r_[
            people[movable] * np.abs(room), [_PRICE_OF_EFFECT_LEFT * people.sum()] * 2 * len(left)
        ],
        A_eq=np.hstack([answers, left, -left]) * people.sum(),
        b_eq=-effects / scale * people.sum(),
        bounds=[(0, 1)] * len(movable) + [(0, None)] * 2 * len(left),
    )
    shift = np.zeros(cells.strata)
    if solved.success:
        shift[movable] = solved.x[: len(movable)] * room * scale
    return shift[cells.stratum] * cells.people
