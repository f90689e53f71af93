"""The likeliest columns for what a search found, what happened later, a score and its parts."""

import re
from dataclasses import replace

import numpy as np

from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.regression import LeastSquares
from fairdesk.engine.table import Column, Table
from fairdesk.engine.table.derive import ticked
from fairdesk.engine.table.inference.names import words_of

_FOUND = re.compile(r"\b(contraband|found|hit|seized|seizure|confirmed|substantiated)\b")
_WENT_BADLY = re.compile(r"\b(recid\w*|re ?offen\w+|re ?arrest\w*|reconvict\w*|default(ed)?)\b")
_WENT_WELL = re.compile(r"\b(repaid|did well|succeeded|graduated)\b")
# With these, a name says the opposite of its main word, or speaks of the time before.
_DOUBTFUL = re.compile(
    r"\b(no|not|non|nothing|never|free|priors?|previous|past|history|predicted)\b"
)
_SCORE = re.compile(r"\b(score|decile|points|rating|probability|marks?)\b")
_PARTS = "cutoffs.parts"
_MOST_TRIED = 20
_MOST_PARTS = 6


def with_found(table: Table, plan: Plan) -> Plan:
    """For stops: the column that says what a search found."""
    if not plan.actual and (found := _flags(table, plan, _FOUND)):
        plan = _with_actual(plan, min(found, key=lambda c: (len(c.name), c.name)), False)
    return plan


def with_score(table: Table, plan: Plan) -> Plan:
    later = [*_flags(table, plan, _WENT_BADLY), *_flags(table, plan, _WENT_WELL)]
    if later and not plan.actual:
        column = min(later, key=_vagueness)
        plan = _with_actual(plan, column, bool(_WENT_WELL.search(words_of(column.name))))
    if plan.score is None and (score := likely_score(table, plan)):
        plan = replace(plan, score=score)
        if _PARTS not in dict(plan.settings):
            plan = plan.with_setting(_PARTS, likely_parts(table, score) or None)
    return plan


def likely_score(table: Table, plan: Plan) -> str | None:
    """A number that the decision cuts in two, or else the only one that is named like a score."""
    if plan.better or not plan.decision:
        return plan.decision
    decision = table.column(plan.decision)
    good = np.isin(decision.codes, [decision.find(value) or 0 for value in plan.favourable])
    numbers = [
        each for each in _numbers(table) if each.name not in (decision.name, *plan.protected)
    ]

    def is_cut(column: Column) -> bool:
        known = ~column.missing & ~decision.missing
        one, two = (column.codes[known & side] for side in (good, ~good))
        return bool(len(one) and len(two) and (one.min() > two.max() or two.min() > one.max()))

    named = [each.name for each in numbers if _SCORE.search(words_of(each.name))]
    cut = sorted((each.name for each in numbers if is_cut(each)), key=lambda n: (n not in named, n))
    return cut[0] if cut else named[0] if len(named) == 1 else None


def likely_parts(table: Table, score: str) -> tuple[str, ...]:
    """The columns of which the score is a weighted sum, but for rounding."""
    total = table.column(score)
    if total.kind != "number":
        return ()
    rows = ~total.missing
    others = (each.take(rows) for each in _numbers(table) if each.name != score)
    whole = [each for each in others if not each.missing.any() and each.varies()][:_MOST_TRIED]
    if len(whole) < 2 or rows.sum() < 3 * len(whole):
        return ()
    target, *values = (
        (each - each.mean()) / each.std()
        for each in (c.floats() for c in (total.take(rows), *whole))
    )
    ones = np.ones(len(target))
    fit = LeastSquares(np.vstack([ones, *values]), ones, Progress(), ridge=0)
    slopes = fit.coefficients(target)[1:]
    parts = sorted(
        each.name for each, slope in zip(whole, slopes, strict=True) if abs(slope) > 0.02
    )
    fits = np.mean(fit.residuals(target) ** 2) < 0.005 and 2 <= len(parts) <= _MOST_PARTS
    return tuple(parts) if fits else ()


def _numbers(table: Table) -> list[Column]:
    numbers = (each for each in table.columns if each.kind == "number" and not each.set_aside)
    return sorted((each for each in numbers if each.missing_code > 2), key=lambda each: each.name)


def _flags(table: Table, plan: Plan, pattern: re.Pattern[str]) -> list[Column]:
    return [
        each
        for each in table.columns
        if plan.role(each.name) in (None, "later")
        and pattern.search(words_of(each.name))
        and not _DOUBTFUL.search(words_of(each.name))
        and each.missing_code == 2
        and (yes := ticked(each)) is not None
        and yes.sum() == 1
    ]


def _vagueness(column: Column) -> tuple[bool, int, str]:
    """An outcome within a fixed time is fair to those who were followed for longer."""
    name = words_of(column.name)
    return not re.search(r"(year|month|yr)s?\b", name), len(name), name


def _with_actual(plan: Plan, column: Column, yes_is_good: bool) -> Plan:
    yes = ticked(column)
    assert yes is not None
    return plan.with_role(column.name, "actual", column.text(int(yes[0] != yes_is_good)))
