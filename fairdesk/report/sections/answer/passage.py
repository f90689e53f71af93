"""The answer comes in passages, so that the window can put a link to the evidence under each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.stage import Stage
from fairdesk.report.blocks import Block


class Link(NamedTuple):
    caption: str
    # The key of a page of the window, and whom that page should show.
    page: str
    group: Group = ()
    conditions: tuple[Condition, ...] = ()
    columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class Passage:
    blocks: Sequence[Block]
    links: Sequence[Link] = ()
    title: str = ""
    # The later stages that will add to it.
    awaits: tuple[Stage[Any], ...] = ()
