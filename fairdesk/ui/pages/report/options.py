"""The report's title, author, summary, logo, sections and privacy."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from fairdesk.jobs import job_named
from fairdesk.report.blocks import Section
from fairdesk.report.document import default_title, has_appendix, with_appendix, with_section
from fairdesk.report.logo import SUFFIXES, read_logo
from fairdesk.report.sections import IN_FULL, SECTIONS
from fairdesk.ui.session import Session
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.basics import button, caption, column, holder, label, named, row
from fairdesk.ui.widgets.pause import TypingPause
from fairdesk.ui.widgets.setting_editor import SettingEditor

LARGEST_CELL = 1_000_000


class Options(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._pause = TypingPause(self, self._take_typing)
        self._title, self._author = self._line("Title"), self._line("Author")
        self._smallest = QSpinBox(minimum=1, maximum=LARGEST_CELL)
        self._smallest.setKeyboardTracking(False)
        self._smallest.setAccessibleName("Smallest number of people shown")
        self._smallest.valueChanged.connect(lambda size: self._change(smallest_cell=size))
        self._individuals = QCheckBox("Include rows about single people")
        self._individuals.clicked.connect(lambda ticked: self._change(individuals=ticked))
        self._boxes: list[tuple[Section, QCheckBox, QWidget, QVBoxLayout]] = []
        self._summary = named(QPlainTextEdit(tabChangesFocus=True), "Your summary")
        self._summary.setPlaceholderText("In your own words, for page one")
        self._summary.setFixedHeight(6 * self.fontMetrics().lineSpacing())
        self._summary.textChanged.connect(self._pause.start)
        self._no_logo = button("Remove the logo", lambda: self._change(logo=""), "link")
        self._appendix = QCheckBox("Add the technical appendix")
        self._appendix.clicked.connect(self._append)
        sections = (self._section(section) for section in SECTIONS if section.by_default)
        self._sections = holder(column(*sections, self._section(IN_FULL), spacing=3))
        self._sections.setContentsMargins(24, 0, 0, 0)
        names = QFormLayout()
        names.addRow("Title", self._title)
        names.addRow("Author", self._author)
        names.addRow("Summary", self._summary)
        names.addRow("Logo", row(button("Choose a logo…", self._choose_logo), self._no_logo, None))
        self.setLayout(
            column(
                names,
                label("Length", "heading"),
                label(
                    "The brief gives the answer, what lies behind it and what to do next.", "note"
                ),
                row(self._appendix, None),
                self._sections,
                label("Added on request", "heading"),
                *(
                    self._section(section)
                    for section in SECTIONS
                    if not section.by_default and section is not IN_FULL
                ),
                label("Privacy", "heading"),
                row(label("Hide groups smaller than", wrap=False), self._smallest, None),
                label("Figures that would give them away go too. 1 hides nothing.", "note"),
                row(self._individuals, None),
                None,
                spacing=3,
            )
        )
        session.opened.connect(self._pause.stop)
        session.plan_changed.connect(self._follow)
        self._follow()

    def _take_typing(self) -> None:
        summary = self._summary.toPlainText()
        self._change(title=self._title.text(), author=self._author.text(), summary=summary)

    def _choose_logo(self) -> None:
        if path := dialogs.ask_open_path(self, "Choose a logo", SUFFIXES):
            self._session.workers.submit(
                "Reading the logo", lambda _: read_logo(path), lambda logo: self._change(logo=logo)
            )

    def _append(self, ticked: bool) -> None:
        self._session.change(
            with_appendix(self._session.plan, ticked), "change the report's length"
        )

    def _line(self, name: str) -> QLineEdit:
        line = QLineEdit(maxLength=200)
        line.setAccessibleName(name)
        line.textEdited.connect(lambda: self._pause.start())
        line.editingFinished.connect(self._pause.end_now)
        return line

    def _section(self, section: Section) -> QWidget:
        box = QCheckBox(caption(section.title))
        box.clicked.connect(lambda ticked: self._include(section, ticked))
        editors = column(spacing=2)
        settings = holder(editors)
        editors.setContentsMargins(24, 2, 0, 6)
        self._boxes.append((section, box, settings, editors))
        return holder(column(row(box, None), settings, spacing=0))

    def _include(self, section: Section, included: bool) -> None:
        plan = with_section(self._session.plan, section.key, included)
        needs_work = plan.also != self._session.plan.also
        self._session.change(plan, "change the report's sections", run=needs_work)

    def _change(self, **choices: Any) -> None:
        plan = self._session.plan
        changed = replace(plan, reporting=replace(plan.reporting, **choices))
        self._session.change(changed, "change the report")

    def _follow(self) -> None:
        reporting = self._session.plan.reporting
        self._title.setPlaceholderText(default_title(self._session.plan))
        for line, text in ((self._title, reporting.title), (self._author, reporting.author)):
            if line.text() != text and not self._pause.isActive():
                line.setText(text)
        if self._summary.toPlainText() != reporting.summary and not self._pause.isActive():
            with QSignalBlocker(self._summary):
                self._summary.setPlainText(reporting.summary)
        self._no_logo.setVisible(bool(reporting.logo))
        self._appendix.setChecked(has_appendix(self._session.plan))
        self._sections.setVisible(self._appendix.isChecked())
        with QSignalBlocker(self._smallest):
            self._smallest.setValue(min(reporting.smallest_cell, LARGEST_CELL))
        self._individuals.setChecked(reporting.individuals)
        for section, box, settings, editors in self._boxes:
            box.setChecked(reporting.includes(section.key, section.by_default))
            offered = section.key not in job_named(self._session.plan.job).unoffered
            (box.parentWidget() or box).setVisible(offered or box.isChecked())
            settings.setVisible(box.isChecked() and bool(section.settings))
            if not editors.count() and settings.isVisibleTo(self):
                # Not before, since making them all would stall the window.
                for setting in section.settings:
                    editors.addWidget(label(setting.label))
                    editors.addWidget(SettingEditor(self._session, setting, labelled=False))
                    editors.addWidget(label(setting.help, "note"))
