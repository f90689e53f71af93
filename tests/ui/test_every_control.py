"""Every control of every page is used through mouse and key events, and none raises an error.

Pages and controls are discovered, so a new one is covered by itself. What a control reveals is used
before its change is undone. pytest-qt fails a test on any exception in a slot.
"""

from collections import Counter
from dataclasses import replace
from functools import partial

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QRadioButton,
    QSlider,
    QTabBar,
    QTextEdit,
    QWidget,
)

from fairdesk.choices import plan_from
from fairdesk.engine.plan import Plan
from fairdesk.engine.stage import on_request
from fairdesk.jobs import JOBS
from fairdesk.ui.pages import PAGES
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.widgets import dialogs
from tests.tables import HIRING, PAY, applicants, write_csv

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
TYPED = (QLineEdit, QAbstractSpinBox, QPlainTextEdit, QTextEdit)
# In the order of use: the later kinds are likelier to hide others.
KINDS = (*TYPED, QSlider, QAbstractItemView, QGraphicsView, QComboBox, QAbstractButton, QTabBar)
# How far to follow what controls reveal, since "Add another" would never end.
DEEPEST = 5


class Explorer:
    def __init__(self, app, key):
        self.app, self.key = app, key
        self.used = set()
        self.menu_item = 0

    def start(self, path, plan):
        self.file = path, plan
        self.used = {name for name in self.used if name[0] != QTabBar.__name__}
        self.reopen()
        self.explore()

    def reopen(self):
        """Each change is worked out again, so only the page's own stages are run."""
        (path, plan), page = self.file, self.app.window.page(self.key)
        panels = [
            each for each in (page, *page.findChildren(QWidget)) if isinstance(each, ResultPage)
        ]
        stages = [stage for each in panels for stage in (*each.stages, *each.extras)]
        only = sorted({stage.name for stage in stages if stage.by_default is not on_request})
        self.app.session.open(path, replace(plan, only=tuple(only or ["rates"])), run=True)
        self.app.wait()
        self.app.go(self.key)

    def explore(self, outer=frozenset(), depth=0):
        session = self.app.session
        while depth <= DEEPEST:
            shown = self.controls()
            name = next((each for each in shown if each not in self.used | outer), None)
            if name is None:
                return
            self.used.add(name)
            loaded, step = session.loaded.source, session.undo_stack.index()
            shown[name]()
            self.app.wait()
            for dialog in self.app.visible(QDialog):
                dialog.close()
            if session.loaded is None or session.loaded.source.name != loaded.name:
                self.reopen()
                continue
            self.app.window.show_page(self.key)
            self.app.wait()
            self.explore(outer | frozenset(shown), depth + 1)
            if session.undo_stack.index() > step:
                session.undo_stack.setIndex(step)
                self.app.wait()

    def controls(self):
        """What can be done now, each under a name that outlasts a redraw."""
        widgets = self.app.visible(QWidget, self.app.window.page(self.key))
        found, seen = {}, Counter()
        for kind in KINDS:
            for each in (each for each in widgets if isinstance(each, kind) and each.isEnabled()):
                caption = each.text() if kind is QAbstractButton else ""
                name = kind.__name__, each.accessibleName() or caption
                seen[name] += 1
                for part, action in self.actions(each):
                    found[(*name, seen[name], part)] = action
        return found

    def actions(self, control):
        if isinstance(control, QTabBar):
            for place in filter(control.isTabVisible, range(control.count())):
                yield place, partial(click, control, control.tabRect(place).center())
        elif isinstance(control, QAbstractButton):
            menu = getattr(control, "menu", lambda: None)()
            for place in range(max(len(menu.actions()), 1) if menu else 1):
                yield place, partial(self.press, control, place)
        else:
            yield 0, partial(use, control)

    def press(self, button, menu_item):
        self.menu_item = menu_item
        is_box = isinstance(button, QCheckBox | QRadioButton)
        click(button, QPoint(8, button.height() // 2) if is_box else button.rect().center())
        self.answer_popups()

    def answer_popups(self):
        """Menus and modal dialogs would otherwise wait for ever."""
        if popup := QApplication.activePopupWidget():
            if lists := popup.findChildren(QAbstractItemView):
                QTest.keyClick(lists[0], Key.Key_Down)
                QTest.keyClick(lists[0], Key.Key_Space)
            elif isinstance(popup, QMenu) and (items := popup.actions()[self.menu_item :]):
                # What the item opens needs answering in turn, which a busy timer cannot do.
                QTimer.singleShot(200, self.answer_popups)
                click(popup, popup.actionGeometry(items[0]).center())
            popup.close()
        elif modal := QApplication.activeModalWidget():
            QTest.keyClick(modal, Key.Key_Escape)


def click(widget, spot):
    QTest.mouseClick(widget, LEFT, pos=spot)


def use(control):
    if isinstance(control, TYPED):
        QTest.keyClick(control, Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        QTest.keyClicks(control, "1")
        QTest.keyClick(control, Key.Key_Return)
    elif isinstance(control, QComboBox | QSlider):
        is_last = isinstance(control, QComboBox) and control.currentIndex() == control.count() - 1
        QTest.keyClick(control, Key.Key_Up if is_last else Key.Key_Down)
    elif isinstance(control, QHeaderView | QGraphicsView):
        click(control.viewport(), control.viewport().rect().center())
    else:
        click(control.viewport(), QPoint(10, 10))
        for key in (Key.Key_Down, Key.Key_Space):
            QTest.keyClick(control, key)


@pytest.fixture
def explore(app, tmp_path, monkeypatch):
    """Explores a page for a yes or no, then whatever more it shows for an amount."""
    files = {
        write_csv(applicants(200, decision=each["decision"]), tmp_path, f"{place}.csv"): plan_from(
            {**each, "justified": ["grade"]}, Plan()
        )
        for place, each in enumerate((HIRING, PAY))
    }

    def files_for(key):
        """A job's own page is shown only for that job, so it gets a part of the job's example."""
        for job in (job for job in JOBS if key in (page.key for page in job.pages)):
            example, path = job.examples[0], tmp_path / "example.csv"
            path.write_text("".join(example.csv().splitlines(keepends=True)[:800]), "utf-8")
            return {path: example.plan}
        return files

    monkeypatch.setattr(
        dialogs, "ask", lambda _, text, given: "Discard" if "Discard" in given else given[0]
    )
    monkeypatch.setattr(dialogs, "ask_open_path", lambda *_: None)
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *given: tmp_path / f"new{given[3][0][1]}")
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)

    def on_page(key):
        explorer, timer = Explorer(app, key), QTimer(interval=50)
        timer.timeout.connect(explorer.answer_popups)
        timer.start()
        try:
            for path, plan in files_for(key).items():
                explorer.start(path, plan)
        finally:
            timer.stop()
        return {name for _, name, *_ in explorer.used}

    return on_page


@pytest.mark.parametrize("key", [entry.key for entry in PAGES])
def test_no_control_raises_an_error(app, explore, key):
    assert explore(key)
    assert not app.faults


def test_controls_that_others_reveal_are_reached(explore):
    assert {"Make no decision worse", "Propose a repair", "Show who changes"} <= explore("repair")
