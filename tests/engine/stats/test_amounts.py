import numpy as np
import pytest

from fairdesk.engine.stats import amounts
from fairdesk.engine.stats.sample import Sample


def simple(size):
    return Sample(np.ones(size, dtype=int))


def test_raw_gap_intervals_cover_the_truth():
    rng, own, covered = np.random.default_rng(3), np.arange(190) < 40, np.zeros(2)
    for _ in range(2000):
        pay = rng.lognormal(0, 0.4, 190) * np.where(own, 0.9, 1)
        mean = amounts.mean_shortfall(simple(190), pay, own, ~own).scaled(1 / pay[~own].mean())
        medians = (amounts.median_of(pay[rows], simple(rows.sum())) for rows in (own, ~own))
        gaps = mean, amounts.relative_median_shortfall(*medians)
        covered += [gap.interval[0] < 0.1 < gap.interval[1] for gap in gaps]
    assert (covered / 2000 > 0.935).all() and (covered / 2000 < 0.98).all()


def test_counts_and_whole_weights_give_the_median_of_repeated_amounts():
    rng = np.random.default_rng(4)
    for size in range(1, 40):
        pay, times = rng.normal(size=size), rng.integers(1, 4, size)
        for sample in (Sample(times), Sample.of(np.ones(size, dtype=int), times * 1000.0)):
            assert amounts.median_of(pay, sample).value == np.median(np.repeat(pay, times))


def test_a_median_is_no_surer_for_copies_within_a_cluster():
    pay = np.random.default_rng(5).normal(size=400)
    alone = amounts.median_of(pay, simple(400))
    copied = amounts.median_of(pay, Sample(np.full(400, 5), None, np.arange(400)))
    assert copied.standard_error == pytest.approx(alone.standard_error, rel=0.1)


def test_ties_at_a_quartile_boundary_are_shared_in_proportion():
    pay, weights, codes = np.array([[1, 2, 2, 3], [1, 1, 3, 3], [0, 0, 1, 1]])
    quarters = [np.bincount(codes, weights * x) for x in amounts.quartile_shares(pay, weights)]
    assert np.transpose(quarters).tolist() == [[1.25, 0.5, 0.25, 0], [0.75, 1.5, 1.75, 2]]
