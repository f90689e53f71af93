"""A chart's title and source line, as the analyst has worded them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from fairdesk.engine.plan.reporting import Reporting
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Chart
from fairdesk.report.messages import name, say

C = TypeVar("C", bound=Chart)
# For `otherwise=` in a point: a report that may not give its figures keeps the plain title.
UNSAID = name("")


def default_source(file_name: str) -> str:
    if not file_name:
        return say("Source: analysis with fairdesk.")
    return say("Source: {file}, analysed with fairdesk.", file=name(file_name))


def captioned(chart: C, reporting: Reporting, file_name: str) -> C:
    title, source = reporting.caption_of(chart.key)
    source = source or reporting.source
    return replace(
        chart,
        title=name(title) if title else chart.point or chart.title,
        point="",
        note=chart.title if chart.point else chart.note,
        source=name(source) if source else chart.source or default_source(file_name),
    )


def with_captions(blocks: Iterable[Block], result: Result) -> tuple[Block, ...]:
    """For blocks that are public already: privacy must read the titles that name their groups."""
    reporting, file_name = result.plan.reporting, result.study.table.name
    return tuple(
        captioned(block, reporting, file_name) if isinstance(block, Chart) else block
        for block in blocks
    )
