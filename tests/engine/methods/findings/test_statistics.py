import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import logit
from scipy.stats import binom, norm
from sklearn.linear_model import LogisticRegression

import fairdesk
from fairdesk.engine.methods.adjustment.cohort import cohort_of
from fairdesk.engine.methods.findings import families
from fairdesk.engine.methods.findings.contexts import Contexts
from fairdesk.engine.methods.findings.figures import e_value
from fairdesk.engine.progress import Progress
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.multiplicity import ALPHA
from fairdesk.engine.stats.regression import RIDGE, LeastSquares, logistic
from fairdesk.engine.stats.saddlepoint import saddlepoint
from tests.tables import HIRING, applicants


@pytest.fixture
def sample():
    rng = np.random.default_rng(0)
    design = np.vstack([np.ones(6000), rng.normal(size=(3, 6000))])
    y = (design[1] - design[2] + rng.logistic(size=6000) > 1).astype(float)
    return design, y, rng.integers(1, 4, 6000).astype(float)


def test_logistic_regression_agrees_with_scikit_learn(sample):
    design, y, weights = sample
    oracle = LogisticRegression(C=1 / RIDGE, fit_intercept=False, tol=1e-9)
    expected = oracle.fit(design.T, y, weights).decision_function(design.T)
    fitted = logistic(design.astype(np.float32), y, weights, np.zeros(len(y)), Progress())
    assert fitted == pytest.approx(expected, abs=0.01)


def test_least_squares_agrees_with_statsmodels(sample):
    design, y, weights = sample
    residuals = LeastSquares(design, weights, Progress()).residuals(y)
    assert residuals == pytest.approx(sm.WLS(y, design.T, weights).fit().resid, abs=1e-5)


def test_the_saddlepoint_tail_is_near_the_exact_one_where_the_normal_is_far_off():
    people, chance, hits = 100, 0.02, 10
    exact = binom.sf(hits, people, chance) + binom.pmf(hits, people, chance) / 2
    excess = hits - people * chance
    z = saddlepoint(excess, np.ones(1), logit(np.array([chance])), np.array([100.0]))
    assert norm.sf(z) == pytest.approx(exact, rel=0.25)
    assert norm.sf(excess / np.sqrt(people * chance * (1 - chance))) < exact / 1000


def test_a_family_spends_one_per_cent_in_all():
    groups = [(("a", "1"),), (("a", "1"), ("b", "1"))]
    counts = {1: 40, 2: 700}
    spent = sum(n * ALPHA / families.multiplier(size, n, groups) for size, n in counts.items())
    assert spent == pytest.approx(0.01)


def test_the_e_value_matches_the_published_example():
    assert e_value(3.9) == pytest.approx(7.26, abs=0.005)
    assert e_value(1) == 1


def test_sums_over_all_contexts_equal_sums_taken_one_by_one():
    result = fairdesk.audit(applicants(missing=0.05), **HIRING, only=["rates"])
    inputs = Inputs(result.study, result.plan, Progress())
    cohort = cohort_of(result.study, ["district", "grade", "shift"], Progress())
    contexts = Contexts(cohort, inputs, 2)
    values = np.random.default_rng(0).normal(size=(2, len(cohort.y)))
    expected = np.array([values @ cohort.mask(context) for context in contexts.all]).T
    assert set(contexts.lengths) == {0, 1, 2}
    assert contexts.sums(values) == pytest.approx(expected, abs=1e-3)
