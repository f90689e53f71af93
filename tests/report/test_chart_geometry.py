"""Any chart, however awkward its names and figures, is laid out so that it can be read."""

import itertools
import math
import random

import numpy as np
import pytest

from fairdesk.report import blocks
from fairdesk.report.blocks import Bar, Cloud
from fairdesk.report.charts import draw
from fairdesk.report.charts.clearing import extent
from fairdesk.report.drawing import Box, Dots, Path, Text

WORDS = ("A", "Women", "Native Hawaiian or", "Other Pacific", "2024", "W" * 40, "妇女" * 9, "a_b_c")


def words(draws, most=4):
    return " ".join(draws.choices(WORDS, k=draws.randint(1, most)))


def random_bars(draws, size, count, series):
    low = draws.choice((-1, 0, 0.7))
    bars = []
    for place in range(count):
        label = f"{words(draws)} {place}"
        for name in series:
            value = size * draws.uniform(low, 1)
            ends = (value - size * draws.random() / 3, value + size * draws.random() / 3)
            interval = draws.choice((None, ends, ends, (ends[0], math.inf)))
            known = draws.random() > 0.15
            marks = {"emphasised": draws.random() < 0.3, "worse": draws.random() < 0.3}
            own = (value, interval) if known else (None, None)
            bars.append(Bar(label, *own, name, blank="too few to tell", at=place * 2.5, **marks))
    return tuple(bars)


def random_chart(kind, draws):
    style, size = draws.choice((("percent", 1), ("points", 0.05), ("amount", 4e6), ("ratio", 30)))
    series = [f"{words(draws, 2)} {place}" for place in range(draws.choice((1, 1, 2, 4, 5)))]
    texts, source = ("Title", "Description", words(draws, 8)), words(draws, 12)
    if kind == "Waterfall":
        series = [""]
    if kind == "ScatterChart":
        clouds = tuple(
            Cloud(name, *(tuple(size * draws.random() for _ in range(9)) for _ in "xy"))
            for name in series
        )
        diagonal = draws.choice(("", words(draws)))
        return blocks.ScatterChart(*texts, words(draws), style, style, clouds, diagonal)
    marks = tuple((words(draws), size * draws.uniform(-1, 1)) for _ in range(draws.randint(0, 3)))
    count = draws.choice((1, 2, 5, 30 if kind == "TrendChart" else 7))
    own = {"source": source}
    if kind == "CurveChart":
        own |= {"x_axis": words(draws), "x_style": "amount", "marker_label": words(draws)}
        own["marker"] = draws.uniform(0, count * 2.5)
    return getattr(blocks, kind)(
        *texts, style, random_bars(draws, size, count, series), marks, **own
    )


def inked(shape):
    """Points all along whatever a shape draws."""
    if isinstance(shape, Dots):
        around = ((-1, 0), (1, 0), (0, -1), (0, 1))
        return np.concatenate([np.add(shape.points, np.multiply(a, shape.radius)) for a in around])
    if isinstance(shape, Box):
        right, bottom = shape.x + shape.width, shape.y + shape.height
        corners = ((shape.x, shape.y), (right, shape.y), (right, bottom), (shape.x, bottom))
        shape = Path((*corners, corners[0]))
    pairs = itertools.pairwise((shape.points[0], *shape.points))
    return np.concatenate([np.linspace(a, b, int(math.dist(a, b)) + 2) for a, b in pairs])


def assert_legible(drawing):
    texts = [shape for shape in drawing.shapes if isinstance(shape, Text) and shape.text]
    boxes = [extent(text) for text in texts]
    ink = np.concatenate([inked(s) for s in drawing.shapes if not isinstance(s, Text)])
    assert (ink >= -0.6).all() and (ink <= (drawing.width + 0.6, drawing.height + 0.6)).all()
    for text, box in zip(texts, boxes, strict=True):
        assert min(box) >= -0.1 and box[2] <= drawing.width + 0.1 and box[3] <= drawing.height, text
        assert not ((ink > box[:2]) & (ink < box[2:])).all(axis=1).any(), text
    for a, b in itertools.combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (a, b)


@pytest.mark.parametrize("width", [320, 480])
@pytest.mark.parametrize(
    "kind", ["BarChart", "Waterfall", "DotChart", "TrendChart", "CurveChart", "ScatterChart"]
)
def test_text_is_inside_the_picture_and_crossed_by_no_line_or_other_text(kind, width):
    for seed in range(25):
        assert_legible(draw(random_chart(kind, random.Random(seed)), width))


def test_so_it_is_in_an_expansion():
    for draws in map(random.Random, range(25)):
        conditions = tuple(words(draws) for _ in range(draws.randint(1, 5)))
        bars = tuple(Bar(words(draws, 6), draws.random()) for _ in range(draws.randint(2, 3)))
        kept = tuple(tuple(draws.random() < 0.5 for _ in conditions) for _ in bars)
        own = {"conditions": conditions, "kept": kept, "tags": ("KEPT", "STRIPPED")}
        marks = ((words(draws), draws.random()),)
        chart = blocks.ExpansionChart("T", "D", words(draws), "percent", bars, marks, **own)
        assert_legible(draw(chart))


@pytest.mark.parametrize("kind", ["BarChart", "DotChart"])
def test_a_long_label_wraps_and_loses_no_letter(kind):
    for seed in range(25):
        chart = random_chart(kind, random.Random(seed))
        shown = "".join(s.text for s in draw(chart, 320).shapes if isinstance(s, Text))
        for text in (chart.source, *(bar.label for bar in chart.bars)):
            assert text.replace(" ", "") in shown.replace(" ", "")
