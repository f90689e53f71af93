"""The answer: each group's gap against its reference, and how much of it is unexplained."""

from typing import Any

from fairdesk.engine.methods.answer.firmness import FIRMNESS, Firmness
from fairdesk.engine.methods.answer.model import Answer, GroupAnswer
from fairdesk.engine.methods.answer.stage import ANSWER
from fairdesk.engine.stage import Stage

__all__ = ["ANSWER", "FIRMNESS", "STAGES", "Answer", "Firmness", "GroupAnswer"]

STAGES: tuple[Stage[Any], ...] = (ANSWER, FIRMNESS)
