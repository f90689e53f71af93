"""A line for each column: whether it is a fair basis, and its short name."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
)

from fairdesk.engine.plan import Plan, Role
from fairdesk.engine.table import Column, Table
from fairdesk.engine.wording import quoted
from fairdesk.report import blocks
from fairdesk.report.words import value_text
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import button, column, label, named, row, tooltip
from fairdesk.ui.widgets.exporting import copy_table, offer_export, save_table, with_export_links

_HEADER = (
    "Column",
    "Holds",
    "Can explain a gap",
    "Cannot",
    "Not used at all",
    "Call it",
    "Note",
)
_NAME, _HOLDS, _FAIR, _UNFAIR, _OUT, _SHORT, _NOTE = range(7)
_ANSWERS: dict[int, tuple[Role, str]] = {
    _FAIR: ("justified", "Fair basis"),
    _UNFAIR: ("suspect", "Not fair"),
    _OUT: ("ignored", "Leave it out"),
}
# Roles that other questions give.
_SETTLED: dict[Role | None, str] = {
    "decision": "The decision",
    "protected": "Protected",
    "later": "Set after the decision",
    "copy": "A copy of a group",
    "actual": "What really happened",
    "count": "Count of people",
    "weight": "Survey weight",
}
MOST_LINES = 11
# A column with more values than this cannot be a list of what really happened.
MOST_ACTUAL_VALUES = 20


class RolesTable(Part):
    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__(session, guide)
        self._names: list[str] = []
        self._listed_for: object = None
        self.view = view = named(QTableWidget(0, len(_HEADER)), "The roles of the columns")
        view.setHorizontalHeaderLabels(_HEADER)
        view.setEditTriggers(QAbstractItemView.EditTrigger.AnyKeyPressed)
        view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        view.setAlternatingRowColors(True)
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTabKeyNavigation(False)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = view.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSectionResizeMode(_NOTE, QHeaderView.ResizeMode.Stretch)
        offer_export(view, "table", self._copy, self._save)
        view.cellClicked.connect(self._on_click)
        view.itemChanged.connect(self._rename)
        view.itemSelectionChanged.connect(self._enable_buttons)
        view.installEventFilter(self)
        self.search = named(QLineEdit(placeholderText="Search the columns"), "Search the columns")
        self.search.setFixedWidth(self.fontMetrics().horizontalAdvance("x" * 27))
        self.search.textChanged.connect(self._filter)
        session.opened.connect(self.search.clear)
        self._buttons = [
            button(text, partial(self._give_selected, role)) for role, text in _ANSWERS.values()
        ]
        self._accepted = label(tone="strong")
        marks = row(self.search, label("Mark the selected:", wrap=False), *self._buttons, None)
        under = with_export_links(label("Ctrl+click selects several.", "note"), view)
        self.setLayout(column(marks, view, under, self._accepted))

    def concerns(self, column: str, plan: Plan) -> bool:
        settled = (plan.decision, *plan.protected, plan.cluster, plan.count, plan.weight)
        return column not in settled

    def line_of(self, name: str) -> int:
        return self._names.index(name)

    def role_of(self, name: str) -> Role:
        """The role that applies, given or not."""
        return self.session.plan.role(name) or ("ignored" if self._aside(name) else "unreviewed")

    def follow(self, table: Table, plan: Plan) -> None:
        # The columns that wait for an answer come first.
        order = sorted(table.columns, key=lambda c: (plan.role(c.name) in _SETTLED, _idle(c)))
        result, short = self.session.result, dict(plan.reporting.words.columns)
        notes: dict[str | None, list[str]] = {}
        for notice in (*(result.study.notices if result else ()), *table.notices):
            # A warning has its banner.
            notes.setdefault(notice.column, []).extend(() if notice.warning else [notice.message])
        with QSignalBlocker(self.view):
            if order != self._listed_for:
                self._list(order)
            for line, each in enumerate(order):
                role = self.role_of(each.name)
                self._show_role(line, role)
                self._put(line, _SHORT, short.get(each.name, ""))
                note = " ".join(notes.get(each.name, ()))
                if each.set_aside and plan.role(each.name) is None:
                    note = f"Left out because {each.set_aside}."
                self._put(line, _NOTE, note)
        self._filter()
        self._accepted.setText(
            f"The answer will show how much of the gap is left after {quoted(plan.justified)}."
            if plan.justified
            else "No column is accepted as fair yet, so the whole gap will count as unexplained."
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        keys = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        pressed = event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() in keys:
            if self.view.currentRow() >= 0:
                self._act(self.view.currentRow(), self.view.currentColumn())
            return True
        return False

    def _aside(self, name: str) -> bool:
        table, result = self.session.table, self.session.result
        if result:
            return name in result.study.set_aside
        return name == self.session.plan.cluster or bool(table and table.column(name).set_aside)

    def _list(self, columns: list[Column]) -> None:
        view, measure = self.view, self.fontMetrics().horizontalAdvance
        self._listed_for, self._names = columns, [each.name for each in columns]
        view.clearSelection()
        view.clearSpans()
        view.setRowCount(len(columns))
        for line, each in enumerate(columns):
            self._put(line, _NAME, each.name)
            self._put(line, _HOLDS, _holds(each))
        view.setColumnWidth(_NAME, min(max(map(measure, [*self._names, "Column"])) + 24, 250))
        view.setColumnWidth(_HOLDS, measure("x" * 29))
        for place, (_, text) in _ANSWERS.items():
            view.setColumnWidth(place, max(measure(text) + 40, measure(_HEADER[place]) + 20))
        view.setColumnWidth(_SHORT, measure("x" * 16))
        lines = min(len(columns), MOST_LINES) * view.verticalHeader().defaultSectionSize()
        view.setFixedHeight(lines + 2 * self.fontMetrics().height())

    def _show_role(self, line: int, role: Role) -> None:
        settled = _SETTLED.get(role)
        if bool(settled) != (self.view.columnSpan(line, _FAIR) > 1):
            self.view.setSpan(line, _FAIR, 1, len(_ANSWERS) if settled else 1)
        for place, (answer, text) in _ANSWERS.items():
            state = Qt.CheckState.Checked if answer == role else Qt.CheckState.Unchecked
            item = self._put(line, place, settled or text)
            item.setData(Qt.ItemDataRole.CheckStateRole, None if settled else state)

    def _put(self, line: int, place: int, text: str) -> QTableWidgetItem:
        item = self.view.item(line, place)
        if item is None:
            item = QTableWidgetItem()
            flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
            item.setFlags(flags | Qt.ItemFlag.ItemIsEditable if place == _SHORT else flags)
            self.view.setItem(line, place, item)
        if item.text() != text:
            item.setText(text)
            item.setToolTip(tooltip("" if place in _ANSWERS else text))
        return item

    def _text(self, line: int, place: int) -> str:
        item = self.view.item(line, place)
        return item.text() if item else ""

    def _filter(self) -> None:
        wanted = self.search.text().casefold().split()
        for line, name in enumerate(self._names):
            known_as = f"{name} {self._text(line, _SHORT)}".casefold()
            self.view.setRowHidden(line, not all(word in known_as for word in wanted))
        self._enable_buttons()

    def _selected(self) -> list[str]:
        lines = sorted(index.row() for index in self.view.selectionModel().selectedRows())
        names = (self._names[line] for line in lines if not self.view.isRowHidden(line))
        return [name for name in names if self.session.plan.role(name) not in _SETTLED]

    def _enable_buttons(self) -> None:
        for each in self._buttons:
            each.setEnabled(bool(self._selected()))

    def _on_click(self, line: int, place: int) -> None:
        if not QGuiApplication.keyboardModifiers():
            self._act(line, place)

    def _act(self, line: int, place: int) -> None:
        name = self._names[line]
        if place == _SHORT:
            self.view.edit(self.view.model().index(line, place))
        elif place in _ANSWERS and self.role_of(name) not in _SETTLED:
            answer = _ANSWERS[place][0]
            self.session.give_role([name], "unreviewed" if answer == self.role_of(name) else answer)

    def _give_selected(self, role: Role) -> None:
        self.session.give_role(self._selected(), role)

    def _rename(self, item: QTableWidgetItem) -> None:
        plan, name = self.session.plan, self._names[item.row()]
        short = {**dict(plan.reporting.words.columns), name: item.text().strip()}
        words = replace(plan.reporting.words, columns=tuple(p for p in short.items() if p[1]))
        reporting = replace(plan.reporting, words=words)
        self.session.change(replace(plan, reporting=reporting), f"give {name} a short name")

    def _as_block(self) -> blocks.Table:
        roles = dict([*_SETTLED.items(), *_ANSWERS.values()])
        rows = []
        for line, name in enumerate(self._names):
            holds, short, note = (self._text(line, place) for place in (_HOLDS, _SHORT, _NOTE))
            role = roles.get(self.role_of(name), "Not reviewed")
            rows.append(blocks.Row((name, holds, role, short, note)))
        header = ("Column", "Holds", "Role", "Call it", "Note")
        return blocks.Table("The roles of the columns", header, tuple(rows))

    def _copy(self) -> None:
        copy_table(self, self._as_block())

    def _save(self) -> None:
        save_table(self, self._as_block())


def _idle(each: Column) -> bool:
    return bool(each.set_aside) or each.missing_code < 2


def _holds(each: Column) -> str:
    levels = each.missing_code
    if levels == 0:
        return "nothing"
    if each.ordered:
        ends = (0, levels - 1)
        is_date = each.kind == "date"
        low, high = (
            each.text(c) if is_date else value_text(round(float(each.numbers[c]), 4)) for c in ends
        )
        return f"{low} to {high}"
    listed = ", ".join(each.labels[:4])
    return listed if levels <= 4 else f"{levels:,} values: {listed}…"
