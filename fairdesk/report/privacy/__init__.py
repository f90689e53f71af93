"""Takes out of a report whatever speaks of a single person or of very few."""

from collections.abc import Sequence
from itertools import groupby

from fairdesk.engine.conditions import Group
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Table
from fairdesk.report.privacy.censor import Censor
from fairdesk.report.privacy.groups import hidden_groups
from fairdesk.report.privacy.naming import Namer
from fairdesk.report.privacy.pieces import passages
from fairdesk.report.privacy.untyped import Reader


def withhold(
    parts: Sequence[Sequence[Block]], result: Result, progress: Progress
) -> tuple[list[tuple[Block, ...]], list[Group]]:
    """Each part as it may be handed over, and the whole groups that cover for small ones."""
    study, reporting = result.study, result.plan.reporting
    namer, reader, smallest = Namer(study), Reader(study), reporting.smallest_cell
    if not reporting.individuals:
        parts = [[b for b in part if not (isinstance(b, Table) and b.personal)] for part in parts]
    read, named, quoted = [], set[Group](), set[Group]()
    for part in parts:
        progress.check()
        read.append(list(passages(part, namer, reader)))
        for piece in (piece for passage in read[-1] for piece in passage):
            named |= piece.groups(namer)
            quoted |= piece.quoted(namer)
    hidden = hidden_groups(study, named, quoted, smallest, progress) if smallest > 1 else []
    scale = float(study.counts @ abs(study.outcome.y)) / study.people
    censor = Censor(hidden, reporting, progress, scale if study.outcome.numeric else 0)
    public = [(block for passage in part for block in censor.passage(passage)) for part in read]
    covers = [each.group for each in hidden if each.covers_in_full(smallest)]
    # One notice is enough for a run of withheld sentences.
    return [tuple(block for block, _ in groupby(part)) for part in public], covers
