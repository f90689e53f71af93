"""The choices that can reverse an answer, and the guesses at them."""

import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk import InputError
from tests.tables import HIRING, applicants, said

N = 900


def audit(frame, **choices):
    return fairdesk.audit(frame, **{**HIRING, "only": "rates", **choices})


def guessed(frame, **choices):
    return audit(frame, job="other", **choices).plan


@pytest.fixture
def frame():
    return applicants(N)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def test_outcomes_that_are_left_out_are_counted_by_group(frame):
    frame.loc[:59, "hired"] = "withdrew"
    result = audit(frame, leave_out="Withdrew").to_dict()
    [entry] = result["rows"]["left_out"]
    assert (entry["count"], result["rows"]["used"]) == (60, N - 60)
    by_sex = {e["group"]["sex"]: e["count"] for e in entry["by_group"] if "sex" in e["group"]}
    assert by_sex == frame[:60].sex.value_counts().to_dict()
    assert result["rates"] == audit(frame[60:]).to_dict()["rates"]


def test_a_withdrawal_is_left_out_by_a_job_and_is_a_notice_without(frame):
    frame.loc[:59, "hired"] = "Withdrawn by applicant"
    assert guessed(frame).leave_out == ("Withdrawn by applicant",)
    assert audit(frame, job="other", leave_out=[]).study.people == N
    plain = audit(frame)
    assert plain.study.people == N
    assert "--leave-out" in said(plain)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"leave_out": "yes"}, "both a good outcome and left out"),
        ({"leave_out": "maybe"}, 'no value "maybe"'),
        ({"later": "grade", "justified": "grade"}, "cannot be both"),
        ({"copies": "nope"}, 'no column "nope"'),
        ({"job": "hirin"}, 'no job "hirin".*hiring'),
    ],
)
def test_a_bad_choice_is_refused_by_name(frame, choices, message):
    with pytest.raises(InputError, match=message):
        audit(frame, **choices)


@pytest.mark.parametrize("choice", ["later", "copies"])
def test_a_later_column_or_a_copy_takes_no_part(frame, choice):
    full, without = (
        audit(each, only=["findings", "rates"], **more).to_dict() | {"notices": []}
        for each, more in ((frame, {choice: "grade"}), (frame.drop(columns="grade"), {}))
    )
    assert full == without


def test_columns_that_follow_the_decision_are_guessed_with_reasons(frame, rng):
    hired = frame.hired == "yes"
    frame["desk"] = np.where(hired, rng.integers(1, 9, N), np.nan)
    frame["RejectionReason"] = rng.choice(["a", "b"], N)
    frame["final status"] = np.where(hired, rng.choice(["c", "d"], N), "e")
    frame["rearrested"] = rng.integers(0, 2, N)
    frame["new charge"] = np.where(frame.rearrested, rng.choice(["f", "g"], N), None)
    reasons = audit(frame).study.guesses.later
    assert set(reasons) == {"desk", "RejectionReason", "final status", "rearrested", "new charge"}
    assert reasons["desk"] == "it is filled in only where the outcome was good"
    assert set(guessed(frame).later) == set(reasons)
    assert "desk" not in guessed(frame, keep="desk").later
    plain = audit(frame)
    assert plain.plan.later == ()
    assert sum("--later" in notice.message for notice in plain.notices) == 1


def test_the_test_in_question_a_requirement_and_a_proxy_stay(frame, rng):
    frame["exam"] = rng.integers(40, 100, N)
    frame["hired"] = np.where(frame.exam >= 70, "yes", "no")
    frame["licence"] = np.where(frame.hired == "yes", "yes", rng.choice(["yes", "no"], N))
    frame["prior recidivism"] = rng.integers(0, 2, N)
    frame["referee"] = rng.choice(["a", "b", None], N)
    frame["district"] = frame.race + rng.integers(0, 30, N).astype(str)
    frame["officer race"] = rng.choice(["black", "white"], N)
    plan = guessed(frame)
    assert (plan.later, plan.copies, plan.cluster) == ((), (), None)


@pytest.mark.parametrize(
    ("decision", "other", "factor", "is_later"),
    [
        ("begsal", "salnow", 1.5, True),
        ("Wage 2019", "Wage 2023", 1.2, True),
        ("Salary", "Salary 2019", 0.8, False),
        ("Starting pay", "Previous pay", 1.2, False),
        ("Salary", "Bonus", 0.1, False),
    ],
)
def test_only_a_later_measure_of_the_same_pay_is_later(rng, decision, other, factor, is_later):
    pay = rng.normal(5000, 500, 200).round(-1)
    more = (pay * factor + rng.normal(0, 50, 200)).round(-1)
    frame = pd.DataFrame({"sex": rng.choice(["F", "M"], 200), decision: pay, other: more})
    plan = fairdesk.audit(frame, job="pay", decision=decision, protected="sex", only="rates").plan
    assert (plan.better, plan.later) == ("higher", (other,) if is_later else ())


def test_copies_of_a_protected_column_are_guessed(frame, rng):
    frame["age"] = rng.integers(20, 60, N)
    frame["generation"] = np.where(frame.age > 35, "X", "Y")
    frame["v7"] = frame.sex.map({"female": 2, "male": 1})
    frame["applicant_race-2"] = rng.choice(["a", "b"], N)
    plan = guessed(frame, protected=["sex", "race", "age"])
    assert set(plan.copies) == {"generation", "v7", "applicant_race-2"}


@pytest.mark.parametrize(
    ("name", "values", "reference"),
    [
        ("sex", ["Female", "Female", "Male"], "Male"),
        ("race", ["Black", "Black", "Non-Hispanic White", "White Hispanic"], "Non-Hispanic White"),
        ("ethnicity", ["Hispanic", "Hispanic", "Not Hispanic"], "Not Hispanic"),
        ("female", [1, 1, 0], "0"),
        ("age", list(range(35, 65)), "under 40"),
        ("caste", ["A", "B", "B", "Unknown", "Unknown", "Unknown"], "B"),
    ],
)
def test_a_job_fixes_the_reference_whatever_the_outcome(frame, name, values, reference):
    frame = frame[["hired"]].assign(**{name: np.resize(values, N)})
    for good in ("yes", "no"):
        plan = guessed(frame, protected=name, favourable=good)
        assert plan.reference == ((name, reference),)


def test_without_a_job_the_reference_follows_the_outcome_and_a_notice_says_so(frame):
    assert audit(frame).plan.reference == ()
    assert "can change when the outcome does" in said(audit(frame))
    assert "can change when the outcome does" not in said(audit(frame, job="other"))


@pytest.mark.parametrize(
    ("job", "name", "values", "good"),
    [
        ("layoffs", "Selected", ["Yes", "No"], ("No",)),
        ("hiring", "Selected", ["Yes", "No"], ("Yes",)),
        ("other", "denied", [0, 1], ("0",)),
        ("hiring", "Stage", ["Offered", "Hired", "Not hired"], ("Hired",)),
        ("other", "Status", ["Active", "Laid off"], ("Active",)),
    ],
)
def test_a_job_guesses_the_good_outcome(frame, job, name, values, good):
    frame = frame[["sex"]].assign(**{name: np.resize(values, N)})
    result = fairdesk.audit(frame, job=job, decision=name, protected="sex", only="rates")
    assert result.plan.favourable == good
    assert "good outcome" in said(result)


def test_where_nothing_says_what_is_good_a_job_asks(frame):
    with pytest.raises(InputError, match="Say what a good outcome is"):
        fairdesk.audit(frame.assign(x=["p", "q"] * 450), job="other", decision="x", protected="sex")


def test_an_identifier_within_which_the_groups_never_change_is_the_person(frame, rng):
    panel = frame.assign(nr=rng.choice(10**5, N, replace=False)).loc[np.repeat(range(200), 4)]
    assert audit(panel, job="other").study.cluster == "nr"
    assert audit(panel, job="other", cluster="").study.cluster is None
    assert "--cluster nr" in said(audit(panel))
    assert guessed(panel.assign(nr=rng.permutation(panel.nr))).cluster is None


def test_a_weight_is_offered_and_never_assumed(frame, rng):
    result = audit(frame.assign(weight=rng.uniform(50, 90, N)), job="other")
    assert result.plan.weight is None
    assert "--weight weight" in said(result)


def test_hispanic_overrides_race_when_they_are_combined():
    frame = pd.DataFrame(
        [
            ("White", "Hispanic or Latino", "Hispanic or Latino"),
            (None, "Hispanic or Latino", "Hispanic or Latino"),
            ("White", "Not Hispanic or Latino", "White"),
            ("Black", None, ""),
            (None, "Not Hispanic or Latino", ""),
        ]
        * 6,
        columns=["race", "ethnicity", "expected"],
    ).assign(hired=["yes", "no"] * 15)
    edit = fairdesk.RaceAndEthnicity("group", ("race", "ethnicity"))
    study = audit(frame.drop(columns="expected"), edits=[edit], protected="group").study
    made = study.table.column("group")
    assert [made.text(code) for code in made.codes] == list(frame.expected)
    assert study.ordinary == ()
    with pytest.raises(InputError, match="who is Hispanic"):
        audit(frame, edits=[fairdesk.RaceAndEthnicity("group", ("ethnicity", "race"))])
