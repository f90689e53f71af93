"""The report as a workbook: its words on the first sheet, and each table on its own."""

import functools
import io
import math
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import xlsxwriter
from xlsxwriter.utility import quote_sheetname

from fairdesk.engine.progress import Progress
from fairdesk.report.blocks import Block, Bullets, Heading, Paragraph, Table
from fairdesk.report.document import Document
from fairdesk.report.drawing import WORSE_WASH
from fairdesk.report.lettering import printable, text_width, wrap
from fairdesk.report.numbers import Number
from fairdesk.report.writers.sheet import spread

LONGEST_NAME = 31
LONGEST_TEXT = 32_767
# Column widths are counted in digits, and heights in points.
DIGIT = text_width("0", 1)
PROSE_WIDTH = 80
WIDEST_COLUMN = 60
SIZE = 11
TALLEST_ROW = 409
ACCENT = "#1f4e85"
_NUMBER_FORMATS = {
    "count": "#,##0",
    "percent": "0.0%",
    "points": '0.0" points"',
    "ratio": "0.00",
    "decimal": "0.000",
    "amount": "#,##0.00",
    "p": "[<0.001]0.0E+00;0.000",
}


def write_excel(document: Document, progress: Progress) -> bytes:
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        book.set_properties(
            {"title": printable(document.title), "author": printable(document.author)}
        )
        writer = Writer(book)
        writer.say(document.title, bold=True, font_size=16, font_color=ACCENT)
        writer.say(document.byline)
        writer.add(document.summary)
        for place, part in enumerate(document.parts):
            progress.step(place / len(document.parts))
            writer.add((Paragraph(""), Heading(part.title, 1), *part.blocks))
    return stream.getvalue()


class Writer:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._look = functools.cache(lambda **look: book.add_format({"valign": "top", **look}))
        self._words = book.add_worksheet("Report")
        self._words.set_column(0, 0, PROSE_WIDTH)
        self._words.hide_gridlines(2)
        self._words.fit_to_pages(1, 0)
        self._line = 0
        self._heading = ""

    def say(self, text: str, **look: Any) -> None:
        self.text(self._words, self._line, 0, text, text_wrap=True, align="left", **look)
        self._words.set_row(self._line, _height(text, PROSE_WIDTH, look.get("font_size", SIZE)))
        self._line += 1

    def add(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if isinstance(block, Heading):
                self._heading = block.text if block.level < 3 else self._heading
                size = 14 if block.level == 1 else SIZE
                self.say(block.text, bold=True, font_size=size, font_color=ACCENT)
            elif isinstance(block, Paragraph):
                self.say(block.text)
            elif isinstance(block, Bullets):
                for item in block.items:
                    self.say(f"• {item}")
            elif isinstance(block, Table):
                block = replace(block, title=block.title or self._heading)
                name = self._table(block)
                link = f"internal:{quote_sheetname(name)}!A1"
                label = printable(f"Table: {block.title}")[:LONGEST_TEXT]
                self._words.write_url(self._line, 0, link, string=label)
                self._line += 1

    def _table(self, table: Table) -> str:
        # Numbered, since titles repeat and Excel cuts them short.
        title = " ".join(re.sub(r"[\[\]:*?/\\'!#\U00010000-\U0010ffff]", " ", table.title).split())
        name = printable(f"{len(self._book.worksheets())} {title}")[:LONGEST_NAME].rstrip()
        sheet = self._book.add_worksheet(name)
        header, rows = spread(table)
        widths = [
            _column_width(heading, [str(row[place]) for row in rows])
            for place, heading in enumerate(header)
        ]
        for place, (heading, width) in enumerate(zip(header, widths, strict=True)):
            sheet.set_column(place, place, width)
            side = "right" if any(isinstance(row[place], Number) for row in rows) else "left"
            look = {"text_wrap": True, "align": side}
            self.text(sheet, 0, place, heading, bold=True, bottom=1, bg_color="#eef2f7", **look)
            for line, (row, cells) in enumerate(zip(table.rows, rows, strict=True), 1):
                marks = {"bold": row.emphasised} | ({"bg_color": WORSE_WASH} if row.worse else {})
                if isinstance(cell := cells[place], Number):
                    self._number(sheet, line, place, cell, **marks)
                else:
                    self.text(sheet, line, place, cell, **marks, **look)
        for line, texts in enumerate([header, *([*map(str, row)] for row in rows)]):
            sheet.set_row(line, max(map(_height, texts, widths)))
        note = wrap(table.note, max(sum(widths), WIDEST_COLUMN) * DIGIT, 1)
        for line, text in enumerate([table.title, f"From: {self._heading}", *note]):
            self.text(sheet, len(rows) + 2 + line, 0, text, bold=line == 0, align="left")
        sheet.freeze_panes(1, 1)
        sheet.repeat_rows(0)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return name

    def _number(self, sheet: Any, line: int, place: int, cell: Number, **marks: Any) -> None:
        assert cell.value is not None
        pattern = _NUMBER_FORMATS[cell.style]
        if cell.style == "amount" and cell.places is not None:
            pattern = f"#,##0.{'0' * cell.places}".removesuffix(".")
        look = self._look(num_format=pattern, **marks)
        sheet.write_number(line, place, cell.value * (100 if cell.style == "points" else 1), look)

    def text(self, sheet: Any, line: int, place: int, text: str, **look: Any) -> None:
        text = printable(text)[:LONGEST_TEXT]
        # The prefix keeps "=2+5" as text even after someone edits the cell.
        style = self._look(quote_prefix=True, **look)
        if text.startswith("<r>"):
            # XlsxWriter would store this as markup of its own, unescaped.
            sheet.write_rich_string(line, place, text[0], self._look(), text[1:], style)
        elif text:
            sheet.write_string(line, place, text, style)


def _column_width(heading: str, texts: list[str]) -> int:
    widest = max(text_width(text, 1, True) for text in (*texts, *heading.split(), "0" * 10))
    return min(math.ceil(widest / DIGIT) + 2, WIDEST_COLUMN)


def _height(text: str, width: int, size: float = SIZE) -> float:
    """Not every spreadsheet makes a row taller for wrapped text."""
    return min(len(wrap(text, width * DIGIT * SIZE, size)) * size * 1.35 + 2, TALLEST_ROW)
