"""Lines that differ in marker and dash as well as in colour."""

import math
from collections.abc import Sequence
from itertools import groupby

from fairdesk.report.blocks import Bar, CurveChart, Line, LineChart, TrendChart
from fairdesk.report.charts.parts import (
    INK,
    LEADING,
    SIZE,
    WIDTH,
    Key,
    interval_key,
    text_lines,
    widest,
)
from fairdesk.report.charts.plane import Axis, Plane
from fairdesk.report.drawing import WORSE, Drawing, Path, Point, Shape
from fairdesk.report.lettering import wrap
from fairdesk.report.messages import name as as_name
from fairdesk.report.messages import say
from fairdesk.report.numbers import spell

# None is near WORSE.
COLOURS = ("#1f4e85", "#3d9bd1", "#5a6472", "#8b3a8f", "#0e8394", "#1c2430", "#7d7fd6")
# The corners and the turn of a circle, a square, a triangle and a diamond.
MARKERS = ((16, 0.0), (4, math.pi / 4), (3, -math.pi / 2), (4, 0.0))
PLOT_HEIGHT = 160
MOST_MARKERS = 12
_NO_INTERVAL = (math.nan, math.nan)


def draw_lines(chart: LineChart, width: float = WIDTH) -> Drawing:
    x = Axis(chart.x_axis, chart.x_style, [x for line in chart.lines for x in line.x])
    y = Axis(chart.y_axis, chart.y_style, _heights(chart.lines))
    plane = Plane(x, y, _keys(chart.lines), width, PLOT_HEIGHT)
    return plane.drawing(_lines(chart.lines, plane))


def draw_trend(chart: TrendChart, width: float = WIDTH) -> Drawing:
    periods = list(dict.fromkeys(bar.label for bar in chart.bars))
    series = list(dict.fromkeys(bar.series for bar in chart.bars))
    lines = []
    for place, name in enumerate(series):
        own = {bar.label: bar for bar in chart.bars if bar.series == name}
        # Set a little apart, so that the intervals of one period do not hide each other.
        aside = (place - (len(series) - 1) / 2) * min(0.012 * len(periods), 0.5 / len(series))
        xs = [at + aside for at in range(len(periods))]
        lines.append(_line_of(name, xs, [own.get(period) for period in periods]))
    x = Axis(chart.x_axis, "count", (), periods)
    plane = _plane(chart, x, lines, width)
    return plane.drawing([*_levels(chart, plane), *_lines(lines, plane, len(periods))])


def draw_curves(chart: CurveChart, width: float = WIDTH) -> Drawing:
    lines = []
    for name in dict.fromkeys(bar.series for bar in chart.bars):
        own = sorted((bar for bar in chart.bars if bar.series == name), key=lambda bar: bar.at)
        lines.append(_line_of(name, [bar.at for bar in own], own))
    places = [bar.at for bar in chart.bars]
    if chart.marker is None:
        plane = _plane(chart, Axis(chart.x_axis, chart.x_style, places), lines, width)
        return plane.drawing([*_levels(chart, plane), *_lines(lines, plane)])
    text = f"{chart.marker_label}: {spell(chart.marker, chart.x_style)}".removeprefix(": ")
    label = wrap(text, width * 0.9, SIZE, bold=True)
    x = Axis(chart.x_axis, chart.x_style, [*places, chart.marker])
    plane = _plane(chart, x, lines, width, len(label) * LEADING + 4)
    frame, half = plane.frame, widest(label, bold=True) / 2
    across, top = frame.at(chart.marker, 0)[0], frame.top - 8 - len(label) * LEADING
    handle = ((across - 4, frame.top - 7), (across + 4, frame.top - 7), (across, frame.top))
    marker = [
        Path(((across, frame.top), (across, frame.bottom)), INK, 1.2),
        Path(handle, None, fill=INK),
        *text_lines(label, min(max(across, half), width - half), top, anchor="middle", bold=True),
    ]
    return plane.drawing([*_levels(chart, plane), *_lines(lines, plane), *marker])


def _line_of(name: str, xs: Sequence[float], bars: Sequence[Bar | None]) -> Line:
    shown = [bar if bar and bar.value is not None else None for bar in bars]
    return Line(
        name,
        tuple(xs),
        tuple(bar.value if bar and bar.value is not None else math.nan for bar in shown),
        tuple((bar and bar.interval) or _NO_INTERVAL for bar in shown),
        worse=any(shown) and all(bar.worse for bar in shown if bar),
    )


def _plane(
    chart: TrendChart | CurveChart, x: Axis, lines: Sequence[Line], width: float, above: float = 0
) -> Plane:
    keys = _keys(lines)
    for place, (label, _) in enumerate(chart.marks):
        keys.append((label, [_level(((0, 0), (19, 0)), place)]))
    for blank in dict.fromkeys(bar.blank for bar in chart.bars if bar.value is None):
        keys.append((say("Missing points: {why}", why=as_name(blank)), []))
    if any(bar.text for bar in chart.bars):
        keys.append((say("Some points are rounded"), []))
    y = Axis(chart.axis, chart.style, [*_heights(lines), *(value for _, value in chart.marks)])
    return Plane(x, y, keys, width, PLOT_HEIGHT, above)


def _level(points: tuple[Point, Point], place: int) -> Path:
    return Path(points, INK, 0.7 + 0.7 * place, dashed=True)


def _levels(chart: TrendChart | CurveChart, plane: Plane) -> list[Shape]:
    frame = plane.frame
    heights = (frame.at(0, value)[1] for _, value in chart.marks)
    return [_level(((frame.left, y), (frame.right, y)), at) for at, y in enumerate(heights)]


def _heights(lines: Sequence[Line]) -> list[float]:
    ends = (end for line in lines for interval in line.intervals for end in interval)
    return [*ends, *(y for line in lines for y in line.y)]


def _keys(lines: Sequence[Line]) -> list[Key]:
    keys: list[Key] = [
        (line.label, _strokes([[(0, 0), (19, 0)]], [(9.5, 0)], place, line.worse))
        for place, line in enumerate(lines)
        if line.label
    ]
    ranged = any(not math.isnan(low) for line in lines for low, _ in line.intervals)
    return keys + [interval_key(upright=True)] * ranged


def _colour(place: int, worse: bool) -> str:
    return WORSE if worse else COLOURS[place % len(COLOURS)]


def _lines(lines: Sequence[Line], plane: Plane, most_markers: int = MOST_MARKERS) -> list[Shape]:
    at, shapes = plane.frame.at, list[Shape]()
    for place, line in enumerate(lines):
        every = math.ceil(len(line.x) / max(most_markers, 1)) or 1
        for x, (low, high) in list(zip(line.x, line.intervals, strict=False))[::every]:
            if not math.isnan(low) and not math.isnan(high):
                shapes.append(Path((at(x, low), at(x, high)), _colour(place, line.worse), 0.7))
        # A missing value breaks the line: to join across it would show what is not known.
        pairs = groupby(zip(line.x, line.y, strict=True), lambda pair: math.isfinite(sum(pair)))
        runs = [[at(*pair) for pair in run] for known, run in pairs if known]
        marked = [point for run in runs for point in run[::every]]
        shapes += _strokes(runs, marked, place, line.worse)
    return shapes


def _strokes(runs: list[list[Point]], marked: list[Point], place: int, worse: bool) -> list[Shape]:
    colour = _colour(place, worse)
    corners, turn = MARKERS[place % len(MARKERS)]
    lap = place // len(MARKERS)
    radius = 2.6 if corners > 4 else 3.4
    angles = [turn + 2 * math.pi * corner / corners for corner in range(corners)]
    thickness, dashed = 2 if worse else 1.3, lap in (1, 2)
    shapes: list[Shape] = [Path(tuple(run), colour, thickness, dashed=dashed) for run in runs]
    for x, y in marked:
        outline = tuple((x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles)
        shapes.append(Path(outline, colour, 0.9, "#ffffff" if lap % 2 else colour))
    return shapes
