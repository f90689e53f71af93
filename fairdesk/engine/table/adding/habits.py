"""One file's 1,5 or 31/12 must not decide how another's 1.234 or 01/02 is read."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.edits import DecimalMark
from fairdesk.engine.table.days import as_days
from fairdesk.engine.table.inference.dates import parse_dates
from fairdesk.engine.table.inference.numbers import Numbers, parse_numbers
from fairdesk.engine.table.source import Cells, Source, texts

_SAMPLED_VALUES = 2000


def written_alike(
    parts: list[Cells], files: Sequence[Source], name: str
) -> tuple[list[Cells], list[Notice]]:
    """A column's part from each file, respelled where the files plainly differ."""
    samples = [part.values[:: len(part.values) // _SAMPLED_VALUES + 1] for part in parts]
    numbers = [parse_numbers(sample, None) for sample in samples]
    marks = list(map(_marks, parts, numbers, files))
    differ = Notice(name, f'The files write "{name}" in different ways. Each is read in its own.')
    if {"point"} in marks or {"comma"} in marks:
        mark = "point" if {"point"} in marks else "comma"
        notices = [
            _follows(file, name, "decimal mark", f"with the {mark}")
            for file, found, own in zip(files, numbers, marks, strict=True)
            if found.unsure and not own
        ]
        if mark == "comma" or {"comma"} not in marks:
            return parts, notices
        pointed = [_pointed(p) if m == {"comma"} else p for p, m in zip(parts, marks, strict=True)]
        return pointed, [differ, *notices]
    dates = [parse_dates(sample, None) for sample in samples]
    orders = [each.orders for each in dates]
    if {"day-first"} in orders and {"month-first"} in orders:
        return [_iso(p) if len(o) == 1 else p for p, o in zip(parts, orders, strict=True)], [differ]
    return parts, [
        _follows(file, name, "order of day and month", order)
        for order in frozenset().union(*orders)
        for file, found in zip(files, dates, strict=True)
        if found.unsure
    ]


def _marks(part: Cells, found: Numbers, file: Source) -> frozenset[DecimalMark]:
    # Those who write decimal commas do not also separate cells with commas.
    pointed = "." in found.unsure and file.layout.separator == ","
    return frozenset({"point"}) if part.declared == "number" or pointed else found.marks


def _follows(file: Source, name: str, what: str, how: str) -> Notice:
    fact = f'{file.name} does not show its {what} in "{name}", so it is read {how}, like the rest.'
    return Notice(name, fact, warning=True)


def _pointed(cells: Cells) -> Cells:
    read = ~np.isnan(parse_numbers(cells.values, "comma").values)
    swapped = pc.replace_substring(pc.replace_substring(cells.values, ".", ""), ",", ".")
    return Cells.of(cells.name, cells.codes, pc.if_else(read, swapped, cells.values))


def _iso(cells: Cells) -> Cells:
    years = parse_dates(cells.values, None).values
    read = ~np.isnan(years)
    days = texts(map(str, as_days(np.where(read, years, 2000.0))))
    return Cells.of(cells.name, cells.codes, pc.if_else(read, days, cells.values))
