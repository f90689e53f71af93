"""The way to the dialog from another page, with a line on each table that is in use."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from fairdesk.engine.table.adding.assembly import additions_in
from fairdesk.report.sections.rule_measures import background_text
from fairdesk.ui.pages.data.account import remove_edit
from fairdesk.ui.pages.data.adding.dialog import add_table
from fairdesk.ui.pages.data.adding.offer import Kind
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Banner, button, clear, column, row

_FOR_GROUPS = "Sex or race in another file? Add a file…"
_FOR_SHARES = "Use group shares from a second table, such as a census…"


class AddedTables(QWidget):
    def __init__(self, session: Session, kind: Kind | None = None) -> None:
        """With `kind`, it is about group shares alone."""
        super().__init__()
        self._session, self._kind = session, kind
        self._shown: object = None
        self._lines = column(spacing=4)
        text = _FOR_SHARES if kind else _FOR_GROUPS
        self._add = button(text, lambda: add_table(self, session, kind), "link")
        self.setLayout(column(row(self._add, None), self._lines, spacing=4))
        session.plan_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        plan = self._session.plan
        added = () if self._kind else additions_in(plan.edits)
        if (added, plan.background) == self._shown:
            return
        self._shown = added, plan.background
        clear(self._lines)
        lines: list[tuple[str, str, Callable[[], None]]] = [
            (
                e.describe(),
                e.file.name,
                partial(remove_edit, self._session, e, f"remove {e.file.name}"),
            )
            for e in added
        ]
        if plan.background:
            lines.append(
                (background_text(plan.background), plan.background.source, self._drop_shares)
            )
        for text, name, remove in lines:
            self._lines.addWidget(Banner(text, actions=[(f"Remove {name}", remove)]))
        if not self._kind:
            self._add.setText("Add another file…" if lines else _FOR_GROUPS)

    def _drop_shares(self) -> None:
        self._session.change(self._session.plan.with_background(None), "remove the group shares")
