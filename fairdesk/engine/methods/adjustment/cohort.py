"""The rows on which the models are fitted, and the comparisons that are made among them."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, examples, sums_by, tally
from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats import resampling
from fairdesk.engine.stats.descriptive import mid_ranks
from fairdesk.engine.stats.rates import FEWEST_UNITS
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column

FOLDS = 3
FEWEST_IN_GROUP = FEWEST_UNITS
MOST_INTERSECTED = 3
MOST_GROUPS = 200
# The work grows with rows times groups times columns, so wide tables get the smaller sample.
MOST_ROWS = (50_000, 200_000)
WORK = 40_000_000


class Pair(NamedTuple):
    """A group, and whom it is compared with: one other group, or everyone else of known group."""

    group: Group
    against: Group = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.group)

    @property
    def mirror(self) -> "Pair":
        return Pair(self.against, self.group)

    @property
    def scope(self) -> tuple[tuple[str, ...], frozenset[Group]]:
        """Equal for pairs that are about the same rows."""
        return self.columns, frozenset(self if self.against else ())


@dataclass(frozen=True, eq=False)
class Cohort:
    """The study's rows, or a sample of them, each split by the fold that its people fall in."""

    sample: Sample
    folds: Ints
    numeric: bool
    # Both are higher where the outcome is better. The search tests `y`, which is a numeric
    # decision's rank, and gaps are given in `amounts`.
    y: Floats
    amounts: Floats
    ordinary: dict[str, Column]
    # The protected columns as groups, and at full resolution.
    groupings: dict[str, Column]
    protected: dict[str, Column]
    # The known groups of single columns that are large enough to compare, the largest first.
    singles: tuple[Group, ...]
    known: dict[str, Mask]
    is_sampled: bool
    # Columns in which most people have a value of their own, so that nobody is alike.
    unusable: tuple[str, ...]
    # For each row, a row of the study that is the same in all of these columns.
    rows: Ints

    @property
    def weights(self) -> Floats:
        return self.sample.weights

    @property
    def people(self) -> int:
        return self.sample.size

    def mask(self, context: tuple[Condition, ...] = (), group: Group = ()) -> Mask:
        mask = np.ones(len(self.y), dtype=bool)
        for condition in context:
            mask &= self.ordinary[condition.column].meets(condition)
        for name, label in group:
            mask &= self.groupings[name].codes == self.groupings[name].find(label)
        return mask

    def rows_of(self, pair: Pair) -> Mask:
        """Both sides together."""
        if pair.against:
            return self.mask(group=pair.group) | self.mask(group=pair.against)
        return self.known_in(pair.columns)

    def known_in(self, columns: tuple[str, ...]) -> Mask:
        return np.logical_and.reduce([self.known[name] for name in columns])

    def sample_of(self, pair: Pair) -> Sample:
        """Every row, with nobody in those outside the pair."""
        rows = self.rows_of(pair)
        return self.sample if rows.all() else self.sample.with_counts(self.sample.counts * rows)

    def mean(self, values: Floats | Mask) -> float:
        return self.sample.mean(values)


def cohort_of(study: Study, names: Collection[str], progress: Progress, most: int = 0) -> Cohort:
    """With these ordinary columns alone. The others leave no trace, not even in the folds."""
    columns = [each for each in study.columns if each.name in (*names, *study.protected)]
    rows, sample = _merged(study, columns, progress)
    most = most or _most_rows(study, len(columns))
    is_sampled = bool(np.minimum(sample.counts, FOLDS).sum() > most)
    if is_sampled:
        rng = resampling.generator("findings", "sample")
        sample = resampling.subsample(sample, most, rng, _rarest_group(study, rows))
        held = np.flatnonzero(sample.counts)
        rows, sample = rows[held], sample.take(held)
    dealt = resampling.folds(sample, FOLDS, resampling.generator("findings", "folds"))
    folds, places = np.nonzero(dealt)
    rows, sample = rows[places], sample.take(places).with_counts(dealt[folds, places])

    taken = {}
    for column in columns:
        progress.check()
        taken[column.name] = column.take(rows)
    ordinary = [each for each in taken.values() if each.name not in study.protected]
    unusable = tuple(each.name for each in ordinary if _is_mostly_unique(each, sample.counts))
    amounts = study.outcome.sign * study.outcome.y[rows]
    return Cohort(
        sample=sample,
        folds=folds,
        numeric=study.outcome.numeric,
        y=normal_scores(amounts, sample.weights) if study.outcome.numeric else amounts,
        amounts=amounts,
        ordinary={c.name: c for c in ordinary if c.name not in unusable and c.varies()},
        groupings={each.name: each.column.take(rows) for each in study.groupings},
        protected={name: taken[name] for name in study.protected},
        singles=_singles(study),
        known={each.name: each.known[rows] for each in study.groupings},
        is_sampled=is_sampled,
        unusable=unusable,
        rows=rows,
    )


def normal_scores(amounts: Floats, weights: Floats) -> Floats:
    """Plain ranks would take a wider spread among high earners for lower pay."""
    levels, codes = np.unique(amounts, return_inverse=True)
    return ndtri(mid_ranks(sums_by(codes, weights, len(levels))))[codes]


def _merged(study: Study, columns: list[Column], progress: Progress) -> tuple[Ints, Sample]:
    """A row of the study for each set of rows that only the other columns tell apart."""
    sample = study.sample
    if len(columns) == len(study.columns):
        return np.arange(len(sample)), sample
    keys = [(each.codes, each.size) for each in (*columns, study.outcome.column)]
    if sample.survey is not None:
        levels, codes = np.unique(sample.survey, return_inverse=True)
        keys.append((codes, len(levels)))
    if sample.clusters is not None:
        keys.append(sample.cluster_key)
    cells, count = combine(keys, len(sample), progress.check)
    rows = examples(cells, count)
    return rows, sample.take(rows).with_counts(tally(cells, sample.counts, count))


def _most_rows(study: Study, columns: int) -> int:
    sizes = [len(each.labels) - len(each.unknown) for each in study.groupings]
    sets = (each for size in range(MOST_INTERSECTED) for each in combinations(sizes, size + 1))
    groups = min(sum(map(math.prod, sets)), MOST_GROUPS)
    return int(round(np.clip(WORK / max(groups * columns, 1), *MOST_ROWS), -3))


def _rarest_group(study: Study, rows: Ints) -> Ints:
    """For each row, a number for the smallest group that it is in."""
    sizes = np.concatenate([each.people for each in study.groupings])
    ranks = np.argsort(np.argsort(sizes, kind="stable"))
    starts = np.cumsum([0, *(len(each.people) for each in study.groupings)])
    own = zip(study.groupings, starts, strict=False)
    return np.min([ranks[start + each.column.codes[rows]] for each, start in own], axis=0)


def _singles(study: Study) -> tuple[Group, ...]:
    sized = [
        (-int(people), each.group(code))
        for each in study.groupings
        for code, people in enumerate(each.people)
        if code not in each.unknown and FEWEST_IN_GROUP <= people <= study.people - FEWEST_IN_GROUP
    ]
    return tuple(group for _, group in sorted(sized))


def _is_mostly_unique(column: Column, counts: Ints) -> bool:
    people = tally(column.codes, counts, column.size)
    return not column.ordered and bool((people == 1).sum() > people.sum() / 2)
