"""Which columns a gap runs through. A column must be tied to the group and to the decision.

With d the group's difference in a column's features and b their coefficients for the decision, the
column carries d.b. Its variance comes from both (Sobel), so one link alone is never enough.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.methods.adjustment.features import Features
from fairdesk.engine.methods.findings.families import negligible
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.estimate import normal_equivalent
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.regression import Contrast, LeastSquares


@dataclass(frozen=True)
class Carried:
    """The part of a gap that some columns carry."""

    value: float
    standard_error: float
    degrees_of_freedom: float

    @property
    def z(self) -> float:
        t = self.value / self.standard_error if self.standard_error > 0 else 0.0
        return normal_equivalent(t, self.degrees_of_freedom)

    def measure(self) -> Measure:
        return Measure.student(self.value, self.standard_error, self.degrees_of_freedom)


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
        sample = features.cohort.sample
        residuals = self._fit.residuals(y) / math.sqrt(max(1 - self._fit.rank / sample.size, 0.05))
        # Where one column settles the decision, the others' parts are rounding with no variance.
        self._least_error = negligible(y, weights) / 10
        self._noise = sample.mean(residuals**2)
        # The robust variance fails for a rare value whose few people all got one decision.
        self._covariances = self._fit.covariances(residuals, sample)
        ends = np.cumsum([1, *map(len, blocks.values())])
        self._places = {name: np.arange(ends[i], ends[i + 1]) for i, name in enumerate(blocks)}
        # What each block adds to each row's expected decision.
        self.scores = {name: coefficients[self._places[name]] @ blocks[name] for name in blocks}
        self._beyond: tuple[LeastSquares, dict[str, Floats]] | None = None

    def parts(self, contrast: Contrast, sets: Sequence[Sequence[str]]) -> list[Carried]:
        """The part of the contrast's gap that each set of blocks carries."""
        # These only weigh a variance, for which single precision is enough.
        amounts = (contrast.excess * contrast.sample.weights).astype(np.float32)
        differences = (self._fit.design @ amounts).astype(np.float64) / contrast.information
        if self._beyond is None or self._beyond[0] is not contrast.held:
            residuals = contrast.held.residuals(np.array([*self.scores.values()]))
            self._beyond = contrast.held, dict(zip(self.scores, residuals, strict=True))
        parts = []
        for names in sets:
            self._progress.check()
            carried = contrast.coefficient_in(-np.sum([self._beyond[1][n] for n in names], axis=0))
            places = np.concatenate([self._places[name] for name in names])
            d = differences[places]
            from_b = max(d @ each[np.ix_(places, places)] @ d for each in self._covariances)
            variance = carried.standard_error**2 + max(from_b, 0) + self._unseen(names, contrast)
            error = max(math.sqrt(variance), self._least_error)
            parts.append(Carried(carried.value, error, carried.degrees_of_freedom))
        return parts

    def _unseen(self, names: Sequence[str], contrast: Contrast) -> float:
        """The variance from effects of a wide column's values too slight to be in its features."""
        cohort = self._features.cohort
        values = sum(cohort.ordinary[name].size for name in names if name in self._features.wide)
        return values / cohort.people * self._noise / contrast.information
