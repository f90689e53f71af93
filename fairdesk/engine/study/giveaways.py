"""Finds columns that restate the decision or settle it by themselves."""

import numpy as np

from fairdesk.engine.arrays import Ints, Mask, rows_by
from fairdesk.engine.study.outcome import Outcome
from fairdesk.engine.table.model import Column

# With fewer people for each value, any column would seem to settle the decision.
PEOPLE_PER_VALUE = 5
_FIRST_ROWS = 500


def recodes(column: Column, outcome: Outcome, people: int) -> bool:
    """Whether the column is the decision, or its good and bad sides, under other names."""
    decision = outcome.column
    if outcome.numeric:
        if not column.ordered or column.size != decision.size:
            return False
        reversed_codes = decision.missing_code - 1 - decision.codes
        return any(np.array_equal(column.codes, c) for c in (decision.codes, reversed_codes))
    held = column.missing_code + bool(column.missing.any())
    if people < PEOPLE_PER_VALUE * held:
        return False
    sides: list[tuple[Ints | Mask, int]] = [(decision.codes, decision.missing_code)]
    sides.append((outcome.favourable, 2))
    return any(held == size == _pairs(column, codes, size) for codes, size in sides)


def settles(column: Column, outcome: Outcome, people: int) -> bool:
    """Whether knowing this column alone tells who gets the good outcome."""
    if outcome.numeric:
        return False
    # Nearly every column shows a value with both outcomes in its first rows.
    rows = np.arange(min(column.rows, _FIRST_ROWS))
    first, favourable = column.at(rows), outcome.favourable[rows]
    if (_codes_held(first, favourable) & _codes_held(first, ~favourable)).any():
        return False
    good = _codes_held(column, outcome.favourable)
    bad = _codes_held(column, ~outcome.favourable)
    if (good & bad).any():
        return False
    if people >= PEOPLE_PER_VALUE * int((good | bad).sum()):
        return True
    in_order = good[:-1][(good | bad)[:-1]]
    one_threshold = np.count_nonzero(np.diff(in_order)) == 1
    return bool(column.ordered and one_threshold and people >= 4 * PEOPLE_PER_VALUE)


def _pairs(column: Column, codes: Ints | Mask, size: int) -> int:
    pairs = column.by_row(np.arange(column.size, dtype=np.int32) * size) + codes
    return int(np.count_nonzero(rows_by(pairs, column.size * size)))


def _codes_held(column: Column, rows: Mask) -> Mask:
    return column.at(rows).rows_by_code() > 0
