"""The data sheet of Logib, the Swiss standard analysis: its English template and its R names."""

import re
from dataclasses import replace
from typing import NamedTuple

from fairdesk.engine.audit.editing import with_edits
from fairdesk.engine.conditions import Condition
from fairdesk.engine.plan import Plan, SettingValue
from fairdesk.engine.plan.edits import Compute, Edit, MarkMissing, SetType
from fairdesk.engine.table import Table
from fairdesk.engine.table.derive import amounts, usual_week
from fairdesk.engine.table.inference.names import words_of


class Field(NamedTuple):
    # What its header starts with.
    pattern: str
    called: str


FIELDS = {
    "key": Field(r"key|personal number", "Personnel number"),
    "age": Field(r"age", "Age"),
    "sex": Field(r"gender|sex", "Sex"),
    "service": Field(r"years of service", "Years of service"),
    "training": Field(r"(education and )?training", "Training"),
    "function": Field(r"(professional )?function", "Function"),
    "requirements": Field(r"level of requirements|skill level", "Level of requirements"),
    "position": Field(r"professional position", "Position"),
    "rate": Field(r"employees paid monthly|activity rate", "Activity rate"),
    "hours": Field(r"employees paid hourly|paid hours", "Paid hours"),
    "basic": Field(r"basic wage", "Basic wage"),
    "allowances": Field(r"allowances", "Allowances"),
    "thirteenth": Field(r"13th monthly wage|monthly wage 13", "Thirteenth month"),
    "special": Field(r"special payments", "Special payments"),
    "week": Field(r"usual weekly|weekly hours", "Weekly hours"),
    "year": Field(r"usual annual|annual hours", "Annual hours"),
    "population": Field(r"(statistical )?population", "Statistical population"),
}
SHARE, PAY = "Share of full time", "Full-time pay"
_PARTS = ("basic", "allowances", "thirteenth", "special")
_TIME = ("rate", "hours", "week")
_LEVELS = ("training", "requirements", "position")
_FACTORS = ("age", "service", *_LEVELS)


def with_logib(table: Table, plan: Plan) -> Plan:
    """Makes every choice that the plan lacks. Any other table's plan comes back as it is."""
    named = {}
    for key, field in FIELDS.items():
        like = (name for name in table.names if re.match(rf"({field.pattern})\b", words_of(name)))
        if (name := next(like, None)) is None:
            return plan
        named[key] = name
    edits: list[Edit] = [
        *(
            MarkMissing(named[key], ("NA",))
            for key in _LEVELS
            if table.column(named[key]).missing.any()
        ),
        *(SetType(named[key], "category") for key in _LEVELS),
        Compute(SHARE, "workload", tuple(named[key] for key in _TIME)),
        Compute(PAY, "fte", (*(named[key] for key in _PARTS), SHARE), 1.0),
    ]
    if PAY not in table.names:
        plan = with_edits(plan, *edits)
    plan = _with_settings(table, _with_roles(plan, named), named)
    population = table.column(named["population"])
    if all(each.column != population.name for each in plan.where):
        # Apprentices, trainees and the like have other numbers, and a blank is the main one.
        kept = tuple(value for value in ("1", None) if population.find(value) is not None)
        only = Condition(population.name, "in", kept) if population.missing.any() else None
        plan = replace(plan, where=(*plan.where, only or Condition(population.name, "==", "1")))
    words = plan.reporting.words
    called = {named[key]: field.called for key, field in FIELDS.items()} | dict(words.columns)
    words = replace(
        words,
        columns=tuple(called.items()),
        unit=words.unit or "CHF a month",
        identifier=words.identifier or named["key"],
    )
    return replace(plan, reporting=replace(plan.reporting, words=words))


def _with_roles(plan: Plan, named: dict[str, str]) -> Plan:
    if not plan.decision:
        plan = replace(plan.with_role(PAY, "decision"), better=plan.better or "higher")
    if not plan.protected:
        plan = plan.with_role(named["sex"], "protected")
    for key in () if plan.justified else _FACTORS:
        plan = plan if plan.role(named[key]) else plan.with_role(named[key], "justified")
    for name in (named[key] for key in (*_PARTS, *_TIME, "year", "population")):
        plan = plan if plan.role(name) else plan.with_role(name, "ignored")
    return plan


def _with_settings(table: Table, plan: Plan, named: dict[str, str]) -> Plan:
    week = table.column(named["week"])
    settings: dict[str, SettingValue] = {
        **{f"logib.{key}": named[key] for key in _FACTORS},
        "logib.pay": PAY,
        "layouts.base_pay": (named["basic"], named["thirteenth"]),
        "layouts.variable_pay": (named["allowances"], named["special"]),
        "layouts.category": named["function"],
        "pay.period": "month",
        "pay.weekly_hours": usual_week(amounts(week)),
    }
    for name, value in (settings | dict(plan.settings)).items():
        plan = plan.with_setting(name, value)
    return plan
