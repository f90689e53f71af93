import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.methods.pay import EXPECTED_PAY, PAY_PLANS
from fairdesk.engine.methods.pay.peers import offer_for, peers_of, profile_of
from fairdesk.engine.methods.pay.plans import QUICK_TO_AUDIT
from fairdesk.engine.plan.edits import Compute, PayFromRate
from fairdesk.engine.stats.regression import LeastSquares
from tests.firms import FIRM, firm
from tests.tables import said


def audit(frame, **more):
    return fairdesk.audit(frame, **FIRM | {"only": "pay_plans"} | more)


def plans(result):
    return {each["name"]: each for each in result.to_dict()["pay_plans"]}


def raised(frame, plan, column="pay"):
    frame = frame.astype({column: float})
    for each in plan["raises"]:
        frame.loc[each["row"] - 1, column] += each["amount"]
    return frame


@pytest.mark.parametrize("jobs", [6, 60])
def test_expected_pay_is_near_the_truth_and_its_range_covers_the_fairly_paid(jobs):
    frame, truth, fairly = firm(1500, jobs=jobs)
    result = audit(frame, only=["expected_pay", "answer"])
    found, women = result[EXPECTED_PAY], frame.sex == "F"
    assert np.abs(found.expected / truth - 1).mean() < 0.025
    assert 0.90 < ((fairly > found.low) & (fairly < found.high)).mean() < 0.98
    gap = result.to_dict()["answer"][0]["unexplained"]["value"]
    assert found.shortfall[women].mean() == pytest.approx(gap)


@pytest.mark.parametrize("people", [300, 2100])
def test_plans_only_raise_the_group_and_report_what_a_fresh_audit_finds(people):
    frame = firm(people)[0]
    for name, plan in plans(audit(frame, budget=500 * people)).items():
        assert all(e["amount"] > 0 and frame.sex[e["row"] - 1] == "F" for e in plan["raises"])
        assert plan["cost"] == pytest.approx(sum(each["amount"] for each in plan["raises"]))
        fresh = audit(raised(frame, plan), only="answer").to_dict()["answer"][0]["unexplained"]
        near = 0.005 * frame.pay.mean() if name == "budget" and people > QUICK_TO_AUDIT else 1e-6
        assert plan["unexplained_after"]["value"] == pytest.approx(fresh["value"], abs=near)


def test_a_budget_goes_to_the_largest_shortfalls_under_the_cap_and_spares_those_left_out():
    frame = firm(300)[0]
    shortfall = audit(frame)[EXPECTED_PAY].shortfall * (frame.sex == "F")
    first, *rest = np.argsort(-shortfall.to_numpy()) + 1
    terms = {"budget": 20_000, "not_raised": {first: "Leaving"}, "settings": {"pay.cap": 5}}
    found = plans(audit(frame, **terms))
    assert found["budget"]["cost"] == pytest.approx(20_000)
    assert {e["row"] for e in found["budget"]["raises"]} == set(rest[: found["budget"]["raised"]])
    for each in (each for plan in found.values() for each in plan["raises"]):
        assert each["row"] != first and each["amount"] <= 0.050001 * frame.pay[each["row"] - 1]


def test_in_a_large_firm_a_change_of_budget_fits_nothing_and_lies_on_the_curve(monkeypatch):
    first = audit(firm(2100)[0])
    auditor = Auditor(first.study.table)
    curve = auditor.run(first.plan)[PAY_PLANS].curve
    monkeypatch.setattr(LeastSquares, "__init__", None)
    plan = auditor.run(first.plan.with_setting("pay.budget", 77_000))[PAY_PLANS].plans[2]
    assert curve.at(77_000) == pytest.approx((plan.raised, plan.cost, plan.after[0].gap.value))


def test_hourly_and_salaried_staff_are_audited_together_and_costed_at_their_hours():
    frame = firm(300)[0]
    hours = np.resize([40, 20, 30], 300)
    hourly = np.arange(300) % 2 == 0
    mixed = frame.drop(columns="pay").assign(
        hours=hours,
        salary=(frame.pay * hours / 40).mask(hourly),
        wage=(frame.pay / 2080).where(hourly),
    )
    edits = [
        PayFromRate("paid", "wage", 2080, "hours", 40, "salary"),
        Compute("pay", "fte", ("paid", "hours"), 40),
    ]
    result = audit(mixed, edits=edits, settings={"pay.period": "year"})
    assert result[EXPECTED_PAY].pay == pytest.approx(frame.pay)
    even = plans(result)["even"]
    cost = sum(each["amount"] * hours[each["row"] - 1] / 40 for each in even["raises"])
    assert even["cost"] == even["cost_per_year"] == pytest.approx(cost)


def test_the_plan_by_category_brings_each_that_reaches_the_mark_to_the_target():
    frame = firm(300)[0]
    settings = {"layouts.category": "job", "pay.category_gap": 2}
    plan = plans(audit(frame, settings=settings))["categories"]

    def gaps(table):
        means = table.groupby(["job", "sex"]).pay.mean().unstack()
        return (1 - means.F / means.M).abs()

    before, after = gaps(frame), gaps(raised(frame, plan))
    assert plan["categories_marked"] == [(before >= 0.05).sum(), 0] != [0, 0]
    assert after.to_numpy() == pytest.approx(before.mask(before >= 0.05, 0.02).to_numpy())


def test_an_offer_is_judged_as_an_employee_would_be():
    result = audit(firm(600)[0], only="expected_pay")
    study, found = result.study, result[EXPECTED_PAY]
    profile = profile_of(study, found, 7)
    assert offer_for(study, found, profile).expected == pytest.approx(found.expected[7])
    assert 7 not in peers_of(study, found, 7)
    low, high = (offer_for(study, found, {**profile, "grade": g}).expected for g in (2.0, 3.0))
    assert high / low == pytest.approx(np.exp(0.18), rel=0.04)
    assert offer_for(study, found, {**profile, "service": 99.0}).beyond == ("service",)


def test_awkward_payrolls_get_a_plain_message_and_keep_everyone():
    frame = firm(200)[0]
    women = frame.index[frame.sex == "F"]
    frame.loc[women[:2], "pay"] = [0, -50]
    frame.loc[women[2:8], "job"] = "nurse"
    result = audit(frame)
    assert "zero or negative" in said(result) and "held by one group only" in said(result)
    assert len(result.to_dict()["expected_pay"]) == 200
    assert not {e["row"] - 1 for e in plans(result)["even"]["raises"]} & set(women[:2])
    assert "fewer than 50 people" in said(audit(firm(20)[0], justified="grade"))
    idle = frame.assign(hours=[0] + [40, 20] * 99 + [40])
    result = audit(idle, edits=[Compute("full", "fte", ("pay", "hours"), 40)], decision="full")
    assert 'missing where "hours" is 0' in said(result) and result.study.people == 199


def test_the_even_plan_closes_the_gap_at_harris_bank(data):
    frame = pd.read_csv(data / "harris_bank.csv")
    choices = {"decision": "Bsal", "protected": "Sex", "reference": {"Sex": "Male"}}
    choices["justified"] = ["Senior", "Age", "Educ", "Exper"]
    even = plans(audit(frame, **choices))["even"]
    assert even["raised"] == 61 and 37_000 < even["cost"] < 50_000
    fresh = audit(raised(frame, even, "Bsal").round(2), **choices, only="answer")
    assert abs(fresh.to_dict()["answer"][0]["unexplained_share"]["value"]) < 0.005
