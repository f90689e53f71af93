import numpy as np
import pytest
from PySide6.QtCore import Qt

from fairdesk.engine.conditions import Condition
from fairdesk.ui.session import Focus
from fairdesk.ui.widgets.rows_view import RowsView
from tests.tables import HIRING, applicants, write_csv

NIGHTS = (Condition("shift", "==", "night"),)


def opened(app, frame, folder):
    app.open(write_csv(frame, folder), **HIRING, only=["findings"])
    return app.go("findings")


def hired_by(frame, chance):
    hired = np.random.default_rng(5).random(len(frame)) < chance
    return frame.assign(hired=np.where(hired, "yes", "no"))


@pytest.fixture
def nights():
    frame = applicants(2000)
    return hired_by(frame, 0.7 - 0.4 * ((frame.sex == "female") & (frame["shift"] == "night")))


def test_accepting_a_column_explains_the_gap_and_can_be_reconsidered(app, tmp_path):
    page = opened(app, applicants(3000), tmp_path)
    assert "Of women, " in app.text()
    app.qtbot.keyClick(page.list, Qt.Key.Key_Down)
    app.wait()
    assert "not been accepted as fair, chiefly district" in app.text()
    app.click("Is district a fair basis? Yes")
    assert app.session.plan.justified == ("district",)
    assert "chiefly district, accounts for" in app.text()
    app.click("Reconsider")
    app.click("Is district a fair basis? No")
    assert app.session.plan.suspect == ("district",)
    assert "You marked district as no fair basis." in app.text()


def test_a_finding_leads_to_its_rows(app, nights, tmp_path):
    page = opened(app, nights, tmp_path)
    app.click("Show the rows")
    expected = ((nights.sex == "female") & (nights["shift"] == "night")).sum()
    assert page.findChild(RowsView).model().rowCount() == expected


def test_a_finding_leads_to_its_rules_its_path_and_its_effects(app, nights, tmp_path):
    opened(app, nights, tmp_path)
    visits = []
    app.session.navigated.connect(lambda *visit: visits.append(visit))
    for link in ("Related rules", "Path in the graph", "Effects in this context"):
        app.go("findings")
        app.click(link)
    focus = Focus((("sex", "female"),), NIGHTS)
    assert visits == [("rules", focus), ("graph", focus), ("graph", focus)]
    assert app.session.plan.within == NIGHTS


def test_a_search_without_findings_opens_on_what_could_have_been_missed(app, tmp_path):
    opened(app, hired_by(applicants(), 0.5), tmp_path)
    assert "clears nobody" in app.text()
    assert "The smallest gap that would be found" in app.text()
    app.tab("Where each gap comes from")
    assert "Women | Men" in app.text()


def test_a_column_that_restates_the_decision_is_ignored_in_one_click(app, nights, tmp_path):
    band = np.where(nights.hired == "yes", "top", "low") + nights["shift"]
    opened(app, nights.assign(band=band), tmp_path)
    assert "settles the decision by itself" in app.text()
    app.click("Ignore it")
    assert "Where shift is night, " in app.text() and " of women were " in app.text()
