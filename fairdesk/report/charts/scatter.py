"""Clouds of points, with a diagonal or with points that are picked out."""

import math

from fairdesk.report.blocks import Cloud, ScatterChart
from fairdesk.report.charts.parts import INK, WIDTH, Key
from fairdesk.report.charts.plane import Axis, Plane
from fairdesk.report.drawing import WORSE, Dots, Drawing, Frame, Path, Point, Shape

PLOT_HEIGHT = 240
# Light, so that WORSE stands out from them in grey too. The second and fourth are rings.
COLOURS = ("#7fa8d6", "#6b7686", "#9fb0a0", "#8b3a8f")
# Past this many, dots are small, and those that would hide each other are drawn once.
MANY = 2000


def draw_scatter(chart: ScatterChart, width: float = WIDTH) -> Drawing:
    xs = [x for cloud in chart.clouds for x in cloud.xs]
    ys = [y for cloud in chart.clouds for y in cloud.ys]
    radius = 2.4 if len(xs) <= MANY / 10 else 1.7 if len(xs) <= MANY else 1.0
    if chart.diagonal:
        xs = ys = xs + ys
    keys: list[Key] = [
        (cloud.label, [_dots(((12, 0),), cloud, place, 2.6)])
        for place, cloud in enumerate(chart.clouds)
        if cloud.label
    ]
    if chart.diagonal:
        keys.append((chart.diagonal, [Path(((2, 4), (18, -4)), INK, 0.9, dashed=True)]))
    x, y = Axis(chart.x_axis, chart.x_style, xs), Axis(chart.y_axis, chart.y_style, ys)
    plane = Plane(x, y, keys, width, PLOT_HEIGHT)
    frame, shapes = plane.frame, list[Shape]()
    ranked = sorted(enumerate(chart.clouds), key=lambda each: (each[1].marked, each[1].worse))
    for place, cloud in ranked:
        shapes.append(_dots(_points(cloud, frame), cloud, place, radius))
    if chart.diagonal:
        low, high = max(frame.xs[0], frame.ys[0]), min(frame.xs[1], frame.ys[1])
        shapes.append(Path((frame.at(low, low), frame.at(high, high)), INK, 0.9, dashed=True))
    return plane.drawing(shapes)


def _points(cloud: Cloud, frame: Frame) -> tuple[Point, ...]:
    pairs = zip(cloud.xs, cloud.ys, strict=True)
    points = [frame.at(x, y) for x, y in pairs if math.isfinite(x + y)]
    if len(points) <= MANY:
        return tuple(points)
    return tuple({(round(x), round(y)): (x, y) for x, y in points}.values())


def _dots(points: tuple[Point, ...], cloud: Cloud, place: int, radius: float) -> Dots:
    colour = WORSE if cloud.worse else COLOURS[place % len(COLOURS)]
    if cloud.marked:
        return Dots(points, INK, 1.4, colour, radius=4)
    if place % 2 and not cloud.worse:
        return Dots(points, colour, 0.7, radius=radius - 0.3)
    return Dots(points, None, fill=colour, radius=radius)
