"""What a job's own methods say at the top of the answer. A new one joins `OPENINGS`."""

from collections.abc import Callable

from fairdesk.engine.result import Result
from fairdesk.report.sections.answer import selection, stops
from fairdesk.report.sections.answer.mistakes import mistakes
from fairdesk.report.sections.answer.passage import Passage

# Each gives a few sentences, or None where it has nothing to say. The window, page one of every
# report and the command line all show them in this order, and the first `quote` leads the answer.
OPENINGS: tuple[Callable[[Result], Passage | None], ...] = (
    stops.searches,
    stops.against_population,
    mistakes,
    selection.by_step,
    selection.within_pools,
)
