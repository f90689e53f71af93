import pandas as pd
import pytest

from fairdesk.engine.methods.proxies import INFLUENCE, OBSCURED
from fairdesk.ui.session import Focus
from tests.tables import HIRING, applicants, write_csv


@pytest.fixture
def page(app, tmp_path):
    app.open(write_csv(applicants(2000), tmp_path), **HIRING, only=["influence", "proxies"])
    return app.go("proxies")


def test_the_page_answers_for_each_protected_column_and_shows_a_columns_values(app, page):
    assert "No single column gives sex away" in app.text()
    app.pick("Protected column", "race")
    assert "Which columns stand in for race, and does the decision lean on them?" in app.text()
    assert "The decision leans on district" in app.text()
    assert "district in every group" in app.text()
    app.session.navigate("proxies", Focus(group=(("sex", "female"),), columns=("shift",)))
    app.wait()
    assert "stand in for sex" in app.text() and "shift in every group" in app.text()


def test_the_analyst_picks_the_model_and_the_curve(app, page):
    app.tab("Influence")
    app.pick("Model of the decision", "Decision tree")
    assert app.session.result[INFLUENCE].model == "tree"
    assert "A model (decision tree)" in app.text()
    app.pick("Column whose curve is shown", "sex and race together")
    assert page.curve.chart.lines[0].label == "sex and race together"
    assert len(page.chart.chart.bars) == 6


def test_the_obscured_table_is_saved_for_one_column_at_the_chosen_level(app, page, tmp_path):
    app.tab("Obscuring")
    app.pick("Columns to obscure", "race alone")
    app.pick("How far to obscure", "50%")
    app.answers += [tmp_path / "nowhere" / "out.csv", tmp_path / "out.csv"]
    app.click("Save the obscured table…")
    assert "does not exist" in app.text()
    app.click("Save the obscured table…")
    assert "obscured with respect to race." in app.text()

    def gap(frame):
        north = (frame.district == "north").groupby(frame.race).mean()
        return north["B"] - north["A"]

    assert gap(pd.read_csv(tmp_path / "out.csv")) == pytest.approx(
        gap(applicants(2000)) / 2, abs=0.01
    )


def test_obscuring_a_column_that_is_no_longer_protected_offers_a_way_out(app, page):
    plan = app.session.plan.with_setting(OBSCURED.name, ("race",)).with_role("race", None)
    app.session.change(plan, "change")
    app.wait()
    assert not page.is_showing_result
    app.click("Obscure every protected column")
    assert page.is_showing_result
