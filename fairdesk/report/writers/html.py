"""One self-contained HTML file, and a table for the clipboard."""

from base64 import b64encode
from html import escape

from fairdesk.assets import asset
from fairdesk.engine.progress import Progress
from fairdesk.report.blocks import Block, Bullets, Cell, Heading, Paragraph, Table
from fairdesk.report.charts import draw
from fairdesk.report.charts.svg import drawing_svg
from fairdesk.report.document import Document
from fairdesk.report.drawing import WORSE_WASH
from fairdesk.report.lettering import for_reading
from fairdesk.report.logo import logo_width
from fairdesk.report.writers.csv import would_run
from fairdesk.report.writers.fitting import cell_parts, numeric_columns

# The page may load nothing and run nothing, whatever the data holds.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def write_html(document: Document, progress: Progress) -> bytes:
    parts = []
    for number, part in enumerate(document.parts, 1):
        progress.step(number / len(document.parts))
        parts.append(
            f'<section id="{part.key}">\n<h2>{_text(part.title)}</h2>\n'
            f"{''.join(map(_block, part.blocks))}</section>\n"
        )
    contents = "".join(f'<li><a href="#{p.key}">{_text(p.title)}</a></li>' for p in document.parts)
    summary = "".join(_block(block, deeper=0) for block in document.summary)
    logo = (
        f'<img alt="Logo" style="width:{logo_width(document.logo):g}pt" '
        f'src="data:image/png;base64,{b64encode(document.logo).decode()}">'
    ) * bool(document.logo)
    nav = f'<nav aria-label="Contents"><h2>Contents</h2><ol>{contents}</ol></nav>\n'
    return (
        '<!DOCTYPE html>\n<html lang="en-GB">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        f"<title>{escape(for_reading(document.title))}</title>\n"
        f"<style>\n{asset('report', 'report.css').read_text('utf-8')}</style>\n</head>\n<body>\n"
        f"<header>{logo}<h1>{_text(document.title)}</h1>\n"
        f'<p class="note">{_text(document.byline)}</p></header>\n'
        f'<main>\n<section id="summary">\n{summary}</section>\n'
        f"{nav * document.has_contents}{''.join(parts)}</main>\n</body>\n</html>\n"
    ).encode()


def table_html(table: Table) -> str:
    """For pasting into Word or Excel, which read only the styles that are on each cell."""
    numeric = numeric_columns(table)

    def cell(tag: str, content: Cell, place: int, bold: bool) -> str:
        style = "border:0.5pt solid #b8bfc9;padding:2pt 5pt;vertical-align:top"
        style += f";text-align:{'right' if place in numeric else 'left'}"
        style += ";font-weight:bold" if bold else ""
        if isinstance(content, str):
            # Excel's text format, under which it neither runs "=2+5" nor makes a date of "1-2".
            style += ";mso-number-format:'\\@'"
            # LibreOffice's way of saying the same.
            as_text = ' sdnum="1033;0;@"' if would_run(content) else ""
            return f'<{tag} style="{style}"{as_text}>{_text(content)}</{tag}>'
        return f'<{tag} style="{style}">{_text(str(content).replace("−", "-"))}</{tag}>'

    header = "".join(cell("th", name, place, True) for place, name in enumerate(table.header))
    rows = "".join(
        f"<tr>{''.join(cell('td', c, i, row.emphasised) for i, c in enumerate(row.cells))}</tr>"
        for row in table.rows
    )
    return (
        '<meta charset="utf-8"><table style="border-collapse:collapse">'
        f"<thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>"
    )


def _text(text: str) -> str:
    return escape(for_reading(text), quote=False).replace("\n", "<br>")


def _block(block: Block, deeper: int = 1) -> str:
    if isinstance(block, Heading):
        tag = f"h{block.level + deeper}"
        return f"<{tag}>{_text(block.text)}</{tag}>\n"
    if isinstance(block, Paragraph):
        return f'<p class="{block.tone}">{_text(block.text)}</p>\n'
    if isinstance(block, Bullets):
        return f"<ul>{''.join(f'<li>{_text(item)}</li>' for item in block.items)}</ul>\n"
    if isinstance(block, Table):
        return _table(block)
    picture = drawing_svg(draw(block), block.title, block.description)
    # Inside HTML an SVG needs no namespace, and the file then holds no address at all.
    picture = picture.replace(' xmlns="http://www.w3.org/2000/svg"', "", 1)
    return f"<figure><figcaption>{_text(block.title)}</figcaption>\n{picture}</figure>\n"


def _table(table: Table) -> str:
    numeric = numeric_columns(table)
    sides = [' class="figure"' if place in numeric else "" for place in range(len(table.header))]
    header = "".join(
        f'<th scope="col"{side}>{_text(name)}</th>'
        for name, side in zip(table.header, sides, strict=True)
    )
    rows = []
    for row in table.rows:
        cells = "".join(f"<td{s}>{_cell(c)}</td>" for c, s in zip(row.cells, sides, strict=False))
        looks = ' class="emphasised"' * row.emphasised + f' bgcolor="{WORSE_WASH}"' * row.worse
        rows.append(f"<tr{looks}>{cells}</tr>")
    body = "\n".join(rows)
    caption = f"<caption>{_text(table.title)}</caption>\n" if table.title else ""
    note = f'<p class="note">{_text(table.note)}</p>\n' if table.note else ""
    return (
        f'<div class="table"><table>\n{caption}'
        f"<thead><tr>{header}</tr></thead>\n<tbody>\n{body}\n</tbody></table></div>\n{note}"
    )


def _cell(cell: Cell) -> str:
    text, interval = cell_parts(cell)
    return _text(text) + (f" <small>{_text(interval)}</small>" if interval else "")
