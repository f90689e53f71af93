"""Collects the rows of a text file or a sheet into encoded columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from fairdesk.engine.arrays import Ints
from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.questions import Answer, Question
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import limits
from fairdesk.engine.table.formats.chunks import TableChunks
from fairdesk.engine.table.formats.header import Row, find_header
from fairdesk.engine.table.formats.likeness import Likeness
from fairdesk.engine.table.formats.margins import lines_named, margins, skipped_notice
from fairdesk.engine.table.inference.names import names_identifier
from fairdesk.engine.table.source import Layout, Source

# Leaving out more than this share of the rows could tilt an audit, so the analyst decides.
MOST_UNREAD_SHARE = 0.1


class Grid:
    def __init__(self, head: Sequence[Row], reading: Reading, unit: str = "line") -> None:
        """`head` is the first rows; those of them that hold data are taken in."""
        self._reading, self._unit = reading, unit
        self._header = header = find_header(head, reading)
        body = head[header.start :]
        self._titles = head[: header.titles]
        below = head[header.titles + header.depth : header.start]
        self._notices = skipped_notice("Below the names", below, unit)
        if header.depth > 1:
            joined = lines_named([line for line, _ in head[header.titles :][: header.depth]], unit)
            self._notices.append(Notice(None, f"The column names are put together from {joined}."))
        self.names = list(header.names)
        self._fit_names([cells for _, cells in body if any(cells)])
        self.width = len(self.names)
        limits.check_shape(0, self.width)
        self.schema = pa.schema((str(place), pa.string()) for place in range(self.width))
        self._chunks = TableChunks(self.width)
        self._lines: list[Ints] = []
        self._uneven: dict[int, list[str]] = {}
        self.rows = 0
        self.add_rows(body)

    def _fit_names(self, body: list[list[str]]) -> None:
        """Settle how many columns there are, and how many cells make a whole row."""
        names = self.names
        named = max((place + 1 for place, name in enumerate(names) if name), default=0)
        usual, votes = Counter(map(len, body)).most_common(1)[0] if body else (len(names), 0)
        agreed = votes >= max(0.8 * len(body), 2) or not names
        if agreed and usual > len(names):
            whole = [cells for cells in body if len(cells) == usual]
            if names and any(cell.strip() for cells in whole for cell in cells[len(names) :]):
                self._name_extra_columns(whole)
            names += [""] * (usual - len(names))
        self._least = max(named, min(usual, len(names)))
        if not self._header.names:
            message = "The first row looks like data, so the file is read as having no header row."
            self._notices += [Notice(None, message)] if self._reading.header_row is None else []

    def _name_extra_columns(self, body: list[list[str]]) -> None:
        firsts = {cells[0] for cells in body}
        numbered = len(firsts) == len(body) and all(map(str.isdigit, firsts))
        # R writes row numbers without a name for them.
        if len(body[0]) == len(self.names) + 1 and numbered and not names_identifier(self.names[0]):
            self.names.insert(0, "rownames")
            how = "The first cell of each row is taken for its row number"
        else:
            how = "The names are matched to the cells from the left"
        message = f"The rows have more cells than the header has names. {how}. Check the preview."
        self._notices.append(Notice(None, message, warning=True))

    def add_rows(self, rows: Sequence[Row]) -> None:
        if not rows:
            return
        even = [
            cells if len(cells) == self.width else self._evened(self.rows + place, cells)
            for place, (_, cells) in enumerate(rows)
        ]
        columns = [pa.array(cells, pa.string()) for cells in zip(*even, strict=True)]
        self.add_table(pa.table(columns, self.schema.names), np.array([line for line, _ in rows]))

    def _evened(self, row: int, cells: list[str]) -> list[str]:
        blank = [""] * self.width
        enough = len(cells) >= self._least or self._reading.uneven_rows == "pad"
        if enough and not "".join(cells[self.width :]).strip():
            return (cells + blank)[: self.width]
        if "".join(cells).strip():
            self._uneven[row] = cells
        return blank

    def add_table(self, rows: pa.Table, lines: Ints) -> None:
        self.rows += len(lines)
        limits.check_shape(self.rows, self.width)
        self._lines.append(lines.astype(np.int32))
        self._chunks.add(rows)

    def check_room(self, share_read: float) -> None:
        """Refuse now if the rest of the file, going by what was read, will not fit."""
        held = self.rows * self._chunks.bytes_a_row
        if share_read > 0:
            limits.check_memory(2 * held / share_read - held)
            limits.check_shape(int(0.8 * self.rows / share_read), self.width)

    def finish(self, layout: Layout, progress: Progress) -> Source:
        columns, encoded = [], self._chunks.finish()
        for place, (chunks, name) in enumerate(zip(encoded, self.names, strict=True)):
            progress.step(place / self.width)
            cells = chunks.finish(name, progress)
            if name or not cells.blank_values().all():
                columns.append(cells)
        layout = replace(layout, header_row=self._header.line, header_lines=self._header.depth)
        if not self.rows or not columns:
            raise InputError("The file has column names but no rows below them.")
        lines = np.concatenate(self._lines)
        skipped, notices = margins(columns, lines, self._uneven, self._unit, progress)
        unread = np.array([row for row in self._uneven if not skipped[row]], dtype=np.int64)
        source = Source(tuple(columns), layout, notices=(*self._notices, *notices))
        if len(unread):
            source = self._with_unread(source, unread, lines, int((~skipped).sum()))
        if skipped.any():
            for place, cells in enumerate(columns):
                progress.check()
                columns[place] = cells.take(~skipped)
            unread = unread - np.searchsorted(np.flatnonzero(skipped), unread)
        return self._with_titles(replace(source, columns=tuple(columns), unread=unread))

    def _with_titles(self, source: Source) -> Source:
        """A line above the table that is shaped like a row is counted, as one left out."""
        like = Likeness(source.columns)
        rows = [line for line, cells in self._titles if like.is_row(cells)]
        titles = [title for title in self._titles if title[0] not in rows]
        notices = skipped_notice("Above the table", titles, self._unit)
        if rows:
            fact = f"Rows above the table are left out: {lines_named(rows, self._unit)}."
            advice = "If they belong to it, check the header row (--header-row)."
            notices.append(Notice(None, fact, warning=True, advice=advice))
            columns = tuple(cells.below_blanks(len(rows)) for cells in source.columns)
            unread = np.concatenate([np.arange(len(rows)), source.unread + len(rows)])
            source = replace(source, columns=columns, unread=unread)
        return replace(source, notices=(*notices, *source.notices))

    def _with_unread(self, source: Source, unread: Ints, lines: Ints, rows: int) -> Source:
        first = len(self._uneven[int(unread[0])])
        text = (
            f"{lines_named(lines[unread], self._unit).capitalize()} cannot be matched to the "
            f"{self.width} columns: {'it' if len(unread) == 1 else 'the first'} has {first} "
            f"{'cell' if first == 1 else 'cells'}."
        )
        if first < self.width and unread[0] == self.rows - 1:
            text += " The file may have been cut off."
        if len(unread) == rows:
            raise InputError(
                f"{text} Check the separator and the header row (--separator, --header-row), or "
                "say that the cells missing are the last ones (--uneven-rows pad)."
            )
        if self._reading.uneven_rows:
            return source.noting(Notice(None, f"{text} Such rows are left out.", warning=True))
        skip, pad = (
            Answer(label, f"--uneven-rows {way}", reading=(("uneven_rows", way),))
            for label, way in (("Leave them out", "skip"), ("Fill short rows at the end", "pad"))
        )
        short = any(len(self._uneven[row]) < self.width for row in unread.tolist())
        blocks = len(unread) > max(MOST_UNREAD_SHARE * rows, 2)
        text += " That is too many to leave out unasked." if blocks else " Such rows are left out."
        question = Question(None, text, (skip, pad) if short else (skip,), blocks, warning=True)
        return replace(source, questions=(question,))
