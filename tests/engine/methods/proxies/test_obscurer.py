import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import fairdesk
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.proxies import OBSCURED, Obscurer, obscured_names
from fairdesk.engine.methods.proxies.export import LEVEL, obscured_table
from fairdesk.engine.methods.proxies.rounding import largest_remainder
from fairdesk.engine.progress import Progress
from tests.tables import HIRING, applicants


def prepared(frame, **choices):
    return fairdesk.audit(frame, **choices, only=["rule_measures"])


@pytest.fixture(scope="module")
def awkward():
    """Three groups, one of 14 people, and every kind of column, each tied to the group."""
    rng = np.random.default_rng(0)
    group = np.repeat([0, 1, 2], [2400, 900, 14])
    rows = len(group)
    frame = pd.DataFrame(
        {
            "race": np.array(["A", "B", "tiny"])[group],
            "flag": (rng.random(rows) < 0.15 + 0.4 * group).astype(int),
            "priors": rng.poisson(1 + 2 * group),
            "pay": np.where(rng.random(rows) < 0.2 * group, np.nan, rng.normal(group).round(4)),
            "postcode": [f"P{code:03}" for code in rng.integers(0, 200, rows) + 100 * group],
            "same": "x",
            "hired": rng.choice(["yes", "no"], rows),
        }
    )
    kept = ["postcode", "pay", "same"]
    return prepared(frame, decision="hired", favourable="yes", protected="race", keep=kept).study


def test_after_full_obscuring_no_column_tells_any_group_apart(awkward):
    obscurer = Obscurer(awkward, ["race"])
    rows = obscurer.rows()
    assert (np.bincount(rows.origin, rows.weights) == awkward.counts).all()
    for before, after in zip(awkward.columns, rows.columns, strict=True):
        for group in range(3):
            members = obscurer.groups[rows.origin] == group
            auc = roc_auc_score(members, after.codes, sample_weight=rows.weights)
            # The codes of 14 people's postcodes are in no order that matters.
            if (after.name, group) != ("postcode", 2):
                assert auc == pytest.approx(0.5, abs=0.02), (after.name, group)
        assert len(np.unique(after.codes)) >= 0.4 * len(np.unique(before.codes))


def test_the_column_as_a_whole_keeps_its_distribution(awkward):
    rows = Obscurer(awkward, ["race"]).rows()
    for before, after in zip(awkward.columns, rows.columns, strict=True):
        was = np.bincount(before.codes, awkward.counts, before.size)
        assert abs(np.bincount(after.codes, rows.weights, before.size) - was).max() <= 3


def test_numbers_keep_their_order_within_each_group(awkward):
    obscurer = Obscurer(awkward, ["race"], [awkward.column("priors")])
    rows = obscurer.rows()
    before, after = awkward.column("priors").codes[rows.origin], rows.columns[0].codes
    order = np.lexsort((after, before, obscurer.groups[rows.origin]))
    same_group = np.diff(obscurer.groups[rows.origin][order]) == 0
    assert (np.diff(after[order])[same_group] >= 0).all()


@pytest.mark.parametrize("name", ["flag", "pay", "postcode"])
def test_a_level_makes_that_share_of_the_moves_even_among_distinct_values(awkward, name):
    obscurer = Obscurer(awkward, ["race"], [awkward.column(name)])

    def moved(level):
        rows = obscurer.rows(level)
        return rows.weights[rows.columns[0].codes != awkward.column(name).codes[rows.origin]].sum()

    assert moved(0) == 0
    assert moved(0.3) / moved(1) == pytest.approx(0.3, abs=0.03)


def test_whole_rows_agree_with_the_chances(awkward):
    obscurer = Obscurer(awkward, ["race"])
    rows = obscurer.rows()
    for condition in (Condition("priors", ">", 2.0), Condition("pay", "==", None)):
        [column] = [each for each in rows.columns if each.name == condition.column]
        met = column.accepts(condition)[column.codes] * rows.weights
        expected = np.bincount(obscurer.groups, obscurer.chance(condition) * awkward.counts)
        assert np.bincount(obscurer.groups[rows.origin], met) == pytest.approx(expected, abs=1.5)


def test_conditions_on_one_column_share_one_value_and_a_protected_twin_is_true(awkward):
    obscurer = Obscurer(awkward, ["race"])
    above, below = Condition("priors", ">", 1.0), Condition("priors", "<=", 1.0)
    assert not obscurer.chance(above, below).any()
    assert obscurer.chance(above, Condition("race", "==", "B")) == pytest.approx(
        obscurer.chance(above)
    )


def test_largest_remainder_gives_the_spare_places_to_the_largest_fractions():
    assert largest_remainder(np.array([1.4, 2.45, 3.15]), 7).tolist() == [1, 3, 3]


def test_columns_are_obscured_jointly_unless_one_is_named():
    result = prepared(applicants(), **HIRING)
    assert obscured_names(result.study, result.plan) == ("sex", "race")
    assert obscured_names(result.study, result.plan.with_setting(OBSCURED.name, ("race",))) == (
        "race",
    )
    with pytest.raises(fairdesk.InputError, match='"grade" is not protected'):
        obscured_names(result.study, result.plan.with_setting(OBSCURED.name, ("grade",)))


def exported(result, level=1.0):
    columns = obscured_table(result.study, result.plan.with_setting(LEVEL.name, level), Progress())
    return pd.DataFrame({each.name: list(map(each.text, each.codes)) for each in columns})


def test_the_exported_table_keeps_the_files_order_and_changes_only_ordinary_columns():
    frame = applicants(missing=0.03).assign(note=lambda f: [f"n{i}" for i in range(len(f))])
    result = prepared(frame, **HIRING, ignore=["note"])
    used = frame[frame.hired != ""].reset_index(drop=True)
    assert exported(result, 0).to_dict() == used.to_dict()
    table, fixed = exported(result), ["sex", "race", "hired", "note"]
    assert table[fixed].to_dict() == used[fixed].to_dict()
    north = (table.district == "north").groupby(table.race).mean()[["A", "B", "C"]]
    assert np.ptp(north) < 0.02


@pytest.mark.parametrize("scale", [1, 10**8])
def test_a_counted_row_is_split_and_its_people_are_all_kept(scale):
    counts = applicants().groupby(["sex", "race", "district", "hired"]).size() * scale
    table = exported(prepared(counts.reset_index(name="n"), **HIRING, count="n"))
    table["n"] = table.n.astype(int)
    fixed = ["sex", "race", "hired"]
    assert table.groupby(fixed).n.sum().to_dict() == counts.groupby(fixed).sum().to_dict()
    north = table[table.district == "north"].groupby("race").n.sum() / table.groupby("race").n.sum()
    assert np.ptp(north) < 0.01
