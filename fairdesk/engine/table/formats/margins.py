"""Finds the rows that are not people: blank rows, totals, notes and repeated headers."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from fairdesk.engine.arrays import Ints, Mask
from fairdesk.engine.notices import Notice
from fairdesk.engine.progress import Progress
from fairdesk.engine.table.formats.header import FIGURE, Row
from fairdesk.engine.table.formats.likeness import Likeness
from fairdesk.engine.table.inference.numbers import parse_numbers
from fairdesk.engine.table.packed import rows_holding
from fairdesk.engine.table.source import Cells, among, matching, tidy_name
from fairdesk.engine.wording import quoted

_TOTAL = (
    r"^\s*((grand |sub-? ?)?total(s|e|es|t)?|totaal|sum|summe|somme|gesamt(summe|ergebnis)?"
    r"|insgesamt|zwischensumme)(\s*[:(].*| (of|for|général|general|all) .*)?\s*$|\S total\s*$"
)
_SUMMARY = re.compile(rf"{_TOTAL}|^(total .*|(average|mean|median|count|overall|all):?)$", re.I)
_NOTE = re.compile(
    r"[#*©]|```|\(\d+ rows|(sources?|notes?|quelle|generated|exported|printed|page)\b", re.I
)
_MOST_NOTES = 30
_MOST_TOTALS = 20_000


def lines_named(lines: Ints | Sequence[int], unit: str) -> str:
    """Such as "lines 4, 9 and 12"."""
    return f"{unit}{'s' if len(lines) > 1 else ''} " + quoted(map(str, lines), 10).replace('"', "")


def skipped_notice(where: str, rows: Sequence[Row], unit: str) -> list[Notice]:
    shown = {line: tidy_name(" ".join(cells)) for line, cells in rows if "".join(cells).strip()}
    if not shown:
        return []
    skipped = f"{lines_named(list(shown), unit)} {'was' if len(shown) == 1 else 'were'} skipped"
    verbatim = f"{where}, {skipped}: {quoted(shown.values(), 4)}."
    return [Notice(None, f"{where}, {skipped}.", verbatim=verbatim)]


def margins(
    columns: Sequence[Cells],
    lines: Ints,
    uneven: Mapping[int, list[str]],
    unit: str,
    progress: Progress,
) -> tuple[Mask, list[Notice]]:
    """Which rows to skip, and what to say. `uneven` has the cells of rows that did not fit."""

    def cells_of(row: int) -> list[str]:
        return [cell.strip() for cell in uneven.get(row) or [c.text(row) for c in columns]]

    blank = blank_rows(columns, progress)
    blank[list(uneven)] = False
    skipped = blank.copy()
    notices = []
    like = Likeness(columns)
    marked = (row for row, cells in uneven.items() if cells[0].startswith("#"))
    comments = [row for row in marked if not like.may_be_row(uneven[row])]
    for where, find in (
        ("Below the table", lambda: _footer(columns, blank, uneven, like)),
        ("As a total", lambda: _totals(columns, progress)),
        ("As a repeat of the header", lambda: _repeated_headers(columns)),
        ("As a comment", lambda: comments),
    ):
        rows = [row for row in find() if not skipped[row]]
        skipped[rows] = True
        notices += skipped_notice(where, [(int(lines[row]), cells_of(row)) for row in rows], unit)
    inner = lines[blank & np.logical_or.accumulate(~skipped[::-1])[::-1]]
    if len(inner):
        notices.append(Notice(None, f"Blank rows were skipped: {lines_named(inner, unit)}."))
    return skipped, notices


def blank_rows(columns: Sequence[Cells], progress: Progress) -> Mask:
    blank = np.ones(len(columns[0].codes), dtype=bool)
    for cells in columns:
        progress.check()
        if blank.any():
            blank &= rows_holding(cells.codes, cells.blank_values())
    return blank


def _is_rare(cells: Cells, row: int) -> bool:
    return np.count_nonzero(cells.codes == cells.codes[row]) == 1


def _adds_up(cells: Cells, row: int) -> bool:
    """Whether the row's cell is the sum of several above it."""
    numbers = parse_numbers(cells.values).values[cells.codes[: row + 1]]
    above = np.nan_to_num(numbers[:-1])
    return bool(
        np.count_nonzero(above) > 3
        and above.min() >= 0
        and math.isclose((above / len(above)).sum(), numbers[-1] / len(above), rel_tol=1e-6)
    )


def _footer(
    columns: Sequence[Cells], blank: Mask, uneven: Mapping[int, list[str]], like: Likeness
) -> list[int]:
    """The notes and summary rows at the end."""
    present = np.flatnonzero(~blank)
    if len(columns) < 2 or not len(present):
        return []
    last = present[1:][-_MOST_NOTES:].tolist()
    gaps = [row for row in last if blank[row - 1]]
    # Where blank rows are common, they set nothing apart.
    apart_from = gaps[0] if gaps and blank[present[0] : gaps[0] - 1].sum() == 0 else len(blank)
    footer: list[int] = []
    for row in reversed(last):
        cells = [cell.strip() for cell in uneven.get(row) or [c.text(row) for c in columns]]
        given = [cell for cell in cells if cell]
        place = cells.index(given[0])
        if row not in uneven and not _is_rare(columns[place], row):
            break
        wordy = not FIGURE.fullmatch(given[0][:50])
        figures = all(FIGURE.fullmatch(cell[:50]) for cell in given[1:])
        short = row in uneven or len(given) < len(columns)
        summary = short and _SUMMARY.search(given[0])
        if (summary and (figures or re.match(r"(grand |sub-? ?)?total\b", given[0], re.I))) or (
            figures and short and not wordy and _adds_up(columns[place], row)
        ):
            footer.insert(0, row)
            continue
        # Page and Sum are surnames too.
        if like.may_be_row(cells) or not (
            (summary and re.match(_TOTAL, given[0], re.I))
            or (_NOTE.match(given[0]) and (row in uneven or len(given) <= 2 or ":" in given[0]))
            or (len(given) == 1 and wordy and " " in given[0] and place < min(3, len(columns) - 2))
            or (row >= apart_from and 2 * len(given) <= len(columns))
        ):
            break
        footer.insert(0, row)
    return footer


def _totals(columns: Sequence[Cells], progress: Progress) -> list[int]:
    """Rows that start with a word such as Total, and go on with figures and gaps alone."""
    rows: set[int] = set()
    for place, cells in enumerate(columns[:3] if len(columns) > 1 else ()):
        progress.check()
        totals = rows_holding(cells.codes, matching(cells.values, _TOTAL))
        for row in np.flatnonzero(totals)[:_MOST_TOTALS]:
            progress.check()
            before = [other.text(row).strip() for other in columns[:place]]
            after = [other.text(row).strip() for other in columns[place + 1 :]]
            figures = all(FIGURE.fullmatch(cell[:50]) for cell in after if cell.strip("-–"))
            marked = not all(before + after) or (not place and _is_rare(cells, row))
            if figures and any(after) and not any(before) and marked:
                rows.add(int(row))
    return sorted(rows)


def _repeated_headers(columns: Sequence[Cells]) -> list[int]:
    named = [cells for cells in columns if cells.name]
    same = np.full(len(columns[0].codes), len(named) > 1)
    for cells in named:
        if same.any():
            spellings = (cells.name, f" {cells.name}", f"\ufeff{cells.name}")
            same &= rows_holding(cells.codes, among(cells.values, spellings))
    return list(np.flatnonzero(same).tolist())
