"""One column's breakdown: a group at a time, and a way into each value."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.methods.breakdown import Breakdown
from fairdesk.engine.study.selection import as_in_table
from fairdesk.engine.study.slices import BLANK
from fairdesk.report.blocks import Paragraph, Table
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.breakdown import figures, leading
from fairdesk.report.sections.breakdown.wording import verdict
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Choice, button, column, holder, label, named, row
from fairdesk.ui.widgets.blocks_view import ROWS_BEFORE_SCROLLING, BlocksView
from fairdesk.ui.widgets.exporting import with_export_links
from fairdesk.ui.widgets.table_view import TableView
from fairdesk.ui.workers import Job

NOTHING = "There is nobody to compare within this column's values. Choose another column."


class BreakdownView(QWidget):
    """As tall as its content; put it in `scrolling`."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._entries: Sequence[Breakdown] = ()
        self._words: Vocabulary | None = None
        self._picked: Group = ()
        self._answered: Group = ()
        self._shown: tuple[Breakdown | None, Vocabulary | None] = (None, None)
        self._job: Job | None = None
        self._group = Choice("Group to break down", self.pick)
        self._picker = holder(row(label("Group", wrap=False), self._group, None))
        self._top = BlocksView()
        self.table = TableView("The breakdown", most_rows=ROWS_BEFORE_SCROLLING)
        self._title, self._note = label(tone="strong"), label(tone="note")
        self._search = named(QLineEdit(placeholderText="Search"), "Search the breakdown")
        self._open = button("Audit only the selected value", self._audit_value)
        tools = row(self._search, self._open, None)
        heading = with_export_links(self._title, self.table)
        self._listing = holder(column(heading, self.table, tools, self._note, spacing=4))
        self.setLayout(column(self._picker, self._top, self._listing, None))
        self._search.textChanged.connect(self.table.search)
        self.table.row_selected.connect(self._enable)

    @property
    def entry(self) -> Breakdown | None:
        picked = (each for each in self._entries if each.group == self._picked)
        return next(picked, None) or leading(self._entries, self._answered)

    def show_breakdown(
        self, entries: Sequence[Breakdown], words: Vocabulary, answered: Group = ()
    ) -> None:
        """The entries are the groups of one column."""
        self._entries, self._words, self._answered = entries, words, answered
        self.pick(self._picked)

    def pick(self, group: Group) -> None:
        self._picked = group
        entry, words = self.entry, self._words
        self._picker.setVisible(len(self._entries) > 1)
        if entry and entry is self._shown[0] and words == self._shown[1]:
            return
        self._shown = (entry, words)
        self._session.workers.cancel(self._job)
        self._listing.hide()
        if entry is None or words is None:
            self._top.show_blocks([Paragraph(NOTHING, "lead")])
            return
        self._group.offer(((e.group, words.label(e.group)) for e in self._entries), entry.group)
        drawn = [figures.chart(entry, words)] if entry.tested else []
        self._top.show_blocks([Paragraph(verdict(entry, words), "lead"), *drawn])
        self._open.setVisible(entry.kind == "values" and entry.column not in words.study.protected)
        # It can have thousands of rows.
        self._job = self._session.workers.submit(
            "", lambda _: figures.table(entry, words), self._list
        )

    def _list(self, table: Table) -> None:
        self._title.setText(table.title)
        self._note.setText(table.note)
        self.table.show_table(table)
        self._search.clear()
        self._search.setVisible(len(table.rows) > ROWS_BEFORE_SCROLLING)
        self._enable(self.table.selected)
        self._listing.show()

    def _enable(self, place: int) -> None:
        self._open.setEnabled(place >= 0)

    def _audit_value(self) -> None:
        entry, plan, table = self.entry, self._session.plan, self._session.table
        if entry and table and self.table.selected >= 0:
            value = entry.values[self.table.selected].value
            only = as_in_table(
                table, Condition(entry.column, "==", "" if value == BLANK else value)
            )
            by = tuple(name for name in plan.by if name != entry.column)
            self._session.change(
                replace(plan, where=(*plan.where, only), by=by), f"audit only {value}", run=True
            )
            self._session.navigate("answer")
