"""Sets a plan up for a file that has a column for each step."""

from dataclasses import replace

from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import FurthestStep
from fairdesk.engine.table import Table
from fairdesk.engine.table.derive import STARTED, derive

NAME = "Furthest step"


def names_step_columns(table: Table, plan: Plan) -> bool:
    return not plan.decision and bool(plan.steps) and set(plan.steps) <= set(table.names)


def with_step_columns(table: Table, plan: Plan, columns: tuple[str, ...]) -> Plan:
    """The decision becomes a new column, and these, which only restate it, take no part."""
    numbered = (f"{NAME} {number}" for number in range(2, len(table.names) + 3))
    edit = FurthestStep(next(n for n in (NAME, *numbered) if n not in table.names), columns)
    held = derive(edit, [table.column(name) for name in columns])[0].labels
    for name in columns:
        plan = plan.with_role(name, "later")
    plan = replace(plan, edits=(*plan.edits, edit)).with_role(edit.name, "decision")
    steps = tuple(label for label in (STARTED, *columns) if label in held)
    pools, by = (tuple(n for n in names if n not in columns) for names in (plan.pools, plan.by))
    return replace(plan, steps=steps, favourable=steps[-1:], pools=pools, by=by)
