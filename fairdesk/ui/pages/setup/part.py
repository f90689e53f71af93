"""What the questions of Set-up are built on."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from fairdesk.engine.plan import Plan
from fairdesk.engine.table import Table
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import button, clear, label, named, tooltip

MOST_SUGGESTIONS = 4
LONGEST_NAME = 24


class Part(QWidget):
    """The controls that answer one question. A job names it in an `Ask`."""

    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__()
        self.session, self.guide = session, guide

    def follow(self, table: Table, plan: Plan) -> None:
        """Called when the table, the plan, the guesses or the study change."""
        raise NotImplementedError

    def concerns(self, column: str, plan: Plan) -> bool:
        """Whether a warning about this column belongs here."""
        return False


def prompt(text: str) -> QLabel:
    """The words before a control, as wide for every question so that the controls line up."""
    made = label(text)
    made.setFixedWidth(made.fontMetrics().horizontalAdvance("x" * 27))
    return made


def tell(note: QLabel, text: str) -> None:
    note.setText(text)
    note.setVisible(bool(text))


def offer_links(line: QHBoxLayout, names: Sequence[str], choose: Callable[[str], None]) -> None:
    clear(line)
    if names:
        line.addWidget(label("  Perhaps:", "note", wrap=False))
    for name in names[:MOST_SUGGESTIONS]:
        short = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
        link = button(short, partial(choose, name), "link")
        link.setToolTip(tooltip(name))
        line.addWidget(named(link, name))
