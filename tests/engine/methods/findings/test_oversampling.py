"""A group that is oversampled, as a small one is in a large table, keeps its own power."""

import numpy as np
import pytest
from scipy.special import logit

from fairdesk.engine.methods.findings.comparison import Comparison
from fairdesk.engine.stats.sample import Sample

MEMBERS, OTHERS, THINNED = 300, 3000, 20


def comparison(rng, gap):
    members = np.arange(MEMBERS + OTHERS) < MEMBERS
    sample = Sample.of(np.ones(len(members), dtype=np.int64), np.where(members, 1.0, THINNED))
    y = rng.random(len(members)) < 0.6 - gap * members
    m, e = (np.full(len(y), sample.mean(each)) for each in (y, members))
    return Comparison(sample, members, y - m, logit(m), logit(e), 1.0), y


def test_the_statistic_is_that_of_the_two_rates_as_sampled():
    found, y = comparison(np.random.default_rng(0), 0.15)
    error = np.sqrt(0.24 * (1 / MEMBERS + 1 / OTHERS))
    textbook = (y[MEMBERS:].mean() - y[:MEMBERS].mean()) / error
    assert found.cautious_z() == pytest.approx(textbook, rel=0.06)


def test_with_no_gap_it_is_standard_normal():
    rng = np.random.default_rng(1)
    z = np.array([comparison(rng, 0)[0].cautious_z() for _ in range(400)])
    assert 0.9 < z.std() < 1.1 and (z > 1.645).mean() < 0.075
