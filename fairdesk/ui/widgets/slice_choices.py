"""Lists of columns that set the plan's pools and breakdowns, wherever they are shown."""

from dataclasses import replace

from fairdesk.ui.session import Session
from fairdesk.ui.widgets.check_list import CheckList


class _Columns(CheckList):
    field, title, change, empty = "", "", "", ""

    def __init__(self, session: Session, run: bool = True) -> None:
        super().__init__(self.title, self._choose, self.empty)
        self._session, self._run = session, run
        session.plan_changed.connect(self._follow)
        session.table_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        table, plan = self._session.table, self._session.plan
        unfit = (plan.decision, plan.count, plan.weight)
        names = [name for name in (table.names if table else ()) if name not in unfit]
        chosen = getattr(plan, self.field)
        self.offer(dict.fromkeys([*names, *chosen]), chosen)

    def _choose(self, names: tuple[str, ...]) -> None:
        plan = replace(self._session.plan, **{self.field: names})  # type: ignore[arg-type]
        self._session.change(plan, self.change, self._run)


class PoolChoice(_Columns):
    field, title, change = "pools", "People compete within", "change the pools"
    empty = "nothing: all are in one pool"


class ByChoice(_Columns):
    field, title, change = "by", "Break the answer down by", "change the breakdown"
    empty = "choose…"
