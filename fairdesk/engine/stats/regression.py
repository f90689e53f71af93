"""Least squares and logistic regression, on a design with one row for each feature.

scikit-learn's solvers take no offset and cannot be cancelled, and a search fits hundreds.
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.special import expit

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.estimate import Estimate
from fairdesk.engine.stats.sample import Sample

RIDGE = 0.1
MOST_STEPS = 25
# Newton's method stops when a step would gain less log-likelihood than this.
CLOSE_ENOUGH = 0.05
# The curvature is the costly part, and is reused after a step that gains less than this.
STALE_AFTER = 5.0
# Keeps probabilities off 0 and 1.
LARGEST_LOGIT = 15.0
BALANCING_STEPS = 3
# So many rows of a design stay in the processor's cache between two steps of work on them.
CHUNK = 1024
# Just enough to share an effect evenly between columns that copy each other.
SLIGHT_RIDGE = 1e-3
# A direction with less than this share of the largest one's spread is taken for rounding.
_RANK_TOLERANCE = 1e-11
# Among so many clusters, the terms use up too little to matter.
_CLUSTERS_WITHOUT_LEVERAGE = 5000


def chunks(rows: int, progress: Progress) -> Iterator[slice]:
    for start in range(0, rows, CHUNK):
        progress.check()
        yield slice(start, start + CHUNK)


def gram(design: Floats, weights: Floats, progress: Progress) -> Floats:
    """The weighted cross-products, in the precision of `weights`."""
    total = np.zeros((len(design), len(design)))
    roots = np.sqrt(weights)
    for part in chunks(len(weights), progress):
        scaled = design[:, part] * roots[part]
        total += scaled @ scaled.T
    return total


def logistic(
    design: Floats,
    y: Floats,
    weights: Floats,
    start: Floats,
    progress: Progress,
    products: Floats | None = None,
) -> Floats:
    """The fitted logits, shrunk towards `start`.

    Where `start` is the same for every row, the design's `gram` as `products` saves a step's work.
    """
    logits, coefficients = start, np.zeros(len(design))
    loss, gain = _loss(logits, y, weights), np.inf
    for _ in range(MOST_STEPS):
        chance = expit(logits)
        slope = design @ (weights * (y - chance)).astype(design.dtype) - RIDGE * coefficients
        if gain > STALE_AFTER:
            if products is not None and logits is start:
                curvature = products * chance[0] * (1 - chance[0])
            else:
                spread = (weights * chance * (1 - chance)).astype(design.dtype)
                curvature = gram(design, spread, progress)
            # The second term outweighs single precision's rounding, which counts of millions reach.
            curvature += np.diag(RIDGE + 1e-5 * np.diag(curvature))
        step = np.linalg.solve(curvature, slope)
        gain = step @ slope / 2
        move = step.astype(design.dtype) @ design
        for length in 0.5 ** np.arange(12):
            tried = coefficients + length * step
            moved = logits + length * move
            after = _loss(moved, y, weights) + RIDGE * (tried @ tried) / 2
            if after <= loss:
                break
        else:
            break
        logits, coefficients, loss = moved, tried, after
        if gain < CLOSE_ENOUGH:
            break
    return np.clip(logits, -LARGEST_LOGIT, LARGEST_LOGIT)


def balanced(logits: Floats, codes: Ints, y: Floats, weights: Floats) -> Floats:
    """Shift each code's logits until it expects as many hits as it has, as a dummy would."""
    for _ in range(BALANCING_STEPS):
        chance = expit(logits)
        slope = np.bincount(codes, weights * (y - chance))
        curvature = np.bincount(codes, weights * chance * (1 - chance)) + 1e-9
        logits = logits + np.clip(slope / curvature, -1, 1)[codes]
    return np.clip(logits, -LARGEST_LOGIT, LARGEST_LOGIT)


def _loss(logits: Floats, y: Floats, weights: Floats) -> float:
    softplus = np.maximum(logits, 0) + np.log(1 + np.exp(-np.abs(logits)))
    return float(weights @ (softplus - y * logits))


class NormalEquations:
    """The one least-squares solver. Terms may repeat one another."""

    def __init__(self, products: Floats, penalty: Floats | None = None) -> None:
        """`products` is the design's `gram`. Without a ridge `penalty` the solution is exact."""
        self.gram = products
        if penalty is not None:
            self.inverse = np.linalg.inv(products + np.diag(penalty))
            self.rank = float((self.inverse * products).sum())
            return
        size = np.sqrt(np.maximum(np.diag(products), 0))
        scale = 1 / np.where(size > 0, size, 1)
        values, vectors = np.linalg.eigh(products * np.outer(scale, scale))
        kept = values > _RANK_TOLERANCE * max(values.max(initial=0), 1)
        vectors = vectors[:, kept] * scale[:, None]
        self.inverse = (vectors / values[kept]) @ vectors.T
        self.rank = float(kept.sum())

    @staticmethod
    def ridged(products: Floats, ridge: float = SLIGHT_RIDGE) -> "NormalEquations":
        return NormalEquations(products, ridge + 1e-9 * np.diag(products))

    def solve(self, totals: Floats) -> Floats:
        return totals @ self.inverse


class LeastSquares(NormalEquations):
    """One design, whose first feature is constant, fitted to any number of targets."""

    def __init__(
        self, design: Floats, weights: Floats, progress: Progress, ridge: float = SLIGHT_RIDGE
    ) -> None:
        self.design = design
        self._weights = weights
        self._progress = progress
        products = gram(design, weights, progress)
        penalty = np.append(0, ridge + 1e-9 * np.diag(products)[1:]) if ridge else None
        super().__init__(products, penalty)

    def products(self, targets: Floats) -> Floats:
        weighted = targets * self._weights
        parts = chunks(len(self._weights), self._progress)
        return np.sum([weighted[..., part] @ self.design[:, part].T for part in parts], axis=0)

    def coefficients(self, targets: Floats) -> Floats:
        return self.solve(self.products(targets))

    def residuals(self, targets: Floats) -> Floats:
        coefficients = self.coefficients(targets)
        parts = chunks(len(self._weights), self._progress)
        return targets - np.concatenate([coefficients @ self.design[:, p] for p in parts], axis=-1)

    def covariances(self, residuals: Floats, sample: Sample) -> list[Floats]:
        """Of the coefficients: classical, robust and, with clusters, cluster-robust."""
        squared, progress = sample.squared_weights, self._progress
        plain = self.gram if sample.survey is None else gram(self.design, squared, progress)
        meats = [plain * sample.mean(residuals**2)]
        meats.append(gram(self.design, squared * residuals**2, progress))
        if sample.clusters is not None:
            _, codes = np.unique(sample.clusters, return_inverse=True)
            amounts = sample.weights * residuals
            totals = np.array([np.bincount(codes, amounts * term) for term in self.design])
            meats.append(totals @ totals.T * sample.units / max(sample.units - 1, 1))
        return [self.inverse @ meat @ self.inverse for meat in meats]


class Contrast:
    """One more regressor beside a fitted design, by the Frisch-Waugh-Lovell theorem."""

    def __init__(self, regressor: Floats | Mask, held: LeastSquares, sample: Sample) -> None:
        self.held = held
        self.sample = sample
        self.excess = held.residuals(regressor.astype(float))
        # For a group, like n p (1 - p) among those who have someone to be compared with.
        self.information = max(float(sample.weights @ self.excess**2), 1e-9)
        self.degrees_of_freedom = max(sample.size - held.rank - 1, 0.05 * sample.size)

    def coefficient(self, targets: Floats) -> Estimate:
        return self.coefficient_in(self.held.residuals(targets))

    def coefficient_in(self, residuals: Floats) -> Estimate:
        """For targets from which the design is already taken out.

        The robust error alone is too small for a small group, and the classical one for a group
        that varies more than the rest, so the estimate has the larger.
        """
        sample, loading = self.sample, self.excess / self.information
        value = float(sample.weights @ (loading * residuals))
        left = (residuals - value * self.excess) * math.sqrt(sample.size / self.degrees_of_freedom)
        classical = math.sqrt(sample.mean(left**2) * sample.independent_variance(loading))
        freedom = self.degrees_of_freedom
        return Estimate(value, loading * left, sample, loading, classical, freedom, self.leverage)

    @staticmethod
    def has_leverage(sample: Sample) -> bool:
        return sample.clusters is not None and sample.units <= _CLUSTERS_WITHOUT_LEVERAGE

    @cached_property
    def leverage(self) -> Floats | None:
        """For each row, how much of its cluster's evidence the design has used up."""
        clusters = self.sample.clusters
        if clusters is None or not self.has_leverage(self.sample):
            return None
        amounts = self.sample.weights * self.excess
        _, codes = np.unique(clusters, return_inverse=True)
        totals = np.array([sums_by(codes, amounts * term) for term in self.held.design]).T
        own = np.maximum(np.bincount(codes, amounts * self.excess), 1e-12)
        return ((self.held.solve(totals) * totals).sum(axis=1) / own)[codes]
