"""Simpson's paradox: a gap that points one way in total and the other way within strata."""

import math
from collections.abc import Iterator

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.methods.findings.cohort import Cohort
from fairdesk.engine.methods.findings.families import FAMILIES
from fairdesk.engine.methods.findings.model import Simpson
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.binning import strata
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.multiplicity import critical

MOST_STRATA = 50
BINS = 5
# A gap that falls to about zero is accounted for, which is no paradox.
LEAST_REVERSAL = 0.1
FEWEST_ON_EACH_SIDE = 5


def simpson_warnings(cohort: Cohort, progress: Progress) -> Iterator[Simpson]:
    """For each protected column, its sharpest reversal."""
    columns = {
        name: strata(column, cohort.weights, BINS)
        for name, column in cohort.ordinary.items()
        if column.ordered or column.size <= MOST_STRATA
    }
    singles = [group for group in cohort.groups if len(group) == 1]
    bar = critical(2 * FAMILIES * max(len(singles) * len(columns), 1))
    sharpest: dict[str, tuple[tuple[bool, float], Simpson]] = {}
    for group in singles:
        members = cohort.mask(group=group)
        total, total_error, _ = _stratified(cohort, members, np.zeros(len(members), dtype=int))
        for name, codes in columns.items():
            progress.check()
            within, error, gaps = _stratified(cohort, members, codes)
            against = int((gaps * total < 0).sum())
            sizeable = abs(within) > LEAST_REVERSAL * abs(total)
            clear = abs(within) > bar * error or (sizeable and abs(total) > bar * total_error)
            if total * within >= 0 or against <= max(len(gaps) / 2, 1) or not clear:
                continue
            # Of two mirrored groups, speak of the one that the clearer figure shows worse off.
            clearer = total if abs(total) * error >= abs(within) * total_error else within
            rank = (clearer > 0, abs(total - within) / total_error)
            if group[0][0] not in sharpest or rank > sharpest[group[0][0]][0]:
                measures = Measure.normal(total, total_error), Measure.normal(within, error)
                people = int(cohort.weights @ members)
                warning = Simpson(group, people, name, *measures, len(gaps), against)
                sharpest[group[0][0]] = rank, warning
    return (warning for _, warning in sharpest.values())


def _stratified(cohort: Cohort, members: Mask, codes: Ints) -> tuple[float, float, Floats]:
    """The Mantel-Haenszel mean gap, its error, and the gap in each mixed stratum."""
    y, weights = cohort.amounts - cohort.mean(cohort.amounts), cohort.weights
    cells, size = 2 * codes + members, 2 * (int(codes.max()) + 1)
    people, sums, squares = (
        np.bincount(cells, values, size).reshape(-1, 2)
        for values in (weights, weights * y, weights * y**2)
    )
    both = people.min(axis=1) >= FEWEST_ON_EACH_SIDE
    if not both.any():
        return 0.0, math.inf, np.empty(0)
    people, sums, squares = people[both], sums[both], squares[both]
    gaps = sums[:, 0] / people[:, 0] - sums[:, 1] / people[:, 1]
    everyone = people.sum(axis=1)
    information = people.prod(axis=1) / everyone
    pooled = (squares.sum(axis=1) - sums.sum(axis=1) ** 2 / everyone) / (everyone - 1)
    own = ((squares - sums**2 / people) / (people - 1) / people).sum(axis=1)
    variance = max(information @ pooled, information**2 @ own, 1e-24)
    total = information.sum()
    return float(information @ gaps / total), math.sqrt(variance) / total, gaps
