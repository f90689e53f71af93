"""A group's log odds ratio beside other terms, by Firth's logistic regression.

With a few outcomes for each term, plain maximum likelihood exaggerates an odds ratio, and has no
answer where a term settles the outcome. Firth's penalty mends both, and fades as the sample grows.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.estimate import Estimate
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.regression import NormalEquations, chunks, gram
from fairdesk.engine.stats.sample import Sample

MOST_STEPS = 200
# It stops when a step would gain less penalised log-likelihood than this.
CLOSE_ENOUGH = 1e-8
# In a large sample a step is costly, and one that gains this little moves a thousandth of an error.
CLOSE_ENOUGH_FOR_MANY, MANY_ROWS = 1e-5, 10_000
# Where the terms leave less than this share of the outcome's variance, the ratio rests on a few
# rows at the edge of a rule, and the penalised likelihood can have several peaks far apart.
LEAST_LEFT = 0.05
# A row's leverage below this share of its weight is left out of the curvature, not of the slope.
_SLIGHT_LEVERAGE = 0.02
# A term's direction with less than this share of the largest one's spread is rounding.
_RANK_TOLERANCE = 1e-9
_LARGEST_LOG = 700.0


@dataclass(frozen=True, eq=False)
class _Fit:
    logits: Floats
    equations: NormalEquations
    objective: float


def log_odds_ratio(
    held: Floats, members: Mask, hits: Mask, sample: Sample, progress: Progress
) -> Estimate | None:
    """`held` has a row for each term, a constant among them.

    None if the fit does not converge, or all but settles every outcome.
    """
    # The penalty weighs against the number of people, whatever the scale of a survey's weights.
    scale = sample.size / sample.total_weight
    weights = sample.weights * scale
    design = np.vstack([_independent(held, weights, progress), members])
    found = _maximised(design, hits.astype(float), weights, progress)
    if found is None:
        return None
    coefficient, fit = found
    chance = expit(fit.logits)
    loading = scale * (fit.equations.inverse[-1] @ design)
    # As for least squares, the error is the larger of the model's and the sandwich's.
    spread = loading * np.sqrt(chance * (1 - chance))
    least = math.sqrt(sample.independent_variance(spread))
    return Estimate(coefficient, loading * (hits - chance), sample, spread, least)


def as_ratio(logarithm: Estimate) -> Measure:
    own = logarithm.measure()
    assert own.interval is not None
    value, low, high = np.exp(np.minimum([logarithm.value, *own.interval], _LARGEST_LOG))
    return Measure.between(value, low, high, own.p)


def _independent(terms: Floats, weights: Floats, progress: Progress) -> Floats:
    """Orthogonal terms that span the same space. The fit and its penalty are the same on them."""
    products = gram(terms, weights, progress)
    size = np.sqrt(np.diag(products))
    scale = 1 / np.where(size > 0, size, 1)
    values, vectors = np.linalg.eigh(products * np.outer(scale, scale))
    kept = values > _RANK_TOLERANCE * values.max()
    return (vectors[:, kept] * scale[:, None] / np.sqrt(values[kept])).T @ terms


def _maximised(
    design: Floats, y: Floats, weights: Floats, progress: Progress
) -> tuple[float, _Fit] | None:
    def fitted(logits: Floats) -> _Fit:
        products = gram(design, weights * expit(logits) * expit(-logits), progress)
        likelihood = weights @ (log_expit(logits) - (1 - y) * logits)
        objective = float(likelihood + np.linalg.slogdet(products)[1] / 2)
        return _Fit(logits, NormalEquations(products), objective)

    is_large = len(y) > MANY_ROWS
    close_enough = CLOSE_ENOUGH_FOR_MANY if is_large else CLOSE_ENOUGH
    # Leverage is half of the work, and there it needs only a few digits.
    rough = design.astype(np.float32) if is_large else design
    least_spread = LEAST_LEFT * (weights @ y) * (weights @ (1 - y)) / weights.sum()
    coefficient, fit = 0.0, fitted(np.zeros(len(y)))
    for _ in range(MOST_STEPS):
        chance = expit(fit.logits)
        spread = chance * (1 - chance)
        if weights @ spread < least_spread:
            return None
        values, vectors = np.linalg.eigh(fit.equations.inverse)
        root = (vectors * np.sqrt(np.maximum(values, 0))).T.astype(rough.dtype)
        parts = (root @ rough[:, part] for part in chunks(len(y), progress))
        variance = np.concatenate([np.einsum("ij,ij->j", part, part) for part in parts])
        leverage = weights * spread * variance
        slope = design @ (weights * (y - chance) + leverage * (0.5 - chance))
        # The penalty adds each row's leverage to its weight, so the curvature does too.
        heavy = np.flatnonzero(leverage > _SLIGHT_LEVERAGE * weights)
        added = gram(design[:, heavy], (leverage * spread)[heavy], progress)
        step = NormalEquations(fit.equations.gram + added).solve(slope)
        if step @ slope < close_enough:
            return coefficient, fit
        move = step @ design
        for length in 0.5 ** np.arange(20):
            if (tried := fitted(fit.logits + length * move)).objective >= fit.objective:
                break
        else:
            return coefficient, fit
        coefficient, fit = coefficient + float(length * step[-1]), tried
    return None
