"""The answer's unexplained gap as an odds ratio, which is how fair-lending work quotes it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Floats
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.adjustment.cohort import Pair
from fairdesk.engine.methods.adjustment.features import Features, features_of
from fairdesk.engine.methods.adjustment.gaps import FEWEST_OUTCOMES, terms_of
from fairdesk.engine.methods.adjustment.joint import joint_terms
from fairdesk.engine.methods.answer import ANSWER, GroupAnswer
from fairdesk.engine.progress import Progress
from fairdesk.engine.stage import Inputs, Stage, on_request
from fairdesk.engine.stats.evidence import Grade, grade
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.odds import as_ratio, log_odds_ratio


@dataclass(frozen=True)
class GroupOdds:
    group: Group
    reference: Group
    # The group's odds of the bad outcome over the reference's, so above 1 is worse off.
    ratio: Measure
    evidence: Grade = "cannot tell"

    def to_json(self) -> dict[str, Any]:
        return {
            "group": dict(self.group),
            "reference": dict(self.reference),
            "ratio": self.ratio.to_json(),
            "p": self.ratio.p,
        }


@dataclass(frozen=True)
class Odds:
    # Empty where the decision is an amount.
    groups: tuple[GroupOdds, ...]

    def of(self, group: Group) -> GroupOdds | None:
        return next((each for each in self.groups if each.group == group), None)

    def to_json(self) -> dict[str, Any]:
        return {"odds": [each.to_json() for each in self.groups]}


def _run(inputs: Inputs) -> Odds:
    answers = inputs[ANSWER].groups
    if inputs.study.outcome.numeric or not answers:
        return Odds(())
    features = features_of(inputs.study, inputs.plan.justified, inputs.progress)
    together = joint_terms(features, inputs.progress)
    groups = []
    for place, answer in enumerate(answers):
        inputs.progress.step(place / len(answers))
        groups.append(_odds(answer, features, together, len(answers), inputs.progress))
    return Odds(tuple(groups))


def _odds(
    answer: GroupAnswer,
    features: Features,
    together: list[Floats],
    comparisons: int,
    progress: Progress,
) -> GroupOdds:
    cohort, pair = features.cohort, Pair(answer.group, answer.reference)
    if answer.lack:
        reason = answer.unexplained.reason or "there are too few people"
        return GroupOdds(*pair, Measure.undefined(reason))
    sides = ((each.favourable or 0, each.people) for each in (answer.own, answer.theirs))
    if min(min(good, people - good) for good, people in sides) < FEWEST_OUTCOMES:
        reason = f"on one side, an outcome occurs fewer than {FEWEST_OUTCOMES} times"
        return GroupOdds(*pair, Measure.undefined(reason))
    rows = np.flatnonzero(cohort.rows_of(pair))
    members, bad = cohort.mask(group=pair.group)[rows], cohort.amounts[rows] <= 0
    _, design = terms_of(pair, features, together)
    estimate = log_odds_ratio(design, members, bad, cohort.sample.take(rows), progress)
    if estimate is None:
        reason = "the columns all but settle the decision, which makes odds unstable"
        return GroupOdds(*pair, Measure.undefined(reason))
    return GroupOdds(*pair, as_ratio(estimate), grade(estimate.measure(), comparisons))


ODDS = Stage(
    "odds",
    "Working out odds ratios",
    Odds,
    _run,
    Odds.to_json,
    needs=(ANSWER,),
    reads=("justified",),
    by_default=on_request,
    effort=0,
)
STAGES: tuple[Stage[Any], ...] = (ODDS,)
