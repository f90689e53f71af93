"""Shows which values of each protected column count as unknown, and lets that be changed."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from fairdesk.engine.study import Grouping
from fairdesk.engine.study.unknown import doubtful
from fairdesk.engine.wording import quoted
from fairdesk.ui.pages.setup.part import prompt
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Banner, button, clear, column, row
from fairdesk.ui.widgets.check_list import CheckList


class UnknownValues(QWidget):
    """A line for each protected column. It follows the session by itself."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._lists: dict[str, CheckList] = {}
        self._ticked: dict[str, tuple[str, ...]] = {}
        self._shown: object = None
        self._lines, self._doubts = column(spacing=4), column(spacing=4)
        self._reset = button("Reset the unknown values", self._restore, "link")
        self.setLayout(column(self._lines, self._doubts, row(self._reset, None), spacing=4))
        session.result_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        result, plan = self._session.result, self._session.plan
        self._reset.setVisible(bool(self._session.problem and plan.unknown))
        state = (result and result.study, self._session.problem)
        if state == self._shown or (result is None and self._session.running):
            return
        self._shown = state
        # A band is never unknown, and a blank always is.
        groupings = [each for each in result.study.groupings if not each.cuts] if result else []
        # The lists stay where they can, since one may be open.
        if [each.name for each in groupings] != list(self._lists):
            clear(self._lines)
            self._lists = {each.name: self._add_line(each.name) for each in groupings}
        clear(self._doubts)
        for grouping in groupings:
            self._show(grouping)
        self.setVisible(bool(groupings) or not self._reset.isHidden())

    def _add_line(self, name: str) -> CheckList:
        values = CheckList(f"Unknown values of {name}", partial(self._choose, name), "no value")
        lead = prompt(f"In {name}, count as unknown")
        self._lines.addLayout(row(lead, values, None))
        return values

    def _show(self, grouping: Grouping) -> None:
        name, labels = grouping.name, grouping.labels
        self._ticked[name] = tuple(labels[code] for code in grouping.unknown)
        self._lists[name].offer(labels, self._ticked[name])
        for value in doubtful(grouping.column, grouping.unknown, self._session.plan)[:3]:
            answers = [
                ("Count it as unknown", partial(self._rule, name, {value: True})),
                ("Keep it as a group", partial(self._rule, name, {value: False})),
            ]
            text = f'In "{name}", does {quoted([value])} mean that the person gave no answer?'
            self._doubts.addWidget(Banner(text, "caution", answers))

    def _choose(self, name: str, ticked: tuple[str, ...]) -> None:
        before, self._ticked[name] = self._ticked[name], ticked
        self._rule(name, {value: value in ticked for value in {*before} ^ {*ticked}})

    def _rule(self, name: str, unknown: dict[str, bool]) -> None:
        plan = self._session.plan
        for value in unknown:
            plan = plan.with_unknown(name, value, unknown[value])
        self._session.change(plan, f"change what is unknown in {name}")

    def _restore(self) -> None:
        plan = replace(self._session.plan, unknown=(), known=())
        self._session.change(plan, "reset the unknown values")
