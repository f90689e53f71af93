"""Puts the job's questions together, with their warnings and the Run button."""

import importlib
from functools import partial

from PySide6.QtWidgets import QFrame

from fairdesk.engine.audit.catalogue import METHODS
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.questions import Unanswered
from fairdesk.examples import Example
from fairdesk.jobs import JOBS, job_named
from fairdesk.jobs.declaration import KNOWN_FILE, Ask
from fairdesk.jobs.layouts import Layout, layout_of
from fairdesk.report.messages import Vocabulary
from fairdesk.report.words import counted
from fairdesk.ui.deferred import in_turn
from fairdesk.ui.pages.base import Page
from fairdesk.ui.pages.data.checks import answer_actions, things_to_check
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part, tell
from fairdesk.ui.pages.setup.warnings import open_warnings, warning_banner
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import (
    Banner,
    Choice,
    button,
    card,
    clear,
    column,
    holder,
    label,
    row,
    scrolling,
)
from fairdesk.ui.widgets.setting_editor import settings_form
from fairdesk.ui.workers import Job

MOST_WARNINGS = 4
_BASIS = "roles.RolesTable"


class _Question:
    def __init__(self, ask: Ask, session: Session, guide: Guide) -> None:
        module, name = ask.part.split(".")
        kind = getattr(importlib.import_module(f"{__package__}.{module}"), name)
        self.part: Part = kind(session, guide)
        self.title, self.hint = label(tone="heading"), label(tone="note")
        self.warnings = column(spacing=4)
        self.card: QFrame = card(column(self.title, self.hint, self.part, self.warnings, spacing=6))


class SetupPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.guide = Guide(session, self)
        self.problem = Banner(tone="error")
        self.run_button = button("Run", session.run_and_show, "primary")
        self._job_choice = Choice("The job", self.guide.choose_job)
        self._job_question = label(tone="note")
        self._questions: dict[str, _Question] = {}
        self._asks: tuple[Ask, ...] = ()
        # How many of them are on show. Each comes in a turn of its own, as a wide file's are slow.
        self._put = 0
        self._wanted = ""
        self._cards = column(spacing=10)
        self._example, self._to_check, self._known = Banner(), Banner(), Banner()
        self._checked: object = None
        self._job: Job | None = None
        self._warnings = column(spacing=4)
        self._warned: tuple[Notice, ...] | None = ()
        self._shown: object = None
        self._readiness = label(tone="note")
        self._to_basis = button("Choose what is a fair basis", self._show_basis, "link")
        self._advanced = holder(column())
        self._advanced.hide()
        self.advanced_button = button("Show advanced settings", self._toggle_advanced, "link")
        job = row(label("The job", "strong", wrap=False), self._job_choice)
        job.addWidget(self._job_question, 1)
        top = (job, self._known, self._example, self._to_check, self._warnings)
        bottom = (row(self.advanced_button, None), self._advanced, None)
        self._scroll = scrolling(column(*top, self._cards, *bottom))
        footer = row(self._readiness, self._to_basis, self.run_button)
        footer.setStretch(0, 1)
        self.setLayout(column(self._scroll, self.problem, footer))
        changes = (session.plan_changed, session.table_changed, session.result_changed)
        for signal in (*changes, self.guide.changed):
            signal.connect(self._follow)
        session.opened.connect(self._start_afresh)
        self._follow()

    def part(self, name: str) -> Part:
        """By its name in an `Ask`."""
        return self._questions[name].part

    def _start_afresh(self) -> None:
        self._scroll.verticalScrollBar().setValue(0)
        self._withdraw_questions()

    def _follow(self) -> None:
        session, result, plan = self.session, self.session.result, self.session.plan
        job = job_named(plan.job)
        self._job_choice.offer(((each.name, each.title) for each in JOBS), job.name)
        self._job_question.setText(job.question)
        if (asks := (KNOWN_FILE, *job.asks) if plan.layout else job.asks) != self._asks:
            self._asks = asks
            self._withdraw_questions()
        study = result and result.study
        state = (session.table, plan, study, session.problem, self.guide.found, session.running)
        if session.table and state != self._shown:
            self._shown = state
            for ask in self._asks[: self._put]:
                self.part(ask.part).follow(session.table, plan)
            self._offer_job(layout_of(session.table))
        origin = session.loaded.origin if session.loaded else None
        hint = f"{origin.about} {origin.look_for}" if isinstance(origin, Example) else ""
        self._example.show_text(hint)
        self._look_for_questions()
        if isinstance(session.problem, Unanswered):
            question = session.problem.question
            self.problem.show_text(question.text, answer_actions(session, question))
        else:
            self.problem.show_text(str(session.problem or ""))
        self.run_button.setEnabled(plan.is_complete and not session.problem)
        self._readiness.setText(self._readiness_text())
        self._to_basis.setVisible(self._lacks_basis())
        if self._put == len(self._asks) and (result or not session.running):
            self._warn(open_warnings(result, plan) if result else ())

    def _offer_job(self, layout: Layout | None) -> None:
        self._known.show_text("")
        if layout and layout.job != self.session.plan.job:
            job = job_named(layout.job)
            text = f"This looks like {layout.title}. The {job.title} job reads its codes for you."
            use = (f"Use the {job.title} job", partial(self.guide.choose_job, job.name))
            self._known.show_text(text, [use])

    def _withdraw_questions(self) -> None:
        self._put, self._warned = 0, None
        clear(self._warnings)
        for question in self._questions.values():
            self._cards.removeWidget(question.card)
            question.card.hide()
            clear(question.warnings)
        in_turn(self._cards, self._put_question)

    def _put_question(self) -> None:
        session, ask = self.session, self._asks[self._put]
        if ask.part not in self._questions:
            self._questions[ask.part] = _Question(ask, session, self.guide)
        question = self._questions[ask.part]
        self._put += 1
        self._cards.addWidget(question.card)
        question.title.setText(f"{self._put}. {ask.title}")
        tell(question.hint, ask.hint)
        if session.table:
            question.part.follow(session.table, session.plan)
        question.card.show()
        in_turn(self._cards, self._put_question if self._put < len(self._asks) else self._finish)

    def _finish(self) -> None:
        self._follow()
        self._show_wanted()

    def focus_on(self, focus: Focus) -> None:
        self._wanted = focus.part
        if self._put == len(self._asks):
            self._show_wanted()

    def _show_wanted(self) -> None:
        question, self._wanted = self._questions.get(self._wanted), ""
        if question:
            # A page that has only now been shown is laid out in the next turn.
            in_turn(self, lambda: self._scroll.verticalScrollBar().setValue(question.card.y()))

    def _show_basis(self) -> None:
        self.focus_on(Focus(part=_BASIS))

    def _look_for_questions(self) -> None:
        """Once for each file, since the analyst lands here and may never turn to the Data page."""
        session, loaded, plan = self.session, self.session.loaded, self.session.plan
        if loaded is None or plan.edits != loaded.plan.edits or session.live:
            self._dismiss_questions()
        elif loaded.source is not self._checked:
            self._checked, table = loaded.source, loaded.auditor.table
            self._dismiss_questions()
            self._job = session.workers.submit(
                "", lambda _: things_to_check(table, plan), self._point_to_questions
            )

    def _point_to_questions(self, texts: list[str]) -> None:
        """It quotes none of them, since those that bear on the audit are shown where they apply."""
        if texts:
            things = counted(len(texts), "thing", "things")
            text = f"The Data page has {things} to check about how the file was read."
            answer = ("Check the data", partial(self.session.navigate, "data", Focus()))
            self._to_check.show_text(text, [answer])

    def _dismiss_questions(self) -> None:
        self.session.workers.cancel(self._job)
        self._to_check.show_text("")

    def _readiness_text(self) -> str:
        plan, result = self.session.plan, self.session.result
        if not plan.decision and not plan.has_benchmark:
            return "Next: choose the decision."
        if plan.decision and not (plan.favourable or plan.better):
            return "Next: say what a good outcome is."
        if not plan.is_complete:
            return "Next: choose a protected column."
        if result is None:
            return ""
        ledger = result.study.ledger
        left_out = [
            f" {counted(e.count, 'row', 'rows')} left out: {e.reason}." for e in ledger.left_out
        ]
        if len(left_out) > 2:
            left_out = [f" {ledger.read - ledger.used:,} rows are left out."]
        covered = counted(ledger.people, *(("record", "records") if ledger.clusters else ()))
        if Vocabulary.of(result).is_of_stops:
            covered = counted(ledger.people, "stop", "stops")
        open_ = " No column is ticked as a fair basis yet." if self._lacks_basis() else ""
        return f"The audit covers {covered}.{''.join(left_out)}{open_}"

    def _lacks_basis(self) -> bool:
        result, asked = self.session.result, any(ask.part == _BASIS for ask in self._asks)
        return asked and bool(result and result.study.ordinary) and not self.session.plan.justified

    def _warn(self, notices: tuple[Notice, ...]) -> None:
        if notices == self._warned:
            return
        self._warned, plan = notices, self.session.plan
        questions = [self._questions[ask.part] for ask in self._asks]
        for layout in (self._warnings, *(each.warnings for each in questions)):
            clear(layout)
        for notice in notices:
            own = (q for q in questions if notice.column and q.part.concerns(notice.column, plan))
            layout = next((question.warnings for question in own), self._warnings)
            if layout.count() < MOST_WARNINGS:
                layout.addWidget(warning_banner(self.session, notice))
            elif layout.count() == MOST_WARNINGS:
                layout.addWidget(label("More will show as you answer these.", "note"))

    def _toggle_advanced(self) -> None:
        showing, layout = self._advanced.isHidden(), self._advanced.layout()
        if layout is not None and layout.isEmpty():
            listed: set[str] = set()
            for method, stages in METHODS.items():
                own = {s.name: s for stage in stages for s in stage.settings if s.advanced}
                settings = [setting for name, setting in own.items() if name not in listed]
                listed.update(own)
                if settings:
                    form = settings_form(self.session, settings, run=False)
                    layout.addWidget(card(column(label(method, "strong"), form)))
        self._advanced.setVisible(showing)
        self.advanced_button.setText(f"{'Hide' if showing else 'Show'} advanced settings")
