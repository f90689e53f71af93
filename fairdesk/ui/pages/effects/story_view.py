"""The protected column on the left, the decision on the right, and an arrow for each path."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QWidget

from fairdesk.engine.methods.effects import Comparison
from fairdesk.engine.methods.effects.story import Bundle, Story
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.effects.story import KINDS, route_text, size_text
from fairdesk.ui.theme import theme
from fairdesk.ui.widgets.basics import button, card, clear, column, holder, label, row

Links = Callable[[Bundle], Sequence[tuple[str, Callable[[], object]]]]
_THINNEST, _THICKEST = 1.5, 11.0
_END_WIDTH = 130


class _Arrow(QWidget):
    """As thick as its path is large, and dashed where that could be chance or has no figure."""

    def __init__(self, bundle: Bundle, largest: float) -> None:
        super().__init__()
        self._bundle = bundle
        share = abs(bundle.size.value or 0) / largest if bundle.size.excludes_zero else 0
        self._thickness = _THINNEST + share * (_THICKEST - _THINNEST)
        self.setFixedHeight(int(self._thickness) + 11)
        theme.changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, kind = theme.colours, self._bundle.kind
        inks = {"direct": colours.accent, "accepted": colours.muted, "unreviewed": colours.warning}
        ink = QColor(inks.get(kind, colours.error))
        box = QRectF(self.rect())
        middle, neck = box.center().y(), box.right() - box.height()
        line = Qt.PenStyle.SolidLine if self._bundle.size.excludes_zero else Qt.PenStyle.DashLine
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(ink, self._thickness, line, Qt.PenCapStyle.FlatCap))
            painter.drawLine(QPointF(0, middle), QPointF(neck + 1, middle))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink)
            tip = QPointF(box.right(), middle)
            painter.drawPolygon([QPointF(neck, box.top()), tip, QPointF(neck, box.bottom())])


class StoryView(QWidget):
    def __init__(self, links: Links) -> None:
        super().__init__()
        self._links = links
        self._layout = row(spacing=0)
        self.setLayout(self._layout)

    def show_story(
        self, story: Story, comparison: Comparison, words: Vocabulary, lit: Sequence[Bundle]
    ) -> None:
        self.clear()
        largest = max(abs(each.size.value or 0) for each in story.paths) or 1
        lanes = column(spacing=18)
        for each in story.paths:
            title = f"{KINDS[each.kind]} · {route_text(each, words)}"
            above = label(f"► {title}" if each in lit else title, "strong")
            links = (button(text, action, "link") for text, action in self._links(each))
            below = column(label(size_text(each, comparison, words)), row(*links, None), spacing=0)
            above.setContentsMargins(12, 0, 12, 0)
            under = holder(below)
            below.setContentsMargins(12, 0, 12, 0)
            lanes.addLayout(column(above, _Arrow(each, largest), under, spacing=0))
        self._layout.addWidget(_end(words.column(comparison.column), "protected"))
        self._layout.addLayout(lanes, 1)
        self._layout.addWidget(_end(words.column(words.study.outcome.name), "decision"))

    def clear(self) -> None:
        clear(self._layout)


def _end(name: str, role: str) -> QFrame:
    # A label breaks only between words, and a name such as search_conducted has none.
    texts = label(name.replace("_", "_\u200b"), "strong"), label(role, "note")
    for text in texts:
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    box = card(column(None, *texts, None, spacing=0))
    box.setFixedWidth(max(_END_WIDTH, box.minimumSizeHint().width()))
    return box
