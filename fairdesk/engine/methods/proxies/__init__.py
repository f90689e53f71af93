"""Obscuring, and the influence of each column (Adler et al., with transition matrices)."""

from typing import Any

from fairdesk.engine.methods.proxies.auditing import INFLUENCE
from fairdesk.engine.methods.proxies.obscurer import (
    LEVELS,
    OBSCURED,
    ObscuredRows,
    Obscurer,
    obscured_names,
)
from fairdesk.engine.methods.proxies.outputs import Influence, Influences
from fairdesk.engine.methods.proxies.stand_ins import PROXIES
from fairdesk.engine.stage import Stage

__all__ = [
    "INFLUENCE",
    "LEVELS",
    "OBSCURED",
    "PROXIES",
    "STAGES",
    "Influence",
    "Influences",
    "ObscuredRows",
    "Obscurer",
    "obscured_names",
]

STAGES: tuple[Stage[Any], ...] = (INFLUENCE, PROXIES)
