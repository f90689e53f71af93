"""The weighted gap between a group and its reference among people who are alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats
from fairdesk.engine.methods.effects.matching import (
    Covariate,
    Pair,
    Strata,
    refined,
    subpopulations_of,
)
from fairdesk.engine.methods.effects.overlap import (
    beyond_rounding,
    is_attainable,
    lack_of_overlap,
    numbers_apart,
    overlaps,
    reaches_few,
    too_few,
    within_rates,
)
from fairdesk.engine.stats.measure import Measure

TOO_FEW_ALIKE = "too few of the group have anyone alike to be compared with"


@dataclass(frozen=True)
class WeightedGap:
    # Positive where the group is worse off.
    gap: Measure
    # The group's average outcome over the reference's, and likewise their odds.
    risk_ratio: Measure
    odds_ratio: Measure
    # Each side's average outcome, were both spread over the subpopulations alike.
    group_mean: float | None = None
    reference_mean: float | None = None
    # How many people of each side had someone to be compared with.
    group_compared: int = 0
    reference_compared: int = 0
    # Whether they are too few to speak for the group.
    few: bool = False

    @property
    def headline(self) -> Measure:
        """The gap, where it may be given as the whole group's."""
        return Measure.undefined(TOO_FEW_ALIKE) if self.few else self.gap

    @staticmethod
    def undefined(reason: str) -> "WeightedGap":
        nothing = Measure.undefined(reason)
        return WeightedGap(nothing, nothing, nothing)


def weighted_gap(
    pair: Pair, covariates: Sequence[Covariate], sign: int = 1, numeric: bool = False
) -> WeightedGap:
    """The mean of the subpopulations' gaps, each weighted by its people."""
    if reason := too_few(pair):
        return WeightedGap.undefined(reason)
    strata = refined(subpopulations_of(pair, covariates), covariates)
    if not overlaps(strata) or numbers_apart(pair, covariates):
        return WeightedGap.undefined(lack_of_overlap(pair, covariates))
    sides = _Standardised(strata, covariates)
    if not all(is_attainable(pair, mean) for mean in sides.means):
        return WeightedGap.undefined(lack_of_overlap(pair, covariates))
    reference, group = (float(sign * mean) for mean in sides.means)
    gap = sides.estimate(beyond_rounding(pair, sides.means[0] - sides.means[1]), (1, -1))
    return WeightedGap(
        gap=gap if numeric else within_rates(gap),
        risk_ratio=_risk_ratio(sides, reference, group),
        odds_ratio=_odds_ratio(sides, numeric),
        group_mean=group if numeric else min(max(group, 0), 1),
        reference_mean=reference if numeric else min(max(reference, 0), 1),
        group_compared=int(sides.compared[1]),
        reference_compared=int(sides.compared[0]),
        few=reaches_few(int(sides.compared[1]), pair.group_people),
    )


class _Standardised:
    """Both sides' mean outcomes over one common mix of strata, and how uncertain they are."""

    def __init__(self, strata: Strata, covariates: Sequence[Covariate]) -> None:
        pair = strata.pair
        numbers = [each.full for each in covariates if each.is_binned]
        self._strata = strata
        self._trend = pair.trend(numbers, strata.cell_of_row)
        self._totals = strata.weights.sum(axis=1)
        sizes = (strata.weights * strata.heaviness[:, ::-1]).sum(axis=1) * strata.comparable
        self._shares = sizes / sizes.sum()
        self._residuals = pair.y - self._trend.fitted
        # Each cell is moved along the trend to where its whole stratum lies.
        centres = strata.sums(self._trend.fitted).sum(axis=1) / self._totals
        self._cell_means = strata.means(self._residuals) + centres[:, None]
        self._cell_noise = strata.variances(self._residuals) / strata.effective
        self.means: Floats = self._shares @ self._cell_means
        self.compared: Floats = strata.people[strata.comparable].sum(axis=0)

    def estimate(self, value: float, slopes: tuple[float, float]) -> Measure:
        """A function of the two means with these slopes, by the delta method."""
        strata, pair, slope = self._strata, self._strata.pair, np.array(slopes)
        pair.progress.check()
        noise = self._cell_noise @ slope**2
        spread = ((self._cell_means - self.means) @ slope) ** 2 - noise
        # The mix of strata is a sample too, which matters as far as their gaps truly differ.
        of_mix = max(self._shares @ spread, 0) / strata.comparable_people
        of_outcome = (self._shares[:, None] * slope / strata.divisors).ravel()[strata.cell_of_row]
        of_stratum = (self._shares * slope.sum() / self._totals)[strata.of_row]
        of_trend = (of_stratum - of_outcome) * pair.weights
        variance = self._shares**2 @ noise + of_mix + self._trend.variance(of_trend)

        def influence() -> tuple[Floats, Floats]:
            loading = of_outcome + self._trend.as_outcomes(of_trend) / pair.weights
            levels = (self._cell_means - self.means).mean(axis=1)[strata.of_row]
            return loading * strata.errors(self._residuals) + of_stratum * levels, loading

        return pair.measure(value, variance, self.compared.min(), influence)

    def ratio(self, value: float, slopes_of_log: tuple[float, float]) -> Measure:
        low, high = self.estimate(math.log(value), slopes_of_log).interval or (0, 0)
        return Measure.between(value, math.exp(low), math.exp(min(high, 700)))


def _risk_ratio(sides: _Standardised, reference: float, group: float) -> Measure:
    if min(reference, group) <= 1e-9:
        return Measure.undefined("one side's average outcome is not above zero")
    return sides.ratio(group / reference, (-1 / sides.means[0], 1 / sides.means[1]))


def _odds_ratio(sides: _Standardised, numeric: bool) -> Measure:
    if numeric:
        return Measure.undefined("a numeric decision has no odds")
    spreads = sides.means * (1 - sides.means)
    if spreads.min() <= 1e-9:
        return Measure.undefined("everyone on one side had the same outcome")
    odds = sides.means / (1 - sides.means)
    return sides.ratio(odds[1] / odds[0], (-1 / spreads[0], 1 / spreads[1]))
