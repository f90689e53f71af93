"""The Answer page, where a run lands: what page one of the report says, with links."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from fairdesk.engine.audit.catalogue import STAGES
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.benchmark import BENCHMARK
from fairdesk.engine.result import Result
from fairdesk.engine.stage import Stage
from fairdesk.report.blocks import Block, Heading, Paragraph
from fairdesk.report.document.summary import NO_VERDICT, what_was_checked
from fairdesk.report.messages import sentences
from fairdesk.report.sections import benchmark
from fairdesk.report.sections.answer import Link, Passage, story
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import Choice, button, clear, column, holder, label, row, scrolling
from fairdesk.ui.widgets.blocks_view import BlocksView

# In letters: longer lines are hard to read.
WIDEST = 150
ALONE = "There is only one known group, so nobody can be compared. Check the groups in Set-up."


class AnswerPage(ResultPage):
    stages: tuple[Stage[Any], ...] = (ANSWER,)
    extras = tuple(STAGES.values())
    offer = "The answer was not among the steps that this project asks for."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._group: Group = ()
        self._views: list[PassageView] = []
        self._scope = label(tone="note")
        self._choice = Choice("Group to lead with", self._lead_with)
        self._picker = holder(row(label("Answer for", wrap=False), self._choice))
        self._passages = column(spacing=12)
        heading = row(spacing=16)
        heading.addWidget(self._scope, 1)
        heading.addWidget(self._picker, alignment=Qt.AlignmentFlag.AlignTop)
        content = holder(column(heading, self._passages, None, spacing=10))
        content.setMaximumWidth(WIDEST * self.fontMetrics().averageCharWidth())
        self.body.addWidget(scrolling(content), 1)
        session.opened.connect(self._forget)

    def refresh(self) -> None:
        self.stages = (ANSWER if self.session.plan.decision else BENCHMARK,)
        super().refresh()

    def show_result(self, result: Result) -> None:
        told = story(result, self._group)
        self._scope.setText(sentences(what_was_checked(result), NO_VERDICT))
        groups = [each.group for each in result[ANSWER].groups] if told else []
        self._picker.setVisible(len(groups) > 1)
        if told:
            options = ((group, told.lead.words.label(group)) for group in groups)
            self._choice.offer(options, told.lead.answer.group)
        alone = Passage([Paragraph(ALONE, "lead")], [Link("Go to Set-up", "setup")])
        if not result.study.has_decision:
            alone = Passage([*benchmark.opening(result), *benchmark.tables(result)])
        passages = told.passages if told else (alone,)
        while len(self._views) < len(passages):
            self._views.append(PassageView(self.session))
            self._passages.addWidget(self._views[-1])
        # Matched from the end, so that a late opening does not redraw all that follows it.
        spare = [Passage(())] * (len(self._views) - len(passages))
        for view, passage in zip(self._views, (*spare, *passages), strict=True):
            view.show_passage(passage, result)

    def show_focus(self, result: Result, focus: Focus) -> None:
        self._lead_with(focus.group)

    def _lead_with(self, group: Group) -> None:
        self._group = group
        self.redraw()

    def _forget(self) -> None:
        self._group = ()


class PassageView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._blocks, self._links = BlocksView(), row(spacing=14)
        self._linked: list[Link] = []
        self.setLayout(column(self._blocks, self._links, spacing=2))

    def show_passage(self, passage: Passage, result: Result) -> None:
        blocks: list[Block] = list(passage.blocks)
        missing = [
            s for s in passage.awaits if s in result.stages and s.name not in result.finished
        ]
        if missing and not blocks:
            failed = all(stage.name in result.failures for stage in missing)
            text = "This could not be worked out." if failed else "Not worked out yet…"
            blocks = [Paragraph(text, "note")]
        self.setVisible(bool(blocks))
        self._blocks.show_blocks([Heading(passage.title), *blocks] if passage.title else blocks)
        if (links := list(passage.links)) != self._linked:
            self._linked = links
            clear(self._links)
            for link in links:
                self._links.addWidget(button(link.caption, partial(self._follow, link), "link"))
            self._links.addStretch(1)

    def _follow(self, link: Link) -> None:
        focus = Focus(link.group, link.conditions, link.columns)
        self._session.navigate(link.page, focus if link.group else None)
