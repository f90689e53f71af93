"""Runs slow work off the GUI thread, and brings its outcome back."""

import gc
import itertools
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from fairdesk.engine.errors import Cancelled, InputError
from fairdesk.engine.progress import Progress

T = TypeVar("T")
# In seconds. The GUI thread is busy when its pulse is late; past the last figure, it is waiting.
_PULSE, _LATE, _LONGEST_GIVEN_WAY = 0.01, 0.025, 0.5


class _Stop(threading.Event):
    """A job's signal to stop. Whoever asks for it also gives way to a busy GUI thread.

    That thread lets go of Python's lock at most calls to Qt, and beside two workers would spend
    most of its time waiting to get it back.
    """

    pulse = 0.0

    def is_set(self) -> bool:
        while _LATE < time.monotonic() - self.pulse < _LONGEST_GIVEN_WAY and not self.wait(_PULSE):
            pass
        return super().is_set()


@dataclass(eq=False)
class Job:
    number: int
    # What the status bar shows. A job without one is housekeeping, which Cancel leaves alone.
    label: str
    progress: Progress
    on_done: Callable[[Any], None]
    on_problem: Callable[[InputError], None] | None
    on_cancel: Callable[[], None] | None
    fraction: float = 0.0


class Workers(QObject):
    """Callbacks run on the GUI thread, and never for a job that was cancelled."""

    changed = Signal()
    # Bad input for which a job had no place of its own.
    problem = Signal(str)
    # Anything else that a job raised: a fault of ours.
    crashed = Signal(object)
    _posted = Signal(int, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._numbers = itertools.count()
        self._jobs: dict[int, Job] = {}
        self._threads: list[threading.Thread] = []
        self._closed = False
        self._pulse = QTimer(self, interval=round(1000 * _PULSE))
        self._pulse.timeout.connect(self._beat)
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def shown(self) -> list[Job]:
        return [job for job in self._jobs.values() if job.label]

    @property
    def idle(self) -> bool:
        return not self._jobs

    def submit(
        self,
        label: str,
        work: Callable[[Progress], T],
        on_done: Callable[[T], None],
        on_problem: Callable[[InputError], None] | None = None,
        on_cancel: Callable[[], None] | None = None,
    ) -> Job:
        """`work` must touch no widget. `on_cancel` is called only for the analyst's Cancel."""
        number = next(self._numbers)

        def report(step: str, fraction: float) -> None:
            self._posted.emit(number, lambda job: self._advance(job, step, fraction))

        job = Job(number, label, Progress(report, _Stop()), on_done, on_problem, on_cancel)
        if self._closed:
            return job
        self._jobs[number] = job
        thread = threading.Thread(target=self._work, args=(number, work, job.progress), name="job")
        self._threads = [*(t for t in self._threads if t.is_alive()), thread]
        self._beat()
        self._pulse.start()
        thread.start()
        self.changed.emit()
        return job

    def relay(self, progress: Progress, call: Callable[[T], None]) -> Callable[[T], None]:
        """For the work that was given `progress`: a way to hand part of its outcome over early."""
        owners = [job.number for job in list(self._jobs.values()) if job.progress is progress]

        def send(value: T) -> None:
            for number in owners:
                self._posted.emit(number, lambda job: call(value))

        return send

    def cancel(self, job: Job | None) -> None:
        if job is not None and job.number in self._jobs:
            del self._jobs[job.number]
            job.progress.cancel()
            self.changed.emit()

    def cancel_shown(self) -> None:
        for job in self.shown:
            self.cancel(job)
            if job.on_cancel:
                job.on_cancel()

    def shut_down(self) -> None:
        self._closed = True
        self._pulse.stop()
        for job in list(self._jobs.values()):
            self.cancel(job)
        for thread in self._threads:
            thread.join()

    def _beat(self) -> None:
        _Stop.pulse = time.monotonic()
        if self.idle:
            self._pulse.stop()

    def _work(self, number: int, work: Callable[[Progress], Any], progress: Progress) -> None:
        try:
            value = work(progress)
        except Exception as error:
            self._posted.emit(number, lambda job, error=error: self._fail(job, error))
        else:
            self._posted.emit(number, lambda job: self._finish(job, value))

    def _deliver(self, number: int, call: Callable[[Job], None]) -> None:
        if job := self._jobs.get(number):
            call(job)

    def _advance(self, job: Job, step: str, fraction: float) -> None:
        job.fraction = fraction
        job.label = job.label and (step or job.label)
        self.changed.emit()

    def _finish(self, job: Job, value: Any) -> None:
        del self._jobs[job.number]
        job.on_done(value)
        self.changed.emit()

    def _fail(self, job: Job, error: Exception) -> None:
        del self._jobs[job.number]
        if isinstance(error, MemoryError):
            error = InputError("There is not enough free memory. Close other programs and retry.")
        if not isinstance(error, InputError):
            if job.on_cancel:
                job.on_cancel()
            if not isinstance(error, Cancelled):
                self.crashed.emit(error)
        elif job.on_problem:
            job.on_problem(error)
        else:
            self.problem.emit(str(error))
        self.changed.emit()


def collect_garbage_on_gui_thread(parent: QObject) -> None:
    """A collection that starts in a worker can destroy Qt objects there, which deadlocks."""

    def collect() -> None:
        pairs = zip(gc.get_count(), gc.get_threshold(), strict=True)
        due = [generation for generation, (count, limit) in enumerate(pairs) if count > limit > 0]
        if due:
            gc.collect(due[-1])

    gc.disable()
    timer = QTimer(parent, interval=1000)
    timer.timeout.connect(collect)
    timer.start()
