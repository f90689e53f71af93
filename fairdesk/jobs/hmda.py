"""The public US mortgage file (HMDA), whose decision is a code that no guess could read."""

from dataclasses import replace

from fairdesk.engine.audit.editing import with_edits
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import MergeValues, SetType, inputs_of
from fairdesk.engine.table import Table

_ACTION = "action_taken"
_HEADERS = {_ACTION, "lei", "loan_purpose", "lien_status"}
# Regulation C, 12 CFR 1003.4(a)(8): each code's meaning, and what it is for the applicant.
_ACTIONS = {
    "1": ("Loan originated", "good"),
    "2": ("Approved but not accepted", "good"),
    "3": ("Denied", "bad"),
    "4": ("Withdrawn", "neither"),
    "5": ("Closed as incomplete", "neither"),
    "6": ("Purchased loan", "neither"),
    "7": ("Preapproval denied", "neither"),
    "8": ("Preapproval approved but not accepted", "neither"),
}


def with_actions_labelled(table: Table, plan: Plan) -> Plan:
    if not set(table.names) >= _HEADERS or any(_ACTION in inputs_of(e) for e in plan.edits):
        return plan
    held = [code for code in _ACTIONS if table.column(_ACTION).find(code) is not None]
    labels = (MergeValues(_ACTION, (code,), _ACTIONS[code][0]) for code in held)
    if held and plan.decision is None:
        plan = plan.with_role(_ACTION, "decision")
    if not held or plan.decision != _ACTION or plan.better:
        return plan
    free = [code for code in held if code not in (*plan.favourable, *plan.leave_out)]
    good, neither = (
        tuple(code for code in free if _ACTIONS[code][1] == side) for side in ("good", "neither")
    )
    plan = replace(plan, favourable=plan.favourable or good, leave_out=plan.leave_out or neither)
    return with_edits(plan, SetType(_ACTION, "category"), *labels)
