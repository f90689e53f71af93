"""A known layout makes the choices that the analyst has not, and no others."""

import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.codec import decode, encode
from fairdesk.engine.plan import Plan
from fairdesk.jobs import job_named
from fairdesk.jobs.layouts import filters_of, layout_of, layouts, with_decision
from fairdesk.report.sections.answer import story

RACE = "Race and ethnicity"


def mortgages(rows=400, **columns):
    rng = np.random.default_rng(3)
    action = rng.choice([1, 1, 1, 2, 3, 3, 4, 6], rows)
    made = {
        "lei": rng.choice(["A", "B"], rows),
        "action_taken": action,
        "loan_purpose": rng.choice([1, 31], rows),
        "lien_status": rng.choice([1, 2], rows),
        "derived_race": rng.choice(["White", "Asian", "Race Not Available"], rows),
        "derived_ethnicity": rng.choice(["Hispanic or Latino", "Not Hispanic or Latino"], rows),
        "debt_to_income_ratio": rng.choice(["<20%", "41", "50%-60%", "Exempt", "NA"], rows),
        "income": rng.choice([40, 75, 1111], rows),
        "open-end_line_of_credit": rng.choice([1, 2, 1111], rows),
        "rate_spread": np.where(action <= 2, rng.normal(0.3, 1, rows).round(2).astype(str), "NA"),
        "denial_reason-1": np.where(action == 3, 1, 10),
    }
    return pd.DataFrame(made | columns)


def audited(table, **choices):
    return fairdesk.audit(table, **{"job": "lending", "only": "rates", **choices})


def test_every_layout_belongs_to_a_job():
    assert [job_named(each.job).name for each in layouts()].count("lending") == 1


@pytest.mark.parametrize("spell", [str, lambda name: name.replace("-", "_"), str.upper])
def test_headers_are_recognised_however_they_are_spelled(spell):
    plan = audited(mortgages().rename(columns=spell)).plan
    assert plan.favourable == ("Loan originated", "Approved but not accepted")
    assert plan.leave_out == ("Withdrawn", "Purchased loan")
    assert spell("denial_reason-1") in plan.later
    assert spell("open-end_line_of_credit") in plan.justified
    assert (plan.reference, plan.by) == (((RACE, "White"),), (spell("lei"),))


def test_codes_and_bands_are_read_but_a_real_amount_is_no_code():
    table = audited(mortgages()).study.table
    assert list(table.column("debt_to_income_ratio").numbers) == [15, 41, 55]
    assert list(table.column("income").numbers) == [40, 75, 1111]
    assert table.column("open-end_line_of_credit").labels == ("Closed-end loan", "Line of credit")


def test_the_analyst_s_choices_stand_and_may_name_codes():
    table = mortgages()
    choices = {"protected": "derived_race", "justified": "income", "favourable": 1}
    result = audited(table, where={"loan_purpose": 31}, leave_out=[2, 4, 6], **choices)
    assert (result.plan.protected, result.plan.justified) == (("derived_race",), ("income",))
    assert result.study.people == len(table.query("loan_purpose == 31 and action_taken in (1, 3)"))


def test_a_price_is_audited_among_the_loans_made_and_the_way_back_is_whole():
    table = mortgages()
    priced, denied = audited(table, decision="rate_spread"), audited(table)
    assert (priced.plan.better, priced.study.people) == ("lower", (table.action_taken == 1).sum())
    typed = denied.study.table
    layout = layout_of(typed)
    there = with_decision(typed, denied.plan, layout, layout.decisions[1])
    assert (there.where, there.better) == (priced.plan.where, "lower")
    back = with_decision(typed, there, layout, layout.decisions[0])
    fields = ("decision", "favourable", "leave_out", "where", "justified", "reporting")
    assert back.narrowed(fields) == denied.plan.narrowed(fields)
    assert set(back.later) == set(denied.plan.later)
    assert list(filters_of(typed, layout)) == ["First liens", "Home purchases"]


def test_the_real_file_needs_no_option(data):
    result = fairdesk.audit(data / "hmda_2024_one_lender.csv", job="lending")
    study = result.study
    expected = {
        "Hispanic or Latino": (74, 191),
        "White": (64, 257),
        "Black or African American": (18, 64),
    }
    assert study.people == 1239 and len(result.notices) <= 5
    for label, counts in expected.items():
        own = study.mask(group=((RACE, label),))
        assert (study.counts @ (own & ~study.outcome.favourable), study.counts @ own) == counts


@pytest.mark.parametrize(
    ("columns", "lacks"),
    [({}, True), ({"applicant_credit_score_type": 1}, True), ({"Credit score": 700}, False)],
)
def test_the_answer_says_that_there_is_no_credit_score_until_there_is(columns, lacks):
    told = story(audited(mortgages(**columns), only="answer"))
    assert ("The file has no credit score" in repr(told.top)) == lacks


def test_with_nothing_to_allow_for_the_odds_ratio_is_that_of_the_counts_of_denials():
    rows = [("A", "no", 20), ("A", "yes", 80), ("B", "no", 40), ("B", "yes", 60)]
    table = pd.DataFrame(rows, columns=["race", "approved", "n"])
    choices = {"decision": "approved", "protected": "race", "reference": {"race": "A"}}
    (odds,) = audited(table, count="n", only="odds", **choices).to_dict()["odds"]
    assert odds["ratio"]["value"] == pytest.approx(40.5 / 60.5 / (20.5 / 80.5), rel=1e-4)


def test_a_project_keeps_the_layout_s_choices():
    plan = audited(mortgages()).plan
    assert decode(Plan, encode(plan)) == plan


def test_a_rate_in_percentage_points_is_not_also_given_in_per_cent():
    table = mortgages(interest_rate=np.linspace(5, 8, 400).round(2))
    lead = story(audited(table, decision="interest_rate", only="answer")).top[0].blocks[0]
    assert "percentage points" in lead.text and "%" not in lead.text


def test_a_price_sentence_names_its_loans_plainly_and_does_not_repeat_its_unit():
    table = mortgages(interest_rate=np.linspace(5, 8, 400).round(2))
    text = story(audited(table, decision="interest_rate", only="answer")).quote.text
    assert "(loans made only), average interest rate" in text and " where " not in text
    assert text.split(". ")[0].count("percentage points") == 1


def test_the_opening_chart_counts_the_rows_with_neither_outcome():
    result = audited(mortgages(), only="answer")
    rows = result.study.ledger.read - result.study.ledger.used
    note = story(result).quote.chart.note
    assert rows and f"{rows} rows were left out as neither approved nor denied." in note
