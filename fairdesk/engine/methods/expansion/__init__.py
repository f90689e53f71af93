"""The thesis's three ways to score how far a rule leans on a protected column."""

from typing import Any

from fairdesk.engine.methods.expansion.comparison import RULE_SCORES, RuleScores, Scores
from fairdesk.engine.methods.expansion.contexts import Context
from fairdesk.engine.methods.expansion.expansion import EXPANSION, Expansion
from fairdesk.engine.methods.expansion.groups import GroupCount, Tie
from fairdesk.engine.methods.expansion.leaning import Leaning
from fairdesk.engine.methods.expansion.merging import MERGED_RULES, MergedRules
from fairdesk.engine.methods.expansion.relearning import RELEARNING, Relearning
from fairdesk.engine.methods.expansion.versions import ExpandedRule, Version
from fairdesk.engine.stage import Stage

STAGES: tuple[Stage[Any], ...] = (EXPANSION, MERGED_RULES, RELEARNING, RULE_SCORES)

__all__ = [
    "EXPANSION",
    "MERGED_RULES",
    "RELEARNING",
    "RULE_SCORES",
    "STAGES",
    "Context",
    "ExpandedRule",
    "Expansion",
    "GroupCount",
    "Leaning",
    "MergedRules",
    "Relearning",
    "RuleScores",
    "Scores",
    "Tie",
    "Version",
]
