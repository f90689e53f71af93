from itertools import combinations

import numpy as np
import pytest

from fairdesk.engine.methods.graph.small_tables import SmallTables


@pytest.mark.parametrize("rows", [300, 6000])
def test_tables_equal_plain_counts_however_skewed_the_columns(rows):
    rng = np.random.default_rng(rows)
    shares = {"a": [0.05, 0.9, 0.05], "b": [0.5, 0.5], "c": [1], "d": [0.1, 0, 0.1, 0.8]}
    shares["e"] = [1 / 255] * 255
    columns = {
        name: (rng.choice(len(p), rows, p=p).astype(np.uint8), len(p)) for name, p in shares.items()
    }
    weights = rng.integers(1, 10**9, rows).astype(float)
    tables = SmallTables(columns, weights)
    for names in (each for size in (5, 2, 3, 4) for each in combinations(shares, size)):
        expected = np.zeros([columns[name][1] for name in names])
        np.add.at(expected, tuple(columns[name][0] for name in names), weights)
        assert np.array_equal(tables.joint(names), expected)
