"""The stage that expands each rule of the list and gathers the contexts (Method 2)."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.conditions import conditions_json
from fairdesk.engine.methods.expansion.contexts import Context, gather_contexts
from fairdesk.engine.methods.expansion.groups import GroupCount
from fairdesk.engine.methods.expansion.leaning import Leaning, rank_rules
from fairdesk.engine.methods.expansion.versions import ExpandedRule, Expander
from fairdesk.engine.methods.proxies import INFLUENCE, OBSCURED, Obscurer, obscured_names
from fairdesk.engine.methods.rules import RULE_LIST
from fairdesk.engine.methods.rules.settings import MAX_LENGTH
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs, Stage

EPSILON = Setting[float](
    "rules.epsilon",
    "number",
    0.05,
    "Quality that a rule may lose (epsilon)",
    "A condition is given up if obscuring it costs no more than this. Lower gives more contexts.",
    low=0,
    high=1,
)


@dataclass(frozen=True)
class Expansion:
    labels: tuple[str, ...]
    # The protected columns that were obscured, jointly.
    obscured: tuple[str, ...]
    epsilon: float
    # One for each rule of the list but the last, which has no condition.
    rules: tuple[ExpandedRule, ...]
    contexts: tuple[Context, ...]
    # One for each of `rules`, those that lean most first.
    ranking: tuple[Leaning, ...]

    def leaning(self, rule: int) -> Leaning:
        return next(each for each in self.ranking if each.rule == rule)


def influence_by_column(inputs: Inputs) -> dict[str, float]:
    return {column.name: inputs[INFLUENCE].of(column.name) for column in inputs.study.columns}


def _run(inputs: Inputs) -> Expansion:
    study, plan, progress = inputs.study, inputs.plan, inputs.progress
    learned, influence = inputs[RULE_LIST], influence_by_column(inputs)
    names, epsilon = obscured_names(study, plan), EPSILON.of(plan)
    obscurer = Obscurer(study, names)
    expander = Expander(obscurer, influence, epsilon, progress)
    expanded = []
    for place, rule in enumerate(learned.rules[:-1]):
        progress.step(0.7 * place / len(learned.rules))
        expanded.append(expander.expand(rule))
    longest = MAX_LENGTH.of(plan)
    contexts = gather_contexts(
        obscurer, expanded, influence, longest, progress.part(0.7, 0.85), plan
    )
    ranking = rank_rules(study, names, plan, expanded, contexts, epsilon, progress.part(0.85, 1))
    return Expansion(learned.labels, names, epsilon, tuple(expanded), contexts, ranking)


def _context_json(context: Context, labels: tuple[str, ...]) -> dict[str, Any]:
    return {
        "outcome": labels[context.outcome],
        "conditions": conditions_json(context.conditions),
        "covered": context.covered,
        "confirmed": context.confirmed,
        "with_outcome": context.hits,
        "rate": context.rate,
        "rest_rate": context.rest_rate,
        "p": context.p,
        "idle_conditions": conditions_json(context.idle),
        "uneven": context.uneven,
        "score": context.score,
        "rules": context.rules,
        "groups": _groups_json(context.groups),
    }


def _groups_json(groups: tuple[GroupCount, ...]) -> list[dict[str, Any]]:
    return [
        {
            "group": dict(each.group),
            "n": each.covered,
            "with_outcome": each.hits,
            "rate": each.rate,
            "share_of_group": each.share,
        }
        for each in groups
    ]


def _leaning_json(leaning: Leaning) -> dict[str, Any]:
    return {
        "rule": leaning.rule,
        "context": leaning.context,
        "kind": leaning.kind,
        "fall": leaning.fall,
        "covered": leaning.covered,
        "groups": _groups_json(leaning.groups),
    }


def _rule_json(expanded: ExpandedRule, labels: tuple[str, ...]) -> dict[str, Any]:
    return {
        "conditions": conditions_json(expanded.rule.conditions),
        "outcome": labels[expanded.rule.outcome],
        "versions": [
            {
                "kept": each.kept,
                "covered": each.covered,
                "quality": each.quality,
                "score": each.score,
            }
            for each in expanded.versions
        ],
        "chosen": expanded.chosen,
        "context": conditions_json(expanded.context),
    }


def _to_json(found: Expansion) -> dict[str, Any]:
    return {
        "expansion": {
            "obscured": found.obscured,
            "epsilon": found.epsilon,
            "contexts": [_context_json(context, found.labels) for context in found.contexts],
            "rules": [_rule_json(rule, found.labels) for rule in found.rules],
            "ranking": [_leaning_json(each) for each in found.ranking],
        }
    }


EXPANSION = Stage(
    "expansion",
    "Finding contexts",
    Expansion,
    _run,
    _to_json,
    needs=(RULE_LIST, INFLUENCE),
    reads=("reference",),
    settings=(EPSILON, OBSCURED, MAX_LENGTH),
)
