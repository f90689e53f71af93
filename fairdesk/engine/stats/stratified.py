"""Two rates compared within strata: Mantel-Haenszel and Breslow-Day."""

import math
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, sums_by
from fairdesk.engine.stats.contingency import chi_square_p
from fairdesk.engine.stats.estimate import Estimate
from fairdesk.engine.stats.measure import Z_95, Measure, two_sided
from fairdesk.engine.stats.rates import has_few_units
from fairdesk.engine.stats.sample import Sample

# Breslow-Day is a large-sample test, and strata thinner than this on average make it cry wolf.
FEWEST_PER_STRATUM = 20


@dataclass(frozen=True)
class StratifiedTest:
    # The first side's rate less the second's, and its odds over the second's.
    gap: Measure
    odds_ratio: Measure
    p: float | None
    # None under clusters or weights, for which this test has no correction.
    breslow_day_p: float | None


def stratified_test(sample: Sample, hits: Mask, first: Mask, strata: Ints) -> StratifiedTest:
    """The other rows are the second side. Strata are numbered from 0, and each holds both sides."""
    cells = sums_by(4 * strata + 2 * ~first + ~hits, sample.weights, 4 * strata.max(initial=-1) + 4)
    tables = Tables(*cells.reshape(-1, 4).T)
    if sample.is_simple or not len(sample):
        return StratifiedTest(
            tables.gap(), tables.odds_ratio(), tables.mantel_haenszel_p(), tables.breslow_day_p()
        )
    gap, odds = _gap(sample, hits, first, strata, tables), tables.odds_ratio()
    if has_few_units(sample, first, ~first):
        return StratifiedTest(
            Measure(gap.value), Measure(odds.value, None, odds.reason), None, None
        )
    measure = gap.measure()
    if odds.value is not None and measure.interval:
        # Miettinen's interval: the log odds ratio is given the gap's own statistic.
        r, s = (float((x / tables.n).sum()) for x in (tables.a * tables.d, tables.b * tables.c))
        information = float(((tables.a + tables.b) * (tables.c + tables.d) / tables.n).sum())
        slope = information * (math.log(r / s) / (r - s) if abs(r / s - 1) > 1e-9 else 1 / s)
        low, high = (math.exp(min(max(slope * end, -700), 700)) for end in measure.interval)
        odds = Measure.between(odds.value, low, high, measure.p)
    return StratifiedTest(measure.clipped(-1, 1), odds, measure.p, None)


def _gap(sample: Sample, hits: Mask, first: Mask, strata: Ints, tables: "Tables") -> Estimate:
    """The Mantel-Haenszel difference is the side's coefficient beside a dummy for each stratum."""
    total = tables.n[strata]
    pooled = (tables.a + tables.c)[strata] / total
    excess = first - (tables.a + tables.b)[strata] / total
    loading = excess / float(sample.weights @ excess**2)
    value = float(sample.weights @ (loading * (hits - pooled)))
    # A stratum's rate bends towards each of its units, by that unit's share of it.
    unit_weight: Floats = sample.weights / sample.counts
    if sample.clusters is not None:
        keys = [(strata, len(tables.a)), sample.cluster_key]
        cell, _ = combine(keys, len(strata))
        unit_weight = sums_by(cell, sample.weights)[cell]
    left = 1 - unit_weight / total
    scaled = loading / np.sqrt(np.where(left > 1e-9, left, 1))
    floor = math.sqrt(sample.independent_variance(scaled * np.sqrt(pooled * (1 - pooled))))
    return Estimate(value, scaled * (hits - pooled - value * excess), sample, loading, floor)


@dataclass(frozen=True)
class Tables:
    """One 2 by 2 table a stratum: the first side's hits and misses, then the second's."""

    a: Floats
    b: Floats
    c: Floats
    d: Floats

    @property
    def n(self) -> Floats:
        return self.a + self.b + self.c + self.d

    def odds_ratio(self) -> Measure:
        """Mantel and Haenszel's, with the interval of Robins, Breslow and Greenland."""
        r, s = self.a * self.d / self.n, self.b * self.c / self.n
        if not r.sum() or not s.sum():
            return Measure.undefined("an outcome never occurs on one side of the comparison")
        p = (self.a + self.d) / self.n
        variance = (
            (p * r).sum() / r.sum() ** 2
            + (p * s + (1 - p) * r).sum() / (r.sum() * s.sum())
            + ((1 - p) * s).sum() / s.sum() ** 2
        ) / 2
        value, factor = r.sum() / s.sum(), math.exp(Z_95 * math.sqrt(variance))
        return Measure.between(value, value / factor, value * factor)

    def gap(self) -> Measure:
        """The Mantel-Haenszel difference in rates, with Sato's variance for thin strata."""
        a, c, n, first, second = self.a, self.c, self.n, self.a + self.b, self.c + self.d
        weight = (first * second / n).sum()
        if not weight:
            return Measure.undefined("no stratum holds both groups")
        value = ((a * second - c * first) / n).sum() / weight
        p = (first**2 * c - second**2 * a + first * second * (second - first) / 2) / n**2
        q = (a * self.d + c * self.b) / (2 * n)
        # Sato's alone is too narrow for a small group, and would exclude zero where the test of
        # the same tables finds nothing.
        variance = max(value * p.sum() + q.sum(), self._null_variance())
        half_width = (Z_95 * math.sqrt(variance) + 0.5) / weight
        excess = max(abs(value) * weight - 0.5, 0)
        test = two_sided(excess / math.sqrt(variance)) if variance > 0 else None
        return Measure.between(value, value - half_width, value + half_width, test).clipped(-1, 1)

    def mantel_haenszel_p(self) -> float | None:
        """With the continuity correction."""
        expected, variance = (self.a + self.b) * (self.a + self.c) / self.n, self._null_variance()
        excess = max(abs((self.a - expected).sum()) - 0.5, 0)
        return chi_square_p(excess**2 / variance, 1) if variance > 0 else None

    def _null_variance(self) -> float:
        first, good, n = self.a + self.b, self.a + self.c, self.n
        return float((first * (n - first) * good * (n - good) / (n**2 * (n - 1))).sum())

    def breslow_day_p(self) -> float | None:
        """Whether the odds ratio differs between the strata in which both outcomes occur."""
        mixed = (self.a + self.c > 0) & (self.b + self.d > 0)
        a, first, good, n = (x[mixed] for x in (self.a, self.a + self.b, self.a + self.c, self.n))
        odds = self.odds_ratio().value
        thinner = np.minimum(first, n - first)
        if odds is None or len(a) < 2 or 2 * thinner.mean() < FEWEST_PER_STRATUM:
            return None
        linear = odds * (first + good) + n - first - good
        root = np.sqrt(linear**2 + 4 * (1 - odds) * odds * first * good)
        expected = 2 * odds * first * good / (linear + root)
        cells = (expected, first - expected, good - expected, n - first - good + expected)
        statistic = ((a - expected) ** 2 * sum(1 / cell for cell in cells)).sum()
        return chi_square_p(statistic, len(a) - 1)
