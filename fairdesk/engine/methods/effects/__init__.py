"""Direct and indirect discrimination, for the whole system and within a group of people."""

from typing import Any

from fairdesk.engine.methods.effects.comparing import direct_within
from fairdesk.engine.methods.effects.model import Comparison, Direct, Effects, Indirect
from fairdesk.engine.methods.effects.settings import ALPHA, PARTITION, TAU
from fairdesk.engine.methods.effects.stages import EFFECTS, GROUP_EFFECTS
from fairdesk.engine.stage import Stage

STAGES: tuple[Stage[Any], ...] = (EFFECTS, GROUP_EFFECTS)

__all__ = [
    "ALPHA",
    "EFFECTS",
    "GROUP_EFFECTS",
    "PARTITION",
    "STAGES",
    "TAU",
    "Comparison",
    "Direct",
    "Effects",
    "Indirect",
    "direct_within",
]
