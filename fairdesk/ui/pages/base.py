"""What pages and their panels are built on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from fairdesk.engine.errors import InputError
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import Banner, button, column, label

if TYPE_CHECKING:
    from fairdesk.engine.result import Result
    from fairdesk.engine.stage import Stage


class Page(QWidget):
    """The window draws the title, the margins and the help around it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def focus_on(self, focus: Focus) -> None:
        """Show what a link from another page asks for."""


class ResultPage(Page):
    """A page or panel whose `body` is shown only while its stages' outputs are current.

    Otherwise it says why not and offers the way on. Controls that must stay usable meanwhile, such
    as settings, go in `header`. A page that is not on screen is refreshed when it next is.
    """

    # `show_result` is called once all of these are finished...
    stages: tuple[Stage[Any], ...] = ()
    # ...and again as each of these arrives, and whenever the plan changes.
    extras: tuple[Stage[Any], ...] = ()
    # For stages that run on request: what they would give, and the button's caption.
    offer = ""
    offer_caption = "Work it out"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.header = column()
        self.body = column()
        self._shown: tuple[object, ...] | None = None
        self._focus: Focus | None = None
        self._content = QWidget()
        self._content.setLayout(self.body)
        self._status = label()
        self._status.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._failure = Banner(tone="error")
        self._go_on = button("Run", self._proceed, tone="primary")
        self._waiting = QWidget()
        waiting = column(self._failure, None, self._status)
        waiting.addWidget(self._go_on, alignment=Qt.AlignmentFlag.AlignCenter)
        waiting.addStretch(2)
        self._waiting.setLayout(waiting)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._waiting)
        self._stack.addWidget(self._content)
        whole: QVBoxLayout = column(self.header)
        whole.addWidget(self._stack, 1)
        self.setLayout(whole)
        session.result_changed.connect(self.refresh)

    def show_result(self, result: Result) -> None:
        raise NotImplementedError

    def show_focus(self, result: Result, focus: Focus) -> None:
        """Called after `show_result` where a link led here."""

    @property
    def is_showing_result(self) -> bool:
        return self._stack.currentWidget() is self._content

    def focus_on(self, focus: Focus) -> None:
        self._focus = focus
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        result = self.session.result
        if result is None or self._missing(result):
            self._shown = None
            self._explain_wait(result)
            self._stack.setCurrentWidget(self._waiting)
            return
        names = [stage.name for stage in (*self.stages, *self.extras)]
        done = [(name in result.finished, name in result.failures) for name in names]
        state = (result.study, result.plan, done)
        self._stack.setCurrentWidget(self._content)
        if state != self._shown:
            self._shown = state
            self.show_result(result)
        if self._focus is not None:
            focus, self._focus = self._focus, None
            self.show_focus(result, focus)

    def redraw(self) -> None:
        """Show the result again, after a pick on the page that is no part of the plan."""
        self._shown = None
        self.refresh()

    def _missing(self, result: Result | None) -> list[Stage[Any]]:
        return [stage for stage in self.stages if not result or stage.name not in result.finished]

    def _unasked(self, result: Result | None) -> list[Stage[Any]]:
        return [stage for stage in self._missing(result) if result and stage not in result.stages]

    def _lacks_decision(self, result: Result | None) -> bool:
        return not self.session.plan.decision and bool(self._unasked(result))

    def _lacks_groups(self, result: Result | None) -> bool:
        if self.session.plan.protected or not (unasked := self._unasked(result)):
            return False
        # The engine has loaded by now, since there is a result.
        from fairdesk.engine.audit.catalogue import WITHOUT_GROUPS

        return any(stage.name not in WITHOUT_GROUPS for stage in unasked)

    def _explain_wait(self, result: Result | None) -> None:
        session = self.session
        missing = self._missing(result)
        failures = [result.failures.get(stage.name) for stage in missing] if result else []
        error = session.problem or next(filter(None, failures), None)
        status, caption = "", ""
        if error or not session.plan.is_complete:
            status = "" if error else "Choose the decision, a good outcome and a protected column."
            caption = "Go to Set-up"
        elif self._lacks_decision(result):
            status = "This needs a decision. Without one, only the benchmark is worked out."
            caption = "Go to Set-up"
        elif self._lacks_groups(result):
            status = "This needs a protected column. A second table's results are under Rules."
            caption = "Go to Set-up"
        elif self._unasked(result):
            status = self.offer or "This part of the audit was not asked for."
            caption = self.offer_caption
        elif session.running:
            status = f"{missing[0].title if missing and session.live else 'Preparing'}…"
        else:
            status, caption = "This has not been worked out for the current choices.", "Run"
        self._failure.show_text(failure_text(error) if error else "")
        self._status.setText(status)
        self._go_on.setText(caption)
        self._go_on.setVisible(bool(caption))

    def _proceed(self) -> None:
        session = self.session
        lacks = self._lacks_decision(session.result) or self._lacks_groups(session.result)
        if self._failure.text or not session.plan.is_complete or lacks:
            session.navigate("setup")
            return
        plan = session.plan
        for stage in self._unasked(session.result):
            plan = plan.with_stage(stage.name)
        session.change(plan, "ask for more", run=True)


def failure_text(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There was not enough free memory for this part. The rest of the audit stands."
    return "This part failed through a fault in fairdesk. The rest of the audit stands."
