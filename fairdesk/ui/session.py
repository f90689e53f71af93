"""The window's state: the data, the plan, and the results that are current for that plan."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from fairdesk.engine.errors import InputError
from fairdesk.engine.progress import Progress
from fairdesk.ui.workers import Job, Workers

if TYPE_CHECKING:
    from fairdesk.engine.conditions import Condition, Group
    from fairdesk.engine.plan import Plan, Role
    from fairdesk.engine.result import Result
    from fairdesk.engine.table import Source, Table
    from fairdesk.ui.loading import Loaded, Origin


@dataclass(frozen=True)
class Focus:
    """What a link asks the next page to show."""

    group: Group = ()
    conditions: tuple[Condition, ...] = ()
    columns: tuple[str, ...] = ()
    # A tab, or a question of Set-up by its part's name.
    part: str = ""


class Session(QObject):
    """`result` holds only outputs that are current for `plan`; a change drops the rest at once.

    After Run, every change recomputes what depends on it, until the analyst cancels.
    """

    # Other data was opened; `table_changed` and `plan_changed` follow.
    opened = Signal()
    # The origin, the plan and the InputError of data that could not be opened. All else stays.
    open_failed = Signal(object, object, object)
    table_changed = Signal()
    plan_changed = Signal()
    # `result`, `problem` or `running` changed.
    result_changed = Signal()
    # A page asks the window to open this origin or, for None, to ask which file.
    open_wanted = Signal(object)
    paste_wanted = Signal()
    navigated = Signal(str, object)
    # A passing remark for the status bar.
    said = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.workers = Workers(self)
        self.undo_stack = QUndoStack(self)
        self.loaded: Loaded | None = None
        self.result: Result | None = None
        # Why the plan cannot be applied to the data.
        self.problem: InputError | None = None
        self.live = False
        # The job for the next file that is opened.
        self.next_job: str | None = None
        # True while Undo puts an earlier plan back.
        self.undoing = False
        self._last_change: _Change | None = None
        self._job: Job | None = None
        self._opening: Job | None = None

    @cached_property
    def plan(self) -> Plan:
        """Blank until data is opened."""
        return _blank_plan()

    @property
    def table(self) -> Table | None:
        """While an edit is being applied, or has failed, this is the table from before it."""
        return self.loaded.auditor.table if self.loaded else None

    @property
    def running(self) -> bool:
        return self._job is not None

    def open(
        self,
        origin: Origin,
        plan: Plan | None = None,
        run: bool = False,
        source: Source | None = None,
    ) -> None:
        """Replace the data. The window's `open` first asks about unsaved work.

        `source` is the data, where it has been read already.
        """
        from fairdesk.ui.loading import load

        start = plan or replace(_blank_plan(), job=self.next_job)

        def failed(error: InputError) -> None:
            self.open_failed.emit(origin, start, error)

        self.workers.cancel(self._opening)
        self._opening = self.workers.submit(
            "Opening the data",
            lambda progress: load(origin, start, progress, source),
            lambda loaded: self._adopt(loaded, run),
            failed,
        )

    def change(self, plan: Plan, label: str, run: bool = False) -> None:
        """Make an undoable change. `label` completes "Undo …"; `run` acts as if Run was pressed."""
        self.live |= run
        if plan != self.plan:
            self._last_change = _Change(self, plan, label)
            self.undo_stack.push(self._last_change)
        elif run:
            self.run()

    def hold(self, source: Source) -> None:
        """Take the same data with a further table, ahead of the change that uses it."""
        if self.loaded:
            self.loaded = replace(self.loaded, source=source)

    def amend(self, plan: Plan) -> None:
        """Add to the last change what followed from it, so that one Undo takes back both."""
        if self._last_change and plan != self.plan:
            self._last_change.after = plan
            self.set_plan(plan)

    def give_role(
        self, names: Sequence[str], role: Role, actual_value: str = "", run: bool = False
    ) -> None:
        plan = self.plan
        for name in names:
            plan = plan.with_role(name, role, actual_value)
        what = names[0] if len(names) == 1 else f"{len(names)} columns"
        self.change(plan, f"change the role of {what}", run)

    def run(self) -> None:
        was_running = self.live and self.running
        self.live = True
        if not was_running:
            self._catch_up()

    def run_and_show(self) -> None:
        """The Run button: go to the answer, unless a choice needs attention first."""
        self.run()
        first = "answer" if self.plan.protected else "rules"
        self.navigate(first if self.plan.is_complete and not self.problem else "setup")

    def request(self, stage: str) -> None:
        """Compute a stage that does not run by default."""
        self.change(self.plan.with_stage(stage), "ask for more", run=True)

    def navigate(self, page: str, focus: Focus | None = None) -> None:
        self.navigated.emit(page, focus)

    def set_plan(self, plan: Plan) -> None:
        """For the undo stack; pages call `change`."""
        before, self.plan = self.plan, plan
        if replace(before, reporting=plan.reporting) == plan:
            self._publish(self.result)
        else:
            self._catch_up()
        self.plan_changed.emit()

    def _adopt(self, loaded: Loaded, run: bool) -> None:
        self._stop()
        self.loaded, self.plan, self.result, self.problem = loaded, loaded.plan, None, None
        self.live = run or loaded.had_results
        self._last_change = None
        self.undo_stack.clear()
        self.opened.emit()
        self.table_changed.emit()
        self.plan_changed.emit()
        self._catch_up()

    def _catch_up(self) -> None:
        """Start whichever step comes next between the data as loaded and the plan's results."""
        self._stop()
        self.problem = None
        loaded, plan, result = self.loaded, self.plan, None
        if loaded and not loaded.is_read_as(plan):
            from fairdesk.ui.loading import reload

            self._start("Reading the data", lambda p: reload(loaded, plan, p), self._retable)
        elif loaded and plan.is_complete:
            result = self._audit(loaded, plan)
        self._publish(result)

    def _audit(self, loaded: Loaded, plan: Plan) -> Result | None:
        auditor = loaded.auditor
        try:
            known = auditor.recall(plan)
        except InputError as error:
            self.problem = error
            return None
        if self.live and not (known and known.is_complete):

            def run(progress: Progress) -> Result:
                return auditor.run(plan, progress, self.workers.relay(progress, self._publish))

            self._start("Auditing", run, self._conclude)
        elif known is None:
            self._start("Checking the choices", lambda p: auditor.prepare(plan, p), self._publish)
        return known

    def _start(
        self, label: str, work: Callable[[Progress], Any], on_done: Callable[[Any], None]
    ) -> None:
        def done(value: Any) -> None:
            self._job = None
            on_done(value)

        self._job = self.workers.submit(label, work, done, self._refuse, self._halt)

    def _stop(self) -> None:
        self.workers.cancel(self._job)
        self._job = None

    def _retable(self, loaded: Loaded) -> None:
        self.loaded = loaded
        self._catch_up()
        self.table_changed.emit()

    def _publish(self, result: Result | None) -> None:
        self.result = result and replace(result, plan=self.plan)
        self.result_changed.emit()

    def _conclude(self, result: Result) -> None:
        self._publish(result)
        faults = [e for e in result.failures.values() if not isinstance(e, InputError)]
        if faults:
            self.workers.crashed.emit(faults[0])

    def _refuse(self, error: InputError) -> None:
        self._job, self.problem = None, error
        self._publish(None)

    def _halt(self) -> None:
        self._job, self.live = None, False
        self.result_changed.emit()


def _blank_plan() -> Plan:
    # Imported late, as the first window need not wait for it.
    from fairdesk.engine.plan import Plan
    from fairdesk.engine.plan.reporting import APPENDIX, Reporting

    # In the window, the report starts as the brief even where no job was picked.
    return Plan(reporting=Reporting().with_section(APPENDIX, False))


class _Change(QUndoCommand):
    def __init__(self, session: Session, plan: Plan, label: str) -> None:
        super().__init__(label.replace("&", "&&"))
        self._session, self._before, self.after = session, session.plan, plan

    def redo(self) -> None:
        self._session.set_plan(self.after)

    def undo(self) -> None:
        self._session.undoing = True
        try:
            self._session.set_plan(self._before)
        finally:
            self._session.undoing = False
