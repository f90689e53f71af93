"""The Steps page: the funnel by group, and the figures for each job and step."""

from functools import partial

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.steps import ADVERSE_IMPACT, STEPS
from fairdesk.engine.methods.steps.funnel import at_step, whole_funnel
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Paragraph
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections import steps as section
from fairdesk.report.sections.layouts import impact_by_job
from fairdesk.report.sections.steps.figures import step_name, withdrawals
from fairdesk.ui.pages.base import Page, ResultPage
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import (
    Banner,
    Choice,
    button,
    column,
    holder,
    label,
    row,
    scrolling,
    tabbed,
)
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.notices import notice_blocks

NO_STEPS = (
    "No steps are set. If the file says how far each applicant got, put the steps in order in "
    "Set-up: one of them can lose a group even where the end result looks level."
)
NO_JOBS = "In Set-up, give the steps, or tick the job's column to break the answer down by."


class _Funnel(ResultPage):
    offer = "The steps were not among the parts that this project asks for."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._picked: Group = ()
        self._group = Choice("Group to follow", self._pick)
        self._step = Choice("Step to audit")
        self._opened, self._no_steps = Banner(), Banner()
        step = label("One step", wrap=False), self._step, button("Audit it in full", self._open)
        controls = row(label("Group", wrap=False), self._group, None, *step)
        self._controls, self._view = holder(controls), BlocksView()
        for part in (self._opened, self._no_steps, self._controls):
            self.body.addWidget(part)
        self.body.addWidget(scrolling(self._view), 1)

    def refresh(self) -> None:
        self.stages = (STEPS,) if any(self.session.plan.steps) else (ANSWER,)
        super().refresh()

    def show_result(self, result: Result) -> None:
        steps, words, opened = result.get(STEPS), Vocabulary.of(result), result.plan.open_step
        text = f"The other pages now audit only the step into “{opened.step}”." if opened else ""
        self._opened.show_text(text, [("Audit the whole process", self._close)])
        group = steps and (self._picked if steps.of(self._picked) else section.leading_group(steps))
        to_setup = ("Go to Set-up", partial(self.session.navigate, "setup"))
        self._no_steps.show_text("" if any(result.plan.steps) else NO_STEPS, [to_setup])
        self._controls.setVisible(bool(group))
        if not steps or not group:
            self._view.show_blocks([])
            return
        groups = dict.fromkeys(each.group for each in steps.entries)
        self._group.offer(((each, words.label(each)) for each in groups), group)
        own = steps.of(group)
        worst = max(own, key=lambda each: (each.loses, each.shortfall))
        self._step.offer(((each.step, step_name(each)) for each in own), worst.step)
        self._view.show_blocks(
            [
                *section.group_blocks(steps, group, words),
                *section.closer_blocks(steps, group, words),
                *withdrawals(steps, words),
            ]
        )

    def show_focus(self, result: Result, focus: Focus) -> None:
        self._pick(focus.group)

    def _pick(self, group: Group) -> None:
        self._picked = group
        self.redraw()

    def _open(self) -> None:
        self.session.change(at_step(self.session.plan, self._step.value), "audit one step", True)
        self.session.navigate("answer")

    def _close(self) -> None:
        self.session.change(whole_funnel(self.session.plan), "audit the whole process", True)


class _Impact(ResultPage):
    stages = (ADVERSE_IMPACT,)
    offer = "This gives the four-fifths ratio, the test and the shortfall for each job and step."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._by = Choice("Groups by", lambda _: self.redraw())
        self.body.addLayout(row(label("Groups by", wrap=False), self._by, None))
        self._view = BlocksView()
        self.body.addWidget(scrolling(self._view), 1)

    def show_result(self, result: Result) -> None:
        self._by.offer_texts(result.study.protected)
        words = Vocabulary.of(result)
        blocks = [*impact_by_job.blocks(result[ADVERSE_IMPACT], self._by.value, words)]
        notices = notice_blocks(result, ADVERSE_IMPACT)
        self._view.show_blocks([*(blocks or [Paragraph(NO_JOBS, "lead")]), *notices])


class StepsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._funnel = _Funnel(session)
        panels = {"The funnel": self._funnel, "Adverse impact by job": _Impact(session)}
        self._tabs = tabbed("Views of the selection", panels)
        self.setLayout(column(self._tabs))

    def focus_on(self, focus: Focus) -> None:
        self._tabs.setCurrentIndex(0)
        self._funnel.focus_on(focus)
