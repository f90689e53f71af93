import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2, chi2_contingency

from fairdesk.engine.methods.graph import independence


def textbook(frame, given, g_squared):
    statistic = freedom = 0
    for _, stratum in frame.groupby(list(given)) if given else [(None, frame)]:
        table = stratum.groupby(["x", "y"])["n"].sum().unstack(fill_value=0)
        found = chi2_contingency(table, correction=False, lambda_=0 if g_squared else 1)
        statistic, freedom = statistic + found.statistic, freedom + found.dof
    return statistic, freedom


@pytest.mark.parametrize("g_squared", [False, True])
@pytest.mark.parametrize(
    ("rows", "sizes"),
    [(300, (2, 3, 4, 2)), (400, (20, 25, 12, 9)), (900, (9, 8, 10, 9)), (6000, (3, 3, 40, 200))],
)
def test_statistics_agree_with_scipy_stratum_by_stratum(rows, sizes, g_squared):
    rng = np.random.default_rng(rows)
    sizes = dict(zip("xyab", sizes, strict=True))
    frame = pd.DataFrame({name: rng.integers(size, size=rows) for name, size in sizes.items()})
    frame["n"] = rng.integers(1, 5, rows)
    columns = {name: (frame[name].to_numpy(), size) for name, size in sizes.items()}
    tester = independence.Tester(columns, frame["n"].to_numpy(), g_squared)
    sets = [(), ("a",), ("a", "b") if rows < 1000 else ("b",)]
    found, answers = tester.statistics("x", "y", sets), tester("x", "y", sets)
    for given, answer in zip(sets, answers, strict=True):
        expected = textbook(frame, given, g_squared)
        assert found[given] == pytest.approx(expected)
        assert answer.p == pytest.approx(chi2.sf(*expected))
    assert tester.statistics("x", "y", [()])[()] == pytest.approx(found[()])
    # To the last bit, or a remembered answer could differ from a fresh one.
    assert tester.statistics("x", "y", [("a",)])["a",] == found["a",]


def test_a_copy_held_fixed_is_no_sign_of_independence():
    x = np.arange(100) % 2
    tester = independence.Tester({"x": (x, 2), "copy": (x, 2), "y": (x, 2)}, np.ones(100, int))
    assert tester("x", "y", [("copy",)]) == [independence.UNTESTABLE]


def test_strata_follow_the_rows_and_not_the_product_of_the_sizes():
    rng = np.random.default_rng(0)
    columns = {f"c{number:02}": (rng.integers(30, size=500), 30) for number in range(20)}
    tester = independence.Tester(columns, np.ones(500, int))
    assert tester("c00", "c01", [tuple(columns)[2:]]) == [independence.UNTESTABLE]


@pytest.mark.parametrize("seed", range(12))
def test_sparse_strata_with_lone_rows_agree_with_scipy_alone_and_in_a_batch(seed):
    rng = np.random.default_rng(seed)
    sizes = dict(zip("xyabc", rng.choice([2, 3, 9, 16, 30], 5).tolist(), strict=True))
    frame = pd.DataFrame({name: rng.geometric(3 / (n + 3), 400) % n for name, n in sizes.items()})
    frame["n"] = rng.integers(1, 50, len(frame))
    columns = {name: (frame[name].to_numpy(), size) for name, size in sizes.items()}
    tester = independence.Tester(columns, frame["n"].to_numpy(), g_squared=seed % 3 == 0)
    sets = [("a",), ("c",), ("a", "b"), ("a", "b", "c")]
    for given, found in tester.statistics("x", "y", sets).items():
        assert found == pytest.approx(textbook(frame, given, seed % 3 == 0), abs=1e-6)
        assert tester.statistics("x", "y", [given]) == {given: found}
