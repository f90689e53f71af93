import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import StratifiedTable

import fairdesk
from fairdesk.engine.stats.stratified import Tables


def audit(frame, by, **choices):
    choices = {"decision": "hired", "favourable": ["True"], "protected": ["sex"], **choices}
    return fairdesk.audit(frame, only=["rates"], settings={"rates.strata": by}, **choices).to_dict()


def test_berkeley_by_department(data):
    result = fairdesk.audit(
        data / "berkeley_counts.csv",
        decision="Admit",
        favourable=["Admitted"],
        protected=["Gender"],
        count="Freq",
        justified=["Dept"],
        only=["rates"],
    ).to_dict()
    assert result["rates"][0]["impact_ratio"] == pytest.approx(0.682, abs=5e-4)
    (women,) = result["stratified"]
    assert women["odds_ratio"]["value"] == pytest.approx(0.9047, abs=5e-5)
    assert women["p"] == pytest.approx(0.232, abs=5e-4)
    assert women["breslow_day_p"] == pytest.approx(0.0021, abs=5e-5)


def test_the_tests_agree_with_statsmodels():
    rng = np.random.default_rng(0)
    for _ in range(20):
        cells = rng.integers(8, 90, (2, 2, 5)).astype(float)
        ours, oracle = Tables(*cells.reshape(4, 5)), StratifiedTable(cells)
        assert ours.odds_ratio().value == pytest.approx(oracle.oddsratio_pooled)
        assert ours.odds_ratio().interval == pytest.approx(oracle.oddsratio_pooled_confint())
        null = oracle.test_null_odds(correction=True).pvalue
        assert ours.mantel_haenszel_p() == pytest.approx(null, abs=1e-9)
        assert ours.breslow_day_p() == pytest.approx(oracle.test_equal_odds().pvalue, abs=1e-9)


def test_the_gap_interval_covers_the_truth_in_thin_strata():
    rng = np.random.default_rng(1)
    covered = 0
    for _ in range(400):
        first, second = rng.integers(1, 5, (2, 150))
        base = rng.uniform(0.1, 0.8, 150)
        a, c = rng.binomial(first, base + 0.1), rng.binomial(second, base)
        low, high = Tables(a, first - a, c, second - c).gap().interval
        covered += low < 0.1 < high
    assert 0.93 < covered / 400 < 0.98


def test_the_gap_interval_never_excludes_zero_where_the_test_finds_nothing():
    rng = np.random.default_rng(3)
    tables = [
        Tables(*rng.integers(1, 6, (4, 2)) * np.array([[9], [3], [1], [1]])) for _ in range(200)
    ]
    clear = [each for each in tables if each.gap().excludes_zero]
    assert clear
    assert all(each.mantel_haenszel_p() < 0.05 for each in clear)


def test_strata_that_hold_one_group_give_no_figure():
    frame = pd.DataFrame({"sex": list("FFMM") * 5, "unit": list("aabb") * 5})
    frame["hired"] = [True, False] * 10
    (found,) = audit(frame, "unit")["stratified"]
    assert (found["compared"], found["p"], found["breslow_day_p"]) == (0, None, None)
    assert found["gap"]["value"] is found["odds_ratio"]["value"] is None


def test_a_number_with_many_values_is_banded_and_blanks_are_a_stratum():
    rng = np.random.default_rng(2)
    frame = pd.DataFrame({"sex": rng.choice(["F", "M"], 900), "score": rng.normal(size=900)})
    frame["hired"] = rng.random(900) < 0.5
    frame.loc[:49, "score"] = np.nan
    (found,) = audit(frame, "score")["stratified"]
    assert (found["strata_count"], found["strata"][-1]["label"]) == (11, "blank")
    assert found["compared"] == found["n"]


def test_an_ignored_column_is_named_and_not_used():
    frame = pd.DataFrame({"sex": list("FM") * 6, "unit": list("abc") * 4})
    frame["hired"] = [True, True, False, False] * 3
    result = audit(frame, "unit", ignore=["unit"])
    assert result["stratified"] == []
    assert [n["column"] for n in result["notices"] if "The reference is" not in n["message"]] == [
        "unit"
    ]
