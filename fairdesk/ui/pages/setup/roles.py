"""A line for each column, on which the analyst gives it a role."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QMenu,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from fairdesk.engine.plan import Role
from fairdesk.engine.table import Column
from fairdesk.report.blocks import Row, Table
from fairdesk.report.words import value_text
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Choice, button, caption, column, label, named, row, tooltip
from fairdesk.ui.widgets.exporting import copy_table, offer_export, save_table, with_export_links

ROLES: dict[Role, str] = {
    "unreviewed": "Not reviewed",
    "justified": "Justified: a fair basis",
    "suspect": "Suspect: not a fair basis",
    "ignored": "Ignored",
    "protected": "Protected",
    "actual": "What really happened",
    "count": "Count of people",
    "weight": "Survey weight",
}
_BUTTONS: dict[Role, str] = {
    "justified": "Justified",
    "suspect": "Suspect",
    "ignored": "Ignored",
    "unreviewed": "Not reviewed",
}
# A column with more values than this cannot be a list of what really happened.
MOST_ACTUAL_VALUES = 20
FEWEST_LINES = 5
_HEADER = ("Column", "Holds", "Role", "Note")
_NAME, _HOLDS, _ROLE, _NOTE = range(4)
_ARROW = "  ▾"


class RolesTable(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._names: list[str] = []
        self.view = named(QTableWidget(0, 4), "The roles of the columns")
        self.view.setHorizontalHeaderLabels(_HEADER)
        self.view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.view.setAlternatingRowColors(True)
        self.view.setShowGrid(False)
        self.view.setWordWrap(False)
        self.view.setTabKeyNavigation(False)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        header = self.view.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSectionResizeMode(_NOTE, QHeaderView.ResizeMode.Stretch)
        self.view.setMinimumHeight((FEWEST_LINES + 1) * (self.fontMetrics().height() + 12))
        offer_export(self.view, "table", self._copy, self._save)
        self.view.cellClicked.connect(self._on_click)
        self.view.cellActivated.connect(self._on_activation)
        self.view.itemSelectionChanged.connect(self._enable_buttons)
        self.buttons = {
            role: button(text, partial(self._give_selected, role))
            for role, text in _BUTTONS.items()
        }
        self.actual = Choice("The value that merits the good outcome", self._choose_actual)
        self._actual_label = label(wrap=False)
        marks = row(label("Mark the selected columns as", wrap=False), *self.buttons.values())
        marks.addLayout(
            with_export_links(label("Ctrl+click selects several.", "note"), self.view), 1
        )
        self.setLayout(column(marks, row(self._actual_label, self.actual, None), self.view))
        for signal in (session.table_changed, session.plan_changed):
            signal.connect(self._follow)
        session.result_changed.connect(self._follow_study)
        self._listed_for: object = None
        self._study: object = None
        self._follow()

    def line_of(self, name: str) -> int:
        return self._names.index(name)

    def role_of(self, name: str) -> Role:
        """The role that applies, given or not."""
        table, result = self._session.table, self._session.result
        if result:
            set_aside = name in result.study.set_aside
        else:
            set_aside = bool(table and table.column(name).set_aside)
        return self._session.plan.role(name) or ("ignored" if set_aside else "unreviewed")

    def _follow_study(self) -> None:
        result = self._session.result
        if result and result.study is not self._study:
            self._study = result.study
            self._follow()

    def _follow(self) -> None:
        table, plan, result = self._session.table, self._session.plan, self._session.result
        if table is None:
            return
        if table is not self._listed_for:
            self._listed_for = table
            self._list(table.columns)
        notes: dict[str | None, list[str]] = {}
        for notice in (*(result.study.notices if result else ()), *table.notices):
            notes.setdefault(notice.column, []).append(notice.message)
        for line, name in enumerate(self._names):
            role = self.role_of(name)
            self.view.setRowHidden(line, role in ("decision", "protected"))
            self._put(line, _ROLE, ROLES.get(role, "") + _ARROW)
            if role == "ignored" and (reason := table.column(name).set_aside):
                notes.setdefault(name, [f"Ignored by default: {reason}."])
            self._put(line, _NOTE, " ".join(notes.get(name, ())))
        has_actual = plan.actual is not None and plan.actual[0] in table.names
        self.actual.setVisible(has_actual)
        self._actual_label.setVisible(has_actual)
        if plan.actual and has_actual:
            name, value = plan.actual
            self._actual_label.setText(f"The good outcome was deserved when {name} is")
            self.actual.offer_texts(_values(table.column(name)), value)
        self._enable_buttons()

    def _list(self, columns: tuple[Column, ...]) -> None:
        self._names = [each.name for each in columns]
        self.view.clearSelection()
        self.view.setRowCount(len(columns))
        for line, each in enumerate(columns):
            self._put(line, _NAME, each.name)
            self._put(line, _HOLDS, _holds(each))
        measure = self.fontMetrics().horizontalAdvance
        self.view.setColumnWidth(_NAME, min(max(map(measure, [*self._names, "Column"])) + 24, 360))
        self.view.setColumnWidth(_HOLDS, 260)
        self.view.setColumnWidth(_ROLE, max(map(measure, ROLES.values())) + 44)

    def _put(self, line: int, place: int, text: str) -> None:
        present = self.view.item(line, place)
        if present is None or present.text() != text:
            item = QTableWidgetItem(text)
            item.setToolTip(tooltip(text if place != _ROLE else ""))
            self.view.setItem(line, place, item)

    def _selected(self) -> list[str]:
        lines = sorted(index.row() for index in self.view.selectionModel().selectedRows())
        return [self._names[line] for line in lines if not self.view.isRowHidden(line)]

    def _enable_buttons(self) -> None:
        for each in self.buttons.values():
            each.setEnabled(bool(self._selected()))

    def _on_click(self, line: int, place: int) -> None:
        if place == _ROLE and not QGuiApplication.keyboardModifiers():
            self._open_menu(line)

    def _on_activation(self, line: int, place: int) -> None:
        self._open_menu(line)

    def _open_menu(self, line: int) -> None:
        table, name = self._session.table, self._names[line]
        if table is None or any(menu.isVisible() for menu in self.findChildren(QMenu)):
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        selected = self._selected()
        for role, text in ROLES.items():
            if role != "actual":
                names = selected if name in selected and role not in ("count", "weight") else [name]
                menu.addAction(text, partial(self._session.give_role, names, role))
            elif table.column(name).missing_code <= MOST_ACTUAL_VALUES:
                # Which value is the deserving one is never assumed.
                values = menu.addMenu(text)
                for value in _values(table.column(name)):
                    wording = caption(f"The good outcome was deserved when it is {value}")
                    values.addAction(wording, partial(self._session.give_role, [name], role, value))
        corner = self.view.visualRect(self.view.model().index(line, _ROLE)).bottomLeft()
        menu.popup(self.view.viewport().mapToGlobal(corner))

    def _give_selected(self, role: Role) -> None:
        self._session.give_role(self._selected(), role)

    def _as_block(self) -> Table:
        model, lines = self.view.model(), range(len(self._names))
        rows = (
            Row(tuple(model.index(line, place).data().removesuffix(_ARROW) for place in range(4)))
            for line in lines
            if not self.view.isRowHidden(line)
        )
        return Table("The roles of the columns", _HEADER, tuple(rows))

    def _copy(self) -> None:
        copy_table(self, self._as_block())

    def _save(self) -> None:
        save_table(self, self._as_block())

    def _choose_actual(self, value: str) -> None:
        if actual := self._session.plan.actual:
            self._session.give_role([actual[0]], "actual", value)


def _values(each: Column) -> list[str]:
    return [each.text(code) for code in range(min(each.missing_code, MOST_ACTUAL_VALUES))]


def _holds(each: Column) -> str:
    levels = each.missing_code
    if levels == 0:
        return "nothing"
    if each.ordered:
        ends = (0, levels - 1)
        is_date = each.kind == "date"
        low, high = (each.text(c) if is_date else value_text(each.value(c)) for c in ends)
        return f"{each.kind}s from {low} to {high}"
    listed = ", ".join(each.labels[:4])
    return listed if levels <= 4 else f"{levels:,} values: {listed}…"
