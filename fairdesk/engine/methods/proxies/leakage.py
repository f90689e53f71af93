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
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.resampling import draw, generator
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column
from fairdesk.engine.thread_limits import scikit_learn

MOST_PEOPLE = 12_000
# The error rate of a smaller group is mostly luck, and would count as much as any other's.
FEWEST_IN_GROUP = 30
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


def leakage(study: Study, names: tuple[str, ...], progress: Progress) -> Leakage:
    rng = generator("leakage", *sorted(names))
    obscurer = Obscurer(study, names, study.ordinary)
    progress.check()
    weights = draw(study.counts, MOST_PEOPLE, rng)
    sizes = tally(obscurer.groups, weights, int(obscurer.groups.max()) + 1)
    largest = commonest(sizes, MOST_GROUPS)
    guessed = largest[sizes[largest] >= FEWEST_IN_GROUP]
    counts = (len(guessed), len(sizes) - len(guessed))
    if len(guessed) < 2 or not study.ordinary:
        reason = f"fewer than two groups of {' and '.join(names)} have {FEWEST_IN_GROUP} people"
        undefined = Measure.undefined(reason if study.ordinary else "there is no other column")
        return Leakage(names, *counts, undefined, undefined)
    obscured = obscurer.rows(progress=progress.part(0, 0.2), weights=weights)
    rows = np.repeat(np.arange(len(obscured.origin)), obscured.weights)
    rows = rng.permutation(rows[np.isin(obscurer.groups[obscured.origin[rows]], guessed)])
    origin = obscured.origin[rows]
    groups = np.searchsorted(np.sort(guessed), obscurer.groups[origin])
    before = [column.take(origin) for column in study.ordinary]
    after = [column.take(rows) for column in obscured.columns]
    rates = [_guess(columns, groups, progress) for columns in (before, after)]
    return Leakage(names, *counts, *rates)


def balanced_error_rate(wrong: Mask, groups: Ints) -> Measure:
    """The mean of the groups' error rates."""
    people, errors = np.bincount(groups), np.bincount(groups, wrong)
    # Two added errors and two added hits keep the interval open where there is no error at all.
    eased = (errors + 2) / (people + 4)
    spread = math.sqrt((eased * (1 - eased) / people).sum()) / len(people)
    rate = float((errors / people).mean())
    return Measure.normal(rate, spread).clipped(0, 1)


@scikit_learn()
def _guess(columns: Sequence[Column], groups: Ints, progress: Progress) -> Measure:
    """A random forest learns on each half of every group, and guesses the other half."""
    from sklearn.ensemble import RandomForestClassifier

    place = np.empty(len(groups), dtype=np.int64)
    for group in range(int(groups.max()) + 1):
        place[groups == group] = np.arange(np.count_nonzero(groups == group))
    ones = np.ones(len(groups), dtype=np.int64)
    plain = [feature_table(column, ones)[column.codes] for column in columns]
    wide = list(filter(has_many_values, columns))
    wrong = np.empty(len(groups), dtype=bool)
    for half in range(2):
        progress.check()
        tested = place % 2 == half
        taught = ~tested & (place < 2 * MOST_TAUGHT_PER_GROUP)
        parts = np.where(tested, -1, place // 2 % PARTS)
        features = np.hstack([*plain, *(_group_shares(c, groups, parts) for c in wide)])
        forest = RandomForestClassifier(
            n_estimators=16,
            max_leaf_nodes=32,
            min_samples_leaf=5,
            max_features=min(math.ceil(features.shape[1] / 2), 40),
            class_weight="balanced",
            random_state=0,
        )
        forest.fit(features[taught], groups[taught])
        wrong[tested] = forest.predict(features[tested]) != groups[tested]
    return balanced_error_rate(wrong, groups)


def _group_shares(column: Column, groups: Ints, parts: Ints) -> Floats:
    """The groups' shares of each row's value, among the taught rows (part 0 on) of other parts."""
    classes = Column.of_numbers("group", groups.astype(float))
    shares = np.empty((len(groups), classes.missing_code), dtype=np.float32)
    for part in range(-1, PARTS):
        others = ((parts >= 0) & (parts != part)).astype(np.int64)
        shares[parts == part] = class_shares(column, classes, others)[column.codes[parts == part]]
    # Once every value is evened out, one part's surplus is another's lack. That is no leak.
    taught = np.flatnonzero(parts >= 0)
    above_average = shares[taught, groups[taught]] - shares[taught].mean(axis=0)[groups[taught]]
    return shares if above_average.mean() > 0 else shares[:, :0]
