"""The balanced error rate of guessing the group from all the ordinary columns together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, tally
from fairdesk.engine.methods.proxies.models import class_shares, feature_table, has_many_values
from fairdesk.engine.methods.proxies.obscurer import Obscurer
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.descriptive import commonest
from fairdesk.engine.stats.estimate import Estimate
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.resampling import draw, folds, generator
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column
from fairdesk.engine.thread_limits import scikit_learn

MOST_PEOPLE = 12_000
# The error rate of a smaller group is mostly luck, and would count as much as any other's.
FEWEST_IN_GROUP, FEWEST_CLUSTERS = 30, 10
MOST_GROUPS = 12
# Every group counts alike, so more of a large one would add time and little else.
MOST_TAUGHT_PER_GROUP = 1_000
PARTS = 4


@dataclass(frozen=True)
class Leakage:
    protected: tuple[str, ...]
    # How many groups were guessed among, and how many were too small for it.
    groups: int
    left_out: int
    before: Measure
    after: Measure

    @property
    def chance(self) -> float | None:
        """The balanced error rate of a blind guess."""
        return 1 - 1 / self.groups if self.groups > 1 else None

    def shows(self, errors: Measure) -> bool:
        """Whether a guess with this error rate is surely better than a blind one."""
        return bool(errors.interval and self.chance and errors.interval[1] < self.chance)


def leakage(study: Study, names: tuple[str, ...], progress: Progress) -> Leakage:
    rng = generator("leakage", *sorted(names))
    obscurer = Obscurer(study, names, study.ordinary)
    progress.check()
    weights = draw(study.counts, MOST_PEOPLE, rng)
    known = study.known(names)
    sizes = tally(obscurer.groups, weights * known, int(obscurer.groups.max()) + 1)
    largest = commonest(sizes, MOST_GROUPS)
    guessed = largest[sizes[largest] >= FEWEST_IN_GROUP]
    if study.sample.clusters is not None:
        drawn = study.sample.with_counts(weights)
        units = np.array([drawn.take(obscurer.groups == group).units for group in guessed])
        guessed = guessed[units >= FEWEST_CLUSTERS]
    counts = (len(guessed), len(np.unique(obscurer.groups[known])) - len(guessed))
    if len(guessed) < 2 or not study.ordinary:
        reason = f"fewer than two groups of {' and '.join(names)} have {FEWEST_IN_GROUP} people"
        if study.sample.clusters is not None:
            reason += f" in {FEWEST_CLUSTERS} clusters"
        undefined = Measure.undefined(reason if study.ordinary else "there is no other column")
        return Leakage(names, *counts, undefined, undefined)
    obscured = obscurer.rows(progress=progress.part(0, 0.2), weights=weights)
    rows = np.repeat(np.arange(len(obscured.origin)), obscured.weights)
    rows = rng.permutation(rows[np.isin(obscurer.groups[obscured.origin[rows]], guessed)])
    origin = obscured.origin[rows]
    groups = np.searchsorted(np.sort(guessed), obscurer.groups[origin])
    before = [column.take(origin) for column in study.ordinary]
    after = [column.take(rows) for column in obscured.columns]
    sample = study.sample.take(origin).with_counts(np.ones(len(origin), dtype=np.int64))
    rates = [_guess(columns, groups, sample, progress) for columns in (before, after)]
    return Leakage(names, *counts, *rates)


def balanced_error_rate(wrong: Mask, groups: Ints, sample: Sample | None = None) -> Measure:
    """The mean of the groups' error rates. Each row is one person."""
    sample = sample or Sample(np.ones(len(groups), dtype=np.int64))
    weights = np.bincount(groups, sample.weights)
    rates = np.bincount(groups, sample.weights * wrong) / weights
    people = weights**2 / np.bincount(groups, sample.squared_weights)
    # Two added errors and two added hits keep the interval open where there is no error at all.
    eased = (rates * people + 2) / (people + 4)
    # Each half both teaches and tests the other, which doubles the variance of noise.
    least = math.sqrt(2 * (eased * (1 - eased) / people).sum()) / len(people)
    loading = math.sqrt(2) / (weights[groups] * len(people))
    rate = Estimate(float(rates.mean()), loading * (wrong - rates[groups]), sample, loading, least)
    return rate.measure().clipped(0, 1)


def _split(groups: Ints, sample: Sample) -> tuple[Ints, Ints]:
    """Each person's half, and their part of it. A cluster stays whole."""
    if sample.clusters is None:
        turn = _places(groups)
    else:
        turn = folds(sample, 2 * PARTS, generator("leakage", "folds")).argmax(axis=0)
    return turn % 2, turn // 2 % PARTS


def _places(groups: Ints) -> Ints:
    """Each person's place within their group, from 0."""
    place = np.empty(len(groups), dtype=np.int64)
    for group in np.unique(groups):
        place[groups == group] = np.arange(np.count_nonzero(groups == group))
    return place


@scikit_learn()
def _guess(columns: Sequence[Column], groups: Ints, sample: Sample, progress: Progress) -> Measure:
    """A random forest learns on each half of every group, and guesses the other half."""
    from sklearn.ensemble import RandomForestClassifier

    halves, part_of = _split(groups, sample)
    early = _places(2 * groups + halves) < MOST_TAUGHT_PER_GROUP
    plain = [feature_table(column, sample.weights)[column.codes] for column in columns]
    wide = list(filter(has_many_values, columns))
    wrong = np.empty(len(groups), dtype=bool)
    for half in range(2):
        progress.check()
        tested = halves == half
        taught = ~tested & early
        parts = np.where(tested, -1, part_of)
        features = np.hstack([*plain, *(_group_shares(c, groups, parts) for c in wide)])
        forest = RandomForestClassifier(
            n_estimators=16,
            max_leaf_nodes=32,
            min_samples_leaf=5,
            max_features=min(math.ceil(features.shape[1] / 2), 40),
            random_state=0,
        )
        weights, classes = sample.weights[taught], groups[taught]
        totals = np.bincount(classes, weights)
        # Every group weighs the same in all.
        balanced = weights * len(weights) / (np.count_nonzero(totals) * totals[classes])
        forest.fit(features[taught], classes, sample_weight=balanced)
        wrong[tested] = forest.predict(features[tested]) != groups[tested]
    return balanced_error_rate(wrong, groups, sample)


def _group_shares(column: Column, groups: Ints, parts: Ints) -> Floats:
    """The groups' shares of each row's value, among the taught rows (part 0 on) of other parts."""
    classes = Column.of_numbers("group", groups.astype(float))
    shares = np.empty((len(groups), classes.missing_code), dtype=np.float32)
    for part in range(-1, PARTS):
        others = ((parts >= 0) & (parts != part)).astype(float)
        shares[parts == part] = class_shares(column, classes, others)[column.codes[parts == part]]
    # Once every value is evened out, one part's surplus is another's lack. That is no leak.
    taught = np.flatnonzero(parts >= 0)
    above_average = shares[taught, groups[taught]] - shares[taught].mean(axis=0)[groups[taught]]
    return shares if above_average.mean() > 0 else shares[:, :0]
