"""The thesis's first score: the highest level of obscuring at which a rule is learned again."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from fairdesk.engine.conditions import Condition, conditions_json
from fairdesk.engine.methods.proxies import LEVELS, OBSCURED, Obscurer, obscured_names
from fairdesk.engine.methods.rules import (
    RULE_LIST,
    SUBGROUPS,
    Rule,
    learn_rule_list,
    learn_subgroups,
)
from fairdesk.engine.methods.rules.rule_list import notify_of_sampling
from fairdesk.engine.methods.rules.sampling import searched
from fairdesk.engine.methods.rules.settings import (
    COVERING_SETTINGS,
    SEARCH_SETTINGS,
    covering_of,
    search_of,
)
from fairdesk.engine.stage import Inputs, Stage, on_request


@dataclass(frozen=True)
class Relearned:
    rule: Rule
    # The levels at which it is learned, ascending. Level 0 is the table as it is.
    levels: tuple[float, ...]

    @property
    def score(self) -> float:
        """Unlike the other two scores, lower is meant to be more discriminatory."""
        return self.levels[-1]


@dataclass(frozen=True)
class Relearning:
    labels: tuple[str, ...]
    obscured: tuple[str, ...]
    subgroups: tuple[Relearned, ...]
    # The thesis scores subgroups only. The list's rules are scored too, for comparison.
    rule_list: tuple[Relearned, ...]


def _identity(rule: Rule) -> tuple[int, frozenset[Condition]]:
    return rule.outcome, frozenset(rule.conditions)


def _scored(rules: Iterable[Rule], again: dict[float, list[Rule]]) -> tuple[Relearned, ...]:
    known = {level: set(map(_identity, each)) for level, each in again.items()}
    return tuple(
        Relearned(rule, (0.0, *(level for level in known if _identity(rule) in known[level])))
        for rule in rules
    )


def _run(inputs: Inputs) -> Relearning:
    study, plan = inputs.study, inputs.plan
    obscurer = Obscurer(study, obscured_names(study, plan))
    notify_of_sampling(inputs)
    drawn, fewest = searched(study.sample, search_of(plan))
    search = replace(search_of(plan), min_covered=fewest)
    subgroups, lists = {}, {}
    for earlier, level in pairwise(LEVELS):
        progress = inputs.progress.part(earlier, level)
        rows = obscurer.rows(level, progress.part(0, 0.2), drawn.counts)
        classes = study.outcome.classes.at(rows.origin)
        table = (rows.columns, classes, rows.sample(study))
        found = learn_subgroups(*table, search, covering_of(plan), progress.part(0.2, 0.6))
        subgroups[level] = [each.rule for each in found]
        lists[level] = list(learn_rule_list(*table, search, progress.part(0.6, 1)).rules)
    return Relearning(
        study.outcome.classes.labels,
        obscurer.names,
        _scored((each.rule for each in inputs[SUBGROUPS].subgroups), subgroups),
        _scored(inputs[RULE_LIST].rules[:-1], lists),
    )


def _to_json(found: Relearning) -> dict[str, Any]:
    def listed(rules: tuple[Relearned, ...]) -> list[dict[str, Any]]:
        return [
            {
                "conditions": conditions_json(each.rule.conditions),
                "outcome": found.labels[each.rule.outcome],
                "levels": each.levels,
                "score": each.score,
            }
            for each in rules
        ]

    rules = {"subgroups": listed(found.subgroups), "rule_list": listed(found.rule_list)}
    return {"relearning": {"obscured": found.obscured, **rules}}


RELEARNING = Stage(
    "relearning",
    "Relearning rules at each level",
    Relearning,
    _run,
    _to_json,
    needs=(RULE_LIST, SUBGROUPS),
    settings=(*SEARCH_SETTINGS, *COVERING_SETTINGS, OBSCURED),
    by_default=on_request,
)
