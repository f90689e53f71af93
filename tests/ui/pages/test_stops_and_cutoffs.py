"""The stops and scores jobs, as an analyst meets them."""

import pandas as pd
from PySide6.QtCore import Qt

from fairdesk.engine.methods.cutoffs import CUTOFFS
from fairdesk.jobs import job_named
from fairdesk.ui.pages.cutoffs import CutoffsPage
from tests.tables import write_csv


def example_file(job, folder):
    header, *rows = job_named(job).examples[0].rows()
    return write_csv(pd.DataFrame(rows, columns=header), folder)


def test_a_table_of_only_those_stopped_is_audited_against_typed_shares(app, tmp_path):
    stops = pd.DataFrame({"race": ["Black"] * 120 + ["White"] * 180, "car": ["a", "b", "c"] * 100})
    app.open(write_csv(stops, tmp_path), run=False, job="stops")
    app.go("setup")
    assert not app.session.plan.is_complete
    app.type("Per cent White", "80")
    app.type("Per cent Black", "30")
    assert "add up to 110%" in app.text()
    app.type("Per cent Black", "20")
    app.type("Who that population is", "licensed drivers")
    app.click("Add another benchmark beside it")
    app.type("Per cent Black 2", "38")
    app.click("Run")
    text = app.text()
    assert (
        "Black people are 40.0% of the 300 people in this table, against 20.0% of licensed" in text
    )
    assert "benchmark of 38.0%, about 114 would be expected. That could be chance" in text
    app.go("rates")
    assert "This needs a decision" in app.text()
    app.tour()
    assert not app.faults


def test_the_stops_job_guesses_what_was_found_and_gives_a_verdict(app, tmp_path):
    app.open(example_file("stops", tmp_path), job="stops", only=["answer", "outcome_test"])
    assert app.session.plan.actual == ("Contraband found", "no")
    app.go("answer")
    assert "evidence that Black people were searched on weaker grounds" in app.text()
    app.click("See the search and hit rates")
    assert "give each group's share of the population in Set-up" in app.text()


def test_moving_the_cut_off_moves_the_figures_and_not_the_plan(app, tmp_path):
    app.open(example_file("scores", tmp_path), job="scores", only=["answer", "rates", "cutoffs"])
    plan = app.session.plan
    assert (plan.score, plan.actual) == ("Test score", ("Did well later", "yes"))
    app.go("answer")
    assert "among people who did well," in app.text()
    app.click("Try other cut-offs")
    assert "Test score is 65 or more" in app.text()
    chart = app.window.findChild(CutoffsPage).chart
    app.qtbot.keyClick(chart, Qt.Key.Key_Left)
    app.wait()
    assert "Test score is 64 or more" in app.text()
    assert app.session.plan == plan
    app.click("Make this the cut-off in use")
    assert dict(app.session.plan.settings) == {"cutoffs.cut": 64}
    found = app.session.result[CUTOFFS]
    assert found.cuts[found.current] == 64
    app.tab("How well it predicts")
    assert "equal calibration and equal errors cannot both hold" in app.text()
