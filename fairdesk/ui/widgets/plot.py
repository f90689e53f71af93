"""Shows the drawing that is saved and printed, with pyqtgraph's items over it to drag and pick."""

import math

import pyqtgraph as pg
from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QWheelEvent
from PySide6.QtWidgets import QWidget

from fairdesk.report.drawing import Drawing, Point
from fairdesk.ui.theme import theme
from fairdesk.ui.widgets.painting import paint, themed

# Around the drawing, in its own units, so that no outline is shaved.
EDGE = 2


class Plot(pg.GraphicsView):
    # Where the marker was dragged to, on the chart's own axis.
    dragged = Signal(float)
    released = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, background=None)
        self.hide()
        self.drawing = Drawing(1, 1, ())
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False, invertY=True)
        self.setCentralItem(self._box)
        self._picture = _Picture()
        # The drawing has the marker; this is only its grip.
        self._grip = pg.InfiniteLine(movable=True, pen=pg.mkPen((0, 0, 0, 0), width=9))
        self._grip.setCursor(Qt.CursorShape.SizeHorCursor)
        self._grip.sigDragged.connect(self._drag)
        self._grip.sigPositionChangeFinished.connect(lambda: self.released.emit())
        self._ring = pg.ScatterPlotItem(size=15, brush=None)
        for item in (self._picture, self._grip, self._ring):
            self._box.addItem(item, ignoreBounds=True)
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def draw(self, drawing: Drawing, zoom: float, marker: float | None, ring: Point | None) -> None:
        """`marker` and `ring` are on the chart's own axes."""
        self.drawing, frame = drawing, drawing.frame
        width, height = size_of(drawing, zoom)
        self.resize(width, height)
        shown = QRectF(-EDGE, -EDGE, width / zoom, height / zoom)
        self._picture.show_drawing(drawing, shown, zoom * self.devicePixelRatioF(), self)
        self._box.setRange(shown, padding=0)
        self._grip.setVisible(marker is not None)
        # Without a marker, clicks are the parent's.
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, marker is None)
        if frame and marker is not None and not self._grip.moving:
            self._grip.setBounds((frame.left, frame.right))
            self._grip.setValue(frame.at(marker, 0)[0])
            self._grip.setHoverPen(pg.mkPen(f"{theme.colours.accent}50", width=9))
        spots = [frame.at(*ring)] if frame and ring else []
        pen = pg.mkPen(theme.colours.text, width=2)
        self._ring.setData([x for x, _ in spots], [y for _, y in spots], pen=pen)

    def in_drawing(self, position: QPoint) -> Point:
        point = self._box.mapSceneToView(self.mapToScene(position))
        return point.x(), point.y()

    def on_screen(self, point: Point) -> QPoint:
        position: QPoint = self.mapFromScene(self._box.mapViewToScene(pg.Point(*point)))
        return position

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The page scrolls under the wheel."""
        event.ignore()

    def _drag(self) -> None:
        if self.drawing.frame:
            self.dragged.emit(self.drawing.frame.x_at(self._grip.value()))


def size_of(drawing: Drawing, zoom: float) -> tuple[int, int]:
    width, height = ((side + 2 * EDGE) * zoom for side in (drawing.width, drawing.height))
    return round(width), math.ceil(height)


class _Picture(pg.GraphicsObject):
    """Painted once and kept, since a cloud of many points is too slow to paint at each scroll."""

    def __init__(self) -> None:
        super().__init__()
        self._image, self._place = QImage(), QRectF()
        self._shown: tuple[object, ...] = ()

    def show_drawing(self, drawing: Drawing, place: QRectF, pixels: float, on: QWidget) -> None:
        if self._shown == (shown := (drawing, pixels, theme.colours)):
            return
        self.prepareGeometryChange()
        self._shown, self._place = shown, place
        size = (place.size() * pixels).toSize()
        self._image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        self._image.fill(Qt.GlobalColor.transparent)
        with QPainter(self._image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(on.font())
            painter.scale(pixels, pixels)
            painter.translate(-place.topLeft())
            paint(painter, drawing, themed)
        self.update()

    def boundingRect(self) -> QRectF:
        return self._place

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.drawImage(self._place, self._image)
