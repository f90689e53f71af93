"""Paints a report's drawing on the screen."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF

from fairdesk.report.drawing import Box, Dots, Drawing, Path, Text
from fairdesk.report.lettering import for_reading
from fairdesk.ui.theme import LIGHT, theme

# Qt sizes fonts in whole pixels, so text is set this large and scaled down.
_FONT_PIXELS = 48
_SIDES = {
    "start": (0, Qt.AlignmentFlag.AlignLeft),
    "middle": (-1, Qt.AlignmentFlag.AlignHCenter),
    "end": (-2, Qt.AlignmentFlag.AlignRight),
}

Ink = Callable[[str], QColor]


def themed(colour: str) -> QColor:
    """A colour meant for white paper. On a dark page it keeps its hue, and its lightness turns."""
    made, page = QColor(colour), QColor(theme.colours.page)
    if theme.colours is LIGHT:
        return made
    if made.lightnessF() == 1:
        return page
    lightness = page.lightnessF() + (1 - made.lightnessF()) * (0.98 - page.lightnessF())
    return QColor.fromHslF(max(made.hslHueF(), 0), made.hslSaturationF() * 0.85, lightness)


def paint(painter: QPainter, drawing: Drawing, ink: Ink = QColor) -> None:
    for shape in drawing.shapes:
        if isinstance(shape, Text):
            _paint_text(painter, shape, ink)
            continue
        painter.setPen(_pen(shape, ink))
        painter.setBrush(ink(shape.fill) if shape.fill else Qt.BrushStyle.NoBrush)
        if isinstance(shape, Box):
            frame = QRectF(shape.x, shape.y, shape.width, shape.height)
            painter.drawRoundedRect(frame, shape.radius, shape.radius)
        elif isinstance(shape, Dots):
            for x, y in shape.points:
                painter.drawEllipse(QPointF(x, y), shape.radius, shape.radius)
        else:
            points = QPolygonF([QPointF(x, y) for x, y in shape.points])
            (painter.drawPolygon if shape.fill else painter.drawPolyline)(points)


def _pen(shape: Box | Path, ink: Ink) -> QPen:
    if not shape.stroke:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(ink(shape.stroke), shape.thickness)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if shape.dashed:
        pen.setDashPattern([4 / shape.thickness, 2.5 / shape.thickness])
    return pen


def _paint_text(painter: QPainter, text: Text, ink: Ink) -> None:
    painter.save()
    font = QFont(painter.font())
    font.setPixelSize(_FONT_PIXELS)
    font.setBold(text.bold)
    painter.setFont(font)
    painter.setPen(ink(text.colour))
    painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
    painter.translate(text.x, text.y)
    painter.scale(text.size / _FONT_PIXELS, text.size / _FONT_PIXELS)
    left, side = _SIDES[text.anchor]
    flags = side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
    # The minus comes from a font with no bold, and Qt's thickened one runs into the digits.
    letters = text.text.replace("−", "–") if text.bold else text.text
    painter.drawText(QRectF(left, -1, 2, 2), flags, for_reading(letters))
    painter.restore()
