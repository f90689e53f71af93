"""The analyst's own table, obscured."""

import numpy as np

from fairdesk.engine.arrays import Ints, sorted_with_order
from fairdesk.engine.methods.proxies.obscurer import MOST_PARCELS, Obscurer, obscured_names
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.settings import Setting
from fairdesk.engine.stats.resampling import generator
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column

LEVEL = Setting[float](
    "obscuring.level",
    "number",
    1.0,
    "Obscuring level of the saved table",
    "From 0 to 1: the share of the moves that are made in the table that you save.",
    low=0,
    high=1,
    advanced=False,
)


def obscured_table(study: Study, plan: Plan, progress: Progress) -> list[Column]:
    """The audited rows in the file's order, with the ordinary columns obscured.

    Every other column stays as it is, so that the result can be audited in its turn. A row with a
    count becomes several where its people no longer agree.
    """
    obscurer = Obscurer(study, obscured_names(study, plan), study.ordinary)
    obscured = obscurer.rows(
        LEVEL.of(plan), progress.part(0, 0.9), most_parcels=max(MOST_PARCELS, study.ledger.used)
    )
    # Rows that the study merged are alike, so a lot says which of them takes which new values.
    rows = generator("obscured table").permutation(np.flatnonzero(study.row_of >= 0))
    progress.check()
    rows = rows[sorted_with_order(study.row_of[rows], len(study.counts))[0]]
    progress.check()
    # Both list the same people by merged row. A piece ends wherever a row of either does.
    row_ends, obscured_ends = np.cumsum(study.table_counts()[rows]), np.cumsum(obscured.weights)
    progress.check()
    ends = np.sort(np.concatenate([row_ends, obscured_ends]), kind="stable")
    ends = ends[np.diff(ends, prepend=0) > 0]
    progress.check()
    sources = rows[np.searchsorted(row_ends, ends)]
    progress.check()
    order, sources = sorted_with_order(sources, study.table.rows)
    progress.check()
    pieces = np.searchsorted(obscured_ends, ends)[order]

    def taken(column: Column, places: Ints) -> Column:
        progress.check()
        return column.at(places)

    changed = {each.name: taken(each, pieces) for each in obscured.columns}
    if (count := study.basis.count) is not None:
        changed[count] = Column.of_numbers(count, np.diff(ends, prepend=0)[order].astype(float))
    progress.step(1)
    return [changed.get(column.name) or taken(column, sources) for column in study.table.columns]
