"""Puts the parts of Set-up together, with its notices and the Run button."""

from functools import partial

from fairdesk.engine.audit.catalogue import METHODS
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.questions import Unanswered
from fairdesk.examples import Example
from fairdesk.report.words import counted
from fairdesk.ui.pages.base import Page
from fairdesk.ui.pages.data.checks import answer_actions, things_to_check
from fairdesk.ui.pages.setup.roles import RolesTable
from fairdesk.ui.pages.setup.sentences import Sentences
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.background_editor import BackgroundEditor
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
from fairdesk.ui.widgets.setting_editor import settings_form
from fairdesk.ui.workers import Job

MOST_WARNINGS = 6
LONGEST_NAME = 24


class SetupPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sentences = Sentences(session)
        self.roles = RolesTable(session)
        self.problem = Banner(tone="error")
        self.run_button = button("Run", session.run_and_show, "primary")
        self._example, self._to_check = Banner(), Banner()
        self._checked: object = None
        self._job: Job | None = None
        self._warnings = column(spacing=4)
        self._warned: tuple[Notice, ...] = ()
        self._readiness = label(tone="note")
        self._advanced = holder(column())
        self._advanced.hide()
        self.advanced_button = button("Show advanced settings", self._toggle_advanced, "link")
        content = column(
            self._example,
            self._to_check,
            card(column(self.sentences, BackgroundEditor(session))),
            self._warnings,
            label("The other columns", "heading"),
            label(
                "You can leave these as they are. A gap that a justified column accounts for is "
                "reported as explained; one that runs through a suspect or unreviewed column is "
                "reported as a possible proxy.",
                "note",
            ),
            self.roles,
            row(self.advanced_button, None),
            self._advanced,
        )
        content.setStretchFactor(self.roles, 1)
        footer = row(self._readiness, self.run_button)
        footer.setStretch(0, 1)
        self.setLayout(column(scrolling(content), self.problem, footer))
        for signal in (session.plan_changed, session.result_changed):
            signal.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        session, result = self.session, self.session.result
        origin = session.loaded.origin if session.loaded else None
        hint = f"{origin.about} {origin.look_for}" if isinstance(origin, Example) else ""
        self._example.show_text(hint)
        self._look_for_questions()
        if isinstance(session.problem, Unanswered):
            question = session.problem.question
            self.problem.show_text(question.text, answer_actions(session, question))
        else:
            self.problem.show_text(str(session.problem or ""))
        self.run_button.setEnabled(session.plan.is_complete and not session.problem)
        self._readiness.setText(self._readiness_text())
        if result or not session.running:
            notices = (*result.study.table.notices, *result.study.notices) if result else ()
            self._warn(tuple(notice for notice in notices if notice.warning))

    def _look_for_questions(self) -> None:
        """Once for each file, since the analyst lands here and may never turn to the Data page."""
        session, loaded, plan = self.session, self.session.loaded, self.session.plan
        if loaded is None or plan.edits or session.live:
            self._dismiss_questions()
        elif loaded.source is not self._checked:
            self._checked, table = loaded.source, loaded.auditor.table
            self._dismiss_questions()
            self._job = session.workers.submit(
                "", lambda _: things_to_check(table, plan), self._point_to_questions
            )

    def _point_to_questions(self, texts: list[str]) -> None:
        if texts:
            more = f" That is one of {len(texts)} things to check." if texts[1:] else ""
            answer = ("Check the data", partial(self.session.navigate, "data", Focus()))
            self._to_check.show_text(texts[0] + more, [answer])

    def _dismiss_questions(self) -> None:
        self.session.workers.cancel(self._job)
        self._to_check.show_text("")

    def _readiness_text(self) -> str:
        plan, result = self.session.plan, self.session.result
        if not plan.decision:
            return "Next: choose the decision."
        if not (plan.favourable or plan.better):
            return "Next: say what a good outcome is."
        if not plan.is_complete:
            return "Next: choose a protected column."
        if result is None:
            return ""
        ledger = result.study.ledger
        left_out = (
            f" {counted(e.count, 'row', 'rows')} left out: {e.reason}." for e in ledger.left_out
        )
        return f"The audit covers {counted(ledger.people)}.{''.join(left_out)}"

    def _warn(self, notices: tuple[Notice, ...]) -> None:
        if notices == self._warned:
            return
        self._warned = notices
        clear(self._warnings)
        table = self.session.table
        asked = {question.notice: question for question in table.questions} if table else {}
        for notice in notices[:MOST_WARNINGS]:
            if question := asked.get(notice):
                if question.text == self._to_check.text:
                    self._dismiss_questions()
                answers = answer_actions(self.session, question)
                self._warnings.addWidget(Banner(question.text, "caution", answers))
                continue
            if notice.offer == "ignore" and notice.column:
                what = notice.column if len(notice.column) <= LONGEST_NAME else "it"
                ignore = partial(self.session.give_role, [notice.column], "ignored")
                action = (f"Ignore {what}", ignore)
            else:
                action = ("Go to Data", partial(self.session.navigate, "data", Focus()))
            self._warnings.addWidget(Banner(notice.message, "caution", [action]))
        if len(notices) > MOST_WARNINGS:
            more = len(notices) - MOST_WARNINGS
            self._warnings.addWidget(label(f"{more} more are noted beside their columns.", "note"))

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
