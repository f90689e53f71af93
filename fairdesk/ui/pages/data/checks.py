"""The questions that the file raises, each with its answers, and what was done unasked."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from fairdesk.engine.audit.editing import with_answer
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Compute, MarkMissing, SetType
from fairdesk.engine.plan.questions import Answer, Question
from fairdesk.engine.table import Table, offers
from fairdesk.engine.table.pay import full_time_edit
from fairdesk.engine.wording import quoted
from fairdesk.ui.pages.data.survey import Survey
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Action, Banner, button, clear, column, label, row

MOST_SHOWN = 40


def answer_actions(session: Session, question: Question) -> list[Action]:
    return [(each.label, partial(_give, session, [each])) for each in question.answers]


def _give(session: Session, answers: Sequence[Answer]) -> None:
    plan = session.plan
    for answer in answers:
        plan = with_answer(plan, answer)
    session.change(plan, "answer a question")


class Checks(QWidget):
    def __init__(self, session: Session, add_full_time: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._add_full_time = session, add_full_time
        self._layout = column(spacing=6)
        self.setLayout(self._layout)

    def show_survey(self, found: Survey, plan: Plan) -> int:
        """Returns how many things await the analyst."""
        clear(self._layout)
        asked, add = _questions(found.table, plan), self._layout.addWidget
        offered = _useful(found.offers, found.table, plan)
        banners = [self._banner(question) for question in (*asked, *offered)[:MOST_SHOWN]]
        if text := _working_time_text(found.full_time, plan):
            action = ("Add pay at full-time equivalent…", self._add_full_time)
            banners.append(Banner(text, "caution", [action]))
        firsts = [question.answers[0] for question in asked]
        codes = [a for a in firsts if a.edits and isinstance(a.edits[0], MarkMissing)]
        heading = row(label("Questions" if banners else "No questions", "heading", False), None)
        if len(codes) > 1:
            give_all = partial(_give, self._session, codes)
            heading.addWidget(button(f"Treat the codes in all {len(codes)} as missing", give_all))
        self._layout.addLayout(heading)
        for banner in banners:
            add(banner)
        if (more := len(asked) + len(offered) - MOST_SHOWN) > 0:
            add(label(f"{more:,} more will appear as you answer these.", "note"))
        if not banners:
            add(label("Nothing in the file is waiting for an answer.", "note"))
        self._list_notices(found)
        self._layout.addStretch(1)
        return len(banners)

    def _banner(self, question: Question) -> Banner:
        decision = self._session.plan.decision
        blocks = question.blocks or (question.blocks_decision and question.column == decision)
        table, name = self._session.table, question.column
        if table and name and name in table.names and table.column(name).set_aside:
            # Nothing waits for it unless the column is put to use.
            plan = self._session.plan
            used = plan.role(name) or name in (*plan.by, *plan.pools)
            if not (used or any(name in each.made_from for each in table.columns)):
                text = f"{question.text} The column is not used, so this can wait."
                return Banner(text, "info", answer_actions(self._session, question))
        text = f"Answer needed. {question.text}" if blocks else question.text
        actions = answer_actions(self._session, question)
        if blocks:
            return Banner(text, "error", actions)
        return Banner(text, "caution" if question.warning else "info", actions)

    def _list_notices(self, found: Survey) -> None:
        table = found.table
        notices = sorted(table.notices, key=lambda notice: not notice.warning)
        lines = [("⚠ " if notice.warning else "• ") + notice.message for notice in notices]
        ignored: dict[str, list[str]] = {}
        for each in table.columns:
            if each.set_aside:
                ignored.setdefault(each.set_aside, []).append(each.name)
        for reason, names in ignored.items():
            verb = (
                "is ignored by default"
                if len(names) == 1
                else "are ignored by default. In each case"
            )
            lines.append(f"• {quoted(names)} {verb}: {reason}.")
        if len(lines) > 5 * MOST_SHOWN:
            lines[5 * MOST_SHOWN :] = ["The report lists the rest."]
        if lines:
            self._layout.addSpacing(6)
            self._layout.addWidget(label("What was done in reading", "heading"))
            self._layout.addWidget(label("\n".join(lines)))


def things_to_check(table: Table, plan: Plan) -> list[str]:
    """What the tab would ask, the weightiest first. It takes a pass over the rows."""
    hours = _working_time_text(full_time_edit(table, plan.decision), plan)
    questions = (*_questions(table, plan), *_useful(offers(table), table, plan))
    return [*filter(None, [hours]), *(question.text for question in questions)]


def _questions(table: Table, plan: Plan) -> list[Question]:
    asked = (q for q in table.questions if q.column is None or _in_use(q.column, table, plan))
    return sorted(asked, key=lambda question: (not question.blocks, not question.warning))


def _useful(offered: Iterable[Question], table: Table, plan: Plan) -> list[Question]:
    """Not those that would only change the types of columns that are left out."""
    return [
        each
        for each in offered
        if not (edits := each.answers[0].edits)
        or any(not isinstance(e, SetType) or _in_use(e.column, table, plan) for e in edits)
    ]


def _working_time_text(full_time: Compute | None, plan: Plan) -> str:
    scaled = any(isinstance(edit, Compute) and edit.formula == "fte" for edit in plan.edits)
    if full_time is None or scaled:
        return ""
    pay, hours = full_time.columns
    return (
        f'"{hours}" shows that people work different hours. A gap in "{pay}" as it stands would '
        "partly be a gap in working time."
    )


def _in_use(name: str, table: Table, plan: Plan) -> bool:
    """Whether the column, or one that is made from it, has not been left out."""
    left_out = (*plan.ignore, *plan.later, *plan.copies)
    return name not in left_out or any(name in c.made_from for c in table.columns)
