"""Reads CSV and its kin.

Arrow parses each block of the file in which every line is one whole row. Any other block goes
through the csv module, a row at a time, so that a faulty row is known by its line.
"""

import csv
import io
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import limits
from fairdesk.engine.table.formats.dialect import Dialect, declared_separator, sniff
from fairdesk.engine.table.formats.grid import Grid
from fairdesk.engine.table.formats.header import HEAD_ROWS, Row
from fairdesk.engine.table.formats.margins import lines_named
from fairdesk.engine.table.source import Layout, Source

_CELLS_AT_A_TIME = 100_000


class Lines:
    """A text's lines, taken one at a time or a block at a time."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = blocks
        self.waiting: deque[str] = deque()
        # The number of the next line.
        self.number = 1
        # The lines on which a quotation mark opened that would have swallowed other rows.
        self.stray_quotes: list[int] = []
        # The last line that was a row by itself, and how many cells it had.
        self._model = "", 0

    def unpack(self, block: str) -> None:
        self.waiting.extend(io.StringIO(block, newline="\n"))

    def peek(self, count: int) -> list[str]:
        while len(self.waiting) < count and (block := next(self._blocks, None)):
            self.unpack(block)
        return list(islice(self.waiting, count))

    def pop(self) -> str:
        self.number += 1
        return self.waiting.popleft()

    def block(self) -> str | None:
        """The waiting lines or else the next block. The caller counts or unpacks them."""
        text = "".join(self.waiting)
        self.waiting.clear()
        return text or next(self._blocks, None)

    def rows(self, dialect: Dialect) -> Iterator[Row]:
        """The rows that start in the waiting lines."""
        taken: list[str] = []

        def feed() -> Iterator[str]:
            while self.waiting or self.peek(1):
                taken.append(self.pop())
                yield taken[-1].strip(" \n") + "\n" if dialect.separator == " " else taken[-1]

        records = dialect.records(feed(), strict=True)
        while self.waiting:
            first = self.number
            taken.clear()
            try:
                cells = next(records)
                if len(taken) > 1 and self._are_rows(taken, cells, dialect):
                    self.stray_quotes.append(first)
                    raise csv.Error
            except csv.Error:
                # A stray quotation mark must not swallow the rows that follow it.
                self.waiting.extendleft(reversed(taken[1:]))
                self.number = first + 1
                cells = _lone_row(taken[0], dialect, first)
                records = dialect.records(feed(), strict=True)
            if len(taken) == 1 and len(cells) > 1:
                self._model = taken[0], len(cells)
            yield first, cells

    def _are_rows(self, lines: list[str], cells: list[str], dialect: Dialect) -> bool:
        """Whether lines that two quotation marks join are each a row like the one before."""
        model, width = self._model
        mark, inside = dialect.separator, "".join(cell for cell in cells if "\n" in cell)
        # The commas of an address or a remark are followed by spaces.
        prose = inside.count(mark) == inside.count(f"{mark} ") and f"{mark} " not in model
        if prose or mark not in inside:
            return False
        given = [line for line in lines if line.strip()]
        fitting = [len(_lone_row(line, dialect, self.number)) == width for line in given]
        return fitting[0] and sum(fitting) >= 0.8 * len(fitting)


def _lone_row(line: str, dialect: Dialect, number: int) -> list[str]:
    try:
        cells = next(dialect.records([line]))
    except csv.Error:
        raise limits.cell_too_long(f"on line {number:,}") from None
    unclosed = bool(cells) and cells[-1].endswith("\n")
    return line.removesuffix("\n").split(dialect.separator) if unclosed else cells


def read_delimited(
    blocks: Iterator[str], reading: Reading, share_read: Callable[[], float], progress: Progress
) -> Source:
    lines = Lines(blocks)
    if not lines.peek(1):
        raise InputError("The file is empty: it has no rows.")
    declared = declared_separator(lines.waiting[0])
    if declared:
        lines.pop()
    above = min(max((reading.header_row or 1) - lines.number, 0), 100_000)
    dialect = sniff(lines.peek(above + HEAD_ROWS)[above:], reading.separator or declared)
    grid = Grid(list(islice(lines.rows(dialect), above + HEAD_ROWS)), reading)
    add_body(grid, lines, dialect, share_read, progress.part(0, 0.8))
    source = grid.finish(Layout("text", separator=dialect.separator), progress.part(0.8, 1))
    if not lines.stray_quotes:
        return source
    fact = (
        f"A quotation mark on {lines_named(lines.stray_quotes, 'line')} would join several rows "
        "into one cell. It was read as a plain character, and each line as a row."
    )
    return source.noting(Notice(None, fact, warning=True))


def add_body(
    grid: Grid, lines: Lines, dialect: Dialect, share_read: Callable[[], float], progress: Progress
) -> None:
    while block := lines.block():
        if (table := _whole_rows(block, dialect, grid.schema)) is not None:
            grid.add_table(table, lines.number + np.arange(table.num_rows))
            lines.number += table.num_rows
        else:
            lines.unpack(block)
            rows = lines.rows(dialect)
            while some := list(islice(rows, _CELLS_AT_A_TIME // grid.width)):
                progress.check()
                grid.add_rows(some)
        progress.step(share_read())
        grid.check_room(share_read())


def _whole_rows(block: str, dialect: Dialect, schema: pa.Schema) -> pa.Table | None:
    """The block's rows, if each of its lines is a row with these columns."""
    mark, names = dialect.separator, schema.names
    # Looking for one character is ten times quicker than for three.
    spaced = dialect.quote in block and f"{mark} {dialect.quote}" in block
    if mark == " " or not mark.isascii() or spaced:
        return None
    # The added row is swallowed if the block ends inside quotation marks.
    content = (block + mark * (len(names) - 1) + "\n").encode()
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(content),
            arrow_csv.ReadOptions(use_threads=False, block_size=len(content), column_names=names),
            arrow_csv.ParseOptions(
                delimiter=mark,
                quote_char=dialect.quote,
                escape_char=dialect.escape or False,
                newlines_in_values=True,
                ignore_empty_lines=False,
            ),
            arrow_csv.ConvertOptions(column_types=schema, check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if table.num_rows != content.count(b"\n"):
        return None
    return table.slice(0, table.num_rows - 1)
