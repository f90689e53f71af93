"""Any block set's subpopulations with their gaps, and the offer to use it in place of Q."""

from collections.abc import Iterable

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.effects import (
    ALPHA,
    EFFECTS,
    PARTITION,
    TAU,
    Comparison,
    Direct,
    direct_within,
)
from fairdesk.engine.methods.graph import GRAPH, q_of
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Paragraph
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.effects.beside_answer import beside_answer
from fairdesk.report.sections.effects.direct import (
    before_matching,
    caveats,
    criteria_blocks,
    direct_sentence,
    overlap_blocks,
    ratio_table,
)
from fairdesk.report.sections.effects.subpopulations import subpopulation_chart, subpopulation_table
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import button, column, row
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.folded import Folded
from fairdesk.ui.widgets.setting_editor import SettingEditor
from fairdesk.ui.workers import Job


class Subpopulations(ResultPage):
    """As tall as its content; put it in `scrolling`."""

    stages = (EFFECTS,)
    extras = (ANSWER,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._wanted: tuple[str, str, tuple[str, ...]] | None = None
        self._job: Job | None = None
        # What the button would set the partition to.
        self._setting: tuple[str, ...] | None = None
        self._lead, self._chart, self._workings = BlocksView(), BlocksView(), BlocksView()
        self.use_button = button("", self._use)
        thresholds = (SettingEditor(session, setting) for setting in (TAU, ALPHA))
        workings = Folded("Every subpopulation, and the formal tests", self._workings, *thresholds)
        self.body.addLayout(column(self._lead, row(self.use_button, None), self._chart, workings))

    def show_block_set(self, column: str, label: str, columns: Iterable[str]) -> None:
        wanted = (column, label, tuple(sorted(columns)))
        if wanted != self._wanted:
            self._wanted = wanted
            self.redraw()

    def show_result(self, result: Result) -> None:
        self.session.workers.cancel(self._job)
        comparison = self._wanted and result[EFFECTS].comparison(*self._wanted[:2])
        if not self._wanted or not comparison:
            self._say("Pick a block set to see its gap.")
            return
        name, group, columns = self._wanted
        if columns == comparison.direct.partition.columns:
            self._show(result, comparison, comparison.direct)
            return
        self._say("Working out the subpopulations…")
        self._job = self.session.workers.submit(
            "Working out the subpopulations",
            lambda progress: direct_within(
                result.study, result.plan, name, group, columns, progress
            ),
            lambda direct: self._show(result, comparison, direct),
            self._refuse,
            self._halt,
        )

    def _show(self, result: Result, comparison: Comparison, direct: Direct) -> None:
        words, strata = Vocabulary.of(result), direct.partition
        in_use = strata.columns == comparison.direct.partition.columns
        self._lead.show_blocks(
            [
                *before_matching(comparison, words),
                direct_sentence(comparison, direct, words),
                *overlap_blocks(comparison, direct, words),
                *beside_answer(result, comparison, direct),
                *(caveats(comparison, words) if in_use else ()),
            ]
        )
        has_figure = direct.weighted.headline.value is not None
        self._chart.show_blocks(
            subpopulation_chart(comparison, strata, words) if has_figure else ()
        )
        self._workings.show_blocks(
            [
                subpopulation_table(comparison, strata, words),
                *ratio_table(comparison, direct, words),
                *criteria_blocks(comparison, strata, result[EFFECTS].alpha, words),
            ]
        )
        is_q = strata.columns == q_of(result[GRAPH], comparison.column)
        self._setting = None if is_q or in_use else strata.columns
        self.use_button.setText(
            "Go back to the graph's own set"
            if self._setting is None
            else "Use this set for the direct gap and the repair"
        )
        self.use_button.setVisible(self._setting != PARTITION.of(result.plan))

    def _say(self, text: str) -> None:
        self._lead.show_blocks([Paragraph(text, "note")])
        self._chart.show_blocks([])
        self._workings.show_blocks([])
        self.use_button.hide()

    def _refuse(self, error: InputError) -> None:
        self._say(str(error))

    def _halt(self) -> None:
        self._wanted = None
        self._say("This was cancelled. Pick a block set to try again.")

    def _use(self) -> None:
        plan = self.session.plan.with_setting(PARTITION.name, self._setting)
        self.session.change(plan, "change the block set", run=True)
