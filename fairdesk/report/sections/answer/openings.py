"""What a job's own methods say at the top of the answer. A new one joins `OPENINGS`."""

from collections.abc import Callable

from fairdesk.engine.methods.rates import RATES
from fairdesk.engine.result import Result
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.answer import selection
from fairdesk.report.sections.answer.passage import Link, Passage
from fairdesk.report.sections.rates import errors


def _mistakes(result: Result) -> Passage | None:
    rates = result.get(RATES)
    wronged = errors.leading([e for e in rates.errors if errors.stands_out(e)] if rates else [])
    if rates is None or wronged is None:
        return None
    lead = errors.headline(wronged, rates.errors, Vocabulary.of(result))
    return Passage([lead], [Link("See the mistakes, group by group", "rates", wronged.group)])


# Each gives a few sentences and at most one chart, or None where it has nothing to say. The window,
# page one of every report and the command line all show them, in this order.
OPENINGS: tuple[Callable[[Result], Passage | None], ...] = (
    selection.by_step,
    selection.within_pools,
    selection.broken_down,
    _mistakes,
)
