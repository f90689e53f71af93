"""The panels beside the causal graph: effects, and a block set's subpopulations."""

from fairdesk.ui.pages.effects.panel import EffectsPanel
from fairdesk.ui.pages.effects.subpopulations import Subpopulations

__all__ = ["EffectsPanel", "Subpopulations"]
