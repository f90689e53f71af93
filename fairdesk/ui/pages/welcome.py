"""Start: asks for the job, then for a file or one of that job's examples."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QRadioButton, QWidget

from fairdesk.examples import Example
from fairdesk.jobs import JOBS, OTHER, Job
from fairdesk.ui import recent
from fairdesk.ui.pages.base import Page
from fairdesk.ui.session import Session
from fairdesk.ui.widgets import basics
from fairdesk.ui.widgets.basics import button, card, clear, column, row, scrolling, tooltip

# Text that can be selected is slower to lay out, and the first window waits for this page.
label = partial(basics.label, selectable=False)
JOBS_IN_A_ROW = 4


class _JobCard(QFrame):
    """A click anywhere on it chooses the job."""

    def __init__(self, job: Job, choose: Callable[[Job], None]) -> None:
        super().__init__()
        self.setProperty("tone", "card")
        # Qt lets Tab reach only one button of an exclusive group, so the page unticks the others.
        self.radio = QRadioButton(job.title)
        self.radio.setAutoExclusive(False)
        self.radio.setStyleSheet("font-weight: 600")
        self.radio.setAccessibleDescription(job.question)
        self.radio.clicked.connect(lambda: choose(job))
        layout = column(self.radio, label(job.question), None, spacing=4)
        layout.setContentsMargins(12, 10, 12, 10)
        self.setLayout(layout)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.radio.click()


class StartPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._recent = column(spacing=0)
        self._needs = label()
        self._examples = row(spacing=10)
        self._cards = {job: _JobCard(job, self._pick) for job in JOBS}
        jobs = QGridLayout()
        jobs.setSpacing(10)
        for place, each in enumerate(self._cards.values()):
            jobs.addWidget(each, *divmod(place, JOBS_IN_A_ROW))
            jobs.setColumnStretch(place % JOBS_IN_A_ROW, 1)
        opening = column(
            self._needs,
            row(
                button("Open a file…", lambda: session.open_wanted.emit(None), "primary"),
                button("Paste a table", session.paste_wanted.emit),
                label("or drop a file on this window.", "note", wrap=False),
                None,
            ),
            label(
                "CSV, Excel, ODS, SPSS, Stata, SAS, Parquet and saved projects all open.", "note"
            ),
        )
        content = column(
            label(
                "fairdesk looks through a table of decisions about people for groups that are "
                "treated worse, and says where, how, and how sure that is. Your data never "
                "leaves this computer.",
                "lead",
            ),
            label("1. What do you want to check?", "heading"),
            jobs,
            label("2. Open your table", "heading"),
            card(opening),
            label("Or try an example", "heading"),
            self._examples,
            self._recent,
            None,
            spacing=10,
        )
        self.setLayout(column(scrolling(content)))
        self._choose(OTHER)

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

    def _pick(self, job: Job) -> None:
        for own, each in self._cards.items():
            each.radio.setChecked(own is job)
        self._choose(job)

    def _choose(self, job: Job) -> None:
        self.session.next_job = job.name
        self._needs.setText(job.needs)
        clear(self._examples)
        for example in job.examples:
            self._examples.addWidget(self._example_card(example), 1)

    def _example_card(self, example: Example) -> QWidget:
        link = button(example.title, partial(self.session.open_wanted.emit, example), "link")
        texts = (label(example.about), label(example.look_for, "note"))
        return card(column(row(link, None), *texts, None, spacing=4))
