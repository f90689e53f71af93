"""The menu bar and its shortcuts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from fairdesk import __version__
from fairdesk.jobs import every_example
from fairdesk.ui import recent
from fairdesk.ui.pages import PAGES
from fairdesk.ui.theme import Mode, theme
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.basics import caption

if TYPE_CHECKING:
    from fairdesk.ui.window import MainWindow

Key = QKeySequence.StandardKey
ABOUT = (
    f"fairdesk {__version__}\n\nFinds discrimination in a table of decisions about people. It "
    "reports evidence, not legal verdicts, and never opens a network connection.\n\nFree software "
    "under the MIT licence. Built with Qt and PySide6 (LGPL 3) and other open-source libraries."
)


def add_menus(window: MainWindow) -> None:
    bar = window.menuBar()
    _file_menu(window, bar.addMenu("&File"))
    _edit_menu(window, bar.addMenu("&Edit"))
    _audit_menu(window, bar.addMenu("&Audit"))
    _view_menu(window, bar.addMenu("&View"))
    help_menu = bar.addMenu("&Help")
    _add(help_menu, "Help for this &page", window.toggle_help, "F1")
    _add(help_menu, "&Keyboard shortcuts", window.show_shortcuts)
    _add(help_menu, "&About fairdesk", lambda: dialogs.ask(window, ABOUT, ["Close"]))


def saved_theme() -> Mode:
    return cast(Mode, QSettings().value("theme", "system"))


def _add(menu: QMenu, text: str, act: Callable[[], object], key: str | Key = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(key))
    action.triggered.connect(lambda: act())
    return action


def _file_menu(window: MainWindow, menu: QMenu) -> None:
    documents, session = window.documents, window.session
    _add(menu, "&Open…", documents.open, Key.Open)
    recents = menu.addMenu("Open &recent")
    recents.aboutToShow.connect(lambda: _list_recent(window, recents))
    examples = menu.addMenu("Open an e&xample")
    for example in every_example():
        _add(examples, example.title, partial(documents.open, example))
    _add(menu, "&Paste a table", documents.paste, "Ctrl+Shift+V")
    menu.addSeparator()
    need_data = [
        _add(menu, "&Save project", documents.save, Key.Save),
        _add(menu, "Save project &as…", documents.save_as, "Ctrl+Shift+S"),
        _add(menu, "Run on &new data…", documents.run_on_new_data),
        _add(menu, "&Export a report…", lambda: session.navigate("report"), "Ctrl+E"),
    ]
    _enable_with_data(window, need_data)
    menu.addSeparator()
    _add(menu, "&Quit", window.close, "Ctrl+Q")


def _list_recent(window: MainWindow, menu: QMenu) -> None:
    menu.clear()
    paths = recent.files()
    for path in paths:
        _add(menu, caption(str(path)), partial(window.documents.open, path))
    _add(menu, "Clear this list", recent.forget).setEnabled(bool(paths))


def _edit_menu(window: MainWindow, menu: QMenu) -> None:
    undo = window.session.undo_stack.createUndoAction(menu, "&Undo")
    redo = window.session.undo_stack.createRedoAction(menu, "&Redo")
    undo.setShortcuts(Key.Undo)
    redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
    menu.addActions([undo, redo])


def _audit_menu(window: MainWindow, menu: QMenu) -> None:
    _enable_with_data(window, [_add(menu, "&Run", window.session.run_and_show, "F5")])
    _add(menu, "&Cancel", window.session.workers.cancel_shown, "Ctrl+.")


def _view_menu(window: MainWindow, menu: QMenu) -> None:
    for number, entry in enumerate((each for each in PAGES if not each.of_a_job), start=1):
        keys = "Ctrl+0" if entry is PAGES[-1] else f"Ctrl+{number}" if number < 10 else ""
        action = _add(menu, entry.title, partial(window.show_page, entry.key), keys)
        if entry.needs == "data":
            _enable_with_data(window, [action])
    menu.addSeparator()
    themes = menu.addMenu("&Theme")
    group = QActionGroup(themes)
    for mode, text in (("system", "As the &system"), ("light", "&Light"), ("dark", "&Dark")):
        action = _add(themes, text, partial(_choose_theme, cast(Mode, mode)))
        action.setCheckable(True)
        action.setChecked(mode == saved_theme())
        group.addAction(action)


def _choose_theme(mode: Mode) -> None:
    QSettings().setValue("theme", mode)
    theme.apply(mode)


def _enable_with_data(window: MainWindow, actions: list[QAction]) -> None:
    for action in actions:
        action.setEnabled(False)
        window.session.opened.connect(partial(action.setEnabled, True))
