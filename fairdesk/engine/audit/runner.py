"""Runs a plan's stages on a table, side by side where it can, and never the same work twice."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import Any

from fairdesk.engine.audit.catalogue import setting_named, stages_for
from fairdesk.engine.errors import Cancelled
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.engine.stage import Finished, Inputs, Stage
from fairdesk.engine.study import Study, prepare, serves
from fairdesk.engine.study.choices import check_choices
from fairdesk.engine.table.model import Table
from fairdesk.engine.thread_limits import one_blas_thread

# Enough for undo to find a few earlier states of every stage.
REMEMBERED_OUTPUTS = 64
# Each running stage holds working arrays of its own, so more threads would cost memory.
MOST_THREADS = 2

Memory = OrderedDict[tuple[Any, ...], Finished]


class Auditor:
    """Audits one table. Its methods may be called from any thread."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._lock = threading.Lock()
        self._known: tuple[Study, Memory] | None = None

    def recall(self, plan: Plan) -> Result | None:
        """What is already known for this plan, at once; None if its study is yet to be prepared."""
        known = self._known
        if known is None or not serves(known[0], plan):
            return None
        return self._recall(plan, *self._study_for(plan, Progress(), known))

    def prepare(self, plan: Plan, progress: Progress) -> Result:
        """Check the plan and build its study, without running any stage."""
        return self._recall(plan, *self._study_for(plan, progress))

    def remember(self, plan: Plan, finished: Mapping[str, Finished], progress: Progress) -> None:
        """Take outputs that were computed for this plan earlier, as a project stores them."""
        _, memory = self._study_for(plan, progress)
        for stage in stages_for(plan):
            if stage.name in finished:
                self._store(memory, stage.key(plan), finished[stage.name])

    def run(
        self,
        plan: Plan,
        progress: Progress | None = None,
        on_stage: Callable[[Result], None] = lambda result: None,
    ) -> Result:
        """Run what is missing. A stage that fails is listed in the result and spares the rest."""
        progress = progress or Progress()
        study, memory = self._study_for(plan, progress.part(0, 0, "Preparing the data"))
        result = self._recall(plan, study, memory)
        on_stage(result)
        waiting = [stage for stage in result.stages if stage.name not in result.finished]
        waiting = _in_working_order(waiting)
        meter = _Meter(progress, len(waiting))
        running: dict[Future[Finished], Stage[Any]] = {}
        threads = min(MOST_THREADS, os.cpu_count() or 1)
        with one_blas_thread(), ThreadPoolExecutor(threads, "stage") as pool:
            try:
                while waiting or running:
                    ready = [stage for stage in waiting if _is_ready(stage, result)]
                    if any(stage.urgent for stage in (*ready, *running.values())):
                        ready = [stage for stage in ready if stage.urgent]
                    for stage in ready[: threads - len(running)]:
                        waiting.remove(stage)
                        running[pool.submit(_run_stage, stage, result, meter)] = stage
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        result = self._record(result, memory, running.pop(future), future)
                        on_stage(result)
            except BaseException:
                progress.cancel()
                raise
        return result

    def _record(
        self, result: Result, memory: Memory, stage: Stage[Any], future: Future[Finished]
    ) -> Result:
        try:
            finished = future.result()
        except Cancelled:
            raise
        except Exception as error:
            return replace(result, failures={**result.failures, stage.name: error})
        self._store(memory, stage.key(result.plan), finished)
        return replace(result, finished={**result.finished, stage.name: finished})

    def _study_for(
        self, plan: Plan, progress: Progress, known: tuple[Study, Memory] | None = None
    ) -> tuple[Study, Memory]:
        check_choices(self.table, plan)
        _check_settings(self.table, plan)
        known = known or self._known
        if known is None or not serves(known[0], plan):
            known = (prepare(self.table, plan, progress), OrderedDict())
            # Most sentences ask this, and the window's thread must not be the first to.
            _ = known[0].bad_is_rarer
            progress.check()
            self._known = known
        for grouping in known[0].groupings:
            grouping.reference(plan)
        return known

    def _recall(self, plan: Plan, study: Study, memory: Memory) -> Result:
        stages = tuple(stages_for(plan))
        keys = {stage.name: stage.key(plan) for stage in stages}
        with self._lock:
            finished = {name: memory[key] for name, key in keys.items() if key in memory}
            for name in finished:
                memory.move_to_end(keys[name])
        return Result(study, plan, stages, finished)

    def _store(self, memory: Memory, key: tuple[Any, ...], finished: Finished) -> None:
        with self._lock:
            memory[key] = finished
            while len(memory) > REMEMBERED_OUTPUTS:
                memory.popitem(last=False)


def _check_settings(table: Table, plan: Plan) -> None:
    stages_for(plan)
    for name, given in plan.settings:
        setting = setting_named(name)
        value = setting.parse(given)
        if setting.kind in ("column", "columns"):
            for column in value if isinstance(value, tuple) else (str(value),):
                table.column(column)


def _in_working_order(stages: list[Stage[Any]]) -> list[Stage[Any]]:
    """What takes no time, then the longest chains of stages, so that no core ends up idle."""

    def chain(stage: Stage[Any]) -> int:
        return stage.effort + max((chain(s) for s in stages if stage in s.needs), default=0)

    return sorted(stages, key=lambda stage: (stage.effort > 0, -chain(stage)))


def _is_ready(stage: Stage[Any], result: Result) -> bool:
    return all(need.name in result.finished or need.name in result.failures for need in stage.needs)


def _run_stage(stage: Stage[Any], result: Result, meter: "_Meter") -> Finished:
    for need in stage.needs:
        if need.name in result.failures:
            raise result.failures[need.name]
    earlier = {need.name: result[need] for need in stage.needs}
    inputs = Inputs(result.study, stage.view(result.plan), meter.handle(stage), earlier)
    inputs.progress.step(0)
    try:
        output = stage.run(inputs)
    finally:
        inputs.progress.step(1)
    return Finished(output, tuple(inputs.notices))


class _Meter:
    """Adds the running stages' progress into one figure, labelled with their titles."""

    def __init__(self, progress: Progress, stages: int) -> None:
        self._progress = progress
        self._stages = stages
        self._done: dict[Stage[Any], float] = {}
        self._lock = threading.Lock()

    def handle(self, stage: Stage[Any]) -> Progress:
        def report(_: str, fraction: float) -> None:
            with self._lock:
                self._done[stage] = fraction
                titles = [each.title for each, done in self._done.items() if done < 1]
                overall = sum(self._done.values()) / self._stages
                self._progress.part(0, 1, " · ".join(titles) or stage.title).step(overall)

        return self._progress.reporting_to(report)
