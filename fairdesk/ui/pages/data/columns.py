"""The list of columns, each with its type, a small chart and its missing count."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from fairdesk.engine.table.summary import Summary
from fairdesk.report import blocks
from fairdesk.report.words import value_text
from fairdesk.ui.theme import theme
from fairdesk.ui.widgets.basics import tooltip
from fairdesk.ui.widgets.table_view import ExportingView, Index, Role

KINDS = {"category": "Categories", "number": "Numbers", "date": "Dates"}
_HEADER = ("Column", "Type", "Spread", "Values", "Missing")
_NAME, _TYPE, _SPREAD, _VALUES, _MISSING = range(len(_HEADER))
_ROOT = QModelIndex()


def _cells(summary: Summary) -> tuple[str, ...]:
    column = summary.column
    levels = column.missing_code
    if column.ordered and levels:
        ends = (column.text(0), column.text(levels - 1))
        if column.kind == "number":
            ends = (value_text(column.value(0)), value_text(column.value(levels - 1)))
        values = " to ".join(ends)
    else:
        values = ", ".join(column.labels[:3]) if levels <= 3 else f"{levels:,} different"
    kind = KINDS[column.kind] + (", ignored" if column.set_aside else "")
    return column.name, kind, "", values, f"{summary.missing:,}"


class _Model(QAbstractTableModel):
    summaries: Sequence[Summary] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.summaries)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADER)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return _cells(self.summaries[index.row()])[index.column()]
        if role == Role.ToolTipRole:
            return tooltip(self.data(index))
        if role == Role.TextAlignmentRole and index.column() == _MISSING:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        wanted = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return _HEADER[section] if wanted else None


class _Bars(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        assert isinstance(model, _Model)
        bars = model.summaries[index.row()].bars
        area = QRectF(option.rect).adjusted(4, 4, -8, -3)
        selected = option.state & QStyle.StateFlag.State_Selected
        colour = QColor(theme.colours.on_accent if selected else theme.colours.accent)
        width = area.width() / max(len(bars), 6)
        for place, rows in enumerate(bars):
            height = max(area.height() * rows / max(bars), 1) if rows else 0
            bar = QRectF(area.left() + place * width, area.bottom() - height, width - 1, height)
            painter.fillRect(bar, colour)


class ColumnsView(ExportingView):
    def __init__(self) -> None:
        super().__init__("Columns")
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegateForColumn(_SPREAD, _Bars(self))
        self.setWordWrap(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        measure = self.fontMetrics().horizontalAdvance
        for place, widest in (
            (_TYPE, "Categories, ignored"),
            (_SPREAD, "0" * 13),
            (_VALUES, "2000-01-01 to 2000-01-01"),
            (_MISSING, "0,000,000"),
        ):
            self.setColumnWidth(place, measure(widest) + 14)

    @property
    def chosen(self) -> list[Summary]:
        rows = sorted(index.row() for index in self.selectionModel().selectedRows())
        return [self._model.summaries[row] for row in rows]

    def show_columns(self, summaries: Sequence[Summary]) -> None:
        """A column that is new to the list is selected; otherwise the selection stays."""
        before = {each.column.name for each in self._model.summaries}
        added = [each.column.name for each in summaries if each.column.name not in before]
        names = added[:1] or [each.column.name for each in self.chosen]
        self._model.beginResetModel()
        self._model.summaries = summaries
        self._model.endResetModel()
        self.choose(names)

    def choose(self, names: Sequence[str]) -> None:
        rows = [r for r, each in enumerate(self._model.summaries) if each.column.name in names]
        flags = QItemSelectionModel.SelectionFlag
        self.clearSelection()
        for row in rows or [0]:
            self.selectionModel().setCurrentIndex(
                self._model.index(row, 0), flags.Select | flags.Rows
            )

    def as_block(self) -> blocks.Table:
        rows = (blocks.Row(_without_chart(_cells(each))) for each in self._model.summaries)
        return blocks.Table("Columns", _without_chart(_HEADER), tuple(rows))


def _without_chart(cells: tuple[str, ...]) -> tuple[str, ...]:
    return cells[:_SPREAD] + cells[_SPREAD + 1 :]
