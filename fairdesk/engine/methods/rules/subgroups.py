"""The stage that finds CN2-SD's subgroups."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.methods.rules.cn2sd import Subgroup, learn_subgroups, vote
from fairdesk.engine.methods.rules.model import Rule
from fairdesk.engine.methods.rules.rule_list import notify_of_sampling, rule_json
from fairdesk.engine.methods.rules.settings import (
    BEAM_SETTINGS,
    COVERING_SETTINGS,
    covering_of,
    search_of,
)
from fairdesk.engine.stage import Inputs, Stage


@dataclass(frozen=True)
class Subgroups:
    labels: tuple[str, ...]
    subgroups: tuple[Subgroup, ...]
    # The share of people whom the rules' vote classifies rightly. They also taught the rules.
    vote_accuracy: float
    # Each class's weighted share of everyone, and each subgroup's.
    base_rates: tuple[float, ...]
    coverages: tuple[float, ...]


def _run(inputs: Inputs) -> Subgroups:
    study, plan, classes = inputs.study, inputs.plan, inputs.study.outcome.classes
    notify_of_sampling(inputs)
    subgroups = learn_subgroups(
        study.columns, classes, study.sample, search_of(plan), covering_of(plan), inputs.progress
    )
    everyone = Rule.counted((), classes, study.sample, study.counts > 0)
    rules = [subgroup.rule for subgroup in subgroups]
    voted = vote(rules, study.columns, everyone.outcome, inputs.progress)
    accuracy = study.sample.mean(voted == classes.codes)
    coverages = tuple(sum(rule.totals) / sum(everyone.totals) for rule in rules)
    return Subgroups(classes.labels, subgroups, accuracy, everyone.shares, coverages)


def _to_json(found: Subgroups) -> dict[str, Any]:
    rules = [
        rule_json(each.rule, found.labels)
        | {"coverage": coverage, "lift": each.lift, "p": each.p}
        | {"wracc": each.wracc, "weighted_wracc": each.weighted_wracc}
        for each, coverage in zip(found.subgroups, found.coverages, strict=True)
    ]
    return {"subgroups": {"rules": rules, "vote_accuracy": found.vote_accuracy}}


SUBGROUPS = Stage(
    "subgroups",
    "Finding subgroups",
    Subgroups,
    _run,
    _to_json,
    settings=(*BEAM_SETTINGS, *COVERING_SETTINGS),
)
