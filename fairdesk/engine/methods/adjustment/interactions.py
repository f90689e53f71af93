"""Features for pairs of columns whose combination tells more than each does alone.

Greedy trees miss a combination that has no main effects, and never look at the groups. Choosing
pairs that matter to the decision or to a group (double selection) covers both.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.sparse import csc_array

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.methods.adjustment.cohort import FOLDS, Cohort
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.binning import strata
from fairdesk.engine.stats.descriptive import ranks_by_size
from fairdesk.engine.stats.multiplicity import critical_chi_square
from fairdesk.engine.stats.regression import LeastSquares
from fairdesk.engine.table.model import Column

BINS = 5
MOST_VALUES = 20
MOST_GROUPS = 6
MOST_PAIRS = 6
# A needless pair costs little, so the bar is low.
CHANCE = 0.2
PRIOR_PEOPLE = 5
_CELLS_AT_ONCE = 500_000


def pair_features(
    columns: Sequence[Column], design: Floats, cohort: Cohort, progress: Progress
) -> list[Floats]:
    """For the clearest pairs, each cell's mean of what the design leaves unexplained."""
    if len(columns) < 2:
        return []
    singles = cohort.singles[:MOST_GROUPS]
    targets = np.array([cohort.y, *(cohort.mask(group=group) for group in singles)])
    residuals = LeastSquares(design, cohort.weights, progress).residuals(targets)
    weighted = residuals * cohort.weights
    variances = np.maximum((weighted * residuals).sum(axis=1) / cohort.weights.sum(), 1e-12)
    variances *= [max(cohort.sample.design_effect(each), 1) for each in residuals]
    codes = [_coarse(column, cohort) for column in columns]
    pairs = list(combinations(codes, 2))
    chi_squares, freedom = _tests(codes, np.vstack([cohort.weights, weighted]), progress)
    bars = {each: critical_chi_square(each, CHANCE / chi_squares.size) for each in set(freedom)}
    clarity = chi_squares / variances / np.array([bars[each] for each in freedom])[:, None]
    features = []
    for place in np.argsort(-clarity.max(axis=1), kind="stable")[:MOST_PAIRS]:
        if clarity[place].max() > 1:
            cells = pairs[place][0] * (MOST_VALUES + 1) + pairs[place][1]
            features.append(mean_in_other_folds(cells, residuals[0], cohort, PRIOR_PEOPLE))
            for target in np.flatnonzero(clarity[place, 1:] > 1) + 1:
                people = np.maximum(np.bincount(cells, cohort.weights), 1)
                features.append((np.bincount(cells, weighted[target]) / people)[cells])
    return [feature / (feature.std() or 1) for feature in features]


def _tests(codes: list[Ints], amounts: Floats, progress: Progress) -> tuple[Floats, list[int]]:
    """For each pair, each target's sum of squares between cells, and its degrees of freedom.

    `amounts` holds the weights, and then the targets' weighted residuals.
    """
    by_row, rows = np.ascontiguousarray(amounts.T), amounts.shape[1]
    stacked = np.array(codes, dtype=np.int32).T
    tops, size = stacked.max(axis=0), (MOST_VALUES + 1) ** 2
    at_once = max(_CELLS_AT_ONCE // rows, 1)
    squares, freedom = [], []
    for first in range(len(codes) - 1):
        for start in range(first + 1, len(codes), at_once):
            progress.check()
            seconds = slice(start, start + at_once)
            cells = stacked[:, first, None] * (MOST_VALUES + 1) + stacked[:, seconds]
            count = cells.shape[1]
            cells += np.arange(count, dtype=np.int32) * size
            ends = np.arange(0, cells.size + 1, count, dtype=np.int32)
            members = csc_array((np.ones(cells.size), cells.ravel(), ends), (count * size, rows))
            sums = (members @ by_row).reshape(count, size, -1)
            people = sums[..., 0]
            squares.append((sums[..., 1:] ** 2 / np.maximum(people, 1)[..., None]).sum(axis=1))
            left = np.count_nonzero(people, axis=1) - tops[first] - tops[seconds] - 1
            freedom += np.maximum(left, 1).tolist()
    return np.vstack(squares), freedom


def mean_in_other_folds(codes: Ints, values: Floats, cohort: Cohort, prior: float) -> Floats:
    """For each row, how far its code's values lie from the average, leaving out its own fold.

    The mean is shrunk as if `prior` average people had the code too.
    """
    centred, means = values - cohort.mean(values), np.zeros(len(values))
    for fold in range(FOLDS):
        own = cohort.folds == fold
        weights = cohort.weights * ~own
        by_code = np.bincount(codes, weights * centred) / (np.bincount(codes, weights) + prior)
        means[own] = by_code[codes[own]]
    return means


def _coarse(column: Column, cohort: Cohort) -> Ints:
    """Codes by how common they are, with the rarest as one."""
    few = column.missing_code <= 2 * BINS
    codes = column.codes if few else strata(column, cohort.weights, BINS)
    places = ranks_by_size(np.bincount(codes, cohort.weights))
    return np.minimum(places, MOST_VALUES)[codes]
