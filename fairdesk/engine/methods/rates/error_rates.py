"""How often the decision turned out wrong, by group.

A "positive" is an unfavourable decision, as when a screening test flags someone.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, get_args

from fairdesk.engine.arrays import Ints, tally
from fairdesk.engine.conditions import Group
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats import contingency
from fairdesk.engine.stats.measure import Measure

ErrorRate = Literal[
    "false_positive_rate",
    "false_negative_rate",
    "positive_predictive_value",
    "negative_predictive_value",
]


@dataclass(frozen=True)
class Confusion:
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    def counts(self, rate: ErrorRate) -> contingency.Counts:
        hits, rest = {
            "false_positive_rate": (self.false_positives, self.true_negatives),
            "false_negative_rate": (self.false_negatives, self.true_positives),
            "positive_predictive_value": (self.true_positives, self.false_positives),
            "negative_predictive_value": (self.true_negatives, self.false_negatives),
        }[rate]
        return hits, hits + rest


@dataclass(frozen=True)
class GroupErrors:
    group: Group
    reference: Group
    unknown: bool
    own: Confusion
    theirs: Confusion
    # People whose actual outcome is blank.
    unobserved: int

    def rate(self, rate: ErrorRate) -> Measure:
        return Measure.share(*self.own.counts(rate))

    def excess(self, rate: ErrorRate) -> Measure:
        """The group's rate less the reference's."""
        if self.group == self.reference:
            return Measure.undefined("this is the reference")
        return contingency.difference(self.own.counts(rate), self.theirs.counts(rate))

    def to_json(self) -> dict[str, Any]:
        rates = {
            rate: {
                **self.rate(rate).to_json(),
                **dict(zip(("count", "of"), self.own.counts(rate), strict=True)),
                "over_reference": self.excess(rate).to_json(),
            }
            for rate in get_args(ErrorRate)
        }
        who = {"group": dict(self.group), "reference": dict(self.reference)}
        return {**who, "actual_unknown": self.unobserved, **rates}


def error_rates(inputs: Inputs, merited: Ints) -> Iterator[GroupErrors]:
    study = inputs.study
    # 0 and 1 for an unknown actual outcome, then the four cells.
    cell = 2 * (merited + 1) + study.outcome.favourable
    for grouping in study.groupings:
        inputs.progress.check()
        size = len(grouping.labels)
        counts = tally(grouping.column.codes * 6 + cell, study.counts, size * 6).reshape(size, 6)
        confusions = [Confusion(*row[[2, 4, 3, 5]].tolist()) for row in counts]
        reference = grouping.reference(inputs.plan)
        for code, label in enumerate(grouping.labels):
            yield GroupErrors(
                group=((grouping.name, label),),
                reference=((grouping.name, grouping.labels[reference]),),
                unknown=code in grouping.unknown,
                own=confusions[code],
                theirs=confusions[reference],
                unobserved=int(counts[code, :2].sum()),
            )
