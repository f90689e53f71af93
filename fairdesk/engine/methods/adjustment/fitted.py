"""The answer's fit on every row: what it predicts for each, and how a gap follows a change."""

from dataclasses import dataclass, replace

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, combine, sums_by
from fairdesk.engine.cache import CacheSlot
from fairdesk.engine.methods.adjustment.cohort import FOLDS, Cohort, Pair, cohort_of
from fairdesk.engine.methods.adjustment.features import Features, features_of
from fairdesk.engine.methods.adjustment.gaps import adjust, terms_of
from fairdesk.engine.methods.adjustment.joint import joint_terms
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.descriptive import commonest
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.regression import Contrast, LeastSquares
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column

_FEWEST_IN_VALUE = 3
_MOST_VALUES = 400
# Entries of a design.
_ROOM = 30_000_000


@dataclass(frozen=True, eq=False)
class Response:
    """How a pair's adjusted gap follows additions to the decision, with the terms held."""

    before: Measure
    # By how much the gap falls for each unit added to one person of a study's row.
    loading: Floats
    contrast: Contrast
    residuals: Floats
    # The cell of each row of the contrast.
    cells: Ints


@dataclass(frozen=True, eq=False)
class Fitted:
    """Arrays have an entry for each row of the study."""

    # With the terms of the row's own groups, and with every reference's in their place.
    own: Floats
    at_reference: Floats
    rank: float
    # For each ordinary column, what each of its codes adds to the logarithm of `at_reference`.
    effects: dict[str, Floats]
    responses: dict[Pair, Response]
    # Rows that the fit cannot tell apart share a cell.
    cells: Ints

    def gap_after(self, pair: Pair, added: Floats, study: Study) -> Measure:
        """`added` is each row's average addition."""
        response = self.responses[pair]
        contrast, before = response.contrast, response.before
        assert before.value is not None
        if not added.any():
            return before
        moved = _means(self.cells, added, study.sample.weights)[response.cells]
        after = contrast.coefficient_in(response.residuals - contrast.held.residuals(moved))
        value = before.value - float(response.loading @ (study.counts * added))
        return replace(after, value=value).measure()


_FITS = CacheSlot[Fitted](room=2)


def fitted(study: Study, plan: Plan, progress: Progress) -> Fitted:
    """For an amount that is mostly above zero. The caller reads "reference" and "justified"."""
    key = tuple(each.reference(plan) for each in study.groupings), frozenset(plan.justified)
    return study.cache.get(_FITS, key, lambda: _fitted(study, plan, progress))


def _fitted(study: Study, plan: Plan, progress: Progress) -> Fitted:
    gaps = adjust(study, plan, plan.justified, progress).gaps
    features = features_of(study, plan.justified, progress)
    if features.cohort.is_sampled:
        names = list(features.cohort.ordinary)
        features = Features(cohort_of(study, names, progress, FOLDS * study.people), progress)
    cohort, together = features.cohort, joint_terms(features, progress)
    ordinary = [study.column(name) for name in cohort.ordinary]
    cells = _cells([*ordinary, *map(study.column, study.protected), study.outcome.column], study)

    responses = {}
    for pair, gap in gaps.items():
        if gap.lack is None:
            rows = cohort.rows_of(pair)
            sample, design = cohort.sample.take(rows), terms_of(pair, features, together)[1]
            held = LeastSquares(design, sample.weights, progress)
            contrast = Contrast(cohort.mask(group=pair.group)[rows], held, sample)
            responses[pair] = _response(gap.adjusted, contrast, pair, cohort, cells, study)

    alike = _cells(ordinary, study)
    own, at_reference, rank = _predictions(study, plan, features, together, alike, progress)
    if len(study.groupings) == 1 and responses:
        at_reference = at_reference * _agreeing(study, responses, at_reference)
    effects = _effects(features, at_reference[cohort.rows], progress)
    return Fitted(own, at_reference, rank, effects, responses, cells)


def _predictions(
    study: Study,
    plan: Plan,
    features: Features,
    together: list[Floats],
    alike: Ints,
    progress: Progress,
) -> tuple[Floats, Floats, float]:
    """In amounts or in logarithms, whichever comes closer to people's own amounts."""
    cohort = features.cohort
    groups = [
        each.column.codes == code
        for each in study.groupings
        for code in range(len(each.labels))
        if code != each.reference(plan)
    ]
    extra = [*together, *(_common_values(cohort.ordinary[name], cohort) for name in features.wide)]
    design = features.design(cohort.ordinary, [*extra, *(each[cohort.rows] for each in groups)])
    fair, y = len(design) - len(groups), cohort.amounts
    weights, least = cohort.weights * (y > 0), y[y > 0].min()
    model = LeastSquares(design, weights, progress)

    def predict(target: Floats) -> Floats:
        coefficients = model.coefficients(target)
        # Terms that were learned in other folds differ a little between people who are alike.
        base = _means(alike[cohort.rows], coefficients[:fair] @ design[:fair], cohort.weights)[
            alike
        ]
        return np.array([base + coefficients[fair:] @ np.array(groups), base])

    def miss(predicted: Floats) -> float:
        return float(weights @ (logs - np.log(predicted[0][cohort.rows])) ** 2)

    logs = np.log(np.maximum(y, least))
    multiplied = np.exp(predict(logs))
    multiplied *= (weights @ y) / (weights @ multiplied[0][cohort.rows])
    # A straight line can run below zero, where no such amount is.
    own, at_reference = min(multiplied, np.maximum(predict(y), least / 2), key=miss)
    return own, at_reference, model.rank


def _common_values(column: Column, cohort: Cohort) -> Floats:
    """The answer needs only a wide column's averages, but a person needs their own job's pay."""
    people = np.bincount(column.codes, cohort.sample.counts)
    most = min(int((people >= _FEWEST_IN_VALUE).sum()), _MOST_VALUES, _ROOM // len(cohort.rows))
    return (column.codes == commonest(people, most)[:, None]).astype(np.float32)


def _agreeing(study: Study, responses: dict[Pair, Response], at_reference: Floats) -> float:
    """The factor at which the groups' shortfalls add up to their adjusted gaps."""
    wanted = predicted = 0.0
    for pair, response in responses.items():
        weights = study.sample.weights * study.mask(group=pair.group)
        wanted += float(weights @ (study.outcome.y + (response.before.value or 0.0)))
        predicted += float(weights @ at_reference)
    return wanted / predicted if wanted > 0 else 1.0


def _response(
    before: Measure, contrast: Contrast, pair: Pair, cohort: Cohort, cells: Ints, study: Study
) -> Response:
    rows = cohort.rows_of(pair)
    own = cells[cohort.rows[rows]]
    totals = sums_by(own, contrast.sample.weights * contrast.excess, int(cells.max()) + 1)
    per_weight = totals / sums_by(cells, study.sample.weights) / contrast.information
    loading = per_weight[cells] * study.sample.weights / study.counts
    return Response(before, loading, contrast, contrast.held.residuals(-cohort.amounts[rows]), own)


def _effects(features: Features, predicted: Floats, progress: Progress) -> dict[str, Floats]:
    cohort = features.cohort
    logs = np.log(predicted)
    model = LeastSquares(features.design(cohort.ordinary), cohort.weights, progress)
    coefficients, start, effects = model.coefficients(logs), 1, {}
    for name, column in cohort.ordinary.items():
        block = features.blocks[name]
        own = coefficients[start : start + len(block)] @ block
        effects[name] = _means(column.codes, own, cohort.weights, column.size)
        start += len(block)
    return effects


def _cells(columns: list[Column], study: Study) -> Ints:
    if not columns:
        return np.zeros(len(study.counts), dtype=np.int64)
    return combine([(each.codes, each.size) for each in columns], len(study.counts))[0]


def _means(codes: Ints, values: Floats, weights: Floats, size: int = 0) -> Floats:
    return sums_by(codes, weights * values, size) / np.maximum(
        sums_by(codes, weights, size), 1e-300
    )
