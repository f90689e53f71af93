"""The Order tab: the columns in tiers, moved by dragging or from the keyboard.

A place counts tiers and the gaps around them: 0 is a new first tier, 1 the first tier, and so on.
"""

from dataclasses import replace

from PySide6.QtCore import QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractItemView, QApplication, QListWidget, QListWidgetItem, QWidget

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.graph.edits import with_tiers
from fairdesk.engine.methods.graph.knowledge import Tiers
from fairdesk.engine.methods.graph.learning import knowledge_for
from fairdesk.engine.plan import Plan
from fairdesk.ui.pages.graph.editing import Command, Editor
from fairdesk.ui.session import Session
from fairdesk.ui.theme import theme
from fairdesk.ui.widgets.basics import button, column, label, row

_ARROWS = {int(Qt.Key.Key_Up): -1, int(Qt.Key.Key_Down): 1}
_SCROLLING_EDGE = 12


class TierList(QListWidget):
    # The selected columns are to go to this place.
    move_wanted = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Columns in tiers, earliest first")
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSpacing(2)
        self.tiers: Tiers = ()
        # For each row, its place and its column, if it is one.
        self.lines: list[tuple[int, str | None]] = []
        self._shown: object = None
        self._grabbed: QPoint | None = None
        self._target: int | None = None

    @property
    def picked(self) -> set[str]:
        return {name for item in self.selectedItems() if (name := self.lines[self.row(item)][1])}

    def show_tiers(self, tiers: Tiers, roles: dict[str, str]) -> None:
        if (tiers, roles) == self._shown:
            return
        picked, self._shown, self.tiers = self.picked, (tiers, roles), tiers
        self.clear()
        self.lines = []
        for number, tier in enumerate(tiers):
            self._add_line(2 * number)
            self._add_line(2 * number + 1)
            for name in tier:
                role = f"  ({roles[name]})" if name in roles else ""
                self.lines.append((2 * number + 1, name))
                self.addItem(f"     {name}{role}")
                if name in picked:
                    self.setCurrentRow(self.count() - 1, QItemSelectionModel.SelectionFlag.Select)
        self._add_line(2 * len(tiers))

    def step(self, way: int) -> None:
        """Out of a shared tier into one of their own, and from there into the next."""
        picked = self.picked
        places = [place for place, name in self.lines if name in picked]
        if places:
            place = min(places) if way < 0 else max(places)
            alone = set(self.tiers[place // 2]) == picked
            self.move_wanted.emit(min(max(place + way * (1 + alone), 0), 2 * len(self.tiers)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.AltModifier and event.key() in _ARROWS:
            self.step(_ARROWS[event.key()])
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        item = self.itemAt(event.position().toPoint())
        held = event.button() == Qt.MouseButton.LeftButton and item and item.isSelected()
        self._grabbed = event.position().toPoint() if held else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._grabbed is None:
            return
        near = (point - self._grabbed).manhattanLength() < QApplication.startDragDistance()
        if near and self._target is None:
            return
        below = point.y() > self.viewport().height() - _SCROLLING_EDGE
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + below - (point.y() < _SCROLLING_EDGE))
        line = self.indexAt(point).row()
        self._target = self.lines[line][0] if line >= 0 else None
        self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        target, self._target, self._grabbed = self._target, None, None
        self.viewport().unsetCursor()
        self.viewport().update()
        if target is None:
            super().mouseReleaseEvent(event)
        else:
            self.move_wanted.emit(target)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        rows = [line for line, (place, _) in enumerate(self.lines) if place == self._target]
        if rows:
            first, last = (self.visualItemRect(self.item(rows[end])) for end in (0, -1))
            with QPainter(self.viewport()) as painter:
                painter.setPen(QPen(QColor(theme.colours.accent), 2))
                painter.drawRect(first.united(last).adjusted(1, 1, -2, -2))

    def _add_line(self, place: int) -> None:
        is_tier = place % 2 == 1
        item = QListWidgetItem(
            f"Tier {place // 2 + 1}" if is_tier else "+ drop here for a new tier"
        )
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        font = QFont(self.font())
        font.setBold(is_tier)
        font.setItalic(not is_tier)
        item.setFont(font)
        item.setForeground(QColor(theme.colours.text if is_tier else theme.colours.muted))
        self.lines.append((place, None))
        self.addItem(item)


class TiersPanel(QWidget):
    """It needs no graph, so it stays usable while one is learned, and where one was refused."""

    def __init__(self, session: Session, editor: Editor) -> None:
        super().__init__()
        self._session, self._editor = session, editor
        self.list = TierList()
        self.list.move_wanted.connect(self._move)
        self._reset = button("Default order", self._clear)
        earlier = button("Earlier", lambda: self.list.step(-1))
        later = button("Later", lambda: self.list.step(1))
        hint = (
            "A column can cause only those in its own tier or a later one. Drag columns to put "
            "what comes first in life at the top, or select them and press Alt+Up or Alt+Down."
        )
        buttons = row(earlier, later, None, self._reset)
        self.setLayout(column(label(hint, "note"), self.list, buttons))
        session.result_changed.connect(self.refresh)
        theme.changed.connect(self._repaint)

    def refresh(self) -> None:
        session = self._session
        self._reset.setEnabled(bool(session.plan.order))
        if session.result is None:
            return
        study = session.result.study
        try:
            order = replace(session.plan, required_arcs=())
            knowledge = knowledge_for(study, order)
            tiers, fixed = knowledge.tiers, knowledge.fixed
        except InputError:
            # The graph's own place on the page says what is wrong with the order.
            tiers, fixed = (), frozenset()
        roles = dict.fromkeys(fixed, "fixed from birth")
        roles |= dict.fromkeys(study.protected, "protected") | {study.outcome.name: "decision"}
        self.list.show_tiers(tiers, roles)

    def _repaint(self) -> None:
        self.list.show_tiers((), {})
        self.refresh()

    def _move(self, place: int) -> None:
        plan, result, picked = self._session.plan, self._session.result, self.list.picked
        if result is None or not picked:
            return
        places: list[list[str]] = [[] for _ in range(2 * len(self.list.tiers) + 1)]
        places[1::2] = ([name for name in tier if name not in picked] for tier in self.list.tiers)
        places[place] += picked
        self._editor.apply(
            Command("reorder columns", lambda: with_tiers(plan, result.study, places))
        )

    def _clear(self) -> None:
        plan, result = self._session.plan, self._session.result

        def cleared() -> Plan:
            plain = replace(plan, order=())
            if result:
                knowledge_for(result.study, plain)
            return plain

        self._editor.apply(Command("restore the default order", cleared))
