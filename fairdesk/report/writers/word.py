"""The report as a Word document."""

import io
from datetime import UTC, datetime
from html import escape
from typing import Any

from docx.document import Document as Word
from docx.shared import Pt

from fairdesk.engine.progress import Progress
from fairdesk.report.blocks import Block, Bullets, Cell, Chart, Heading, Paragraph, Table
from fairdesk.report.charts import draw
from fairdesk.report.document import Document
from fairdesk.report.drawing import WORSE_WASH
from fairdesk.report.lettering import for_reading
from fairdesk.report.logo import logo_width
from fairdesk.report.typesetting import drawing_png
from fairdesk.report.writers.fitting import (
    INTERVAL_SCALE,
    PADDING,
    Panel,
    cell_parts,
    numeric_columns,
    panels,
    zoom,
)
from fairdesk.report.writers.word_styles import INK, MUTED, TINT, blank_document, element

TWIPS = 20
# Tables with no more rows than this are kept on one page.
SHORT_TABLE = 10
LONGEST_PROPERTY = 255
LONGEST_FOOTER = 80
_TONES = {"plain": "Normal", "lead": "Lead", "note": "Note", "warning": "Warning"}
_TAB = "<w:r><w:tab/></w:r>"


def write_word(document: Document, progress: Progress) -> bytes:
    word = blank_document()
    _describe(word, document)
    if document.logo:
        word.add_picture(io.BytesIO(document.logo), Pt(logo_width(document.logo)))
    _paragraph(word, "Title", _run(document.title))
    _paragraph(word, "Subtitle", _run(document.byline))
    for block in document.summary:
        _block(word, block)
    titles = [part.title for part in document.parts]
    if document.has_contents:
        _contents(word, titles)
    for place, part in enumerate(document.parts):
        start = f'<w:bookmarkStart w:id="{place}" w:name="_Toc{place}"/>'
        end = f'<w:bookmarkEnd w:id="{place}"/>'
        _paragraph(word, "Heading1", start + _run(titles[place]) + end)
        for block in part.blocks:
            progress.step(place / len(titles))
            _block(word, block)
    stream = io.BytesIO()
    word.save(stream)
    return stream.getvalue()


def _describe(word: Word, document: Document) -> None:
    about = word.core_properties
    about.title = for_reading(document.title)[:LONGEST_PROPERTY]
    about.author = about.last_modified_by = for_reading(document.author)[:LONGEST_PROPERTY]
    about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    name = document.title[:LONGEST_FOOTER] + "…" * (len(document.title) > LONGEST_FOOTER)
    runs = _run(name) + _TAB + _run("Page ") + _field("PAGE") + _run(" of ") + _field("NUMPAGES")
    word.sections[0].footer.paragraphs[0]._p.extend(element("p", runs))


def _contents(word: Word, titles: list[str]) -> None:
    _paragraph(word, "TOCHeading", _run("Contents"))
    for place, title in enumerate(titles):
        page = _field(f"PAGEREF _Toc{place} \\h")
        entry = f'<w:hyperlink w:anchor="_Toc{place}">{_run(title)}{_TAB}{page}</w:hyperlink>'
        _paragraph(word, "toc1", entry)


def _field(code: str) -> str:
    def mark(kind: str) -> str:
        return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'

    instruction = f'<w:r><w:instrText xml:space="preserve"> {code} </w:instrText></w:r>'
    return mark("begin") + instruction + mark("separate") + _run("") + mark("end")


def _run(text: str, look: str = "") -> str:
    lines = escape(for_reading(text), quote=False).split("\n")
    inside = "<w:br/>".join(f'<w:t xml:space="preserve">{line}</w:t>' for line in lines)
    return f"<w:r><w:rPr>{look}</w:rPr>{inside}</w:r>"


def _append(word: Word, content: Any) -> None:
    word.element.body.sectPr.addprevious(content)


def _paragraph(word: Word, style: str, runs: str) -> None:
    _append(word, element("p", f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}'))


def _block(word: Word, block: Block) -> None:
    if isinstance(block, Heading):
        _paragraph(word, f"Heading{max(block.level, 2)}", _run(block.text))
    elif isinstance(block, Paragraph):
        _paragraph(word, _TONES[block.tone], _run(block.text))
    elif isinstance(block, Bullets):
        for item in block.items:
            _paragraph(word, "ListBullet", _run(item))
    elif isinstance(block, Table):
        for panel in panels(block):
            if panel.title:
                _paragraph(word, "Caption", _run(panel.title))
            _append(word, _table(block, panel))
        _paragraph(word, "Note" if block.note else "TableText", _run(block.note))
    else:
        _chart(word, block)


def _chart(word: Word, chart: Chart) -> None:
    drawing = draw(chart)
    _paragraph(word, "Caption", _run(chart.title))
    width = Pt(max(drawing.width, 1) * zoom(drawing))
    picture = (
        word.add_paragraph(style="Chart")
        .add_run()
        .add_picture(io.BytesIO(drawing_png(drawing)), width)
    )
    picture._inline.attrib.update(dict.fromkeys(("distL", "distR"), "0"))
    picture._inline.docPr.set("descr", for_reading(chart.description))


def _table(table: Table, panel: Panel) -> Any:
    numeric = numeric_columns(table)
    widths = [round(width * TWIPS) for width in panel.widths]

    def row(cells: tuple[Cell, ...], bold: bool, look: str, keep: bool) -> str:
        header = look == _HEADER_CELL
        inside = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{look}</w:tcPr>'
            f'<w:p><w:pPr><w:pStyle w:val="TableText"/>{"<w:keepNext/>" * keep}'
            f'<w:ind w:left="{round(indent * TWIPS)}"/>'
            f'<w:jc w:val="{"right" if place in numeric else "left"}"/></w:pPr>'
            f"{_cell_runs(cells[place], panel.size, bold)}</w:p></w:tc>"
            for place, width, indent in zip(panel.columns, widths, panel.indents, strict=True)
        )
        return f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * header}</w:trPr>{inside}</w:tr>"

    # Each of these rows stays with the next, so that none is left alone on a page.
    last = len(table.rows) - (not table.note)
    kept = {*range(last)} if len(table.rows) <= SHORT_TABLE else {0, 1, last - 2, last - 1}
    rows = (
        row(r.cells, r.emphasised, _WORSE_CELL * r.worse, place in kept)
        for place, r in enumerate(table.rows)
    )
    head = row(table.header, True, _HEADER_CELL, True)
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    rule = 'w:val="single" w:sz="4" w:color="D3D8DF"'
    margin = f'w:w="{round(PADDING * TWIPS)}" w:type="dxa"'
    return element(
        "tbl",
        f'<w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f"<w:tblBorders><w:bottom {rule}/><w:insideH {rule}/></w:tblBorders>"
        '<w:tblLayout w:type="fixed"/>'
        f"<w:tblCellMar><w:left {margin}/><w:right {margin}/></w:tblCellMar>"
        f'<w:tblCaption w:val="{escape(for_reading(panel.title))}"/></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{head}{''.join(rows)}",
    )


_WORSE_CELL = f'<w:shd w:val="clear" w:fill="{WORSE_WASH[1:]}"/>'
_HEADER_CELL = (
    f'<w:tcBorders><w:bottom w:val="single" w:sz="6" w:color="{INK}"/></w:tcBorders>'
    f'<w:shd w:val="clear" w:fill="{TINT}"/><w:vAlign w:val="bottom"/>'
)


def _cell_runs(cell: Cell, size: float, bold: bool) -> str:
    text, interval = cell_parts(cell)
    runs = _run(text, "<w:b/>" * bold + _size(size))
    if interval:
        look = f'<w:color w:val="{MUTED}"/>{_size(size * INTERVAL_SCALE)}'
        runs += _run(f"\n{interval}", look)
    return runs


def _size(points: float) -> str:
    return f'<w:sz w:val="{int(2 * points)}"/><w:szCs w:val="{int(2 * points)}"/>'
