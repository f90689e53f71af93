"""Rule lists learned without some of the people, to be tried on those people."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Ints, tally
from fairdesk.engine.methods.rules.cn2 import learn_rule_list
from fairdesk.engine.methods.rules.model import RuleList
from fairdesk.engine.methods.rules.settings import SEARCH_SETTINGS, search_of
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.resampling import deal, draw, generator
from fairdesk.engine.study import Study

FOLDS = 3
# With more different rows than this, the folds are dealt from this many people.
MOST_ROWS = 30_000


@dataclass(frozen=True)
class HeldOut:
    # List f was learned on every fold of `held_out_folds` but fold f.
    lists: tuple[RuleList, ...]
    accuracy: Measure
    # The accuracy of giving everyone the commonest outcome.
    baseline: Measure


def held_out_folds(study: Study) -> Ints:
    """Row f holds fold f's weights. On a very large table they add up to a sample."""
    rng = generator("held-out rules")
    weights = study.counts
    return deal(draw(weights, MOST_ROWS, rng) if len(weights) > MOST_ROWS else weights, FOLDS, rng)


def _run(inputs: Inputs) -> HeldOut:
    study, search = inputs.study, search_of(inputs.plan)
    dealt = held_out_folds(study)
    rows = np.flatnonzero(dealt.any(axis=0))
    dealt = dealt[:, rows]
    everyone = dealt.sum(axis=0)
    people = int(everyone.sum())
    if people < study.people:
        inputs.notify(f"The rule list's accuracy is measured on a sample of {people:,} people.")
    columns = [column.at(rows) for column in study.columns]
    classes = study.outcome.classes.at(rows)
    lists, right = [], 0
    for fold, tested in enumerate(dealt):
        taught = everyone - tested
        fewest = math.ceil(search.fewest(study.people) * int(taught.sum()) / study.people)
        progress = inputs.progress.part(fold / FOLDS, (fold + 1) / FOLDS)
        learned = learn_rule_list(
            columns, classes, taught, replace(search, min_covered=fewest), progress
        )
        lists.append(learned)
        right += int(tested[learned.predict(columns) == classes.codes].sum())
    commonest = int(tally(study.outcome.classes.codes, study.counts, classes.size).max())
    return HeldOut(
        tuple(lists), Measure.share(right, people), Measure.share(commonest, study.people)
    )


def _to_json(held_out: HeldOut) -> dict[str, Any]:
    figures = {"accuracy": held_out.accuracy.to_json(), "baseline": held_out.baseline.to_json()}
    return {"rule_accuracy": {**figures, "folds": len(held_out.lists)}}


RULE_ACCURACY = Stage(
    "rule_accuracy",
    "Trying rules on people left out",
    HeldOut,
    _run,
    _to_json,
    settings=SEARCH_SETTINGS,
)
