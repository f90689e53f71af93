"""The Breakdown page: the answer by job, place or year, and the test within pools."""

from functools import partial

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.breakdown import BREAKDOWN, PERIOD, SMALLEST
from fairdesk.engine.methods.pools import POOLS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.answer.subject import subjects
from fairdesk.report.sections.pools import groups
from fairdesk.report.sections.pools.telling import Telling
from fairdesk.ui.pages.base import Page, ResultPage
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import (
    Banner,
    Choice,
    column,
    holder,
    label,
    row,
    scrolling,
    tabbed,
)
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.breakdown_view import BreakdownView
from fairdesk.ui.widgets.notices import notice_blocks
from fairdesk.ui.widgets.setting_editor import SettingEditor
from fairdesk.ui.widgets.slice_choices import ByChoice, PoolChoice

ASK_BY = (
    "Is the gap worse in one job, under one manager or in one year? Tick a column above. A date "
    "is drawn as a trend."
)
WHOLE_PROCESS = (
    "This is about the end result, in which one step's gap is diluted. The Steps page breaks down "
    "each step that loses a group."
)
ASK_POOLS = (
    "Does the gap remain among people who were up against each other? Above, tick what they "
    "share, such as the requisition, the grade or the department."
)


class ByValue(ResultPage):
    prompt, ask = "Break the answer down by", ASK_BY
    offer = "The breakdown was not among the steps that this project asks for."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._column = Choice("Column to show", lambda _: self.redraw())
        self._showing = holder(row(label("Show", wrap=False), self._column))
        self._period = SettingEditor(session, PERIOD)
        choice = label(self.prompt, wrap=False), ByChoice(session)
        self.header.addLayout(row(*choice, self._showing, self._period, None, spacing=12))
        self._ask, self._whole = label(self.ask, "lead"), Banner()
        self._view = BreakdownView(session)
        self._smallest = SettingEditor(session, SMALLEST)
        self.body.addWidget(
            scrolling(column(self._ask, self._whole, self._view, self._smallest, None))
        )
        self._by: tuple[str, ...] = ()
        self._showing.hide()
        self._period.hide()

    def refresh(self) -> None:
        self.stages = (BREAKDOWN,) if self.session.plan.by else (ANSWER,)
        super().refresh()

    def show_result(self, result: Result) -> None:
        by, words = result.plan.by, Vocabulary.of(result)
        added = [name for name in by if self._by and name not in self._by]
        self._by = by
        self._column.offer(((name, words.column(name)) for name in by), *added[-1:])
        self._showing.setVisible(len(by) > 1)
        self._view.setVisible(bool(by))
        self._smallest.setVisible(bool(by))
        shown = self._column.value
        self._period.setVisible(bool(by) and result.study.table.column(shown).kind == "date")
        self._ask.setVisible(not by)
        stepped = bool(by) and any(result.plan.steps) and not result.plan.open_step
        to_steps = ("See the steps", partial(self.session.navigate, "steps"))
        self._whole.show_text(WHOLE_PROCESS if stepped else "", [to_steps])
        if by:
            entries = [each for each in result[BREAKDOWN].entries if each.column == shown]
            lead = [each.answer.group for each in subjects(result)[:1]]
            self._view.show_breakdown(entries, words, *lead)

    def show_focus(self, result: Result, focus: Focus) -> None:
        for name in set(focus.columns).intersection(result.plan.by):
            self._column.setCurrentIndex(result.plan.by.index(name))
        self.show_result(result)
        self._view.pick(focus.group)


class PoolsPanel(ResultPage):
    offer = "The test within pools was not among the steps that this project asks for."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._picked: Group = ()
        self._group = Choice("Group, pool by pool", self._pick)
        self._picker = holder(row(label("Group", wrap=False), self._group))
        choice = label("People compete within each", wrap=False), PoolChoice(session)
        self.header.addLayout(row(*choice, self._picker, None, spacing=12))
        self._view = BlocksView()
        self.body.addWidget(scrolling(self._view))
        self._picker.hide()

    def refresh(self) -> None:
        self.stages = (POOLS,) if self.session.plan.pools else (ANSWER,)
        super().refresh()

    def show_result(self, result: Result) -> None:
        pools, tell = result.get(POOLS) if result.plan.pools else None, Telling.of(result)
        every = pools.groups if pools else ()
        self._picker.setVisible(len(every) > 1)
        blocks: list[Block] = [] if pools else [Paragraph(ASK_POOLS, "lead")]
        picked = next((each for each in every if each.group == self._picked), None)
        if pools and (own := picked or groups.leading(pools)):
            self._group.offer(((e.group, tell.words.label(e.group)) for e in every), own.group)
            blocks += [Paragraph(groups.sentence(own, tell), "lead"), groups.table(pools, tell)]
            blocks += [groups.by_pool(own, tell)] if own.pools else []
        notices = notice_blocks(result, POOLS) if pools else []
        self._view.show_blocks([*blocks, *notices])

    def show_focus(self, result: Result, focus: Focus) -> None:
        self._pick(focus.group)

    def _pick(self, group: Group) -> None:
        self._picked = group
        self.redraw()


class BreakdownPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._panels = by_value, pools = ByValue(session), PoolsPanel(session)
        self._tabs = tabbed(
            "Kinds of breakdown", {"By job, place or year": by_value, "Within pools": pools}
        )
        self.setLayout(column(self._tabs))

    def focus_on(self, focus: Focus) -> None:
        plan = self.session.plan
        pooled = focus.columns == plan.pools and not set(focus.columns) <= set(plan.by)
        self._tabs.setCurrentIndex(int(pooled))
        self._panels[pooled].focus_on(focus)
