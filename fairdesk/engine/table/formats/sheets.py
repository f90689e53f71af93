"""Reads one sheet of a workbook."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import python_calamine as calamine

from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.questions import Answer, Question
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table.formats.durations import hours_notice, in_hours
from fairdesk.engine.table.formats.grid import Grid
from fairdesk.engine.table.formats.header import HEAD_ROWS, Row
from fairdesk.engine.table.formats.survey import Place, SheetSurvey, cell_name
from fairdesk.engine.table.source import Layout, Source
from fairdesk.engine.wording import quoted

# A mostly empty rectangle of more cells than this takes too long to go through.
_MOST_EMPTY = 5_000_000


@dataclass
class _Seen:
    """What the cells' types show, by the column's place."""

    # The last row with a figure typed as text, whose decimal mark is unknown.
    typed_figures: dict[int, int] = field(default_factory=dict)
    durations: set[int] = field(default_factory=set)


def too_far(name: str, end: Place) -> str:
    return (
        f'The values on the sheet "{name}" reach as far as {cell_name(end)}. If the table ends '
        "before that, delete the rows and columns beyond it, and save the workbook again."
    )


def _head(sheet: calamine.CalamineSheet) -> list[list[Any]]:
    return sheet.to_python(nrows=HEAD_ROWS) if sheet.start else []


def filled_cells(sheet: calamine.CalamineSheet) -> int:
    """About how many there are."""
    head = _head(sheet)
    filled = sum(cell != "" for row in head for cell in row)
    # Blank rows at the end of the head suggest that the table ends there too.
    goes_on = any(cell != "" for row in head[-20:] for cell in row)
    return filled * sheet.height // len(head) if goes_on else filled


def read_sheet(
    sheet: calamine.CalamineSheet,
    found: SheetSurvey,
    layout: Layout,
    reading: Reading,
    progress: Progress,
) -> Source:
    if sheet.height * sheet.width > max(_MOST_EMPTY, 100 * filled_cells(sheet)):
        raise InputError(too_far(sheet.name, sheet.end or (0, 0)))
    seen, (top, left) = _Seen(), sheet.start or (0, 0)
    rows = _rows(sheet, sheet.merged_cell_ranges or found.merged, seen)
    grid = Grid(
        list(islice(rows, top + max(reading.header_row or 0, 0) + HEAD_ROWS)), reading, "row"
    )
    names = grid.names
    while some := list(islice(rows, 50_000 // grid.width)):
        progress.step(0.9 * grid.rows / sheet.height)
        grid.add_rows(some)
    source = grid.finish(layout, progress.part(0.9, 1))
    below = (source.layout.header_row or 0) + (source.layout.header_lines or 0)
    unsure = {names[place] for place, line in seen.typed_figures.items() if line >= below}
    columns = (c if c.name in unsure else replace(c, declared="number") for c in source.columns)
    notices = [hours_notice(names[place]) for place in sorted(seen.durations) if names[place]]
    if found.strays:
        cells = quoted(map(cell_name, found.strays)).replace('"', "")
        fact = f'On the sheet "{sheet.name}", what lies far from the table was not read: {cells}.'
        notices.append(Notice(None, fact, warning=True))
    questions = list(source.questions)
    for column, count in sorted(found.uncalculated.items()):
        if 0 <= column - left < len(names) and names[column - left]:
            question = _formula_question(names[column - left], count)
            if reading.formulas is None:
                questions.append(question)
            else:
                notices.append(Notice(question.column, question.text, warning=True))
    return replace(source, columns=tuple(columns), questions=tuple(questions)).noting(*notices)


def _formula_question(name: str, count: int) -> Question:
    which = "A formula" if count == 1 else f"{count:,} formulas"
    text = (
        f'{which} in "{name}" {"was" if count == 1 else "were"} never calculated, so the file '
        "holds a blank or 0 for the result. Open the workbook in your spreadsheet program, save "
        "it, and open it here again."
    )
    answer = Answer(
        "Go on without the results", "--formulas as-saved", (), (("formulas", "as-saved"),)
    )
    # A lone formula is, as a rule, a total below the table.
    return Question(name, text, (answer,), blocks=count > 1, warning=True)


def _rows(
    sheet: calamine.CalamineSheet, merged: list[tuple[Place, Place]], seen: _Seen
) -> Iterator[Row]:
    # A cell merged downwards holds for each of its rows.
    merged_from: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in merged:
        merged_from.setdefault(top, []).append((left, bottom))
    spanning: dict[int, tuple[int, str]] = {}
    last_column = (sheet.end or (0, 0))[1]
    for row, values in enumerate(sheet.iter_rows()):
        cells = [value if type(value) is str else _spelled(value) for value in values]
        for place, value in enumerate(values):
            if type(value) is str and value[-1:].isdigit():
                seen.typed_figures[place] = row + 1
            elif type(value) is datetime.timedelta:
                seen.durations.add(place)
        spanning = {place: span for place, span in spanning.items() if span[0] >= row}
        for place, (_, text) in spanning.items():
            cells[place] = text
        for left, bottom in merged_from.get(row, ()):
            place = left - (last_column + 1 - len(cells))
            if 0 <= place < len(cells):
                spanning[place] = bottom, cells[place]
        yield row + 1, cells


def _spelled(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return in_hours(value) if isinstance(value, datetime.timedelta) else str(value)
