"""The stage that finds CN2-SD's subgroups."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.arrays import tally
from fairdesk.engine.methods.rules.cn2sd import Subgroup, learn_subgroups, vote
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
    # Everyone, by class.
    totals: tuple[int, ...]
    subgroups: tuple[Subgroup, ...]
    # The share of people whom the rules' vote classifies rightly. They also taught the rules.
    vote_accuracy: float


def _run(inputs: Inputs) -> Subgroups:
    study, plan, classes = inputs.study, inputs.plan, inputs.study.outcome.classes
    notify_of_sampling(inputs)
    subgroups = learn_subgroups(
        study.columns, classes, study.counts, search_of(plan), covering_of(plan), inputs.progress
    )
    totals = tally(classes.codes, study.counts, classes.missing_code)
    rules = [subgroup.rule for subgroup in subgroups]
    voted = vote(rules, study.columns, int(totals.argmax()), inputs.progress)
    accuracy = int(study.counts[voted == classes.codes].sum()) / study.people
    return Subgroups(classes.labels, tuple(totals.tolist()), subgroups, accuracy)


def _to_json(found: Subgroups) -> dict[str, Any]:
    rules = [
        rule_json(each.rule, found.labels)
        | {"coverage": each.rule.covered / sum(found.totals), "lift": each.lift, "p": each.p}
        | {"wracc": each.wracc, "weighted_wracc": each.weighted_wracc}
        for each in found.subgroups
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
