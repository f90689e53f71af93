"""A picture as plain shapes, in points from the top left, for any writer to draw."""

from dataclasses import dataclass, replace
from typing import Literal

Point = tuple[float, float]

# Means "worse off", in every picture and table, and nothing else. It is darker than any other fill,
# so that it shows in grey, and orange against their blues, which colour-blind eyes tell apart.
WORSE = "#b84a00"
WORSE_WASH = "#fde8d7"


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str | None = None
    stroke: str | None = None
    thickness: float = 1
    radius: float = 0
    dashed: bool = False


@dataclass(frozen=True)
class Path:
    """Straight lines through the points; closed where it has a fill."""

    points: tuple[Point, ...]
    stroke: str | None = None
    thickness: float = 1
    fill: str | None = None
    dashed: bool = False


@dataclass(frozen=True)
class Dots(Path):
    """A circle at each point, and no line between them."""

    radius: float = 2


@dataclass(frozen=True)
class Text:
    """One line, centred vertically on y."""

    x: float
    y: float
    text: str
    size: float = 9
    anchor: Literal["start", "middle", "end"] = "start"
    colour: str = "#1c2430"
    bold: bool = False


Shape = Box | Path | Text


@dataclass(frozen=True)
class Frame:
    """Where a chart's two axes lie in its drawing, and the values at their ends."""

    left: float
    top: float
    right: float
    bottom: float
    xs: tuple[float, float]
    ys: tuple[float, float]

    def at(self, x: float, y: float) -> Point:
        """An endless value stops at the edge."""
        across = min(max((x - self.xs[0]) / (self.xs[1] - self.xs[0]), 0), 1)
        up = min(max((y - self.ys[0]) / (self.ys[1] - self.ys[0]), 0), 1)
        return (
            self.left + across * (self.right - self.left),
            self.bottom - up * (self.bottom - self.top),
        )

    def x_at(self, across: float) -> float:
        share = (across - self.left) / (self.right - self.left)
        return self.xs[0] + share * (self.xs[1] - self.xs[0])


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    shapes: tuple[Shape, ...]
    # For the window to tell what was clicked: each row's label, top and bottom; and the axes.
    bands: tuple[tuple[str, float, float], ...] = ()
    frame: Frame | None = None


def moved(shape: Shape, right: float, down: float) -> Shape:
    if isinstance(shape, Path):
        return replace(shape, points=tuple((x + right, y + down) for x, y in shape.points))
    return replace(shape, x=shape.x + right, y=shape.y + down)
