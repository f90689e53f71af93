"""The models of the decision that can be audited, and the folds that they are tried on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, sums_by
from fairdesk.engine.methods.rules import RuleList, held_out_folds
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.descriptive import commonest, mid_ranks
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column, column_named
from fairdesk.engine.thread_limits import scikit_learn

MODELS = {
    "rules": "Rule list",
    "tree": "Decision tree",
    "logistic": "Logistic regression",
    "boosting": "Gradient boosting",
}
# A scikit-learn model knows a category's rarer values by the outcomes seen with them, which are
# drawn towards the average as if each value had this many more people.
MOST_DUMMIES, STEADYING = 12, 20
BOOSTING_ROUNDS, ROUNDS_AT_ONCE = 40, 10

Codes = Mapping[str, Ints]
# No column has an empty name. Its codes number the rows that a model was told of by `holding`.
ROW = ""


@dataclass(frozen=True, eq=False)
class Folds:
    """The study's rows that were dealt into folds, with only the levels that they hold."""

    rows: Ints
    # Row f holds fold f's counts.
    dealt: Ints
    columns: tuple[Column, ...]
    classes: Column
    sample: Sample

    @staticmethod
    def of(study: Study) -> "Folds":
        dealt = held_out_folds(study)
        rows = np.flatnonzero(dealt.any(axis=0))
        classes = study.outcome.classes.at(rows)
        columns = tuple(column.take(rows) for column in study.columns)
        return Folds(rows, dealt[:, rows], columns, classes, study.sample.take(rows))


@dataclass(frozen=True, eq=False)
class Model:
    # The columns that it looks at.
    columns: tuple[str, ...]
    # From those columns' codes and the number of rows: each row's class, and each class's chance.
    predict: Callable[[Codes, int], tuple[Ints, Floats]]
    # A quicker model for rows whose codes in some columns are these, and will not change.
    holding: Callable[[Codes], "Model"] | None = None


def rule_list_model(learned: RuleList, columns: Sequence[Column]) -> Model:
    """Each value gets one bit a rule, set if the rule lets it through; the first bit left wins."""
    names = sorted({condition.column for rule in learned.rules for condition in rule.conditions})
    words = -(-len(learned.rules) // 64)
    passes = {}
    for name in names:
        column = column_named(columns, name)
        through = np.ones((column.size, 64 * words), dtype=bool)
        for place, rule in enumerate(learned.rules):
            for condition in rule.conditions:
                if condition.column == name:
                    through[:, place] &= column.accepts(condition)
        passes[name] = np.packbits(through, axis=1, bitorder="little").view("<u8")
    return _first_rule_met(learned, passes, words)


def _first_rule_met(learned: RuleList, passes: Mapping[str, Ints], words: int) -> Model:
    outcomes, probabilities = learned.outcomes, learned.probabilities

    def rules_met(codes: Codes, rows: int) -> Ints:
        met = ~np.zeros((rows, words), dtype=np.uint64)
        for name in passes.keys() & codes.keys():
            met &= passes[name].take(codes[name], axis=0)
        return met

    def holding(codes: Codes) -> Model:
        free = {name: each for name, each in passes.items() if name not in codes}
        return _first_rule_met(learned, free | {ROW: rules_met(codes, len(codes[ROW]))}, words)

    def predict(codes: Codes, rows: int) -> tuple[Ints, Floats]:
        met = rules_met(codes, rows)
        word = (met != 0).argmax(axis=1)
        bits = met[np.arange(rows), word]
        first = 64 * word + np.bitwise_count(~bits & (bits - np.uint64(1)))
        return outcomes[first], probabilities.take(first, axis=0)

    return Model(tuple(passes), predict, holding)


def fitted_model(
    kind: str, columns: Sequence[Column], classes: Column, weights: Floats, progress: Progress
) -> Model:
    """A scikit-learn model. Rows of weight 0 play no part."""
    rows = np.flatnonzero(weights)
    tables = {column.name: feature_table(column, weights) for column in columns}
    for column in filter(has_many_values, columns):
        shares = class_shares(column, classes, weights)
        tables[column.name] = np.hstack([tables[column.name], shares])

    def features(codes: Codes) -> Floats:
        return np.hstack([table.take(codes[name], axis=0) for name, table in tables.items()])

    taught = features({column.name: column.codes[rows] for column in columns})
    learner = _fit(kind, taught, classes.codes[rows], weights[rows], progress)

    @scikit_learn()
    def predict(codes: Codes, rows: int) -> tuple[Ints, Floats]:
        chances = np.zeros((rows, classes.missing_code))
        chances[:, learner.classes_] = learner.predict_proba(features(codes))
        return chances.argmax(axis=1), chances

    return Model(tuple(tables), predict)


def feature_table(column: Column, weights: Floats) -> Floats:
    """Each code's features: a number's rank and whether it is blank, or a category's dummies."""
    people = sums_by(column.codes, weights, column.size)
    if column.ordered:
        ranks = mid_ranks(people[:-1]) if people[:-1].any() else people[:-1]
        features = [np.append(ranks, 0.5)]
        if people[-1]:
            features.append(np.arange(column.size) == column.missing_code)
        return np.column_stack(features).astype(np.float32)
    return (np.arange(column.size)[:, None] == commonest(people, MOST_DUMMIES)).astype(np.float32)


def has_many_values(column: Column) -> bool:
    return not column.ordered and column.missing_code > MOST_DUMMIES


def class_shares(column: Column, classes: Column, weights: Floats) -> Floats:
    """For each code, each class's share of its people."""
    shape = (column.size, classes.missing_code)
    cells = column.codes.astype(np.int64) * shape[1] + classes.codes
    table = np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape)
    steadied = table + STEADYING * table.sum(axis=0) / table.sum()
    return (steadied / steadied.sum(axis=1, keepdims=True)).astype(np.float32)


@scikit_learn()
def _fit(kind: str, features: Floats, classes: Ints, weights: Floats, progress: Progress) -> Any:
    from sklearn.dummy import DummyClassifier
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.tree import DecisionTreeClassifier

    if len(np.unique(classes)) < 2:
        return DummyClassifier().fit(features, classes)
    if kind == "tree":
        tree = DecisionTreeClassifier(
            max_leaf_nodes=32, min_weight_fraction_leaf=0.01, random_state=0
        )
        return tree.fit(features, classes, sample_weight=weights)
    if kind == "logistic":
        # Scaled, or counts in the millions would leave no penalty and the fit might never settle.
        scaled = weights * min(1, 100_000 / weights.sum())
        return LogisticRegression(max_iter=500, tol=1e-3).fit(features, classes, scaled)
    booster = HistGradientBoostingClassifier(
        learning_rate=0.15,
        max_leaf_nodes=16,
        # A merged row may be many people, so a leaf's size is limited through the penalty.
        min_samples_leaf=1,
        l2_regularization=10,
        early_stopping=False,
        warm_start=True,
        random_state=0,
    )
    for rounds in range(ROUNDS_AT_ONCE, BOOSTING_ROUNDS + 1, ROUNDS_AT_ONCE):
        progress.check()
        booster.set_params(max_iter=rounds).fit(features, classes, sample_weight=weights)
    return booster
