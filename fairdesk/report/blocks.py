"""The few blocks that reports and the window's pages are both made of. All text is plain text.

Any text that holds a figure or a name from the data is a `Message` or a `Name` (`report/messages`).
`people` says how few people a block or a row speaks of, so that a report can withhold it. It is
None where no count of people can be read from it, or where the block's message says so itself.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, Literal, TypeVar

from fairdesk.engine.conditions import Group
from fairdesk.engine.result import Result
from fairdesk.engine.settings import Setting
from fairdesk.report.drawing import Drawing
from fairdesk.report.numbers import Number, Style

Cell = str | Number


@dataclass(frozen=True)
class Content:
    # Workings, which a report prints only when it is asked for in full. The window shows them.
    detail: bool = field(default=False, kw_only=True)


C = TypeVar("C", bound=Content)


def details(content: Iterable[C], when: bool = True) -> list[C]:
    return [replace(each, detail=True) if when else each for each in content]


@dataclass(frozen=True)
class Heading(Content):
    text: str
    # A section's own title is level 1.
    level: Literal[1, 2, 3] = 2
    people: int | None = None


@dataclass(frozen=True)
class Paragraph(Content):
    text: str
    tone: Literal["plain", "lead", "note", "warning"] = "plain"
    people: int | None = None


@dataclass(frozen=True)
class Bullets(Content):
    items: tuple[str, ...]


@dataclass(frozen=True)
class Row(Content):
    cells: tuple[Cell, ...]
    people: int | None = None
    # Names for the totals that this row adds up to with others. One withheld row in a family could
    # be worked out from the rest, so a second goes with it.
    families: tuple[str, ...] = ()
    emphasised: bool = False
    # The groups that its figures are about, where no cell, title or heading names them.
    groups: tuple[Group, ...] = field(default=(), kw_only=True)
    # Whether its people are worse off, which one colour says everywhere.
    worse: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Table(Content):
    title: str
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    note: str = ""
    # Rows about single people, which a report leaves out unless the analyst opts in.
    personal: bool = False

    def leading_with(self, rows: int) -> "Table":
        """The same table, with the later rows as detail."""
        return replace(self, rows=(*self.rows[:rows], *details(self.rows[rows:])))


@dataclass(frozen=True)
class Picture(Content):
    """What every chart has."""

    title: str
    # What the chart shows, for someone who cannot see it.
    description: str
    # What it shows, in a sentence that takes the title's place unless privacy leaves it blank.
    point: str = field(default="", kw_only=True)
    # The line under it. Left blank, it credits the data's source, if that is known.
    source: str = field(default="", kw_only=True)
    # A line above that. Left blank, it has the title once the point has taken its place.
    note: str = field(default="", kw_only=True)
    # The analyst's wording is kept under this. Unless given, it is made from the first
    # wording, so that a title written for one finding never stands over another.
    key: str = field(default="", kw_only=True, compare=False)

    def __post_init__(self) -> None:
        if not self.key:
            words = f"{self.title}\n{self.point}\n{self.description}".encode(errors="replace")
            object.__setattr__(self, "key", hashlib.sha256(words).hexdigest()[:16])


@dataclass(frozen=True)
class Bar:
    label: str
    value: float | None
    interval: tuple[float, float] | None = None
    # Bars with one label and different series are drawn together, with a legend.
    series: str = ""
    emphasised: bool = False
    people: int | None = None
    families: tuple[str, ...] = ()
    # Shown where there is no value.
    blank: str = "undefined"
    # Shown in place of the value, where that has been rounded.
    text: str = ""
    # As for a row.
    groups: tuple[Group, ...] = field(default=(), kw_only=True)
    worse: bool = field(default=False, kw_only=True)
    # Its place along the axis of a `CurveChart`.
    at: float = field(default=0, kw_only=True)


@dataclass(frozen=True)
class BarChart(Picture):
    """Horizontal bars, the largest at the top. Several series are sorted by the first."""

    axis: str
    style: Style
    bars: tuple[Bar, ...]
    # Labelled lines across the bars, such as a threshold.
    marks: tuple[tuple[str, float], ...] = ()
    # For bars whose order means something: steps, bands, a whole and its parts.
    keep_order: bool = field(default=False, kw_only=True)
    # For gaps: every bar beyond this value means "worse off".
    worse_above: float | None = field(default=None, kw_only=True)
    # What the legend calls that colour, if not "Worse off".
    worse_label: str = field(default="", kw_only=True)
    # Decimal places, where not the style's own.
    places: int | None = field(default=None, kw_only=True)

    def start(self, bar: Bar) -> float:
        """Where on the axis one of its bars begins."""
        return 0.0

    def is_step(self, bar: Bar) -> bool:
        return False

    def is_worse(self, bar: Bar) -> bool:
        if bar.value is None or self.is_step(bar):
            return False
        return bar.worse or (self.worse_above is not None and bar.value > self.worse_above)


@dataclass(frozen=True, kw_only=True)
class DotChart(BarChart):
    """Ranked dots with their intervals, on an axis that need not start at zero."""

    # What the legend calls the emphasised dots.
    marked_label: str = ""


@dataclass(frozen=True, kw_only=True)
class TrendChart(BarChart):
    """A line for each series. Each bar's label is its period, and periods keep their order."""

    x_axis: str = ""


@dataclass(frozen=True, kw_only=True)
class CurveChart(BarChart):
    """A line for each series, through its bars' `at`. In the window the marker can be dragged."""

    x_axis: str
    x_style: Style
    marker: float | None = None
    marker_label: str = ""


@dataclass(frozen=True)
class Waterfall(BarChart):
    """A total, the steps that change it, and the total that is left. It is never sorted."""

    def start(self, bar: Bar) -> float:
        if not self.is_step(bar):
            return 0.0
        return sum(each.value or 0 for each in takewhile(lambda each: each is not bar, self.bars))

    def is_step(self, bar: Bar) -> bool:
        return bar is not self.bars[0] and bar is not self.bars[-1]


@dataclass(frozen=True, kw_only=True)
class ExpansionChart(BarChart):
    """Each bar is a version of one rule, and stands beside its conditions, kept or stripped."""

    conditions: tuple[str, ...]
    # For each bar, whether each condition is kept.
    kept: tuple[tuple[bool, ...], ...]
    # The words for kept and for stripped.
    tags: tuple[str, str]
    # For each condition, its own word for stripped, if it has one.
    own_tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Line:
    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    intervals: tuple[tuple[float, float], ...] = ()
    worse: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class LineChart(Picture):
    """For figures about no group, such as a model's accuracy: privacy does not blur them."""

    x_axis: str
    y_axis: str
    x_style: Style
    y_style: Style
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Cloud:
    label: str
    xs: tuple[float, ...]
    ys: tuple[float, ...]
    worse: bool = False
    # Drawn large and ringed, as for the one point that stands for today's choice.
    marked: bool = False


@dataclass(frozen=True)
class ScatterChart(Picture):
    x_axis: str
    y_axis: str
    x_style: Style
    y_style: Style
    clouds: tuple[Cloud, ...]
    # The name of the line on which x equals y, if it is to be drawn.
    diagonal: str = ""
    # Its points are single people, so a report leaves it out unless the analyst opts in.
    personal: bool = True


@dataclass(frozen=True)
class Figure(Picture):
    drawing: Drawing


Chart = BarChart | LineChart | ScatterChart | Figure
Block = Heading | Paragraph | Bullets | Table | Chart


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    # Both give nothing where the section's stages did not run.
    build: Callable[[Result], Sequence[Block]]
    # Its sentences for page one and the command line, where the answer was not worked out.
    summary: Callable[[Result], Sequence[Paragraph]] = lambda result: ()
    # A few paragraphs on how the figures were made, for the report's last part.
    method: tuple[str, ...] = ()
    by_default: bool = True
    # The choices that shape it, whose editors the Report page shows beside it.
    settings: tuple[Setting[Any], ...] = ()
    # Whether a report in full has it even when it is not ticked.
    detail: bool = False
    # Whether the brief has it too, as it has any section that was added on request.
    in_brief: bool = False
