"""Looks through a zipped workbook's XML for what calamine does not tell, or could not survive.

calamine holds the whole rectangle that a sheet's values span, so one far-flung cell can exhaust
memory. It also gives no merged cells for ODS, and a blank for a formula that has no result.
"""

import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from fairdesk.engine.arrays import Ints, Mask
from fairdesk.engine.progress import Progress

# A row and a column, both counted from 0.
Place = tuple[int, int]
_CELL = rb'<(?:\w+:)?c (?:[^>]*? )?r="([A-Z]{1,3})([0-9]{1,7})"[^>]*(?<!/)>'
_FILLED = re.compile(_CELL + rb"(?!\s*</)")
_FORMULA = re.compile(
    _CELL + rb"\s*<(?:\w+:)?f\b(?:[^>]*/>|[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_ELEMENT = re.compile(rb"<([\w:-]+)[^>]*?(?:/>|>.*?</\1>)", re.DOTALL)
_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})([0-9]{1,7})"')
# Going through every cell of a larger sheet is slow, so its stated size is believed if plausible.
_ALWAYS_SCANNED = 2**20
# So many empty rows or columns set a cell apart from the table.
_GAP_IN_ROWS, _GAP_IN_COLUMNS = 1000, 100


@dataclass
class SheetSurvey:
    # The top left and bottom right corners of each merged range.
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    # Cells far from the table, which are taken out before calamine sees the sheet.
    strays: list[Place] = field(default_factory=list)
    # The last row and column that hold a value, the strays aside.
    end: Place = (0, 0)
    # For each column, how many of its formulas have no result.
    uncalculated: Counter[int] = field(default_factory=Counter)


@dataclass
class Survey:
    sheets: dict[str, SheetSurvey] = field(default_factory=dict)
    # The parts of the archive that had strays, without them.
    mended: dict[str, bytes] = field(default_factory=dict)


def cell_name(place: Place) -> str:
    letters, column = "", place[1] + 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(65 + letter) + letters
    return f"{letters}{place[0] + 1}"


@cache
def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def survey(archive: zipfile.ZipFile, progress: Progress) -> Survey:
    found = Survey()
    if "content.xml" in archive.namelist():
        xml = archive.read("content.xml")
        offsets = []
        for name, (sheet, cells) in _OpenDocument(xml, progress).sheets.items():
            found.sheets[name] = sheet
            offsets += _set_strays_aside(sheet, cells)
        if offsets:
            found.mended["content.xml"] = _emptied(xml, offsets)
        return found
    for name, part, stale in _excel_sheets(archive):
        progress.check()
        xml = archive.read(part)
        sheet = found.sheets[name] = SheetSurvey(uncalculated=_uncalculated(xml, stale, progress))
        stated = _DIMENSION.search(xml, 0, 2**16)
        area = (_column(stated[1]) + 1) * int(stated[2]) if stated else len(xml)
        if len(xml) < _ALWAYS_SCANNED or area >= len(xml):
            cells = [(*_place(cell), cell.start()) for cell in _each(_FILLED, xml, progress)]
            if offsets := _set_strays_aside(sheet, cells):
                found.mended[part] = _emptied(xml, offsets)
    return found


def _each(pattern: re.Pattern[bytes], xml: bytes, progress: Progress) -> Iterator[re.Match[bytes]]:
    for count, match in enumerate(pattern.finditer(xml)):
        if not count % 4096:
            progress.check()
        yield match


def _place(cell: re.Match[bytes]) -> Place:
    return int(cell[2]) - 1, _column(cell[1])


def _excel_sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, str, bool]]:
    """Each sheet's name and part, and whether the workbook asks to be calculated when opened."""
    parts = {name.lower(): name for name in archive.namelist()}

    def related(part: str) -> list[tuple[ElementTree.Element, str]]:
        folder, name = posixpath.split(part)
        listing = parts.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
        links = ElementTree.fromstring(archive.read(listing)) if listing else ()
        paths = ((link, posixpath.join("/", folder, link.get("Target", ""))) for link in links)
        named = ((link, posixpath.normpath(path).lstrip("/").lower()) for link, path in paths)
        return [(link, parts[key]) for link, key in named if key in parts and key.endswith(".xml")]

    books = (part for link, part in related("") if link.get("Type", "").endswith("officeDocument"))
    if book := next(books, parts.get("xl/workbook.xml")):
        root = ElementTree.fromstring(archive.read(book))
        stale = any(e.get("fullCalcOnLoad") in ("1", "true") for e in root.iterfind("{*}calcPr"))
        by_id = {link.get("Id"): part for link, part in related(book)}
        for sheet in root.iterfind("{*}sheets/{*}sheet"):
            key = next((value for name, value in sheet.items() if name.endswith("}id")), "")
            if key in by_id:
                yield sheet.get("name", ""), by_id[key], stale


def _uncalculated(xml: bytes, stale: bool, progress: Progress) -> Counter[int]:
    """Programs that write formulas leave out the result, or put 0 and ask for a calculation."""
    absent: Counter[int] = Counter()
    zero: Counter[int] = Counter()
    calculated = False
    if b"</f>" in xml or b":f>" in xml:
        for cell in _each(_FORMULA, xml, progress):
            if cell[3] == b"0":
                zero[_column(cell[1])] += 1
            elif cell[3] or b't="str"' in cell[0] or b't="inlineStr"' in cell[0]:
                calculated = True
            else:
                absent[_column(cell[1])] += 1
    return absent + zero if stale and not calculated else absent


def _set_strays_aside(sheet: SheetSurvey, cells: list[tuple[int, int, int]]) -> list[int]:
    """`cells` has each value's row, column and offset in the XML. Returns the strays' offsets."""
    if not cells:
        return []
    rows, columns, offsets = np.array(cells).T
    stray = np.zeros(len(cells), dtype=bool)
    if (rows.max() + 1) * (columns.max() + 1) > max(50_000, 20 * len(cells)):
        # A row of several cells may be a person, however far down it lies.
        _, row_of, in_row = np.unique(rows, return_inverse=True, return_counts=True)
        alone = in_row[row_of] == 1
        stray = _outlying(columns, _GAP_IN_COLUMNS) | (_outlying(rows, _GAP_IN_ROWS) & alone)
        stray &= not stray.all()
    sheet.strays = list(zip(rows[stray].tolist(), columns[stray].tolist(), strict=True))
    sheet.end = int(rows[~stray].max()), int(columns[~stray].max())
    return list(offsets[stray].tolist())


def _outlying(places: Ints, gap: int) -> Mask:
    """Which places lie outside the fullest run that no such gap breaks."""
    used, of_cell = np.unique(places, return_inverse=True)
    runs = np.cumsum(np.diff(used, prepend=used[0]) > gap)[of_cell]
    return np.asarray(runs != np.bincount(runs).argmax())


def _emptied(xml: bytes, offsets: list[int]) -> bytes:
    pieces, done = [], 0
    for offset in sorted(set(offsets)):
        if cell := _ELEMENT.match(xml, offset):
            pieces += [xml[done:offset], b"<%s/>" % cell[1]]
            done = cell.end()
    return b"".join([*pieces, xml[done:]])


class _OpenDocument:
    """ODS gives no cell its address, so rows and columns are counted."""

    def __init__(self, xml: bytes, progress: Progress) -> None:
        self.sheets: dict[str, tuple[SheetSurvey, list[tuple[int, int, int]]]] = {}
        self._sheet, self._cells = SheetSurvey(), list[tuple[int, int, int]]()
        self._row = self._next_row = self._column = 0
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        for start in range(0, len(xml), 2**18):
            progress.check()
            self._parser.Parse(xml[start : start + 2**18])

    def _start(self, tag: str, given: dict[str, str]) -> None:
        def number(what: str) -> int:
            text = given.get(f"table:number-{what}", "1")
            return int(text) if text.isdecimal() and len(text) < 10 else 1

        if tag == "table:table":
            self._sheet, self._cells, self._next_row = SheetSurvey(), [], 0
            self.sheets[given.get("table:name", "")] = self._sheet, self._cells
        elif tag == "table:table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += number("rows-repeated")
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            row, left = self._row, self._column
            self._column += number("columns-repeated")
            if "office:value-type" in given:
                corners = {(row, left), (self._next_row - 1, self._column - 1)}
                self._cells += [(*corner, self._parser.CurrentByteIndex) for corner in corners]
            elif "table:formula" in given:
                self._sheet.uncalculated[left] += 1
            if (height := number("rows-spanned")) > 1:
                self._sheet.merged.append(((row, left), (row + height - 1, left)))
