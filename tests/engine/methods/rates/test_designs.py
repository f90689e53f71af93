"""Rates under survey weights and clusters, and against the reference."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import fairdesk

HIRED = {"decision": "hired", "favourable": ["yes"], "ignore": ["pay"]}
PAY = {"decision": "pay", "better": "higher", "ignore": ["hired"]}
STAGES = ["rates", "bias_audit", "pay_transparency"]


def staff(size=900, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "sex": rng.choice(["F", "M", ""], size, p=[0.4, 0.5, 0.1]),
            "unit": rng.choice(list("abc"), size),
            "later": rng.choice(["ok", "bad"], size),
        }
    )
    women = frame.sex == "F"
    frame["hired"] = np.where(rng.random(size) < 0.75 - 0.15 * women, "yes", "no")
    frame["pay"] = rng.normal(3000 - 200 * women, 400).round()
    return frame


def audit(frame, choices, **design):
    common = {"protected": ["sex"], "reference": {"sex": "M"}, "actual": {"later": "ok"}}
    result = fairdesk.audit(frame, justified=["unit"], only=STAGES, **common, **choices, **design)
    assert not result.failures
    return result.to_dict()


def gaps(found):
    figures = [found["rates"][0]["gap"], found["rates"][0]["ratio"]]
    figures += [found["stratified"][0][key] for key in ("raw_gap", "gap", "odds_ratio")]
    figures += [found["error_rates"][0]["false_positive_rate"]["over_reference"]]
    return figures + [each[key] for each in found["pay"][:1] for key in ("mean_gap", "median_gap")]


def test_cholesterol_by_race_with_the_surveys_weights(data):
    choices = {"decision": "HI_CHOL", "favourable": ["1"], "protected": ["race"]}
    result = fairdesk.audit(
        data / "nhanes_weights.csv", weight="WTMEC2YR", only=["rates"], **choices
    )
    rates = [each["rate"] for each in result.to_dict()["rates"]]
    assert rates == pytest.approx([0.101492, 0.121649, 0.078640, 0.099679], abs=5e-7)


@pytest.mark.parametrize("choices", [HIRED, PAY])
def test_whole_weights_give_the_estimates_of_counts_and_their_unit_changes_nothing(choices):
    frame = staff().assign(w=np.random.default_rng(1).integers(1, 5, 900))
    counted, weighted = audit(frame, choices, count="w"), audit(frame, choices, weight="w")
    assert gaps(audit(frame.assign(w=frame.w * 1000), choices, weight="w")) == gaps(weighted)
    for one, two in zip(gaps(counted), gaps(weighted), strict=True):
        assert one["value"] == pytest.approx(two["value"], rel=1e-6)
        assert np.ptp(two["interval"]) > 1.2 * np.ptp(one["interval"])
    assert weighted["rates"][0]["n"] == (frame.sex == "F").sum()
    assert weighted["rates"][0]["fisher_p"] is weighted["stratified"][0]["breslow_day_p"] is None


@pytest.mark.parametrize("choices", [HIRED, PAY])
def test_copies_within_a_cluster_make_nothing_surer(choices):
    frame = staff()
    copies = pd.concat([frame.assign(person=frame.index)] * 4)
    pairs = gaps(audit(frame, choices)), gaps(audit(copies, choices, cluster="person"))
    for alone, copied in zip(*pairs, strict=True):
        assert copied["value"] == pytest.approx(alone["value"])
        assert np.ptp(copied["interval"]) == pytest.approx(np.ptp(alone["interval"]), rel=0.15)


def test_the_like_for_like_gap_agrees_with_clustered_weighted_least_squares():
    rng = np.random.default_rng(2)
    frame = staff(3000).query("sex != ''")
    frame = frame.assign(w=rng.uniform(1, 3, len(frame)), site=rng.integers(400, size=len(frame)))
    gap = audit(frame, HIRED, weight="w", cluster="site")["stratified"][0]["gap"]
    model = smf.wls("y ~ sex + unit", frame.assign(y=(frame.hired == "yes") * 1), weights=frame.w)
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": frame.site})
    assert gap["value"] == pytest.approx(fit.params["sex[T.M]"])
    assert gap["interval"] == pytest.approx(list(fit.conf_int().loc["sex[T.M]"]), abs=0.002)


def test_filings_count_heads():
    frame = staff()
    weights = np.where(frame.pay > 3000, 5, 1)
    plain, weighted = audit(frame, PAY), audit(frame.assign(w=weights), PAY, weight="w")
    assert weighted["bias_audit"] == plain["bias_audit"]
    means = (each["pay_transparency"]["mean"]["total"]["gap"] for each in (plain, weighted))
    assert next(means)["interval"] == pytest.approx(next(means)["interval"])
    assert weighted["pay"][0]["mean"] > plain["pay"][0]["mean"] + 100


def test_unknown_has_a_size_and_a_rate_and_nothing_else():
    found = audit(staff(), PAY)
    unknown = found["rates"][2]
    assert unknown["unknown"] and unknown["n"] and unknown["rate"]
    assert {unknown[key] for key in ("impact_ratio", "below_four_fifths", "z", "gap")} == {None}
    assert found["pay"][2]["mean_gap"]["value"] is None and not found["pay"][2]["adjusted"]
    assert found["error_rates"][2]["false_positive_rate"]["over_reference"]["value"] is None


def test_a_group_stands_against_its_reference_beside_the_highest():
    rows = [("a", 80), ("b", 60), ("c", 55)]
    frame = pd.DataFrame(
        [(g, y, n if y == "yes" else 100 - n) for g, n in rows for y in ("yes", "no")],
        columns=["group", "hired", "n"],
    )
    choices = {"decision": "hired", "favourable": ["yes"], "protected": ["group"], "count": "n"}
    result = fairdesk.audit(frame, reference={"group": "b"}, only=["rates"], **choices)
    a, b, c = result.to_dict()["rates"]
    assert (a["gap"]["value"], a["evidence"], b["gap"]) == (pytest.approx(-0.2), "strong", None)
    assert (c["evidence"], c["below_four_fifths"], c["highest"]) == ("not shown", True, a["group"])
    assert c["bad_ratio"]["value"] == pytest.approx(45 / 40)


@pytest.mark.parametrize("choices", [HIRED, PAY])
@pytest.mark.parametrize("design", [{}, {"weight": "w"}, {"cluster": "w"}])
@pytest.mark.parametrize("size", [9, 60, 900])
def test_a_raw_gap_has_the_answers_value_interval_and_grade(choices, design, size):
    frame = staff(size, 3).assign(w=np.random.default_rng(1).integers(1, size // 2 + 2, size))
    frame["race"] = np.resize(list("xxyz"), size)
    only = ["rates", "answer"]
    found = fairdesk.audit(
        frame, protected=["sex", "race"], only=only, **choices, **design
    ).to_dict()
    key, gap = ("pay", "mean_difference") if choices is PAY else ("rates", "gap")
    assert found["answer"]
    for answer in found["answer"]:
        [own] = (each for each in found[key] if each["group"] == answer["group"])
        assert own["evidence"] == answer["raw_evidence"]
        for part in ("value", "interval"):
            assert own[gap].get(part) == pytest.approx(answer["raw"].get(part))
