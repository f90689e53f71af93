"""Who the rows are: how many each stands for, how much they weigh, and which go together."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by

# Weights keep this many binary digits, so that rescaling them all leaves the very same numbers.
_WEIGHT_BITS = 30


@dataclass(frozen=True, eq=False)
class Sample:
    """Use `counts` for what is counted, `weights` for estimates, and `variance` for evidence."""

    # Frequency weights: how many observations each row stands for.
    counts: Ints
    # The sampling weight of each of a row's observations; None where all are equal.
    survey: Floats | None = None
    # Rows with the same code are not independent; None where all are.
    clusters: Ints | None = None

    @staticmethod
    def of(counts: Ints, survey: Floats | None = None, clusters: Ints | None = None) -> "Sample":
        """With the sampling weights scaled to average 1, so that their unit changes nothing."""
        if survey is None or survey.min() == survey.max():
            return Sample(counts, None, clusters)
        digits, exponents = np.frexp(survey / np.average(survey, weights=counts))
        rounded = np.ldexp(np.round(np.ldexp(digits, _WEIGHT_BITS)), exponents - _WEIGHT_BITS)
        return Sample(counts, rounded, clusters)

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def is_simple(self) -> bool:
        """Whether textbook formulas for independent, equally weighted observations hold."""
        return self.survey is None and self.clusters is None

    @cached_property
    def size(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def weights(self) -> Floats:
        return self.counts.astype(float) if self.survey is None else self.counts * self.survey

    @cached_property
    def squared_weights(self) -> Floats:
        """For each row, the sum of its observations' squared sampling weights."""
        return self.weights if self.survey is None else self.weights * self.survey

    @cached_property
    def total_weight(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def units(self) -> int:
        """How many independent units there are: clusters, or else observations."""
        if self.clusters is None:
            return self.size
        return int(np.count_nonzero(np.bincount(self.clusters, self.counts)))

    @property
    def cluster_key(self) -> tuple[Ints, int]:
        """The clusters' codes and how many there can be, as `combine` takes a column."""
        assert self.clusters is not None
        return self.clusters, int(self.clusters.max()) + 1

    @property
    def effective_size(self) -> float:
        """Kish's: so many equally weighted observations would be as precise."""
        return self.total_weight**2 / float(self.squared_weights.sum()) if self.size else 0.0

    def take(self, rows: Ints | Mask) -> "Sample":
        survey = None if self.survey is None else self.survey[rows]
        clusters = None if self.clusters is None else self.clusters[rows]
        return Sample(self.counts[rows], survey, clusters)

    def with_counts(self, counts: Ints) -> "Sample":
        """The same rows, standing for other numbers: a fold, or a draw."""
        return replace(self, counts=counts)

    def mean(self, values: Floats | Mask) -> float:
        return float(self.weights @ values) / self.total_weight

    def cluster_totals(self, values: Floats | Mask) -> Floats:
        """Each cluster's weighted sum."""
        assert self.clusters is not None
        return sums_by(self.clusters, self.weights * values)

    def independent_variance(self, influence: Floats) -> float:
        """The variance of `weights @ influence`, were no two observations related."""
        return float(self.squared_weights @ influence**2)

    def variance(self, influence: Floats) -> float:
        """The variance of `weights @ influence`, where the influences have mean zero."""
        if self.clusters is None:
            return self.independent_variance(influence)
        totals = self.cluster_totals(influence)
        return float(totals @ totals) * self.units / max(self.units - 1, 1)

    def design_effect(self, influence: Floats) -> float:
        """How many times `variance` is that of a simple sample of this size."""
        if self.is_simple:
            return 1.0
        simple = self.mean(influence**2) * self.total_weight**2 / self.size
        return self.variance(influence) / simple if simple > 0 else self.size / self.effective_size
