"""What charts share: inks, scales, labels and legends."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from fairdesk.report.drawing import Path, Shape, Text, moved
from fairdesk.report.lettering import text_width, wrap
from fairdesk.report.messages import say
from fairdesk.report.numbers import Style

# The width of a report's text, in points.
WIDTH = 480.0
SIZE = 8.5
LEADING = SIZE * 1.3
INK = "#1c2430"
MUTED = "#525c6b"
GRID = "#dde1e7"
KEY_WIDTH = 24

# An entry in a legend: its label, and its sign, which is drawn to the right of (0, 0).
Key = tuple[str, Sequence[Shape]]


@dataclass(frozen=True)
class Scale:
    """Round ticks that span the values, each with its label."""

    ticks: tuple[float, ...]
    labels: tuple[str, ...]

    def share(self, value: float) -> float:
        """How far along the axis a value lies. An endless interval stops at the edge."""
        low, high = self.ticks[0], self.ticks[-1]
        return min(max((value - low) / (high - low), 0.0), 1.0)


def scale_for(values: Iterable[float], style: Style, most_steps: int = 5) -> Scale:
    finite = [value for value in values if math.isfinite(value)] or [0.0]
    low, high = min(finite), max(finite)
    if high - low <= 1e-9 * max(abs(high), 1):
        high = low + max(abs(low), 1)
    rough = max((high - low) / most_steps, 1 if style == "count" else 0)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * each for each in (1, 2, 5, 10) if power * each >= rough * (1 - 1e-9))
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    ticks = tuple(place * step for place in range(first, max(last, first + 1) + 1))
    factor = 100 if style in ("percent", "points") else 1
    places = max(0, -math.floor(math.log10(step * factor) + 1e-9))
    unit = "%" if style == "percent" else ""
    labels = (f"{tick * factor:,.{places}f}{unit}".replace("-", "−") for tick in ticks)
    return Scale(ticks, tuple(labels))


def fitted_scale(values: Sequence[float], style: Style, room: float) -> Scale:
    """With as many ticks as have room for their labels side by side."""
    for steps in (6, 4, 2, 1):
        scale = scale_for(values, style, steps)
        if (widest(scale.labels) + 8) * (len(scale.ticks) - 1) <= room:
            return scale
    return Scale((scale.ticks[0], scale.ticks[-1]), (scale.labels[0], scale.labels[-1]))


def widest(lines: Iterable[str], bold: bool = False) -> float:
    return max((text_width(line, SIZE, bold) for line in lines), default=0)


def whisker(
    interval: tuple[float, float] | None, across: Callable[[float], float], y: float
) -> list[Shape]:
    """An endless side has no cap."""
    if not interval or any(map(math.isnan, interval)):
        return []
    caps = (across(end) for end in interval if math.isfinite(end))
    line = Path(tuple((across(end), y) for end in interval), INK, 0.8)
    return [line, *(Path(((x, y - 1.8), (x, y + 1.8)), INK, 0.8) for x in caps)]


def interval_key(upright: bool = False) -> Key:
    sign = [Path(((14, -5), (14, 5)), MUTED, 0.7)] if upright else whisker((2, 18), float, 0)
    return say("Margin of error (95%)"), sign


def axis_title(title: str, style: Style) -> str:
    """Ticks in points carry no unit, so the title must."""
    unsaid = style == "points" and "point" not in title.lower()
    return f"{title} (percentage points)".strip() if unsaid else title


def text_lines(
    lines: Sequence[str],
    x: float,
    top: float,
    size: float = SIZE,
    anchor: Literal["start", "middle", "end"] = "start",
    colour: str = INK,
    bold: bool = False,
) -> list[Shape]:
    return [
        Text(x, top + (place + 0.5) * size * 1.3, line, size, anchor, colour, bold)
        for place, line in enumerate(lines)
    ]


def legend(keys: Iterable[Key], top: float, room: float = WIDTH) -> tuple[list[Shape], float]:
    """Each label beside its key, in rows; and where they end."""
    shapes: list[Shape] = []
    x, bottom = 0.0, top
    for label, key in keys:
        lines = wrap(label, room - KEY_WIDTH, SIZE)
        width = KEY_WIDTH + max(text_width(line, SIZE) for line in lines)
        if x and x + width > room:
            x, top = 0, bottom
        shapes += [moved(shape, x, top + LEADING / 2) for shape in key]
        shapes += text_lines(lines, x + KEY_WIDTH, top)
        x, bottom = x + width + 14, max(bottom, top + len(lines) * LEADING + 3)
    return shapes, bottom
