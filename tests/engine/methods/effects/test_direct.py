import tracemalloc

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import confint_proportions_2indep

import fairdesk
from benchmarks import path_effects
from fairdesk.engine.stats import trend
from tests.engine.methods.effects.audits import admissions, audited, counts, effect


def gaps(found):
    return {each["values"]["dept"]: each["gap"]["value"] for each in found["subpopulations"]}


@pytest.mark.parametrize(
    ("case", "maths", "biology", "system_level"),
    [("I", -0.02, -0.02, False), ("II", 0.11, 0.09, True), ("III", -0.11, 0.09, False)],
)
def test_the_three_cases_of_the_papers_first_table(case, maths, biology, system_level):
    found = effect(admissions(case))
    assert found["q"] == ["dept"]
    assert gaps(found) == pytest.approx({"maths": maths, "biology": biology})
    assert found["direct"]["value"] == pytest.approx((maths + biology) / 2)
    assert found["strata"]["all_above_tau"] is system_level
    assert (found["direct"]["interval"][0] > 0) is system_level


def test_the_gap_is_measured_where_the_totals_cancel_and_the_arc_is_lost():
    assert effect(admissions("II"))["arc"]
    found = effect(admissions("II"), order=[["sex"], ["dept"]], settings={"graph.knowledge": False})
    assert not found["arc"]
    assert found["direct"]["value"] == pytest.approx(0.10)


def test_case_three_is_group_level_in_biology():
    found = effect(admissions("III"), "group_effects", within={"dept": "Biology"})
    assert found["q"] == []
    assert found["within"] == [{"column": "dept", "op": "==", "value": "biology"}]
    assert found["direct"]["value"] == pytest.approx(0.09)
    assert found["direct"]["interval"][0] > 0 and found["strata"]["all_above_tau"]
    assert found["indirect"]["value"] == 0


def test_a_group_without_one_side_has_no_figure():
    found = effect(admissions("I"), "group_effects", within={"sex": "m"})
    assert found["direct"] == {"value": None, "reason": "too few to tell: the group has nobody"}
    assert found["indirect"]["value"] is None


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"stage": "group_effects", "within": {"ok": "yes"}}, 'picked by "ok"'),
        ({"stage": "group_effects", "within": {"dept": "mats"}}, 'Did you mean "maths"'),
        ({"stage": "group_effects"}, "which people"),
        ({"partition": ["ok"]}, "it is the decision"),
        ({"partition": ["dept"], "ignore": ["dept"]}, "not among the columns audited"),
    ],
)
def test_an_unusable_choice_is_refused_by_name(choices, message):
    with pytest.raises(fairdesk.InputError, match=message):
        audited(admissions("I"), **choices)


def test_a_gap_of_exactly_tau_fails_definition_1_but_counts_towards_alpha():
    frame = counts(
        [("a", "f", 300, 0.3), ("a", "m", 300, 0.35), ("b", "f", 100, 0.1), ("b", "m", 100, 0.12)]
    )
    strata = effect(frame, partition=["dept"], settings={"effects.alpha": 0.75})["strata"]
    assert (strata["share_at_tau"], strata["tau_alpha"]) == (0.75, True)
    assert not effect(frame, partition=["dept"])["strata"]["tau_alpha"]
    for tau, holds in ((0.02, False), (0.019, True)):
        found = effect(frame, partition=["dept"], settings={"effects.tau": tau})
        assert found["strata"]["all_above_tau"] is holds


def test_ratios_and_intervals_agree_with_statsmodels():
    found = effect(counts([("a", "f", 400, 0.3), ("a", "m", 800, 0.6)]), partition=[])
    table = Table2x2([[120, 280], [480, 320]])
    assert found["risk_ratio"]["value"] == pytest.approx(table.riskratio)
    assert found["risk_ratio"]["interval"] == pytest.approx(table.riskratio_confint(), rel=2e-3)
    assert found["odds_ratio"]["value"] == pytest.approx(table.oddsratio)
    assert found["odds_ratio"]["interval"] == pytest.approx(table.oddsratio_confint(), rel=2e-3)
    newcombe = confint_proportions_2indep(480, 800, 120, 400, method="newcomb")
    assert found["subpopulations"][0]["gap"]["interval"] == pytest.approx(newcombe)


def test_a_stratum_that_holds_one_group_is_counted_and_left_out():
    frame = counts([("a", "f", 100, 0.3), ("a", "m", 100, 0.5), ("b", "m", 600, 0.9)])
    found = effect(frame, partition=["dept"])
    assert found["direct"]["value"] == pytest.approx(0.2)
    assert gaps(found) == {"a": pytest.approx(0.2), "b": None}
    assert (found["strata"]["one_group_only"], found["strata"]["overlap"]) == (1, 0.25)
    assert found["compared"] == {"group": 100, "reference": 100}


def test_one_person_does_not_stand_for_a_whole_stratum():
    frame = counts(
        [("a", "f", 900, 0.3), ("a", "m", 900, 0.3), ("b", "f", 1, 0), ("b", "m", 2000, 0.9)]
    )
    assert effect(frame, partition=["dept"])["direct"]["value"] == pytest.approx(0)


@pytest.mark.parametrize("kind", ["category", "number"])
def test_a_column_that_names_the_group_is_named_in_place_of_a_gap(kind):
    place = np.arange(1500) // 3
    frame = pd.DataFrame(
        {
            "sex": np.where(place < 200, "f", "m"),
            "club": np.where(place < 200, "x", "y") if kind == "category" else place / 7,
            "ok": np.where(np.arange(1500) % 5 < 2 + (place >= 200), "yes", "no"),
        }
    )
    found = effect(frame, keep=["club"], required_arcs=[("sex", "club"), ("club", "ok")])
    for kind in ("direct", "indirect"):
        assert found[kind]["value"] is None and '"club" separates' in found[kind]["reason"]


def test_a_number_is_held_fixed_at_full_resolution():
    rng = np.random.default_rng(0)
    woman = rng.random(30_000) < 0.5
    score = np.round(rng.normal(-1.2 * woman, 1), 3)
    ok = rng.random(len(score)) < 0.05 + 0.9 * (score > 0.55)
    frame = pd.DataFrame(
        {"sex": np.where(woman, "f", "m"), "score": score, "ok": np.where(ok, "yes", "no")}
    )
    found = effect(frame)
    assert abs(found["strata"]["mean"]) < 0.01 < found["raw"]["value"]
    assert abs(found["direct"]["value"]) < 0.01


@pytest.mark.parametrize(("better", "sign"), [("higher", 1), ("lower", -1)])
def test_a_numeric_decision_has_its_gap_and_tau_in_its_own_units(better, sign):
    rng = np.random.default_rng(1)
    woman = rng.random(4000) < 0.4
    grade = rng.binomial(3, 0.6 - 0.2 * woman)
    pay = np.round(40_000 + 5000 * grade - 3000 * woman + rng.normal(0, 2000, 4000))
    frame = pd.DataFrame({"sex": np.where(woman, "f", "m"), "grade": grade, "pay": pay})
    found = effect(frame, decision="pay", favourable=None, better=better)
    assert found["direct"]["value"] == pytest.approx(sign * 3000, abs=200)
    assert found["indirect"]["value"] == pytest.approx(sign * 3000, abs=400)
    assert found["strata"]["tau"] == pytest.approx(0.05 * pay[~woman].mean())
    assert found["risk_ratio"]["value"] == pytest.approx(0.937, abs=0.01)
    assert found["odds_ratio"]["value"] is None


def test_every_group_meets_the_reference_and_blanks_are_a_subpopulation():
    rates = {"m": 0.6, "f": 0.4, "x": 0.7}
    frame = counts([(dept, sex, 100, rate) for dept in ("a", "") for sex, rate in rates.items()])
    found = audited(frame, partition=["dept"]).to_dict()["effects"]
    assert {e["group"]["sex"]: e["direct"]["value"] for e in found} == pytest.approx(
        {"f": 0.2, "x": -0.1}
    )
    assert set(gaps(found[0])) == {"a", "blank"}


def test_a_partition_that_is_no_block_set_is_used_with_a_notice():
    result = audited(admissions("I"), partition=[]).to_dict()
    assert result["effects"][0]["direct"]["value"] == pytest.approx(0.10)
    assert not result["effects"][0]["q_is_block_set"]
    assert any("no block set" in each["message"] for each in result["notices"])


def test_undirected_arcs_at_the_decision_give_a_range():
    frame = counts(
        [("a", "f", 800, 0.2), ("a", "m", 200, 0.4), ("b", "f", 200, 0.5), ("b", "m", 800, 0.7)]
    )
    found = effect(frame, settings={"graph.knowledge": False})
    assert found["direct_range"] == pytest.approx([0.2, 0.38])


def test_memory_follows_the_rows_with_many_valued_columns():
    rng = np.random.default_rng(2)
    names = ["a", "b", "c"]
    frame = pd.DataFrame(
        {n: np.char.add(n, rng.integers(0, 2000, 12_000).astype(str)) for n in names}
    )
    frame["sex"], frame["ok"] = rng.choice(["f", "m"], 12_000), rng.choice(["yes", "no"], 12_000)
    arcs = [*(("sex", name) for name in names), *((name, "ok") for name in names)]
    tracemalloc.start()
    found = effect(frame, keep=names, required_arcs=arcs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    assert found["direct"]["value"] is None and '"a", "b", "c"' in found["direct"]["reason"]
    assert found["indirect_modelled"] == pytest.approx(1, abs=0.01)


def test_a_trend_fitted_on_a_sample_gives_nearly_the_same_effects(monkeypatch):
    network = path_effects.NETWORKS["skewed pay"]
    whole = path_effects.estimates(network, 8000, 0)
    monkeypatch.setattr(trend, "MOST_FITTED_ROWS", 1500)
    sampled = path_effects.estimates(network, 8000, 0)
    assert sampled["direct"] != whole["direct"]
    for kind in ("direct", "indirect"):
        assert sampled[kind]["interval"] == pytest.approx(whole[kind]["interval"], abs=0.002)
