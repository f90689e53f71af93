"""A score at every cut-off, how well it predicts for each group, and what could replace it."""

from fairdesk.engine.methods.cutoffs.stage import CUTOFFS

__all__ = ["CUTOFFS", "STAGES"]

STAGES = (CUTOFFS,)
