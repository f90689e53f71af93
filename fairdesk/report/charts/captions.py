"""A chart's title and source line, as the analyst has worded them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from fairdesk.engine.plan.reporting import Reporting
from fairdesk.engine.result import Result
from fairdesk.engine.table import Table
from fairdesk.jobs.layouts import layout_of
from fairdesk.report.blocks import Block, Chart
from fairdesk.report.messages import name, say

C = TypeVar("C", bound=Chart)
# For `otherwise=` in a point: a report that may not give its figures keeps the plain title.
UNSAID = name("")
NOT_ADJUSTED = "The figures are not adjusted for other differences between the groups."


def credit_of(table: Table, reporting: Reporting) -> str:
    layout = layout_of(table)
    return reporting.words.credit or (layout and layout.source) or reporting.words.whose


def default_source(credit: str) -> str:
    if not credit:
        return say("Source: analysis with fairdesk.")
    return say("Source: {credit}, analysed with fairdesk.", credit=name(credit))


def captioned(chart: C, reporting: Reporting, credit: str) -> C:
    title, source = reporting.caption_of(chart.key)
    source = source or reporting.source
    return replace(
        chart,
        title=name(title) if title else chart.point or chart.title,
        point="",
        note=chart.note or (chart.title if chart.point else ""),
        source=name(source) if source else chart.source or default_source(credit),
    )


def with_captions(blocks: Iterable[Block], result: Result) -> tuple[Block, ...]:
    """For blocks that are public already: privacy must read the titles that name their groups."""
    reporting = result.plan.reporting
    credit = credit_of(result.study.table, reporting)
    return tuple(
        captioned(block, reporting, credit) if isinstance(block, Chart) else block
        for block in blocks
    )
