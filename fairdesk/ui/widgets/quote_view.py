"""The answer's opening sentence and chart, with what it takes to print them."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QWidget

from fairdesk.engine.errors import InputError
from fairdesk.engine.result import Result
from fairdesk.jobs.declaration import WORDS
from fairdesk.report.charts.captions import credit_of
from fairdesk.report.messages import Vocabulary
from fairdesk.report.messages.actual_words import actual_phrases, score_name
from fairdesk.report.messages.records import holder_of, years_in
from fairdesk.report.one_page import export_one_page, public_quote
from fairdesk.report.sections.answer import Quote
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.basics import Banner, button, card, column, label, named, row
from fairdesk.ui.widgets.chart_view import ChartView
from fairdesk.ui.widgets.exporting import PICTURES
from fairdesk.ui.widgets.pause import TypingPause
from fairdesk.ui.widgets.saving import save_in_worker

# Fields of `Words`.
PROMPTS = {
    "whose": "The records are from",
    "years": "Years covered",
    "credit": "Source to credit",
    "people": "The people are called",
    "score": "The score is called",
    "merited": "It went well: those who",
    "unmerited": "It went badly: those who",
}
ASK = "Before you print it, fill in what the file cannot tell"
ACROSS = 4


class QuoteView(QWidget):
    def __init__(self, session: Session, picker: QWidget) -> None:
        super().__init__()
        self._session = session
        self._sentence, self._chart = label(tone="lead"), ChartView()
        self._told = Banner()
        self._pause = TypingPause(self, self._take_typing)
        self._fields: dict[str, tuple[QLabel, QLineEdit]] = {}
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for place, (key, text) in enumerate(PROMPTS.items()):
            prompt, field = label(text, "note", wrap=False), named(QLineEdit(maxLength=200), text)
            field.textEdited.connect(lambda: self._pause.start())
            field.editingFinished.connect(self._pause.end_now)
            self._fields[key] = prompt, field
            grid.addWidget(prompt, 2 * (place // ACROSS), place % ACROSS)
            grid.addWidget(field, 2 * (place // ACROSS) + 1, place % ACROSS)
        self._buttons = (
            button("Copy the sentence", self._copy),
            button("Save as a picture…", partial(self._save, PICTURES)),
            button("Save as a one-page PDF…", partial(self._save, [("PDF", ".pdf")])),
        )
        to_words = partial(session.navigate, "setup", Focus(part=WORDS.part))
        rename = button("Rename groups and outcomes in Set-up", to_words, "link")
        self.setLayout(
            column(
                row(*self._buttons, None, picker),
                self._told,
                card(column(self._sentence, self._chart, spacing=10)),
                row(label(ASK, "strong", wrap=False), None, rename),
                grid,
                spacing=6,
            )
        )
        session.opened.connect(self._pause.stop)
        session.plan_changed.connect(partial(self._told.show_text, ""))

    def show_quote(self, quote: Quote, result: Result) -> None:
        self._sentence.setText(quote.text)
        self._chart.show_chart(quote.chart)
        reporting, hints = result.plan.reporting, _hints(result)
        for key, (prompt, field) in self._fields.items():
            prompt.setVisible(key in hints)
            field.setVisible(key in hints)
            field.setPlaceholderText(hints.get(key, ""))
            text = getattr(reporting.words, key)
            if not self._pause.isActive() and " ".join(field.text().split()) != text:
                field.setText(text)

    def _take_typing(self) -> None:
        plan, typed = self._session.plan, dict[str, Any]()
        for key, (_, field) in self._fields.items():
            if field.isModified():
                typed[key] = " ".join(field.text().split())
                field.setModified(False)
        words = replace(plan.reporting.words, **typed)
        reporting = replace(plan.reporting, words=words)
        self._session.change(replace(plan, reporting=reporting), "change the words")

    def _copy(self) -> None:
        self._pause.end_now()
        if result := self._session.result:
            work = partial(public_quote, result)
            self._session.workers.submit("Copying", work, self._copied, self._refuse)

    def _copied(self, public: tuple[str, object]) -> None:
        QGuiApplication.clipboard().setText(public[0])
        self._session.said.emit("Copied the sentence.")
        hidden = "In the copy, some figures are rounded or withheld, to protect a small group."
        self._told.show_text(hidden * (public[0] != self._sentence.text()))

    def _save(self, kinds: dialogs.Kinds) -> None:
        self._pause.end_now()
        path = dialogs.ask_save_path(self, "Save the sentence and chart", "The answer", kinds)
        if path and (result := self._session.result):
            saved = f"Saved the sentence and the chart in {path}."
            write = partial(export_one_page, result)
            save_in_worker(
                self._session, path, write, lambda _: self._told.show_text(saved), self._refuse
            )

    def _refuse(self, error: InputError) -> None:
        self._told.show_text(str(error))


def _hints(result: Result) -> dict[str, str]:
    """For each field that applies, what stands in for it while it is empty."""
    study, job = result.study, result.plan.job
    hints = {
        "whose": holder_of(study) or "type the place or organisation",
        "years": years_in(study) or "type them, if you know",
        "credit": credit_of(study.table, result.plan.reporting) or "type who supplied the data",
        "people": Vocabulary.of(result).people,
    }
    if job == "scores" and study.has_decision and not study.outcome.numeric:
        hints["score"] = score_name(result)
    if study.is_followed_up and job != "stops":
        hints["merited"], hints["unmerited"] = actual_phrases(Vocabulary.of(result))
    return hints
