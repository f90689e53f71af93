import itertools
import math
import struct
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import typst

from fairdesk.assets import asset
from fairdesk.report.blocks import (
    Bar,
    BarChart,
    Cloud,
    DotChart,
    Figure,
    Line,
    LineChart,
    ScatterChart,
    TrendChart,
    Waterfall,
)
from fairdesk.report.charts import chart_png, chart_svg, draw
from fairdesk.report.charts.bars import FILLS
from fairdesk.report.charts.lines import COLOURS
from fairdesk.report.drawing import WORSE, Box, Dots, Drawing, Path, Text
from fairdesk.report.lettering import for_reading, text_width

NAMES = (
    "=2+5",
    "<b id=x>",
    "Native Hawaiian or Other Pacific Islander " * 3,
    "W" * 90,
    "妇女" * 30,
)


def bars(*bars, style="percent", marks=()):
    return BarChart("Title", "Description", "Axis", style, bars, marks)


def lines(*lines):
    return LineChart("Title", "Description", "Across", "Up", "percent", "points", lines)


CHARTS = {
    "long labels": bars(*(Bar(n, 0.5, (0.4, 0.6)) for n in NAMES), marks=((NAMES[2], 0), ("B", 0))),
    "series": bars(*(Bar(a, -0.2, series=b) for a in NAMES[:3] for b in NAMES[1:])),
    "many series": bars(*(Bar("A", 0.1, series=name) for name in NAMES)),
    "no values": bars(Bar("A", None), Bar("B", math.nan), Bar("C", 0.0)),
    "endless interval": bars(Bar("A", 2.0, (1.0, math.inf)), style="ratio"),
    "large amounts": bars(Bar(NAMES[2], -3e9), Bar("B", 8e11), style="amount"),
    "no bars": bars(),
    "lines": lines(*(Line(name, (0, 0.5, 1), (0, math.nan, -0.1)) for name in NAMES)),
    "one point": lines(Line("A", (0.0,), (0.0,), ((0.0, 0.0),))),
    "no lines": lines(),
    "figure": Figure("Title", "Description", Drawing(90, 40, (Text(5, 20, "<b id=x>"),))),
}


def extent(text):
    width = text_width(text.text, text.size, text.bold)
    left = text.x - width * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
    return left, text.y - text.size / 2, left + width, text.y + text.size / 2


@pytest.mark.parametrize("name", CHARTS)
def test_nothing_is_clipped_and_no_two_labels_overlap(name):
    drawing = draw(CHARTS[name])
    labels = [extent(shape) for shape in drawing.shapes if isinstance(shape, Text)]
    points = [p for shape in drawing.shapes if isinstance(shape, Path) for p in shape.points]
    for x, y in (*points, *(box[:2] for box in labels), *(box[2:] for box in labels)):
        assert -0.1 <= x <= drawing.width + 0.1 and 0 <= y <= drawing.height
    for a, b in itertools.combinations(labels, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


@pytest.mark.parametrize("name", CHARTS)
def test_any_chart_saves_as_svg_and_as_a_sharp_png(name):
    svg = ElementTree.fromstring(chart_svg(CHARTS[name]))
    assert svg.find("{*}desc").text == "Description" and svg.find("{*}b") is None
    pixels = struct.unpack(">I", chart_png(CHARTS[name])[16:20])[0]
    assert pixels >= 3.9 * float(svg.get("width").removesuffix("pt"))


def test_bars_start_at_zero_and_are_in_proportion():
    drawing = draw(bars(Bar("A", 0.8), Bar("B", 0.2), Bar("C", -0.4), Bar("D", None)))
    a, b, c = (shape for shape in drawing.shapes if isinstance(shape, Box))
    assert (a.width, c.width) == pytest.approx((4 * b.width, 2 * b.width))
    assert a.x == b.x == pytest.approx(c.x + c.width)
    assert "undefined" in [shape.text for shape in drawing.shapes if isinstance(shape, Text)]


def test_series_differ_in_grey():
    greys = sorted(
        sum(map(float.__mul__, (0.3, 0.59, 0.11), bytes.fromhex(f[1:]))) for f in (*FILLS, WORSE)
    )
    assert min(lighter - darker for darker, lighter in itertools.pairwise(greys)) > 30


@pytest.mark.parametrize("text", ["Native American", "WWMM 100.0%", "Größe ÅÉ", "妇女", "نساء"])
def test_estimated_widths_are_never_less_than_the_typeset_ones(text):
    source = f'#context [#metadata(measure(text(10pt, font: "Noto Sans")[{text}]).width.pt())<w>]'
    compiler = typst.Compiler(
        source.encode(), font_paths=[asset("fonts")], ignore_system_fonts=True
    )
    assert float(compiler.query("<w>", "value", one=True)) <= text_width(text, 10)


def test_a_figure_after_an_arabic_name_is_kept_to_its_right():
    assert for_reading("نساء, =2+5") == "نساء\u200e, =2+5"
    assert for_reading("is نساء, 31% were") == "is نساء\u200e, 31% were"
    assert for_reading("قسم 1") == "قسم 1"


def texts(drawing):
    return {shape.text: shape for shape in drawing.shapes if isinstance(shape, Text)}


def order(chart):
    return [label for label, _, _ in draw(chart).bands]


def test_bars_are_sorted_by_value_unless_their_order_means_something():
    chart = bars(Bar("Z", None), Bar("B", 0.2), Bar("Y", None), Bar("C", 0.7), Bar("A", -0.1))
    # Those with no value go by name, so that a withheld bar's place says nothing.
    assert order(chart) == ["C", "B", "A", "Y", "Z"]
    assert order(replace(chart, keep_order=True)) == ["Z", "B", "Y", "C", "A"]
    pairs = (("A", 0.1, "One"), ("A", 0.9, "Two"), ("B", 0.5, "One"), ("B", 0.2, "Two"))
    assert order(bars(*(Bar(label, v, series=name) for label, v, name in pairs))) == ["B", "A"]


def test_a_figure_stands_at_its_value_and_not_at_the_end_of_its_interval():
    chart = bars(Bar("A", 0.25, (0.1, 0.9)), Bar("B", -0.35, (-0.9, 0.1)))
    drawing = draw(chart)
    a, b = [shape for shape in drawing.shapes if isinstance(shape, Box)][-2:]
    assert 0 < texts(drawing)["25.0%"].x - (a.x + a.width) < 5
    assert 0 < b.x - texts(drawing)["−35.0%"].x < 5
    drawing = draw(DotChart("T", "D", "A", "percent", chart.bars))
    [first, _] = [shape for shape in drawing.shapes if isinstance(shape, Dots)]
    assert texts(drawing)["25.0%"].x == first.points[0][0]


def test_one_colour_means_worse_off_and_nothing_else():
    def fills(chart):
        return [shape.fill for shape in draw(chart).shapes if isinstance(shape, Box)]

    gaps = bars(Bar("A", 0.3, emphasised=True), Bar("B", -0.1))
    assert WORSE not in (*fills(gaps), *FILLS, *COLOURS)
    key, a, b = fills(replace(gaps, worse_above=0))
    assert key == a == WORSE != b
    steps = (Bar(s, 0.5, series=g, worse=g == "Women") for s in "AB" for g in ("Men", "Women"))
    assert fills(bars(*steps)) == [FILLS[0], WORSE] * 3


def test_a_trend_is_not_joined_across_a_missing_period():
    values = (0.1, 0.2, None, 0.4, 0.5)
    own = tuple(Bar(f"Q{at}", v, blank="withheld") for at, v in enumerate(values))
    drawing = draw(TrendChart("T", "D", "A", "percent", own))
    runs = [s.points for s in drawing.shapes if isinstance(s, Path) and s.thickness == 1.3]
    at = drawing.frame.at
    assert runs == [(at(0, 0.1), at(1, 0.2)), (at(3, 0.4), at(4, 0.5))]
    assert "Missing points: withheld" in texts(drawing)


def test_a_large_cloud_keeps_its_outliers():
    xs = (*(place / 50_000 for place in range(49_999)), 0.0)
    ys = (*xs[:-1], 1.0)
    drawing = draw(ScatterChart("T", "D", "X", "Y", "ratio", "ratio", (Cloud("", xs, ys),)))
    [dots] = [shape for shape in drawing.shapes if isinstance(shape, Dots)]
    assert drawing.frame.at(0, 1) in dots.points and len(dots.points) < 1000


def test_a_waterfall_keeps_its_order_and_each_step_starts_where_the_last_ended():
    own = (Bar("Whole", 0.5), Bar("Down", -0.3), Bar("Up", 0.1), Bar("Left", 0.3))
    drawing = draw(Waterfall("T", "D", "A", "points", own, worse_above=0))
    whole, down, up, left = [shape for shape in drawing.shapes if isinstance(shape, Box)][-4:]
    assert down.x + down.width == pytest.approx(whole.x + whole.width)
    assert (up.x, up.x + up.width) == pytest.approx((down.x, left.x + left.width))
    assert [bar.fill == WORSE for bar in (whole, down, up, left)] == [True, False, False, True]
