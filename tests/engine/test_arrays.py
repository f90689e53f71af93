from collections import Counter

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from fairdesk.engine.arrays import combine, cross_tally, quantile
from fairdesk.engine.stats import resampling
from fairdesk.engine.stats.measure import Measure


@pytest.mark.parametrize(("columns", "size"), [(3, 4), (3, 30), (30, 5000), (2, 2**54)])
def test_combinations_are_numbered_as_numpy_sorts_them(columns, size, monkeypatch):
    monkeypatch.setattr("fairdesk.engine.arrays._ROWS_AT_ONCE", 37)
    codes = np.random.default_rng(0).integers(0, size, (200, columns)).repeat(2, axis=0)
    numbers, count = combine([(column, size) for column in codes.T], len(codes))
    distinct, expected = np.unique(codes, axis=0, return_inverse=True)
    assert (count, numbers.tolist()) == (len(distinct), expected.ravel().tolist())


@pytest.mark.parametrize("share", [0, 0.25, 0.5, 0.9, 1])
def test_a_weighted_quantile_is_that_of_the_repeated_values(share):
    rng = np.random.default_rng(1)
    values, weights = rng.normal(size=20), rng.integers(0, 5, 20)
    assert quantile(values, weights, share) == pytest.approx(
        np.quantile(values.repeat(weights), share)
    )


def test_folds_hold_everyone_once_and_are_of_equal_size():
    weights = np.random.default_rng(2).integers(1, 40, 50)
    dealt = resampling.deal(weights, 3, resampling.generator("test"))
    assert dealt.sum(axis=0).tolist() == weights.tolist()
    assert np.ptp(dealt.sum(axis=1)) <= 1


@pytest.mark.parametrize(("hits", "people"), [(0, 10), (12, 40), (7, 7)])
def test_a_share_has_wilsons_interval(hits, people):
    expected = proportion_confint(hits, people, method="wilson")
    assert Measure.share(hits, people).interval == pytest.approx(expected)


@pytest.mark.parametrize("sizes", [(1,), (256,), (16, 16), (3, 7, 2), (300, 300, 300)])
def test_a_cross_tally_holds_each_combination_that_occurs(sizes):
    rng = np.random.default_rng(0)
    columns = [(rng.integers(size, size=2000, dtype=np.int32), size) for size in sizes]
    weights = rng.integers(1, 9, 2000).astype(float)
    expected = Counter()
    for *codes, weight in zip(*(codes for codes, _ in columns), weights, strict=True):
        expected[tuple(codes)] += weight
    codes, people = cross_tally(columns, weights)
    assert dict(zip(zip(*codes, strict=True), people, strict=True)) == expected
