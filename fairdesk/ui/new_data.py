"""Run on new data: match the columns, repeat the audit, and show how the findings changed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QWidget

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.plan.additions import AddedFile
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.engine.table import FILE_SUFFIXES
from fairdesk.engine.table.adding.assembly import additions_in
from fairdesk.engine.wording import quoted
from fairdesk.project.new_data import Matching, carried_over, match_columns, pinned, to_compare
from fairdesk.report.changes import change_blocks
from fairdesk.ui.loading import Kept
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.pages.data.form import FormDialog
from fairdesk.ui.session import Session
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.basics import Banner, Choice, button, column, label, row, scrolling
from fairdesk.ui.widgets.blocks_view import BlocksView

# The new file for each table that is replaced. None stands for the first table.
Replacements = dict[AddedFile | None, Path]


def start_new_data(window: QWidget, session: Session) -> None:
    loaded, plan = session.loaded, session.plan
    if loaded is None or session.result is None or not plan.protected:
        session.workers.problem.emit("Complete the choices on Set-up before running on new data.")
        return
    run = partial(_read_and_match, window, session)
    if added := additions_in(plan.edits):
        names: dict[AddedFile | None, str] = {None: loaded.source.name}
        names.update((edit.file, edit.file.name) for edit in added)
        _WhichTables(window, names, run).open()
    elif path := dialogs.ask_open_path(window, "Choose the new data", FILE_SUFFIXES):
        run({None: path})


class _WhichTables(FormDialog):
    def __init__(
        self,
        window: QWidget,
        names: dict[AddedFile | None, str],
        run: Callable[[Replacements], None],
    ) -> None:
        super().__init__(window, "Run on new data", "Go on", self._go_on)
        self._run = run
        self._paths: Replacements = {}
        self.form.addRow(label("Replace any of the tables. The others stay as they are."))
        for file, name in names.items():
            now = label("stays", "note", wrap=False)
            choose = button("Replace…", partial(self._choose, file, name, now))
            choose.setAccessibleName(f"Replace {name}")
            self.form.addRow(label(name, wrap=False), row(choose, now, None))

    def _choose(self, file: AddedFile | None, name: str, now: QLabel) -> None:
        if path := dialogs.ask_open_path(self, f"Choose what replaces {name}", FILE_SUFFIXES):
            self._paths[file] = path
            now.setText(f"replaced by {path.name}")

    def _go_on(self) -> None:
        if not self._paths:
            raise InputError("Choose a new file for at least one of the tables.")
        self._run(self._paths)


def _read_and_match(window: QWidget, session: Session, paths: Replacements) -> None:
    loaded, plan, path = session.loaded, session.plan, paths.get(None)
    others = {file: each for file, each in paths.items() if file}
    if loaded is None:
        return

    def read(progress: Progress) -> tuple[Result, Matching]:
        before = loaded.auditor.run(to_compare(plan), progress)
        for error in before.failures.values():
            raise error
        before = replace(before, plan=pinned(plan, before.study))
        return before, match_columns(loaded.source, plan, path, progress, others)

    def match(found: tuple[Result, Matching]) -> None:
        if session.loaded is loaded:
            NewDataDialog(window, session, path or Kept(), *found).begin()

    session.workers.submit("Reading the new data", read, match)


class NewDataDialog(QDialog):
    """First the matching of columns, where there is any to do; then the comparison."""

    def __init__(
        self,
        window: QWidget,
        session: Session,
        path: Path | Kept,
        before: Result,
        matching: Matching,
    ) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Run on new data")
        self._session, self._path, self._before, self._matching = session, path, before, matching
        self._awaiting = False
        self._choices = {old: Choice(f"The new column for {old}") for old in matching.missing}
        self._problem = Banner(tone="error")
        self._remark = Banner()
        self._form = scrolling(column(self._matching_form(), None))
        self._run = button("Run", self._apply, "primary")
        self._comparison = _Comparison(session, before)
        self._comparison.hide()
        buttons = row(None, self._run, button("Close", self.close))
        layout = column(self._form, self._remark, self._comparison, self._problem, buttons)
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)
        self.resize(940, 480)
        session.opened.connect(self._on_opened)
        session.open_failed.connect(self._on_open_failed)

    def begin(self) -> None:
        self.show()
        if not self._matching.missing:
            self._apply()

    def _matching_form(self) -> QGridLayout:
        grid, matching = QGridLayout(), self._matching
        if matching.missing:
            advice = "The new data lacks these columns. Check what each is now called."
            grid.addWidget(label(advice, "lead"), 0, 0, 1, 3)
        for line, (old, guess) in enumerate(matching.missing.items(), start=1):
            spare = [(None, "(not in this file)"), *((name, name) for name in matching.spare)]
            self._choices[old].offer(spare, guess)
            grid.addWidget(label(f"{old} is now", wrap=False), line, 0)
            grid.addWidget(self._choices[old], line, 1)
        grid.setColumnStretch(2, 1)
        return grid

    def _apply(self) -> None:
        matches = {old: choice.value for old, choice in self._choices.items()}
        try:
            plan = carried_over(self._before.plan, self._matching, matches)
        except InputError as error:
            self._problem.show_text(str(error))
            return
        if added := [name for name in self._matching.spare if name not in matches.values()]:
            self._remark.show_text(
                f"New columns take part, unreviewed, and can change findings: {quoted(added)}."
            )
        self._problem.show_text("")
        self._awaiting = True
        self._session.open(self._path, plan, run=True, source=self._matching.source)

    def _on_opened(self) -> None:
        loaded = self._session.loaded
        if not (self._awaiting and loaded and loaded.origin == self._path):
            self.close()
            return
        self._awaiting = False
        self._form.hide()
        self._run.hide()
        self._comparison.show()

    def _on_open_failed(self, origin: object, plan: object, error: Exception) -> None:
        if self._awaiting:
            self._awaiting = False
            self._problem.show_text(str(error))


class _Comparison(ResultPage):
    stages = (FINDINGS,)

    def __init__(self, session: Session, before: Result) -> None:
        super().__init__(session)
        self._before = before
        self._view = BlocksView()
        self.body.addWidget(scrolling(self._view))

    def show_result(self, result: Result) -> None:
        self._view.show_blocks(change_blocks(self._before, result))
