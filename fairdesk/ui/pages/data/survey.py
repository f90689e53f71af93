"""What the page shows that takes a pass over the rows. Runs in a worker."""

from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Ints
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Compute
from fairdesk.engine.plan.questions import Question
from fairdesk.engine.progress import Progress
from fairdesk.engine.study import Ledger
from fairdesk.engine.study.selection import as_in_table, select
from fairdesk.engine.table import Table, offers
from fairdesk.engine.table.pay import full_time_edit
from fairdesk.engine.table.summary import Summary, summarise


@dataclass(frozen=True, eq=False)
class Survey:
    table: Table
    summaries: tuple[Summary, ...]
    offers: tuple[Question, ...]
    # Pay at full-time equivalent, where the table has what it takes.
    full_time: Compute | None
    # The rows that pass the filter.
    rows: Ints
    ledger: Ledger | InputError


def survey(table: Table, plan: Plan, earlier: Survey | None, progress: Progress) -> Survey:
    if earlier and earlier.table is table:
        summaries, offered = earlier.summaries, earlier.offers
    else:
        found = []
        for column in table.columns:
            progress.check()
            found.append(summarise(column))
        summaries, offered = tuple(found), tuple(offers(table))
    rows = np.arange(table.rows)
    ledger: Ledger | InputError
    try:
        rows = rows[table.mask(as_in_table(table, condition) for condition in plan.where)]
        progress.check()
        ledger = select(table, plan)[2]
    except InputError as error:
        ledger = error
    return Survey(table, summaries, offered, full_time_edit(table, plan.decision), rows, ledger)
