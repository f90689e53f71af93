"""The Answer page, where a run lands: what page one of the report says, with links."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from fairdesk.engine.audit.catalogue import STAGES
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.benchmark import BENCHMARK
from fairdesk.engine.plan.reporting import Reporting
from fairdesk.engine.result import Result
from fairdesk.engine.stage import Stage
from fairdesk.report.blocks import Block, Heading, Paragraph
from fairdesk.report.document.summary import NO_VERDICT, what_was_checked
from fairdesk.report.messages import Vocabulary, sentences
from fairdesk.report.sections import benchmark
from fairdesk.report.sections.answer import Link, Passage, quote_of, story, without_decision
from fairdesk.ui.deferred import in_turn
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import Choice, button, clear, column, holder, label, row, scrolling
from fairdesk.ui.widgets.blocks_view import BlocksView, is_figure
from fairdesk.ui.widgets.quote_view import QuoteView

# In letters: longer lines are hard to read.
WIDEST = 150
ALONE = "There is only one known group, so nobody can be compared. Check the groups in Set-up."


class AnswerPage(ResultPage):
    stages: tuple[Stage[Any], ...] = (ANSWER,)
    extras = tuple(STAGES.values())
    offer = "The answer was not among the steps that this project asks for."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._views: list[PassageView] = []
        self._told_of: object = None
        self._scope = label(tone="note")
        self._choice = Choice("Group to lead with", self._lead_with)
        self._picker = holder(row(label("Sentence about", wrap=False), self._choice))
        self._quote = QuoteView(session, self._picker)
        self._passages = column(spacing=12)
        detail = label("In detail", "heading")
        content = holder(column(self._quote, detail, self._scope, self._passages, None, spacing=10))
        content.setMaximumWidth(WIDEST * self.fontMetrics().averageCharWidth())
        # A column would work out its height for the page's whole width, and leave it too little.
        beside = row(spacing=0)
        beside.addWidget(content, 1)
        beside.addStretch()
        self._scroller = scrolling(beside)
        self.body.addWidget(self._scroller, 1)

    def refresh(self) -> None:
        self.stages = (ANSWER if self.session.plan.decision else BENCHMARK,)
        super().refresh()

    def show_result(self, result: Result) -> None:
        told = story(result)
        self._scope.setText(sentences(what_was_checked(result), NO_VERDICT))
        groups = [each.group for each in result[ANSWER].groups] if told else []
        alone = Passage([Paragraph(ALONE, "lead")], [Link("Go to Set-up", "setup")])
        if not result.study.has_decision:
            alone = without_decision(result)
            alone = replace(alone, blocks=[*alone.blocks, *benchmark.tables(result)], links=())
            shares = (share for each in benchmark.comparisons_in(result) for share in each.groups)
            groups = list(dict.fromkeys(share.group for share in shares))
        quote = told.quote if told else alone.quote
        self._quote.setVisible(quote is not None)
        if quote:
            words, usual = Vocabulary.of(result), quote
            if result.plan.reporting.lead:
                usual = quote_of(_leading_with(result, ())) or quote
            options: list[tuple[Group, str]] = [(group, words.label(group)) for group in groups]
            if usual.group not in groups:
                options.insert(0, ((), "The main finding"))
            self._picker.setVisible(len(options) > 1)
            self._choice.offer(options, quote.group if quote.group in groups else ())
            self._quote.show_quote(quote, result)
        passages = told.passages[1:] if told else (alone,)
        while len(self._views) < len(passages):
            self._views.append(PassageView(self.session))
            self._passages.addWidget(self._views[-1])
        # Matched from the end, so that a late opening does not redraw all that follows it.
        spare = [Passage(())] * (len(self._views) - len(passages))
        lead = Reporting(lead=result.plan.reporting.lead)
        choices = (result.study, replace(result.plan, reporting=lead))
        is_stale, self._told_of = choices != self._told_of, choices
        if is_stale:
            self._scroller.verticalScrollBar().setValue(0)
        for view, passage in zip(self._views, (*spare, *passages), strict=True):
            view.show_passage(passage, result, is_stale)

    def show_focus(self, result: Result, focus: Focus) -> None:
        if focus.group:
            self._lead_with(focus.group)

    def _lead_with(self, group: Group) -> None:
        if result := self.session.result:
            self.session.change(_leading_with(result, group).plan, "pick the answer's group")


def _leading_with(result: Result, group: Group) -> Result:
    plan = result.plan
    return replace(result, plan=replace(plan, reporting=replace(plan.reporting, lead=group)))


class PassageView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._blocks, self._links = BlocksView(), row(spacing=14)
        self._linked: list[Link] = []
        self._wanted: tuple[tuple[Block, ...], list[Link]] = (), []
        self.setLayout(column(self._blocks, self._links, spacing=2))

    def show_passage(self, passage: Passage, result: Result, is_stale: bool) -> None:
        """`is_stale`: what it shows belongs to other choices, and may not stand meanwhile."""
        blocks: list[Block] = list(passage.blocks)
        missing = [
            s for s in passage.awaits if s in result.stages and s.name not in result.finished
        ]
        if missing and not blocks:
            failed = all(stage.name in result.failures for stage in missing)
            text = "This could not be worked out." if failed else "Not worked out yet…"
            blocks = [Paragraph(text, "note")]
        if blocks and passage.title:
            blocks.insert(0, Heading(passage.title))
        self._wanted = tuple(blocks), list(passage.links)
        if tuple(blocks) == self._blocks.blocks or not any(map(is_figure, blocks)):
            self._show_wanted()
            return
        if is_stale:
            self.hide()
        in_turn(self, self._show_wanted)

    def _show_wanted(self) -> None:
        blocks, links = self._wanted
        self.setVisible(bool(blocks))
        self._blocks.show_blocks(blocks)
        if links != self._linked:
            self._linked = links
            clear(self._links)
            for link in links:
                self._links.addWidget(button(link.caption, partial(self._follow, link), "link"))
            self._links.addStretch(1)

    def _follow(self, link: Link) -> None:
        focus = Focus(link.group, link.conditions, link.columns, link.part)
        self._session.navigate(link.page, focus if link.group or link.part else None)
