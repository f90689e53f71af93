"""The report as a PDF, set by resources/report/report.typ."""

from collections.abc import Iterable, Iterator
from typing import Any

from fairdesk.engine.progress import Progress
from fairdesk.report.blocks import Block, Bullets, Cell, Heading, Paragraph, Table
from fairdesk.report.charts import draw
from fairdesk.report.charts.parts import WIDTH
from fairdesk.report.document import Document
from fairdesk.report.drawing import WORSE_WASH
from fairdesk.report.lettering import for_reading, split_long_words
from fairdesk.report.logo import logo_width
from fairdesk.report.typesetting import drawing_json, typeset
from fairdesk.report.writers.fitting import (
    PADDING,
    Panel,
    cell_parts,
    numeric_columns,
    panels,
    zoom,
)

# In points, as the template sets them.
TEXT_SIZE, HEADING_SIZE, TITLE_SIZE = 9.5, 12, 20
INDENT = 16


def write_pdf(document: Document, progress: Progress) -> bytes:
    return typeset("report.typ", _content(document, progress), "pdf")[0]


def page_pictures(document: Document, progress: Progress) -> list[bytes]:
    """Each page of the PDF as an SVG."""
    return typeset("report.typ", _content(document, progress), "svg")


def _content(document: Document, progress: Progress) -> dict[str, Any]:
    parts = []
    for place, part in enumerate(document.parts):
        progress.step(place / len(document.parts) / 2)
        parts.append({"title": part.title, "blocks": list(_blocks(part.blocks))})
    return {
        "title": _text(document.title, TITLE_SIZE, True),
        "name": for_reading(document.title),
        "author": for_reading(document.author),
        "byline": _text(document.byline),
        "summary": list(_blocks(document.summary)),
        "parts": parts,
        "contents": document.has_contents,
        "logo": list(document.logo),
        "logo_width": logo_width(document.logo),
    }


def _text(
    text: str, size: float = TEXT_SIZE, bold: bool = False, width: float = WIDTH - INDENT
) -> str:
    return split_long_words(for_reading(text), width, size, bold)


def _blocks(blocks: Iterable[Block]) -> Iterator[dict[str, Any]]:
    for block in blocks:
        if isinstance(block, Heading):
            text = _text(block.text, HEADING_SIZE, True)
            yield {"kind": "heading", "text": text, "level": max(block.level, 2)}
        elif isinstance(block, Paragraph):
            yield {"kind": block.tone, "text": _text(block.text)}
        elif isinstance(block, Bullets):
            yield {"kind": "bullets", "items": [_text(item) for item in block.items]}
        elif isinstance(block, Table):
            *first, last = (_table(block, panel) for panel in panels(block))
            yield from (*first, last | {"noted": bool(block.note)})
            if block.note:
                yield {"kind": "note", "text": _text(block.note)}
        else:
            drawing = draw(block)
            yield {
                "kind": "chart",
                "title": _text(block.title, bold=True),
                "description": for_reading(block.description),
                "drawing": drawing_json(drawing),
                "zoom": zoom(drawing),
            }


def _table(table: Table, panel: Panel) -> dict[str, Any]:
    def cells(row: tuple[Cell, ...], bold: bool) -> list[tuple[str, str]]:
        parts = (cell_parts(row[place]) for place in panel.columns)
        return [
            (_text(text, panel.size, bold, width - 2 * PADDING - indent), interval)
            for (text, interval), width, indent in zip(
                parts, panel.widths, panel.indents, strict=True
            )
        ]

    numeric = numeric_columns(table)
    return {
        "kind": "table",
        "title": _text(panel.title, bold=True),
        "size": panel.size,
        "noted": False,
        "widths": panel.widths,
        "indents": panel.indents,
        "numeric": [place in numeric for place in panel.columns],
        "header": [text for text, _ in cells(table.header, True)],
        "rows": [
            {
                "cells": cells(r.cells, r.emphasised),
                "bold": r.emphasised,
                "fill": WORSE_WASH if r.worse else None,
            }
            for r in table.rows
        ],
    }
