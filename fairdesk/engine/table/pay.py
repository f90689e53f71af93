"""Finds pay and working time, which are compared at full-time equivalent."""

import numpy as np

from fairdesk.engine.plan.edits import Compute
from fairdesk.engine.table.derive import amounts, holds_amounts
from fairdesk.engine.table.inference import names
from fairdesk.engine.table.model import Column, Table

_MOST_WEEKLY_HOURS = 60
_MOST_GRADES = 12
_HIGHEST_GRADE = 20


def is_grade(column: Column) -> bool:
    """A few small values in whole or half steps, between which a percentage means nothing."""
    values = column.numbers
    small = len(values) <= _MOST_GRADES and np.abs(values).max() <= _HIGHEST_GRADE
    return bool(small and not (2 * values % 1).any() and not is_pay(column))


def is_pay(column: Column) -> bool:
    """Whether it is an amount of pay that working part time would lower."""
    named = names.names_pay(column.name) and not names.names_rate_of_pay(column.name)
    return named and column.kind == "number"


def working_time(table: Table) -> Column | None:
    """The column of hours or activity rate that applies to most people, and differs among them."""
    found = [
        column
        for column in table.columns
        if column.missing_code > 1
        and column.kind != "date"
        and names.names_working_time(column.name)
        and not names.names_pay(column.name)
        and not column.made_from
    ]
    return max(found, key=lambda column: (_variety(column), column.name), default=None)


def _variety(column: Column) -> float:
    """The share of rows that have a working time, and not the most common one."""
    if not holds_amounts(column):
        return 0.0
    given = amounts(column) > 0
    return float((given.sum() - np.bincount(column.codes[given], minlength=1).max()) / len(given))


def full_time_edit(table: Table, decision: str | None) -> Compute | None:
    """The likely way to pay at full-time equivalent, where the table has pay and working time."""
    pays = [column.name for column in table.columns if is_pay(column) and column.missing_code > 2]
    hours = working_time(table)
    if not pays or hours is None or not _variety(hours) or decision not in (None, *pays):
        return None
    return Compute("Full-time pay", "fte", (decision or pays[0], hours.name), full_time_of(hours))


def full_time_of(column: Column) -> float:
    """100 for per cent, 1 for a fraction, or else the most common of the longer hours."""
    values, rows = np.unique(amounts(column), return_counts=True)
    rows, values = rows[values > 0], values[values > 0]
    if not len(values) or values[-1] <= 1.5:
        return 1.0
    if _MOST_WEEKLY_HOURS < values[-1] <= 100 and not names.names_hours(column.name):
        return 100.0
    longer = values >= np.average(values, weights=rows) * (1 - 1e-9)
    return float(values[longer][rows[longer].argmax()])
