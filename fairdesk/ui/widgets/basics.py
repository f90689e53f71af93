"""Labels, buttons and layouts. Text from the data stays text in all of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QByteArray, QSettings, QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

Tone = Literal["plain", "title", "heading", "strong", "lead", "note"]
# None stands for stretch.
Item = QWidget | QLayout | None
# A button's caption, and what it does.
Action = tuple[str, Callable[[], object]]
Widget = TypeVar("Widget", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)


def label(
    text: str = "", tone: Tone = "plain", wrap: bool = True, selectable: bool = True
) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("tone", tone)
    if selectable:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def named(widget: Widget, name: str) -> Widget:
    """Give a control the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    return widget


def caption(text: str) -> str:
    """For buttons, tabs and menus, where "&" would mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """Tooltips guess whether text is markup, so leave them nothing to guess."""
    import html

    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def button(
    text: str, on_click: Callable[[], object], tone: Literal["plain", "primary", "link"] = "plain"
) -> QPushButton:
    made = QPushButton(caption(text))
    made.setProperty("tone", tone)
    made.setAutoDefault(False)
    if tone == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: on_click())
    return made


def row(*items: Item, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing)


def column(*items: Item, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing)


def _filled(box: Box, items: Iterable[Item], spacing: int) -> Box:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def holder(layout: QLayout, margin: int = 0) -> QWidget:
    layout.setContentsMargins(margin, margin, margin, margin)
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(layout: QLayout) -> QFrame:
    layout.setContentsMargins(14, 12, 14, 12)
    frame = QFrame()
    frame.setProperty("tone", "card")
    frame.setLayout(layout)
    return frame


class _ScrollArea(QScrollArea):
    """Takes charge of its content once shown. Qt would lay all its text out at every new parent."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self._content = content
        content.setParent(self)

    def showEvent(self, event: QShowEvent) -> None:
        if self.widget() is None:
            self.setWidget(self._content)
            self.updateGeometry()
        super().showEvent(event)


def scrolling(content: QWidget | QLayout) -> QScrollArea:
    inner = column(content)
    area = _ScrollArea(holder(inner))
    area.setWidgetResizable(True)
    area.setAccessibleName("Scrolling content")
    # Tab still stops here when there is something to scroll.
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setFrameShape(QFrame.Shape.NoFrame)
    inner.setContentsMargins(0, 0, 8, 0)
    return area


def add_tab(tabs: QTabWidget, title: str, content: QWidget | QLayout) -> QWidget:
    """Returns the tab, which holds the content within a margin."""
    tab = holder(content if isinstance(content, QLayout) else column(content), 10)
    tabs.addTab(tab, title)
    return tab


def tabbed(name: str, contents: Mapping[str, QWidget | QLayout]) -> QTabWidget:
    """A tab for each title."""
    tabs = named(QTabWidget(), name)
    for title, content in contents.items():
        add_tab(tabs, title, content)
    return tabs


def side_by_side(name: str, left: QWidget, right: QWidget, left_percent: int) -> QSplitter:
    """Two parts with a divider, which stays where the analyst last dragged it."""
    splitter, key = QSplitter(childrenCollapsible=False, handleWidth=12), f"dividers/{name}"
    splitter.addWidget(left)
    splitter.addWidget(right)
    splitter.setSizes([100 * left_percent, 100 * (100 - left_percent)])
    if isinstance(state := QSettings().value(key), QByteArray):
        splitter.restoreState(state)
    splitter.splitterMoved.connect(lambda: QSettings().setValue(key, splitter.saveState()))
    return splitter


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


class Banner(QFrame):
    """A message shown where it applies, with buttons that act on it. Hidden while it is empty."""

    def __init__(
        self,
        text: str = "",
        tone: Literal["info", "caution", "error"] = "info",
        actions: Sequence[Action] = (),
    ) -> None:
        super().__init__()
        self.setProperty("tone", tone)
        self._label = label()
        self._buttons = row()
        layout = row()
        layout.setContentsMargins(10, 6, 8, 6)
        if tone != "info":
            layout.addWidget(label("⚠", "strong", wrap=False))
        layout.addWidget(self._label, 1)
        layout.addLayout(self._buttons)
        self.setLayout(layout)
        self.show_text(text, actions)

    @property
    def text(self) -> str:
        return self._label.text()

    def show_text(self, text: str, actions: Sequence[Action] = ()) -> None:
        self._label.setText(text)
        self.setAccessibleName(text)
        clear(self._buttons)
        for name, act in actions:
            self._buttons.addWidget(button(name, act))
        # Showing a widget that has no parent yet would open it as a window.
        if self.parent() or not text:
            self.setVisible(bool(text))


class Choice(QComboBox):
    """A drop-down list of Python values. `on_pick` hears only the analyst's own picks."""

    def __init__(self, name: str, on_pick: Callable[[Any], object] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(340)
        self.setMaxVisibleItems(20)
        self._values: list[Any] = []
        if on_pick:
            self.activated.connect(lambda: on_pick(self.value))

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Iterable[tuple[Any, str]], current: Any = ...) -> None:
        """Pairs of a value and its text. Without `current`, the present pick stays if it can."""
        if current is ... and self._values:
            current = self.value
        pairs = list(options)
        with QSignalBlocker(self):
            if pairs != [(value, self.itemText(i)) for i, value in enumerate(self._values)]:
                self.clear()
                self._values = [value for value, _ in pairs]
                self.addItems([text for _, text in pairs])
            self.setCurrentIndex(self._values.index(current) if current in self._values else 0)

    def offer_texts(self, texts: Iterable[str], current: Any = ...) -> None:
        """For values that are their own text, such as the names of columns."""
        self.offer(((text, text) for text in texts), current)

    def showPopup(self) -> None:
        # The list can be wider than the box, so that long lines are whole.
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 900))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a page must not change a choice that passes under the pointer.
        event.ignore()
