"""The ledger of rows, and the list of the analyst's changes."""

from functools import partial

from PySide6.QtWidgets import QWidget

from fairdesk.engine.audit.editing import without_edit
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Edit
from fairdesk.engine.study import Ledger
from fairdesk.report.words import counted
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import button, clear, column, label, row


def ledger_text(ledger: Ledger | InputError) -> str:
    if isinstance(ledger, InputError):
        return str(ledger)
    people = f", which stand for {counted(ledger.people)}" if ledger.people != ledger.used else ""
    lines = [
        f"{counted(ledger.read, 'row', 'rows')} read, {ledger.used:,} used{people}, "
        f"{ledger.read - ledger.used:,} left out."
    ]
    for entry in ledger.left_out:
        groups = "; ".join(f"{g[0][0]} {g[0][1]}: {count:,}" for g, count in entry.by_group)
        lines.append(
            f"• {entry.count:,} left out: {entry.reason}" + (f" ({groups})." if groups else ".")
        )
    return "\n".join(lines)


class Changes(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._layout = column(spacing=4)
        self._shown: tuple[Edit, ...] | None = None
        self.setLayout(self._layout)

    def show_plan(self, plan: Plan) -> None:
        if plan.edits == self._shown:
            return
        self._shown = plan.edits
        clear(self._layout)
        note = (
            "Changes are kept with the audit and listed in its report. The file itself is "
            "never changed."
        )
        if plan.layout:
            note = f"The first of these were made for you, since this is {plan.layout}. {note}"
        self._layout.addWidget(label(note if plan.edits else f"None so far. {note}", "note"))
        for edit in plan.edits:
            remove = button("Remove", partial(remove_edit, self._session, edit), "link")
            remove.setAccessibleName(f"Remove: {edit.describe()}")
            line = row(remove, label(edit.describe()))
            line.setStretch(1, 1)
            self._layout.addLayout(line)
        self._layout.addStretch(1)


def remove_edit(session: Session, edit: Edit, label: str = "remove a change") -> None:
    brought = session.table.brought if session.table else None
    session.change(without_edit(session.plan, edit, brought), label)
