"""Any block set's subpopulations with their gaps, and the offer to use it in place of Q."""

from collections.abc import Iterable

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.effects import EFFECTS, PARTITION, Comparison, Direct, direct_within
from fairdesk.engine.methods.effects.subpopulations import MOST_LISTED
from fairdesk.engine.methods.graph import GRAPH, q_of
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Paragraph
from fairdesk.report.sections.effects.direct import (
    criteria_blocks,
    direct_sentence,
    overlap_blocks,
    subpopulation_chart,
    subpopulation_table,
)
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import button, column, label, row
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.workers import Job


class Subpopulations(ResultPage):
    """As tall as its content; put it in `scrolling`."""

    stages = (EFFECTS,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._wanted: tuple[str, str, tuple[str, ...]] | None = None
        self._job: Job | None = None
        # What the button would set the partition to.
        self._setting: tuple[str, ...] | None = None
        self._lead, self.view = BlocksView(), BlocksView()
        self.use_button = button("Use this set in place of Q", self._use)
        self._in_use = label("The direct gap and the repair use this set.", "note")
        offer = row(self.use_button, None)
        self.body.addLayout(column(self._lead, offer, self._in_use, self.view, None))

    def show_block_set(self, column: str, label: str, columns: Iterable[str]) -> None:
        wanted = (column, label, tuple(sorted(columns)))
        if wanted != self._wanted:
            self._wanted = wanted
            self.redraw()

    def show_result(self, result: Result) -> None:
        self.session.workers.cancel(self._job)
        comparison = self._wanted and result[EFFECTS].comparison(*self._wanted[:2])
        if not self._wanted or not comparison:
            self._say("Pick a block set to see its subpopulations.")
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
        outcome, strata = result.study.outcome, direct.partition
        self._lead.show_blocks([direct_sentence(comparison, direct, outcome)])
        self.view.show_blocks(
            [
                *overlap_blocks(comparison, direct),
                *subpopulation_chart(strata, outcome),
                subpopulation_table(comparison, strata, outcome, MOST_LISTED, narrow=True),
                *criteria_blocks(strata, result[EFFECTS].alpha, outcome),
            ]
        )
        in_use = strata.columns == comparison.direct.partition.columns
        is_q = strata.columns == q_of(result[GRAPH], comparison.column)
        self.use_button.setText("Use Q again" if is_q else "Use this set in place of Q")
        self._setting = None if is_q else strata.columns
        self.use_button.setVisible(not in_use)
        self._in_use.setVisible(in_use)

    def _say(self, text: str) -> None:
        self._lead.show_blocks([Paragraph(text, "note")])
        self.view.show_blocks([])
        self.use_button.hide()
        self._in_use.hide()

    def _refuse(self, error: InputError) -> None:
        self._say(str(error))

    def _halt(self) -> None:
        self._wanted = None
        self._say("This was cancelled. Pick a block set to try again.")

    def _use(self) -> None:
        plan = self.session.plan.with_setting(PARTITION.name, self._setting)
        self.session.change(plan, "change the block set", run=True)
