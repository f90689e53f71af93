"""The answer within each value of a column: a job, a lender, an officer or a year."""

from typing import Any

from fairdesk.engine.methods.breakdown.gaps import break_down
from fairdesk.engine.methods.breakdown.model import Breakdown, Breakdowns, ValueGap
from fairdesk.engine.methods.breakdown.stage import BREAKDOWN, PERIOD, SMALLEST
from fairdesk.engine.stage import Stage

__all__ = [
    "BREAKDOWN",
    "PERIOD",
    "SMALLEST",
    "STAGES",
    "Breakdown",
    "Breakdowns",
    "ValueGap",
    "break_down",
]

STAGES: tuple[Stage[Any], ...] = (BREAKDOWN,)
