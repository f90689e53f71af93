"""Turns columns into the features that the regressions adjust for."""

import copy
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import logit

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.methods.findings.boosting import boosted_features
from fairdesk.engine.methods.findings.cohort import Cohort
from fairdesk.engine.methods.findings.pairs import mean_in_other_folds, pair_features
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.descriptive import commonest
from fairdesk.engine.table.model import Column

MOST_DUMMIES = 40
DUMMIES_IN_ALL = 1000
# A number with this few values may be a code, so each value gets a dummy.
MOST_CODES = 12
MOST_KNOTS = 7
PEOPLE_PER_FEATURE = 25
FEATURES_IN_ALL = 400
# A value's mean decision is shrunk as if this many average people held it too.
PRIOR_PEOPLE = 10


class Features:
    """Blocks of features by column. A block has one row for each feature.

    A category with too many values for dummies is *wide*. It enters as its values' mean decision
    in the other folds, and as their share of the group in question. Adjusting for that share does
    nearly the work of a dummy for every value (Mundlak's device).
    """

    def __init__(self, cohort: Cohort, progress: Progress) -> None:
        self.cohort = cohort
        self.wide: list[str] = []
        self.blocks: dict[str, Floats] = {}
        self._progress = progress
        self._interactions: dict[tuple[str, ...], Floats] = {}
        affordable = min(cohort.people / PEOPLE_PER_FEATURE, FEATURES_IN_ALL)
        self._each = int(affordable / max(len(cohort.ordinary), 1))
        for name, column in cohort.ordinary.items():
            progress.check()
            self.blocks[name] = self._ordinary_block(column)
        for name, grouping in cohort.groupings.items():
            blocks = [_dummies(grouping.codes, self._people(grouping), grouping.size)]
            if cohort.protected[name].missing_code > grouping.missing_code:
                blocks.append(self._splines(cohort.protected[name]))
            self.blocks[name] = np.vstack(blocks)

    def under(self, progress: Progress) -> "Features":
        """The same features, for another run."""
        twin = copy.copy(self)
        twin._progress, twin._interactions = progress, dict(self._interactions)
        return twin

    def design(self, names: Iterable[str], extra: Sequence[Floats | Mask] = ()) -> Floats:
        """A constant, these columns' blocks in order, and any further features."""
        constant = np.ones(len(self.cohort.weights), dtype=np.float32)
        return np.vstack([constant, *(self.blocks[n] for n in names), *extra], dtype=np.float32)

    def interactions(self, names: Iterable[str]) -> Floats:
        """Features that carry these columns' thresholds and interactions."""
        key = tuple(names)
        if key not in self._interactions:
            cohort, progress = self.cohort, self._progress
            columns = [cohort.ordinary[name] for name in key]
            boosted = boosted_features([*map(self._tree_input, columns)], cohort, progress)
            pairs = pair_features(columns, self.design(key, [boosted]), cohort, progress)
            self._interactions[key] = np.vstack([boosted, *pairs], dtype=np.float32)
        return self._interactions[key]

    def shares(self, name: str, members: Mask) -> Floats:
        """For each row, the group's share of the people with the same value."""
        return self._means(self.cohort.ordinary[name], members, self.cohort.weights, 1e-9)

    def share_logits(self, members: Mask) -> list[Floats]:
        columns = (self.cohort.ordinary[name] for name in self.wide)
        return [logit(self._means(each, members, self.cohort.weights, 0.1)) for each in columns]

    def _people(self, column: Column) -> Floats:
        return np.bincount(column.codes, self.cohort.weights, column.size).astype(float)

    def _ordinary_block(self, column: Column) -> Floats:
        people = self._people(column)
        values = int(np.count_nonzero(people))
        if column.ordered and values > min(MOST_CODES, max(self._each, 2)):
            return self._splines(column)
        affordable = min(self.cohort.people / 10, DUMMIES_IN_ALL / len(self.cohort.ordinary))
        if column.ordered or values <= np.clip(affordable, 6, MOST_DUMMIES):
            return _dummies(column.codes, people, values)
        self.wide.append(column.name)
        dummies = _dummies(column.codes, people, min(self._each, MOST_CODES))
        means = mean_in_other_folds(column.codes, self.cohort.y, self.cohort, PRIOR_PEOPLE)
        return np.vstack([means / (means.std() or 1), dummies], dtype=np.float32)

    def _splines(self, column: Column) -> Floats:
        """A straight line, bends at quantiles, and a dummy for missing."""
        people = self._people(column)[:-1]
        # A value that most people hold, such as 0, would otherwise take every knot.
        reached = np.cumsum(np.minimum(people, np.ceil((people.sum() - people.max() + 1) / 4)))
        bends = min(max(self._each - 1, 0), MOST_KNOTS)
        shares = [0.002, *np.linspace(0.02, 0.98, bends + 2)[1:-1], 0.998]
        if bends == MOST_KNOTS:
            shares += [0.02, 0.98]
        places = np.searchsorted(reached, np.array(shares) * reached[-1])
        knots = np.unique(column.numbers[places])
        if len(knots) < 2:
            knots = column.numbers[[0, -1]]
        line = np.interp(column.numbers, knots[[0, -1]], [0, 1])
        line = line - np.average(line, weights=people)
        spread = np.sqrt(np.average(line**2, weights=people))
        curves = [line / (spread or 1)]
        curves += [np.interp(column.numbers, knots, hat) for hat in np.eye(len(knots))[1:-1]]
        block = [np.append(curve, 0).astype(np.float32)[column.codes] for curve in curves]
        missing = [column.missing] if column.missing.any() else []
        return np.vstack([*block, *missing], dtype=np.float32)

    def _means(
        self, column: Column, values: Floats | Mask, weights: Floats, prior: float
    ) -> Floats:
        totals = np.bincount(column.codes, weights * values, column.size)
        people = np.bincount(column.codes, weights, column.size)
        return ((totals + prior * self.cohort.mean(values)) / (people + prior))[column.codes]

    def _tree_input(self, column: Column) -> Floats:
        if column.ordered:
            return np.where(column.missing, np.nan, column.codes)
        if column.name in self.wide:
            return self.blocks[column.name][0]
        return self._means(column, self.cohort.y, self.cohort.weights, PRIOR_PEOPLE)


def _dummies(codes: Ints, people: Floats, most: int) -> Floats:
    """For the commonest values but the very commonest, which the constant stands for."""
    return (codes == commonest(people, most)[1:, None]).astype(np.float32)
