"""Shows each warning once, beside the question that it concerns, with a way to mend it."""

from dataclasses import replace
from functools import partial

from fairdesk.engine.audit.editing import with_edits
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Compute
from fairdesk.engine.result import Result
from fairdesk.engine.table.pay import full_time_edit
from fairdesk.ui.pages.data.checks import answer_actions
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import Action, Banner


def open_warnings(result: Result, plan: Plan) -> tuple[Notice, ...]:
    """Those that the analyst has not answered."""
    study = result.study
    notices = dict.fromkeys((*study.table.notices, *study.notices))

    def answered(notice: Notice) -> bool:
        role = plan.role(notice.column or "")
        if notice.offer == "ignore":
            return role in ("suspect", "unreviewed")
        if notice in study.table.notices:
            return role in ("ignored", "later", "copy") or notice.column == (plan.cluster or "")
        return False

    return tuple(notice for notice in notices if notice.warning and not answered(notice))


def _audit_full_time(session: Session, edit: Compute) -> None:
    plan = with_edits(session.plan, edit).with_role(edit.name, "decision")
    session.change(replace(plan, better="higher"), f"add {edit.name}")
    session.said.emit(edit.describe())


def warning_banner(session: Session, notice: Notice) -> Banner:
    for question in session.table.questions if session.table else ():
        if question.notice == notice:
            return Banner(question.text, "caution", answer_actions(session, question))
    actions: list[Action] = [("Go to Data", partial(session.navigate, "data", Focus()))]
    table = session.table if notice.offer == "full_time" else None
    if table and (edit := full_time_edit(table, notice.column)):
        actions = [("Audit full-time pay", partial(_audit_full_time, session, edit))]
        return Banner(notice.fact, "caution", actions)
    if notice.offer == "ignore" and notice.column:
        give = partial(session.give_role, [notice.column])
        actions = [
            ("Leave it out", partial(give, "ignored")),
            ("Leave it in", partial(give, "unreviewed")),
        ]
    return Banner(notice.message, "caution", actions)
