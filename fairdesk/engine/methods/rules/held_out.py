"""Rule lists learned without some of the people, to be tried on those people."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Ints, sums_by
from fairdesk.engine.methods.rules.cn2 import learn_rule_list
from fairdesk.engine.methods.rules.model import RuleList
from fairdesk.engine.methods.rules.settings import SEARCH_SETTINGS, search_of
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.rates import rate_of
from fairdesk.engine.stats.resampling import folds, generator, subsample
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

    @property
    def beats_guessing(self) -> bool:
        return (self.accuracy.interval or (0, 0))[0] > (self.baseline.value or 0)


def held_out_folds(study: Study) -> Ints:
    """Row f holds fold f's counts, with each cluster whole. A very large table is sampled."""
    rng, sample = generator("held-out rules"), study.sample
    return folds(
        subsample(sample, MOST_ROWS, rng) if len(sample) > MOST_ROWS else sample, FOLDS, rng
    )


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
    sample = study.sample.take(rows)
    lists, right = [], np.zeros(len(rows), dtype=np.int64)
    for fold, tested in enumerate(dealt):
        taught = everyone - tested
        fewest = math.ceil(search.fewest(study.people) * int(taught.sum()) / study.people)
        progress = inputs.progress.part(fold / FOLDS, (fold + 1) / FOLDS)
        learned = learn_rule_list(
            columns,
            classes,
            sample.with_counts(taught),
            replace(search, min_covered=fewest),
            progress,
        )
        lists.append(learned)
        right += tested * (learned.predict(columns) == classes.codes)
    # Each row twice: those of its people who were guessed rightly, and the others.
    counts = np.append(right, everyone - right)
    held = np.flatnonzero(counts)
    tried = sample.take(held % len(rows)).with_counts(counts[held])
    codes = study.outcome.classes.codes
    commonest = codes == sums_by(codes, study.sample.weights).argmax()
    return HeldOut(
        tuple(lists),
        rate_of(tried, held < len(rows), held >= 0),
        rate_of(study.sample, commonest, study.counts > 0),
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
