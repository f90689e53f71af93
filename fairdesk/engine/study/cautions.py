"""What the way a table was read means for this audit."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from fairdesk.engine.notices import Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Compute
from fairdesk.engine.plan.questions import Unanswered
from fairdesk.engine.table.inference.doubts import blank_question, is_flag
from fairdesk.engine.table.model import ALL_DIFFERENT, Column, Table
from fairdesk.engine.table.pay import is_pay, working_time


def check_answered(table: Table, names: Collection[str | None]) -> None:
    """Refuse to go on while a column in use, or the file itself, could be read either way."""
    used = _with_inputs(table, names)
    for question in table.questions:
        if question.blocks and question.column in used:
            raise Unanswered(question)


def check_decision(table: Table, plan: Plan) -> None:
    """Refuse to go on while a doubt that other columns can bear hangs over the decision."""
    decision = table.column(plan.decision or "")
    used = _with_inputs(table, [decision.name])
    for question in table.questions:
        if question.blocks_decision and question.column in used:
            raise Unanswered(question)
    if len(decision.labels) == 1 and decision.missing.any():
        question = blank_question(decision)
        if not any(answer.edits[0] in plan.edits for answer in question.answers):
            raise Unanswered(question)


def _with_inputs(table: Table, names: Collection[str | None]) -> set[str | None]:
    inputs = (name for column in table.columns if column.name in names for name in column.made_from)
    return {None, *names, *inputs}


def reason_to_ignore(column: Column, table: Table, plan: Plan, counted: bool) -> str:
    """`counted` says that some rows stand for several people."""
    for name in filter(None, (plan.decision, *plan.protected)):
        if name in column.made_from:
            return f'it is made from "{name}"'
        if column.name in table.column(name).made_from and not _only_scales(column.name, plan):
            return f'"{name}" is made from it'
    # A row for each value is what a table of counts looks like.
    return "" if counted and column.set_aside == ALL_DIFFERENT else column.set_aside


def _only_scales(name: str, plan: Plan) -> bool:
    return any(edit.columns[-1] == name for edit in _full_time_edits(plan))


def _full_time_edits(plan: Plan) -> list[Compute]:
    return [edit for edit in plan.edits if isinstance(edit, Compute) and edit.formula == "fte"]


def reading_notices(table: Table, plan: Plan, names: Sequence[str | None]) -> list[Notice]:
    used = _with_inputs(table, names)
    questions = sorted(table.questions, key=lambda question: question.column or "")
    notices = [question.notice for question in questions if question.column in used]
    for name in plan.protected:
        # With its blanks as Unknown, such a column has no two groups to compare.
        if (
            is_flag(table.column(name))
            and (asked := blank_question(table.column(name)).notice) in notices
        ):
            notices[notices.index(asked)] = replace(asked, warning=True)
    if not plan.decision:
        return notices
    pay, hours = table.column(plan.decision), working_time(table)
    scaled = {pay.name, *pay.made_from} & {edit.name for edit in _full_time_edits(plan)}
    if plan.better and hours and is_pay(pay) and not scaled and hours.name not in pay.made_from:
        message = (
            f'"{pay.name}" is audited as it stands, but "{hours.name}" shows that people work '
            "different hours, so part of any gap may be part-time work."
        )
        advice = "To compare like with like, add pay at full-time equivalent on the Data page."
        notices.append(Notice(pay.name, message, "full_time", warning=True, advice=advice))
    if plan.better and (is_pay(pay) or scaled):
        for name in sorted(filter(None, set(names) - {pay.name})):
            if is_pay(table.column(name)):
                message = (
                    f'"{name}" looks like pay too. Left in, it can explain away a gap in '
                    f'"{pay.name}" that it merely shares.'
                )
                notices.append(Notice(name, message, offer="ignore", warning=True))
    return notices
