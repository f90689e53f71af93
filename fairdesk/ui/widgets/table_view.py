"""Shows a report's Table block: sortable, searchable, and ready to copy or save."""

import math
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QFont, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QMenu, QSizePolicy, QTableView

from fairdesk.report.blocks import Cell, Row, Table
from fairdesk.report.drawing import WORSE_WASH
from fairdesk.report.numbers import Number
from fairdesk.ui.widgets.basics import caption, tooltip
from fairdesk.ui.widgets.exporting import copy_table, offer_export, save_table
from fairdesk.ui.widgets.painting import themed
from fairdesk.ui.widgets.table_header import TableHeader

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
# Rows are wrapped to fit their text only in tables short enough to measure quickly.
MOST_WRAPPED_ROWS = 300
NARROWEST_TEXT = 130
CELL_PADDING = 20
TEXT_MARGINS = 16
_WRAP = int(Qt.TextFlag.TextWordWrap)


class ExportingView(QTableView):
    """The look, and the Copy and Save commands, that every table in the window has."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.header = TableHeader(self)
        self.setHorizontalHeader(self.header)
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        offer_export(self, "table", self.copy, self.save)

    def as_block(self) -> Table:
        """What is on show, in the order shown."""
        raise NotImplementedError

    def copy(self) -> None:
        copy_table(self, self.as_block())

    def save(self) -> None:
        save_table(self, self.as_block())


class TableView(ExportingView):
    # The selected row's place in the block, whatever the sorting; -1 for none.
    row_selected = Signal(int)

    def __init__(self, name: str, most_rows: int | None = None) -> None:
        """With `most_rows` it is just tall enough for its rows, up to that many."""
        super().__init__(name)
        self._most_rows = most_rows
        self._model = _BlockModel(self)
        self._natural: list[int] = []
        self.setModel(self._model)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._rearrange)
        self.selectionModel().selectionChanged.connect(self._announce)
        self._sorting = QMenu("Sort by", self)
        self._sorting.aboutToShow.connect(self._list_sortings)
        self.addAction(self._sorting.menuAction())
        if most_rows:
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    @property
    def selected(self) -> int:
        rows = self.selectionModel().selectedRows()
        return self._model.order[rows[0].row()] if rows else -1

    def show_table(self, table: Table) -> None:
        self._model.show(table)
        self._measure()
        self._rearrange()

    def search(self, text: str) -> None:
        """Keep the rows that hold every word."""
        self._model.words = text.casefold().split()
        self._rearrange()

    def select(self, place: int) -> None:
        if place in self._model.order:
            self.selectRow(self._model.order.index(place))

    def as_block(self) -> Table:
        table = self._model.table
        rows = tuple(table.rows[place] for place in self._model.order)
        return Table(table.title, table.header, rows, table.note)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def sizeHint(self) -> QSize:
        if not self._most_rows:
            return super().sizeHint()
        rows = range(min(len(self._model.order), self._most_rows))
        height = self.horizontalHeader().sizeHint().height() + sum(map(self.rowHeight, rows))
        if self.horizontalHeader().length() > self.viewport().width():
            height += self.horizontalScrollBar().sizeHint().height()
        return QSize(200, height + 2 * self.frameWidth())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint() if self._most_rows else super().minimumSizeHint()

    def _list_sortings(self) -> None:
        """The keyboard cannot reach the header."""
        self._sorting.clear()
        for place, title in enumerate(self._model.table.header):
            self._sorting.addAction(caption(title), partial(self._sort_by, place))

    def _sort_by(self, place: int) -> None:
        header, order = self.horizontalHeader(), Qt.SortOrder
        rising = (header.sortIndicatorSection(), header.sortIndicatorOrder())
        again = rising == (place, order.AscendingOrder)
        header.setSortIndicator(place, order.DescendingOrder if again else order.AscendingOrder)

    def _announce(self) -> None:
        self.row_selected.emit(self.selected)

    def _rearrange(self) -> None:
        selected, header = self.selected, self.horizontalHeader()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._model.arrange(header.sortIndicatorSection(), descending)
        self._fit()
        self.select(selected)
        if selected >= 0 and self.selected < 0:
            self._announce()

    def _measure(self) -> None:
        table, metrics = self._model.table, self.fontMetrics()
        self._natural = []
        for place in range(len(table.header)):
            rows = table.rows[:MOST_WRAPPED_ROWS]
            cells = [
                metrics.horizontalAdvance(str(row.cells[place])) * (1.14 if row.emphasised else 1)
                for row in rows
            ]
            widest = int(max(cells, default=0)) + CELL_PADDING
            self._natural.append(max(widest, self.header.least_width(place)))

    def _fit(self) -> None:
        """Numbers keep their width; text columns share the rest, and wrap. No heading is cut."""
        widths, room = list(self._natural), self.viewport().width()
        text = [place for place, numeric in enumerate(self._model.numeric) if not numeric]
        headings = [self.header.least_width(place) for place in range(len(widths))]
        while sum(widths) > room:
            spare_in = [p for p in text if widths[p] > max(NARROWEST_TEXT, headings[p])]
            if not spare_in:
                break
            widest = max(spare_in, key=widths.__getitem__)
            widths[widest] -= min(8, sum(widths) - room, widths[widest] - headings[widest])
        # A scroll bar for the sake of a few pixels costs a line; the padding can spare them.
        if 0 < sum(widths) - room <= (CELL_PADDING - TEXT_MARGINS) * len(widths):
            for _ in range(CELL_PADDING - TEXT_MARGINS):
                if sum(widths) > room:
                    widths = [max(w - 1, least) for w, least in zip(widths, headings, strict=True)]
        if widths and sum(widths) < room:
            spare = (room - sum(widths)) // len(widths)
            widths = [width + spare for width in widths]
        for place, width in enumerate(widths):
            self.setColumnWidth(place, width)
        if len(self._model.order) <= MOST_WRAPPED_ROWS:
            narrowed = {p: widths[p] for p in text if widths[p] < self._natural[p]}
            for line, place in enumerate(self._model.order):
                self.setRowHeight(line, self._height(self._model.table.rows[place], narrowed))
        self.updateGeometry()

    def _height(self, row: Row, widths: dict[int, int]) -> int:
        """Qt's own measure overlooks the style sheet's padding, and so cuts off last lines."""
        metrics = QFontMetrics(_bold()) if row.emphasised else self.fontMetrics()
        boxes = (
            metrics.boundingRect(0, 0, width - TEXT_MARGINS, 0, _WRAP, str(row.cells[place]))
            for place, width in widths.items()
        )
        plain = self.verticalHeader().defaultSectionSize()
        return max([plain, *(box.height() + 8 for box in boxes)])


class _BlockModel(QAbstractTableModel):
    def __init__(self, parent: TableView) -> None:
        super().__init__(parent)
        self.table = Table("", (), ())
        self.titles: list[str] = []
        self.numeric: list[bool] = []
        self.words: list[str] = []
        # The places in the block of the rows on show.
        self.order: list[int] = []

    def show(self, table: Table) -> None:
        self.beginResetModel()
        self.table, self.order = table, []
        self.titles = [_on_two_lines(title) for title in table.header]
        self.numeric = [
            any(isinstance(row.cells[place], Number) for row in table.rows[:50])
            for place in range(len(table.header))
        ]
        self.endResetModel()

    def arrange(self, column: int, descending: bool) -> None:
        rows = self.table.rows
        order = list(range(len(rows)))
        if self.words:
            texts = [" ".join(map(str, row.cells)).casefold() for row in rows]
            order = [place for place in order if all(w in texts[place] for w in self.words)]
        if 0 <= column < len(self.titles):
            order.sort(key=lambda place: _sort_key(rows[place].cells[column]), reverse=descending)
        self.beginResetModel()
        self.order = order
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == _ALIGNMENT:
            return _ALIGNMENTS[self.numeric[index.column()]]
        if role not in _ANSWERED:
            return None
        row = self.table.rows[self.order[index.row()]]
        if role == _FONT:
            return _bold() if row.emphasised else None
        if role == _BACKGROUND:
            return themed(WORSE_WASH) if row.worse else None
        text = str(row.cells[index.column()])
        return tooltip(text if len(text) > 30 else "") if role == _TOOLTIP else text

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.titles):
            return None
        if role == _ALIGNMENT:
            return _ALIGNMENTS[self.numeric[section]]
        return self.titles[section] if role == Role.DisplayRole else None


# Qt asks for every role of every cell, and comparing with its enums is slow.
_ALIGNMENT, _FONT, _TOOLTIP = int(Role.TextAlignmentRole), int(Role.FontRole), int(Role.ToolTipRole)
_BACKGROUND = int(Role.BackgroundRole)
_ANSWERED = {int(Role.DisplayRole), _FONT, _BACKGROUND, _TOOLTIP}
_ALIGNMENTS = [
    Qt.AlignmentFlag.AlignVCenter | side
    for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
]


def _bold() -> QFont:
    font = QFont()
    font.setBold(True)
    return font


def _on_two_lines(title: str) -> str:
    spaces = [place for place, character in enumerate(title) if character == " "]
    if len(title) <= 13 or not spaces:
        return title
    middle = min(spaces, key=lambda place: abs(place - len(title) / 2))
    return f"{title[:middle]}\n{title[middle + 1 :]}"


def _sort_key(cell: Cell) -> tuple[int, float, str]:
    """Row numbers and the data's own values are text, but 9 still comes before 10."""
    value = cell.value if isinstance(cell, Number) else None
    if isinstance(cell, str):
        with suppress(ValueError):
            value = float(cell)
    if value is not None and not math.isnan(value):
        return (1, value, "")
    return (0, 0.0, str(cell).casefold())
