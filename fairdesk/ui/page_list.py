"""The list of pages at the window's left."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from fairdesk.jobs import job_named
from fairdesk.ui.pages import PAGES
from fairdesk.ui.theme import theme

Index = QModelIndex | QPersistentModelIndex
INDENT = 10


class PageList(QListWidget):
    """A row for each of `PAGES`. Only the current job's own page is on show."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("pages")
        self.setAccessibleName("Pages")
        self.addItems([entry.title for entry in PAGES])
        self.setItemDelegate(_Captions(self))
        widest = max(self.fontMetrics().horizontalAdvance(entry.title) for entry in PAGES)
        self.setFixedWidth(widest + 50)
        self.offer(False, None)

    def offer(self, has_data: bool, job: str | None, has_steps: bool = False) -> None:
        own = [page.key for page in job_named(job).pages]
        for place, entry in enumerate(PAGES):
            hidden = entry.of_a_job and entry.key not in own
            hidden &= not (has_steps and entry.key == "steps")
            hidden = hidden or entry.key in job_named(job).withholds
            usable = (has_data or entry.needs == "nothing") and not hidden
            flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
            self.item(place).setFlags(flags if usable else Qt.ItemFlag.NoItemFlags)
            self.setRowHidden(place, hidden)

    def is_offered(self, place: int) -> bool:
        return bool(self.item(place).flags() & Qt.ItemFlag.ItemIsEnabled)


class _Captions(QStyledItemDelegate):
    """Draws a rule, and any caption, above a page that starts a new part of the list."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(0, _room(option, index))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        below = QStyleOptionViewItem(option)
        if room := _room(option, index):
            below.rect = option.rect.adjusted(0, room, 0, 0)
            above = option.rect.adjusted(INDENT, 6, -INDENT, room - option.rect.height())
            painter.save()
            painter.setPen(QColor(theme.colours.rule))
            painter.drawLine(above.topLeft(), above.topRight())
            painter.setPen(QColor(theme.colours.muted))
            painter.drawText(above, Qt.AlignmentFlag.AlignBottom, PAGES[index.row()].above or "")
            painter.restore()
        super().paint(painter, below, index)


def _room(option: QStyleOptionViewItem, index: Index) -> int:
    caption = PAGES[index.row()].above
    return 0 if caption is None else 12 + option.fontMetrics.height() * bool(caption)
