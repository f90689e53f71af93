"""What an amount of pay is for: which period, and how much working time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Compute
from fairdesk.engine.settings import Setting
from fairdesk.engine.study import Study
from fairdesk.engine.table.derive import amounts, holds_amounts
from fairdesk.engine.table.inference import names
from fairdesk.engine.table.model import Column, Table
from fairdesk.engine.table.pay import full_time_of, working_time

PERIODS = {"year": 1.0, "month": 12.0, "week": 52.0}
_NAMED = {
    "hour": r"\b(hourly|per hour|stundenlohn)\b",
    "year": r"\b(annual|yearly|per year|jahres\w+)\b",
    "month": r"\b(monthly|per month|monats\w+)\b",
    "week": r"\b(weekly|per week)\b",
}
# Full time is at most so many hours, if they are a week's or a month's.
_MOST_HOURS = {"week": 84, "month": 400}

PERIOD: Setting[str | None] = Setting(
    "pay.period",
    "choice",
    None,
    "Pay is for",
    "The period that the amounts cover. By default, what the column's name says, if it does.",
    choices=(("year", "A year"), ("month", "A month"), ("week", "A week"), ("hour", "An hour")),
    advanced=False,
)
WORKING_TIME: Setting[str | None] = Setting(
    "pay.working_time",
    "column",
    None,
    "Working time",
    "The column of hours, or of the share of full time. By default it is recognised by its name.",
    advanced=False,
)
WEEKLY_HOURS: Setting[float | None] = Setting(
    "pay.weekly_hours",
    "number",
    None,
    "Hours in a full week",
    "For pay per hour, where working time is not given in hours.",
    low=1,
    high=84,
    advanced=False,
)
BASIS_SETTINGS = (PERIOD, WORKING_TIME, WEEKLY_HOURS)


@dataclass(frozen=True)
class PayBasis:
    time: str | None = None
    # The working time that an amount at full time, or per hour, is for.
    full_time: float = 1.0
    # Whether the amounts are such rates, and not what each person was paid.
    is_rate: bool = False
    period: str | None = None
    # The hours worked in a year, where the working time is `full_time`.
    yearly_hours: float | None = None

    @property
    def periods(self) -> float | None:
        """How many pay periods a year has."""
        return self.yearly_hours if self.period == "hour" else PERIODS.get(self.period or "")

    @property
    def to_hourly(self) -> float | None:
        """What turns pay at full time into pay per hour."""
        if self.period == "hour":
            return 1.0
        return self.periods / self.yearly_hours if self.periods and self.yearly_hours else None

    def shares(self, table: Table) -> Floats:
        """Each row's share of full time; NaN where its working time is blank or zero."""
        if not self.time:
            return np.ones(table.rows)
        time = amounts(table.column(self.time))
        return np.where(time > 0, time / self.full_time, np.nan)

    def paid(self, pay: Floats, shares: Floats) -> Floats:
        return pay * shares if self.is_rate else pay

    def at_full_time(self, pay: Floats, shares: Floats) -> Floats:
        return pay if self.is_rate else pay / shares


def scales(edit: Compute) -> bool:
    """Whether it divides pay by working time."""
    by_time = edit.formula == "ratio" and names.names_working_time(edit.columns[-1])
    return edit.formula == "fte" or by_time


def pay_basis(study: Study, plan: Plan, columns: Sequence[str]) -> PayBasis:
    """Of the first of these columns, unless a later one was scaled to full time."""
    table = study.table
    edits = {e.name: e for e in study.basis.edits if isinstance(e, Compute) and scales(e)}
    edit = next((edits[name] for name in columns if name in edits), None)
    period = PERIOD.of(plan) or period_named(edit.columns[0] if edit else columns[0])
    is_rate = bool(edit) or period == "hour" or names.names_rate_of_pay(columns[0])
    chosen = edit.columns[-1] if edit else WORKING_TIME.of(plan)
    time = table.column(chosen) if chosen else working_time(table)
    week = WEEKLY_HOURS.of(plan)
    yearly = week and week * PERIODS["week"]
    if time is None or not (chosen or _is_working_time(time)):
        return PayBasis(None, 1.0, is_rate, period, yearly)
    full_time = full_time_of(time)
    span = hours_span(time.name, edit.full_time if edit and edit.formula == "fte" else full_time)
    if edit:
        full_time = edit.full_time if edit.formula == "fte" else 1.0
    if span:
        yearly = full_time * PERIODS[span]
    # Nobody records a year's hours beside a month's pay.
    return PayBasis(time.name, full_time, is_rate, period or _if_year(span), yearly)


def period_named(name: str) -> str | None:
    words = names.words_of(name)
    return next((period for period, said in _NAMED.items() if re.search(said, words)), None)


def hours_span(name: str, full_time: float) -> str | None:
    """The period that a column of working time counts hours in; None if it is a share."""
    if full_time <= 1.5 or (full_time == 100 and not names.names_hours(name)):
        return None
    return next((span for span, most in _MOST_HOURS.items() if full_time <= most), "year")


def _if_year(span: str | None) -> str | None:
    return span if span == "year" else None


def _is_working_time(column: Column) -> bool:
    """A flag for part time, or hours of overtime, is zero for many who work."""
    return holds_amounts(column) and bool((amounts(column) > 0).mean() > 0.9)
