"""For a known layout: what was recognised, which of its decisions is audited, and its filters."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QGridLayout, QRadioButton

from fairdesk.engine.conditions import Condition
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.study.selection import select
from fairdesk.engine.table import Table
from fairdesk.jobs.layouts import Layout, columns_like, filters_of, layout_of, with_decision
from fairdesk.jobs.layouts.model import Decision
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part, tell
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import button, caption, clear, column, label, row
from fairdesk.ui.workers import Job

Filter = tuple[Condition, ...]
_COUNTED = ("edits", "where", "decision", "favourable", "leave_out", "count", "weight")


class KnownFile(Part):
    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__(session, guide)
        self._about, self._lacks = label(), label(tone="strong")
        self._decisions: dict[Decision, QRadioButton] = {}
        self._filters: dict[str, tuple[Filter, QCheckBox]] = {}
        self._group = QButtonGroup(self)
        self._left, self._right = column(spacing=3), column(spacing=3)
        self._table: Table | None = None
        self._counted: object = None
        self._work: Job | None = None
        choices = QGridLayout()
        self._keep = label("Keep only", "strong")
        sides = (label("Audit", "strong"), self._left), (self._keep, self._right)
        for place, (title, own) in enumerate(sides):
            choices.addLayout(column(title, own, None, spacing=3), 0, place)
            choices.setColumnStretch(place, 1)
        data = partial(session.navigate, "data", Focus())
        codes = button("See how the codes were labelled, or filter by another column", data, "link")
        self.setLayout(column(self._about, self._lacks, choices, row(codes, None)))

    def follow(self, table: Table, plan: Plan) -> None:
        layout = layout_of(table)
        if table is not self._table:
            self._table = table
            self._offer(table, layout)
        # With none of them audited, no button is checked.
        self._group.setExclusive(False)
        for decision, radio in self._decisions.items():
            radio.setChecked(plan.decision in columns_like(table, decision.column))
        self._group.setExclusive(True)
        for conditions, box in self._filters.values():
            box.setChecked(set(conditions) <= set(plan.where))
        if (asked := (table, plan.narrowed(_COUNTED))) != self._counted:
            self._counted = asked
            filters = {title: each for title, (each, _) in self._filters.items()}
            self.session.workers.cancel(self._work)
            self._work = self.session.workers.submit(
                "",
                lambda _: {title: _left(*asked, each) for title, each in filters.items()},
                self._show_counts,
            )

    def _offer(self, table: Table, layout: Layout | None) -> None:
        clear(self._left)
        clear(self._right)
        self._decisions, self._filters = {}, {}
        if layout is None:
            return
        self._about.setText(
            f"This is {layout.title}, so the questions below are answered in the usual way, and "
            f"you can change any of them. {layout.about}"
        )
        tell(self._lacks, layout.lacks.short if layout.lacks else "")
        for decision in layout.decisions:
            if any(table.column(n).missing_code for n in columns_like(table, decision.column)):
                radio = self._decisions[decision] = QRadioButton(caption(decision.title))
                radio.clicked.connect(partial(self._audit, layout, decision))
                self._group.addButton(radio)
                self._left.addLayout(row(radio, None))
        for title, conditions in filters_of(table, layout).items():
            box = QCheckBox(caption(title))
            box.setAccessibleName(title)
            box.clicked.connect(partial(self._switch, conditions))
            self._filters[title] = conditions, box
            self._right.addLayout(row(box, None))
        self._keep.setVisible(bool(self._filters))

    def _show_counts(self, counts: dict[str, int]) -> None:
        for title, (_, box) in self._filters.items():
            if (left := counts.get(title)) is not None:
                box.setText(caption(f"{title}: leaves {left:,} {'row' if left == 1 else 'rows'}"))
                box.setAccessibleDescription(box.text())
                box.setEnabled(bool(left) or box.isChecked())

    def _audit(self, layout: Layout, decision: Decision) -> None:
        table, plan = self.session.table, self.session.plan
        if table and plan.decision not in columns_like(table, decision.column):
            chosen = with_decision(table, plan, layout, decision)
            self.session.change(chosen, "choose what is audited")

    def _switch(self, conditions: Filter) -> None:
        plan = self.session.plan
        ticked = not set(conditions) <= set(plan.where)
        where = tuple(each for each in plan.where if each not in conditions) + conditions * ticked
        self.session.change(replace(plan, where=where), "change the filter")


def _left(table: Table, plan: Plan, conditions: Filter) -> int:
    """The rows that would be audited, together with the filters that are on."""
    try:
        return select(table, replace(plan, where=(*plan.where, *conditions)))[2].used
    except InputError:
        return 0
