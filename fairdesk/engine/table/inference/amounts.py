"""Amounts that cannot be compared as they stand: absurd cells, and pay for different periods."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from fairdesk.engine.arrays import Floats
from fairdesk.engine.conditions import spell_number
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan.edits import ScaleBelow
from fairdesk.engine.plan.questions import Answer, Question, option, pair
from fairdesk.engine.table.inference import names
from fairdesk.engine.table.inference.doubts import keep_answer, missing_answer
from fairdesk.engine.table.inference.sentinels import is_code
from fairdesk.engine.table.model import Column
from fairdesk.engine.wording import listing

# How many times the next largest amount a cell must be to bring a warning, and to stop an audit.
SUSPECT, ABSURD = 100, 1000
# The square of more than this overflows the single precision in which some models work.
INCALCULABLE = 1e19
_MOST_OUTLIERS = 10
_FEWEST_OTHERS = 5
# No amount lies between hourly rates and salaries over a stretch of this ratio.
_EMPTY_STRETCH = 8
_HIGHEST_LIKELY_RATE = 300
_WEEKLY_HOURS = (40, 37.5, 35)
# For each period: its weeks, and the range of a typical salary over a typical hourly rate.
_PERIODS = {"year": (52, 500, 10_000), "month": (52 / 12, 80, 500)}


def amount_questions(column: Column, kept: frozenset[str], scaled: bool) -> Iterator[Question]:
    """`scaled` says that the analyst has settled the pay periods."""
    outliers, periods = _outlier_question(column, kept), _period_question(column)
    # A few salaries among hourly rates are also far above the rest.
    hourly = periods and np.median(column.numbers) < _HIGHEST_LIKELY_RATE
    if outliers and (outliers.blocks or not hourly):
        yield outliers
    elif periods and not scaled:
        yield periods


def rescaled(values: Floats, scales: Sequence[ScaleBelow]) -> Floats:
    for scale in scales:
        if not (0 < scale.factor < ABSURD**2 and 0 < scale.below < INCALCULABLE):
            raise InputError(
                f'To multiply amounts in "{scale.column}", give a limit and a factor above 0, '
                "such as 1000 and 2080."
            )
        values, under = values.copy(), (values > 0) & (values < scale.below)
        values[under] = np.round(values[under] * scale.factor, 8)
    return values


def _outlier_question(column: Column, kept: frozenset[str]) -> Question | None:
    sizes = np.abs(column.numbers)
    top = np.unique(sizes[sizes > 0])
    candidates = range(max(len(top) - _MOST_OUTLIERS, _FEWEST_OTHERS), len(top))
    leaps = (top[place] for place in candidates if top[place] / SUSPECT >= top[place - 1])
    far = sizes >= min(next(leaps, math.inf), INCALCULABLE)
    ordinary = sizes[~far].max(initial=0)
    for place in np.flatnonzero(far & (sizes < INCALCULABLE)).tolist():
        # A code such as 999999 has a question of its own.
        text = column.text(place)
        far[place] = text not in kept and not is_code(text)
    if not far.any() or not ordinary:
        return None
    rows = np.flatnonzero(column.among(np.append(far, False))) + 1
    if len(rows) > _MOST_OUTLIERS and sizes[far].max() < INCALCULABLE:
        return None
    name, values = column.name, [column.text(place) for place in np.flatnonzero(far).tolist()]
    where = f"{'rows' if len(rows) > 1 else 'row'} {_some([f'{row:,}' for row in rows[:7]])}"
    text = (
        f'"{name}" holds {_some(values)} in {where}, though no other value goes beyond '
        f"{spell_number(ordinary)}. Such cells are often mistakes, and would swamp any average."
    )
    blocks = bool(sizes[far].max() >= INCALCULABLE)
    answers = (missing_answer(name, values), keep_answer("Keep as real", name, values))
    return Question(
        name,
        text,
        answers[:1] if blocks else answers,
        blocks,
        warning=True,
        discreet=f'A few values of "{name}" are {SUSPECT} times any other, and count as real.',
        blocks_decision=bool(sizes[far].max() / ABSURD >= ordinary),
    )


def _some(items: list[str]) -> str:
    return listing([*items[:6], "more"] if items[6:] else items)


def _period_question(column: Column) -> Question | None:
    name, levels = column.name, column.numbers
    levels = levels[(levels >= 1) & (levels < INCALCULABLE)]
    if len(levels) < 3 or names.names_variable_pay(name):
        return None
    steps = np.diff(np.log(levels))
    named = names.names_pay(name) or names.names_base_pay(name)
    for place in np.flatnonzero(steps >= math.log(_EMPTY_STRETCH)):
        low, high = levels[: place + 1], levels[place + 1 :]
        # 1 is a token salary, and 9999 a code. Without a telling name, it takes many of each.
        if low[-1] < 2 or all(is_code(spell_number(level)) for level in high[:5]):
            continue
        if not named and min(len(low), len(high)) < _FEWEST_OTHERS:
            continue
        for period, (_, least, most) in _PERIODS.items():
            if least <= np.median(high) / np.median(low) < most and (named or period == "year"):
                between = float(f"{math.sqrt(low[-1] * high[0]):.1g}")
                return _hourly_question(name, between, period)
    return None


def _hourly_question(column: str, below: float, period: str) -> Question:
    def answer(label: str, factor: float) -> Answer:
        typed = pair(column, f"{spell_number(below)},{spell_number(factor)}")
        return Answer(label, option("scale-below", typed), (ScaleBelow(column, below, factor),))

    hours = {week: round(week * _PERIODS[period][0], 2) for week in _WEEKLY_HOURS}
    answers = (
        *(answer(f"Hourly, at {week:g} hours a week", total) for week, total in hours.items()),
        answer("Use the figures as they stand", 1),
    )
    fact = (
        f'"{column}" seems to mix pay by the hour (the amounts under {below:,.0f}) with pay by '
        f"the {period}, which cannot be compared as they stand."
    )
    text = f"{fact} Should the hourly amounts be turned into pay for a {period}?"
    return Question(column, text, answers, warning=True, discreet=fact, blocks_decision=True)
