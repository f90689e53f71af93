"""The ways on from a file that would not open."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from fairdesk.engine.audit.editing import with_answer
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.questions import Unanswered
from fairdesk.engine.table.source import Misread
from fairdesk.ui.pages.data.reading import ReadingDialog
from fairdesk.ui.widgets.basics import Action


def ways_on(
    parent: QWidget, error: InputError, plan: Plan, reopen: Callable[[Plan], None]
) -> tuple[str, list[Action]]:
    """What to say, and the buttons that try again."""
    if isinstance(error, Unanswered):
        answers = error.question.answers
        return error.question.text, [
            (a.label, partial(reopen, with_answer(plan, a))) for a in answers
        ]
    if not isinstance(error, Misread):
        return str(error), []
    layout = error.layout

    def choose() -> None:
        ReadingDialog(
            parent, layout, plan.reading, lambda r: reopen(replace(plan, reading=r))
        ).open()

    return str(error), [("Choose how to read it…", choose)]
