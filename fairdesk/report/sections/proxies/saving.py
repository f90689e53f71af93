"""Saves the obscured table."""

from pathlib import Path

from fairdesk.engine.methods.proxies import obscured_names
from fairdesk.engine.methods.proxies.export import obscured_table
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.study import Study
from fairdesk.report.words import counted, listing
from fairdesk.report.writers.csv import save_columns

WHAT_STAYS = (
    "The decision, the protected columns and the ignored ones are saved as they are, so the file "
    "is not anonymous."
)


def save_obscured(study: Study, plan: Plan, path: Path, progress: Progress) -> str:
    """Write it as CSV. Returns what the analyst should be told."""
    columns = obscured_table(study, plan, progress.part(0, 0.5))
    names = listing(obscured_names(study, plan))
    remarks = [f"Saved {path.name}, obscured with respect to {names}.", WHAT_STAYS]
    if left_out := study.ledger.read - study.ledger.used:
        remarks.append(f"It lacks the {counted(left_out, 'row', 'rows')} left out of the audit.")
    return save_columns(columns, path, progress.part(0.5, 1), " ".join(remarks))
