"""Gaps in a numeric decision, such as pay."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from fairdesk.engine.arrays import sums_by
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.rates.adjusted import Adjusted, adjusted_gaps
from fairdesk.engine.methods.rates.selection import comparisons_in
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats import amounts as averages
from fairdesk.engine.stats.evidence import Grade, grade
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.table.pay import is_grade

# How gaps are best told: as shares of the reference's amount, as amounts, or grade by grade.
Scale = Literal["share", "amount", "grade"]


@dataclass(frozen=True)
class GroupPay:
    group: Group
    reference: Group
    unknown: bool
    people: int
    mean: float
    median: float
    # Shares of the reference's mean and median; positive where the group is worse off.
    mean_gap: Measure
    median_gap: Measure
    # The same in the decision's own unit, and the evidence for the mean's.
    mean_difference: Measure
    median_difference: Measure
    evidence: Grade
    scale: Scale
    # The group's people in each quarter of everyone, lowest amounts first. Weights average 1.
    quartiles: tuple[float, ...]
    # How many people the thinnest quarter holds, of all groups.
    smallest_quarter: int
    # For grades, the share of the group that has each, lowest first.
    by_grade: tuple[float, ...]
    # For the justified columns, then for the unreviewed ones too.
    adjusted: tuple[Adjusted, ...]

    @property
    def is_reference(self) -> bool:
        return self.group == self.reference

    def to_json(self) -> dict[str, Any]:
        return {
            "group": dict(self.group),
            "reference": dict(self.reference),
            "n": self.people,
            "mean": self.mean,
            "median": self.median,
            "mean_gap": self.mean_gap.to_json(),
            "median_gap": self.median_gap.to_json(),
            "mean_difference": self.mean_difference.to_json(),
            "median_difference": self.median_difference.to_json(),
            "evidence": self.evidence,
            "scale": self.scale,
            "quartiles": self.quartiles,
            "by_grade": self.by_grade,
            "adjusted": [each.to_json() for each in self.adjusted],
        }


def pay_gaps(inputs: Inputs) -> Iterator[GroupPay]:
    study, plan = inputs.study, inputs.plan
    sample, amounts, sign = study.sample, study.outcome.y, study.outcome.sign
    comparisons, graded = comparisons_in(study, plan), is_grade(study.outcome.column)
    quarters = averages.quartile_shares(amounts, sample.weights)
    smallest_quarter = max(int(min(study.counts @ each for each in quarters) + 1e-6), 1)
    adjusted = adjusted_gaps(inputs)
    for grouping in study.groupings:
        codes, size = grouping.column.codes, len(grouping.labels)
        reference = grouping.reference(plan)
        theirs = codes == reference
        level = sample.take(theirs).mean(amounts[theirs])
        middle = averages.median_of(amounts[theirs], sample.take(theirs))
        no_share = averages.why_no_share(sample.take(theirs), amounts[theirs])
        quartiles = np.array([sums_by(codes, sample.weights * each, size) for each in quarters])
        for code in range(size):
            inputs.progress.check()
            rows, compared = codes == code, code in grouping.compared(plan)
            own = sample.take(rows)
            median = middle if code == reference else averages.median_of(amounts[rows], own)
            blank = (
                Measure(0.0) if code == reference else Measure.undefined("the group is not known")
            )
            mean_difference = median_difference = mean_gap = median_gap = blank
            if compared:
                mean_difference = averages.mean_shortfall(sample, amounts, rows, theirs).scaled(
                    sign
                )
                median_difference = averages.median_shortfall(median, middle).scaled(sign)
                mean_gap = median_gap = Measure.undefined(no_share)
            if compared and not no_share:
                mean_gap = mean_difference.scaled(1 / level)
                median_gap = averages.relative_median_shortfall(median, middle).scaled(sign)
            grades = study.outcome.column.numbers if graded else ()
            yield GroupPay(
                group=grouping.group(code),
                reference=grouping.group(reference),
                unknown=code in grouping.unknown,
                people=own.size,
                mean=own.mean(amounts[rows]),
                median=median.value,
                mean_gap=mean_gap,
                median_gap=median_gap,
                mean_difference=mean_difference,
                median_difference=median_difference,
                evidence=grade(mean_difference, comparisons),
                scale="grade" if graded else "amount" if no_share else "share",
                quartiles=tuple(quartiles[:, code].tolist()),
                smallest_quarter=smallest_quarter,
                by_grade=tuple(own.mean(amounts[rows] == each) for each in grades),
                adjusted=adjusted.get(grouping.group(code), ()),
            )
