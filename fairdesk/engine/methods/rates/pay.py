"""Gaps in a numeric decision, such as pay."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.rates.adjusted import Adjusted, Adjuster
from fairdesk.engine.methods.rates.amounts import mean_of, median_of, quartile_people, relative_gap
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.table.model import Column
from fairdesk.engine.table.pay import is_pay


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
    # The group's people in each quarter of everyone, lowest amounts first.
    quartiles: tuple[float, ...]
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
            "quartiles": self.quartiles,
            "adjusted": [each.to_json() for each in self.adjusted],
        }


def pay_gaps(inputs: Inputs) -> Iterator[GroupPay]:
    study, plan = inputs.study, inputs.plan
    amounts, weights, sign = study.outcome.y, study.counts, study.outcome.sign
    adjusters = {
        tuple(column.name for column in columns): Adjuster(inputs, columns)
        for columns in _adjustments(inputs)
    }
    for grouping in study.groupings:
        codes, size = grouping.column.codes, len(grouping.labels)
        reference = grouping.reference(plan)
        means, medians = [], []
        for code in range(size):
            inputs.progress.check()
            rows = codes == code
            means.append(mean_of(amounts[rows], weights[rows]))
            medians.append(median_of(amounts[rows], weights[rows]))
        quartiles = quartile_people(amounts, weights, codes, size)
        fits = {names: each.gaps(grouping, reference) for names, each in adjusters.items()}
        for code, label in enumerate(grouping.labels):
            compared = code != reference
            mean_gap, median_gap = (
                relative_gap(each[code], each[reference], sign) if compared else Measure(0.0)
                for each in (means, medians)
            )
            yield GroupPay(
                group=((grouping.name, label),),
                reference=((grouping.name, grouping.labels[reference]),),
                unknown=code in grouping.unknown,
                people=means[code].people,
                mean=means[code].value,
                median=medians[code].value,
                mean_gap=mean_gap,
                median_gap=median_gap,
                quartiles=tuple(quartiles[code].tolist()),
                adjusted=tuple(
                    Adjusted(names, tuple(n for n in names if n not in plan.justified), gaps[code])
                    for names, gaps in fits.items()
                    if compared
                ),
            )


def _adjustments(inputs: Inputs) -> Iterator[list[Column]]:
    plan = inputs.plan
    varied = [column for column in inputs.study.ordinary if column.varies()]
    justified = [column for column in varied if column.name in plan.justified]
    # Other parts of pay would "explain" any gap, so they count only where the analyst says so.
    parts = {*inputs.study.outcome.column.made_from, *(c.name for c in varied if is_pay(c))}
    left_out = parts.difference(plan.justified).union(plan.suspect)
    not_suspect = [column for column in varied if column.name not in left_out]
    if justified:
        yield justified
    if len(not_suspect) > len(justified):
        yield not_suspect
