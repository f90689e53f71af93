"""What stages had to say, for a page to show among its blocks."""

from typing import Any, Literal

from fairdesk.engine.result import Result
from fairdesk.engine.stage import Stage
from fairdesk.report.blocks import Paragraph


def notice_blocks(
    result: Result, *stages: Stage[Any], tone: Literal["note", "warning"] = "note"
) -> list[Paragraph]:
    return [Paragraph(notice.message, tone) for notice in result.notices_of(*stages)]
