"""Phrases that every page and section words alike."""

import math
import re
from collections.abc import Iterable, Mapping

import numpy as np

from fairdesk.engine.conditions import Condition, Value
from fairdesk.engine.study import Outcome
from fairdesk.engine.table.days import as_days, as_years
from fairdesk.engine.table.model import Column
from fairdesk.engine.wording import listing as listing
from fairdesk.report.numbers import Style

# Smaller numbers under a name with "year" in it are lengths of time.
FIRST_YEAR = 1800


def counted(count: int, one: str = "person", many: str = "people") -> str:
    return f"{count:,} {one if count == 1 else many}"


def value_text(value: Value) -> str:
    if value is None:
        return "blank"
    if isinstance(value, str):
        return value
    return format(value + 0.0, ",.8g" if 10_000 <= abs(value) < 1e8 else ".12g")


def words_in(name: str) -> list[str]:
    """The words of a column's name, however they are joined, in lower case."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def condition_text(condition: Condition) -> str:
    """Such as "age is over 40"."""
    return f"{condition.column} {_predicate(condition, None)}"


def conditions_text(
    conditions: Iterable[Condition],
    empty: str = "everyone",
    columns: Mapping[str, Column] | None = None,
    called: Mapping[str, str] | None = None,
) -> str:
    """Given the `columns`, thresholds read as their values do: "year is 2025 or later"."""
    left, texts = list(conditions), []
    while left:
        first = left.pop(0)
        column = (columns or {}).get(first.column)
        other = next(
            (c for c in left if c.column == first.column and {c.op, first.op} == {"<=", ">"}), None
        )
        if other and column and _is_whole(column):
            left.remove(other)
            above, upto = (first, other) if first.op == ">" else (other, first)
            predicate = _between(above, upto, column)
        else:
            predicate = _predicate(first, column)
        texts.append(f"{(called or {}).get(first.column) or first.column} {predicate}")
    return " and ".join(texts) or empty


def _predicate(condition: Condition, column: Column | None) -> str:
    value, above = condition.value, condition.op == ">"
    if column and column.ordered and condition.op in ("<=", ">") and isinstance(value, float | int):
        if column.kind == "date":
            day = _last_day(value)
            return f"is after {day}" if above else f"is {day} or earlier"
        if _is_whole(column):
            edge = math.floor(value) + above
            if edge == column.numbers[-1 if above else 0]:
                return f"is {value_text(edge)}"
            years = "year" in words_in(column.name) and column.numbers[0] >= FIRST_YEAR
            sides = ("earlier", "later") if years else ("less", "more")
            return f"is {value_text(edge)} or {sides[above]}"
    values = listing(map(value_text, value if isinstance(value, tuple) else (value,)), "or")
    verb = {"!=": "is not", "<=": "is at most", ">": "is over"}.get(condition.op, "is")
    return f"{verb} {values}"


def _between(above: Condition, upto: Condition, column: Column) -> str:
    if not (isinstance(above.value, float | int) and isinstance(upto.value, float | int)):
        return f"{_predicate(above, column)} and {_predicate(upto, column)}"
    low, high = value_text(math.floor(above.value) + 1), value_text(math.floor(upto.value))
    return f"is {low}" if low == high else f"is {low} to {high}"


def _last_day(years: float) -> str:
    """The last day that is not after this moment."""
    day = as_days(np.array([years]))
    return str((day - (as_years(day) > years).astype(int))[0])


def _is_whole(column: Column) -> bool:
    return column.kind == "number" and len(column.numbers) > 0 and not (column.numbers % 1).any()


def good_outcome_text(outcome: Outcome) -> str:
    """Such as "income is >50K" or "salary is higher"."""
    if outcome.numeric:
        return f"{outcome.name} is {'higher' if outcome.sign > 0 else 'lower'}"
    return f"{outcome.name} is {listing(outcome.good_labels, 'or')}"


def level_style(outcome: Outcome) -> Style:
    """How a group's average outcome is written."""
    return "amount" if outcome.numeric else "percent"


def gap_style(outcome: Outcome) -> Style:
    return "amount" if outcome.numeric else "points"


def sentence(text: str) -> str:
    """Capitalise a phrase that starts with our own word, never with a name from the data."""
    return text[:1].upper() + text[1:]
