"""Seeded random use of the whole window: no fault, no hang, and no stale result on show.

A short run is the default. For a long one: FAIRDESK_SEEDS="1 2 3" FAIRDESK_ACTIONS=700 pytest ...
"""

import os
import random
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QTabWidget,
    QWidget,
)

from fairdesk.choices import plan_from
from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import make_table
from fairdesk.examples import EXAMPLES
from fairdesk.ui.pages import PAGES
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.check_list import CheckList
from tests.tables import HIRING, PAY, applicants, write_csv

ACTIONS = int(os.environ.get("FAIRDESK_ACTIONS", "200"))
SEEDS = [int(seed) for seed in os.environ.get("FAIRDESK_SEEDS", "3").split()]
TYPED = ["", "0", "1", "2", "5", "0.5", "-3", "3 5", "1e9", "nan", "north", "=2+5", "<b id=x>", "é"]
Key = Qt.Key


class Monkey:
    def __init__(self, make_app, folder, seed):
        self.make_app, self.folder, self.rng = make_app, folder, random.Random(seed)
        (folder / "empty.csv").touch()
        hiring = applicants(300, missing=0.02).replace({"night": "<b id=x>", "C": "=2+5 & co"})
        self.files = [
            (write_csv(hiring, folder), HIRING),
            (write_csv(applicants(250, decision="pay"), folder, "pay.csv"), PAY),
            (folder / "empty.csv", HIRING),
        ]
        self.app = make_app()

    def answer(self, parent, text, answers):
        return self.rng.choice(answers)

    def path_to_open(self, *_):
        return self.rng.choice(
            [None, *(path for path, _ in self.files), *self.folder.glob("*.fairdesk")]
        )

    def path_to_save(self, parent, title, name, kinds):
        return self.rng.choice([None, self.folder / f"saved{self.rng.choice(kinds)[1]}"])

    def act(self):
        weights = {
            self.use_a_control: 62,
            self.turn_page: 14,
            self.wait_for_results: 6,
            self.app.session.run_and_show: 3,
            self.app.session.workers.cancel_shown: 2,
            self.app.session.undo_stack.undo: 6,
            self.app.session.undo_stack.redo: 2,
            self.open_with_choices: 2.5,
            self.use_the_file_menu: 2,
            self.close_and_restart: 0.5,
        }
        self.rng.choices(list(weights), list(weights.values()))[0]()
        self.app.qtbot.wait(2)

    def turn_page(self):
        self.app.window.show_page(self.rng.choice(PAGES).key)

    def wait_for_results(self):
        self.app.wait()

    def open_with_choices(self):
        path, choices = self.rng.choice(self.files)
        self.app.session.open(path, plan_from(choices, Plan()), run=True)

    def use_the_file_menu(self):
        documents = self.app.window.documents
        commands = [documents.open, lambda: documents.open(EXAMPLES[3])]
        if self.app.session.table:
            commands += [documents.save, documents.save_as, documents.run_on_new_data]
        self.rng.choice(commands)()

    def close_and_restart(self):
        self.app.session.run()
        self.app.window.close()
        self.app.wait()
        if not self.app.window.isVisible():
            self.app = self.make_app()
            self.open_with_choices()

    def use_a_control(self):
        rng, bot = self.rng, self.app.qtbot
        kinds = (QAbstractButton, QComboBox, QLineEdit, QAbstractSpinBox, QTabWidget)
        controls = [
            each
            for each in self.app.visible(QWidget)
            if isinstance(each, (*kinds, QAbstractItemView, QGraphicsView)) and each.isEnabled()
        ]
        control = rng.choice([each for each in controls if each is not self.app.window.page_list])
        if isinstance(control, CheckList):
            control.list.setCurrentRow(rng.randrange(max(control.list.count(), 1)))
            bot.keyClick(control.list, Key.Key_Space)
        elif isinstance(control, QAbstractButton):
            if menu := getattr(control, "menu", lambda: None)():
                self.choose_from(menu)
            elif not control.text().startswith(("Bonuses", "A redlined")):
                control.click()
        elif isinstance(control, QComboBox) and control.count():
            control.setCurrentIndex(rng.randrange(control.count()))
            control.activated.emit(control.currentIndex())
        elif isinstance(control, QLineEdit):
            control.selectAll()
            control.insert(rng.choice(TYPED))
            bot.keyClick(control, Key.Key_Return)
        elif isinstance(control, QAbstractSpinBox):
            control.stepBy(rng.choice([-3, 1, 4]))
        elif isinstance(control, QTabWidget):
            control.setCurrentIndex(rng.randrange(control.count()))
        elif isinstance(control, QAbstractItemView | QGraphicsView):
            area = control.viewport()
            spot = QPoint(
                rng.randint(1, max(area.width(), 1)), rng.randint(1, min(area.height(), 250) + 1)
            )
            bot.mouseClick(area, Qt.MouseButton.LeftButton, pos=spot)
            if control.actions() and rng.random() < 0.2:
                rng.choice(control.actions()).trigger()

    def choose_from(self, menu):
        if actions := [action for action in menu.actions() if action.isEnabled()]:
            self.rng.choice(actions).trigger()

    def dismiss(self):
        """Menus and modal dialogs would otherwise wait for ever."""
        if popup := QApplication.activePopupWidget():
            popup.close()
            if isinstance(popup, QMenu):
                self.choose_from(popup)
        elif isinstance(modal := QApplication.activeModalWidget(), QDialog):
            modal.reject()

    def check_nothing_stale_is_shown(self):
        session = self.app.session
        result = session.result
        assert result is None or result.plan == session.plan
        assert result is None or session.loaded.is_read_as(session.plan)
        assert result is None or result.study.table is session.table
        for page in self.app.visible(ResultPage):
            if page.is_showing_result:
                assert all(stage.name in result.finished for stage in page.stages)
                assert page._shown[:2] == (result.study, session.plan)

    def check_results_against_a_fresh_audit(self):
        self.app.wait()
        session = self.app.session
        if session.result and session.result.finished:
            table = make_table(session.loaded.source, session.plan.edits, Progress())
            done = tuple(session.result.finished)
            fresh = Auditor(table).run(replace(session.plan, only=done, also=()))
            assert fresh.to_json() == replace(session.result, failures={}).to_json()


@pytest.mark.parametrize("seed", SEEDS)
def test_random_use_breaks_nothing(make_app, tmp_path, monkeypatch, seed):
    monkey = Monkey(make_app, tmp_path, seed)
    with monkeypatch.context() as patch:
        patch.setattr(dialogs, "ask", monkey.answer)
        patch.setattr(dialogs, "ask_open_path", monkey.path_to_open)
        patch.setattr(dialogs, "ask_save_path", monkey.path_to_save)
        timer = QTimer(interval=20)
        timer.timeout.connect(monkey.dismiss)
        timer.start()
        monkey.app.open(monkey.files[0][0], **HIRING)
        try:
            for step in range(1, ACTIONS + 1):
                monkey.act()
                monkey.check_nothing_stale_is_shown()
                if step % 100 == 0:
                    monkey.check_results_against_a_fresh_audit()
        finally:
            timer.stop()
