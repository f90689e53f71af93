"""The mortgage file in Set-up and on the Answer, and the Places page."""

from PySide6.QtWidgets import QCheckBox

from fairdesk.engine.methods.rates import RATES
from fairdesk.ui.pages import places
from fairdesk.ui.pages.places import NAME_THEM
from tests.jobs.test_layouts import mortgages
from tests.report.test_unnamed_places import STOPS, stops
from tests.tables import write_csv

LENDING = {"job": "lending", "only": ["odds", "breakdown"]}


def test_a_filter_leaves_the_rows_that_it_promised(app, tmp_path):
    table = mortgages()
    app.open(write_csv(table, tmp_path), **LENDING)
    app.go("setup")
    assert "This is the US mortgage file" in app.text()
    first = table.query("action_taken <= 3 and lien_status == 1")
    app.click(f"First liens: leaves {len(first)} rows")
    assert app.session.result.study.people == len(first)
    both = (first.loan_purpose == 1).sum()
    assert app.named("Home purchases", QCheckBox).text().endswith(f"leaves {both} rows")


def test_prices_are_a_click_away_and_so_are_the_denials_again(app, tmp_path):
    table = mortgages()
    app.open(write_csv(table, tmp_path), **LENDING)
    app.go("answer")
    assert "no credit score" in app.text() and "the adjusted odds ratio" in app.text()
    app.click("Audit prices, or one kind of loan")
    app.click("Price: the rate spread of the loans made")
    app.click("Run")
    assert app.session.result.study.people == (table.action_taken == 1).sum()
    assert "Average rate spread" in app.text() and "odds ratio" not in app.text()
    app.go("setup")
    app.click("Who is denied")
    assert app.session.result.study.people == (table.action_taken <= 3).sum()


def test_places_names_an_officer_and_asks_before_a_report_does(app, tmp_path):
    app.open(write_csv(stops(), tmp_path), **STOPS, only=["breakdown"])
    app.go("answer")
    app.click("See it by officer")
    assert app.window.current_key == "places" and "Quill" in app.text()
    app.click(NAME_THEM)
    assert app.session.plan.reporting.name_places


def test_opened_for_another_job_the_file_is_offered_its_own(app, tmp_path):
    app.open(write_csv(mortgages(), tmp_path), run=False, job="other")
    app.go("setup")
    app.click("Use the Lending job")
    plan = app.session.plan
    assert plan.favourable == ("Loan originated", "Approved but not accepted")
    assert plan.protected == ("Race and ethnicity",) and not app.session.problem
    assert "This is the US mortgage file" in app.text() and "This looks like" not in app.text()


def test_places_follows_the_answers_group_when_a_late_stage_changes_it(app, tmp_path, monkeypatch):
    frame = stops()
    frame["sex"] = ["F" if row % 2 else "M" for row in range(len(frame))]
    choices = STOPS | {"protected": ["race", "sex"], "reference": {"sex": "M"}}
    app.open(write_csv(frame, tmp_path), **choices, only=["breakdown", "rates"])
    women = (("sex", "F"),)
    monkeypatch.setattr(places, "lead_group", lambda result: women if result.get(RATES) else ())
    finish = app.withhold(RATES)
    app.go("places")
    assert app.named("Group to break down").value != women
    finish()
    assert app.named("Group to break down").value == women
