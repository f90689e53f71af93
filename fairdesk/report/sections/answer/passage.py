"""The answer comes in passages, so that the window can put a link to the evidence under each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.stage import Stage
from fairdesk.report.blocks import BarChart, Block, Paragraph

ERROR_RATES = "error_rates"


class Link(NamedTuple):
    caption: str
    # The key of a page of the window, and whom that page should show.
    page: str
    group: Group = ()
    conditions: tuple[Condition, ...] = ()
    columns: tuple[str, ...] = ()
    # A tab or a question of that page.
    part: str = ""


@dataclass(frozen=True)
class Quote:
    """A sentence that can be printed with nothing around it, and the chart that shows it."""

    text: str
    chart: BarChart
    # Whom it is about; nobody where that is no group of the answer, such as those over an age.
    group: Group = ()

    @property
    def blocks(self) -> tuple[Block, ...]:
        return Paragraph(self.text, "lead"), self.chart


@dataclass(frozen=True)
class Passage:
    blocks: Sequence[Block]
    links: Sequence[Link] = ()
    title: str = ""
    # The later stages that will add to it.
    awaits: tuple[Stage[Any], ...] = ()
    # What an opening offers to lead the answer with.
    quote: Quote | None = None
