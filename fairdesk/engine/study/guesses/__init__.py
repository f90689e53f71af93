"""Guesses at the choices that can reverse an answer, each with a plain reason.

They go by names and values alone, whatever the order of the rows. `fairdesk.jobs` writes them into
a plan, and an audit with no job gets them as notices.
"""

from dataclasses import dataclass, field

from fairdesk.engine.plan import Plan
from fairdesk.engine.study.guesses.copies import copy_columns
from fairdesk.engine.study.guesses.design import person_column, weight_column
from fairdesk.engine.study.guesses.later import later_columns
from fairdesk.engine.study.guesses.rows import Guess, Reasons, Rows
from fairdesk.engine.table.model import Table

__all__ = ["ColumnGuesses", "Guess", "Rows", "guess_columns"]


@dataclass(frozen=True)
class ColumnGuesses:
    """These ignore what the analyst has answered, so that an answer can be shown its reason."""

    later: Reasons = field(default_factory=dict)
    copies: Reasons = field(default_factory=dict)
    person: Guess | None = None
    weight: Guess | None = None


def guess_columns(table: Table, plan: Plan, rows: Rows) -> ColumnGuesses:
    taken = {plan.decision, *plan.protected, plan.count, *(plan.actual or ())[:1]}
    names = sorted(set(table.names) - taken)
    # What is set aside anyway needs no second reason.
    usable = [name for name in names if not table.column(name).set_aside]
    copies = copy_columns(rows, plan, usable)
    later = later_columns(rows, plan, [name for name in usable if name not in copies])
    return ColumnGuesses(
        later, copies, person_column(rows, plan, names), weight_column(rows, usable)
    )
