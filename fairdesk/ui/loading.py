"""Turns a file, pasted text, an example or a project into data ready to audit. Runs in a worker.

The engine is imported inside the functions, so that it loads off the GUI thread.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from fairdesk.engine.errors import InputError
from fairdesk.engine.progress import Progress
from fairdesk.examples import Example
from fairdesk.ui.preload import preload

if TYPE_CHECKING:
    from fairdesk.engine.audit.runner import Auditor
    from fairdesk.engine.plan import Plan
    from fairdesk.engine.table import Source
    from fairdesk.project import Revision


@dataclass(frozen=True)
class Pasted:
    text: str


@dataclass(frozen=True)
class Recovered:
    """Work that a crash left behind: a project, and the plan as it stood at the end."""

    project: Path
    plan: Plan | None
    name: str
    # The file that the work was opened from.
    file: Path | None = None


@dataclass(frozen=True)
class Kept:
    """The first table stays as it was read, and only tables added to it are new."""


Origin = Path | Pasted | Example | Recovered | Kept


@dataclass(frozen=True)
class Loaded:
    origin: Origin
    source: Source
    auditor: Auditor
    # The plan that it came with, and the one whose reading and edits the table reflects.
    plan: Plan
    read_as: Plan
    from_project: bool = False
    had_results: bool = False
    revision: Revision = ()
    # Whether `plan` holds a job's guesses and none of the analyst's work.
    guessed: bool = False

    @property
    def file(self) -> Path | None:
        """The data file or project that the analyst opened, even if a crash came between."""
        if isinstance(self.origin, Recovered):
            return self.origin.file
        return self.origin if isinstance(self.origin, Path) else None

    def is_read_as(self, plan: Plan) -> bool:
        return (self.read_as.reading, self.read_as.edits) == (plan.reading, plan.edits)


def load(origin: Origin, plan: Plan, progress: Progress, source: Source | None = None) -> Loaded:
    preload(progress)
    from fairdesk.engine.table.declared import as_declared
    from fairdesk.project import is_project

    if isinstance(origin, Path) and is_project(origin):
        return _load_project(origin, origin, progress)
    if isinstance(origin, Recovered):
        return _load_project(origin, origin.project, progress, origin.plan)
    if isinstance(origin, Example):
        plan = origin.plan
    source = source or _read(origin, plan, progress.part(0, 0.7))
    plan = as_declared(plan, source)
    loaded = _typed(origin, source, plan, progress.part(0.7, 1))
    loaded = replace(loaded, from_project=isinstance(origin, Kept))
    is_new = isinstance(origin, Example) or not plan.decision
    return _set_up(loaded, progress) if plan.job and is_new and loaded.is_read_as(plan) else loaded


def _set_up(loaded: Loaded, progress: Progress) -> Loaded:
    from fairdesk.engine.audit.runner import Auditor
    from fairdesk.jobs.applying import set_up

    guessed = not loaded.plan.decision
    start = (loaded.source, loaded.auditor.table, loaded.plan)
    table, plan = set_up(*start, progress.part(1, 1), from_nothing=True)
    return replace(loaded, auditor=Auditor(table), plan=plan, read_as=plan, guessed=guessed)


def _typed(origin: Origin, source: Source, plan: Plan, progress: Progress) -> Loaded:
    try:
        return Loaded(origin, source, _auditor(source, plan, progress), plan, plan)
    except InputError:
        if not plan.edits:
            raise
    # The data opens without its edits, and the window then shows what is wrong with them.
    unedited = replace(plan, edits=())
    return Loaded(origin, source, _auditor(source, unedited, progress), plan, unedited)


def _load_project(
    origin: Origin, path: Path, progress: Progress, later: Plan | None = None
) -> Loaded:
    from fairdesk.project import open_project

    project = open_project(path, progress.part(0, 0.5))
    plan = replace(later or project.plan, reading=project.plan.reading)
    loaded = _typed(origin, project.source, plan, progress.part(0.5, 0.8))
    if project.finished and loaded.read_as == project.plan:
        with suppress(InputError):
            loaded.auditor.remember(plan, project.finished, progress.part(0.8, 1))
    return replace(
        loaded, from_project=True, had_results=project.had_results, revision=project.revision
    )


def reload(loaded: Loaded, plan: Plan, progress: Progress) -> Loaded:
    from fairdesk.project import check_same_reading

    source = loaded.source
    if plan.reading != loaded.read_as.reading:
        if loaded.from_project:
            check_same_reading(loaded.read_as, plan)
        source = replace(_read(loaded.origin, plan, progress.part(0, 0.7)), others=source.others)
    auditor = _auditor(source, plan, progress.part(0.7, 1))
    return replace(loaded, source=source, auditor=auditor, read_as=plan)


def _read(origin: Origin, plan: Plan, progress: Progress) -> Source:
    from fairdesk.engine.table import open_source, source_from_text

    if isinstance(origin, Example):
        return source_from_text(origin.csv(), origin.title, plan.reading, progress)
    if isinstance(origin, Pasted):
        return source_from_text(origin.text, "Pasted table", plan.reading, progress)
    assert isinstance(origin, Path)
    return open_source(origin, plan.reading, progress)


def _auditor(source: Source, plan: Plan, progress: Progress) -> Auditor:
    from fairdesk.engine.audit.runner import Auditor
    from fairdesk.engine.table import make_table

    return Auditor(make_table(source, plan.edits, progress))
