"""Horizontal bars, with each value spelled out at the right."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby

from fairdesk.report.blocks import Bar, BarChart
from fairdesk.report.charts.parts import (
    GRID,
    INK,
    LEADING,
    MUTED,
    SIZE,
    WIDTH,
    Scale,
    axis_title,
    legend,
    scale_for,
    text_lines,
)
from fairdesk.report.drawing import Box, Drawing, Path, Shape, Text
from fairdesk.report.lettering import text_width, wrap
from fairdesk.report.numbers import Number

# Far enough apart in lightness to tell in grey, and light enough to show an interval.
FILLS = ("#4f81b8", "#f6d5a5", "#9fb0a0", "#ffffff")
PLAIN_FILL = "#b4cbe5"
STEP_FILL = "#d9dde3"
BAR = 11.0
GAP = 6.0
WIDEST_LABEL = 0.38 * WIDTH
WIDEST_VALUE = 0.22 * WIDTH

Across = Callable[[float], float]


def draw_bars(chart: BarChart) -> Drawing:
    series = list(dict.fromkeys(bar.series for bar in chart.bars))
    # With more series than fills, each bar is named instead.
    keyed = 1 < len(series) <= len(FILLS)
    rows = _rows(chart.bars, keyed, named=len(series) > len(FILLS))
    labels = [wrap(label, WIDEST_LABEL, SIZE, bold=True) for label, _ in rows]
    left = max((text_width(line, SIZE, True) for lines in labels for line in lines), default=0) + 8
    values = (line for bar in chart.bars for line in _value_lines(bar, chart))
    right = WIDTH - max((text_width(line, SIZE, True) for line in values), default=0) - 12
    scale = _scale(chart, right - left)
    left = max(left, text_width(scale.labels[0], SIZE) / 2)
    right = min(right, WIDTH - text_width(scale.labels[-1], SIZE) / 2)

    def across(value: float) -> float:
        return left + scale.share(value) * (right - left)

    keys = [(name, [_bar(0, 18, 0, fill)]) for name, fill in zip(series, FILLS, strict=False)]
    shapes, top = legend(keys if keyed else [], 0)
    marks = [(label, across(value)) for label, value in chart.marks if math.isfinite(value)]
    mark_labels, top = _mark_labels(marks, top)
    y = top + GAP / 2
    for lines, (_, bars) in zip(labels, rows, strict=True):
        heights = [max(BAR + 1, len(_value_lines(bar, chart)) * LEADING) for bar in bars]
        height = max(sum(heights), len(lines) * LEADING)
        bold = any(bar.emphasised for bar in bars)
        label_top = y + (height - len(lines) * LEADING) / 2
        shapes += text_lines(lines, left - 8, label_top, anchor="end", bold=bold)
        edge = y + (height - sum(heights)) / 2
        for bar, own in zip(bars, heights, strict=True):
            plain = FILLS[0] if bar.emphasised else PLAIN_FILL
            fill = FILLS[series.index(bar.series)] if keyed else plain
            if chart.is_step(bar) and bar.value is not None:
                fill, reach = STEP_FILL, height + GAP - BAR / 2
                shapes += _joins(bar, chart, across, edge + own / 2, reach)
            shapes += _bar_shapes(bar, chart, across, edge + own / 2, fill)
            edge += own
        y += height + GAP
    title = wrap(axis_title(chart.axis, chart.style), right - left, SIZE)
    return Drawing(
        WIDTH,
        y + 4 + (1 + len(title)) * LEADING,
        (
            *(Path(((across(t), top), (across(t), y)), GRID, 0.6) for t in scale.ticks),
            *shapes,
            Path(((across(0), top), (across(0), y)), MUTED, 0.8),
            *(Path(((x, top), (x, y)), INK, 0.9, dashed=True) for _, x in marks),
            *mark_labels,
            *(
                Text(across(tick), y + 2 + LEADING / 2, label, SIZE, "middle", MUTED)
                for tick, label in zip(scale.ticks, scale.labels, strict=True)
            ),
            *text_lines(title, (left + right) / 2, y + 3 + LEADING, anchor="middle", colour=MUTED),
        ),
    )


def _rows(bars: Sequence[Bar], keyed: bool, named: bool) -> list[tuple[str, list[Bar]]]:
    if not keyed:
        return [(f"{bar.label}, {bar.series}" if named else bar.label, [bar]) for bar in bars]
    order = list(dict.fromkeys(bar.label for bar in bars))
    together = sorted(bars, key=lambda bar: order.index(bar.label))
    return [(label, list(own)) for label, own in groupby(together, lambda bar: bar.label)]


def _scale(chart: BarChart, room: float) -> Scale:
    values = [0.0, *(value for _, value in chart.marks)]
    for bar in chart.bars:
        values += [] if bar.value is None else [chart.start(bar) + bar.value, *(bar.interval or ())]
    for steps in (6, 4, 2, 1):
        scale = scale_for(values, chart.style, steps)
        widest = max(text_width(label, SIZE) for label in scale.labels)
        if (widest + 8) * (len(scale.ticks) - 1) <= room:
            break
    return scale


def _value_lines(bar: Bar, chart: BarChart) -> list[str]:
    text = bar.text or str(Number(bar.value, chart.style, blank=bar.blank))
    return wrap(text, WIDEST_VALUE, SIZE, True)


def _bar(start: float, end: float, y: float, fill: str) -> Box:
    return Box(min(start, end), y - BAR / 2, abs(end - start), BAR, fill, "#33475f", 0.5)


def _bar_shapes(bar: Bar, chart: BarChart, across: Across, y: float, fill: str) -> list[Shape]:
    lines = _value_lines(bar, chart)
    top = y - len(lines) * LEADING / 2
    if bar.value is None or math.isnan(bar.value):
        return text_lines(lines, WIDTH, top, anchor="end", colour=MUTED)
    shapes = text_lines(lines, WIDTH, top, anchor="end", bold=bar.emphasised)
    shapes.append(_bar(across(chart.start(bar)), across(chart.start(bar) + bar.value), y, fill))
    if bar.interval and not any(map(math.isnan, bar.interval)):
        shapes.append(Path(tuple((across(end), y) for end in bar.interval), INK, 0.9))
        for x in (across(end) for end in bar.interval if math.isfinite(end)):
            shapes.append(Path(((x, y - 2.5), (x, y + 2.5)), INK, 0.9))
    return shapes


def _joins(bar: Bar, chart: BarChart, across: Across, y: float, reach: float) -> list[Shape]:
    """Thin lines from a step's ends to the bars above and below it."""
    start = chart.start(bar)
    ends = ((across(start), y - reach), (across(start + (bar.value or 0)), y + reach))
    return [Path(((x, y), (x, end)), MUTED, 0.5) for x, end in ends]


def _mark_labels(marks: Sequence[tuple[str, float]], top: float) -> tuple[list[Shape], float]:
    """Each label has lines of its own, so that none can overlap another."""
    shapes: list[Shape] = []
    for label, x in marks:
        lines = wrap(label, WIDTH / 2, SIZE)
        half = max(text_width(line, SIZE) for line in lines) / 2
        shapes += text_lines(lines, min(max(x, half), WIDTH - half), top, anchor="middle")
        top += len(lines) * LEADING + 1
    return shapes, top
