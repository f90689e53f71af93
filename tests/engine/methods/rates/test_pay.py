import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import fairdesk
from fairdesk.engine.methods.adjustment import cohort


def audit(source, **choices):
    choices = {"decision": "pay", "better": "higher", "reference": {"sex": "M"}, **choices}
    return fairdesk.audit(source, protected=["sex"], only=["rates"], **choices).to_dict()


def women(source, **choices):
    return audit(source, **choices)["pay"][0]


def staff(people=400, seed=0):
    rng = np.random.default_rng(seed)
    female = rng.random(people) < 0.4
    grade = rng.binomial(4, np.where(female, 0.35, 0.55))
    years = rng.uniform(0, 30, people).round(1)
    log_pay = 10 + 0.2 * grade + 0.01 * years + np.log(0.95) * female + rng.normal(0, 0.1, people)
    sex = np.where(female, "F", "M")
    return pd.DataFrame(
        {"sex": sex, "grade": grade, "years": years, "pay": np.exp(log_pay).round()}
    )


def test_professors_salaries(data):
    found = women(data / "salaries.csv", decision="salary", reference={})
    assert found["mean_gap"]["value"] == pytest.approx(0.1224, abs=5e-5)
    assert found["median_gap"]["value"] == pytest.approx(0.0397, abs=5e-5)


def test_the_adjusted_gap_is_near_least_squares_and_names_its_columns():
    frame = staff()
    justified, everything = women(frame, justified=["grade"])["adjusted"]
    assert (justified["for"], justified["unreviewed"]) == (["grade"], [])
    assert (everything["for"], everything["unreviewed"]) == (["grade", "years"], ["years"])
    fit = smf.ols("pay ~ sex + C(grade) * years", frame).fit()
    level = frame.pay[frame.sex == "M"].mean()
    error = fit.bse["sex[T.M]"] / level
    assert everything["gap"]["value"] == pytest.approx(
        fit.params["sex[T.M]"] / level, abs=error / 2
    )
    assert np.ptp(everything["gap"]["interval"]) == pytest.approx(2 * 1.96 * error, rel=0.1)


def test_the_adjusted_gaps_are_the_answers_and_the_findings_own():
    choices = {"decision": "pay", "better": "higher", "protected": "sex", "justified": "grade"}
    content = fairdesk.audit(staff(), **choices, only=["answer", "rates", "findings"]).to_dict()
    (justified, everything), (answer,) = content["pay"][0]["adjusted"], content["answer"]
    assert justified["gap"] == answer["unexplained_share"]
    direct = content["decomposition"][0]["direct"]["value"]
    assert everything["gap"]["value"] == pytest.approx(direct / answer["reference_level"])


def test_a_suspect_column_is_never_adjusted_for():
    assert [each["for"] for each in women(staff(), suspect=["grade"])["adjusted"]] == [["years"]]


def test_another_part_of_pay_is_adjusted_for_only_when_justified():
    frame = staff().assign(bonus=lambda frame: frame.pay // 10 + frame.index % 7)
    assert women(frame)["adjusted"][0]["for"] == ["grade", "years"]
    assert women(frame, justified=["bonus"])["adjusted"][0]["for"] == ["bonus"]


def test_a_column_that_names_the_group_leaves_the_adjusted_gap_undefined():
    frame = staff().assign(title=lambda frame: frame.sex.map({"F": "Ms", "M": "Mr"}))
    gap = women(frame, justified=["title"])["adjusted"][0]["gap"]
    assert gap["value"] is None
    assert '"title"' in gap["reason"]


def test_repeated_constant_and_blank_columns_do_not_move_the_adjusted_gap():
    frame = staff()
    frame.loc[:30, "years"] = np.nan
    padded = frame.assign(copy=frame.years, constant=1)
    plain, other = (women(each)["adjusted"][0]["gap"] for each in (frame, padded))
    # The slight ridge shares an effect between the copies, which moves the last digits.
    assert other["interval"] == pytest.approx(plain["interval"], abs=0.001)


def test_amounts_of_zero_are_adjusted_in_their_own_units():
    frame = staff()
    frame.loc[0, "pay"] = 0
    fit = smf.ols("pay ~ sex + C(grade)", frame).fit()
    expected = fit.params["sex[T.M]"] / frame.pay[frame.sex == "M"].mean()
    gap = women(frame, justified=["grade"])["adjusted"][0]["gap"]
    assert gap["value"] == pytest.approx(expected, rel=1e-4)


def test_where_lower_is_better_a_lower_amount_is_a_negative_gap():
    higher, lower = (women(staff(), better=better) for better in ("higher", "lower"))
    assert lower["mean_gap"]["value"] == -higher["mean_gap"]["value"] < 0
    assert lower["adjusted"][0]["gap"]["value"] == -higher["adjusted"][0]["gap"]["value"] < 0


def test_a_reference_amount_of_zero_has_no_share():
    frame = pd.DataFrame({"sex": list("FFFMMM"), "pay": [1, 2, 3, 0, 0, 0]})
    assert women(frame)["mean_gap"]["value"] is None


def test_a_sampled_fit_says_so(monkeypatch):
    monkeypatch.setattr(cohort, "MOST_ROWS", (1000, 1000))
    assert any("random part" in notice["message"] for notice in audit(staff(2000))["notices"])
