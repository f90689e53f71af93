import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication, QDialog

from fairdesk.engine.progress import Progress
from fairdesk.project import open_project
from tests.tables import HIRING, applicants, next_year, write_csv

CRASH = """
import os, sys
from pathlib import Path
from fairdesk.ui.app import start_application
from fairdesk.ui.window import MainWindow

app, window = start_application(), MainWindow()
def settle():
    while not window.session.workers.idle:
        app.processEvents()
window.session.open(Path(sys.argv[1]))
for column, role in (("hired", "decision"), ("grade", "justified")):
    settle()
    window.session.change(window.session.plan.with_role(column, role), "")
settle()
os._exit(9)
"""


def recovery_files():
    return [path for path in Path(os.environ["FAIRDESK_RECOVERY"]).rglob("*") if path.is_file()]


def test_a_table_pasted_on_start_opens_as_unsaved_work(app, file):
    QApplication.clipboard().setText(file.read_text("utf-8"))
    app.click("Paste a table")
    assert app.session.table.rows == len(applicants())
    assert app.window.documents.unsaved


def test_closing_with_unsaved_work_asks_and_cancel_keeps_the_window(app, file):
    app.open(file, run=False, **HIRING)
    app.answers = ["Cancel"]
    assert not app.window.close()
    assert "full copy of the data" in app.questions[-1]
    assert app.window.isVisible()


def test_saving_on_close_writes_a_project_that_reopens_with_its_results(make_app, file, tmp_path):
    first, path = make_app(), tmp_path / "work.fairdesk"
    first.open(file, **HIRING, justified="grade")
    first.answers = ["Save", path]
    first.window.close()
    first.wait()
    assert not first.window.isVisible()
    assert recovery_files() == []
    file.unlink()

    second, audits = make_app(), []
    second.session.result_changed.connect(lambda: audits.append(second.session.running))
    second.window.documents.open(path)
    second.wait()
    assert second.session.plan == first.session.plan
    assert second.session.result.to_json() == first.session.result.to_json()
    assert not any(audits)
    assert (second.window.current_key, second.window.documents.unsaved) == ("answer", False)


def test_a_save_that_fails_keeps_the_window_and_the_work(app, file, tmp_path):
    app.open(file, run=False, **HIRING)
    app.answers = ["Save", tmp_path / "gone" / "work.fairdesk"]
    app.window.close()
    app.wait()
    assert app.window.isVisible()
    assert "does not exist" in app.window.problem.text
    assert app.window.documents.unsaved


def test_work_is_recovered_after_a_crash_from_private_files(app, file, tmp_path):
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    assert subprocess.run([sys.executable, "-c", CRASH, file], env=environment).returncode == 9
    file.unlink()
    kept = [path for path in recovery_files() if path.name != "lock"]
    assert len(kept) == 2
    # On Windows a file takes its permissions from its folder.
    if sys.platform != "win32":
        assert [path.stat().st_mode & 0o777 for path in kept] == [0o600, 0o600]
        assert kept[0].parent.stat().st_mode & 0o777 == 0o700

    app.window.documents.offer_recovery()
    app.click("Recover it")
    assert (app.session.plan.decision, app.session.plan.justified) == ("hired", ("grade",))
    assert app.session.table.rows == 900
    app.answers = ["Discard"]
    app.window.close()
    assert recovery_files() == []


def test_another_open_window_s_work_is_not_offered_as_lost(make_app, file):
    make_app().open(file, run=False, **HIRING)
    second = make_app()
    second.window.documents.offer_recovery()
    assert recovery_files()
    assert second.window.documents.recovery_offer.text == ""


def test_a_plan_runs_on_next_year_s_file_after_its_columns_are_matched(app, tmp_path):
    app.open(write_csv(applicants(4000), tmp_path), **HIRING, only="findings")
    app.answers = ["Discard", next_year(tmp_path)]
    app.window.documents.run_on_new_data()
    app.wait()
    [dialog] = app.visible(QDialog)
    assert app.named("The new column for sex").currentText() == "Gender"
    app.click("Run", dialog)
    assert app.session.table.name == "next.csv"
    assert "New | Gap between like people: people whose race is C" in app.text(dialog)
    assert "Gone | Gap between like people: women" in app.text(dialog)


def test_a_table_is_never_saved_over_the_file_being_audited(app, file):
    app.open(file, **HIRING, only="rates")
    before, app.answers = file.read_bytes(), [file, "OK"]
    app.click("Save…", app.go("setup"))
    assert "never altered" in app.questions[-1]
    assert file.read_bytes() == before


def saved_plan(path):
    return open_project(path, Progress()).plan


def saved_project(app, file, path):
    app.open(file, **HIRING, only="findings")
    app.answers = [path]
    app.press("Ctrl+S")
    return path


@pytest.mark.parametrize("leave", ["save", "close", "open"])
def test_a_note_typed_a_moment_before_leaving_is_saved(app, file, tmp_path, monkeypatch, leave):
    monkeypatch.setattr("fairdesk.ui.widgets.pause.PAUSE_MILLISECONDS", 3_600_000)
    path = saved_project(app, file, tmp_path / "work.fairdesk")
    app.go("report")
    app.tab("Notes on findings")
    app.qtbot.keyClicks(app.named("Note on finding 1"), "ask HR")
    app.answers = ["Save"]
    documents = app.window.documents
    {"save": documents.save, "close": app.window.close, "open": lambda: documents.open(file)}[
        leave
    ]()
    app.wait()
    assert [note for _, note in saved_plan(path).reporting.notes] == ["ask HR"]


def test_a_number_still_being_typed_is_saved(app, file, tmp_path):
    path = saved_project(app, file, tmp_path / "work.fairdesk")
    app.go("report")
    field = app.named("Smallest number of people shown")
    field.setFocus()
    field.selectAll()
    app.qtbot.keyClicks(field, "17")
    app.press("Ctrl+S")
    assert saved_plan(path).reporting.smallest_cell == 17


def test_two_windows_on_one_project_do_not_overwrite_each_other(make_app, file, tmp_path):
    first, copy = make_app(), tmp_path / "copy.fairdesk"
    path = saved_project(first, file, tmp_path / "work.fairdesk")
    second = make_app()
    second.window.documents.open(path)
    second.wait()
    first.session.give_role(["grade"], "justified")
    first.window.documents.save()
    first.window.documents.save()
    first.wait()
    assert second.questions == []

    second.session.give_role(["shift"], "justified")
    second.answers = ["Save", "Cancel"]
    second.window.close()
    second.wait()
    assert "has changed since you opened" in second.questions[-1]
    assert second.window.isVisible()
    assert saved_plan(path).justified == ("grade",)

    second.answers = ["Replace"]
    second.press("Ctrl+S")
    assert saved_plan(path).justified == ("shift",)

    second.answers = ["Save under another name…", copy]
    first.window.documents.save()
    first.wait()
    assert (saved_plan(path).justified, saved_plan(copy).justified) == (("shift",), ("grade",))


@pytest.mark.parametrize("since", ["edited", "moved"])
def test_recovered_work_is_never_exported_over_its_source(app, file, tmp_path, since):
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    assert subprocess.run([sys.executable, "-c", CRASH, file], env=environment).returncode == 9
    if since == "moved":
        file = file.rename(tmp_path / "moved.csv")
    else:
        file.write_text(file.read_text("utf-8") + "male,A,north,1,day,no\n")
    app.window.documents.offer_recovery()
    app.click("Recover it")
    before, app.answers = file.read_bytes(), [file, "OK"]
    app.click("Save…", app.go("setup"))
    assert "never altered" in app.questions[-1]
    assert file.read_bytes() == before
