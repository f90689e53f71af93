"""How often the decision turned out wrong, by group.

A "positive" is an unfavourable decision, as when a screening test flags someone.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, get_args

from fairdesk.engine.arrays import Ints, Mask
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.rates.selection import comparisons_in
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.evidence import Grade, grade
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.rates import compare_rates, rate_of

ErrorRate = Literal[
    "false_positive_rate",
    "false_negative_rate",
    "positive_predictive_value",
    "negative_predictive_value",
]


@dataclass(frozen=True)
class ErrorFigure:
    hits: int
    people: int
    rate: Measure
    # The group's rate less the reference's.
    excess: Measure
    evidence: Grade

    def to_json(self) -> dict[str, Any]:
        counts = {"count": self.hits, "of": self.people}
        gap = {"over_reference": self.excess.to_json(), "evidence": self.evidence}
        return {**self.rate.to_json(), **counts, **gap}


@dataclass(frozen=True)
class GroupErrors:
    group: Group
    reference: Group
    unknown: bool
    # In the order of `ErrorRate`.
    figures: tuple[ErrorFigure, ...]
    # People whose actual outcome is blank.
    unobserved: int

    def of(self, rate: ErrorRate) -> ErrorFigure:
        return self.figures[get_args(ErrorRate).index(rate)]

    def to_json(self) -> dict[str, Any]:
        rates = {rate: self.of(rate).to_json() for rate in get_args(ErrorRate)}
        who = {"group": dict(self.group), "reference": dict(self.reference)}
        return {**who, "actual_unknown": self.unobserved, **rates}


def error_rates(inputs: Inputs, merited: Ints) -> Iterator[GroupErrors]:
    study, sample, good = inputs.study, inputs.study.sample, inputs.study.outcome.favourable
    comparisons, observed = comparisons_in(study, inputs.plan), merited >= 0
    # For each `ErrorRate`, what is counted and among whom.
    rates = (
        (~good, merited == 1),
        (good, merited == 0),
        (merited == 0, ~good & observed),
        (merited == 1, good & observed),
    )

    def figure(hits: Mask, own: Mask, theirs: Mask, why_not: str) -> ErrorFigure:
        inputs.progress.check()
        excess = Measure.undefined(why_not)
        if not why_not:
            excess = compare_rates(sample, hits, own, theirs).difference
        counts = int(study.counts @ (hits & own)), int(study.counts @ own)
        return ErrorFigure(*counts, rate_of(sample, hits, own), excess, grade(excess, comparisons))

    for grouping in study.groupings:
        codes, reference = grouping.column.codes, grouping.reference(inputs.plan)
        skipped = dict.fromkeys(grouping.unknown, "the group is not known")
        skipped[reference] = "this is the reference"
        for code in range(len(grouping.labels)):
            own, theirs, why_not = codes == code, codes == reference, skipped.get(code, "")
            yield GroupErrors(
                group=grouping.group(code),
                reference=grouping.group(reference),
                unknown=code in grouping.unknown,
                figures=tuple(figure(x, own & rows, theirs & rows, why_not) for x, rows in rates),
                unobserved=int(study.counts @ (own & ~observed)),
            )
