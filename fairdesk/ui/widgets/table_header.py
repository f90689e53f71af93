"""A table's header, whose headings break only between words and keep clear of the sort arrow."""

import textwrap

from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF
from PySide6.QtWidgets import QHeaderView, QWidget

from fairdesk.ui.theme import theme

SIDE_PADDING = 7
# The strip above the heading in which the arrow stands, so that it takes none of the width.
ARROW_ROOM = 7
LONGEST_LINE = 32


class TableHeader(QHeaderView):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setSectionsClickable(True)

    def heading(self, place: int) -> str:
        return on_lines(str(self.model().headerData(place, self.orientation()) or ""))

    def least_width(self, place: int) -> int:
        """The width at which the whole heading shows."""
        return self.sectionSizeFromContents(place).width()

    def sectionSizeFromContents(self, place: int) -> QSize:
        text = self.fontMetrics().size(0, self.heading(place))
        return text + QSize(2 * SIDE_PADDING + 1, ARROW_ROOM + 4)

    def paintSection(self, painter: QPainter, section: QRect, place: int) -> None:
        colours, role = theme.colours, Qt.ItemDataRole.TextAlignmentRole
        wanted = self.model().headerData(place, self.orientation(), role) or self.defaultAlignment()
        side = Qt.AlignmentFlag(wanted) & Qt.AlignmentFlag.AlignHorizontal_Mask
        room = section.adjusted(SIDE_PADDING, ARROW_ROOM, -SIDE_PADDING, -4)
        # Only where the analyst has dragged a column too narrow.
        lines = (
            self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, room.width() + 1)
            for line in self.heading(place).split("\n")
        )
        painter.save()
        painter.fillRect(section, QColor(colours.panel))
        painter.fillRect(section.adjusted(0, section.height() - 1, 0, 0), QColor(colours.rule))
        painter.setPen(QColor(colours.text))
        painter.setFont(self.font())
        text = painter.drawText(room, side | Qt.AlignmentFlag.AlignBottom, "\n".join(lines))
        if self.isSortIndicatorShown() and place == self.sortIndicatorSection():
            self._paint_arrow(painter, text.center().x(), text.top() - ARROW_ROOM + 2)
        painter.restore()

    def _paint_arrow(self, painter: QPainter, x: float, top: float) -> None:
        rising = self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
        tip, base = (top, top + 5) if rising else (top + 5, top)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.colours.accent))
        painter.drawPolygon(
            QPolygonF([QPointF(x - 5, base), QPointF(x + 5, base), QPointF(x, tip)])
        )


def on_lines(heading: str) -> str:
    def wrapped(line: str) -> str:
        return textwrap.fill(line, LONGEST_LINE, break_long_words=False, break_on_hyphens=False)

    return "\n".join(map(wrapped, heading.split("\n")))
