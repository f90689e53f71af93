"""A row for each value: a bar or a dot, with its figure at the value and clear of lines."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from fairdesk.report.blocks import Bar, BarChart, DotChart, Waterfall
from fairdesk.report.charts.clearing import cleared
from fairdesk.report.charts.parts import (
    GRID,
    INK,
    LEADING,
    MUTED,
    SIZE,
    WIDTH,
    Key,
    Scale,
    axis_title,
    fitted_scale,
    interval_key,
    legend,
    text_lines,
    whisker,
    widest,
)
from fairdesk.report.drawing import WORSE, Box, Dots, Drawing, Path, Shape, Text
from fairdesk.report.lettering import wrap
from fairdesk.report.messages import say
from fairdesk.report.numbers import Number

# Far enough apart in lightness to tell in grey, from each other and from WORSE.
FILLS = ("#5b8fc9", "#c3d3e6", "#9fb0a0", "#ffffff")
PLAIN_FILL = "#b4cbe5"
STEP_FILL = "#d9dde3"
EDGE = "#33475f"
BAR = 10.0
DOT = 3.0
GAP = 5.0
# Between a bar's end and its figure, and the depth that an interval adds to a row.
BESIDE = 3.0
UNDER = 6.0

Across = Callable[[float], float]
Rows = list[tuple[str, list[Bar]]]


@dataclass(frozen=True)
class _Entry:
    bar: Bar
    # None where there is nothing to draw.
    value: float | None
    lines: list[str]
    fill: str
    worse: bool
    # Where it begins: at zero, unless it is a step.
    start: float
    is_step: bool

    @property
    def end(self) -> float:
        return self.start + (self.value or 0)

    @property
    def figure_at(self) -> float:
        """A step's figure is always to its right, so that the figures read down the stairs."""
        return max(self.start, self.end) if self.is_step else self.end

    @property
    def reads_left(self) -> bool:
        return not self.is_step and (self.value or 0) < 0


def draw_bars(chart: BarChart, width: float = WIDTH) -> Drawing:
    dotted = isinstance(chart, DotChart)
    series = list(dict.fromkeys(bar.series for bar in chart.bars))
    # With more series than fills, each bar is named instead.
    keyed = 1 < len(series) <= len(FILLS)
    fills = _series_fills(chart, series) if keyed else {}
    rows = _rows(chart, series, keyed)
    entries = [[_entry(bar, chart, fills, width) for bar in bars] for _, bars in rows]
    every = [entry for own in entries for entry in own]
    labels = [wrap(label, 0.36 * width, SIZE, bold=True) for label, _ in rows]
    side = widest((line for lines in labels for line in lines), bold=True) + 8
    scale, left, right = _axis(chart, every, side, width)

    def across(value: float) -> float:
        return left + scale.share(value) * (right - left)

    shapes, top = legend(_keys(chart, every, fills), 0, width)
    marks = [(label, across(value)) for label, value in chart.marks if math.isfinite(value)]
    guides: list[Path] = []
    starts = []
    for label, x in marks:
        lines = wrap(label, width / 2, SIZE)
        half = widest(lines) / 2
        shapes += text_lines(lines, min(max(x, half), width - half), top, anchor="middle")
        top += len(lines) * LEADING + 1
        starts.append(top)
    y, bands, middles = top + GAP / 2, [], []
    under = DOT * 2 + 1 if dotted else UNDER * any(bar.interval for bar in chart.bars)
    for lines, (label, bars), own in zip(labels, rows, entries, strict=True):
        heights = [len(entry.lines) * LEADING + under for entry in own]
        height = max(sum(heights), len(lines) * LEADING + under)
        # Level with the bar or the dot, where there is one line of each.
        label_top = y + (height - len(lines) * LEADING + (under if dotted else -under)) / 2
        bold = any(bar.emphasised for bar in bars)
        shapes += text_lines(lines, side - 8, label_top + 2 * dotted, anchor="end", bold=bold)
        edge = y + (height - sum(heights)) / 2
        for entry, depth in zip(own, heights, strict=True):
            shapes += _dot(entry, across, edge, left) if dotted else _bar(entry, across, edge)
            middles.append(edge + (depth - under) / 2)
            edge += depth
        bands.append((bars[0].label if not keyed else label, y - GAP / 2, y + height + GAP / 2))
        y += height + GAP
    if isinstance(chart, Waterfall):
        for entry, (above, below) in zip(every, pairwise(middles), strict=False):
            x = across(entry.end)
            guides.append(Path(((x, above + BAR / 2), (x, below - BAR / 2)), MUTED, 0.6))
    if scale.ticks[0] <= 0 <= scale.ticks[-1]:
        guides.append(Path(((across(0), top), (across(0), y)), MUTED, 0.8))
    for (_, x), start in zip(marks, starts, strict=True):
        guides.append(Path(((x, start), (x, y)), INK, 0.9, dashed=True))
    for tick, label in zip(scale.ticks, scale.labels, strict=True):
        shapes.append(Text(across(tick), y + 2 + LEADING / 2, label, SIZE, "middle", MUTED))
    middle = (side + width) / 2
    title = wrap(axis_title(chart.axis, chart.style), width - side, SIZE)
    shapes += text_lines(title, middle, y + 3 + LEADING, anchor="middle", colour=MUTED)
    grid = [Path(((across(t), top), (across(t), y)), GRID, 0.6) for t in scale.ticks]
    drawn = (*cleared(grid, shapes), *shapes, *cleared(guides, shapes))
    return Drawing(width, y + 4 + (1 + len(title)) * LEADING, drawn, tuple(bands))


def _known(bar: Bar) -> float | None:
    return None if bar.value is None or math.isnan(bar.value) else bar.value


def _rows(chart: BarChart, series: Sequence[str], keyed: bool) -> Rows:
    """Sorted here, after privacy has acted, so that a withheld bar's place tells nothing."""
    together: dict[object, list[Bar]] = {}
    for place, bar in enumerate(chart.bars):
        together.setdefault(bar.label if len(series) > 1 else place, []).append(bar)
    groups = [sorted(own, key=lambda bar: series.index(bar.series)) for own in together.values()]

    def rank(own: list[Bar]) -> tuple[bool, float, str]:
        value = _known(own[0]) if own[0].series == series[0] else None
        return value is None, -(value or 0), own[0].label

    if not (chart.keep_order or isinstance(chart, Waterfall)):
        groups.sort(key=rank)
    if keyed or len(series) == 1:
        return [(own[0].label, own) for own in groups]
    return [(f"{bar.label}, {bar.series}", [bar]) for own in groups for bar in own]


def _series_fills(chart: BarChart, series: Sequence[str]) -> dict[str, str]:
    """The legend must stay true, so WORSE goes to a whole series, and to one at most."""
    drawn = [bar for bar in chart.bars if _known(bar) is not None]
    worse = {bar.series for bar in drawn} - {bar.series for bar in drawn if not bar.worse}
    fills = dict(zip(series, FILLS, strict=False))
    return fills | dict.fromkeys(worse, WORSE) if len(worse) == 1 else fills


def _entry(bar: Bar, chart: BarChart, fills: dict[str, str], width: float) -> _Entry:
    value, worse = _known(bar), chart.is_worse(bar)
    text = bar.text or str(Number(bar.value, chart.style, blank=bar.blank, places=chart.places))
    marked = FILLS[0] if bar.emphasised else PLAIN_FILL
    fill = fills.get(bar.series) or (WORSE if worse else marked)
    lines, is_step = wrap(text, 0.2 * width, SIZE, True), chart.is_step(bar)
    return _Entry(
        bar, value, lines, STEP_FILL if is_step else fill, worse, chart.start(bar), is_step
    )


def _axis(
    chart: BarChart, entries: Sequence[_Entry], side: float, width: float
) -> tuple[Scale, float, float]:
    """The scale and its two ends, which leave room for the figures that stick out."""
    dotted = isinstance(chart, DotChart)
    values = [value for _, value in chart.marks] + ([] if dotted else [0.0])
    # Where each figure stands, and how far it reaches to the left and to the right.
    reaches = []
    for entry in entries:
        room = widest(entry.lines, bold=True) + BESIDE
        if entry.value is None:
            reaches.append((-math.inf if dotted else entry.start, 0.0, room))
            continue
        values += [entry.end, *(entry.bar.interval or ())]
        sides = (room / 2, room / 2) if dotted else (room, 0) if entry.reads_left else (0, room)
        reaches.append((entry.figure_at, sides[0], sides[1]))
    most = [max((reach[place] for reach in reaches), default=0) for place in (1, 2)]
    least = max(width - side - sum(most), 1)
    scale = fitted_scale(values, chart.style, least)
    before = max((out - scale.share(at) * least for at, out, _ in reaches), default=0)
    after = max((out - (1 - scale.share(at)) * least for at, _, out in reaches), default=0)
    left = max(side + max(before, 0), widest(scale.labels[:1]) / 2)
    return scale, left, width - max(after, widest(scale.labels[-1:]) / 2, DOT + 1)


def _keys(chart: BarChart, entries: Sequence[_Entry], fills: dict[str, str]) -> list[Key]:
    def sign(fill: str) -> list[Shape]:
        if isinstance(chart, DotChart):
            return [Dots(((12, 0),), EDGE, 0.6, fill, radius=DOT)]
        return [Box(6, -BAR / 2, 12, BAR, fill, EDGE, 0.5)]

    keys: list[Key] = [(name, sign(fill)) for name, fill in fills.items()]
    if not fills and any(entry.worse for entry in entries):
        keys.append((chart.worse_label or say("Worse off"), sign(WORSE)))
    if isinstance(chart, DotChart) and chart.marked_label:
        keys.append((chart.marked_label, sign(FILLS[0])))
    return keys + [interval_key()] * any(entry.bar.interval for entry in entries)


def _figure(entry: _Entry, x: float, top: float, centred: bool = False) -> list[Shape]:
    if entry.value is None:
        return text_lines(entry.lines, x + BESIDE, top, colour=MUTED)
    colour, bold = WORSE if entry.worse else INK, entry.bar.emphasised or entry.worse
    if centred:
        return text_lines(entry.lines, x, top, SIZE, "middle", colour, bold)
    if entry.reads_left:
        return text_lines(entry.lines, x - BESIDE, top, SIZE, "end", colour, bold)
    return text_lines(entry.lines, x + BESIDE, top, SIZE, "start", colour, bold)


def _bar(entry: _Entry, across: Across, top: float) -> list[Shape]:
    zero, end = across(entry.start), across(entry.end)
    shapes, depth = _figure(entry, across(entry.figure_at), top), len(entry.lines) * LEADING
    if entry.value is None:
        return shapes
    shapes.append(
        Box(min(zero, end), top + (depth - BAR) / 2, abs(end - zero), BAR, entry.fill, EDGE, 0.5)
    )
    return shapes + whisker(entry.bar.interval, across, top + depth + 2)


def _dot(entry: _Entry, across: Across, top: float, left: float) -> list[Shape]:
    if entry.value is None:
        return _figure(entry, left, top + DOT * 2 + 3)
    x, y = across(entry.value), top + len(entry.lines) * LEADING + DOT + 0.5
    marked = entry.worse or entry.bar.emphasised
    return [
        *_figure(entry, x, top, centred=True),
        *whisker(entry.bar.interval, across, y),
        Dots(((x, y),), EDGE, 0.6, entry.fill, radius=DOT if marked else DOT - 0.6),
    ]
