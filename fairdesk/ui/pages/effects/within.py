"""The same measurements within a finding's context, or the rows that `--within` names."""

from dataclasses import replace

from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.effects import EFFECTS, GROUP_EFFECTS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.effects.direct import direct_blocks
from fairdesk.report.sections.effects.indirect import indirect_blocks
from fairdesk.report.sections.effects.overview import WITHIN_A_GROUP
from fairdesk.report.sections.effects.subpopulations import subpopulation_chart
from fairdesk.ui.pages.base import ResultPage, failure_text
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import column, label, scrolling
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.conditions_editor import ConditionsEditor


class WithinPanel(ResultPage):
    stages = (EFFECTS,)
    extras = (GROUP_EFFECTS,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._group = ("", "")
        self._editor = ConditionsEditor("Look within", self._look_within)
        self._view = BlocksView()
        hint = label("Measure the same among some people only, such as one department.", "note")
        self.body.addWidget(scrolling(column(hint, self._editor, self._view, None)))

    def set_comparison(self, name: str, group: str) -> None:
        self._group = (name, group)
        self.redraw()

    def show_result(self, result: Result) -> None:
        self._editor.offer(result.study.columns, result.plan.within)
        self._view.show_blocks(self._blocks(result) if result.plan.within else [])

    def _blocks(self, result: Result) -> list[Block]:
        effects, words = result.get(GROUP_EFFECTS), Vocabulary.of(result)
        if failure := result.failures.get(GROUP_EFFECTS.name):
            return [Paragraph(failure_text(failure), "warning")]
        comparison = effects and effects.comparison(*self._group)
        if not effects or not comparison:
            return [Paragraph("This is not worked out yet.", "note")]
        direct = direct_blocks(comparison, effects.alpha, words)
        return [
            Heading("Direct", 3),
            *(block for block in direct if not block.detail),
            Heading("Indirect", 3),
            *indirect_blocks(comparison, effects.redlining, words),
            Paragraph(WITHIN_A_GROUP, "note"),
            *subpopulation_chart(comparison, comparison.direct.partition, words),
            *(block for block in direct if block.detail),
        ]

    def _look_within(self, conditions: tuple[Condition, ...]) -> None:
        plan = replace(self.session.plan, within=conditions)
        if plan.only or GROUP_EFFECTS.name in plan.also:
            others = tuple(name for name in plan.also if name != GROUP_EFFECTS.name)
            plan = replace(plan, also=(*others, GROUP_EFFECTS.name) if conditions else others)
        self.session.change(plan, "pick people to look within", run=True)
