"""Draws any chart from its data: first as plain shapes, then as SVG or PNG."""

from dataclasses import replace

from fairdesk.report.blocks import (
    BarChart,
    Chart,
    CurveChart,
    ExpansionChart,
    LineChart,
    ScatterChart,
    TrendChart,
)
from fairdesk.report.charts.bars import draw_bars
from fairdesk.report.charts.expansion import draw_expansion
from fairdesk.report.charts.lines import draw_curves, draw_lines, draw_trend
from fairdesk.report.charts.parts import MUTED, WIDTH, text_lines
from fairdesk.report.charts.scatter import draw_scatter
from fairdesk.report.charts.svg import drawing_svg
from fairdesk.report.drawing import Box, Drawing, moved
from fairdesk.report.lettering import wrap
from fairdesk.report.typesetting import drawing_png

MARGIN = 12
TEXT_SIZE = TITLE_SIZE = 11
SOURCE_SIZE = 7.5


def draw(chart: Chart, width: float = WIDTH) -> Drawing:
    """The chart over its source line. The window and the reports set its title as text."""
    drawing = _body(chart, width)
    if not (chart.note or chart.source):
        return drawing
    room, top = max(drawing.width, WIDTH / 2), drawing.height + 4
    lines = wrap(f"{chart.note}\n{chart.source}".strip(), room, SOURCE_SIZE)
    source = text_lines(lines, 0, top, SOURCE_SIZE, colour=MUTED)
    height = top + len(lines) * SOURCE_SIZE * 1.3
    return replace(drawing, width=room, height=height, shapes=(*drawing.shapes, *source))


def _body(chart: Chart, width: float) -> Drawing:
    if isinstance(chart, ExpansionChart):
        return draw_expansion(chart)
    if isinstance(chart, TrendChart):
        return draw_trend(chart, width)
    if isinstance(chart, CurveChart):
        return draw_curves(chart, width)
    if isinstance(chart, BarChart):
        return draw_bars(chart, width)
    if isinstance(chart, ScatterChart):
        return draw_scatter(chart, width)
    return draw_lines(chart, width) if isinstance(chart, LineChart) else chart.drawing


def chart_svg(chart: Chart, width: float = WIDTH) -> str:
    """The chart under its title, as a file of its own."""
    return drawing_svg(framed(chart, width), chart.title, chart.description)


def chart_png(chart: Chart, width: float = WIDTH) -> bytes:
    """The chart under its title, sharp enough to print."""
    return drawing_png(framed(chart, width))


def framed(chart: Chart, room: float = WIDTH, above: str = "") -> Drawing:
    """On white, under its title and any text `above` that."""
    drawing = draw(chart, room)
    width = max(drawing.width, WIDTH / 2)
    text = wrap(above, width, TEXT_SIZE) if above else []
    start = MARGIN + len(text) * TEXT_SIZE * 1.3 + 16 * bool(text)
    title = wrap(chart.title, width, TITLE_SIZE, bold=True)
    top = start + len(title) * TITLE_SIZE * 1.3 + 8
    outer = (width + 2 * MARGIN, top + drawing.height + MARGIN)
    shapes = (
        Box(0, 0, *outer, fill="#ffffff"),
        *text_lines(text, MARGIN, MARGIN, TEXT_SIZE),
        *text_lines(title, MARGIN, start, TITLE_SIZE, bold=True),
        *(moved(shape, MARGIN, top) for shape in drawing.shapes),
    )
    return Drawing(*outer, shapes)
