"""A selection in steps: at which of them a group is lost."""

from typing import Any

from fairdesk.engine.methods.steps.impact import ADVERSE_IMPACT, AdverseImpact
from fairdesk.engine.methods.steps.model import GroupStep, Steps
from fairdesk.engine.methods.steps.stage import STEPS
from fairdesk.engine.stage import Stage

__all__ = ["ADVERSE_IMPACT", "STAGES", "STEPS", "AdverseImpact", "GroupStep", "Steps"]

STAGES: tuple[Stage[Any], ...] = (STEPS, ADVERSE_IMPACT)
