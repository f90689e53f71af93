"""Simpson's paradox: a gap that points one way in total and the other way within strata."""

import math
from collections.abc import Iterator

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.methods.adjustment.cohort import Cohort
from fairdesk.engine.methods.findings.families import FAMILIES
from fairdesk.engine.methods.findings.model import Simpson
from fairdesk.engine.methods.findings.pairs import Pairs
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.binning import strata
from fairdesk.engine.stats.estimate import Estimate
from fairdesk.engine.stats.multiplicity import critical
from fairdesk.engine.stats.sample import Sample

MOST_STRATA = 50
BINS = 5
# A gap that falls to about zero is accounted for, which is no paradox.
LEAST_REVERSAL = 0.1
FEWEST_ON_EACH_SIDE = 5


def simpson_warnings(cohort: Cohort, pairs: Pairs, progress: Progress) -> Iterator[Simpson]:
    """For each protected column, its sharpest reversal."""
    columns = {
        name: strata(column, cohort.weights, BINS)
        for name, column in cohort.ordinary.items()
        if column.ordered or column.size <= MOST_STRATA
    }
    singles = [pair for pair in pairs.tested if pair.against]
    bar = critical(2 * FAMILIES * max(len(singles) * len(columns), 1))
    sharpest: dict[str, tuple[float, Simpson]] = {}
    for pair in (each for each in singles if pairs.marked(each) == each.group):
        rows = cohort.rows_of(pair)
        sample, members = cohort.sample.take(rows), cohort.mask(group=pair.group)[rows]
        y = cohort.amounts[rows] - sample.mean(cohort.amounts[rows])
        total = _Strata(sample, y, members, np.zeros(len(y), dtype=int)).estimate()
        for name, codes in columns.items():
            progress.check()
            split = _Strata(sample, y, members, codes[rows])
            against = int((split.gaps * total.value < 0).sum())
            if total.value * split.value >= 0 or against <= max(len(split.gaps) / 2, 1):
                continue
            within = split.estimate()
            sizeable = abs(within.value) > LEAST_REVERSAL * abs(total.value)
            if abs(within.z) <= bar and not (sizeable and abs(total.z) > bar):
                continue
            sharpness = abs(total.value - within.value) / max(total.standard_error, 1e-12)
            if sharpness > sharpest.get(pair.columns[0], (0.0,))[0]:
                people, shown = int(sample.counts @ members), (total.measure(), within.measure())
                warning = Simpson(*pair, people, name, *shown, len(split.gaps), against)
                sharpest[pair.columns[0]] = sharpness, warning
    return (warning for _, warning in sharpest.values())


class _Strata:
    """The gap in each stratum that holds both sides, and their Mantel-Haenszel mean."""

    def __init__(self, sample: Sample, y: Floats, members: Mask, codes: Ints) -> None:
        self._sample, self._y, self._members, self._codes = sample, y, members, codes
        cells, size = 2 * codes + members, 2 * (int(codes.max()) + 1)
        people, weights, sums = (
            np.bincount(cells, values, size).reshape(-1, 2)
            for values in (sample.counts, sample.weights, sample.weights * y)
        )
        self._mixed = people.min(axis=1) >= FEWEST_ON_EACH_SIDE
        everyone = np.maximum(weights.sum(axis=1), 1e-300)
        self._shares, self._means = weights[:, 1] / everyone, sums.sum(axis=1) / everyone
        weights, sums = weights[self._mixed], sums[self._mixed]
        self.gaps = sums[:, 0] / weights[:, 0] - sums[:, 1] / weights[:, 1]
        information = weights.prod(axis=1) / weights.sum(axis=1)
        self._information = max(float(information.sum()), 1e-300)
        self.value = float(information @ self.gaps) / self._information

    def estimate(self) -> Estimate:
        codes, sample = self._codes, self._sample
        loading = (self._shares[codes] - self._members) * self._mixed[codes] / self._information
        centred = self._y - self._means[codes]
        left = centred - self.value * loading * self._information
        floor = math.sqrt(sample.mean(centred**2) * sample.independent_variance(loading))
        return Estimate(self.value, loading * left, sample, loading, floor)
