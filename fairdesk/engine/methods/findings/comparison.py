"""Compares a group with people who are alike in everything else, by the product of residuals.

m is the expected decision and e the chance of belonging to the group, both given the ordinary and
the other protected columns. Without a gap, y - m and g - e are unrelated if either model is right.
"""

import copy
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.methods.findings.cohort import FEWEST_IN_GROUP, columns_of
from fairdesk.engine.methods.findings.features import Features
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.regression import LeastSquares, balanced, gram, logistic
from fairdesk.engine.stats.saddlepoint import saddlepoint

Context = tuple[Condition, ...]
Candidate = tuple[Group, Context]
# Gaps already accepted, which m then allows for.
Folded = tuple[Candidate, ...]


@dataclass(frozen=True, eq=False)
class Estimate:
    """A gap, with what each person adds to its error, so that differences have intervals too."""

    value: float
    influence: Floats
    weights: Floats
    # A floor for few people or rare outcomes, where the influences understate the error.
    least_error: float = 0.0

    @property
    def error(self) -> float:
        return max(math.sqrt(self.weights @ self.influence**2), self.least_error)

    @property
    def z(self) -> float:
        return self.value / self.error if self.error > 0 else 0.0

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.influence - other.influence, self.weights)

    def measure(self) -> Measure:
        return Measure.normal(self.value, self.error)


@dataclass(frozen=True, eq=False)
class Comparison:
    weights: Floats
    members: Mask
    # y - m, and m's logit; None for a numeric decision.
    surprise: Floats
    m_logit: Floats | None
    e_logit: Floats
    # Fitted residuals are smaller than true ones by this factor in variance.
    inflation: float

    @cached_property
    def excess(self) -> Floats:
        """g - e."""
        return self.members - self._e

    @cached_property
    def _e(self) -> Floats:
        return expit(self.e_logit)

    @cached_property
    def information(self) -> float:
        """Like n p (1 - p), counting only the people who have someone to be compared with."""
        centred = self.members - np.average(self.members, weights=self.weights)
        return float(self.weights @ (self.excess * centred))

    def terms(self) -> Floats:
        """What each row adds to the statistic U, and to each estimate of its variance."""
        excess, e, squares = self.excess, self._e, self.surprise**2
        if self.m_logit is None:
            # The second holds where one group's amounts are more spread out than the other's.
            noises = [np.full(len(e), np.average(squares, weights=self.weights)), squares]
        else:
            noises = [expit(self.m_logit) * expit(-self.m_logit)]
        variances = np.array([*(excess**2 * noise for noise in noises), squares * e * (1 - e)])
        return self.weights * np.vstack([-self.surprise * excess, self.inflation * variances])

    def z(self) -> float:
        return float(z_of(self.terms().sum(axis=1)))

    def cautious_z(self) -> float:
        """The least surprising of the normal tail and the saddlepoint tails."""
        z = self.z()
        if z < 1:
            return z
        total = -float(self.weights @ (self.surprise * self.excess)) / math.sqrt(self.inflation)
        z = min(z, saddlepoint(total, -self.surprise, self.e_logit, self.weights))
        if self.m_logit is None:
            return z
        return min(z, saddlepoint(total, -self.excess, self.m_logit, self.weights))

    def estimate(self) -> Estimate:
        excess, information = self.excess, max(self.information, 1e-9)
        gap = -float(self.weights @ (self.surprise * excess)) / information
        influence = -excess * (self.surprise + gap * excess) / information
        floor = 0.0 if self.m_logit is None else math.sqrt(self.terms()[1].sum()) / information
        return Estimate(gap, influence * math.sqrt(self.inflation), self.weights, floor)


def z_of(sums: Floats) -> Floats:
    """U over the root of the largest variance, from sums of `Comparison.terms`."""
    return sums[0] / np.sqrt(np.maximum(sums[1:].max(axis=0), 1e-9))


class Comparer:
    """Fits m for each set of protected columns and e for each group, each once."""

    def __init__(self, features: Features, progress: Progress) -> None:
        self.cohort = features.cohort
        self.features = features
        self._progress = progress
        self._m: dict[tuple[tuple[str, ...], Folded, bool], Floats] = {}
        self._e: dict[Group, Floats] = {}
        self._throughout: dict[tuple[Group, bool], tuple[Estimate, float] | None] = {}
        self._latest: tuple[tuple[str, ...], Floats, Floats] | None = None

    def under(self, progress: Progress) -> "Comparer":
        """The same fits, for another run."""
        twin = copy.copy(self)
        twin.features, twin._progress = self.features.under(progress), progress
        twin._m, twin._latest = dict(self._m), None
        return twin

    def throughout(self, group: Group, amounts: bool) -> tuple[Estimate, float] | None:
        """The direct gap among everyone, and the information behind it."""
        key = group, amounts and self.cohort.numeric
        if key not in self._throughout:
            alike = self.within(group, np.ones(len(self.cohort.y), dtype=bool), amounts=amounts)
            self._throughout[key] = (alike.estimate(), alike.information) if alike else None
        return self._throughout[key]

    def overall(self, group: Group, folded: Folded = ()) -> Comparison:
        """On every row, with the models as they were fitted."""
        cohort, members = self.cohort, self.cohort.mask(group=group)
        m = self._expected(columns_of(group), folded, amounts=False)
        surprise, m_logit = (cohort.y - m, None) if cohort.numeric else (cohort.y - expit(m), m)
        inflation = self._inflation(group)
        return Comparison(
            cohort.weights, members, surprise, m_logit, self._chance(group), inflation
        )

    def unadjusted(self, group: Group) -> Comparison:
        cohort, members = self.cohort, self.cohort.mask(group=group)
        m_logit = None if cohort.numeric else self._average_logit(cohort.y)
        surprise, e_logit = cohort.y - cohort.mean(cohort.y), self._average_logit(members)
        return Comparison(cohort.weights, members, surprise, m_logit, e_logit, 1.0)

    def within(
        self, group: Group, rows: Mask, folded: Folded = (), amounts: bool = False
    ) -> Comparison | None:
        """On these rows, with both models tuned to them; None where there are too few to tell."""
        cohort, progress = self.cohort, self._progress
        weights, members = cohort.weights[rows], cohort.mask(group=group)[rows]
        if min(weights @ members, weights @ ~members) < FEWEST_IN_GROUP:
            return None
        amounts = amounts and cohort.numeric
        columns, e_logit = columns_of(group), self._chance(group)[rows]
        # Folded gaps depend on the group, so e must not see them.
        plain = self._expected(columns, (), amounts)[rows]
        design = np.vstack([np.ones(len(weights)), _standard(plain), _standard(e_logit)])
        e_logit = logistic(design, members.astype(float), weights, e_logit, progress)
        m = self._expected(columns, folded, amounts)[rows]
        y = (cohort.amounts if amounts else cohort.y)[rows]
        if cohort.numeric:
            surprise, m_logit = LeastSquares(design, weights, progress).residuals(y - m), None
        else:
            m_logit = logistic(design, y, weights, m, progress)
            surprise = y - expit(m_logit)
        inflation = self._inflation(group) * weights.sum() / (weights.sum() - len(design))
        comparison = Comparison(weights, members, surprise, m_logit, e_logit, inflation)
        return comparison if comparison.information >= 1 else None

    def _adjusted_for(self, columns: tuple[str, ...]) -> list[str]:
        return [name for name in self.features.blocks if name not in columns]

    def _design(self, columns: tuple[str, ...], extra: list[Floats] | list[Mask]) -> Floats:
        interactions = self.features.interactions(self.cohort.ordinary)
        return self.features.design(self._adjusted_for(columns), [interactions, *extra])

    def _fit_afresh(self, columns: tuple[str, ...], hits: Floats, extra: list[Floats]) -> Floats:
        """Logits, from an even start. Fits in a row for the same columns share their design."""
        weights, progress = self.cohort.weights, self._progress
        start = self._average_logit(hits)
        if extra:
            return logistic(self._design(columns, extra), hits, weights, start, progress)
        if self._latest is None or self._latest[0] != columns:
            self._latest = None
            design = self._design(columns, [])
            self._latest = columns, design, gram(design, weights.astype(design.dtype), progress)
        _, design, products = self._latest
        return logistic(design, hits, weights, start, progress, products)

    def _inflation(self, group: Group) -> float:
        blocks = self.features.blocks
        fitted = sum(len(blocks[name]) for name in self._adjusted_for(columns_of(group)))
        return 1 / max(1 - fitted / self.cohort.people, 0.05)

    def _average_logit(self, values: Floats | Mask) -> Floats:
        return np.full(len(values), logit(np.clip(self.cohort.mean(values), 1e-9, 1 - 1e-9)))

    def _expected(self, columns: tuple[str, ...], folded: Folded, amounts: bool) -> Floats:
        """m, as a logit unless the decision is numeric."""
        key, cohort = (columns, folded, amounts), self.cohort
        if key in self._m:
            return self._m[key]
        gaps = [cohort.mask(context, who) for group, context in folded for who in (group, ())]
        m: Floats
        if cohort.numeric:
            y = cohort.amounts if amounts else cohort.y
            design = self._design(columns, gaps)
            m = y - LeastSquares(design, cohort.weights, self._progress).residuals(y)
        elif folded:
            start, design = self._expected(columns, (), False), self._design(columns, gaps)
            m = logistic(design, cohort.y, cohort.weights, start, self._progress)
        else:
            m = self._fit_afresh(columns, cohort.y, [])
        self._m = {known: fit for known, fit in self._m.items() if known[1] in ((), folded)}
        self._m[key] = m
        return m

    def _chance(self, group: Group) -> Floats:
        """e, as a logit."""
        if group in self._e:
            return self._e[group]
        name, label = group[0]
        rest = [each for each in self.cohort.groupings[name].labels if each != label]
        if len(group) == len(rest) == 1 and ((name, rest[0]),) in self._e:
            return -self._e[((name, rest[0]),)]
        members = self.cohort.mask(group=group)
        g, weights = members.astype(float), self.cohort.weights
        e = self._fit_afresh(columns_of(group), g, self.features.share_logits(members))
        for name in self.features.wide:
            self._progress.check()
            e = balanced(e, self.cohort.ordinary[name].codes, g, weights)
        self._e[group] = e
        return e


def _standard(values: Floats) -> Floats:
    spread = values.std()
    return (values - values.mean()) / spread if spread > 1e-6 else np.zeros(len(values))
