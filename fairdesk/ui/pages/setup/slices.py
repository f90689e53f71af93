"""The pools within which people compete, and the columns to break the answer down by."""

from fairdesk.engine.plan import Plan
from fairdesk.engine.table import Table
from fairdesk.jobs import job_named
from fairdesk.jobs.likely import likely_slices
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part, prompt
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import column, label, row
from fairdesk.ui.widgets.slice_choices import ByChoice, PoolChoice

_SUGGESTED = "Suggested by name. "


class Slices(Part):
    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__(session, guide)
        self._why_pools, self._why_by = label(tone="note"), label(tone="note")
        self._likely: tuple[object, tuple[tuple[str, ...], ...]] = (None, ())
        pools = row(prompt("People compete within each"), PoolChoice(session, run=False))
        by = row(prompt("Break the answer down by"), ByChoice(session, run=False))
        pools.addWidget(self._why_pools, 1)
        by.addWidget(self._why_by, 1)
        self.setLayout(column(pools, by))

    def follow(self, table: Table, plan: Plan) -> None:
        if self._likely[0] != (table, plan.job):
            found = likely_slices(table, Plan(), job_named(plan.job))
            self._likely = ((table, plan.job), found)
        pools, by = self._likely[1]
        self._why_pools.setText(
            _SUGGESTED * bool(pools and pools == plan.pools)
            + "Such as a requisition or a unit. Each person is compared with their own rivals."
        )
        self._why_by.setText(
            _SUGGESTED * bool(by and by == plan.by)
            + "Such as the job, the manager or the place. A date gives a trend."
        )
