"""The Uniform Guidelines' table for each job and each step (29 CFR 1607.4C and 1607.15A)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Mask, tally
from fairdesk.engine.methods.rates.selection import RateTable, rate_table
from fairdesk.engine.methods.steps.funnel import READS, funnel_of
from fairdesk.engine.plan import Plan
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.descriptive import commonest
from fairdesk.engine.study import Study
from fairdesk.engine.study.slices import Slices, holds_periods, pooled_by

MOST_JOBS = 60


@dataclass(frozen=True)
class JobStep:
    # None for all jobs together, and for the whole process.
    job: str | None
    step: str | None
    table: RateTable


@dataclass(frozen=True)
class AdverseImpact:
    # The column that holds the job.
    column: str | None
    entries: tuple[JobStep, ...]

    def to_json(self) -> dict[str, Any]:
        entries = [{"job": e.job, "step": e.step, "rates": e.table.to_json()} for e in self.entries]
        return {"adverse_impact": entries}


def _run(inputs: Inputs) -> AdverseImpact:
    study, plan = inputs.study, inputs.plan
    if study.outcome.numeric:
        return AdverseImpact(None, ())
    everyone = np.ones(len(study.sample), dtype=bool)
    steps: list[tuple[str | None, Mask, Mask]] = [(None, everyone, study.outcome.favourable)]
    if any(plan.steps):
        funnel = funnel_of(study, plan, inputs.progress)
        study = funnel.study
        steps = [
            (None, ~funnel.withdrew, study.outcome.favourable),
            *(each[1:] for each in funnel.steps()),
        ]
    named = (name for name in (*plan.by, *plan.pools) if name not in study.protected)
    column = next((name for name in named if not holds_periods(study.table.column(name))), None)
    slices = pooled_by(study, [column] if column else [])
    sizes = tally(slices.codes, slices.sample.counts, len(slices.labels))
    largest = np.sort(commonest(sizes, MOST_JOBS)).tolist() if column else []
    if len(sizes) > MOST_JOBS:
        fact = f'The adverse-impact tables cover the {MOST_JOBS} largest values of "{column}".'
        inputs.notify(fact, column, "Filter the rows to see the others.")
    entries = []
    for place, code in enumerate([None, *largest]):
        progress = inputs.progress.part(
            place / (len(largest) + 1), (place + 1) / (len(largest) + 1)
        )
        own = slices if code is None else slices.take(slices.codes == code)
        job = None if code is None else slices.labels[code]
        for step, reached, passed in steps:
            there = own.take(reached[own.rows])
            for name in study.protected if len(there.rows) else ():
                if table := rate_table(_among(study, there, passed), (name,), progress):
                    entries.append(JobStep(job, step, table))
    return AdverseImpact(column, tuple(entries))


def _among(study: Study, slices: Slices, passed: Mask) -> Study:
    """As much of a study as a table of rates reads."""
    rows, outcome = slices.rows, study.outcome
    classes = replace(outcome.classes, codes=passed[rows].astype(np.int32), labels=("no", "yes"))
    return replace(
        study,
        sample=slices.sample,
        outcome=replace(outcome, classes=classes, good_classes=np.array([False, True])),
        groupings=tuple(replace(each, column=each.column.at(rows)) for each in study.groupings),
    )


def _is_wanted(plan: Plan) -> bool:
    return any(plan.steps) or bool(plan.pools) or (plan.job == "hiring" and bool(plan.by))


ADVERSE_IMPACT = Stage(
    "adverse_impact",
    "Rates by job and step",
    AdverseImpact,
    _run,
    AdverseImpact.to_json,
    reads=READS,
    by_default=_is_wanted,
)
