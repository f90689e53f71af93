"""The odds ratio agrees with statsmodels, and holds where plain maximum likelihood does not."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.odds import log_odds_ratio
from fairdesk.engine.stats.sample import Sample


def table(rows, terms=3):
    rng = np.random.default_rng(rows)
    members = rng.random(rows) < 0.4
    held = np.vstack([np.ones(rows), rng.normal(0.4 * members, 1, (terms, rows))])
    return held, members, rng.random(rows) < expit(held[1] - 1 + 0.6 * members)


def fit(held, members, hits, counts=None, survey=None, clusters=None):
    counts = np.ones(len(hits), dtype=np.int64) if counts is None else counts
    return log_odds_ratio(held, members, hits, Sample.of(counts, survey, clusters), Progress())


def glm(held, members, hits, **weights):
    terms = np.vstack([held, members]).T
    return sm.GLM(hits.astype(float), terms, sm.families.Binomial(), **weights)


def test_in_a_large_sample_it_is_the_usual_logistic_fit():
    data = table(20_000)
    ours, theirs = fit(*data), glm(*data).fit()
    assert ours.value == pytest.approx(theirs.params[-1], rel=1e-3)
    assert ours.standard_error == pytest.approx(theirs.bse[-1], rel=0.01)


def test_in_a_small_one_it_is_statsmodels_on_firth_s_augmented_rows():
    held, members, hits = table(120, terms=10)
    terms, leverage = np.vstack([held, members]).T, np.zeros(120)
    for _ in range(40):
        y = (hits + leverage / 2) / (1 + leverage)
        theirs = glm(held, members, y, var_weights=1 + leverage).fit()
        scaled = terms * np.sqrt(theirs.mu * (1 - theirs.mu))[:, None]
        leverage = np.diag(scaled @ np.linalg.pinv(scaled))
    assert fit(held, members, hits).value == pytest.approx(theirs.params[-1], abs=1e-3)


def test_clusters_give_the_sandwich_s_error():
    held, members, hits = (np.repeat(each, 3, axis=-1) for each in table(2000))
    clusters = np.repeat(np.arange(2000), 3)
    theirs = glm(held, members, hits).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    ours = fit(held, members, hits, clusters=clusters)
    assert ours.standard_error == pytest.approx(theirs.bse[-1], rel=0.02)


def test_counts_are_rows_and_the_scale_of_weights_is_nothing():
    data, counts = table(300), np.arange(300) % 3 + 1
    spread = fit(*(np.repeat(each, counts, axis=-1) for each in data))
    assert fit(*data, counts).value == pytest.approx(spread.value, abs=1e-4)
    assert fit(*data, counts).standard_error == pytest.approx(spread.standard_error, rel=1e-3)
    light, heavy = (fit(*data, survey=counts * scale).measure() for scale in (1.0, 1000.0))
    assert light.p == pytest.approx(heavy.p)


def test_terms_may_repeat_or_settle_the_outcome():
    held, members, hits = table(400)
    settling = hits & (np.arange(400) < 60)
    once = fit(np.vstack([held, settling]), members, hits)
    twice = fit(np.vstack([held, settling, 2 * held[1], 0 * settling]), members, hits)
    rest = glm(held[:, ~settling], members[~settling], hits[~settling]).fit()
    assert once.value == pytest.approx(twice.value, abs=1e-4)
    assert once.value == pytest.approx(rest.params[-1], abs=0.03)


def test_there_is_no_ratio_where_a_formula_decides():
    held, members, hits = table(4000)
    assert fit(held, members, held[1] + held[2] > 0.5) is None
    assert fit(held, members, hits) is not None
