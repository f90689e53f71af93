"""The order of a selection's steps, its withdrawals, or a column for each step."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QListWidget

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.steps.funnel import whole_funnel
from fairdesk.engine.plan import Plan
from fairdesk.engine.study.guesses.steps import step_order
from fairdesk.engine.table import Table
from fairdesk.engine.table.derive import passes
from fairdesk.jobs.step_columns import with_step_columns
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part, prompt
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Banner, Choice, button, column, holder, label, named, row
from fairdesk.ui.widgets.check_list import CheckList

MOST_VALUES = 30
MOST_LINES = 9
_KINDS = (
    ("none", "there are no steps"),
    ("values", "the decision's values are the steps"),
    ("columns", "there is a column for each step"),
)
_HOW = (
    "Each value is the furthest step that someone reached, earliest first. Put a withdrawal just "
    "after the last step that those people reached, or at the end if that is not known."
)


class StepOrder(Part):
    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__(session, guide)
        self._kind = Choice("How the steps are recorded", self._choose_kind)
        self._list = named(QListWidget(), "The steps, earliest first")
        self._values: list[str] = []
        self._guessed: tuple[str, ...] = ()
        self._why, self._how = label(tone="note"), label(_HOW, "note")
        self._problem, self._opened = Banner(tone="error"), Banner()
        moves = row(
            *(button(t, partial(self._move, by)) for t, by in (("Earlier", -1), ("Later", 1)))
        )
        moves.addWidget(button("Withdrawal or step", self._toggle_withdrawal))
        moves.addStretch(1)
        order = row(prompt("Earliest first"), self._list)
        order.addLayout(column(moves, self._how, None), 1)
        self._columns = CheckList("The columns of the steps", lambda names: None)
        hint = label("Tick them in order, earliest first. Each holds yes or no, or a date.", "note")
        columns = row(prompt("The columns"), self._columns, button("Use these", self._use_columns))
        columns.addWidget(hint, 1)
        kind = row(prompt("In this file"), self._kind)
        kind.addWidget(self._why, 1)
        self._order, self._by_columns = holder(order), holder(columns)
        self.setLayout(column(self._opened, kind, self._order, self._by_columns, self._problem))

    def follow(self, table: Table, plan: Plan) -> None:
        back = ("Audit the whole process", lambda: self._change(whole_funnel(plan)))
        text = f"Only the step into “{plan.open_step.step}” is audited." if plan.open_step else ""
        self._opened.show_text(text, [back])
        plan = whole_funnel(plan)
        decision = table.column(plan.decision or "") if plan.decision in table.names else None
        held: tuple[str, ...] = ()
        if decision and not plan.better and decision.missing_code <= MOST_VALUES:
            held = decision.as_categories().labels
        self._guessed = step_order(decision) if decision else ()
        spelled = {value.casefold(): value for value in held}
        placed = [spelled.get(value.casefold(), value) for value in plan.steps if value]
        first = placed or self._guessed or sorted(held, key=lambda v: v in plan.favourable)
        rest = sorted(held, key=lambda value: value in plan.leave_out)
        self._values = list(dict.fromkeys([*(v for v in first if v in held), *rest]))
        if not placed:
            self._values.sort(key=lambda v: v in plan.leave_out and v not in self._guessed)
        by_columns = self._kind.value == "columns"
        kind = "columns" if by_columns else "values" if placed else "none"
        self._kind.offer((each for each in _KINDS if each[0] != "values" or held), kind)
        guessed = placed and tuple(placed) == self._guessed
        self._why.setText("Suggested from the words. Check the order." if guessed else "")
        self._order.setVisible(kind == "values")
        self._by_columns.setVisible(by_columns)
        if by_columns:
            names = [each.name for each in table.columns if passes(each) is not None]
            self._columns.offer(names, [name for name in self._columns.ticked if name in names])
        self._show_values(plan, placed)

    def _show_values(self, plan: Plan, placed: list[str]) -> None:
        steps = [value for value in self._values if value not in plan.leave_out]
        lines, before = [], 0
        for value in self._values:
            before += value in steps
            if value in steps:
                lines.append(f"{before}. {value}")
            elif 0 < before < len(steps):
                lines.append(f"{value} (left after step {before})")
            else:
                lines.append(f"{value} (left at an unknown step)")
        current = max(self._list.currentRow(), 0)
        self._list.clear()
        self._list.addItems(lines)
        self._list.setCurrentRow(min(current, len(lines) - 1))
        height = max(self._list.sizeHintForRow(0), 1) * min(len(lines), MOST_LINES)
        self._list.setFixedSize(min(self._list.sizeHintForColumn(0) + 40, 380), height + 8)
        stray = bool(placed) and not set(steps) <= set(placed)
        keep = ("Keep this order", lambda: self._put(self._values, plan.leave_out))
        self._problem.show_text("Some values have no place among the steps yet." * stray, [keep])

    def _choose_kind(self, kind: str) -> None:
        plan = whole_funnel(self.session.plan)
        if kind == "values":
            self._put(self._values, plan.leave_out)
        elif kind == "none":
            self._change(replace(plan, steps=("",)))
        if table := self.session.table:
            self.follow(table, self.session.plan)

    def _move(self, by: int) -> None:
        values, place = list(self._values), self._list.currentRow()
        if place >= 0 and 0 <= place + by < len(values):
            values.insert(place + by, values.pop(place))
            self._list.setCurrentRow(place + by)
            self._put(values, whole_funnel(self.session.plan).leave_out)

    def _toggle_withdrawal(self) -> None:
        left_out = set(filter(None, whole_funnel(self.session.plan).leave_out))
        left_out ^= {self._values[self._list.currentRow()]}
        self._put(self._values, tuple(sorted(left_out)) or ("",))

    def _put(self, values: list[str], left_out: tuple[str, ...]) -> None:
        before = whole_funnel(self.session.plan)
        plan = replace(before, steps=tuple(values), leave_out=left_out)
        good = tuple(value for value in before.favourable if value not in left_out)
        follows = not good or before.favourable == before.ladder[-1:]
        self._change(replace(plan, favourable=plan.ladder[-1:] if follows else good))

    def _use_columns(self) -> None:
        if table := self.session.table:
            try:
                plan = with_step_columns(table, self.session.plan, self._columns.ticked)
            except InputError as error:
                self._problem.show_text(str(error))
                return
            self._kind.setCurrentIndex(0)
            self.session.change(plan, "make one column of the steps")

    def _change(self, plan: Plan) -> None:
        self.guide.choose(plan, "change the steps")
