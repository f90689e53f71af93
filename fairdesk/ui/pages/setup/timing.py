"""What came after the decision, what copies a group, and what is fixed from birth."""

from functools import partial

from fairdesk.engine.plan import Plan, Role
from fairdesk.engine.table import Table
from fairdesk.engine.table.fixed import fixed_columns
from fairdesk.engine.wording import quoted
from fairdesk.jobs import job_named
from fairdesk.ui.pages.setup.actual import Actual
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part, prompt, tell
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Banner, column, label, row
from fairdesk.ui.widgets.check_list import CheckList

MOST_NAMED = 4
_KINDS: dict[Role, tuple[str, str]] = {
    "later": ("Set after the decision", "may have been set after the decision"),
    "copy": ("Says the same as a protected column", "may copy a protected column"),
}


class Timing(Part):
    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__(session, guide)
        self._lists = {
            role: CheckList(title, partial(self._choose, role), "none")
            for role, (title, _) in _KINDS.items()
        }
        self._notes = {role: label(tone="note") for role in _KINDS}
        self._doubts = {role: Banner(tone="caution") for role in _KINDS}
        self._fixed = CheckList("Fixed from birth", self._choose_fixed, "none")
        self._why_fixed = label(tone="note")
        self._actual = Actual(session, guide)
        lines = column()
        for role, (title, _) in _KINDS.items():
            lines.addLayout(row(prompt(title), self._lists[role], None))
            self._notes[role].setIndent(2 * self.fontMetrics().height())
            lines.addWidget(self._notes[role])
            lines.addWidget(self._doubts[role])
        fixed = row(prompt("Fixed from birth"), self._fixed)
        fixed.addWidget(self._why_fixed, 1)
        lines.addLayout(fixed)
        lines.addWidget(self._actual)
        self.setLayout(lines)

    def follow(self, table: Table, plan: Plan) -> None:
        free = [name for name in table.names if name not in (plan.decision, *plan.protected)]
        for role, (_, doubt) in _KINDS.items():
            chosen, reasons = _holders(plan, role), self._reasons(role)
            self._lists[role].offer(free, chosen)
            tell(self._notes[role], _with_reasons(chosen, reasons, plan))
            self._doubts[role].show_text("")
            if used := [n for n in reasons if plan.role(n) in (None, "justified") and n in free]:
                text = f"{quoted(used, MOST_NAMED)} {doubt}"
                text += f": {reasons[used[0]]}." if len(used) == 1 else "."
                mend = partial(self._choose, role, (*chosen, *used))
                self._doubts[role].show_text(text, [("Set aside", mend)])
        fixed = fixed_columns(table, plan)
        self._fixed.offer((name for name in table.names if name != plan.decision), list(fixed))
        why = "These stay in use, but nothing in the table can be their cause."
        self._why_fixed.setText(f"Recognised by their names and values. {why}" if fixed else why)
        asks = job_named(plan.job).asks
        self._actual.setVisible(not any(ask.part.startswith("actual.") for ask in asks))
        self._actual.follow(table, plan)

    def _reasons(self, role: Role) -> dict[str, str]:
        columns = self.guide.found.columns
        return columns.later if role == "later" else columns.copies

    def _choose(self, role: Role, names: tuple[str, ...]) -> None:
        plan = self.session.plan
        for name in (*_holders(plan, role), *names):
            # A guess that is turned down must not come back.
            other: Role | None = "unreviewed" if name in self._reasons(role) else None
            plan = plan.with_role(name, role if name in names else other)
        self.session.change(plan, "say which columns cannot explain the decision")

    def _choose_fixed(self, names: tuple[str, ...]) -> None:
        plan, table = self.session.plan, self.session.table
        before = fixed_columns(table, plan) if table else {}
        for name in set(names).symmetric_difference(before):
            plan = plan.with_fixed(name, name in names)
        self.session.change(plan, "say what is fixed from birth")


def _holders(plan: Plan, role: Role) -> tuple[str, ...]:
    return plan.later if role == "later" else plan.copies


def _with_reasons(names: tuple[str, ...], reasons: dict[str, str], plan: Plan) -> str:
    chosen = "usual for this kind of file, or you said so" if plan.layout else "you said so"
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(reasons.get(name, chosen), []).append(name)
    return "\n".join(f"{quoted(each, MOST_NAMED - 1)}: {why}." for why, each in alike.items())
