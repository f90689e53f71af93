"""Which columns a gap runs through. A column must be tied to the group and to the decision.

With d the group's difference in a column's features and b their coefficients for the decision, the
column carries d.b. Its variance comes from both (Sobel), so one link alone is never enough.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.methods.findings.comparison import Estimate
from fairdesk.engine.methods.findings.families import negligible
from fairdesk.engine.methods.findings.features import Features
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.regression import LeastSquares, gram

# A wide column's share of a group is a feature for this many of the groups.
MOST_SHARES = 20


@dataclass(frozen=True)
class Part:
    value: float
    error: float

    @property
    def z(self) -> float:
        return self.value / self.error if self.error > 0 else 0.0


class Contrast:
    """A group against everyone else, with some features held equal by least squares."""

    def __init__(self, members: Mask, held: LeastSquares, weights: Floats) -> None:
        self.held = held
        self.weights = weights
        self.excess = held.residuals(members.astype(float))
        self.information = max(float(weights @ self.excess**2), 1e-9)
        self.inflation = 1 / max(1 - (held.rank + 1) / weights.sum(), 0.05)

    def gap(self, values: Floats) -> Estimate:
        return self.gap_in(self.held.residuals(values))

    def gap_in(self, residuals: Floats) -> Estimate:
        """For values from which the held features are already taken out."""
        gap = -float(self.weights @ (self.excess * residuals)) / self.information
        left = (residuals + gap * self.excess) * math.sqrt(self.inflation)
        pooled = self.weights @ left**2 / self.weights.sum() / self.information
        influence = -self.excess * left / self.information
        return Estimate(gap, influence, self.weights, math.sqrt(pooled))


def linear_blocks(features: Features, names: Iterable[str]) -> dict[str, Floats]:
    """The columns' features for least squares, which serve every group at once."""
    cohort = features.cohort
    blocks = {name: features.blocks[name] for name in names}
    for name in set(blocks).intersection(features.wide):
        shares = [features.shares(name, cohort.mask(group=g)) for g in cohort.groups[:MOST_SHARES]]
        blocks[name] = np.vstack([blocks[name], *shares], dtype=np.float32)
    return blocks


class Channels:
    """One regression of the decision on some blocks of features and on further controls."""

    def __init__(
        self,
        features: Features,
        blocks: dict[str, Floats],
        controls: Sequence[Floats | Mask],
        y: Floats,
        progress: Progress,
    ) -> None:
        self._features = features
        self._progress = progress
        weights = features.cohort.weights
        self._fit = LeastSquares(
            features.design((), [*blocks.values(), *controls]), weights, progress
        )
        coefficients = self._fit.coefficients(y)
        squares = self._fit.residuals(y) ** 2 / max(1 - self._fit.rank / weights.sum(), 0.05)
        # Where one column settles the decision, the others' parts are rounding with no variance.
        self._least_error = negligible(y, weights) / 10
        self._noise = features.cohort.mean(squares)
        # The robust variance fails for a rare value whose few people all got one decision.
        spreads = gram(self._fit.design, weights * squares, progress), self._fit.gram * self._noise
        self._covariances = [self._fit.inverse @ each @ self._fit.inverse for each in spreads]
        ends = np.cumsum([1, *map(len, blocks.values())])
        self._places = {name: np.arange(ends[i], ends[i + 1]) for i, name in enumerate(blocks)}
        # What each block adds to each row's expected decision.
        self.scores = {name: coefficients[self._places[name]] @ blocks[name] for name in blocks}
        self._beyond: tuple[LeastSquares, dict[str, Floats]] | None = None

    def parts(self, contrast: Contrast, sets: Sequence[Sequence[str]]) -> list[Part]:
        """The part of the contrast's gap that each set of blocks carries."""
        # These only weigh a variance, for which single precision is enough.
        amounts = (contrast.excess * contrast.weights).astype(np.float32)
        differences = (self._fit.design @ amounts).astype(np.float64) / contrast.information
        if self._beyond is None or self._beyond[0] is not contrast.held:
            residuals = contrast.held.residuals(np.array([*self.scores.values()]))
            self._beyond = contrast.held, dict(zip(self.scores, residuals, strict=True))
        parts = []
        for names in sets:
            self._progress.check()
            carried = contrast.gap_in(np.sum([self._beyond[1][name] for name in names], axis=0))
            places = np.concatenate([self._places[name] for name in names])
            d = differences[places]
            from_b = max(d @ each[np.ix_(places, places)] @ d for each in self._covariances)
            variance = carried.error**2 + max(from_b, 0) + self._unseen(names, contrast)
            parts.append(Part(carried.value, max(math.sqrt(variance), self._least_error)))
        return parts

    def _unseen(self, names: Sequence[str], contrast: Contrast) -> float:
        """The variance from effects of a wide column's values too slight to be in its features."""
        cohort = self._features.cohort
        values = sum(cohort.ordinary[name].size for name in names if name in self._features.wide)
        return values / cohort.people * self._noise / contrast.information
