"""The conditions that rules are made from, and the bins that counting them needs."""

from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Ints, tally
from fairdesk.engine.conditions import Condition
from fairdesk.engine.stats.descriptive import commonest
from fairdesk.engine.stats.splits import entropy_cuts
from fairdesk.engine.table.model import Column

# A column with no more values than this offers every one of them.
ALL_VALUES_UP_TO = 32
# Beyond that, a number offers evenly filled steps, and the cuts that best part the classes.
QUANTILE_STEPS = 16
SPLIT_ROUNDS = 3
# A category offers its commonest values, and any other that could fill a rule, up to this many.
MOST_VALUES = 256


@dataclass(frozen=True)
class Selector:
    """A condition that holds in a run of bins or, for `!=`, outside it."""

    condition: Condition
    start: int
    stop: int


@dataclass(frozen=True, eq=False)
class Binned:
    # For each of the column's codes, its bin.
    bin_of: Ints
    bins: int
    selectors: tuple[Selector, ...]


def binned(column: Column, rows: Ints, classes: Column, weights: Ints, fewest: int) -> Binned:
    """A column's selectors, chosen by looking at these rows only."""
    people = tally(column.codes[rows], weights[rows], column.size)
    if not column.ordered:
        return _by_value(column, people, fewest)
    held = np.flatnonzero(people[:-1])
    if len(held) <= ALL_VALUES_UP_TO:
        return _by_size(column, held[:-1], bool(people[-1]))
    cells = classes.codes[rows].astype(np.int64) * len(held)
    cells += np.minimum(np.searchsorted(held, column.codes[rows]), len(held) - 1)
    given = np.where(column.codes[rows] < column.missing_code, weights[rows], 0)
    counts = np.bincount(cells, given, classes.missing_code * len(held)).reshape(-1, len(held))
    return _by_size(
        column,
        held[entropy_cuts(counts.astype(float), QUANTILE_STEPS, SPLIT_ROUNDS)],
        bool(people[-1]),
    )


def _by_value(column: Column, people: Ints, fewest: int) -> Binned:
    common = commonest(people, MOST_VALUES)
    offered = np.sort(common[: max(ALL_VALUES_UP_TO, np.count_nonzero(people >= fewest))])
    bin_of = np.full(column.size, len(offered))
    bin_of[offered] = np.arange(len(offered))
    values = [column.value(code) for code in offered]
    held = np.count_nonzero(people)
    selectors = [
        Selector(Condition(column.name, op, value), place, place + 1)
        # Of two values, "is not one" is better said as "is the other".
        for op in ("==", "!=")
        if held > (1 if op == "==" else 2)
        for place, value in enumerate(values)
    ]
    return Binned(bin_of, len(offered) + 1, tuple(selectors))


def _by_size(column: Column, cuts: Ints, has_blanks: bool) -> Binned:
    blank = len(cuts) + 1
    bin_of = np.append(np.searchsorted(cuts, np.arange(column.missing_code)), blank)
    selectors = []
    for place, code in enumerate(cuts, 1):
        selectors.append(Selector(Condition(column.name, "<=", column.value(code)), 0, place))
        selectors.append(Selector(Condition(column.name, ">", column.value(code)), place, blank))
    if has_blanks:
        selectors.append(Selector(Condition(column.name, "==", None), blank, blank + 1))
        selectors.append(Selector(Condition(column.name, "!=", None), blank, blank + 1))
    return Binned(bin_of, blank + 1, tuple(selectors))
