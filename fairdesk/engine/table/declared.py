"""The choices that a file makes itself, which hold wherever the analyst has made none."""

from dataclasses import replace

from fairdesk.engine.notices import Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import RenameColumn, SetType
from fairdesk.engine.table.source import Cells, Source, matching


def as_declared(plan: Plan, source: Source) -> Plan:
    renamed = {edit.column: edit.name for edit in plan.edits if isinstance(edit, RenameColumn)}
    typed = {edit.column for edit in plan.edits if isinstance(edit, SetType)}
    for cells in (c for each in (source, *source.others.values()) for c in each.columns):
        name = renamed.get(cells.name, cells.name)
        if cells.name == source.weights and plan.role(name) is None:
            if _are_whole(cells):
                plan = plan if plan.count else plan.with_role(name, "count")
            elif not plan.weight:
                plan = plan.with_role(name, "weight")
        # Only its codes say which label of a rating is higher.
        if cells.label_codes and name == plan.decision and plan.better and name not in typed:
            plan = replace(plan, edits=(*plan.edits, SetType(name, "number")))
    return plan


def weight_notices(source: Source) -> list[Notice]:
    notices = []
    for cells in source.columns:
        if source.weights and cells.name == source.weights:
            use = "the number of people in each row" if _are_whole(cells) else "a survey weight"
            fact = (
                f'The file declares "{cells.name}" as its weight. Unless the choices say '
                f"otherwise, it is used as {use}."
            )
            advice = "To count each row once, ignore the column (--ignore)."
            if _are_whole(cells):
                advice += " If it comes from a survey, make it the survey weight (--weight)."
            notices.append(Notice(cells.name, fact, warning=True, advice=advice))
    return notices


def _are_whole(cells: Cells) -> bool:
    return bool(matching(cells.values, r"^([0-9]+(\.0*)?)?$").all())
