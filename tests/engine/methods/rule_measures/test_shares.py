import numpy as np
import pandas as pd
import pytest

from fairdesk import InputError
from fairdesk.engine.methods.rule_measures.shares import (
    background_from,
    read_second_table,
    shares_by_code,
)
from fairdesk.engine.progress import Progress
from fairdesk.engine.table.model import Column

ZIP = ["N1 7", "S2 4", "W3 9"]


def background(columns, **how):
    return background_from(read_second_table(pd.DataFrame(columns), Progress()), "zip", **how)


@pytest.mark.parametrize(
    "columns",
    [
        {"zip": ZIP, "Black": [0.8, 0.1, 0.25]},
        {"zip": ZIP, "Black": [80, 10, 25], "White": [20, 90, 75]},
        {"zip": ZIP, "Black": ["80%", "10%", "25%"]},
        {"zip": ZIP, "Black": [800, 30, 50], "White": [200, 270, 150]},
        {"zip": ZIP, "Black": [40, 3, 5], "Total": [50, 30, 20]},
        {"town": ["a", "a", "b"], "ZIP": ZIP, "Black": [0.8, 0.1, 0.25], "population": [9, 8, 7]},
        {"zip": ZIP * 2, "race": ["Black"] * 3 + ["White"] * 3, "n": [800, 30, 50, 200, 270, 150]},
    ],
    ids=["shares", "percent", "signs", "counts", "total", "extras", "long"],
)
def test_every_usual_layout_gives_the_same_shares(columns):
    found = background(columns)
    assert found.groups[0] == "Black"
    assert [shares[0] for _, shares in found.shares] == pytest.approx([0.8, 0.1, 0.25])


def test_the_analyst_can_name_the_groups_and_the_unit():
    columns = {"zip": ZIP, "Black": [8, 1, 1], "White": [2, 9, 3]}
    found = background(columns, groups=["White"], unit="counts")
    assert [shares for _, shares in found.shares] == [(0.2,), (0.9,), (0.75,)]


def test_values_match_whatever_their_case_or_spacing():
    column = Column.of_labels("zip", np.arange(3), ["n17", "other", None])
    found = shares_by_code(background({"zip": ZIP, "Black": [0.8, 0.1, 0.25]}), column)
    assert found.ravel() == pytest.approx([0.8, np.nan, np.nan], nan_ok=True)
    with pytest.raises(InputError, match='No value of "zip"'):
        shares_by_code(background({"zip": ["x", "y"], "Black": [0.8, 0.1]}), column)


@pytest.mark.parametrize(
    ("columns", "how", "message"),
    [
        ({"zip": ZIP, "town": ["a", "b", "c"]}, {}, "no column of numbers"),
        ({"zip": ZIP, "Black": [800, 30, 50]}, {}, "how many people there are in all"),
        ({"zip": ZIP, "Black": [0.5, -0.1, 0.2]}, {}, "negative"),
        ({"zip": ["a", "a", "b"], "Black": [0.5, 0.1, 0.2]}, {}, "several rows"),
        ({"zip": ZIP, "Black": [80, 10, 25]}, {"unit": "shares"}, "more than 100%"),
        ({"zip": ZIP, "Black": [80, 10, 25]}, {"groups": ["Blak"]}, 'Did you mean "Black"'),
        ({"zip": ZIP, "Black": [80, 10, 25]}, {"unit": "percnt"}, 'Did you mean "percent"'),
        (
            {"zip": ZIP, "Black": [0.8, 0.1, 0.25], "income": [21000, 48000, 35000]},
            {},
            '"Black" .* shares, but "income"',
        ),
    ],
)
def test_a_table_that_cannot_be_read_as_shares_says_why(columns, how, message):
    with pytest.raises(InputError, match=message):
        background(columns, **how)
