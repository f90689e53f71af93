"""The graph on screen: pan, zoom, pick an arc, or draw one from column to column."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from fairdesk.engine.plan import Arc, Plan
from fairdesk.report.drawing import Drawing
from fairdesk.report.sections.graph.layout import Layout
from fairdesk.report.sections.graph.picture import Highlight, draw_graph
from fairdesk.ui.pages.graph.painting import themed_inks
from fairdesk.ui.theme import theme
from fairdesk.ui.widgets.painting import paint

ZOOM_STEP = 1.25
_LARGEST_FIT, _LARGEST = 1.7, 6.0
_PICKING_PIXELS = 6
_PAN_PIXELS = 60
Key = Qt.Key
_PANS = {Key.Key_Left: (1, 0), Key.Key_Right: (-1, 0), Key.Key_Up: (0, 1), Key.Key_Down: (0, -1)}
_ZOOMS = {Key.Key_Plus: ZOOM_STEP, Key.Key_Equal: ZOOM_STEP, Key.Key_Minus: 1 / ZOOM_STEP}
_STEPS = {Key.Key_PageDown: 1, Key.Key_PageUp: -1}


class GraphCanvas(QWidget):
    arc_picked = Signal(object)
    arc_drawn = Signal(object)
    removal_wanted = Signal(object)
    # The arc, and where on the screen its menu goes.
    menu_wanted = Signal(object, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Causal graph")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(200, 160)
        self.setMouseTracking(True)
        self.laid_out: Layout | None = None
        self.highlight = Highlight()
        self.selected: tuple[Arc, ...] = ()
        self._plan = Plan()
        self._drawing: Drawing | None = None
        # The drawing as last painted, and for what size and view.
        self._painted: tuple[object, QPixmap] | None = None
        # None while the whole graph is fitted to the window.
        self._moved: QTransform | None = None
        self._pressed: QPointF | None = None
        self._dragged_to: QPointF | None = None
        self._tail: str | None = None
        theme.changed.connect(self._redraw)

    @property
    def view(self) -> QTransform:
        """From the drawing's points to the widget's pixels."""
        return self._moved or self._fitted()

    def show_graph(self, layout: Layout | None, plan: Plan, highlight: Highlight) -> None:
        self.laid_out, self._plan, self.highlight = layout, plan, highlight
        self._redraw()

    def select(self, *arcs: Arc) -> None:
        self.selected = arcs
        self._redraw()

    def fit(self) -> None:
        self._moved = None
        self.update()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        about = QPointF(self.rect().center()) if about is None else about
        scale = min(self.view.m11() * factor, _LARGEST)
        if scale <= self._fitted().m11() * 1.01:
            self.fit()
            return
        factor = scale / self.view.m11()
        shift = about * (1 - factor)
        self._move(QTransform(factor, 0, 0, factor, shift.x(), shift.y()))

    def node_at(self, position: QPointF) -> str | None:
        point = self.view.inverted()[0].map(position)
        nodes = self.laid_out.nodes if self.laid_out else {}
        return next((name for name, n in nodes.items() if n.holds(point.x(), point.y())), None)

    def arc_at(self, position: QPointF) -> Arc | None:
        point = self.view.inverted()[0].map(position)
        routes = self.laid_out.routes if self.laid_out else {}
        near = [
            (_distance(np.array(route), np.array([point.x(), point.y()])), arc)
            for arc, route in routes.items()
            if route[0][1] <= point.y() <= route[-1][1]
        ]
        distance, arc = min(near, default=(np.inf, None))
        return arc if distance * self.view.m11() <= _PICKING_PIXELS else None

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture())
            painter.setPen(QColor(colours.accent if self.hasFocus() else colours.rule))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            if self._tail and self._pressed is not None and self._dragged_to is not None:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(colours.text), 2, Qt.PenStyle.DotLine))
                painter.drawLine(self._pressed, self._dragged_to)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragged_to = event.position(), None
            self._tail = self.node_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, shapes = event.position(), Qt.CursorShape
        if self._pressed is None:
            on_something = self.node_at(position) or self.arc_at(position)
            self.setCursor(shapes.PointingHandCursor if on_something else shapes.OpenHandCursor)
            return
        shift = position - (self._pressed if self._dragged_to is None else self._dragged_to)
        if self._dragged_to is None and shift.manhattanLength() < QApplication.startDragDistance():
            return
        self._dragged_to = position
        if self._tail is None:
            self._move(QTransform.fromTranslate(shift.x(), shift.y()))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self._pressed is None:
            return
        tail, head, dragged = self._tail, self.node_at(event.position()), self._dragged_to
        self._pressed = self._dragged_to = self._tail = None
        self.update()
        if tail and head and tail != head:
            self.arc_drawn.emit((tail, head))
        elif head and dragged is None and self.laid_out:
            self.select(*(arc for arc in self.laid_out.routes if head in arc))
        elif dragged is None:
            self._pick(self.arc_at(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            self._pick(self.arc_at(QPointF(event.pos())))
        if len(self.selected) == 1:
            self.menu_wanted.emit(self.selected[0], event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = next((each for each in (*_PANS, *_ZOOMS, *_STEPS) if each == event.key()), None)
        arcs = list(self.laid_out.routes) if self.laid_out else []
        only = self.selected[0] if len(self.selected) == 1 and self.selected[0] in arcs else None
        if key in _PANS:
            self._move(QTransform.fromTranslate(*(way * _PAN_PIXELS for way in _PANS[key])))
        elif key in _ZOOMS:
            self.zoom(_ZOOMS[key])
        elif key in _STEPS and arcs:
            self._pick(arcs[(arcs.index(only) + _STEPS[key]) % len(arcs) if only else 0])
        elif event.key() == Key.Key_0:
            self.fit()
        elif event.key() in (Key.Key_Delete, Key.Key_Backspace) and only:
            self.removal_wanted.emit(only)
        else:
            super().keyPressEvent(event)

    def _pick(self, arc: Arc | None) -> None:
        self.select(*filter(None, [arc]))
        if arc:
            self.arc_picked.emit(arc)

    def _fitted(self) -> QTransform:
        if self.laid_out is None:
            return QTransform()
        width, height = self.laid_out.width, self.laid_out.height
        scale = min(self.width() / width, self.height() / height, _LARGEST_FIT)
        left, top = (self.width() - width * scale) / 2, (self.height() - height * scale) / 2
        return QTransform(scale, 0, 0, scale, left, top)

    def _move(self, change: QTransform) -> None:
        self._moved = self.view * change
        self.update()

    def _redraw(self) -> None:
        layout, inks = self.laid_out, themed_inks()
        self._drawing = self._painted = None
        if layout:
            self._drawing = draw_graph(layout, self._plan, self.highlight, inks, self.selected)
        self.update()

    def _picture(self) -> QPixmap:
        state = (self.size(), self.devicePixelRatioF(), self.view)
        if self._painted is None or self._painted[0] != state:
            picture = QPixmap(self.size() * self.devicePixelRatioF())
            picture.setDevicePixelRatio(self.devicePixelRatioF())
            picture.fill(QColor(theme.colours.page))
            if self._drawing:
                with QPainter(picture) as painter:
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    painter.setTransform(self.view)
                    paint(painter, self._drawing)
            self._painted = (state, picture)
        return self._painted[1]


def _distance(route: np.ndarray, point: np.ndarray) -> float:
    starts, steps = route[:-1] - point, np.diff(route, axis=0)
    along = -(starts * steps).sum(1) / np.maximum((steps**2).sum(1), 1e-9)
    return float(np.hypot(*(starts + along.clip(0, 1)[:, None] * steps).T).min())
