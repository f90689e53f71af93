"""Fits tables and pictures to a printed page."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from fairdesk.report.blocks import Cell, Table
from fairdesk.report.charts.parts import WIDTH
from fairdesk.report.drawing import Drawing
from fairdesk.report.lettering import text_width
from fairdesk.report.numbers import Number, spell_interval

SIZES = (8.5, 8.0, 7.5, 7.0)
# An interval is set under its value, this much smaller.
INTERVAL_SCALE = 0.85
PADDING = 4.0
# A longer word is split rather than allowed to squeeze the other columns.
WIDEST_WORD = 130.0
# Keeps words clear of the flush-right figures before them.
GUTTER = 7.0
# A column of sentences asks for room to set its usual cell in this many lines.
PROSE_LINES = 2.5
HEADER_LINES = 2.2
WIDEST_PROSE = 170.0
TALLEST_PICTURE = 640.0
# A picture shrinks to this height, to leave room for what explains it, while it stays legible.
TALL_PICTURE = 490.0
LEGIBLE_ZOOM = 0.72


@dataclass(frozen=True)
class Panel:
    """As many of a table's columns as fit across the page."""

    title: str
    columns: tuple[int, ...]
    widths: tuple[float, ...]
    # The space before each column's text, besides the padding.
    indents: tuple[float, ...]
    size: float


@dataclass(frozen=True)
class _Need:
    """In ems: the widest piece that cannot wrap, the usual cell, and the widest cell."""

    piece: float
    usual: float
    widest: float


def cell_parts(cell: Cell) -> tuple[str, str]:
    """A cell's text, and its interval if it has one."""
    if isinstance(cell, Number) and cell.value is None:
        # A rounded figure is text, which ends in its interval.
        text, bracket, ends = cell.blank.partition(" (")
        return text, bracket.strip() + ends
    if isinstance(cell, str) or not cell.interval or math.isnan(cell.value or 0):
        return str(cell), ""
    return str(
        replace(cell, interval=None)
    ), f"({spell_interval(cell.interval, cell.style, cell.places)})"


def numeric_columns(table: Table) -> set[int]:
    """The columns that are mostly numbers, and so are set flush right."""
    tally = [0] * len(table.header)
    for row in table.rows:
        for place, cell in enumerate(row.cells):
            tally[place] += 1 if isinstance(cell, Number) else -1 if cell else 0
    return {place for place, lead in enumerate(tally) if lead > 0}


def panels(table: Table) -> list[Panel]:
    """One panel where the table fits; otherwise several, each with the first column."""
    places, numeric = range(len(table.header)), numeric_columns(table)
    needs = [_need(table, place) for place in places]
    indents = [GUTTER * (place - 1 in numeric and place not in numeric) for place in places]
    for size in SIZES:
        least = [_least(need, size) + indent for need, indent in zip(needs, indents, strict=True)]
        if sum(least) <= WIDTH:
            break
    most = [needs[place].widest * size + 2 * PADDING + indents[place] for place in places]
    return [
        Panel(
            f"{table.title} (more columns)".strip() if number else table.title,
            run,
            _widths([(least[place], most[place], needs[place].usual ** 0.5) for place in run]),
            tuple(indents[place] for place in run),
            size,
        )
        for number, run in enumerate(_runs(least))
    ]


def _need(table: Table, place: int) -> _Need:
    heading = table.header[place].replace("-", "- ").split()
    piece = max((text_width(word, 1, True) for word in heading), default=1)
    piece = max(piece, text_width(table.header[place], 1, True) / HEADER_LINES)
    wholes = [1.0]
    for row in table.rows:
        cell = row.cells[place]
        text, interval = cell_parts(cell)
        is_figure = isinstance(cell, Number) and cell.value is not None
        words = [text] if is_figure else text.split()
        widest = max((text_width(word, 1, row.emphasised) for word in words), default=0)
        piece = max(piece, widest, text_width(interval, INTERVAL_SCALE))
        wholes.append(text_width(text, 1, row.emphasised))
    return _Need(piece, sum(wholes) / len(wholes), max(piece, *wholes))


def _least(need: _Need, size: float) -> float:
    prose = min(need.usual * size / PROSE_LINES, WIDEST_PROSE)
    return max(min(need.piece * size, WIDEST_WORD), prose) + 2 * PADDING


def _runs(least: Sequence[float]) -> Iterator[tuple[int, ...]]:
    run = [0]
    for place in range(1, len(least)):
        if sum(least[each] for each in (*run, place)) > WIDTH:
            yield tuple(run)
            run = [0]
        run.append(place)
    yield tuple(run)


def _widths(columns: list[tuple[float, float, float]]) -> tuple[float, ...]:
    """From each column's least and most width, and its claim on the room that is spare."""
    widths = [least for least, _, _ in columns]
    spare, claims = WIDTH - sum(widths), sum(claim for _, _, claim in columns)
    wants = [(max(most - least, 0), claim) for least, most, claim in columns]
    # Those that are soonest satisfied go first, and leave the rest of their share to the others.
    for place in sorted(range(len(wants)), key=lambda place: wants[place][0] / wants[place][1]):
        want, claim = wants[place]
        given = min(want, spare * claim / claims)
        widths[place] += given
        spare, claims = spare - given, claims - claim
    return tuple(width + spare / len(widths) for width in widths)


def zoom(drawing: Drawing) -> float:
    """The factor, at most 1, at which a drawing fits on a page."""
    height = max(drawing.height, 1)
    wanted = max(TALL_PICTURE / height, LEGIBLE_ZOOM)
    return min(1, wanted, WIDTH / max(drawing.width, 1), TALLEST_PICTURE / height)
