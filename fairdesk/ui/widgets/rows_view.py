"""Shows rows of the analyst's own table, however many there are."""

from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from fairdesk.engine.arrays import Ints
from fairdesk.engine.progress import Progress
from fairdesk.engine.table.model import Column, Table
from fairdesk.report import blocks
from fairdesk.report.numbers import Number
from fairdesk.report.words import counted
from fairdesk.report.writers.csv import save_columns
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import button, column, label, row
from fairdesk.ui.widgets.exporting import copy_table
from fairdesk.ui.widgets.saving import save_as_csv
from fairdesk.ui.widgets.table_view import CELL_PADDING, ExportingView, Index

_ROOT = QModelIndex()
_DISPLAY = int(Qt.ItemDataRole.DisplayRole)
MOST_COPIED_CELLS = 20_000
WIDEST_COLUMN = 260


class RowsView(ExportingView):
    def __init__(self, session: Session, name: str = "Rows") -> None:
        super().__init__(name)
        self._session = session
        self._model = _RowsModel(self)
        self.setModel(self._model)
        self.setWordWrap(False)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )

    def show_rows(self, table: Table, rows: Ints | None = None) -> None:
        """`rows` count from 0, as `Study.table_rows` gives them; None is all."""
        self._model.show(table.columns, np.arange(table.rows) if rows is None else rows)
        measure = self.fontMetrics().horizontalAdvance
        for place, each in enumerate(table.columns):
            cells = [each.text(code) for code in map(each.code_at, self._model.rows[:30])]
            width = measure(max(cells, key=len, default="")[:60]) + CELL_PADDING + 6
            self.setColumnWidth(
                place, max(min(width, WIDEST_COLUMN), self.header.least_width(place))
            )

    def as_block(self) -> blocks.Table:
        columns, rows = self._model.columns, self._model.rows
        most = MOST_COPIED_CELLS // max(len(columns), 1)
        lines = (
            blocks.Row((Number(int(r) + 1, "count"), *(c.text(c.code_at(r)) for c in columns)))
            for r in rows[:most]
        )
        return blocks.Table("Rows", ("Row", *(c.name for c in columns)), tuple(lines))

    def copy(self) -> None:
        table = self.as_block()
        copy_table(self, table)
        if (copied := len(table.rows)) < len(self._model.rows):
            self._session.said.emit(f"Copied the first {copied:,} rows. Save as CSV for them all.")

    def save(self) -> None:
        columns, rows = self._model.columns, self._model.rows

        def write(path: Path, progress: Progress) -> str:
            return save_columns([each.take(rows) for each in columns], path, progress)

        save_as_csv(self, self._session, "Save the rows", "rows", write)


class _RowsModel(QAbstractTableModel):
    def __init__(self, parent: RowsView) -> None:
        super().__init__(parent)
        self.columns: tuple[Column, ...] = ()
        self.rows: Ints = np.empty(0, dtype=np.int64)

    def show(self, columns: tuple[Column, ...], rows: Ints) -> None:
        self.beginResetModel()
        self.columns, self.rows = columns, rows
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role != _DISPLAY:
            return None
        each = self.columns[index.column()]
        return each.text(each.code_at(self.rows[index.row()]))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role != _DISPLAY:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.columns[section].name if section < len(self.columns) else None
        return str(self.rows[section] + 1) if section < len(self.rows) else None


def show_rows(
    parent: QWidget, session: Session, title: str, rows: Ints, table: Table | None = None
) -> QDialog:
    """Open rows of a table, by default the session's, in a window that closes on any change."""
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Rows")
    view = RowsView(session)
    if table := table or session.table:
        view.show_rows(table, rows)
    close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    close.rejected.connect(dialog.close)
    count = label(counted(len(rows), "row", "rows"), "note", wrap=False)
    copy, save = button("Copy", view.copy), button("Save as CSV…", view.save)
    layout = column(label(title, "strong"), view, row(count, None, copy, save, close))
    layout.setContentsMargins(14, 14, 14, 14)
    dialog.setLayout(layout)
    dialog.resize(960, 540)
    session.plan_changed.connect(dialog.close)
    dialog.show()
    return dialog
