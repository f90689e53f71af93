import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.methods.pay.logib import verdict
from fairdesk.engine.plan.edits import Compute

PAY = {"decision": "salary", "better": "higher", "protected": "sex"}


@pytest.mark.parametrize("file", ["logib_example.csv", "files/logib_pay_sheet.xlsx"])
def test_logib_sets_itself_up_and_gives_the_reference_figures(data, file):
    choices = {"job": "pay", "only": ["logib", "pay_plans"], "settings": {"pay.model": "logib"}}
    found = fairdesk.audit(data / file, **choices).to_dict()
    logib, (even, expected, _) = found["logib"], found["pay_plans"]
    assert [logib[key] for key in ("used", "women", "degrees_of_freedom")] == [280, 52, 267]
    figures = [logib[key] for key in ("coefficient", "standard_error", "gap")]
    assert figures == pytest.approx([-0.0264626, 0.0033391, -0.026121], abs=1e-7)
    assert logib["verdict"] == "above the target"
    assert [(p["raised"], round(p["cost"])) for p in (even, expected)] == [(52, 8277), (50, 8246)]
    after = [plan["logib_after"]["coefficient"] for plan in (even, expected)]
    assert after == pytest.approx([0, 0.0003], abs=1e-5)


def test_logib_takes_years_of_birth_once_it_has_the_reference_year(data):
    frame = pd.read_csv(data / "logib_example.csv")
    frame["age"] = 2024 - frame.age

    def logib(**settings):
        return fairdesk.audit(frame, job="pay", only="logib", settings=settings).to_dict()["logib"]

    assert "Reference year" in logib()["reason"]
    assert logib(**{"logib.year": 2024})["gap"] == pytest.approx(-0.026121, abs=1e-6)


def test_logib_cuts_the_gap_to_three_decimals_before_it_judges():
    assert verdict(-0.0259, True) == "within the target"
    assert verdict(0.0509, True) == "above the target"
    assert verdict(-0.051, True) == "above the limit"
    assert verdict(-0.2, False) == "no gender effect"


def test_uk_figures_keep_people_on_leave_for_bonuses_only_and_never_scale_a_bonus():
    rows = [
        ("F", 20_800, 20, 500, "no"),
        ("F", 52_000, 40, 0, "no"),
        ("F", None, 40, 1500, "yes"),
        ("M", 62_400, 40, 4000, "no"),
        ("M", 83_200, 40, 0, "no"),
    ]
    frame = pd.DataFrame(rows, columns=["sex", "salary", "hours", "bonus", "leave"])
    settings = {"uk.bonus": "bonus", "uk.leave": "leave", "pay.period": "year"}
    found = fairdesk.audit(frame, **PAY, only="uk_pay_gap", settings=settings).to_dict()
    uk = found["uk_pay_gap"]
    assert [uk["mean_hourly"][sex] for sex in ("women", "men")] == pytest.approx([22.5, 35])
    assert uk["mean_bonus"]["gap"]["value"] == pytest.approx(0.75)
    assert uk["paid_bonus"] == pytest.approx({"women": 2 / 3, "men": 0.5})
    assert [each["women"] for each in uk["quartiles"]] == [1, 1, 0, 0]
    assert uk["left_out"]["on_leave"] == 1


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"decision": "rate", "edits": [Compute("rate", "ratio", ("salary", "hours"))]},
        {"decision": "hourly_wage"},
    ],
)
def test_a_bonus_is_spread_over_the_hours_before_it_joins_hourly_pay(how):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"sex": ["F", "M"] * 30, "hours": rng.choice([1040, 2080], 60)})
    frame["hourly_wage"], frame["bonus"] = rng.integers(20, 30, 60), rng.integers(0, 4, 60) * 900
    frame["salary"] = frame.hourly_wage * frame.hours
    choices = PAY | how | {"only": "pay_transparency"}
    found = fairdesk.audit(frame, **choices, settings={"layouts.variable_pay": "bonus"})
    mean, paid = found.to_dict()["pay_transparency"]["mean"], frame.salary + frame.bonus
    assert mean["hourly"]["women"] == pytest.approx((paid / frame.hours)[::2].mean())
    assert mean["annual"]["men"] == pytest.approx(paid[1::2].mean())
