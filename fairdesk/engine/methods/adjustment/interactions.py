"""Features for pairs of columns whose combination tells more than each does alone.

Greedy trees miss a combination that has no main effects, and never look at the groups. Choosing
pairs that matter to the decision or to a group (double selection) covers both.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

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
    clarity = np.zeros((len(pairs), len(targets)))
    for place, (first, second) in enumerate(pairs):
        progress.check()
        cells = first * (MOST_VALUES + 1) + second
        people = np.bincount(cells, cohort.weights)
        squares = np.array([np.bincount(cells, row) ** 2 for row in weighted])
        chi_square = (squares / np.maximum(people, 1)).sum(axis=1) / variances
        freedom = max(int(np.count_nonzero(people)) - int(first.max() + second.max()) - 1, 1)
        clarity[place] = chi_square / critical_chi_square(freedom, CHANCE / clarity.size)
    features = []
    for place in np.argsort(-clarity.max(axis=1), kind="stable")[:MOST_PAIRS]:
        if clarity[place].max() > 1:
            cells = pairs[place][0] * (MOST_VALUES + 1) + pairs[place][1]
            features.append(mean_in_other_folds(cells, residuals[0], cohort, PRIOR_PEOPLE))
            for target in np.flatnonzero(clarity[place, 1:] > 1) + 1:
                people = np.maximum(np.bincount(cells, cohort.weights), 1)
                features.append((np.bincount(cells, weighted[target]) / people)[cells])
    return [feature / (feature.std() or 1) for feature in features]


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
