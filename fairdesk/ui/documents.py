"""Opening and saving, and never losing work on the way."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from fairdesk.engine.errors import InputError
from fairdesk.engine.progress import Progress
from fairdesk.ui import recent
from fairdesk.ui.session import Session
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.basics import Banner
from fairdesk.ui.widgets.pause import finish_typing

if TYPE_CHECKING:
    from fairdesk.engine.plan import Plan
    from fairdesk.project import ChangedOnDisk, Revision
    from fairdesk.ui.loading import Origin
    from fairdesk.ui.recovery import Recovery

_SAVE_A_COPY = "Save under another name…"


def dropped_file(content: QMimeData) -> Path | None:
    files = [url.toLocalFile() for url in content.urls() if url.isLocalFile()]
    return Path(files[0]) if len(files) == 1 else None


class Documents(QObject):
    # `name` or `unsaved` changed.
    changed = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.recovery_offer = Banner(tone="caution")
        self.project_path: Path | None = None
        # What that file held when this window last read or wrote it.
        self._revision: Revision = ()
        # The plan that could be had again without saving; None if even the data could not.
        self._safe_plan: Plan | None = None
        session.open_wanted.connect(self.open)
        session.paste_wanted.connect(self.paste)
        session.opened.connect(self._on_opened)
        session.plan_changed.connect(self._follow)
        session.table_changed.connect(self._follow)

    @property
    def name(self) -> str:
        if self.project_path:
            return self.project_path.name
        return self._session.table.name if self._session.table else ""

    @property
    def unsaved(self) -> bool:
        return self._session.loaded is not None and self._session.plan != self._safe_plan

    @cached_property
    def _recovery(self) -> Recovery:
        from fairdesk.ui.recovery import Recovery

        return Recovery(self._session)

    def open(self, origin: Origin | None = None) -> None:
        """With no origin, ask which file."""
        if origin is None:
            self._choose_and_open()
        else:
            self._once_safe(lambda: self._session.open(origin))

    def paste(self) -> None:
        from fairdesk.ui.loading import Pasted

        self.open(Pasted(QGuiApplication.clipboard().text()))

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.project_path:
            self._write(self.project_path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        from fairdesk.engine.plan.reading import PROJECT_SUFFIX

        title = "Save the project (the file holds a full copy of your data)"
        kinds = [("fairdesk project, with the data", PROJECT_SUFFIX)]
        if path := dialogs.ask_save_path(self._window, title, Path(self.name).stem, kinds):
            self._write(path, then)

    def run_on_new_data(self) -> None:
        from fairdesk.ui.new_data import start_new_data

        self._once_safe(lambda: start_new_data(self._window, self._session))

    def offer_recovery(self) -> None:
        def discard() -> None:
            self._recovery.discard_found()
            self.offer_recovery()

        found = self._recovery.find()
        text = f"fairdesk stopped before your work on {found.name} was saved." if found else ""
        self.recovery_offer.show_text(
            text, [("Recover it", lambda: self.open(found)), ("Discard it", discard)]
        )

    def may_close(self) -> bool:
        """Where the analyst chooses to save, the window closes once that is done."""
        answer = self._ask_about_unsaved()
        if answer == "Save":
            self.save(self._window.close)
        return answer == "Discard"

    def close(self) -> None:
        self._safe_plan = self._session.plan
        self._recovery.close()

    def _choose_and_open(self) -> None:
        from fairdesk.engine.plan.reading import FILE_SUFFIXES, PROJECT_SUFFIX

        title = "Open a table or a project"
        if path := dialogs.ask_open_path(self._window, title, [*FILE_SUFFIXES, PROJECT_SUFFIX]):
            self.open(path)

    def _ask_about_unsaved(self) -> str:
        finish_typing(self._window)
        if not self.unsaved:
            return "Discard"
        question = (
            f"Your work on {self.name} is not saved. Save it as a project?\n\n"
            "A project holds your choices, notes and results, and a full copy of the data."
        )
        return dialogs.ask(self._window, question, ["Save", "Discard", "Cancel"])

    def _once_safe(self, act: Callable[[], object]) -> None:
        answer = self._ask_about_unsaved()
        if answer == "Save":
            # More may be typed while it saves.
            self.save(lambda: self._once_safe(act))
        elif answer == "Discard":
            act()

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        from fairdesk.project import ChangedOnDisk, save_project

        finish_typing(self._window)
        session = self._session
        loaded, result = session.loaded, session.result
        if loaded is None:
            return
        plan = replace(session.plan, reading=loaded.read_as.reading)
        on_show = session.plan
        own = self.project_path and os.path.realpath(path) == os.path.realpath(self.project_path)
        over = self._revision if own else None

        def write(progress: Progress) -> Revision:
            return save_project(path, loaded.source, plan, result, progress, over=over)

        def saved(revision: Revision) -> None:
            recent.note(path)
            session.said.emit(f"Saved {path.name}. It holds a full copy of the data.")
            if session.loaded and session.loaded.source is loaded.source:
                self.project_path, self._revision, self._safe_plan = path, revision, on_show
                self._follow()
            then()

        def refused(error: InputError) -> None:
            still_open = session.loaded and session.loaded.source is loaded.source
            if isinstance(error, ChangedOnDisk) and still_open:
                self._settle_clash(path, error, then)
            else:
                session.workers.problem.emit(str(error))

        session.workers.submit("Saving the project", write, saved, refused)

    def _settle_clash(self, path: Path, clash: ChangedOnDisk, then: Callable[[], object]) -> None:
        # The change may be this window's own, from a save that was still under way.
        if clash.found != self._revision:
            question = f"{clash} Replacing it would lose those changes."
            answer = dialogs.ask(self._window, question, [_SAVE_A_COPY, "Replace", "Cancel"])
            if answer == _SAVE_A_COPY:
                self.save_as(then)
            if answer != "Replace":
                return
            self._revision = clash.found
        self._write(path, then)

    def _on_opened(self) -> None:
        from fairdesk.ui.loading import Kept, Pasted, Recovered

        loaded = self._session.loaded
        assert loaded is not None
        origin = loaded.origin
        self.project_path = origin if isinstance(origin, Path) and loaded.from_project else None
        self._revision = loaded.revision
        self._safe_plan = None if isinstance(origin, Pasted | Recovered | Kept) else loaded.plan
        if isinstance(origin, Path):
            recent.note(origin)
        if isinstance(origin, Path) and not loaded.from_project and not loaded.guessed:
            self._safe_plan = loaded.plan.narrowed(["reading"])
        if isinstance(origin, Recovered):
            self._recovery.adopt_found()
            self.recovery_offer.show_text("")

    def _follow(self) -> None:
        if self.unsaved:
            self._recovery.keep(self.name)
        else:
            self._recovery.forget()
        self.changed.emit()
