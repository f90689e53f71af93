"""A what-if: the fewest changed decisions that would close the gaps."""

from typing import Any

from fairdesk.engine.methods.repair.model import Change, Repair
from fairdesk.engine.methods.repair.proposing import REPAIR
from fairdesk.engine.methods.repair.settings import COLUMN, INDIRECT, RAISE_ONLY, TARGET
from fairdesk.engine.methods.repair.what_if import what_if_columns, who_changes
from fairdesk.engine.stage import Stage

STAGES: tuple[Stage[Any], ...] = (REPAIR,)

__all__ = [
    "COLUMN",
    "INDIRECT",
    "RAISE_ONLY",
    "REPAIR",
    "STAGES",
    "TARGET",
    "Change",
    "Repair",
    "what_if_columns",
    "who_changes",
]
