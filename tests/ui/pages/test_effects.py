from dataclasses import replace

import pytest

from fairdesk.engine.conditions import Condition
from fairdesk.ui.pages.effects import EffectsPanel, Subpopulations
from tests.engine.methods.effects.audits import CHOICES, admissions
from tests.tables import write_csv


@pytest.fixture
def source(tmp_path):
    return write_csv(admissions("III"), tmp_path, "admissions.csv")


@pytest.fixture
def page(app, source):
    app.open(source, **CHOICES, only=["effects"])
    return app.go("graph")


def show_kind(app, page, place):
    panel = page.findChild(EffectsPanel)
    panel.kinds.setCurrentIndex(place)
    app.wait()
    return panel


def test_the_interval_leads_and_the_tests_follow_tau(app, page):
    panel = show_kind(app, page, 0)
    text = app.text(panel)
    assert text.index("no direct gap is established") < text.index("Definition 1")
    assert "finds one in 1 of 2" in text
    app.type("Smallest gap that counts (tau)", "0.1")
    assert "finds one in 0 of 2" in app.text(panel)


def test_the_indirect_effect_lights_its_paths_and_follows_a_role(app, page):
    lit = []
    page.findChild(EffectsPanel).paths_lit.connect(lit.append)
    panel = show_kind(app, page, 1)
    assert lit[-1] == (("sex", "dept", "ok"),)
    assert "Is dept a fair basis" in app.text(panel)
    app.pick("Role of dept", "justified")
    assert "no indirect effect to measure" in app.text(panel)
    assert lit[-1] == ()


def test_the_analyst_picks_a_group_to_look_within(app, page):
    panel = show_kind(app, page, 2)
    app.pick("Look within: column", "dept")
    app.pick("Look within: value", "biology")
    app.click("Add", panel)
    assert "worse off by 9.0 points" in app.text(panel)
    app.pick("Look within: value", "maths")
    app.click("Add", panel)
    assert "Nobody meets all the conditions" in app.text(panel)
    app.click("Remove dept is biology", panel)
    assert "better off by 11.0 points" in app.text(panel)


def test_a_findings_context_opens_the_group_level(app, page):
    within = (Condition("dept", "==", "biology"),)
    app.session.change(replace(app.session.plan, within=within, only=()), "look within")
    app.wait()
    assert "worse off by 9.0 points" in app.text(page.findChild(EffectsPanel))


def test_any_set_lists_its_subpopulations_and_can_replace_q(app, page):
    app.tab("Block sets")
    [panel] = app.visible(Subpopulations)
    assert "biology | 9.0 points | 200 | 800" in app.text(panel)
    panel.show_block_set("sex", "f", ())
    app.wait()
    assert "everyone | 10.4 points | 1,000 | 1,000" in app.text(panel)
    app.click("Use this set in place of Q", panel)
    app.tab("Effects")
    assert "are not a block set" in app.text(page)
    app.click("Use Q again")
    assert app.session.plan.settings == ()
