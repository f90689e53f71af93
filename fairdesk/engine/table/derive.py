"""Makes new columns from others."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.edits import (
    Bin,
    Combine,
    Compute,
    DatePart,
    FurthestStep,
    PayFromRate,
    RaceAndEthnicity,
    StackCounts,
)
from fairdesk.engine.table.days import as_days
from fairdesk.engine.table.inference.numbers import parse_numbers
from fairdesk.engine.table.inference.spellings import NO, YES
from fairdesk.engine.table.model import Column, banded
from fairdesk.engine.table.source import texts

NONE_OF_THESE = "None of these"
HISPANIC = "Hispanic or Latino"
STARTED = "Started"
SEVERAL = "More than one"
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
Made = tuple[Column, list[Notice]]


def derive(
    edit: Bin | DatePart | Compute | PayFromRate | Combine | FurthestStep | RaceAndEthnicity,
    inputs: Sequence[Column],
) -> Made:
    if isinstance(edit, Bin):
        if not edit.cuts or not np.isfinite(edit.cuts).all():
            raise InputError(f'Say at which numbers the bands of "{edit.column}" start.')
        numbers = Column.of_numbers(edit.name, amounts(inputs[0]))
        return banded(numbers, tuple(sorted(set(edit.cuts)))), []
    if isinstance(edit, DatePart) and edit.part == "weekday":
        days = np.nan_to_num(_date_part(edit, inputs[0]), nan=len(WEEKDAYS)).astype(np.int32)
        return Column.of_labels(edit.name, days, [*WEEKDAYS, None]).take(np.arange(len(days))), []
    if isinstance(edit, DatePart):
        return Column.of_numbers(edit.name, _date_part(edit, inputs[0])), []
    if isinstance(edit, PayFromRate):
        return Column.of_numbers(edit.name, _pay_from_rate(edit, inputs)), []
    if isinstance(edit, RaceAndEthnicity):
        return _race_and_ethnicity(edit, inputs)
    if len(inputs) < 2:
        raise InputError(f'"{edit.name}" needs at least two columns to be made from.')
    if isinstance(edit, FurthestStep):
        return _furthest(edit, inputs)
    return _combine(edit, inputs) if isinstance(edit, Combine) else _compute(edit, inputs)


def amounts(column: Column) -> Floats:
    """Each row's number, also where the column's few numbers are held as categories."""
    if column.ordered:
        return column.floats()
    levels = parse_numbers(texts(column.labels)).values
    if np.isnan(levels).any():
        raise InputError(f'"{column.name}" does not hold numbers, so it cannot be calculated with.')
    return np.append(levels, np.nan)[column.codes]


def holds_amounts(column: Column) -> bool:
    if column.ordered:
        return column.kind == "number"
    return (
        0 < len(column.labels) <= 2
        and not np.isnan(parse_numbers(texts(column.labels)).values).any()
    )


def _date_part(edit: DatePart, column: Column) -> Floats:
    if column.kind != "date":
        raise InputError(f'"{column.name}" does not hold dates. Set its type to date first.')
    days = as_days(column.numbers)
    months = days.astype("M8[M]")
    year, month = np.floor(column.numbers), months.astype(np.int64) % 12 + 1
    levels = year if edit.part == "year" else month
    if edit.part == "weekday":
        # Day 0, the first of January 1970, was a Thursday.
        levels = (days.astype(np.int64) + 3) % 7
    if edit.part == "age":
        try:
            on = datetime.date.fromisoformat(edit.on)
        except ValueError:
            raise InputError(
                f'An age is taken on a day written like 2024-12-31, got "{edit.on}".'
            ) from None
        day = (days - months).astype(np.int64) + 1
        levels = on.year - year - (100 * month + day > 100 * on.month + on.day)
    return np.append(levels, np.nan)[column.codes]


def _compute(edit: Compute, inputs: Sequence[Column]) -> Made:
    if edit.formula in ("difference", "ratio", "years") and len(inputs) != 2:
        raise InputError(f'"{edit.name}" is made from exactly two columns, got {len(inputs)}.')
    if edit.formula == "fte" and not edit.full_time > 0:
        raise InputError(f"Full time must be more than 0, got {edit.full_time:g}.")
    values = [amounts(column) for column in inputs]
    notices = []
    with np.errstate(all="ignore"):
        if edit.formula in ("sum", "fte"):
            parts = values if edit.formula == "sum" else values[:-1]
            blank = np.isnan(parts)
            # A blank allowance is none. A blank first column, the base, leaves the sum unknown.
            result = np.where(blank[0], np.nan, np.nansum(parts, axis=0))
            if (blank.any(axis=0) & ~blank[0]).any():
                message = f'In "{edit.name}", a blank in a column after the first counts as 0.'
                notices.append(Notice(edit.name, message, warning=True))
            if edit.formula == "fte":
                result = result * edit.full_time / np.where(values[-1] > 0, values[-1], 0)
        elif edit.formula == "workload":
            result = _workload(edit, values)
        elif edit.formula == "years":
            result = np.round(values[1] - values[0], 2)
        else:
            operation = {"difference": np.subtract, "ratio": np.divide, "product": np.multiply}
            result = reduce(operation[edit.formula], values)
    if edit.formula in ("ratio", "fte") and (values[-1] == 0).any():
        message = f'"{edit.name}" is missing where "{inputs[-1].name}" is 0.'
        notices.append(Notice(edit.name, message, warning=True))
    return Column.of_numbers(edit.name, np.where(np.isfinite(result), result, np.nan)), notices


def usual_week(hours: Floats) -> float | None:
    """The commonest hours, and the longest of those that tie."""
    weeks, rows = np.unique(hours[hours > 0], return_counts=True)
    return float(weeks[rows == rows.max()][-1]) if len(weeks) else None


def _workload(edit: Compute, values: Sequence[Floats]) -> Floats:
    """As Logib has it: full time is the usual week, and a year has 52 of them."""
    if len(values) != 3 or not (values[2] > 0).any():
        raise InputError(
            f'"{edit.name}" is made from an activity rate, the hours paid in the month, and the '
            "usual weekly hours, which at least one row must give."
        )
    rate, paid, week = map(np.nan_to_num, values)
    usual = usual_week(week) or 1.0
    week = np.where(week > 0, week, usual)
    return np.asarray(np.where(rate > 0, week * rate / 100, paid * 12 / 52) / usual)


def _pay_from_rate(edit: PayFromRate, inputs: Sequence[Column]) -> Floats:
    if not (edit.factor > 0 and edit.full_time > 0):
        raise InputError(f'For "{edit.name}", the hours of a full-time post must be more than 0.')
    values = {column.name: amounts(column) for column in inputs}
    paid = values[edit.rate] * edit.factor
    if edit.time:
        paid = paid * values[edit.time] / edit.full_time
    if edit.salary:
        paid = np.where(values[edit.salary] > edit.below, values[edit.salary], paid)
    return paid


def ticked(column: Column) -> Mask | None:
    """For each code of a yes/no column, whether it is a yes. None for any other column."""
    if column.missing_code > 4:
        return None
    labels = [column.text(code).casefold() for code in range(column.missing_code)]
    if not set(labels) <= YES | NO:
        return None
    return np.array([*(label in YES for label in labels), False])


def _combine(edit: Combine, inputs: Sequence[Column]) -> Made:
    rows = len(inputs[0].codes)
    chosen, yeses = np.zeros(rows, dtype=np.int32), np.zeros(rows, dtype=np.int32)
    unsure = np.zeros(rows, dtype=bool)
    for place, column in enumerate(inputs):
        ticks = ticked(column)
        if ticks is None:
            raise InputError(
                f'"{column.name}" is not a yes/no column, so it cannot be combined. Rename its '
                "values to yes and no first."
            )
        chosen[ticks[column.codes]] = place
        yeses += ticks[column.codes]
        unsure |= column.missing
    count = len(inputs)
    codes = np.select([yeses == 1, yeses > 1, ~unsure], [chosen, count, count + 1], count + 2)
    labels = [*_without_common_start(edit.columns), SEVERAL, NONE_OF_THESE, None]
    return Column.of_labels(edit.name, codes, labels).take(np.arange(rows)), []


def passes(column: Column) -> Mask | None:
    """For each code of a column for one step, whether it was passed. None for any other column."""
    if column.kind == "date":
        return np.arange(column.size) < column.missing_code
    marks = [label.casefold() for label in column.labels[:5]]
    if marks and set(marks) <= {"pass", "passed", "fail", "failed"}:
        return np.array([*(mark.startswith("pass") for mark in marks), False])
    return ticked(column)


def _furthest(edit: FurthestStep, inputs: Sequence[Column]) -> Made:
    rows = len(inputs[0].codes)
    furthest, passed = np.zeros(rows, dtype=np.int32), np.zeros(rows, dtype=np.int32)
    for place, column in enumerate(inputs, 1):
        if (marks := passes(column)) is None:
            raise InputError(
                f'"{column.name}" holds neither yes and no nor dates, so it cannot stand for a '
                "step. Rename its values to yes and no first."
            )
        furthest[marks[column.codes]] = place
        passed += marks[column.codes]
    notices = []
    if skipped := int((passed < furthest).sum()):
        fact = (
            f'In "{edit.name}", {skipped:,} rows pass a step without passing an earlier one. They '
            "count as having passed both. If they are many, check the order of the steps."
        )
        notices.append(Notice(edit.name, fact, warning=True))
    made = Column.of_labels(edit.name, furthest, [STARTED, *edit.columns])
    return made.take(np.arange(rows)), notices


def hispanic(column: Column) -> tuple[Mask, Mask] | None:
    """For each code, whether it says Hispanic and whether it says not. None if none says so."""
    if column.missing_code and (yes := ticked(column)) is not None:
        return yes, np.append(~yes[:-1], False)
    labels = [label.casefold() for label in (*column.labels, "")]
    named = np.array([bool(re.search("hispan|latin[oaxe]", label)) for label in labels])
    denied = np.array([bool(re.search(r"\b(not|non|no)\b|nonhisp", label)) for label in labels])
    return (named & ~denied, named & denied) if (named & ~denied).any() else None


def _race_and_ethnicity(edit: RaceAndEthnicity, inputs: Sequence[Column]) -> Made:
    if len(inputs) != 2 or (answers := hispanic(inputs[1])) is None:
        raise InputError(
            f'"{edit.name}" is made from a race and then an ethnicity whose values say who is '
            'Hispanic, such as "Hispanic or Latino" or "yes".'
        )
    race, (yes, no) = inputs[0].as_categories(), (each[inputs[1].codes] for each in answers)
    labels = [HISPANIC if _says_hispanic(label) else label for label in race.labels]
    codes = np.where(yes, race.size, race.codes)
    column = Column.of_labels(edit.name, codes, [*labels, None, HISPANIC])
    # Where some say that they are not Hispanic, those who say nothing may be.
    silent = ~(yes | no) & no.any() & (column.codes != column.find(HISPANIC))
    column = replace(column, codes=np.where(silent, column.missing_code, column.codes))
    fact = f'"{edit.name}" is unknown where "{inputs[1].name}" says neither Hispanic nor not.'
    notices = [Notice(edit.name, fact)] if silent.any() else []
    return column.take(np.arange(len(codes))), notices


def _says_hispanic(label: str) -> bool:
    return label.casefold() in ("hispanic", "latino", "hispanic/latino")


def _without_common_start(names: Sequence[str]) -> list[str]:
    """race_black and race_white give black and white."""
    ends = [mark.end() for mark in re.finditer("[-_ .:=]", names[0])]
    start = max((end for end in ends if len({name[:end] for name in names}) == 1), default=0)
    return [name[start:] or name for name in names]


def stack_counts(edit: StackCounts, inputs: Sequence[Column]) -> tuple[Ints, Column, Column]:
    """The old row behind each new one, then the new outcome and count columns."""
    if len(inputs) < 2:
        raise InputError("Choose at least two count columns, one for each outcome.")
    rows, outcomes = len(inputs[0].codes), len(inputs)
    counts = np.column_stack([amounts(column) for column in inputs]).ravel()
    outcome = Column.of_labels(edit.name, np.tile(np.arange(outcomes), rows), edit.columns)
    return np.repeat(np.arange(rows), outcomes), outcome, Column.of_numbers(edit.count, counts)
