"""Set-up's answers about the parts of pay and working time, as edits and settings of a plan."""

from dataclasses import dataclass, replace
from typing import Literal

from fairdesk.engine.audit.editing import without_columns
from fairdesk.engine.methods.rates.pay_basis import (
    PERIOD,
    PERIODS,
    WEEKLY_HOURS,
    hours_span,
    period_named,
)
from fairdesk.engine.methods.rates.pay_columns import BASE_PAY, VARIABLE_PAY
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Compute, Edit, PayFromRate, ScaleBelow
from fairdesk.engine.table.inference.names import names_rate_of_pay

FULL_TIME, TOTAL = "Full-time pay", "Total pay"
WAGES, ACTUAL = "Salary or wages", "Basic pay at actual hours"
MADE = (FULL_TIME, TOTAL, WAGES, ACTUAL)
USUAL_WEEK = 40.0

# What the first column of basic pay holds.
Footing = Literal["paid", "full_time", "hourly"]


@dataclass(frozen=True)
class PayTerms:
    basic: tuple[str, ...] = ()
    variable: tuple[str, ...] = ()
    footing: Footing = "paid"
    # The hourly rate of those who have no salary. It may share the salaries' column.
    hourly: str = ""
    time: str = ""
    full_time: float = 1.0


def terms_of(plan: Plan) -> PayTerms:
    made = {e.name: e for e in plan.edits if isinstance(e, Compute | PayFromRate)}
    total, variable = made.get(plan.decision or ""), VARIABLE_PAY.of(plan) or ()
    terms, parts = PayTerms(variable=variable), tuple(filter(None, [plan.decision]))
    if isinstance(total, Compute) and total.formula == "fte":
        terms = replace(terms, time=total.columns[-1], full_time=total.full_time)
        parts = total.columns[:-1]
    elif isinstance(total, Compute) and total.formula == "sum":
        parts = total.columns
    if not (basic := [name for name in parts if name not in variable]):
        return terms
    if period_named(basic[0]) == "hour" or PERIOD.of(plan) == "hour":
        terms = replace(terms, footing="hourly")
    elif names_rate_of_pay(basic[0]):
        terms = replace(terms, footing="full_time")
    while isinstance(edit := made.get(basic[0]), PayFromRate):
        basic[0] = edit.salary or edit.rate
        if edit.salary:
            terms = replace(terms, hourly=edit.rate)
        else:
            terms = replace(terms, footing="full_time" if edit.name == ACTUAL else "hourly")
    return replace(terms, basic=tuple(basic))


def mixed_limit(plan: Plan, column: str) -> ScaleBelow | None:
    """The answer to the question whether a column mixes hourly rates with salaries."""
    return next((e for e in plan.edits if isinstance(e, ScaleBelow) and e.column == column), None)


def with_terms(plan: Plan, terms: PayTerms) -> Plan:
    """The decision becomes the sum of the parts, each scaled alike to full time."""
    if not terms.basic:
        return plan
    old = [e for e in plan.edits if isinstance(e, Compute | PayFromRate) and e.name in MADE]
    plan, made = _from_rates(
        replace(plan, edits=tuple(e for e in plan.edits if e not in old)), terms
    )
    basic = (made[-1].name if made else terms.basic[0], *terms.basic[1:])
    variable = tuple(name for name in terms.variable if name not in terms.basic)
    new: list[Compute | PayFromRate] = [*made]
    if terms.time:
        new.append(Compute(FULL_TIME, "fte", (*basic, *variable, terms.time), terms.full_time))
    elif len(basic + variable) > 1:
        new.append(Compute(TOTAL, "sum", basic + variable))
    plan = without_columns(plan, {e.name for e in old} - {e.name for e in new})
    decision = new[-1].name if new else basic[0]
    for name in filter(None, (*terms.basic, *variable, terms.hourly)):
        plan = plan if name == decision else plan.with_role(name, None)
    plan = replace(plan.with_role(decision, "decision"), edits=(*plan.edits, *new), better="higher")
    plan = plan.with_setting(BASE_PAY.name, basic if variable else None)
    return plan.with_setting(VARIABLE_PAY.name, variable or None)


def _from_rates(plan: Plan, terms: PayTerms) -> tuple[Plan, list[PayFromRate]]:
    """The edits that turn the first column of basic pay into what was paid in the period."""
    first, made = terms.basic[0], []
    mixed = mixed_limit(plan, first)
    # Rates that were made annual are at full time already, and must not be scaled again.
    hourly = terms.hourly or (first if mixed and mixed.factor != 1 and terms.time else "")
    if hourly or terms.footing == "hourly":
        period = PERIOD.of(plan) if PERIOD.of(plan) in PERIODS else "year"
        plan = plan.with_setting(PERIOD.name, period)
        hours = yearly_hours(plan, terms) / PERIODS[period or "year"]
        time = "" if terms.footing == "full_time" else terms.time
        edit = PayFromRate(WAGES, first, hours, time, terms.full_time)
        if terms.footing != "hourly":
            edit = replace(edit, rate=hourly, salary=first)
        if mixed and hourly == first:
            kept: list[Edit] = [replace(mixed, factor=1) if e == mixed else e for e in plan.edits]
            plan, edit = replace(plan, edits=tuple(kept)), replace(edit, below=mixed.below)
        made.append(edit)
    if terms.footing == "full_time" and terms.time:
        made.append(PayFromRate(ACTUAL, WAGES if made else first, 1, terms.time, terms.full_time))
    return plan, made


def yearly_hours(plan: Plan, terms: PayTerms) -> float:
    if span := terms.time and hours_span(terms.time, terms.full_time):
        return terms.full_time * PERIODS[span]
    return (WEEKLY_HOURS.of(plan) or USUAL_WEEK) * PERIODS["week"]
