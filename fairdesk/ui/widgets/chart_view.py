"""A chart with its title, legend and export links."""

import html

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from fairdesk.report.blocks import BarChart, LineChart
from fairdesk.ui.deferred import in_turn
from fairdesk.ui.theme import theme
from fairdesk.ui.widgets.basics import column, label
from fairdesk.ui.widgets.exporting import copy_chart, offer_export, save_chart, with_export_links
from fairdesk.ui.widgets.plot import MOST_BARS, Plot, height_of, legend_of


class ChartView(QWidget):
    """A plot is slow to make, so it follows in a turn of its own once its room is on show."""

    # The label of the bar that was clicked.
    bar_clicked = Signal(str)

    def __init__(self, chart: BarChart | LineChart | None = None) -> None:
        super().__init__()
        self.chart: BarChart | LineChart | None = None
        self.plot: Plot | None = None
        self._is_drawn = False
        self._title = label(tone="strong")
        self._legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._room = QWidget()
        offer_export(self, "chart", self.copy, self.save)
        title = with_export_links(self._title, self)
        self.setLayout(column(title, self._legend, self._room, spacing=2))
        theme.changed.connect(self._prepare)
        if chart:
            self.show_chart(chart)

    def show_chart(self, chart: BarChart | LineChart) -> None:
        if chart == self.chart:
            return
        self.chart, title = chart, chart.title
        if isinstance(chart, BarChart) and len(chart.bars) > MOST_BARS:
            title += f" (the first {MOST_BARS} of {len(chart.bars):,})"
        self._title.setText(title)
        self.setAccessibleName(chart.title)
        self.setAccessibleDescription(chart.description)
        self._prepare()

    def copy(self) -> None:
        if self.chart:
            copy_chart(self, self.chart)

    def save(self) -> None:
        if self.chart:
            save_chart(self, self.chart)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._is_drawn:
            in_turn(self, self._draw)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.plot and self._is_drawn:
            self.plot.resize(self._room.size())
            if isinstance(self.chart, BarChart):
                self.plot.fit_bars(self.chart)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.plot and self._is_drawn and isinstance(self.chart, BarChart):
            name = self.plot.bar_at(self.plot.mapFrom(self, event.position().toPoint()), self.chart)
            if name is not None:
                self.bar_clicked.emit(name)
        super().mousePressEvent(event)

    def _prepare(self) -> None:
        if self.chart is None:
            return
        keys = legend_of(self.chart)
        entries = (
            f'<span style="color:{colour}">{sign}</span>&nbsp;{html.escape(name)}'
            for sign, colour, name in keys
        )
        self._legend.setText(" &nbsp;&nbsp; ".join(entries))
        self._legend.setVisible(bool(keys))
        self._room.setFixedHeight(height_of(self.chart, self.fontMetrics().height()))
        self._is_drawn = False
        if self.plot:
            # The last chart must not stand under the new one's title.
            self.plot.hide()
        if self.isVisible():
            in_turn(self, self._draw)

    def _draw(self) -> None:
        if self.chart is None or not self.isVisible():
            return
        if self.plot is None:
            self.plot = Plot(self._room)
            in_turn(self, self._draw)
            return
        self.plot.resize(self._room.size())
        self.plot.draw(self.chart)
        self.plot.show()
        self._is_drawn = True
