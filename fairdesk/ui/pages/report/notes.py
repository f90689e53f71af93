"""A box for the analyst's note under each finding."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import clear, column, label
from fairdesk.ui.widgets.pause import TypingPause


class Notes(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._findings: Sequence[tuple[str, str]] | None = None
        self._boxes: dict[str, QPlainTextEdit] = {}
        self._pause = TypingPause(self, self._take_typing)
        self._layout = column()
        self.setLayout(self._layout)
        session.opened.connect(self._pause.stop)
        session.plan_changed.connect(self._follow)

    def show_findings(self, findings: Sequence[tuple[str, str]]) -> None:
        """Pairs of a finding's key and its sentence."""
        if findings == self._findings:
            return
        self._findings = findings
        self._pause.end_now()
        clear(self._layout)
        self._boxes = {}
        advice = "Each note is printed under its finding, as you type it."
        self._layout.addWidget(label(advice if findings else "There are no findings.", "note"))
        for number, (key, sentence) in enumerate(findings, 1):
            box = self._boxes[key] = QPlainTextEdit(placeholderText="Your note")
            box.setTabChangesFocus(True)
            box.setAccessibleName(f"Note on finding {number}")
            box.setFixedHeight(4 * box.fontMetrics().lineSpacing())
            box.textChanged.connect(self._pause.start)
            self._layout.addWidget(label(f"{number}. {sentence}"))
            self._layout.addWidget(box)
        self._layout.addStretch(1)
        self._follow()

    def _take_typing(self) -> None:
        plan = self._session.plan
        reporting = plan.reporting
        for key, box in self._boxes.items():
            reporting = reporting.with_note(key, box.toPlainText())
        self._session.change(replace(plan, reporting=reporting), "change a note")

    def _follow(self) -> None:
        notes = dict(self._session.plan.reporting.notes)
        for key, box in self._boxes.items():
            if box.toPlainText() != notes.get(key, "") and not self._pause.isActive():
                with QSignalBlocker(box):
                    box.setPlainText(notes.get(key, ""))
