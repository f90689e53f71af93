"""A rule drawn with each condition kept or stripped, beside how often it is then right."""

from collections.abc import Sequence

from fairdesk.report.blocks import Bar, ExpansionChart
from fairdesk.report.charts.parts import GRID, INK, MUTED, WIDTH, text_lines
from fairdesk.report.drawing import WORSE, WORSE_WASH, Box, Drawing, Path, Shape, Text
from fairdesk.report.lettering import text_width, wrap
from fairdesk.report.numbers import Number, spell

SIZE, TAG_SIZE = 9.5, 8.0
LEADING = SIZE * 1.3
KEPT_FILL, KEPT_EDGE, STRIPPED_EDGE = "#dbe8f7", "#2f5f95", "#8a93a0"
BAR_FILL, LOST_FILL, LOST_INK = "#5b8fc9", WORSE_WASH, WORSE
CHIPS_WIDTH, PER_LINE, GAP, PADDING = 300.0, 3, 5.0, 4.0
BAR_LEFT, BAR_HEIGHT = CHIPS_WIDTH + 16, 15.0
BAR_WIDTH = WIDTH - BAR_LEFT


def draw_expansion(chart: ExpansionChart) -> Drawing:
    heading = wrap(chart.axis, BAR_WIDTH, SIZE)
    shapes = text_lines(heading, BAR_LEFT, 0, SIZE, colour=MUTED)
    # The first caption stands beside the bars' heading.
    y, marks = (len(heading) - 1) * LEADING, list[Shape]()
    for place, (bar, kept) in enumerate(zip(chart.bars, chart.kept, strict=True)):
        if place:
            shapes.append(Path(((0, y + 6), (WIDTH, y + 6)), GRID, 0.6))
            y += 10
        caption = wrap(bar.label, WIDTH if place else CHIPS_WIDTH, SIZE, bold=True)
        shapes += text_lines(caption, 0, y, SIZE, bold=True)
        top = y + len(caption) * LEADING + 3
        chips, y = _chips(chart, kept, top)
        shapes += [*chips, *_bar(bar, chart.bars[0], top)]
        for _, value in chart.marks:
            x = _across(value)
            marks.append(Path(((x, top + LEADING), (x, top + LEADING + BAR_HEIGHT + 5)), INK, 1.2))
        y = max(y, top + LEADING + BAR_HEIGHT + 5)
    for label, value in chart.marks:
        lines = wrap(label, WIDTH / 2, SIZE)
        half = max(text_width(line, SIZE) for line in lines) / 2
        x = _across(value)
        marks.append(Path(((x, top + LEADING), (x, y + 2)), INK, 1.2))
        marks += text_lines(lines, min(x, WIDTH - half), y + 2, SIZE, "middle")
        y += 2 + len(lines) * LEADING
    return Drawing(WIDTH, y + 2, (*shapes, *marks))


def _chips(chart: ExpansionChart, kept: Sequence[bool], top: float) -> tuple[list[Shape], float]:
    across = min(len(kept), PER_LINE)
    width = (CHIPS_WIDTH - GAP * (across - 1)) / across
    texts = [wrap(text, width - 2 * PADDING, SIZE) for text in chart.conditions]
    shapes: list[Shape] = []
    for start in range(0, len(kept), across):
        height = (max(map(len, texts[start : start + across])) + 1) * LEADING + PADDING
        for place in range(start, min(start + across, len(kept))):
            x, stays = (place - start) * (width + GAP), kept[place]
            fill, edge = (KEPT_FILL, KEPT_EDGE) if stays else ("#ffffff", STRIPPED_EDGE)
            stripped = (chart.own_tags and chart.own_tags[place]) or chart.tags[1]
            tag, ink = (chart.tags[0], KEPT_EDGE) if stays else (stripped, MUTED)
            shapes += [
                Box(x + 0.5, top, width, height, fill, edge, radius=4, dashed=not stays),
                Text(x + PADDING, top + 2 + LEADING / 2, tag, TAG_SIZE, colour=ink, bold=True),
                *text_lines(
                    texts[place], x + PADDING, top + LEADING, SIZE, colour=INK if stays else MUTED
                ),
            ]
        top += height + GAP
    return shapes, top - GAP


def _bar(bar: Bar, first: Bar, top: float) -> list[Shape]:
    """What it has lost against the first bar is filled in beside it."""
    text = bar.text or str(Number(bar.value, "percent", blank=bar.blank))
    middle, y = top + LEADING / 2, top + LEADING + 2
    shapes: list[Shape] = [Text(BAR_LEFT, middle, text, SIZE, bold=True)]
    if bar.value is None:
        return shapes
    shapes.append(Box(BAR_LEFT, y, BAR_WIDTH, BAR_HEIGHT, "#f1f3f6"))
    shapes.append(Box(BAR_LEFT, y, _across(bar.value) - BAR_LEFT, BAR_HEIGHT, BAR_FILL))
    # From the figures as printed, so that the three add up.
    fall = round(first.value or 0, 3) - round(bar.value, 3)
    if fall > 0 and not (bar.text or first.text):
        lost = Box(_across(bar.value), y, fall * BAR_WIDTH, BAR_HEIGHT, LOST_FILL, LOST_INK, 0.6)
        shapes += [lost, Text(WIDTH, middle, spell(-fall, "points"), SIZE, "end", LOST_INK, True)]
    return shapes


def _across(share: float) -> float:
    return BAR_LEFT + min(max(share, 0), 1) * BAR_WIDTH
