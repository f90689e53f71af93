import numpy as np
import pytest
from scipy.stats import rankdata

from fairdesk.engine.stats.descriptive import (
    commonest,
    mid_ranks,
    ranks_by_size,
    standard_deviation,
)


def test_weights_count_as_repeated_values():
    values, people = np.array([-2.0, 0.5, 3.0, 40.0]), np.array([3, 1, 7, 2])
    repeated = np.repeat(values, people)
    assert standard_deviation(values, people) == pytest.approx(repeated.std())
    expected = (np.unique(rankdata(repeated)) - 0.5) / len(repeated)
    assert mid_ranks(people) == pytest.approx(expected)


def test_a_tie_goes_to_the_lower_code_and_an_empty_code_is_never_common():
    people = np.array([2, 0, 5, 2])
    assert commonest(people, 2).tolist() == [2, 0]
    assert commonest(people, 10).tolist() == [2, 0, 3]
    assert ranks_by_size(people).tolist() == [1, 3, 0, 2]
