import numpy as np
import pytest

from fairdesk.engine.stats.resampling import folds, generator, subsample
from fairdesk.engine.stats.sample import Sample


def clustered(clusters):
    codes = np.repeat(np.arange(clusters), np.random.default_rng(0).integers(1, 9, clusters))
    return Sample(np.ones(len(codes), dtype=np.int64), None, codes)


def is_whole(sample, counts):
    share = np.bincount(sample.clusters, counts) / np.bincount(sample.clusters)
    return np.array_equal(share[sample.clusters], counts)


def test_folds_keep_clusters_whole_and_are_about_equal():
    sample = clustered(300)
    dealt = folds(sample, 3, generator("test"))
    assert np.array_equal(dealt.sum(axis=0), sample.counts)
    assert all(is_whole(sample, fold) for fold in dealt)
    assert np.ptp(dealt.sum(axis=1)) <= 8


def test_a_draw_keeps_clusters_whole():
    sample = clustered(20_000)
    drawn = subsample(sample, 10_000, generator("test"))
    assert is_whole(sample, drawn.counts)
    assert drawn.size == pytest.approx(10_000, rel=0.1)


def test_a_draw_from_few_clusters_keeps_every_one():
    sample = Sample(np.full(30, 10_000), None, np.arange(30))
    assert subsample(sample, 3000, generator("test")).units == 30


def test_a_draw_with_room_for_every_cluster_thins_their_rows():
    sample = Sample(np.full(4000, 50), None, np.arange(4000))
    drawn = subsample(sample, 60_000, generator("test"))
    assert (drawn.units, drawn.size) == (4000, 60_000)


def test_a_draw_keeps_a_small_group_and_weights_the_rest():
    groups = np.repeat([0, 1], [199_600, 400])
    sample = Sample(np.ones(len(groups), dtype=np.int64))
    drawn = subsample(sample, 10_000, generator("test"), groups)
    assert drawn.counts[groups == 1].sum() == 400
    assert drawn.size == pytest.approx(10_000, rel=0.05)
    assert drawn.mean(groups == 1) == pytest.approx(0.002, rel=0.05)
