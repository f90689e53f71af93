"""Start and Set-up, as a newcomer works them."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

import fairdesk
from fairdesk.jobs import JOBS
from tests.tables import HIRING, applicants, write_csv

ROLES = "The roles of the columns"


@pytest.fixture
def file(tmp_path):
    frame, rng = applicants(), np.random.default_rng(0)
    frame.loc[:39, "hired"] = "withdrew"
    frame["desk"] = np.where(frame.hired == "yes", rng.integers(1, 9, len(frame)), np.nan)
    frame["ethnicity"] = rng.choice(["Hispanic", "Not Hispanic"], len(frame))
    frame["stayed"] = rng.choice(["yes", "no"], len(frame))
    frame["survey weight"] = rng.uniform(1, 3, len(frame)).round(2)
    return write_csv(frame, tmp_path)


@pytest.fixture
def started(app, file):
    app.click("Hiring and promotion")
    app.answers.append(file)
    app.click("Open a file…")
    return app


def click_cell(app, name, place):
    roles = app.window.page("setup").part("roles.RolesTable")
    app.click_item(roles.view, roles.view.model().index(roles.line_of(name), place))


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.name)
def test_each_job_offers_its_example_and_asks_its_own_questions(app, job):
    app.click(job.title)
    app.click(job.examples[0].title)
    assert app.session.plan.job == job.name
    assert all(ask.title in app.text() for ask in job.asks)
    assert app.window.page("setup").run_button.isEnabled()


def test_a_file_opens_with_its_guesses_and_their_reasons(started):
    plan = started.session.plan
    assert (plan.decision, plan.favourable, plan.leave_out) == ("hired", ("yes",), ("withdrew",))
    assert (dict(plan.reference)["sex"], plan.later) == ("male", ("desk",))
    assert '"desk": it is filled in only where the outcome was good.' in started.text()
    assert not started.window.documents.unsaved


def test_the_reference_stays_when_the_outcome_changes_and_undo_takes_guesses_back(started):
    before = started.session.plan
    started.pick("The decision", "grade")
    assert (started.session.plan.later, started.session.plan.leave_out) == ((), ())
    started.pick("The decision", "hired")
    assert started.session.plan == before
    started.tick("Good outcomes", "yes", "no")
    assert started.session.plan.favourable == ("no",)
    assert started.session.plan.reference == before.reference
    for _ in range(4):
        started.session.undo_stack.undo()
    started.wait()
    assert started.session.plan == before


def test_a_guess_that_is_turned_down_stays_down_even_in_a_saved_project(started, tmp_path):
    started.tick("Set after the decision", "desk")
    started.tick("Protected columns", "stayed")
    assert started.session.plan.later == ()
    started.tick("Neither good nor bad", "withdrew")
    assert started.text().count("no decision may have been reached") == 1
    started.answers.append(tmp_path / "audit.fairdesk")
    started.press("Ctrl+S")
    again = fairdesk.audit(tmp_path / "audit.fairdesk", only="rates").plan
    assert (again.job, again.later, again.leave_out) == ("hiring", (), ())
    started.click("Leave out")
    assert started.session.plan.leave_out == ("withdrew",)


def test_without_a_job_a_guess_is_one_warning_with_a_button(app, file):
    app.open(file, run=False, **HIRING)
    assert app.session.plan.later == ()
    assert app.text().count("may have been set after the decision") == 1
    app.click("Set aside")
    assert app.session.plan.later == ("desk",)
    assert "may have been set after" not in app.text()


def test_race_and_ethnicity_combine_in_a_click(started):
    started.click("Combine them")
    plan = started.session.plan
    assert plan.protected == ("sex", "Race and ethnicity")
    assert "Race and ethnicity" in dict(plan.reference)
    study = started.session.result.study
    assert "Hispanic or Latino" in study.grouping("Race and ethnicity").labels
    assert not {"race", "ethnicity"} & {column.name for column in study.columns}


def test_each_column_has_three_answers_and_only_one_shrinks_the_gap(started):
    assert "the whole gap will count as unexplained" in started.text()
    for place, role in ((4, "ignored"), (3, "suspect"), (3, "unreviewed"), (2, "justified")):
        click_cell(started, "grade", place)
        assert started.session.plan.role("grade") == role
    assert 'how much of the gap is left after "grade"' in started.text()


def test_columns_are_searched_and_given_short_names(started):
    started.type("Search the columns", "GRA")
    view = started.named(ROLES)
    assert sum(not view.isRowHidden(line) for line in range(view.rowCount())) == 1
    click_cell(started, "grade", 5)
    started.type(view.findChild(QLineEdit), "level")
    assert started.session.plan.reporting.words.columns == (("grade", "level"),)


def test_the_sample_sentence_follows_the_typing(started):
    started.qtbot.keyClicks(started.named("The bad outcome: they were"), "turned away")
    assert "Women were turned away … times as often as men" in started.text()
    started.type("sex: male", "male applicants")
    words = started.session.plan.reporting.words
    assert (words.bad, words.groups) == ("turned away", (("sex", "male", "male applicants"),))


def test_the_person_the_weight_the_birth_traits_and_the_truth_reach_the_plan(started):
    started.click("Weight the rows by it")
    started.pick("The same person", "several rows, with the same desk")
    started.tick("Fixed from birth", "grade")
    started.pick("What really happened", "stayed")
    assert started.session.plan.actual is None
    started.pick("The value that merits the good outcome", "yes means that it went well")
    plan = started.session.plan
    assert (plan.weight, plan.cluster, plan.fixed) == ("survey weight", "desk", (("grade", True),))
    assert plan.actual == ("stayed", "yes")


def test_another_job_guesses_anew_until_the_analyst_has_answered(app, tmp_path):
    app.window.documents.open(
        write_csv(applicants().rename(columns={"hired": "selected"}), tmp_path)
    )
    app.wait()
    app.pick("The job", "Hiring and promotion")
    assert app.session.plan.favourable == ("yes",)
    app.pick("The job", "Layoffs")
    assert app.session.plan.favourable == ("no",)
    click_cell(app, "grade", 2)
    app.pick("The job", "Hiring and promotion")
    assert (app.session.plan.favourable, app.session.plan.justified) == (("no",), ("grade",))


def test_a_tick_list_opens_at_the_size_of_what_it_now_holds(started):
    ticks = started.named("Good outcomes")
    for items in (["a"], [f"a rather long value, number {n}" for n in range(9)], ["a", "b"]):
        ticks.offer(items, ())
        ticks.menu().popup(ticks.mapToGlobal(ticks.rect().bottomLeft()))
        shown = ticks.list.visibleRegion().boundingRect()
        assert shown.contains(ticks.list.visualItemRect(ticks.list.item(len(items) - 1)))
        assert ticks.menu().height() < ticks.list.height() + 20
        ticks.menu().close()


def test_a_long_tick_list_is_searched(started):
    ticks = started.named("Good outcomes")
    ticks.offer([*map(str, range(30)), "no"], ("yes",))
    ticks.menu().popup(ticks.mapToGlobal(ticks.rect().bottomLeft()))
    started.qtbot.keyClicks(ticks.search, "no")
    started.qtbot.keyClick(ticks.search, Qt.Key.Key_Return)
    ticks.menu().close()
    assert started.session.plan.favourable == ("yes", "no")
