"""The Stops page: search rates and hit rates, and the counts against the population."""

from functools import partial

from fairdesk.engine.methods.benchmark import BENCHMARK
from fairdesk.engine.methods.outcome_test import OUTCOME_TEST
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph
from fairdesk.report.sections import benchmark, outcome_test
from fairdesk.ui.pages.base import ResultPage, failure_text
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import button, column, row, scrolling
from fairdesk.ui.widgets.blocks_view import BlocksView

NO_HITS = (
    "Hit rates need a column that says who was searched, and one that says what was found. Choose "
    "them in Set-up."
)
NO_BENCHMARK = (
    "The table cannot say whether a group was stopped too often, since it lacks those who were not "
    "stopped. For that, give each group's share of the population in Set-up."
)


class StopsPage(ResultPage):
    extras = (OUTCOME_TEST, BENCHMARK)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._blocks = BlocksView()
        to_setup = button("Go to Set-up", partial(session.navigate, "setup"), "link")
        self.body.addWidget(scrolling(column(self._blocks, row(to_setup, None), None)), 1)

    def refresh(self) -> None:
        result = self.session.result
        asked = result.stages if result else self.extras
        self.stages = tuple(
            each
            for each in self.extras
            if each in asked and not (result and each.name in result.failures)
        )
        super().refresh()

    def show_result(self, result: Result) -> None:
        def or_else(name: str, text: str) -> list[Block]:
            if error := result.failures.get(name):
                return [Paragraph(failure_text(error), "warning")]
            return [Paragraph(text, "note")]

        hits = [*outcome_test.opening(result), *outcome_test.evidence(result)]
        shares = [*benchmark.opening(result), *benchmark.tables(result)]
        parts = [
            [
                Heading("Who is searched, and what is found"),
                *(hits or or_else(OUTCOME_TEST.name, NO_HITS)),
            ],
            [
                Heading("Who is stopped, against the population"),
                *(shares or or_else(BENCHMARK.name, NO_BENCHMARK)),
            ],
        ]
        order = parts if hits or not shares else parts[::-1]
        self._blocks.show_blocks(block for part in order for block in part)
