"""The time of day, which a typed column does not keep, from the file's own cells."""

import numpy as np
import pyarrow.compute as pc

from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.edits import DatePart
from fairdesk.engine.table.model import Column
from fairdesk.engine.table.source import Cells

PARTS = ("hour", "time_of_day")
QUARTERS = ("00:00 to 05:59", "06:00 to 11:59", "12:00 to 17:59", "18:00 to 23:59")
_CLOCK = r"(?i)(?:^|[T\s])(?P<hour>\d{1,2}):[0-5]\d(?::\d\d(?:[.,]\d+)?)?\s?(?P<half>[ap]?)"


def time_part(edit: DatePart, column: Column, cells: Cells | None) -> tuple[Column, list[Notice]]:
    """As the clock read: a time zone is not applied. `cells` are those that `column` is made of."""
    hours = np.full(len(column.codes), np.nan)
    if cells is not None:
        found = pc.extract_regex(cells.values, _CLOCK)
        hour = pc.struct_field(found, "hour").cast("float64").to_numpy(zero_copy_only=False)
        half = pc.utf8_lower(pc.struct_field(found, "half")).to_numpy(zero_copy_only=False)
        twelve = ((half == "a") | (half == "p")) & (hour <= 12)
        hour = np.where(twelve, hour % 12 + 12 * (half == "p"), hour)
        # Stacked counts repeat each of the file's rows.
        rows = np.repeat(cells.codes, len(column.codes) // len(cells.codes))
        hours = np.where(column.missing | (hour[rows] > 24), np.nan, hour[rows] % 24)
    blank = np.isnan(hours)
    if blank.all():
        raise InputError(f'"{column.name}" holds no time of day, such as 14:30 or 2:30 pm.')
    lost = int((blank & ~column.missing).sum())
    fact = (
        f'"{edit.name}" is blank where "{column.name}" gives no time of day ({lost:,} of its rows).'
    )
    notices = [Notice(edit.name, fact, warning=True)] if lost else []
    if edit.part == "hour":
        return Column.of_numbers(edit.name, hours), notices
    quarters = np.where(blank, len(QUARTERS), np.nan_to_num(hours) // 6).astype(np.int32)
    made = Column.of_labels(edit.name, quarters, [*QUARTERS, None])
    return made.take(np.arange(len(quarters))), notices
