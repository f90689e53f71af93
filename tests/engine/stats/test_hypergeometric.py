from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from scipy.stats import fisher_exact

from fairdesk.engine.stats.hypergeometric import exact_test, largest_z_by_chance, moments, pool_p


def every_choice(people, members, chosen):
    """For each way to choose in every pool, how many members are chosen."""
    pools = [
        [sum(person < own for person in picked) for picked in combinations(range(size), taken)]
        for size, own, taken in zip(people, members, chosen, strict=True)
    ]
    return np.array([sum(each) for each in product(*pools)])


@pytest.mark.parametrize("seed", range(12))
def test_the_exact_test_agrees_with_listing_every_choice(seed):
    rng = np.random.default_rng(seed)
    people = rng.integers(2, 7, rng.integers(1, 4))
    margins = people, rng.integers(0, people + 1), rng.integers(0, people + 1)
    totals = every_choice(*margins)
    ways = Counter(totals.tolist())
    mean, variance = (each.sum() for each in moments(*margins))
    assert (mean, variance) == pytest.approx((totals.mean(), totals.var()))
    for seen, own in ways.items():
        test = exact_test(*margins, seen)
        assert test.p == pytest.approx(sum(n for n in ways.values() if n <= own) / len(totals))
        assert test.at_most == pytest.approx((totals <= seen).mean())
        assert test.at_least == pytest.approx((totals >= seen).mean())


@pytest.mark.parametrize(
    "table", [((26, 22), (206, 53)), ((100, 900), (4000, 6000)), ((0, 5), (5, 0))]
)
def test_one_pool_is_fishers_test_even_far_in_the_tail(table):
    (a, b), (c, d) = table
    expected = fisher_exact(table).pvalue
    assert pool_p(a + b + c + d, a + b, a + c, a) == pytest.approx(expected, rel=1e-6, abs=0)


def test_shuffles_with_one_cut_follow_the_exact_distribution():
    bands, chosen = np.array([[3, 2], [3, 4]]), np.array([2, 3])
    totals = every_choice(bands.sum(axis=0), bands[1], chosen)
    exact = np.abs(totals - totals.mean()) / totals.std()
    shuffled = largest_z_by_chance(bands, chosen, np.random.default_rng(0))
    assert (shuffled > 1).mean() == pytest.approx((exact > 1).mean(), abs=0.02)
