"""Where a protected number is split into bands, unless it holds codes."""

import numpy as np

from fairdesk.engine.arrays import Floats, quantile
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.table.inference import names
from fairdesk.engine.table.model import Column

# A numeric column with no more values than this is taken for codes, each its own group.
MOST_CODES = 8
# Where the name says nothing, so are up to this many whole numbers.
MOST_UNNAMED_CODES = 30
# US law protects workers from this age on.
PROTECTED_AGE = 40.0
_WORKING_AGE = 14


def cuts_of(column: Column, weights: Floats, plan: Plan, most_groups: int) -> tuple[float, ...]:
    chosen = dict(plan.bands).get(column.name)
    if chosen and not column.ordered:
        raise InputError(f'"{column.name}" holds categories, so it cannot be split into bands.')
    if chosen:
        return tuple(sorted(set(chosen)))
    if column.missing_code <= MOST_CODES or not _is_quantity(column, weights, most_groups):
        return ()
    is_age = "age" in names.words_of(column.name).split()
    if is_age and column.numbers[0] < PROTECTED_AGE <= column.numbers[-1]:
        return (PROTECTED_AGE,)
    given = ~column.missing
    median = quantile(column.floats()[given], weights[given], 0.5)
    return (float(column.numbers[max(int(np.searchsorted(column.numbers, median)), 1)]),)


def _is_quantity(column: Column, weights: Floats, most_groups: int) -> bool:
    """Whether a higher number means more of something, rather than another group."""
    name, levels = column.name, column.numbers
    if not column.ordered:
        return False
    if column.kind == "date" or (levels % 1).any() or names.names_measure(name):
        return True
    few = len(levels) <= MOST_UNNAMED_CODES
    if names.names_age(name):
        # "age_group" with 1 to 10.
        return not (few and names.names_group(name))
    if names.names_group(name):
        return False
    if names.names_quantity(name) or len(levels) > most_groups:
        return True
    if few:
        # Ages under another name run on with hardly a break, and start well above 1.
        unbroken = np.ptp(levels) < 1.5 * len(levels)
        return bool(unbroken and levels[0] >= _WORKING_AGE and levels[-1] < 100)
    # Among many codes one tends to dominate. A quantity piles up like that only at zero.
    shares = np.bincount(column.codes, weights, column.size)[:-1] / weights.sum()
    return bool(shares[levels != 0].max() < 0.25)
