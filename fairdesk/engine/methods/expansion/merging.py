"""Method 1: learn rules on the original and the obscured columns side by side."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.expansion.expansion import EPSILON, influence_by_column
from fairdesk.engine.methods.expansion.versions import discrimination_score
from fairdesk.engine.methods.proxies import INFLUENCE, OBSCURED, Obscurer, obscured_names
from fairdesk.engine.methods.rules import (
    RULE_LIST,
    SEARCH_SETTINGS,
    Rule,
    learn_rule_list,
    search_of,
)
from fairdesk.engine.methods.rules.cn2 import Preference
from fairdesk.engine.methods.rules.rule_list import notify_of_sampling, rule_json
from fairdesk.engine.stage import Inputs, Stage, on_request


@dataclass(frozen=True)
class MergedRule:
    # Its conditions name the original columns; `kept` says which are not on the obscured twin.
    rule: Rule
    kept: tuple[bool, ...]
    score: float
    # The places of the original rules on the same columns.
    matches: tuple[int, ...]


@dataclass(frozen=True)
class MergedRules:
    labels: tuple[str, ...]
    obscured: tuple[str, ...]
    # How many rules were learned, before those with no match were dropped.
    learned: int
    rules: tuple[MergedRule, ...]


def form(conditions: Iterable[Condition]) -> frozenset[str]:
    return frozenset(condition.column for condition in conditions)


def _run(inputs: Inputs) -> MergedRules:
    study, plan, progress = inputs.study, inputs.plan, inputs.progress
    names, influence = obscured_names(study, plan), influence_by_column(inputs)
    notify_of_sampling(inputs)
    rows = Obscurer(study, names).rows(progress=progress.part(0, 0.2))
    # Longer than every name, so that no twin can be taken for an original.
    mark = "*" * max(len(column.name) for column in study.columns) + "*"
    twins = [replace(column, name=mark + column.name) for column in rows.columns]
    originals = [column.at(rows.origin) for column in study.columns]
    classes = study.outcome.classes.at(rows.origin)
    learned = learn_rule_list(
        # Twins come first, so that they win where they cover the same people.
        [*twins, *originals],
        classes,
        rows.sample(study),
        search_of(plan),
        progress.part(0.2, 1),
        Preference(influence, EPSILON.of(plan)),
    )
    forms = [form(rule.conditions) for rule in inputs[RULE_LIST].rules]
    merged = []
    for rule in learned.rules[:-1]:
        named = tuple(replace(c, column=c.column.removeprefix(mark)) for c in rule.conditions)
        if matches := tuple(place for place, each in enumerate(forms) if each == form(named)):
            kept = tuple(not each.column.startswith(mark) for each in rule.conditions)
            score = discrimination_score(rule.conditions, influence)
            merged.append(MergedRule(replace(rule, conditions=named), kept, score, matches))
    return MergedRules(learned.labels, names, len(learned.rules) - 1, tuple(merged))


def _to_json(found: MergedRules) -> dict[str, Any]:
    rules = [
        rule_json(each.rule, found.labels)
        | {"kept": each.kept, "score": each.score, "matches": each.matches}
        for each in found.rules
    ]
    return {"merged_rules": {"obscured": found.obscured, "learned": found.learned, "rules": rules}}


MERGED_RULES = Stage(
    "merged_rules",
    "Learning rules on merged columns",
    MergedRules,
    _run,
    _to_json,
    needs=(RULE_LIST, INFLUENCE),
    settings=(*SEARCH_SETTINGS, EPSILON, OBSCURED),
    by_default=on_request,
)
