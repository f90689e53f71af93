"""Compares a group with people who are alike in everything else, by the product of residuals.

m is the expected decision and e the chance of belonging to the group, both given the ordinary and
the other protected columns. Without a gap, y - m and g - e are unrelated if either model is right.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.stats.estimate import Estimate
from fairdesk.engine.stats.saddlepoint import saddlepoint
from fairdesk.engine.stats.sample import Sample


@dataclass(frozen=True, eq=False)
class Comparison:
    sample: Sample
    members: Mask
    # y - m, and m's logit; None for a numeric decision.
    residual: Floats
    m_logit: Floats | None
    e_logit: Floats
    # Fitted residuals are smaller than true ones by this factor in variance.
    inflation: float
    leverage: Floats | None = None

    @cached_property
    def excess(self) -> Floats:
        """g - e."""
        return self.members - self._e

    @cached_property
    def _e(self) -> Floats:
        return expit(self.e_logit)

    @cached_property
    def _toss(self) -> tuple[Floats, Floats | float]:
        """A row's logit of being a member as sampled, and what that swings, over its own weight.

        Where the group was oversampled, a row would have had another weight on the other side.
        """
        sample, members, e = self.sample, self.members, self._e
        people = float(sample.counts @ members), float(sample.counts @ ~members)
        if sample.survey is None or not all(people):
            return self.e_logit, 1.0
        ratio = (
            float(sample.weights @ members / (sample.weights @ ~members)) * people[1] / people[0]
        )
        swing = (ratio * (1 - e) + e) / np.where(members, ratio, 1)
        return self.e_logit - math.log(ratio), swing

    @cached_property
    def information(self) -> float:
        """Like n p (1 - p), counting only the people who have someone to be compared with."""
        centred = self.members - self.sample.mean(self.members)
        return float(self.sample.weights @ (self.excess * centred))

    @property
    def is_informative(self) -> bool:
        """Whether that amounts to one observation, at the weight that its rows have."""
        sample, squares = self.sample, self.excess**2
        typical = float(sample.weights @ squares) / max(float(sample.counts @ squares), 1e-300)
        return self.information >= typical > 0

    def terms(self) -> Floats:
        """What each row adds to the statistic U, and to each estimate of its variance.

        The variances take rows for independent, which is good enough to screen with.
        """
        sample, excess, squares = self.sample, self.excess, self.residual**2
        logits, swing = self._toss
        e = self._e if sample.survey is None else expit(logits)
        if self.m_logit is None:
            # The second holds where one group's amounts are more spread out than the other's.
            noises = [np.full(len(e), sample.mean(squares)), squares]
        else:
            noises = [expit(self.m_logit) * expit(-self.m_logit)]
        by_group = squares * e * (1 - e) * swing**2
        variances = np.array([*(excess**2 * noise for noise in noises), by_group])
        variances *= self.inflation * sample.squared_weights
        return np.vstack([-sample.weights * self.residual * excess, variances])

    def z(self) -> float:
        """By the larger of the independent variance and the one that the design gives."""
        z = float(z_of(self.terms().sum(axis=1)))
        return z if self.sample.is_simple else min(z, self.estimate.z, key=abs)

    def cautious_z(self) -> float:
        """The least surprising of the normal tail and the saddlepoint tails."""
        z, sample = self.z(), self.sample
        if z < 1:
            return z
        clustering = 1.0 if sample.clusters is None else max(self.estimate.clustering, 1)
        total = -float(sample.weights @ (self.residual * self.excess))
        total /= math.sqrt(self.inflation * clustering)
        survey, counts = 1.0 if sample.survey is None else sample.survey, sample.counts * 1.0
        logits, swing = self._toss
        z = min(z, saddlepoint(total, -self.residual * survey * swing, logits, counts))
        if self.m_logit is None:
            return z
        return min(z, saddlepoint(total, -self.excess * survey, self.m_logit, counts))

    @cached_property
    def estimate(self) -> Estimate:
        sample, excess, information = self.sample, self.excess, max(self.information, 1e-9)
        gap = -float(sample.weights @ (self.residual * excess)) / information
        influence = -excess * (self.residual + gap * excess) / information
        floor = math.sqrt(self.terms()[1].sum()) / information
        if self.m_logit is None:
            left = sample.mean((self.residual + gap * excess) ** 2) * self.inflation
            floor = math.sqrt(left * sample.independent_variance(excess)) / information
        freedom = max(sample.size / self.inflation - 1, 1)
        influence *= math.sqrt(self.inflation)
        return Estimate(gap, influence, sample, excess, floor, freedom, self.leverage)


def z_of(sums: Floats) -> Floats:
    """U over the root of the largest variance, from sums of `Comparison.terms`."""
    return sums[0] / np.sqrt(np.maximum(sums[1:].max(axis=0), 1e-9))
