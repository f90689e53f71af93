"""Draws a report's bar or line chart with pyqtgraph."""

import html
import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QBrush, QColor, QPen
from PySide6.QtWidgets import QWidget

from fairdesk.report.blocks import Bar, BarChart, LineChart
from fairdesk.report.numbers import Style, spell
from fairdesk.ui.theme import theme

# A second signal beside colour, for each series in turn.
_PATTERNS = (Qt.BrushStyle.SolidPattern, Qt.BrushStyle.Dense4Pattern, Qt.BrushStyle.Dense2Pattern)
_PATTERN_KEYS = "█▒▓"
_SYMBOLS = ("o", "s", "t1", "d", "t", "+", "x")
_SYMBOL_KEYS = "●■▲◆▼+×"
LINE_CHART_HEIGHT = 260
MOST_BARS = 120


class Plot(pg.PlotWidget):
    def __init__(self, parent: QWidget) -> None:
        axes = {side: _StyledAxis(side) for side in ("bottom", "left")}
        super().__init__(parent, background=None, enableMenu=False, axisItems=axes)
        self._axis, self._side = axes["bottom"], axes["left"]
        self.hide()
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        # The page scrolls under the wheel, and the clicks are the parent's.
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def bar_at(self, position: QPoint, chart: BarChart) -> str | None:
        place = round(self.getViewBox().mapSceneToView(self.mapToScene(position)).y())
        labels = _labels(chart)
        return labels[place] if 0 <= place < len(labels) else None

    def draw(self, chart: BarChart | LineChart) -> None:
        self.clear()
        for axis in (self._axis, self._side):
            axis.setPen(theme.colours.rule)
            axis.setTextPen(theme.colours.text)
        if isinstance(chart, BarChart):
            self._draw_bars(chart)
        else:
            self._draw_lines(chart)

    def _draw_bars(self, chart: BarChart) -> None:
        bars, colours = chart.bars[:MOST_BARS], theme.colours
        series = list(dict.fromkeys(bar.series for bar in bars))
        sharing = {name: [b for b in bars if b.label == name] for name in _labels(chart)}
        deepest = max(map(len, sharing.values()), default=1)
        thickness = 0.74 / deepest
        for place, together in enumerate(sharing.values()):
            for depth, bar in enumerate(together):
                y = place + (depth - (len(together) - 1) / 2) * thickness
                self._draw_bar(bar, chart, y, thickness * 0.92, series)
        for _, value in (("", 0.0), *chart.marks):
            dash = Qt.PenStyle.DashLine if value else Qt.PenStyle.SolidLine
            self.addItem(pg.InfiniteLine(value, pen=self._pen(colours.muted, 1, dash)))
        self._axis.describe(chart.axis, chart.style)
        self._side.describe("", None)
        self.invertY(True)
        self.setYRange(-0.6, len(sharing) - 0.4, padding=0)
        self.fit_bars(chart)

    def _draw_bar(
        self, bar: Bar, chart: BarChart, y: float, depth: float, series: list[str]
    ) -> None:
        colours, kind = theme.colours, series.index(bar.series)
        start = chart.start(bar)
        end = start + (bar.value or 0)
        ends = _finite([start, end, *(bar.interval or ())])
        if bar.value is not None and math.isfinite(bar.value):
            highlight = bar.emphasised and len(series) == 1
            colour = QColor(colours.series[5] if highlight else _colour(kind))
            if chart.is_step(bar):
                colour = QColor(colours.series[-1])
                joins = [start, start, end, end], [y - 1 + depth / 2, y, y, y + 1 - depth / 2]
                self.addItem(pg.PlotCurveItem(*joins, pen=self._pen(colours.muted, 1)))
            brush = QBrush(colour, _PATTERNS[2 if highlight else kind % 3])
            shape = {"x0": [start], "x1": [end], "y": [y], "height": depth}
            self.addItem(pg.BarGraphItem(**shape, brush=brush, pen=pg.mkPen(colour)))
        if bar.interval and len(_finite(bar.interval)) == 2:
            (low, high), cap = bar.interval, depth / 4
            self.addItem(
                pg.PlotCurveItem(
                    [low, low, low, high, high, high],
                    [y - cap, y + cap, y, y, y - cap, y + cap],
                    pen=self._pen(colours.text, 1.3),
                )
            )
        text = pg.TextItem(_bar_text(bar, chart.style), colours.text, anchor=(0, 0.5))
        text.setPos(max(ends), y)
        self.addItem(text, ignoreBounds=True)

    def _pen(self, colour: str, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
        """pyqtgraph counts a pen's width in the screen's own pixels, however fine they are."""
        pen: QPen = pg.mkPen(colour, width=width * self.devicePixelRatioF(), style=style)
        return pen

    def fit_bars(self, chart: BarChart) -> None:
        """Give the labels what they need of the width, and leave room for the last value."""
        metrics, bars = self.fontMetrics(), chart.bars[:MOST_BARS]
        room = int(self.width() * 0.42)
        names = [self._two_lines(name, room) for name in _labels(chart)]
        side = max((metrics.size(0, name).width() for name in names), default=0) + 14
        self._side.setTicks([list(enumerate(names))])
        self._side.setWidth(side)
        ends = [chart.start(bar) + (bar.value or 0) for bar in bars]
        ends += [end for bar in bars for end in bar.interval or ()]
        reach = _finite([0.0, *ends, *(value for _, value in chart.marks)])
        low, span = min(reach), (max(reach) - min(reach)) or 1.0
        texts = (metrics.horizontalAdvance(_bar_text(bar, chart.style)) for bar in bars)
        share = min((max(texts, default=0) + 14) / max(self.width() - side, 1), 0.6)
        self.setXRange(low - 0.03 * span, low + span / (1 - share), padding=0)

    def _two_lines(self, text: str, width: int) -> str:
        metrics, words, first = self.fontMetrics(), text.split(" "), ""
        while len(text) > 28 and words:
            if metrics.horizontalAdvance(f"{first} {words[0]}") > width:
                break
            first = f"{first} {words.pop(0)}".strip()
        rest = metrics.elidedText(" ".join(words), Qt.TextElideMode.ElideMiddle, width)
        return "\n".join(filter(None, (first, rest)))

    def _draw_lines(self, chart: LineChart) -> None:
        for place, line in enumerate(chart.lines):
            colour, x = _colour(place), np.array(line.x)
            if line.intervals:
                edges = (pg.PlotCurveItem(x, edge) for edge in np.array(line.intervals).T)
                wash = QColor(colour)
                wash.setAlpha(40)
                self.addItem(pg.FillBetweenItem(*edges, brush=wash))
            self.plot(
                x,
                np.array(line.y),
                pen=self._pen(colour, 2),
                symbol=_SYMBOLS[place % len(_SYMBOLS)],
                symbolSize=7,
                symbolBrush=colour,
                symbolPen=None,
            )
        self._axis.describe(chart.x_axis, chart.x_style)
        self._side.describe(chart.y_axis, chart.y_style)
        self._side.setTicks(None)
        self._side.setWidth(76)
        self.invertY(False)
        self.enableAutoRange()


def height_of(chart: BarChart | LineChart, line: int) -> int:
    """`line` is the height of a line of text."""
    if isinstance(chart, LineChart):
        return LINE_CHART_HEIGHT
    sharing = Counter(bar.label for bar in chart.bars[:MOST_BARS])
    tall = any(len(name) > 28 for name in sharing)
    pitch = max(max(sharing.values(), default=1) * (line + 2) + 10, 2 * line + 6 if tall else 0)
    return len(sharing) * pitch + 3 * line + 10


def legend_of(chart: BarChart | LineChart) -> list[tuple[str, str, str]]:
    """Each entry's sign, colour and name."""
    if isinstance(chart, LineChart):
        return [
            (_SYMBOL_KEYS[place % len(_SYMBOLS)], _colour(place), line.label)
            for place, line in enumerate(chart.lines)
        ]
    bars, colours = chart.bars[:MOST_BARS], theme.colours
    series = dict.fromkeys(bar.series for bar in bars)
    keys = [(_PATTERN_KEYS[i % 3], _colour(i), name) for i, name in enumerate(series) if name]
    keys += [("┆", colours.muted, name) for name, _ in chart.marks]
    if any(bar.interval for bar in bars):
        keys.append(("├─┤", colours.text, "95% interval"))
    return keys


def _labels(chart: BarChart) -> list[str]:
    return list(dict.fromkeys(bar.label for bar in chart.bars[:MOST_BARS]))


class _StyledAxis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side)
        self._number_style: Style | None = None
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTextLevel=0, maxTickLevel=0, hideOverlappingLabels=False)

    def describe(self, title: str, style: Style | None) -> None:
        self._number_style = style
        self.setLabel(html.escape(title) or None, color=theme.colours.muted)
        self.showLabel(bool(title))

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self._number_style in ("percent", "points"):
            unit = "%" if self._number_style == "percent" else ""
            return [f"{round(value * 100, 8) + 0.0:g}{unit}" for value in values]
        return [f"{round(value, 10) + 0.0:,.10g}" for value in values]


def _colour(place: int) -> str:
    return theme.colours.series[place % len(theme.colours.series)]


def _bar_text(bar: Bar, style: Style) -> str:
    return bar.blank if bar.value is None else bar.text or spell(bar.value, style)


def _finite(values: Sequence[float | None]) -> list[float]:
    return [value for value in values if value is not None and math.isfinite(value)]
