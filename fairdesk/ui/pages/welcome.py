"""Opens a file, a recent project or an example."""

from functools import partial

from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from fairdesk.examples import EXAMPLES, Example
from fairdesk.ui import recent
from fairdesk.ui.loading import Pasted
from fairdesk.ui.pages.base import Page
from fairdesk.ui.session import Session
from fairdesk.ui.widgets import basics
from fairdesk.ui.widgets.basics import button, card, clear, column, row, scrolling, tooltip

# Text that can be selected is slower to lay out, and the first window waits for this page.
label = partial(basics.label, selectable=False)


class WelcomePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._recent = column(spacing=0)
        examples = QGridLayout()
        examples.setSpacing(10)
        for place, example in enumerate(EXAMPLES):
            examples.addWidget(self._example_card(example), place // 2, place % 2)
        opening = column(
            label("Start from your own table", "heading"),
            label(
                "One row for each person (or a count of people), with the decision and a column "
                "such as sex or race. CSV, Excel, ODS, SPSS, Stata, SAS and Parquet all open."
            ),
            row(
                button("Open a file…", lambda: session.open_wanted.emit(None), "primary"),
                button("Paste a table", self._paste),
                label("or drop a file on this window", "note", wrap=False),
                None,
            ),
        )
        content = column(
            label(
                "fairdesk looks through a table of decisions about people for groups that are "
                "treated worse, and says where, how, and how sure that is. Your data never "
                "leaves this computer.",
                "lead",
            ),
            card(opening),
            label("Or try an example", "heading"),
            examples,
            self._recent,
            None,
            spacing=12,
        )
        self.setLayout(column(scrolling(content)))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        clear(self._recent)
        paths = recent.files()
        if paths:
            self._recent.addWidget(label("Recent files", "heading"))
        for path in paths:
            link = button(path.name, partial(self.session.open_wanted.emit, path), "link")
            link.setToolTip(tooltip(str(path)))
            self._recent.addLayout(row(link, None))

    def _example_card(self, example: Example) -> QWidget:
        link = button(example.title, partial(self.session.open_wanted.emit, example), "link")
        texts = (label(example.about), label(example.look_for, "note"))
        return card(column(row(link, None), *texts, None, spacing=4))

    def _paste(self) -> None:
        self.session.open_wanted.emit(Pasted(QGuiApplication.clipboard().text()))
