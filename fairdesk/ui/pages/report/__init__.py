"""The Report page: choose what goes in, see the pages, and export them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QHideEvent
from PySide6.QtWidgets import QTabWidget

from fairdesk.engine.audit.catalogue import STAGES
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.report.document import assemble, default_title
from fairdesk.report.document.summary import unfinished
from fairdesk.report.export import FORMATS, export_report
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.findings import finding_key, finding_sentence
from fairdesk.report.words import counted
from fairdesk.report.writers.pdf import page_pictures
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.pages.report.notes import Notes
from fairdesk.ui.pages.report.options import Options
from fairdesk.ui.pages.report.preview import Preview
from fairdesk.ui.session import Session
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.basics import (
    Banner,
    add_tab,
    button,
    label,
    named,
    row,
    scrolling,
    side_by_side,
)
from fairdesk.ui.widgets.pause import TypingPause
from fairdesk.ui.widgets.saving import save_in_worker
from fairdesk.ui.workers import Job


class ReportPage(ResultPage):
    extras = tuple(STAGES.values())

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._previewing: Job | None = None
        self._previewed: tuple[object, ...] | None = None
        self.options, self.notes, self.preview = Options(session), Notes(session), Preview()
        self._length = label(tone="note", wrap=False)
        self._incomplete, self._refusal = Banner(tone="caution"), Banner(tone="error")
        self._saved = Banner()
        self._exports = [
            button(
                f"Save as {name}…", partial(self._export, suffix), "plain" if place else "primary"
            )
            for place, (suffix, (name, _)) in enumerate(FORMATS.items())
        ]
        tabs = named(QTabWidget(), "What goes in the report")
        add_tab(tabs, "Contents", scrolling(self.options))
        add_tab(tabs, "Notes on findings", scrolling(self.notes))
        split = side_by_side("report", tabs, self.preview, 38)
        self.body.addLayout(row(*self._exports, None, self._length))
        for banner in (self._incomplete, self._refusal, self._saved):
            self.body.addWidget(banner)
        self.body.addWidget(split, 1)
        session.plan_changed.connect(self._forget_export)

    def refresh(self) -> None:
        # Whether the audit is running matters here, and the base class does not watch that.
        super().refresh()
        if self.isVisible() and self.session.result:
            self._show_readiness(self.session.result)

    def show_result(self, result: Result) -> None:
        found = result.get(FINDINGS)
        self.notes.show_findings(
            [
                (finding_key(f), finding_sentence(f, Vocabulary.of(result)))
                for f in (found.findings if found else ())
            ]
        )

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._commit()

    def _commit(self) -> None:
        for pause in self.findChildren(TypingPause):
            pause.end_now()

    def _show_readiness(self, result: Result) -> None:
        running = self.session.running
        ready = bool(result.finished) and not running
        for export in self._exports:
            export.setEnabled(ready)
        gaps = [] if running else [paragraph.text for paragraph in unfinished(result)]
        if gaps and not result.finished and not result.failures:
            gaps = ["The audit has not been run for the current choices."]
        offer = [] if result.is_complete else [("Run", self.session.run)]
        self._incomplete.show_text("".join(gaps), offer)
        state = (result.study, result.plan, sorted(result.finished), ready)
        if state == self._previewed:
            return
        self._previewed = state
        self.session.workers.cancel(self._previewing)
        if ready:
            self._start_preview(result)
        else:
            self.preview.show_pages(())
            self._length.setText("Waiting for the audit…" if running else "")

    def _start_preview(self, result: Result) -> None:
        def make(progress: Progress) -> list[bytes]:
            return page_pictures(assemble(result, progress), progress)

        def show(pages: list[bytes]) -> None:
            self.preview.show_pages(pages)
            self._length.setText(counted(len(pages), "page", "pages"))

        self.preview.fade()
        self._length.setText("Updating the preview…")
        self._previewing = self.session.workers.submit("", make, show, self._refuse)

    def _export(self, suffix: str) -> None:
        self._commit()
        plan = self.session.plan
        name = plan.reporting.title.strip() or default_title(plan)
        path = dialogs.ask_save_path(self, "Save the report", name, [(FORMATS[suffix][0], suffix)])
        if path and (result := self.session.result):
            self._forget_export()
            write, done = partial(export_report, result), lambda _: self._confirm(path, result)
            save_in_worker(self.session, path, write, done, self._refuse, "Saving the report")

    def _confirm(self, path: Path, result: Result) -> None:
        caution = (
            " It may hold rows about single people." if result.plan.reporting.individuals else ""
        )
        show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(path))
        self._saved.show_text(f"Saved {path}.{caution}", [("Open", show)])

    def _refuse(self, error: InputError) -> None:
        self._refusal.show_text(str(error))

    def _forget_export(self) -> None:
        self._refusal.show_text("")
        self._saved.show_text("")
