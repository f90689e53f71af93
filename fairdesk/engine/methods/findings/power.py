"""What the search could have missed: the direct gap that it finds four times in five."""

import math

import numpy as np
from scipy.special import logit

from fairdesk.engine.arrays import Floats
from fairdesk.engine.methods.adjustment.cohort import Pair, normal_scores
from fairdesk.engine.methods.adjustment.gaps import FEWEST_OUTCOMES, Lack
from fairdesk.engine.methods.findings.comparison import Comparison
from fairdesk.engine.methods.findings.direct import Candidates
from fairdesk.engine.methods.findings.families import negligible
from fairdesk.engine.methods.findings.model import Detectable
from fairdesk.engine.methods.findings.nuisance import Comparer
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats import multiplicity
from fairdesk.engine.stats.estimate import Estimate
from fairdesk.engine.stats.regression import Contrast, LeastSquares
from fairdesk.engine.stats.resampling import generator
from fairdesk.engine.stats.sample import Sample

CONTEXT_SHARE = 0.1
# Among fewer people the test is far from normal, so its power is simulated.
SIMULATED_BELOW = 100
TRIALS = 60
# Above four in five, since the trials are few and leave out part of the search's fitting.
TRIALS_TO_PASS = 53
HALVINGS = 6
# In standard deviations. Ranks cannot show a gap more clearly than by keeping the groups apart.
LARGEST_AMOUNT = 16.0


def detectable(
    pair: Pair,
    people: int,
    direct: Estimate | None,
    candidates: Candidates,
    comparer: Comparer,
    progress: Progress,
) -> Detectable:
    cohort = comparer.cohort
    sample, members = cohort.sample_of(pair), cohort.mask(group=pair.group)
    good = int(sample.counts @ (cohort.y > 0))
    if not cohort.numeric and min(good, sample.size - good) < FEWEST_OUTCOMES:
        return Detectable(pair.group, pair.against, people, None, None, "outcomes")
    if direct is None:
        return Detectable(pair.group, pair.against, people, None, None, "comparable")
    own = int(sample.counts @ members)
    # A rate cannot fall below zero.
    largest = math.inf if cohort.numeric else sample.take(~members).mean(cohort.y[~members])

    def smallest(conditions: int, part: float) -> float | None:
        factor = candidates.factor(pair.group, conditions)
        gap = multiplicity.detectable(direct.standard_error, factor, direct.degrees_of_freedom)
        gap = max(gap / math.sqrt(part), negligible(cohort.amounts, cohort.weights))
        if not cohort.numeric:
            # Even where a formula decides, a few exceptions to it could all be members by chance.
            exceptions = math.log(multiplicity.ALPHA / factor) / math.log(own / sample.size)
            gap = max(gap, (exceptions + math.sqrt(exceptions)) / (own * part))
        if sample.size * part < SIMULATED_BELOW:
            if conditions or gap > largest:
                return None
            gap = max(gap, _Trials(pair, comparer, progress).smallest(factor))
        return gap if gap <= largest and gap < math.inf else None

    overall = smallest(0, 1)
    lack: Lack | None = None
    if overall is None:
        lack = "outcomes" if good < min(own, sample.size - own) and not cohort.numeric else "people"
    return Detectable(pair.group, pair.against, people, overall, smallest(1, CONTEXT_SHARE), lack)


class _Trials:
    """The same people with fresh luck and a planted gap, put to the search's own test."""

    def __init__(self, pair: Pair, comparer: Comparer, progress: Progress) -> None:
        cohort, self._progress = comparer.cohort, progress
        inside = cohort.rows_of(pair)
        observed = comparer.within(pair, inside)
        assert observed is not None, "the direct gap was measured on these rows"
        places = np.repeat(np.arange(len(observed.members)), observed.sample.counts)
        rows = np.flatnonzero(inside)[places]
        self._numeric, self._inflation = cohort.numeric, observed.inflation
        self._members, self._e_logit = observed.members[places], observed.e_logit[places]
        self._sample = Sample(np.ones(len(rows), dtype=np.int64))
        design = comparer.design(pair.columns, [])[:, rows]
        self._fit = LeastSquares(design, self._sample.weights, progress)
        rng = generator("findings", "power")
        self._luck: Floats = rng.random((TRIALS, len(rows)))
        self._largest = 1.0
        if cohort.numeric:
            contrast = Contrast(self._members, self._fit, self._sample)
            fair = (
                cohort.amounts[rows]
                - contrast.coefficient(cohort.amounts[rows]).value * self._members
            )
            left, freedom = self._fit.residuals(fair), max(contrast.degrees_of_freedom, 1)
            # The spread is itself unsure, so each trial draws its own.
            spreads = np.sqrt(left @ left / rng.chisquare(freedom, (TRIALS, 1)))
            self._luck = fair - left + spreads * rng.normal(size=self._luck.shape)
            self._largest = LARGEST_AMOUNT * max(math.sqrt(left @ left / freedom), fair.std() / 2)

    def smallest(self, factor: float) -> float:
        bar, low, high = multiplicity.critical(factor), 0.0, self._largest
        if not self._is_found(high, bar):
            return math.inf
        for _ in range(HALVINGS):
            middle = (low + high) / 2
            low, high = (low, middle) if self._is_found(middle, bar) else (middle, high)
        return high

    def _is_found(self, gap: float, bar: float) -> bool:
        if self._numeric:
            amounts = self._luck - gap * self._members
            y = np.array([normal_scores(each, self._sample.weights) for each in amounts])
        else:
            # Rates on either side of a half vary most, so the claim holds for any others.
            y = (self._luck < (1 + gap) / 2 - gap * self._members).astype(float)
        missed = 0
        for outcome, residual in zip(y, self._fit.residuals(y), strict=True):
            self._progress.check()
            m_logit = None if self._numeric else logit(np.clip(outcome - residual, 0.02, 0.98))
            trial = Comparison(
                self._sample, self._members, residual, m_logit, self._e_logit, self._inflation
            )
            missed += trial.z() < bar or trial.cautious_z() < bar
            if missed > TRIALS - TRIALS_TO_PASS:
                return False
        return True
