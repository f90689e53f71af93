"""Draws any chart from its data: first as plain shapes, then as SVG or PNG."""

from fairdesk.report.blocks import BarChart, Chart, ExpansionChart, LineChart
from fairdesk.report.charts.bars import draw_bars
from fairdesk.report.charts.expansion import draw_expansion
from fairdesk.report.charts.lines import draw_lines
from fairdesk.report.charts.parts import WIDTH, text_lines
from fairdesk.report.charts.svg import drawing_svg
from fairdesk.report.drawing import Box, Drawing, moved
from fairdesk.report.lettering import wrap
from fairdesk.report.typesetting import drawing_png

MARGIN = 12
TITLE_SIZE = 11


def draw(chart: Chart) -> Drawing:
    """The chart without its title, which a report sets as text."""
    if isinstance(chart, ExpansionChart):
        return draw_expansion(chart)
    if isinstance(chart, BarChart):
        return draw_bars(chart)
    return draw_lines(chart) if isinstance(chart, LineChart) else chart.drawing


def chart_svg(chart: Chart) -> str:
    """The chart under its title, as a file of its own."""
    return drawing_svg(_framed(chart), chart.title, chart.description)


def bare_svg(chart: Chart) -> str:
    """On its own white ground, for a page that sets the title itself."""
    drawing, edge = draw(chart), MARGIN / 2
    outer = (drawing.width + 2 * edge, drawing.height + 2 * edge)
    shapes = (Box(0, 0, *outer, "#ffffff"), *(moved(each, edge, edge) for each in drawing.shapes))
    return drawing_svg(Drawing(*outer, shapes), chart.title, chart.description)


def chart_png(chart: Chart) -> bytes:
    """The chart under its title, sharp enough to print."""
    return drawing_png(_framed(chart))


def _framed(chart: Chart) -> Drawing:
    drawing = draw(chart)
    width = max(drawing.width, WIDTH / 2)
    title = wrap(chart.title, width, TITLE_SIZE, bold=True)
    top = MARGIN + len(title) * TITLE_SIZE * 1.3 + 8
    outer = (width + 2 * MARGIN, top + drawing.height + MARGIN)
    shapes = (
        Box(0, 0, *outer, fill="#ffffff"),
        *text_lines(title, MARGIN, MARGIN, TITLE_SIZE, bold=True),
        *(moved(shape, MARGIN, top) for shape in drawing.shapes),
    )
    return Drawing(*outer, shapes)
