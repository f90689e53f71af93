"""Cross-fitted gradient boosting, so that a threshold or an and/or rule is not taken for bias."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.methods.adjustment.cohort import FOLDS, Cohort
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats import resampling
from fairdesk.engine.thread_limits import scikit_learn

FEWEST_PEOPLE = 60
# A fit cannot be cancelled, so its people times its columns are bounded.
MOST_CELLS = 500_000
MOST_PEOPLE = 50_000
PREDICTED_AT_ONCE = 20_000


def boosted_features(columns: Sequence[Floats], cohort: Cohort, progress: Progress) -> Floats:
    """Each row's prediction by trees grown on the other folds, on two scales."""
    if not columns or cohort.people < FEWEST_PEOPLE or cohort.sample.units < FOLDS:
        return np.empty((0, len(cohort.y)), dtype=np.float32)
    inputs = np.column_stack(columns)
    predicted = np.zeros(len(cohort.y))
    for fold in range(FOLDS):
        own = cohort.folds == fold
        predicted[own] = _predict(inputs, cohort, own, progress)
    if cohort.numeric:
        order = np.argsort(cohort.y, kind="stable")
        second = np.interp(predicted, cohort.y[order], cohort.amounts[order])
        second = (second - second.mean()) / (second.std() or 1)
    else:
        predicted = np.clip(predicted, 0, 1)
        second = logit(np.clip(predicted, 0.005, 0.995))
    return np.vstack([predicted, second], dtype=np.float32)


@scikit_learn()
def _predict(inputs: Floats, cohort: Cohort, own: Mask, progress: Progress) -> Floats:
    from sklearn.ensemble import HistGradientBoostingRegressor

    progress.check()
    most = min(MOST_CELLS // inputs.shape[1], MOST_PEOPLE)
    taught, checked = _people(cohort, ~own, most), _people(cohort, own, most // 4)
    # A column that is blank for everyone drawn cannot be binned.
    inputs = np.where(np.isnan(inputs[taught]).all(axis=0), 0, inputs)
    model = HistGradientBoostingRegressor(
        learning_rate=0.35,
        max_iter=60,
        max_leaf_nodes=16,
        min_samples_leaf=int(np.clip(len(taught) // 30, 5, 20)),
        early_stopping=True,
        n_iter_no_change=2,
        tol=1e-3 * float(cohort.y.var()),
        random_state=0,
    )
    # Survey weights would make this several times slower, and the fit that uses it has them.
    model.fit(inputs[taught], cohort.y[taught], X_val=inputs[checked], y_val=cohort.y[checked])
    rows = np.flatnonzero(own)
    parts = []
    for start in range(0, len(rows), PREDICTED_AT_ONCE):
        progress.check()
        parts.append(model.predict(inputs[rows[start : start + PREDICTED_AT_ONCE]]))
    return np.concatenate(parts)


def _people(cohort: Cohort, rows: Mask, most: int) -> Ints:
    """A row number for each person drawn, because the trees' leaf sizes ignore weights."""
    drawn = resampling.draw(
        cohort.sample.counts * rows, most, resampling.generator("findings", "boosting")
    )
    return np.repeat(np.arange(len(drawn)), drawn)
