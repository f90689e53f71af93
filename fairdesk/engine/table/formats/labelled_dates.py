"""Reads the dates and times of SPSS, Stata and SAS files where pyreadstat's own way fails.

It gives up on the whole file over one date beyond the calendar, and wraps hours round at 24.
"""

import datetime
from collections.abc import Callable
from typing import Any

from fairdesk.engine.notices import Notice
from fairdesk.engine.table.formats.durations import hours_notice

Columns = dict[str, list[Any]]
_NO_SUCH_DATE = (OverflowError, ValueError)
# Counted in days from 1960, no smaller number leaves the calendar.
_SAFE = 700_000
_DAY = 86_400


def read_with_dates(
    read: Callable[..., tuple[Columns, Any]], kind: str
) -> tuple[Columns, Any, list[Notice]]:
    """`read` takes pyreadstat's options. Returns the columns, their description and notices."""
    notices = []
    if whole := _attempt(read):
        data, about = whole
    else:
        data, about = read(disable_datetime_conversion=True)
        large = (name for name, cells in data.items() if any(map(_is_large, cells)))
        faulty = [name for name in large if not _attempt(read, usecols=[name])]
        if sound := [name for name in data if name not in faulty]:
            data |= read(usecols=sound)[0]
        for name in faulty:
            form = (about.original_variable_types.get(name) or "").upper()
            dates = [_date(cell, kind, form) for cell in data[name]]
            lost = sum(map(_is_number, data[name])) - sum(
                isinstance(d, datetime.date) for d in dates
            )
            held = "1 cell holds" if lost == 1 else f"{lost:,} cells hold"
            fact = f'In "{name}", {held} no possible date, and {"is" if lost == 1 else "are"}'
            notices.append(Notice(name, f"{fact} read as missing.", warning=True))
            data[name] = dates
    times = [name for name, cells in data.items() if _first_type(cells) is datetime.time]
    if times and kind != "Stata":
        for name, cells in read(usecols=times, disable_datetime_conversion=True)[0].items():
            if any(_is_number(cell) and not 0 <= cell < _DAY for cell in cells):
                data[name] = [cell / 3600 if _is_number(cell) else cell for cell in cells]
                notices.append(hours_notice(name))
    return data, about, notices


def _attempt(
    read: Callable[..., tuple[Columns, Any]], **options: Any
) -> tuple[Columns, Any] | None:
    try:
        return read(**options)
    except _NO_SUCH_DATE as error:
        if type(error) not in _NO_SUCH_DATE:
            raise
        return None


def _is_number(cell: Any) -> bool:
    return isinstance(cell, int | float) and cell == cell


def _is_large(cell: Any) -> bool:
    return _is_number(cell) and abs(cell) > _SAFE


def _first_type(cells: list[Any]) -> type:
    return next((type(cell) for cell in cells if not isinstance(cell, str | float | None)), object)


def _date(cell: Any, kind: str, form: str) -> Any:
    if not _is_number(cell):
        return cell
    epoch, seconds = datetime.datetime(1960, 1, 1), float(_DAY)
    if kind.startswith("SPSS"):
        epoch, seconds = datetime.datetime(1582, 10, 14), 1
    elif form.startswith("%TC"):
        seconds = 0.001
    elif kind != "Stata" and any(mark in form for mark in ("DT", "TIME", "AMPM")):
        seconds = 1
    try:
        return (epoch + datetime.timedelta(seconds=cell * seconds)).date()
    except OverflowError:
        return None
