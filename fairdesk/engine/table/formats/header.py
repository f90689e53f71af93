"""Finds the column names among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from fairdesk.engine.errors import InputError
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.table.inference.spellings import NO_NUMBER
from fairdesk.engine.table.source import tidy_name

# A row's first line in the file, counted from 1, and its cells.
Row = tuple[int, list[str]]
HEAD_ROWS = 300
# A number, an amount of money or a date.
FIGURE = re.compile(r"[^\w<>=]{0,4}([A-Z]{3} )?\d[\d\s.,'’/:+eETZ-]*[^\w+]{0,3}( [A-Z]{3})?")


@dataclass(frozen=True)
class Header:
    # Empty where the file has no names.
    names: tuple[str, ...]
    # The line of the names, or 0, and over how many rows they run.
    line: int
    depth: int
    # How many of the first rows are titles, and how many come before the data.
    titles: int
    start: int


@dataclass(frozen=True)
class _Evidence:
    """How many of a row's cells look like names, and how many like data."""

    words_above_figures: int
    unlike_categories: int
    like_data: int

    @property
    def names(self) -> int:
        return self.words_above_figures + self.unlike_categories


class _Head:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = [[cell.strip() for cell in cells] for _, cells in rows]
        self.filled = [sum(map(bool, cells)) for cells in self.rows]
        self.present = [place for place, count in enumerate(self.filled) if count]
        counts = sorted(self.filled[place] for place in self.present)
        self.usual = counts[len(counts) * 3 // 4] if counts else 0

    def after(self, place: int) -> int | None:
        return next((other for other in self.present if other > place), None)

    def weigh(self, place: int) -> _Evidence:
        row = self.rows[place]
        below = self.rows[place + 1 :]
        # A header may come again now and then, and is no evidence about itself.
        if below.count(row) <= max(len(below) / 10, 1):
            below = [other for other in below if other != row]
        words = unlike = like = 0
        for column, cell in enumerate(row[:100]):
            held = Counter(other[column].casefold() for other in below if len(other) > column)
            held = Counter({text: n for text, n in held.items() if text not in NO_NUMBER})
            if cell.casefold() in NO_NUMBER or not held:
                continue
            figures = sum(n for text, n in held.items() if FIGURE.fullmatch(text.upper()[:50]))
            if 2 * figures > held.total():
                is_figure = bool(FIGURE.fullmatch(cell[:50]))
                like += is_figure
                words += not is_figure
            elif cell.casefold() in held:
                like += 1
            elif 2 * len(held) <= held.total():
                unlike += 1
        return _Evidence(words, unlike, like)

    def holds_names(self, place: int) -> bool:
        cells, found = [cell for cell in self.rows[place] if cell], self.weigh(place)
        if len(cells) > 2 and cells == [str(number) for number in range(len(cells))]:
            return True
        like_data = found.like_data - (_numbered(cells) if found.names else 0)
        if found.words_above_figures:
            return 3 * found.names >= like_data
        return like_data <= 0 or found.names >= like_data

    def holds_units(self, place: int) -> bool:
        """Whether the row is a ruled line, or has only a few remarks such as "years" or "$"."""
        cells = [cell for cell in self.rows[place] if cell]
        if cells and all(re.fullmatch("[-=:+]{3,}|[-–—]", cell) for cell in cells):
            return True
        found = self.weigh(place)
        remarks = all(len(cell) < 20 and not re.search(r"\d", cell) for cell in cells)
        sparse = found.words_above_figures > 0 and not found.unlike_categories
        return sparse and remarks and not found.like_data and len(cells) < self.usual

    def continues(self, place: int) -> bool:
        """Whether the next row names a column that this one leaves without a name of its own."""
        row = self.rows[place]
        pairs = zip(row, self.rows[place + 1], strict=False)
        return any(lower and (not upper or row.count(upper) > 1) for upper, lower in pairs)

    def surely_holds_names(self, place: int) -> bool:
        found = self.weigh(place)
        enough = 1 if self.continues(place - 1) else 2
        return not found.like_data and found.words_above_figures >= enough and found.names > 1

    def is_cover(self, place: int) -> bool:
        """Whether the row is a filing's cover record: particulars, in a row of another length."""
        ends = [max(c for c, cell in enumerate(self.rows[p]) if cell) for p in self.present]
        end, *later = ends[self.present.index(place) :]
        if len(later) < 3 or sum(abs(other - end) > 1 for other in later) < 0.9 * len(later):
            return False
        cells = [cell for cell in self.rows[place] if cell]
        figures = sum(bool(FIGURE.fullmatch(cell[:50])) for cell in cells) - _numbered(cells)
        # Such files start each line with the type of its record.
        types = Counter(self.rows[p][0] for p in self.present if p > place)
        usual, count = types.most_common(1)[0]
        own = self.rows[place][0]
        typed = count >= 0.9 * len(later) and own != usual and 0 < len(own) == len(usual) <= 3
        return (typed and (figures > 0 or own.isupper())) or (
            figures > 1 and not self.weigh(place).like_data > len(cells) / 2
        )

    def is_title(self, place: int) -> bool:
        """Whether a row as wide as the table only introduces the names below it."""
        below = self.after(place)
        if _is_remark(self.rows[place]) or below is None:
            return below is not None
        found = self.weigh(below)
        apart = below > place + 1 or self.weigh(place).like_data > 0
        return apart and not found.like_data and found.names > max(self.filled[below] / 2, 1)


def _numbered(cells: list[str]) -> int:
    """How many of the cells are names such as 2022, 2023 or 1, 2, 3."""
    numbers = [int(cell) for cell in cells if re.fullmatch("[0-9]{1,4}", cell)]
    years = [number for number in numbers if 1900 < number < 2100]
    counting = len(numbers) > 2 and numbers == list(range(1, len(numbers) + 1))
    return len(numbers) if counting else len(years) if len(set(years)) > 1 else 0


def find_header(rows: Sequence[Row], reading: Reading) -> Header:
    head = _Head(rows)
    if not head.present:
        raise InputError("The file is empty: it has no rows.")
    if reading.header_row is not None and reading.header_row > 0:
        first = next((p for p, (line, _) in enumerate(rows) if line >= reading.header_row), None)
        if first is None or not head.filled[first]:
            raise InputError(f"Row {reading.header_row} is empty, so it cannot be the header row.")
        return _header(rows, first, max(reading.header_lines or 1, 1))
    top = _top(head)
    while head.is_cover(top):
        top = head.after(top) or top + 1
    if reading.header_row is None and not head.holds_names(top):
        # Names may be few: most columns can go without one.
        above = top and head.filled[top - 1] > 1 and not head.is_cover(top - 1)
        if above and head.holds_names(top - 1):
            return _header(rows, top - 1, 1)
    elif reading.header_row is None:
        if reading.header_lines:
            return _header(rows, top, max(reading.header_lines, 1))
        if head.after(top) == top + 1 and head.holds_units(top + 1) and not head.continues(top):
            return replace(_header(rows, top, 1), start=top + 2)
        return _header(rows, *_extent(head, top))
    return Header((), 0, 0, top, top)


def _top(head: _Head) -> int:
    """The first row that is as wide as the table, and no title or line of particulars."""
    wide = [p for p in head.present if 2 * head.filled[p] > head.usual]
    top = wide[0]
    for place in wide[1:20]:
        title = head.is_title(top)
        if head.filled[top] >= head.usual and not title:
            break
        fuller = title or head.filled[place] > head.filled[top]
        if fuller and head.weigh(place).names > 1 and head.holds_names(place):
            top = place
    return top


def _is_remark(cells: list[str]) -> bool:
    given = [cell for cell in cells if cell]
    return given[0].startswith("# ") or (given[0].endswith(":") and not given[-1].endswith(":"))


def _extent(head: _Head, top: int) -> tuple[int, int]:
    """The first row of the names, and how many rows they take."""
    first = last = top
    while last - top < 2 and head.after(last) == last + 1 and head.surely_holds_names(last + 1):
        last += 1
    names = [name for name in head.rows[top] if name]
    lowest = [name for name in head.rows[last] if name]
    if len(set(names)) < len(names) and len(set(lowest)) == len(lowest) >= len(names):
        return last, 1
    # A row of group headings belongs to the names only where they are unclear without it.
    above = top and head.filled[top - 1] > 1 and not head.is_cover(top - 1)
    if above and not _is_remark(head.rows[top - 1]):
        # A name that is in both rows was merged across them.
        pairs = zip(head.rows[top - 1], head.rows[top], strict=False)
        fills_gap = any(upper and lower in ("", upper) for upper, lower in pairs)
        if fills_gap or len(set(names)) < len(names):
            first -= 1
    return first, last - first + 1


def _header(rows: Sequence[Row], first: int, depth: int) -> Header:
    lines = [list(map(tidy_name, cells)) for _, cells in rows[first : first + depth]]
    for upper in lines[:-1]:
        # A heading spans the columns up to the next one.
        for column in range(1, min(len(upper), len(lines[-1]))):
            if not upper[column] and lines[-1][column] and lines[-1][column - 1]:
                upper[column] = upper[column - 1]
    parts = zip_longest(*lines, fillvalue="")
    names = tuple(" ".join(dict.fromkeys(filter(None, each))) for each in parts)
    return Header(names, rows[first][0], len(lines), first, first + len(lines))
