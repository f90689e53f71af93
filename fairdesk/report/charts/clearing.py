"""Breaks a line where it would strike through text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from fairdesk.report.drawing import Path, Point, Shape, Text
from fairdesk.report.lettering import text_width

# Left, top, right and bottom.
Extent = tuple[float, float, float, float]
CLEARANCE = 1.2


def extent(text: Text, margin: float = 0) -> Extent:
    width, half = text_width(text.text, text.size, text.bold), text.size / 2 + margin
    left = text.x - width * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
    return left - margin, text.y - half, left + width + margin, text.y + half


def cleared(lines: Iterable[Path], shapes: Iterable[Shape]) -> list[Path]:
    """The parts of the lines that are clear of the text among the shapes."""
    boxes = [extent(each, CLEARANCE) for each in shapes if isinstance(each, Text) and each.text]
    return [
        replace(line, points=piece)
        for line in lines
        for start, end in pairwise(line.points)
        for piece in _pieces(start, end, boxes)
    ]


def _pieces(start: Point, end: Point, boxes: Sequence[Extent]) -> Iterator[tuple[Point, Point]]:
    def at(share: float) -> Point:
        return (start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1]))

    reached = 0.0
    for enters, leaves in sorted(filter(None, (_inside(start, end, box) for box in boxes))):
        if enters > reached:
            yield at(reached), at(enters)
        reached = max(reached, leaves)
    if reached < 1:
        yield at(reached), end


def _inside(start: Point, end: Point, box: Extent) -> tuple[float, float] | None:
    """Between which shares of its length a segment lies in the box."""
    enters, leaves = 0.0, 1.0
    for origin, target, low, high in zip(start, end, box[:2], box[2:], strict=True):
        if origin != target:
            first, last = sorted((edge - origin) / (target - origin) for edge in (low, high))
            enters, leaves = max(enters, first), min(leaves, last)
        elif not low < origin < high:
            return None
    return (enters, leaves) if enters < leaves else None
