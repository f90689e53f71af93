"""Two block sets side by side."""

from collections.abc import Iterator

from fairdesk.engine.methods.effects import Direct
from fairdesk.engine.study import Outcome
from fairdesk.report.blocks import Cell, Row, Table
from fairdesk.report.numbers import TOO_FEW, Number, Style, spell_interval
from fairdesk.report.sections.graph.sentences import set_text
from fairdesk.report.words import gap_style

_MEASURES = (
    "Columns of its own",
    "Direct gap",
    "95% interval",
    "Subpopulations with both groups",
    "Of the group, compared",
    "Smallest gap",
    "Largest gap",
)


def comparison_table(first: Direct, second: Direct, outcome: Outcome) -> Table:
    style = gap_style(outcome)
    sides = (_cells(first, second, style), _cells(second, first, style))
    note = (
        "If the graph is right, every block set measures the direct gap. Very different answers "
        "point to a missing arrow, or to sets that find different people to compare."
    )
    rows = tuple(map(Row, zip(_MEASURES, *sides, strict=True)))
    return Table("The two sets side by side", ("", "First set", "Second set"), rows, note)


def _cells(own: Direct, other: Direct, style: Style) -> Iterator[Cell]:
    strata, gap = own.partition, own.weighted.headline
    yield set_text([name for name in strata.columns if name not in other.partition.columns])
    figures = (
        Number(gap.value, style, blank=TOO_FEW),
        spell_interval(gap.interval, style) if gap.interval else TOO_FEW,
        Number(strata.count, "count"),
        Number(own.weighted.group_compared, "count"),
        Number(strata.least, style, blank=TOO_FEW),
        Number(strata.greatest, style, blank=TOO_FEW),
    )
    # As text, so that the columns can wrap a long list of names.
    yield from map(str, figures)
