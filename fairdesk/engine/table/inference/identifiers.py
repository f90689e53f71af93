"""Finds the columns that tell people apart instead of describing them."""

import numpy as np

from fairdesk.engine.notices import Notice
from fairdesk.engine.table.inference import names
from fairdesk.engine.table.model import ALL_DIFFERENT, Column

IDENTIFIER = "it looks like an identifier"
ROW_NUMBER = "it numbers the rows"
DATE = "it holds dates"
# With fewer rows, any column might differ in each.
FEWEST_ROWS = 20


def reason_to_set_aside(column: Column) -> str:
    """Why the column is ignored by default, or nothing."""
    name, levels = column.name, column.missing_code
    if not levels:
        return "it is blank in every row"
    if column.kind == "date":
        return DATE
    if column.ordered and (column.numbers != np.floor(column.numbers)).any():
        return ""
    rows = int(np.count_nonzero(~column.missing))
    if names.names_row_number(name) and 2 * levels > rows:
        return ROW_NUMBER
    if names.names_identifier(name) and levels > 2 and _mostly_own(column, rows):
        return IDENTIFIER
    if column.ordered:
        return _reason_for_numbers(column, rows)
    if names.names_person(name) and (levels > FEWEST_ROWS or 2 * levels > rows > 2):
        return "it holds names or contact details"
    if levels > 2 and (2 * levels > rows >= FEWEST_ROWS or names.names_remark(name)):
        sample = column.labels[:: levels // 1000 + 1]
        spaces = sum(label.count(" ") for label in sample) / len(sample)
        if spaces >= 3 or (names.names_remark(name) and spaces >= 1):
            return "it looks like free text"
    return ALL_DIFFERENT if rows >= FEWEST_ROWS and levels > 0.8 * rows else ""


def _mostly_own(column: Column, rows: int) -> bool:
    """Whether there are too many values for a "department id", which describes people."""
    if names.names_person_identifier(column.name):
        return column.missing_code > FEWEST_ROWS or 2 * column.missing_code > rows
    return 2 * column.missing_code > rows


def _reason_for_numbers(column: Column, rows: int) -> str:
    numbers = column.numbers
    if rows < FEWEST_ROWS or len(numbers) < rows or names.names_quantity(column.name):
        return ""
    steps = np.diff(numbers)
    if (steps == steps[0]).all():
        return IDENTIFIER if steps[0] == 1 and numbers[0] in (0, 1) else ALL_DIFFERENT
    # Measurements packed this closely would have met by chance.
    expected_ties = rows * float(np.mean(steps.min() / steps)) / 2
    return ALL_DIFFERENT if expected_ties > 30 and np.median(steps) <= 3 * steps.min() else ""


def repeating_person(column: Column) -> bool:
    """Whether it identifies the people decided about, and some of them have several rows."""
    if column.set_aside != IDENTIFIER or not names.names_subject(column.name):
        return False
    return int(np.count_nonzero(~column.missing)) > column.missing_code


def repeat_notices(column: Column) -> list[Notice]:
    """For an identifier that the audit does not take as the cluster by itself."""
    if repeating_person(column):
        return []
    if column.set_aside != IDENTIFIER or not names.names_identifier(column.name):
        return []
    rows = column.rows_by_code()[:-1]
    repeated = np.flatnonzero(rows > 1)
    if not len(repeated):
        return []
    message = (
        f'The identifier "{column.name}" repeats: {len(repeated):,} of its values '
        f"{'is' if len(repeated) == 1 else 'are'} in more than one row. If those rows are the same "
        "person, they are not independent, and results look surer than they are."
    )
    advice = "If so, name it in Set-up as the column that tells people apart, or pass --cluster."
    return [Notice(column.name, message, warning=True, advice=advice)]
