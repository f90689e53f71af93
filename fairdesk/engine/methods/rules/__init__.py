"""Rule learning: the CN2 rule list, and CN2-SD's subgroups."""

from typing import Any

from fairdesk.engine.methods.rules.cn2 import learn_rule_list
from fairdesk.engine.methods.rules.cn2sd import Covering, Subgroup, learn_subgroups
from fairdesk.engine.methods.rules.held_out import RULE_ACCURACY, HeldOut, held_out_folds
from fairdesk.engine.methods.rules.model import Rule, RuleList, Search
from fairdesk.engine.methods.rules.rule_list import RULE_LIST
from fairdesk.engine.methods.rules.settings import SEARCH_SETTINGS, search_of
from fairdesk.engine.methods.rules.subgroups import SUBGROUPS, Subgroups
from fairdesk.engine.stage import Stage

STAGES: tuple[Stage[Any], ...] = (RULE_LIST, RULE_ACCURACY, SUBGROUPS)

__all__ = [
    "RULE_ACCURACY",
    "RULE_LIST",
    "SEARCH_SETTINGS",
    "STAGES",
    "SUBGROUPS",
    "Covering",
    "HeldOut",
    "Rule",
    "RuleList",
    "Search",
    "Subgroup",
    "Subgroups",
    "held_out_folds",
    "learn_rule_list",
    "learn_subgroups",
    "search_of",
]
