import re
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.ui.pages.effects import Subpopulations
from fairdesk.ui.session import Focus
from tests.engine.methods.effects.audits import CHOICES, admissions
from tests.tables import HIRING, applicants, write_csv


@pytest.fixture
def source(tmp_path):
    return write_csv(admissions("III"), tmp_path, "admissions.csv")


@pytest.fixture
def page(app, source):
    app.open(source, **CHOICES, only=["effects"])
    return app.go("graph")


def test_the_page_opens_on_the_paths_which_follow_a_role(app, page):
    text = app.text()
    assert text.index("Direct · Through no other column") < text.index(
        "Not reviewed · Through dept"
    )
    assert "Could be chance: −1.0 points" in text and "Is dept a fair basis" in text
    app.pick("Role of dept", "suspect")
    assert "Suspect · Through dept" in app.text()
    app.pick("Role of dept", "accepted")
    assert "Accepted · Through dept" in app.text() and "Worse off by" in app.text()
    assert "no indirect effect to measure" in app.text()


def test_a_path_links_to_its_rules_and_its_finding(app, page, monkeypatch):
    asked = []
    monkeypatch.setattr(app.session, "navigate", lambda *link: asked.append(link))
    app.pick("Role of dept", "suspect")
    for link in app.visible(QPushButton, page):
        if link.text() in ("Rules that use it", "The finding"):
            app.qtbot.mouseClick(link, Qt.MouseButton.LeftButton)
    women = (("sex", "f"),)
    assert set(asked) == {
        ("rules", Focus(women, (), ("sex",))),
        ("findings", Focus(women)),
        ("rules", Focus(women, (), ("dept",))),
        ("findings", Focus(women, (), ("dept",))),
    }


def test_the_plain_statement_leads_and_the_tests_follow_tau(app, page):
    app.click("Who is compared")
    assert "could be chance" in app.text() and "Definition 1" not in app.text()
    assert "1,000 of the 1,000 women could be compared" in app.text()
    app.click("Every subpopulation, and the formal tests")
    assert "No, in 1 of 2. This is the strict test (Definition 1)" in app.text()
    app.type("Smallest gap that counts (tau)", "0.1")
    assert "No, in 0 of 2" in app.text()


def test_the_analyst_changes_the_context_to_look_within(app, page):
    within = (Condition("dept", "==", "biology"),)
    app.session.change(replace(app.session.plan, within=within, only=()), "look within")
    app.wait()
    app.tab("In this context")
    app.pick("Look within: column", "dept")
    assert "worse off than men by 9.0 points" in app.text()
    app.pick("Look within: value", "maths")
    app.click("Add", page)
    assert "Nobody meets all the conditions" in app.text()
    app.click("Remove dept is biology", page)
    assert "better off than men by 11.0 points" in app.text()


def test_a_findings_context_opens_the_group_level(app, page):
    within = (Condition("dept", "==", "biology"),)
    app.session.change(replace(app.session.plan, within=within, only=()), "look within")
    app.session.navigate("graph", Focus((("sex", "f"),), within))
    app.wait()
    assert "worse off than men by 9.0 points" in app.text()


def test_any_set_lists_its_subpopulations_and_can_replace_q(app, page):
    app.tab("Block sets")
    app.click("Every subpopulation, and the formal tests")
    [panel] = app.visible(Subpopulations)
    assert re.search(r"dept: biology \| 9.0 points.* \| 200 \| 800", app.text(panel))
    app.click("Try your own set, or compare two")
    app.tick("Test any set", "dept")
    assert re.search(r"everyone \| 10.4 points.* \| 1,000 \| 1,000", app.text(panel))
    app.click("Use this set for the direct gap and the repair")
    assert "are not a block set" in app.text(page)
    app.click("Go back to the graph's own set")
    assert app.session.plan.settings == ()


def test_the_paths_say_that_the_answers_gap_is_the_one_to_quote(app, tmp_path):
    app.open(write_csv(applicants(1500), tmp_path), **HIRING, only=["answer", "effects"])
    app.go("graph")
    app.pick("Group compared", "race: B against A")
    gap = app.session.result[ANSWER].of((("race", "B"),)).unexplained.value
    assert f"to quote is the Answer's unexplained gap: {100 * gap:.1f} points" in app.text()
    assert "district and grade, which you have not accepted" in app.text()
