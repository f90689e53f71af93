"""A drop-down list in which several items can be ticked."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QWidgetAction,
)

from fairdesk.ui.widgets.basics import caption, column, holder, named

WIDEST_CAPTION = 280
# A longer list scrolls, and can be searched.
MOST_LINES = 16


class CheckList(QPushButton):
    """`on_change` hears the ticked items, in the order in which the analyst ticked them."""

    def __init__(
        self, name: str, on_change: Callable[[tuple[str, ...]], object], empty: str = "choose…"
    ) -> None:
        super().__init__(empty)
        self.setAccessibleName(name)
        self.setAutoDefault(False)
        self.setStyleSheet("QPushButton { text-align: left; }")
        self.ticked: tuple[str, ...] = ()
        self._empty = empty
        self._on_change = on_change
        self._items: list[str] = []
        self.list = QListWidget()
        self.list.setAccessibleName(name)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._toggle)
        self.list.installEventFilter(self)
        self.search = named(QLineEdit(placeholderText="Search"), f"Search {name}")
        self.search.textChanged.connect(self._filter)
        self.search.installEventFilter(self)
        self._content = holder(column(self.search, self.list, spacing=2))
        menu = QMenu(self)
        self._action = QWidgetAction(menu)
        self._action.setDefaultWidget(self._content)
        menu.addAction(self._action)
        menu.aboutToShow.connect(self._begin)
        self.setMenu(menu)

    def offer(self, items: Iterable[str], ticked: Sequence[str]) -> None:
        items = list(items)
        with QSignalBlocker(self.list):
            if items != self._items:
                self._items = items
                self.list.clear()
                self.list.addItems(items)
                self.list.setCurrentRow(0)
            self._show(tuple(ticked))

    def _begin(self) -> None:
        self.search.clear()
        long = len(self._items) > MOST_LINES
        self.search.setVisible(long)
        width = min(max(self.list.sizeHintForColumn(0) + 30, 180), 720)
        lines = min(len(self._items), MOST_LINES)
        self.list.setFixedSize(width, lines * max(self.list.sizeHintForRow(0), 0) + 8)
        self._content.adjustSize()
        # A menu measures its content again only when one of its actions changes.
        self._action.setText(f"{self._content.sizeHint()}")
        (self.search if long else self.list).setFocus()

    def _filter(self, wanted: str) -> None:
        shown = [wanted.casefold() in text.casefold() for text in self._items]
        for place, matches in enumerate(shown):
            self.list.setRowHidden(place, not matches)
        self.list.setCurrentRow(shown.index(True) if any(shown) else -1)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if watched is self.search and event.key() == Qt.Key.Key_Down:
                self.list.setFocus()
                return True
            ticks = Qt.Key.Key_Space if watched is self.list else Qt.Key.Key_Return
            if event.key() == ticks and self.list.currentRow() >= 0:
                self._toggle(self.list.currentItem())
                return True
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self.menu().close()
                return True
        return False

    def _show(self, ticked: tuple[str, ...]) -> None:
        self.ticked = ticked
        for place, text in enumerate(self._items):
            item = self.list.item(place)
            # A click anywhere on the line ticks it, so Qt must not tick the box as well.
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
            item.setCheckState(Qt.CheckState.Checked if text in ticked else Qt.CheckState.Unchecked)
        text = ", ".join(ticked) or self._empty
        self.setAccessibleDescription(text)
        shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, WIDEST_CAPTION)
        self.setText(f" {caption(shown)}  ")

    def _toggle(self, item: QListWidgetItem) -> None:
        text = self._items[self.list.row(item)]
        others = tuple(each for each in self.ticked if each != text)
        self._show(others if text in self.ticked else (*others, text))
        self._on_change(self.ticked)
