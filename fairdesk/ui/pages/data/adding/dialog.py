"""Asks what an added file is, and shows what adding it would do before it is done."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QRadioButton, QWidget

from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.additions import REPEATS
from fairdesk.engine.plan.questions import Unanswered
from fairdesk.engine.plan.reading import FILE_SUFFIXES, Reading
from fairdesk.engine.progress import Progress
from fairdesk.report.words import counted
from fairdesk.ui.pages.data.adding.forms import ColumnsForm, Form, RowsForm, SharesForm
from fairdesk.ui.pages.data.adding.offer import Kind, Offer, Trial, offer_of
from fairdesk.ui.pages.data.reading import ReadingDialog
from fairdesk.ui.pages.data.retrying import ways_on
from fairdesk.ui.session import Session
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.basics import (
    Banner,
    button,
    card,
    clear,
    column,
    holder,
    label,
    row,
    scrolling,
)
from fairdesk.ui.workers import Job

_KINDS: dict[Kind, str] = {
    "columns": "More columns for the same people, such as their sex and race",
    "rows": "More rows of the same kind, such as another year",
    "shares": "Group shares by postcode or the like, such as a census",
}


def add_table(parent: QWidget, session: Session, kind: Kind | None = None) -> None:
    if session.loaded is None or not session.loaded.is_read_as(session.plan):
        session.workers.problem.emit("The last change to the data is not applied yet. See Data.")
    elif path := dialogs.ask_open_path(parent, "Choose the file to add", FILE_SUFFIXES):
        AddTableDialog(parent, session, path, kind).open()


class AddTableDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, path: Path, kind: Kind | None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Add a file")
        self._session, self._path, self._kind = session, path, kind
        self._offer: Offer | None = None
        self._trial: Trial | None = None
        self._job: Job | None = None
        self._forms: dict[Kind, Form] = {}
        self._about = label(f"Reading {path.name}…")
        self._reading = button("Change how it is read…", self._choose_reading, "link")
        self._radios = {each: QRadioButton(text) for each, text in _KINDS.items()}
        for each, radio in self._radios.items():
            radio.clicked.connect(lambda _=False, each=each: self._choose_kind(each))
        self._form_box = column()
        self._asking = holder(
            column(
                label("What is this file?", "heading"), *self._radios.values(), card(self._form_box)
            )
        )
        self._result, self._doubts = Banner(), Banner(tone="caution")
        self._problem, self._answers = Banner(tone="error"), row()
        self._add = button("Add", self._apply, "primary")
        top = row(self._about, self._reading)
        top.setStretch(0, 1)
        body = column(top, self._asking, self._result, self._doubts, self._problem, self._answers)
        body.addStretch(1)
        layout = column(scrolling(body), row(None, self._add, button("Cancel", self.reject)))
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)
        self.resize(780, 480)
        self.finished.connect(self._reset)
        # The trial holds for the plan as it was.
        session.opened.connect(self.reject)
        session.plan_changed.connect(self._follow)
        self._read(Reading())

    def _follow(self) -> None:
        if self._offer and self.isVisible():
            self._read(self._offer.file.reading)

    def _reset(self) -> None:
        self._session.workers.cancel(self._job)
        self._trial = None
        self._add.setEnabled(False)
        clear(self._answers)
        for banner in (self._result, self._doubts, self._problem):
            banner.show_text("")

    def _read(self, reading: Reading) -> None:
        loaded, plan, path = self._session.loaded, self._session.plan, self._path
        assert loaded is not None
        self._reset()
        self._asking.hide()
        self._reading.hide()

        def read(progress: Progress) -> tuple[Offer, Kind]:
            offer = offer_of(loaded.source, plan, path, reading, progress)
            return offer, offer.likely_kind()

        def refuse(error: InputError) -> None:
            self._about.setText(f"{path.name} is not read yet.")
            again = ways_on(self, error, Plan(reading), lambda chosen: self._read(chosen.reading))
            self._problem.show_text(*again)
            self._reading.setVisible(self._offer is not None)

        self._job = self._session.workers.submit("Reading the file", read, self._ask, refuse)

    def _ask(self, found: tuple[Offer, Kind]) -> None:
        (offer, likely), table = found, self._session.table
        assert table is not None
        self._offer, other = offer, offer.other
        size = counted(other.rows, "row", "rows"), counted(len(other.columns), "column", "columns")
        sheet = f', sheet "{other.layout.sheet}"' if other.layout.sheets[1:] else ""
        self._about.setText(f"{other.name}{sheet}: {', '.join(size)}.")
        self._reading.setVisible(other.layout.header_row is not None or bool(other.layout.members))
        clear(self._form_box)
        self._forms = {
            "columns": ColumnsForm(offer, table, self._try),
            "rows": RowsForm(offer, table, self._try),
            "shares": SharesForm(offer, table, self._try, self._session.workers),
        }
        for form in self._forms.values():
            self._form_box.addWidget(form)
        self._asking.show()
        self._show_kind(self._kind or likely)

    def _choose_reading(self) -> None:
        if offer := self._offer:
            ReadingDialog(self, offer.other.layout, offer.file.reading, self._read).open()

    def _choose_kind(self, kind: Kind) -> None:
        self._kind = kind
        self._show_kind(kind)

    def _show_kind(self, kind: Kind) -> None:
        self._radios[kind].setChecked(True)
        for each, form in self._forms.items():
            form.setVisible(each == kind)
        self._add.setText(self._form.action)
        self._reset()
        if isinstance(self._form, SharesForm):
            self._form.offer_groups()
        else:
            self._try()

    @property
    def _form(self) -> Form:
        return next(self._forms[kind] for kind, radio in self._radios.items() if radio.isChecked())

    def _try(self) -> None:
        self._reset()
        try:
            work = self._form.trial()
        except InputError as error:
            self._doubts.show_text(str(error))
            return
        self._job = self._session.workers.submit(
            "Matching the tables", work, self._show, self._refuse
        )

    def _show(self, trial: Trial) -> None:
        self._trial = trial
        self._add.setEnabled(True)
        self._result.show_text("\n".join(n.message for n in trial.notices if not n.warning))
        self._doubts.show_text("\n".join(n.message for n in trial.notices if n.warning))

    def _refuse(self, error: InputError) -> None:
        form = self._form
        if isinstance(error, Unanswered) and isinstance(form, ColumnsForm):
            self._doubts.show_text(error.question.text)
            for repeats, text in REPEATS.items():
                self._answers.addWidget(button(text, partial(form.settle_repeats, repeats)))
            self._answers.addStretch(1)
        else:
            self._problem.show_text(str(error))

    def _apply(self) -> None:
        session, trial = self._session, self._trial
        if trial and session.loaded:
            self.accept()
            if trial.plan.edits != session.plan.edits:
                session.hold(trial.source)
            session.change(trial.plan, f"add {self._path.name}")
