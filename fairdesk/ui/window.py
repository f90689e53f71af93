"""The main window: the list of pages, the current page, its help, and the status bar."""

from __future__ import annotations

import importlib
from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6 import QtWidgets
from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractScrollArea, QMainWindow, QStackedWidget

from fairdesk.assets import asset
from fairdesk.engine.errors import InputError
from fairdesk.ui.documents import Documents, dropped_file
from fairdesk.ui.faults import show_fault
from fairdesk.ui.menus import add_menus
from fairdesk.ui.page_list import PageList
from fairdesk.ui.pages import PAGES
from fairdesk.ui.pages.base import Page
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.status import StatusBar
from fairdesk.ui.theme import theme
from fairdesk.ui.widgets.basics import (
    Action,
    Banner,
    button,
    column,
    holder,
    label,
    named,
    row,
    side_by_side,
)

if TYPE_CHECKING:
    from fairdesk.engine.plan import Plan
    from fairdesk.ui.loading import Origin

_KEYS = [entry.key for entry in PAGES]


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._restyle()
        self.session = Session(self)
        self.documents = Documents(self, self.session)
        self.problem = Banner(tone="error")
        self.page_list = PageList()
        self._help_layout = column()
        self._help_panel = holder(self._help_layout)
        self._help_panel.setMinimumWidth(280)
        self.status = StatusBar(self.session)
        self._pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        self._title = label(tone="title", wrap=False)
        self._lay_out()
        self._connect()
        add_menus(self)
        self._name_window()
        self.show_page("welcome")

    @property
    def current_key(self) -> str:
        return _KEYS[self.page_list.currentRow()]

    @cached_property
    def help(self) -> QtWidgets.QTextBrowser:
        text = named(QtWidgets.QTextBrowser(openLinks=False), "Help text")
        self._help_layout.addWidget(text)
        return text

    def page(self, key: str) -> Page:
        if key not in self._pages:
            entry = PAGES[_KEYS.index(key)]
            page_class = getattr(importlib.import_module(entry.module), entry.class_name)
            self._pages[key] = page_class(self.session)
            self._stack.addWidget(self._pages[key])
        return self._pages[key]

    def show_page(self, key: str, focus: Focus | None = None) -> None:
        if key not in _KEYS or not self.page_list.is_offered(_KEYS.index(key)):
            return
        self.page_list.setCurrentRow(_KEYS.index(key))
        if focus is not None:
            self.page(key).focus_on(focus)

    def toggle_help(self) -> None:
        self._help_panel.setVisible(self._help_panel.isHidden())
        self._load_help()

    def show_shortcuts(self) -> None:
        self._help_panel.show()
        self._load_help("shortcuts")

    def focusNextPrevChild(self, next: bool) -> bool:
        from fairdesk.ui.keyboard import move_focus

        return move_focus(self, next) or super().focusNextPrevChild(next)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.documents.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.documents.may_close():
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        QSettings().setValue("help", not self._help_panel.isHidden())
        self.hide()
        self.session.workers.shut_down()
        self.documents.close()
        event.accept()

    def _lay_out(self) -> None:
        help_button = button("Help", self.toggle_help, "link")
        help_button.setAccessibleName("Help for this page")
        banners = (self.documents.recovery_offer, self.problem)
        middle = holder(column(row(self._title, None, help_button), *banners, self._stack))
        middle.setContentsMargins(18, 10, 14, 10)
        splitter = side_by_side("help", middle, self._help_panel, 72)
        # A page that asks for more room must scroll, not push the window off a small screen.
        self._stack.setMinimumSize(640, 380)
        self.setCentralWidget(holder(row(self.page_list, splitter, spacing=0)))
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        # At 150% scaling a laptop's screen is smaller than this. The title bar needs room too.
        room = self.screen().availableSize()
        self.resize(min(1280, room.width()), min(760, room.height() - 40))
        geometry = QSettings().value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        self._help_panel.setVisible(bool(QSettings().value("help", False, bool)))

    def _connect(self) -> None:
        session = self.session
        self.page_list.currentRowChanged.connect(self._turn_to)
        session.navigated.connect(self.show_page)
        session.opened.connect(self._on_opened)
        session.plan_changed.connect(self._enable_pages)
        session.open_failed.connect(self._on_open_failed)
        session.workers.problem.connect(self.show_problem)
        session.workers.crashed.connect(lambda error: show_fault(self, error))
        self.documents.changed.connect(self._name_window)
        theme.changed.connect(self._restyle)

    def _restyle(self) -> None:
        self.setStyleSheet(theme.style_sheet)

    def show_problem(self, message: str, actions: Sequence[Action] = ()) -> None:
        self.problem.show_text(message, [*actions, ("Dismiss", lambda: self.problem.show_text(""))])

    def _turn_to(self, place: int) -> None:
        entry = PAGES[place]
        self.problem.show_text("")
        self._title.setText(entry.title)
        self._stack.setCurrentWidget(self.page(entry.key))
        self._load_help()

    def _load_help(self, topic: str = "") -> None:
        if not self._help_panel.isHidden() and self.page_list.currentRow() >= 0:
            text = asset("help", f"{topic or self.current_key}.md").read_text("utf-8")
            self.help.document().setDocumentMargin(14)
            self.help.setMarkdown(text)

    def _on_opened(self) -> None:
        from fairdesk.ui.keyboard import UndoThroughFields

        if not self.findChild(UndoThroughFields):
            UndoThroughFields(self)
        self._enable_pages()
        self.problem.show_text("")
        for area in self._stack.findChildren(QAbstractScrollArea):
            area.verticalScrollBar().setValue(0)
            area.horizontalScrollBar().setValue(0)
        table = self.session.table
        self.show_page("data" if table and any(q.blocks for q in table.questions) else "setup")
        if self.session.loaded and self.session.loaded.had_results:
            self.show_page("answer")

    def _on_open_failed(self, origin: Origin, plan: Plan, error: InputError) -> None:
        # The engine has loaded by now.
        from fairdesk.ui.pages.data.retrying import ways_on

        self.show_problem(*ways_on(self, error, plan, partial(self.session.open, origin)))

    def _enable_pages(self) -> None:
        shown = self.page_list.currentRow()
        plan = self.session.plan
        self.page_list.offer(self.session.table is not None, plan.job, any(plan.steps))
        if not self.page_list.is_offered(shown):
            self.show_page("answer")

    def _name_window(self) -> None:
        name = self.documents.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – fairdesk" if name else "fairdesk[*]")
        self.setWindowModified(self.documents.unsaved)
