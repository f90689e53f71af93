"""Two axes with their ticks, titles and grid, for the charts that have both."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from fairdesk.report.charts.clearing import cleared
from fairdesk.report.charts.parts import (
    GRID,
    LEADING,
    MUTED,
    SIZE,
    Key,
    axis_title,
    fitted_scale,
    legend,
    scale_for,
    text_lines,
    widest,
)
from fairdesk.report.drawing import Drawing, Frame, Path, Shape, Text
from fairdesk.report.lettering import wrap
from fairdesk.report.numbers import Style

NARROWEST_PERIOD = 34


@dataclass(frozen=True)
class Axis:
    title: str
    style: Style
    values: Sequence[float]
    # Names for the places 0, 1, 2 and so on, in place of figures.
    periods: Sequence[str] = ()


class Plane:
    """Text is kept outside the frame, so that no data can cross it."""

    def __init__(
        self, x: Axis, y: Axis, keys: Iterable[Key], width: float, height: float, above: float = 0
    ) -> None:
        """`above` is room to leave over the frame."""
        self._width = width
        self._texts, top = legend(keys, 0, width)
        y_title = wrap(axis_title(y.title, y.style), width, SIZE)
        self._texts += text_lines(y_title, 0, top, colour=MUTED)
        top += (len(y_title) + 0.8) * LEADING + above
        ys = scale_for(y.values, y.style)
        left, right = widest(ys.labels) + 8, width - 5
        if x.periods:
            ends, ticks = (-0.5, len(x.periods) - 0.5), _period_ticks(x.periods, right - left)
        else:
            xs = fitted_scale(x.values, x.style, (right - left) * 0.8)
            ends = (xs.ticks[0], xs.ticks[-1])
            ticks = [(tick, [label]) for tick, label in zip(xs.ticks, xs.labels, strict=True)]
            left = max(left, widest(xs.labels[:1]) / 2)
            right -= widest(xs.labels[-1:]) / 2
        self.frame = Frame(left, top, right, top + height, ends, (ys.ticks[0], ys.ticks[-1]))
        self._grid = []
        for tick, label in zip(ys.ticks, ys.labels, strict=True):
            level = self.frame.at(0, tick)[1]
            self._grid.append(Path(((left, level), (right, level)), GRID if tick else MUTED, 0.6))
            self._texts.append(Text(left - 8, level, label, SIZE, "end", MUTED))
        below = top + height + 6
        for tick, lines in ticks:
            across = self.frame.at(tick, 0)[0]
            self._grid.append(Path(((across, below - 6), (across, below - 3)), MUTED, 0.6))
            self._texts += text_lines(lines, across, below, anchor="middle", colour=MUTED)
        below += max(len(lines) for _, lines in ticks) * LEADING + 1
        x_title = wrap(axis_title(x.title, x.style), right - left, SIZE) if x.title else []
        self._texts += text_lines(x_title, (left + right) / 2, below, anchor="middle", colour=MUTED)
        self._height = below + len(x_title) * LEADING + 2

    def drawing(self, shapes: Sequence[Shape]) -> Drawing:
        drawn = (*cleared(self._grid, shapes), *shapes, *self._texts)
        return Drawing(self._width, self._height, drawn, frame=self.frame)


def _period_ticks(periods: Sequence[str], room: float) -> list[tuple[float, list[str]]]:
    """Every period if there is room, or else every second, third and so on."""
    pitch = room / len(periods)
    word = widest(word for period in periods for word in period.split())
    every = min(math.ceil(max(NARROWEST_PERIOD, min(word, room / 3) + 6) / pitch), len(periods))
    middle = every // 2
    named = range(middle, len(periods) - (every - 1 - middle), every)
    each = every * pitch - 6
    return [
        (place, wrap(periods[place], min(each, 2 * (len(periods) - place - 0.5) * pitch + 8), SIZE))
        for place in named
    ]
