"""What the outcome test and the benchmark say at the top of the answer."""

from fairdesk.engine.result import Result
from fairdesk.report.blocks import Paragraph
from fairdesk.report.sections import benchmark, outcome_test
from fairdesk.report.sections.answer.passage import Link, Passage

ONLY_THE_STOPPED = (
    "This is about what happened after a stop. It does not say whether any group was stopped too "
    "often, which needs its share of the population."
)


def searches(result: Result) -> Passage | None:
    if not (blocks := outcome_test.opening(result)):
        return None
    if result.plan.job == "stops" and not result.plan.has_benchmark:
        blocks.append(Paragraph(ONLY_THE_STOPPED, "note"))
    return Passage(blocks, _link(result, "See the search and hit rates"))


def against_population(result: Result) -> Passage | None:
    if not benchmark.is_asked(result):
        return None
    blocks = benchmark.opening(result, charted=not outcome_test.tests_in(result))
    return Passage(blocks, _link(result, "See the counts")) if blocks else None


def _link(result: Result, caption: str) -> list[Link]:
    return [Link(caption, "stops")] if result.plan.job == "stops" else []
