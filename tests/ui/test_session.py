import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication

from fairdesk.engine.audit import runner
from fairdesk.engine.table.formats import grid, text
from fairdesk.examples import EXAMPLES
from fairdesk.ui.fault_dialog import FaultDialog, fault_details
from tests.tables import HIRING, applicants, write_csv


@pytest.fixture
def stuck(monkeypatch):
    """Makes the graph stage run until it is cancelled; set once it has started."""
    started, run_stage = threading.Event(), runner._run_stage

    def run(stage, result, meter):
        while stage.name == "graph":
            meter.handle(stage).step(0.5)
            started.set()
            threading.Event().wait(0.01)
        return run_stage(stage, result, meter)

    monkeypatch.setattr(runner, "_run_stage", run)
    return started


def start_stuck_run(app, file, stuck):
    app.open(file, run=False, **HIRING)
    app.click("Run", wait=False)
    app.qtbot.waitUntil(
        lambda: stuck.is_set() and "rates" in app.session.result.finished, timeout=60_000
    )


def test_three_choices_make_a_plan_and_undo_takes_them_back(app, file):
    app.open(file, run=False)
    assert not app.window.page("setup").run_button.isEnabled()
    app.pick("The decision", "hired")
    app.tick("Good outcomes", "yes")
    app.tick("Protected columns", "sex")
    assert app.named("Reference group for sex").currentText() == "male"
    assert "covers 900 people" in app.text()
    for _ in range(3):
        app.session.undo_stack.undo()
    assert app.named("The decision").currentIndex() == 0
    assert not app.window.documents.unsaved


def test_a_role_is_chosen_from_the_keyboard(app, file):
    app.open(file, run=False, **HIRING)
    roles = app.window.page("setup").part("roles.RolesTable")
    roles.view.setCurrentCell(roles.line_of("grade"), 0)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Space):
        app.qtbot.keyClick(roles.view, key)
    assert app.session.plan.justified == ("grade",)


def test_a_bad_choice_is_shown_inline_and_the_other_choices_stay(app, tmp_path):
    app.open(write_csv(applicants().assign(site="HQ"), tmp_path), run=False, **HIRING)
    app.tick("Protected columns", "site")
    assert 'protected column "site" has only one value' in app.text()
    assert app.session.plan.favourable == ("yes",)
    app.tick("Protected columns", "site")
    assert app.window.page("setup").run_button.isEnabled()


def test_a_bad_setting_is_refused_beside_its_field(app, file):
    app.open(file, run=False, **HIRING)
    app.click("Show advanced settings")
    app.type("Beam width", "0")
    assert "must be a whole number from 1" in app.text()
    app.type("Beam width", "7")
    assert dict(app.session.plan.settings) == {"rules.beam": 7}


def test_a_file_that_cannot_be_opened_leaves_the_work_as_it_was(app, file, tmp_path):
    app.open(file, **HIRING, only="rates")
    before = app.session.result
    (tmp_path / "nothing.csv").touch()
    app.answers = ["Discard"]
    app.window.documents.open(tmp_path / "nothing.csv")
    app.wait()
    assert "empty" in app.text()
    assert app.session.result is before


def test_a_change_drops_stale_results_at_once_and_keeps_the_rest(app, file):
    app.open(file, **HIRING)
    page = app.go("findings")
    rules = app.session.result.finished["rule_list"]
    app.session.change(app.session.plan.with_role("grade", "justified"), "role")
    assert not page.is_showing_result
    assert "findings" not in app.session.result.finished
    app.wait()
    assert page.is_showing_result
    assert app.session.result.finished["rule_list"] is rules


def test_cancel_stops_the_workers_and_keeps_what_had_finished(app, file, stuck):
    start_stuck_run(app, file, stuck)
    app.click("Cancel")
    app.qtbot.waitUntil(
        lambda: not any(t.name.startswith("stage") for t in threading.enumerate()), timeout=60_000
    )
    assert "Women" in app.text(app.go("rates"))
    assert not app.go("graph").viewer.is_showing_result
    assert "has not been worked out" in app.text()


def test_cancel_stops_a_read_at_the_next_block(app, file, monkeypatch):
    reached, clicked, blocks = threading.Event(), threading.Event(), []

    def held_up(self, share_read):
        blocks.append(share_read)
        reached.set()
        clicked.wait(60)

    monkeypatch.setattr(text, "BLOCK", 256)
    monkeypatch.setattr(grid.Grid, "check_room", held_up)
    app.session.open(file)
    app.qtbot.waitUntil(reached.is_set, timeout=60_000)
    app.click("Cancel", wait=False)
    clicked.set()
    app.qtbot.waitUntil(
        lambda: not any(t.name == "job" for t in threading.enumerate()), timeout=60_000
    )
    assert len(blocks) == 1 and blocks[0] < 1
    assert app.session.table is None
    app.open(file, run=False, **HIRING)
    assert len(blocks) > 3


def test_closing_during_a_run_waits_for_the_workers(app, file, stuck):
    start_stuck_run(app, file, stuck)
    app.answers = ["Discard"]
    assert app.window.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("stage")]


def test_a_fault_in_one_stage_spares_the_rest_and_shows_no_data(app, file, monkeypatch):
    run_stage = runner._run_stage

    def run(stage, result, meter):
        if stage.name == "findings":
            raise KeyError(result.study.groupings[0].labels[0])
        return run_stage(stage, result, meter)

    monkeypatch.setattr(runner, "_run_stage", run)
    app.open(file, **HIRING)
    [dialog] = app.visible(FaultDialog)
    assert dialog.details == fault_details(app.faults.pop())
    assert "KeyError" in dialog.details
    assert "female" not in dialog.details
    app.click("Copy details", dialog)
    assert QGuiApplication.clipboard().text() == dialog.details
    dialog.close()
    assert "Women" in app.text(app.go("rates"))
    assert "The rest of the audit stands" in app.text(app.go("findings"))


def test_a_dropped_file_opens_and_joins_the_recent_files(app, file):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(file))])
    actions = (Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton)
    app.window.dropEvent(QDropEvent(QPointF(), *actions, Qt.KeyboardModifier.NoModifier))
    app.wait()
    assert app.window.current_key == "setup"
    app.go("welcome")
    app.click(file.name)
    assert app.session.table.rows == 900


def test_an_example_opens_with_its_choices_made_and_says_what_to_look_for(app):
    app.click(EXAMPLES[3].title)
    assert EXAMPLES[3].look_for in app.text()
    app.click("Run")
    assert app.window.current_key == "answer"
    assert app.session.result.study.people == 4526
