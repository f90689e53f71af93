"""Turns columns into the features that the regressions adjust for."""

import copy
import zlib
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import logit

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.cache import CacheSlot
from fairdesk.engine.methods.adjustment.boosting import boosted_features
from fairdesk.engine.methods.adjustment.cohort import Cohort, Pair, cohort_of
from fairdesk.engine.methods.adjustment.interactions import mean_in_other_folds, pair_features
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.terms import (
    MOST_BENDS,
    MOST_CODES,
    MOST_DUMMIES,
    PEOPLE_PER_TERM,
    dummies,
    splines,
)
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column

DUMMIES_IN_ALL = 1000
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
        self._interactions: dict[tuple[str, ...], tuple[Floats, list[Floats]]] = {}
        affordable = min(cohort.people / PEOPLE_PER_TERM, FEATURES_IN_ALL)
        # A column that repeats another adds nothing to estimate.
        distinct = max(
            len({zlib.crc32(each.codes.tobytes()) for each in cohort.ordinary.values()}), 1
        )
        self._each = int(affordable / distinct)
        for name, column in cohort.ordinary.items():
            progress.check()
            self.blocks[name] = self._ordinary_block(column)
        for name, grouping in cohort.groupings.items():
            blocks = [dummies(grouping.codes, self._people(grouping), grouping.size)]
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
        boosted, pairs = self.boosted_and_paired(names)
        return np.vstack([boosted, *pairs], dtype=np.float32)

    def boosted_and_paired(self, names: Iterable[str]) -> tuple[Floats, list[Floats]]:
        key = tuple(names)
        if key not in self._interactions:
            cohort, progress = self.cohort, self._progress
            columns = [cohort.ordinary[name] for name in key]
            boosted = boosted_features([*map(self._tree_input, columns)], cohort, progress)
            pairs = pair_features(columns, self.design(key, [boosted]), cohort, progress)
            self._interactions[key] = boosted, pairs
        return self._interactions[key]

    def linear_blocks(self, names: Iterable[str], pairs: Sequence[Pair]) -> dict[str, Floats]:
        """The columns' features for least squares, which serve all of these pairs at once."""
        blocks = {name: self.blocks[name] for name in names}
        for name in set(blocks).intersection(self.wide):
            shares = [self._shares(name, pair, 1e-9) for pair in pairs]
            blocks[name] = np.vstack([blocks[name], *shares], dtype=np.float32)
        return blocks

    def share_logits(self, pair: Pair) -> list[Floats]:
        return [logit(self._shares(name, pair, 0.1)) for name in self.wide]

    def _shares(self, name: str, pair: Pair, prior: float) -> Floats:
        """For each row, the group's share of the pair's people with the same value."""
        cohort = self.cohort
        members, weights = cohort.mask(group=pair.group), cohort.sample_of(pair).weights
        return self._means(cohort.ordinary[name], members, weights, prior)

    def _people(self, column: Column) -> Floats:
        return np.bincount(column.codes, self.cohort.weights, column.size).astype(float)

    def _ordinary_block(self, column: Column) -> Floats:
        people = self._people(column)
        values = int(np.count_nonzero(people))
        if column.ordered and values > min(MOST_CODES, max(self._terms_for(column), 2)):
            return self._splines(column)
        affordable = min(self.cohort.people / 10, DUMMIES_IN_ALL / len(self.cohort.ordinary))
        if column.ordered or values <= np.clip(affordable, 6, MOST_DUMMIES):
            return dummies(column.codes, people, values)
        self.wide.append(column.name)
        common = dummies(column.codes, people, min(self._each, MOST_CODES))
        means = mean_in_other_folds(column.codes, self.cohort.y, self.cohort, PRIOR_PEOPLE)
        return np.vstack([means / (means.std() or 1), common], dtype=np.float32)

    def _splines(self, column: Column) -> Floats:
        bends = int(np.clip(self._terms_for(column) - 1, 0, MOST_BENDS))
        return splines(column, self._people(column), bends)

    def _terms_for(self, column: Column) -> int:
        """A column that is constant within clusters has only as many observations as they are."""
        sample = self.cohort.sample
        if sample.clusters is None:
            return self._each
        of_cluster = np.zeros(int(sample.clusters.max()) + 1, dtype=column.codes.dtype)
        of_cluster[sample.clusters] = column.codes
        is_constant = sample.mean(of_cluster[sample.clusters] == column.codes) > 0.95
        return self._each * sample.units // sample.size if is_constant else self._each

    def _means(
        self, column: Column, values: Floats | Mask, weights: Floats, prior: float
    ) -> Floats:
        totals = np.bincount(column.codes, weights * values, column.size)
        people = np.bincount(column.codes, weights, column.size)
        return ((totals + prior * totals.sum() / people.sum()) / (people + prior))[column.codes]

    def _tree_input(self, column: Column) -> Floats:
        if column.ordered:
            return np.where(column.missing, np.nan, column.codes)
        if column.name in self.wide:
            return self.blocks[column.name][0]
        return self._means(column, self.cohort.y, self.cohort.weights, PRIOR_PEOPLE)


_FEATURES = CacheSlot[Features](room=2)


def features_of(study: Study, names: Sequence[str], progress: Progress) -> Features:
    """For these ordinary columns, with their interactions. Stages that ask alike share them."""
    used = tuple(each.name for each in study.ordinary if each.name in names and each.varies())

    def build() -> Features:
        features = Features(cohort_of(study, used, progress), progress)
        features.interactions(features.cohort.ordinary)
        return features.under(Progress())

    return study.cache.get(_FEATURES, used, build).under(progress)
