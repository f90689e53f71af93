"""One gap within each of many strata, all at once: each against the rest, and a trend."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri, stdtr

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, examples, sums_by
from fairdesk.engine.stats.contingency import chi_square_p
from fairdesk.engine.stats.estimate import LEAST_ERROR, MANY_CLUSTERS, MOST_LEVERAGE
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.sample import Sample

_TINY = 1e-300
_LEAST_CHANCE = 0.01


@dataclass(frozen=True, eq=False)
class StratumGaps:
    """Within a stratum, the gap is the slope of `left` on `excess` (Robinson, 1988).

    Every array that it gives has an entry for each stratum.
    """

    sample: Sample
    strata: Ints
    count: int
    members: Mask
    # Higher where worse. For a yes or no, it is 0 or 1.
    harm: Floats
    binary: bool
    # The residuals of `members` and of `harm` on the strata and on whatever else is allowed for.
    excess: Floats
    left: Floats
    # How many terms that took, without the strata.
    terms: float = 0.0

    def total(self, amounts: Floats | Ints) -> Floats:
        return sums_by(self.strata, amounts, self.count)

    @cached_property
    def information(self) -> Floats:
        return np.maximum(self.total(self.sample.weights * self.excess**2), 1e-12)

    @cached_property
    def gaps(self) -> Floats:
        return self.total(self.sample.weights * self.excess * self.left) / self.information

    @cached_property
    def units(self) -> tuple[Floats, Floats]:
        """The independent units among the members, and among the others."""
        sides = (self.sample.counts * self.members, self.sample.counts * ~self.members)
        if self.sample.clusters is None:
            return self.total(sides[0]), self.total(sides[1])
        cells, _, strata = self._cells
        own, theirs = (sums_by(strata, np.sign(sums_by(cells, each)), self.count) for each in sides)
        return own, theirs

    @cached_property
    def degrees_of_freedom(self) -> Floats:
        if self.binary and self.sample.is_simple:
            return np.full(self.count, math.inf)
        own, theirs = (np.maximum(each, 2) for each in self.units)
        # Welch's, for equal spreads.
        spread = 1 / (own**2 * (own - 1)) + 1 / (theirs**2 * (theirs - 1))
        return np.asarray((1 / own + 1 / theirs) ** 2 / spread)

    @cached_property
    def variances(self) -> Floats:
        return self._independent * self._clustering

    def measure(self, stratum: int) -> Measure:
        error = math.sqrt(self.variances[stratum])
        gap = Measure.student(self.gaps[stratum], error, float(self.degrees_of_freedom[stratum]))
        return gap.clipped(-1, 1) if self.binary else gap

    def against_rest(self, among: Mask) -> tuple[Floats, Floats]:
        """The gap in the other strata of `among` together, and the one-sided p for a worse one.

        It has to hold far out in the tail, where a correction lies.
        """

        def of_rest(amounts: Floats) -> Floats:
            return np.asarray(amounts @ among - amounts * among)

        own, other = self.information, np.maximum(of_rest(self.information), 1e-12)
        rest, theirs = of_rest(own * self.gaps) / other, of_rest(self._independent * own**2)
        overlap: Floats | float = 0.0
        if self.sample.clusters is not None:
            _, clusters, strata = self._cells
            scores = self._cell_scores
            whole = sums_by(clusters, scores * among[strata])
            alone = sums_by(strata, scores**2, self.count) * among
            shared = sums_by(strata, scores * whole[clusters], self.count) - alone
            theirs = np.maximum(whole @ whole - 2 * shared * among - alone, theirs)
            # A person who is in several strata makes their gaps move together.
            overlap = np.where(self._has_many, shared, np.minimum(shared, 0)) / (own * other)
        variance = self.variances + theirs / other**2
        apart, error = self.gaps - rest, np.sqrt(np.maximum(variance - 2 * overlap, variance / 10))
        if not self.binary:
            return rest, self._upper_tail(apart / error)
        # Half a person, as in Yates's correction, and then a gamma's tail if it is the longer.
        z = (apart - np.minimum(0.5 / own + 0.5 / other, np.abs(apart))) / error
        chance, loading = self._chances, self.excess * self.sample.weights / self.sample.counts
        moment = chance * (1 - chance) * (1 - 2 * chance)
        third = self.total(self.sample.counts * loading**3 * moment)
        skew = np.clip((third / own**3 - of_rest(third) / other**3) / error**3, 1e-6, 2)
        bent = 6 / skew * (np.cbrt(1 + skew * np.maximum(z, 0) / 2) - 1) + skew / 6
        return rest, self._upper_tail(np.minimum(z, bent))

    def p_differ(self, tested: Mask) -> float | None:
        """Cochran's Q, with each t turned into the normal deviate of the same tail."""
        if tested.sum() < 2:
            return None
        t = np.abs(self.gaps - self._centre(tested)) / np.sqrt(self.variances)
        z = np.minimum(-ndtri(self._upper_tail(t)), t)[tested]
        return chi_square_p(float(z @ z), len(z) - 1)

    def shrunk(self, tested: Mask) -> Floats:
        """Towards the common gap, by DerSimonian and Laird's spread. They serve only to rank."""
        if tested.sum() < 2:
            return self.gaps
        precision, centre = 1 / self.variances[tested], self._centre(tested)
        excess = precision @ (self.gaps[tested] - centre) ** 2 - (len(precision) - 1)
        room = float(precision.sum() - precision @ precision / precision.sum())
        # A floor keeps an order among strata that do not differ.
        spread = max(float(excess) / max(room, _TINY), 0.05 / precision.mean())
        return np.asarray(centre + (self.gaps - centre) * spread / (spread + self.variances))

    def trend(self, tested: Mask) -> Measure:
        """The change in the gap from one stratum to the next, on a straight line through them."""
        if tested.sum() < 2:
            return Measure.undefined("fewer than two periods have enough people")
        precision = tested / self.variances
        place = np.arange(self.count) - np.average(np.arange(self.count), weights=precision)
        contrast = precision * place / (precision @ place**2)
        variance = float(contrast**2 @ self.variances)
        freedom = float(self.degrees_of_freedom[tested].sum())
        if self.sample.clusters is not None:
            _, clusters, strata = self._cells
            parts = self._cell_scores * (contrast / self.information)[strata]
            factor = float((sums_by(clusters, parts) ** 2).sum()) / max(float(parts @ parts), _TINY)
            variance *= max(factor, 0.1 if self._has_many[tested].all() else 1)
            freedom = min(freedom, max(self.sample.units - 2, 1))
        return Measure.student(float(contrast @ self.gaps), math.sqrt(variance), freedom)

    def _centre(self, tested: Mask) -> float:
        return float(np.average(self.gaps[tested], weights=1 / self.variances[tested]))

    def _upper_tail(self, statistics: Floats) -> Floats:
        freedom = self.degrees_of_freedom
        return np.asarray(
            ndtr(-statistics) if np.isinf(freedom[0]) else stdtr(freedom, -statistics)
        )

    @cached_property
    def _residuals(self) -> Floats:
        """Scaled up for what the fit has used: two terms a stratum, and the shared ones."""
        people, size = self.total(self.sample.counts), self.sample.size
        room = people / np.maximum(people - 2, 1) * size / max(size - self.terms, 0.05 * size)
        return (self.left - self.gaps[self.strata] * self.excess) * np.sqrt(room)[self.strata]

    @cached_property
    def _chances(self) -> Floats:
        """Each row's chance of harm, were the gap the same everywhere."""
        common = float(self.information @ self.gaps / self.information.sum())
        least = min(_LEAST_CHANCE, *(self.sample.mean(x) / 2 for x in (self.harm, 1 - self.harm)))
        return np.clip(self.harm - self.left + common * self.excess, least, 1 - least)

    @cached_property
    def _independent(self) -> Floats:
        """The robust variance, or the model's where few people make that too small."""
        sample, squared = self.sample, self.sample.squared_weights * self.excess**2
        if self.binary:
            model = self.total(squared * self._chances * (1 - self._chances))
        else:
            people = np.maximum(self.total(sample.weights), _TINY)
            model = self.total(squared) * self.total(sample.weights * self._residuals**2) / people
        robust = self.total(squared * self._residuals**2)
        least = LEAST_ERROR**2 * sample.mean((self.harm - sample.mean(self.harm)) ** 2)
        return np.maximum(np.maximum(robust, model) / self.information**2, max(least, 1e-24))

    @cached_property
    def _cells(self) -> tuple[Ints, Ints, Ints]:
        """For each row its cluster's part in its stratum, and each part's cluster and stratum."""
        clusters = self.sample.clusters
        assert clusters is not None
        keys = [(self.strata, self.count), self.sample.cluster_key]
        cells, count = combine(keys, len(clusters))
        example = examples(cells, count)
        return cells, clusters[example], self.strata[example]

    @cached_property
    def _cell_scores(self) -> Floats:
        """Scaled up by their leverage, as the jackknife would."""
        cells, _, strata = self._cells
        weighted = self.sample.weights * self.excess
        leverage = sums_by(cells, weighted * self.excess) / self.information[strata]
        return sums_by(cells, weighted * self._residuals) / (
            1 - np.minimum(leverage, MOST_LEVERAGE)
        )

    @cached_property
    def _has_many(self) -> Mask:
        return np.minimum(*self.units) >= MANY_CLUSTERS

    @cached_property
    def _clustering(self) -> Floats:
        if self.sample.clusters is None:
            return np.ones(self.count)
        clustered = sums_by(self._cells[2], self._cell_scores**2, self.count)
        apart = self.total(self.sample.squared_weights * (self.excess * self._residuals) ** 2)
        return np.maximum(clustered / np.maximum(apart, _TINY), np.where(self._has_many, 0.1, 1))
