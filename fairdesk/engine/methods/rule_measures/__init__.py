"""The classic rule measures: elift, glift, alpha-protection, and indirect discrimination."""

from typing import Any

from fairdesk.engine.methods.rule_measures.outputs import DirectRule, IndirectRule, RuleMeasures
from fairdesk.engine.methods.rule_measures.stage import ALPHA, RULE_MEASURES
from fairdesk.engine.stage import Stage

__all__ = ["ALPHA", "RULE_MEASURES", "STAGES", "DirectRule", "IndirectRule", "RuleMeasures"]

STAGES: tuple[Stage[Any], ...] = (RULE_MEASURES,)
