import numpy as np
import pytest
from scipy import stats

from fairdesk.engine.stats.contingency import central_fisher_p, melded
from fairdesk.engine.stats.rates import compare_counts


def random_tables(count, most):
    rng = np.random.default_rng(most)
    for sizes in rng.integers(1, most, (count, 2)):
        hits = rng.binomial(sizes, np.clip(rng.random() + rng.normal(0, 0.15, 2), 0, 1))
        yield tuple(zip(hits.tolist(), sizes.tolist(), strict=True))


@pytest.mark.parametrize("most", [8, 60, 5000])
def test_the_central_p_is_twice_fishers_smaller_tail(most):
    for first, second in random_tables(40, most):
        table = [[hits, people - hits] for hits, people in (first, second)]
        tails = [stats.fisher_exact(table, side).pvalue for side in ("less", "greater")]
        assert central_fisher_p(first, second) == pytest.approx(min(2 * min(tails), 1), abs=1e-12)


@pytest.mark.parametrize(
    "first, second", [((20, 112), (5, 68)), ((0, 9), (7, 7)), ((3, 4), (90, 10**6))]
)
def test_the_melded_limits_are_the_quantiles_that_define_them(first, second):
    rng, draws = np.random.default_rng(0), 400_000

    def beta(a, b):
        return rng.beta(a, b, draws) if a and b else np.full(draws, float(not b))

    lower = [beta(hits, people - hits + 1) for hits, people in (first, second)]
    upper = [beta(hits + 1, people - hits) for hits, people in (first, second)]
    difference, ratio = melded(first, second)
    ends = np.quantile(lower[0] - upper[1], 0.025), np.quantile(upper[0] - lower[1], 0.975)
    assert difference.interval == pytest.approx(ends, abs=0.004)
    ends = np.quantile(lower[0] / upper[1], 0.025), np.quantile(upper[0] / lower[1], 0.975)
    assert ratio.interval == pytest.approx(ends, rel=0.02)


@pytest.mark.parametrize("most", [8, 60, 5000])
def test_p_the_difference_and_the_ratio_never_disagree(most):
    for first, second in random_tables(150, most):
        compared = compare_counts(first, second)
        difference, ratio = compared.difference, compared.ratio
        assert difference.interval[0] <= difference.value <= difference.interval[1]
        assert difference.excludes_zero == (difference.p <= 0.05)
        if ratio.value is not None:
            assert (not ratio.interval[0] <= 1 <= ratio.interval[1]) == difference.excludes_zero
