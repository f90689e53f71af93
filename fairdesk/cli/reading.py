"""Options that say how to read a file and edit its columns. Each answers a question."""

import argparse
import datetime
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, get_args

from fairdesk.engine.audit.editing import with_edits
from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.plan import Plan, edits
from fairdesk.engine.plan.edits import Edit
from fairdesk.engine.plan.questions import split_list, split_pair
from fairdesk.engine.plan.reading import SEPARATORS, Reading


def _one_of(given: str, choices: tuple[str, ...]) -> Any:
    if given not in choices:
        raise InputError(f'"{given}" is not a choice. {suggestion(given, choices)}')
    return given


def _pair(text: str) -> tuple[str, str]:
    name, value = split_pair(text)
    if value is None:
        raise ValueError(text)
    return name, value


def _anywhere(text: str, choices: tuple[str, ...]) -> tuple[str | None, Any]:
    """A choice for one column or, where none is named, for all."""
    name, value = split_pair(text)
    return (None, _one_of(name, choices)) if value is None else (name, _one_of(value, choices))


def _set_type(text: str) -> Edit:
    column, kind = _pair(text)
    return edits.SetType(column, _one_of(kind, ("category", "number", "date")))


def _merge(text: str) -> Edit:
    column, change = _pair(text)
    value, into = _pair(change)
    return edits.MergeValues(column, (value,), into)


def _bin(text: str) -> Edit:
    name, rest = _pair(text)
    column, *cuts = split_list(rest)
    return edits.Bin(name, column, tuple(map(float, cuts)))


def _scale_below(text: str) -> Edit:
    column, rest = _pair(text)
    below, factor = map(float, split_list(rest))
    return edits.ScaleBelow(column, below, factor)


def _compute(text: str) -> Edit:
    name, rest = _pair(text)
    formula, _, arguments = rest.partition(":")
    columns = split_list(arguments)
    parts = ("year", "month", "weekday", "hour", "time_of_day")
    _one_of(formula, (*get_args(edits.Formula), *parts, "age"))
    if formula == "age":
        column, on = columns
        return edits.DatePart(name, column, "age", datetime.date.fromisoformat(on).isoformat())
    if formula in parts:
        (column,) = columns
        return edits.DatePart(name, column, _one_of(formula, parts))
    if formula == "fte":
        return edits.Compute(name, "fte", columns[:-1], float(columns[-1]))
    return edits.Compute(name, _one_of(formula, get_args(edits.Formula)), columns)


def _valued(edit: Callable[[str, tuple[str, ...]], Edit]) -> Callable[[str], Edit]:
    return lambda text: edit(_pair(text)[0], (_pair(text)[1],))


def _listed(edit: Callable[[str, tuple[str, ...]], Edit]) -> Callable[[str], Edit]:
    return lambda text: edit(_pair(text)[0], split_list(_pair(text)[1]))


# For each option: its form, its help, and what reads it.
_EDITS: dict[str, tuple[str, str, Callable[[str], Edit]]] = {
    "type": ("COL=KIND", "read a column as category, number or date", _set_type),
    "decimal": (
        "[COL=]MARK",
        "point or comma: settles 1.234",
        lambda text: edits.SetDecimal(*_anywhere(text, get_args(edits.DecimalMark))),
    ),
    "dates": (
        "[COL=]ORDER",
        "day-first or month-first: settles 01/02/2024",
        lambda text: edits.SetDateOrder(*_anywhere(text, get_args(edits.DateOrder))),
    ),
    "missing": ("COL=VALUE", "this value stands for missing", _valued(edits.MarkMissing)),
    "as-typed": ("COL=VALUE", "this value is real: keep it apart", _valued(edits.KeepValues)),
    "merge": ("COL=VALUE=NEW", "merge a value into another, or rename it", _merge),
    "blank": ("COL=VALUE", "a blank means this value", lambda text: edits.FillBlanks(*_pair(text))),
    "scale-below": (
        "COL=LIMIT,FACTOR",
        "multiply the amounts under a limit: 1000,2080 turns hourly rates into annual pay",
        _scale_below,
    ),
    "rename": ("COL=NEW", "rename a column", lambda text: edits.RenameColumn(*_pair(text))),
    "bin": ("NEW=COL,CUT,CUT", "a new column of bands that start at these numbers", _bin),
    "compute": (
        "NEW=FORMULA:COL,COL",
        "a new column: sum, difference, product, ratio, years:FROM,TO, year:COL, month:COL, "
        "weekday:COL, hour:COL, time_of_day:COL, "
        "age:COL,2024-12-31 or fte:PAY,PAY,WORKING_TIME,FULL_TIME",
        _compute,
    ),
    "combine": ("NEW=COL,COL", "one column from several yes/no columns", _listed(edits.Combine)),
    "race-and-ethnicity": (
        "NEW=RACE,ETHNICITY",
        "one column from the two, in which Hispanic overrides race",
        _listed(edits.RaceAndEthnicity),
    ),
    "outcome-counts": (
        "NEW=COL,COL",
        "these columns count the people with each outcome; their names are the values of NEW",
        _listed(edits.StackCounts),
    ),
}


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file (detected unless given)").add_argument
    add("--separator", metavar="MARK", help=f"one character, or {', '.join(SEPARATORS)}")
    add("--encoding", metavar="NAME", help="such as utf-8, utf-16 or windows-1252")
    add("--member", metavar="FILE", help="the file to read from a zip archive")
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or number")
    add("--header-row", type=int, metavar="N", help="the row of column names; 0 for none")
    add("--header-lines", type=int, metavar="N", help="over how many rows the names run")
    add("--uneven-rows", choices=("skip", "pad"), help="what to do with a row of too few cells")
    add("--formulas", choices=("as-saved",), help="go on although formulas have no results")
    add = parser.add_argument_group("editing columns (repeatable, applied in order)").add_argument
    for name, (form, text, _) in _EDITS.items():
        tagged = lambda given, name=name: (name, given)  # noqa: E731
        add(f"--{name}", dest="edits", action="append", type=tagged, metavar=form, help=text)


def with_reading_options(args: argparse.Namespace, plan: Plan) -> Plan:
    given = {field.name: getattr(args, field.name) for field in fields(Reading)}
    reading = replace(plan.reading, **{k: value for k, value in given.items() if value is not None})
    return with_edits(replace(plan, reading=reading), *(_edit(*pair) for pair in args.edits or ()))


def _edit(name: str, text: str) -> Edit:
    form, _, read = _EDITS[name]
    try:
        return read(text)
    except InputError as error:
        raise InputError(f"--{name}: {error}") from None
    except ValueError:
        raise InputError(f'--{name} takes {form}, got "{text}".') from None
