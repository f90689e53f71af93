"""The parts of pay, working time, the period and the currency."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit

from fairdesk.engine.methods.rates.pay_basis import PERIOD, WEEKLY_HOURS, hours_span
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Compute, PayFromRate
from fairdesk.engine.table import Table
from fairdesk.engine.table.derive import holds_amounts
from fairdesk.engine.table.pay import full_time_of
from fairdesk.jobs.pay_terms import MADE, USUAL_WEEK, PayTerms, mixed_limit, terms_of, with_terms
from fairdesk.report.messages.units import currency_of, unit_of
from fairdesk.ui.pages.setup.guide import Guide
from fairdesk.ui.pages.setup.part import Part, prompt, tell
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Choice, column, holder, label, named, row
from fairdesk.ui.widgets.check_list import CheckList

_FOOTINGS = (
    ("paid", "what was paid for the hours worked"),
    ("full_time", "the salary for full time"),
    ("hourly", "a rate per hour"),
)


class PayParts(Part):
    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__(session, guide)
        self._basic = CheckList("Basic pay", lambda names: self._change(basic=names))
        self._variable = CheckList("On top of it", lambda n: self._change(variable=n), "nothing")
        self._footing = Choice("Basic pay holds", lambda way: self._change(footing=way))
        self._hourly = Choice("Hourly staff", lambda name: self._change(hourly=name))
        self._time = Choice("Working time", self._choose_time)
        self._full = _number("Full time is", 100_000)
        self._full.valueChanged.connect(lambda value: self._change(full_time=value))
        self._week = _number("Hours in a full week", WEEKLY_HOURS.high)
        self._week.setSpecialValueText("not given")
        self._week.setMinimum(0)
        self._week.valueChanged.connect(
            lambda hours: self._set(WEEKLY_HOURS.name, max(hours, 1) if hours else None)
        )
        self._period = Choice("Pay is for", lambda period: self._set(PERIOD.name, period))
        self._currency = named(
            QLineEdit(placeholderText="such as € or CHF", maxLength=12), "Currency"
        )
        self._currency.setFixedWidth(140)
        self._currency.editingFinished.connect(self._choose_currency)
        self._full_line = holder(row(label("where full time is", wrap=False), self._full))
        self._week_line = holder(row(label("A full week has, in hours", wrap=False), self._week))
        self._made = label(tone="note")
        self.setLayout(
            column(
                row(prompt("Basic pay"), self._basic, self._footing, None),
                row(prompt("Bonuses and allowances"), self._variable, None),
                row(prompt("Staff paid by the hour"), self._hourly, None),
                row(prompt("Working time"), self._time, self._full_line, self._week_line, None),
                row(prompt("Currency and period"), self._currency, self._period, None),
                self._made,
            )
        )

    def follow(self, table: Table, plan: Plan) -> None:
        terms = terms_of(plan)
        numbers = [c.name for c in table.columns if holds_amounts(c) and c.name not in MADE]
        self._basic.offer(numbers, terms.basic)
        self._variable.offer([n for n in numbers if n not in terms.basic], terms.variable)
        self._footing.offer(_FOOTINGS, terms.footing)
        own = [n for n in numbers if n not in terms.basic or mixed_limit(plan, n)]
        rates = ((name, f"have their rate in {name}") for name in own)
        self._hourly.offer([("", "none, or among the rest"), *rates], terms.hourly)
        self._time.offer([("", "do not scale pay by it"), *((n, n) for n in numbers)], terms.time)
        self._period.offer([(None, "choose the period…"), *PERIOD.choices], PERIOD.of(plan))
        for box, value in ((self._full, terms.full_time), (self._week, WEEKLY_HOURS.of(plan) or 0)):
            with QSignalBlocker(box):
                box.setValue(value)
        if not self._currency.hasFocus():
            self._currency.setText(currency_of(plan.reporting.words.unit))
        in_hours = bool(terms.time and hours_span(terms.time, terms.full_time))
        self._full_line.setVisible(bool(terms.time))
        self._week_line.setVisible(not in_hours)
        made = [e for e in plan.edits if isinstance(e, Compute | PayFromRate) and e.name in MADE]
        said = [each.describe() for each in made]
        by_hour = any(isinstance(each, PayFromRate) and each.factor != 1 for each in made)
        if by_hour and not in_hours and not WEEKLY_HOURS.of(plan):
            said.append(f"A full week is taken to have {USUAL_WEEK:g} hours.")
        short = " ".join(said)
        for name, called in plan.reporting.words.columns:
            short = short.replace(f'"{name}"', f'"{called}"')
        tell(self._made, short)

    def _change(self, **answers: Any) -> None:
        terms: PayTerms = replace(terms_of(self.session.plan), **answers)
        self._apply(with_terms(self.session.plan, terms))

    def _choose_time(self, name: str) -> None:
        table = self.session.table
        self._change(time=name, full_time=full_time_of(table.column(name)) if table and name else 1)

    def _set(self, setting: str, value: float | str | None) -> None:
        before = self.session.plan
        plan = before.with_setting(setting, value)
        if any(isinstance(each, PayFromRate) for each in plan.edits):
            plan = with_terms(plan, terms_of(before))
        self._apply(plan)

    def _choose_currency(self) -> None:
        if self._currency.text().strip() != currency_of(self.session.plan.reporting.words.unit):
            self._apply(self.session.plan)

    def _apply(self, plan: Plan) -> None:
        words = replace(plan.reporting.words, unit=unit_of(self._currency.text(), PERIOD.of(plan)))
        plan = replace(plan, reporting=replace(plan.reporting, words=words))
        self.guide.choose(plan, "say what counts as pay")


def _number(name: str, most: float) -> QDoubleSpinBox:
    box = named(QDoubleSpinBox(minimum=0.01, maximum=most), name)
    box.setKeyboardTracking(False)
    return box
