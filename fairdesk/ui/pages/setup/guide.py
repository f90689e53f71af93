"""Keeps the guesses current as the analyst answers, without making the window wait for them."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.reporting import Reporting
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import Table
from fairdesk.jobs.applying import Guesses, guess, set_up, with_column_guesses, with_job
from fairdesk.ui.session import Session
from fairdesk.ui.workers import Job

Fill = Callable[[Table, Plan], Plan]
_OUTCOME = ("decision", "favourable", "better", "leave_out")
_BASIS = (*_OUTCOME, "protected", "bands")


class Guide(QObject):
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.found = Guesses()
        self._session = session
        self._asked: object = None
        self._work: Job | None = None
        # The guesses still to be written in.
        self._fills: list[Fill] = []
        # The plan while it holds nothing but guesses.
        self._untouched: Plan | None = None
        session.opened.connect(self._start_afresh)
        session.plan_changed.connect(self._follow)
        session.table_changed.connect(self._follow)
        self._start_afresh()
        self._follow()

    def choose(self, plan: Plan, label: str, fill: Fill = with_column_guesses) -> None:
        """Make a change on which guesses depend. Undo takes it back together with them."""
        session = self._session
        if plan == session.plan:
            return
        if plan.job:
            plan = self._without_stale(plan)
            self._fills.append(fill)
        session.change(plan, label)

    def choose_job(self, name: str) -> None:
        """The analyst's own answers stay. If there are none yet, every guess is made anew."""
        plan, loaded = self._session.plan, self._session.loaded
        if loaded is None or name == plan.job:
            return
        afresh = plan == self._untouched
        plan = with_job(Plan(plan.reading, plan.edits) if afresh else plan, name)

        def fill(table: Table, chosen: Plan) -> Plan:
            filled = set_up(loaded.source, table, chosen, Progress(), from_nothing=True)[1]
            self._untouched = filled if afresh and chosen == plan else None
            return filled

        self.choose(plan, "change the job", fill)

    def _without_stale(self, plan: Plan) -> Plan:
        if plan.layout:
            # These are facts about the file, which no other answer changes.
            return plan
        before, columns = self._session.plan, self.found.columns
        stale = set(columns.copies if plan.protected != before.protected else ())
        stale |= set(columns.later if plan.narrowed(_OUTCOME) != before.narrowed(_OUTCOME) else ())
        for name in stale.intersection((*plan.later, *plan.copies)):
            plan = plan.with_role(name, None)
        return plan

    def _start_afresh(self) -> None:
        loaded = self._session.loaded
        self.found, self._fills, self._asked = Guesses(), [], None
        self._plan = self._session.plan
        self._untouched = loaded.plan if loaded and loaded.guessed else None

    def _follow(self) -> None:
        session, plan, loaded = self._session, self._session.plan, self._session.loaded
        before, self._plan = self._plan, plan
        if session.undoing:
            self._fills = []
        elif plan.job and not self._fills and plan.narrowed(_BASIS) != before.narrowed(_BASIS):
            # Another page can change these too.
            self._fills = [with_column_guesses]
        if loaded is None or not loaded.is_read_as(plan):
            self._cancel()
            return
        table, fills = loaded.auditor.table, tuple(self._fills)
        asked = (table, plan if fills else _bearing_on_guesses(plan), fills)
        if asked == self._asked:
            return
        self._cancel()
        self._asked = asked

        def work(progress: Progress) -> Plan | Guesses:
            filled = plan
            for fill in fills:
                filled = fill(table, filled)
            return filled if fills else guess(table, plan)

        self._work = session.workers.submit("", work, self._take)

    def _cancel(self) -> None:
        self._session.workers.cancel(self._work)
        self._asked = None

    def _take(self, outcome: Plan | Guesses) -> None:
        if isinstance(outcome, Guesses):
            self.found = outcome
            self.changed.emit()
        else:
            self._fills, self._plan = [], outcome
            self._session.amend(outcome)
            self._follow()


def _bearing_on_guesses(plan: Plan) -> Plan:
    plan = replace(plan, justified=(), suspect=(), ignore=(), keep=(), later=(), copies=())
    return replace(plan, reference=(), settings=(), fixed=(), reporting=Reporting())
