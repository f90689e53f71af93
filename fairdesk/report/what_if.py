"""Saves the repaired table. The window and the command line share this."""

from pathlib import Path

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.repair import REPAIR, what_if_columns
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.jobs import job_named
from fairdesk.report.writers.csv import save_columns


def save_what_if(result: Result, path: Path, progress: Progress) -> str:
    """Write the repaired table. Returns what to tell the analyst."""
    if REPAIR.name in job_named(result.plan.job).withholds:
        raise InputError(
            f"Cannot write {path}: a repair can cut pay, so the pay job has none. Use --raises."
        )
    repair = result.get(REPAIR)
    if repair is None:
        raise InputError(f"Cannot write {path}: the repair could not be worked out.")
    said = f"Saved {path.name}. It is a what-if, and not the real decisions."
    return save_columns(what_if_columns(result.study, repair), path, progress, said)
