"""The Causal graph page's tabs about effects."""

from fairdesk.ui.pages.effects.paths import PathsPanel
from fairdesk.ui.pages.effects.subpopulations import Subpopulations
from fairdesk.ui.pages.effects.within import WithinPanel

__all__ = ["PathsPanel", "Subpopulations", "WithinPanel"]
