"""The stage that learns the CN2 rule list."""

from typing import Any

import numpy as np

from fairdesk.engine.conditions import conditions_json
from fairdesk.engine.methods.rules.cn2 import learn_rule_list
from fairdesk.engine.methods.rules.measures import entropy
from fairdesk.engine.methods.rules.model import Rule, RuleList
from fairdesk.engine.methods.rules.sampling import MOST_ROWS, is_sampled
from fairdesk.engine.methods.rules.selectors import ALL_VALUES_UP_TO, MOST_VALUES
from fairdesk.engine.methods.rules.settings import SEARCH_SETTINGS, search_of
from fairdesk.engine.stage import Inputs, Stage


def notify_of_sampling(inputs: Inputs) -> None:
    if is_sampled(inputs.study.counts):
        inputs.notify(
            f"Rules were searched for in a sample of {MOST_ROWS:,} people. Their counts and "
            "qualities are those of everyone."
        )


def _notify_of_rare_values(inputs: Inputs) -> None:
    for column in inputs.study.columns:
        if len(column.labels) > ALL_VALUES_UP_TO:
            inputs.notify(
                f'"{column.name}" has {len(column.labels):,} values. Rules can name its '
                f"{ALL_VALUES_UP_TO} commonest, and others (up to {MOST_VALUES} in all) that "
                "enough people hold to fill a rule.",
                column.name,
            )


def _run(inputs: Inputs) -> RuleList:
    study, search = inputs.study, search_of(inputs.plan)
    notify_of_sampling(inputs)
    _notify_of_rare_values(inputs)
    classes = study.outcome.classes
    return learn_rule_list(study.columns, classes, study.sample, search, inputs.progress)


def rule_json(rule: Rule, labels: tuple[str, ...]) -> dict[str, Any]:
    return {
        "conditions": conditions_json(rule.conditions),
        "outcome": labels[rule.outcome],
        "covered": rule.covered,
        "quality": rule.quality,
        "counts": dict(zip(labels, rule.counts, strict=True)),
    }


def _to_json(learned: RuleList) -> dict[str, Any]:
    return {
        "rule_list": [
            rule_json(rule, learned.labels) | {"entropy": entropy(np.array(rule.totals, float))}
            for rule in learned.rules
        ]
    }


RULE_LIST = Stage("rule_list", "Learning rules", RuleList, _run, _to_json, settings=SEARCH_SETTINGS)
