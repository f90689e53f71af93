"""The conditions that contexts are made of, and sums over every context at once."""

from collections.abc import Iterator

import numpy as np

from fairdesk.engine.arrays import Floats
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.adjustment.cohort import Cohort
from fairdesk.engine.methods.findings.mask_sums import MaskSums
from fairdesk.engine.methods.findings.nuisance import Context
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.binning import thresholds
from fairdesk.engine.table.model import Column

FEWEST_IN_CONTEXT = 20
MOST_VALUES = 50
MOST_PAIRED = 100
# Every further candidate raises the bar for all, so pairs use fewer thresholds.
SINGLE_CUTS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
PAIRED_CUTS = (0.3, 0.5, 0.7)
# A number with this few values may be a code, so each value is a condition too.
MOST_CODES = 12
# A value held by fewer is too rare to be narrowed by a second condition.
PAIRED_SHARE = 0.02


class Contexts:
    """Everyone, then each condition, then each pair of conditions."""

    def __init__(self, cohort: Cohort, inputs: Inputs, most_conditions: int) -> None:
        self._progress = inputs.progress
        self._cohort = cohort
        columns = cohort.ordinary.values() if most_conditions else ()
        offered = dict(pair for column in columns for pair in self._conditions(column, inputs))
        self._singles = list(offered)
        paired = [each for each, pairs in offered.items() if pairs and most_conditions > 1]
        if len(paired) > MOST_PAIRED:
            inputs.notify(
                f"Contexts of two conditions were built from the {MOST_PAIRED} conditions, of "
                f"{len(paired):,}, that bear most on the decision. All were tried singly."
            )
            paired = sorted(paired, key=self._bearing, reverse=True)[:MOST_PAIRED]
            paired.sort(key=self._singles.index)
        self._met, self._paired = (
            MaskSums((cohort.mask((each,)) for each in conditions), len(cohort.y), self._progress)
            for conditions in (self._singles, paired)
        )
        people = self._paired.pairs(cohort.sample.counts[None] * 1.0)[0]
        narrower = people < 0.95 * np.minimum.outer(np.diag(people), np.diag(people))
        self._pairs = np.nonzero(np.triu(narrower & (people >= FEWEST_IN_CONTEXT)))
        self.all: list[Context] = [
            (),
            *((each,) for each in self._singles),
            *((paired[a], paired[b]) for a, b in zip(*self._pairs, strict=True)),
        ]
        self.lengths = np.array([len(context) for context in self.all])

    def sums(self, values: Floats) -> Floats:
        """For each row of `values`, its sum over each context."""
        pairs = self._paired.pairs(values)[:, self._pairs[0], self._pairs[1]]
        return np.hstack([values.sum(axis=1, keepdims=True), self._met.singles(values), pairs])

    def _bearing(self, condition: Condition) -> float:
        self._progress.check()
        cohort = self._cohort
        met = cohort.mask((condition,))
        share = cohort.mean(met)
        return cohort.mean((met - share) * cohort.y) ** 2 / (share * (1 - share))

    def _conditions(self, column: Column, inputs: Inputs) -> Iterator[tuple[Condition, bool]]:
        """Each condition on the column, and whether it may be paired."""
        weights, total = self._cohort.sample.counts * 1.0, self._cohort.people
        people = np.bincount(column.codes, weights, column.size)
        usable = (people >= FEWEST_IN_CONTEXT) & (people <= total - FEWEST_IN_CONTEXT)
        few = column.missing_code <= MOST_CODES
        if column.ordered:
            coarse = thresholds(column, weights, PAIRED_CUTS)
            for cut in thresholds(column, weights, SINGLE_CUTS):
                for side in (Condition(column.name, "<=", cut), Condition(column.name, ">", cut)):
                    if FEWEST_IN_CONTEXT <= people @ column.accepts(side) <= 0.95 * total:
                        yield side, cut in coarse or column.missing_code <= len(PAIRED_CUTS) + 2
            # The lowest and the highest value are thresholds already.
            usable[[0, -2]] = False
            usable[:-1] &= few
        codes = np.flatnonzero(usable)
        if len(codes) > MOST_VALUES:
            inputs.notify(
                f'The {MOST_VALUES} commonest values of "{column.name}" were tried as contexts. '
                "All of its values were allowed for.",
                column.name,
            )
        for code in sorted(sorted(codes, key=lambda code: -people[code])[:MOST_VALUES]):
            condition = Condition(column.name, "==", column.value(int(code)))
            yield condition, people[code] >= PAIRED_SHARE * total
