"""A chart under its title, with links to reword, copy and save it."""

import math
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from fairdesk.engine.plan.reporting import Reporting
from fairdesk.report.blocks import Chart, CurveChart, ScatterChart
from fairdesk.report.charts import draw
from fairdesk.report.charts.captions import captioned, credit_of
from fairdesk.report.charts.parts import SIZE, WIDTH
from fairdesk.report.drawing import Drawing, Point
from fairdesk.ui.deferred import in_turn
from fairdesk.ui.session import Session
from fairdesk.ui.theme import theme
from fairdesk.ui.widgets.basics import column, label
from fairdesk.ui.widgets.caption_editor import CaptionEditor
from fairdesk.ui.widgets.exporting import copy_chart, offer_export, save_chart, with_export_links
from fairdesk.ui.widgets.plot import EDGE, Plot, size_of

# In a narrow pane a chart is laid out narrower, in steps, before its text is made smaller.
NARROWEST, WIDTH_STEP = 320, 20
# How near to a point a click must be, in the drawing's units.
REACH = 8


class ChartView(QWidget):
    """A plot is slow to make, so it follows in a turn of its own once its room is on show."""

    # The label of the bar or dot that was clicked.
    bar_clicked = Signal(str)
    # The places of a scatter chart's cloud, and of the point in it.
    point_clicked = Signal(int, int)
    # At each step of a curve chart's marker, and once it has come to rest.
    marker_moved = Signal(float)
    marker_set = Signal(float)

    def __init__(self, chart: Chart | None = None) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.plot: Plot | None = None
        self._session: Session | None = None
        self._editor: CaptionEditor | None = None
        # What was last laid out, how wide, and its drawing.
        self._laid: tuple[Chart, float, Drawing] | None = None
        self._zoom = 1.0
        self._ring: Point | None = None
        self._title = label(tone="strong")
        self._room = QWidget()
        offer_export(self, "chart", self.copy, self.save)
        rewording = QAction("Edit title and source", self)
        rewording.triggered.connect(self._reword)
        self.addAction(rewording)
        heading = with_export_links(self._title, self, ("Copy", "Save…", "Edit…"))
        self._column = column(heading, self._room, None, spacing=2)
        self.setLayout(self._column)
        theme.changed.connect(self._prepare)
        if chart:
            self.show_chart(chart)

    def show_chart(self, chart: Chart) -> None:
        if chart == self.chart:
            return
        # The last chart must not stand under the new one's title, or lend it its wording.
        if self.plot and _marker(chart) is None:
            self.plot.hide()
        if self._editor and self.chart and chart.key != self.chart.key:
            self._editor.hide()
        self.chart, self._ring = chart, None
        self.setAccessibleDescription(chart.description)
        movable = _marker(chart) is not None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if movable else Qt.FocusPolicy.NoFocus)
        self._prepare()

    def select_point(self, cloud: int, point: int) -> None:
        if isinstance(self.chart, ScatterChart):
            own = self.chart.clouds[cloud]
            self._ring = (own.xs[point], own.ys[point])
            self._prepare()

    def copy(self) -> None:
        if self._laid:
            copy_chart(self, *self._laid[:2])

    def save(self) -> None:
        if self._laid:
            save_chart(self, *self._laid[:2])

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        session = getattr(self.window(), "session", None)
        if self._session is None and isinstance(session, Session):
            self._session = session
            session.plan_changed.connect(self._prepare)
        self._prepare()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._prepare()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.plot and self.plot.isVisible() and event.button() == Qt.MouseButton.LeftButton:
            at = self.plot.in_drawing(self.plot.mapFrom(self, event.position().toPoint()))
            self._click(self.plot.drawing, at)
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        chart, steps = self.chart, {int(Qt.Key.Key_Left): -1, int(Qt.Key.Key_Right): 1}
        if isinstance(chart, CurveChart) and chart.marker is not None and event.key() in steps:
            step = steps[event.key()]
            ahead = [bar.at for bar in chart.bars if (bar.at - chart.marker) * step > 0]
            if ahead:
                self._move_marker(min(ahead) if step > 0 else max(ahead))
                self._set_marker()
        else:
            super().keyPressEvent(event)

    def _click(self, drawing: Drawing, at: Point) -> None:
        for name, top, bottom in drawing.bands:
            if top <= at[1] < bottom:
                self.bar_clicked.emit(name)
        if isinstance(self.chart, ScatterChart) and (frame := drawing.frame):
            distances = (
                (math.dist(frame.at(*pair), at), cloud, point)
                for cloud, own in enumerate(self.chart.clouds)
                for point, pair in enumerate(zip(own.xs, own.ys, strict=True))
            )
            if near := [each for each in distances if each[0] <= REACH]:
                self.select_point(*min(near)[1:])
                self.point_clicked.emit(*min(near)[1:])

    def _move_marker(self, towards: float) -> None:
        """It stops only where the curves have a point."""
        if isinstance(chart := self.chart, CurveChart) and chart.bars:
            place = min((bar.at for bar in chart.bars), key=lambda at: abs(at - towards))
            if place != chart.marker:
                self.show_chart(replace(chart, marker=place))
                self.marker_moved.emit(place)

    def _set_marker(self) -> None:
        self._prepare()
        if self.chart and (marker := _marker(self.chart)) is not None:
            self.marker_set.emit(marker)

    def _worded(self, chart: Chart, reporting: Reporting | None = None) -> Chart:
        if self._session is None or self._session.table is None:
            return chart
        reporting = reporting or self._session.plan.reporting
        credit = credit_of(self._session.table, self._session.plan.reporting)
        return captioned(chart, reporting, credit)

    def _reword(self) -> None:
        if self.chart is None or self._session is None:
            return
        if self._editor is None:
            self._editor = CaptionEditor(self)
            self._editor.accepted.connect(self._keep_wording)
            self._column.insertWidget(1, self._editor)
        shown, usual = self._worded(self.chart), self._worded(self.chart, Reporting())
        _, own_source = self._session.plan.reporting.caption_of(self.chart.key)
        self._editor.edit((shown.title, shown.source), (usual.title, usual.source), not own_source)

    def _keep_wording(self, title: str, source: str, everywhere: bool) -> None:
        if self.chart is None or self._session is None:
            return
        plan, usual = self._session.plan, self._worded(self.chart, Reporting())
        title = "" if title == usual.title else title
        source = "" if everywhere and source == usual.source else " ".join(source.split())
        reporting = plan.reporting.with_caption(self.chart.key, title, "" if everywhere else source)
        if everywhere:
            reporting = replace(reporting, source=source)
        self._session.change(replace(plan, reporting=reporting), "reword a chart")

    def _prepare(self) -> None:
        if self.chart is None:
            return
        chart = self._worded(self.chart)
        self._title.setText(chart.title)
        self.setAccessibleName(chart.title)
        # The drawing's text is as large as the window's.
        zoom = self.font().pointSizeF() * self.logicalDpiY() / 72 / SIZE
        room = self.width() / zoom - 2 * EDGE if self.isVisible() else WIDTH
        width = min(max(room // WIDTH_STEP * WIDTH_STEP, NARROWEST), WIDTH)
        if self._laid is None or self._laid[:2] != (chart, width):
            self._laid = (chart, width, draw(chart, width))
        drawing = self._laid[2]
        self._zoom = zoom * min((room + 2 * EDGE) / (drawing.width + 2 * EDGE), 1)
        self._room.setFixedHeight(size_of(drawing, self._zoom)[1])
        if self.isVisible():
            in_turn(self, self._draw)

    def _draw(self) -> None:
        if self._laid is None or not self.isVisible() or not self._zoom:
            return
        if self.plot is None:
            self.plot = Plot(self._room)
            self.plot.dragged.connect(self._move_marker)
            self.plot.released.connect(self._set_marker)
            in_turn(self, self._draw)
            return
        chart, _, drawing = self._laid
        self.plot.draw(drawing, self._zoom, _marker(chart), self._ring)
        self.plot.show()


def _marker(chart: Chart) -> float | None:
    return chart.marker if isinstance(chart, CurveChart) else None
