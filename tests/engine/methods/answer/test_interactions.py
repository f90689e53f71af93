"""The tests of all pairs of columns at once agree with a table for each pair."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from fairdesk.engine.methods.adjustment import interactions
from fairdesk.engine.progress import Progress


@pytest.mark.parametrize("at_once", [1, 700, 10**6])
def test_each_pair_has_its_own_table_s_sum_of_squares(monkeypatch, at_once):
    monkeypatch.setattr(interactions, "_CELLS_AT_ONCE", at_once)
    rng = np.random.default_rng(0)
    codes = [rng.integers(0, size, 300) for size in (2, 21, 5, 9, 3)]
    amounts = np.vstack([rng.integers(1, 4, 300), rng.normal(size=(2, 300))])
    squares, freedom = interactions._tests(codes, amounts, Progress())
    for place, (a, b) in enumerate(combinations(codes, 2)):
        cells = pd.DataFrame(amounts.T).groupby([a, b]).sum()
        assert squares[place] == pytest.approx([(cells[k] ** 2 / cells[0]).sum() for k in (1, 2)])
        assert freedom[place] == len(cells) - a.max() - b.max() - 1
