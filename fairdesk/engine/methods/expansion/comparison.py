"""All three scores for each rule of both lists."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.conditions import conditions_json
from fairdesk.engine.methods.expansion.expansion import EXPANSION, influence_by_column
from fairdesk.engine.methods.expansion.merging import MERGED_RULES, MergedRules, form
from fairdesk.engine.methods.expansion.relearning import RELEARNING, Relearned
from fairdesk.engine.methods.expansion.versions import ExpandedRule, Expander
from fairdesk.engine.methods.proxies import INFLUENCE, Obscurer
from fairdesk.engine.methods.rules import Rule
from fairdesk.engine.stage import Inputs, Stage, on_request


@dataclass(frozen=True)
class Scores:
    rule: Rule
    # Method 2's; None where the rule was skipped.
    expansion: float | None
    # Method 1's; None where it kept no rule with these columns and this outcome.
    merged: float | None
    relearning: float


@dataclass(frozen=True)
class RuleScores:
    labels: tuple[str, ...]
    rule_list: tuple[Scores, ...]
    subgroups: tuple[Scores, ...]


def _scores(expanded: ExpandedRule, merged: MergedRules, relearned: Relearned) -> Scores:
    rule, best = expanded.rule, expanded.best
    alike = (
        each.score
        for each in merged.rules
        if each.rule.outcome == rule.outcome and form(each.rule.conditions) == form(rule.conditions)
    )
    return Scores(rule, best.score if best else None, next(alike, None), relearned.score)


def _run(inputs: Inputs) -> RuleScores:
    expansion, merged, relearning = inputs[EXPANSION], inputs[MERGED_RULES], inputs[RELEARNING]
    obscurer, influence = Obscurer(inputs.study, expansion.obscured), influence_by_column(inputs)
    expander = Expander(obscurer, influence, expansion.epsilon, inputs.progress)
    listed = zip(expansion.rules, relearning.rule_list, strict=True)
    return RuleScores(
        expansion.labels,
        tuple(_scores(expanded, merged, relearned) for expanded, relearned in listed),
        tuple(_scores(expander.expand(each.rule), merged, each) for each in relearning.subgroups),
    )


def _to_json(found: RuleScores) -> dict[str, Any]:
    def listed(rules: tuple[Scores, ...]) -> list[dict[str, Any]]:
        return [
            {
                "conditions": conditions_json(each.rule.conditions),
                "outcome": found.labels[each.rule.outcome],
                "expansion": each.expansion,
                "merged": each.merged,
                "relearning": each.relearning,
            }
            for each in rules
        ]

    return {
        "rule_scores": {"rule_list": listed(found.rule_list), "subgroups": listed(found.subgroups)}
    }


RULE_SCORES = Stage(
    "rule_scores",
    "Comparing the three scores",
    RuleScores,
    _run,
    _to_json,
    needs=(EXPANSION, MERGED_RULES, RELEARNING, INFLUENCE),
    by_default=on_request,
)
