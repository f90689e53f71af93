"""One group's direct and indirect effects, for everyone and within the rows that are picked."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar

from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.effects import (
    ALPHA,
    EFFECTS,
    GROUP_EFFECTS,
    PARTITION,
    TAU,
    Comparison,
)
from fairdesk.engine.methods.graph import Path
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph
from fairdesk.report.sections.effects.beside_findings import beside_findings
from fairdesk.report.sections.effects.direct import direct_blocks, largest_subpopulations
from fairdesk.report.sections.effects.indirect import indirect_blocks
from fairdesk.report.sections.effects.overview import WITHIN_A_GROUP, parts_chart
from fairdesk.report.sections.effects.phrases import names
from fairdesk.report.words import counted
from fairdesk.ui.pages.base import ResultPage, failure_text
from fairdesk.ui.pages.effects.redlining import RedliningView
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Banner, column, label, scrolling
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.conditions_editor import ConditionsEditor
from fairdesk.ui.widgets.setting_editor import SettingEditor

DIRECT, INDIRECT, WITHIN = range(3)


class EffectsPanel(ResultPage):
    # A tuple of paths for the graph to light up, each a tuple of column names.
    paths_lit = Signal(object)

    stages = (EFFECTS,)
    extras = (GROUP_EFFECTS,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._picked: tuple[str, str] | None = None
        self._within: tuple[Condition, ...] = ()
        self._comparison: Comparison | None = None
        self._own_partition = Banner()
        self.header.addWidget(self._own_partition)

        self.kinds = QTabBar()
        self.kinds.setAccessibleName("Kind of effect")
        self.kinds.setDrawBase(False)
        for title in ("Direct", "Indirect", "Within a group"):
            self.kinds.addTab(title)
        self._direct = BlocksView()
        thresholds = [SettingEditor(session, setting) for setting in (TAU, ALPHA)]
        self._indirect = RedliningView(session)
        self.within_editor = ConditionsEditor("Look within", self._look_within)
        self._group = BlocksView()
        hint = label("Run the same tests on some people only, such as one department.", "note")
        self._views = QStackedWidget()
        self._views.addWidget(scrolling(column(self._direct, *thresholds, None)))
        self._views.addWidget(scrolling(self._indirect))
        self._views.addWidget(scrolling(column(hint, self.within_editor, self._group, None)))
        self.body.addWidget(self.kinds)
        self.body.addWidget(self._views, 1)

        self.kinds.currentChanged.connect(self._show_kind)
        self._indirect.path_picked.connect(self._light)
        session.plan_changed.connect(self._follow_plan)
        self._follow_plan()

    def set_comparison(self, column: str, label: str) -> None:
        if self._picked != (column, label):
            self._picked = (column, label)
            self.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.is_showing_result:
            self._light()

    def show_result(self, result: Result) -> None:
        effects, outcome = result[EFFECTS], result.study.outcome
        largest = max(effects.comparisons, key=lambda each: each.group_people)
        comparison = (self._picked and effects.comparison(*self._picked)) or largest
        self._comparison = comparison
        lead, *rest = direct_blocks(comparison, effects.alpha, outcome)
        rest += beside_findings(result, comparison)
        charts = largest_subpopulations(comparison, outcome, narrow=True)
        self._direct.show_blocks([lead, parts_chart(comparison, outcome), *rest, *charts])
        self._indirect.show_comparison(result, comparison)
        self.within_editor.offer(result.study.columns, result.plan.within)
        self._group.show_blocks(self._group_blocks(result, comparison))
        self._light()

    def _group_blocks(self, result: Result, whole: Comparison) -> list[Block]:
        effects, outcome = result.get(GROUP_EFFECTS), result.study.outcome
        if not result.plan.within:
            return []
        if failure := result.failures.get(GROUP_EFFECTS.name):
            return [Paragraph(failure_text(failure), "warning")]
        comparison = effects and effects.comparison(whole.column, whole.label)
        if not effects or not comparison:
            return [Paragraph("This is not worked out yet.", "note")]
        lead, *rest = direct_blocks(comparison, effects.alpha, outcome)
        sizes = (
            f"Here the group has {counted(comparison.group_people)} and its reference "
            f"{comparison.reference_people:,}. {WITHIN_A_GROUP}"
        )
        return [
            lead,
            Paragraph(sizes, "note"),
            parts_chart(comparison, outcome),
            *rest,
            *largest_subpopulations(comparison, outcome, narrow=True),
            Heading("Indirect", 3),
            *indirect_blocks(comparison, effects.redlining, outcome),
        ]

    def _follow_plan(self) -> None:
        plan = self.session.plan
        if plan.within and plan.within != self._within:
            self.kinds.setCurrentIndex(WITHIN)
        self._within = plan.within
        chosen = PARTITION.of(plan)
        text = "" if chosen is None else f"You chose to hold {names(chosen) or 'nothing'} fixed."
        self._own_partition.show_text(text, [("Use Q again", self._use_q)] if text else [])

    def _use_q(self) -> None:
        plan = self.session.plan.with_setting(PARTITION.name, None)
        self.session.change(plan, "use Q again", run=True)

    def _look_within(self, conditions: tuple[Condition, ...]) -> None:
        plan = replace(self.session.plan, within=conditions)
        if plan.only or GROUP_EFFECTS.name in plan.also:
            others = tuple(name for name in plan.also if name != GROUP_EFFECTS.name)
            plan = replace(plan, also=(*others, GROUP_EFFECTS.name) if conditions else others)
        self.session.change(plan, "pick people to look within", run=True)

    def _show_kind(self, kind: int) -> None:
        self._views.setCurrentIndex(kind)
        self._light()

    def _light(self) -> None:
        result, comparison = self.session.result, self._comparison
        if result is None or comparison is None or not self.isVisible():
            return
        paths: tuple[Path, ...] = ()
        if self.kinds.currentIndex() == INDIRECT:
            paths = self._indirect.lit
        elif comparison.has_arc:
            paths = ((comparison.column, result.study.outcome.name),)
        self.paths_lit.emit(paths)
