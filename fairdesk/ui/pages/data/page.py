"""Puts the parts of the Data page together, and keeps them current."""

from dataclasses import replace

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget

from fairdesk.engine.conditions import Condition
from fairdesk.engine.plan.questions import Unanswered
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.wording import listing
from fairdesk.report.words import counted
from fairdesk.ui.pages.base import Page
from fairdesk.ui.pages.data.account import Changes, ledger_text
from fairdesk.ui.pages.data.adding.dialog import add_table
from fairdesk.ui.pages.data.checks import Checks, answer_actions
from fairdesk.ui.pages.data.columns import ColumnsView
from fairdesk.ui.pages.data.details import ColumnDetails
from fairdesk.ui.pages.data.new_column import NewColumnDialog
from fairdesk.ui.pages.data.reading import ReadingDialog, layout_text
from fairdesk.ui.pages.data.survey import Survey, survey
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import (
    Banner,
    add_tab,
    button,
    column,
    holder,
    label,
    named,
    row,
    scrolling,
    side_by_side,
)
from fairdesk.ui.widgets.conditions_editor import ConditionsEditor
from fairdesk.ui.widgets.exporting import with_export_links
from fairdesk.ui.widgets.rows_view import RowsView
from fairdesk.ui.workers import Job

_CHECKS, _COLUMNS, _ROWS, _CHANGES = range(4)


class DataPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._survey: Survey | None = None
        self._surveyed: object = None
        self._job: Job | None = None
        self._wanted_columns: tuple[str, ...] = ()
        self._about = label()
        self._reading = button("Change how it is read…", self._choose_reading, "link")
        self.problem = Banner(tone="error")
        self.checks = Checks(session, lambda: self._add_column("fte"))
        self.columns = ColumnsView()
        self.details = ColumnDetails(session, self._add_column)
        self.rows = RowsView(session, "Preview of the rows")
        self.filter = ConditionsEditor("Filter", self._filter)
        self.changes = Changes(session)
        self._ledger = label()
        self.tabs = named(QTabWidget(), "Views of the data")
        self._lay_out()
        self.columns.selectionModel().selectionChanged.connect(self._show_details)
        session.opened.connect(self._forget)
        for signal in (session.table_changed, session.plan_changed, session.result_changed):
            signal.connect(self._follow)

    def _lay_out(self) -> None:
        listed = holder(column(self.columns, with_export_links(None, self.columns), spacing=2))
        rows = column(label("Audit only the rows where…", "strong"), self.filter, self.rows)
        rows.addLayout(with_export_links(None, self.rows))
        rows.setStretch(2, 1)
        for title, layout in (
            ("To check", column(scrolling(self.checks))),
            ("Columns", column(side_by_side("columns", listed, self.details, 68))),
            ("Rows and filter", rows),
            ("Your changes", column(scrolling(self.changes))),
        ):
            add_tab(self.tabs, title, layout)
        add_file = button("Add a file…", lambda: add_table(self, self.session))
        top = row(self._about, self._reading, add_file, button("Add a column…", self._add_column))
        go_on = button("Go to Set-up", lambda: self.session.navigate("setup"), "primary")
        bottom = row(self._ledger, go_on)
        for line in (top, bottom):
            line.setStretch(0, 1)
        whole = column(top, self.problem, self.tabs, bottom)
        whole.setStretch(2, 1)
        self.setLayout(whole)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def focus_on(self, focus: Focus) -> None:
        self._wanted_columns = focus.columns
        self.tabs.setCurrentIndex(_CHECKS)
        self._show_wanted()

    def _forget(self) -> None:
        """What was found in the last file must not pass for this one's."""
        self.session.workers.cancel(self._job)
        self._survey = self._surveyed = None
        self.tabs.setTabText(_CHECKS, "To check")
        self._ledger.clear()
        self._reveal_survey()

    def _reveal_survey(self) -> None:
        for part in (self.checks, self.columns, self.details, self.filter, self.rows):
            part.setVisible(self._survey is not None)

    def _follow(self) -> None:
        session, plan, table = self.session, self.session.plan, self.session.table
        if not self.isVisible() or session.loaded is None or table is None:
            return
        source = session.loaded.source
        rows = counted(table.rows, "row", "rows")
        size = f"{rows}, {counted(len(table.columns), 'column', 'columns')}"
        files = listing((table.name, *(edit.file.name for edit in table.brought)))
        self._about.setText(f"{files}: {size}. Read as {layout_text(source.layout)}.")
        adjustable = source.layout.header_row is not None or source.layout.members[1:]
        self._reading.setVisible(bool(adjustable) and not session.loaded.from_project)
        self._show_problem()
        self.changes.show_plan(plan)
        whose = "Labels and changes" if plan.layout else "Your changes"
        self.tabs.setTabText(_CHANGES, _with_count(whose, len(plan.edits)))
        if (table, plan) != self._surveyed and session.loaded.is_read_as(plan):
            self._surveyed, earlier = (table, plan), self._survey
            self._ledger.clear()
            session.workers.cancel(self._job)
            self._job = session.workers.submit(
                "Summing up the columns",
                lambda progress: survey(table, plan, earlier, progress),
                self._show_survey,
                None,
                self._survey_cancelled,
            )

    def _survey_cancelled(self) -> None:
        self._surveyed = None

    def _show_problem(self) -> None:
        """Only what keeps the table from being made; Set-up shows the rest."""
        session, problem = self.session, self.session.problem
        if problem is None or (session.loaded and session.loaded.is_read_as(session.plan)):
            self.problem.show_text("")
        elif isinstance(problem, Unanswered):
            self.problem.show_text(problem.question.text, answer_actions(session, problem.question))
        else:
            self.problem.show_text(str(problem), [("Undo", session.undo_stack.undo)])
        if problem:
            self._show_details()

    def _show_survey(self, found: Survey) -> None:
        earlier, self._survey, plan = self._survey, found, self.session.plan
        waiting = self.checks.show_survey(found, plan)
        self.tabs.setTabText(_CHECKS, _with_count("To check", waiting))
        if earlier is None:
            self.tabs.setCurrentIndex(_CHECKS if waiting else _COLUMNS)
        if earlier is None or earlier.table is not found.table:
            self.columns.show_columns(found.summaries)
        self.rows.show_rows(found.table, found.rows)
        self.filter.offer(found.table.columns, plan.where)
        self._ledger.setText(ledger_text(found.ledger))
        self._reveal_survey()
        self._show_wanted()

    def _show_wanted(self) -> None:
        if self._survey and self._wanted_columns:
            self.tabs.setCurrentIndex(_COLUMNS)
            self.columns.choose(self._wanted_columns)
            self._wanted_columns = ()

    def _show_details(self) -> None:
        self.details.show_columns(self.columns.chosen)

    def _filter(self, where: tuple[Condition, ...]) -> None:
        self.session.change(replace(self.session.plan, where=where), "filter the rows")

    def _add_column(self, recipe: str = "", name: str = "") -> None:
        if found := self._survey:
            NewColumnDialog(self, self.session, found.table, found.full_time, recipe, name).open()

    def _choose_reading(self) -> None:
        session = self.session

        def use(reading: Reading) -> None:
            session.change(replace(session.plan, reading=reading), "change how the file is read")

        if session.loaded:
            ReadingDialog(self, session.loaded.source.layout, session.plan.reading, use).open()


def _with_count(title: str, count: int) -> str:
    return f"{title} ({count})" if count else title
