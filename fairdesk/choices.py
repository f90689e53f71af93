"""Turns the Python call's arguments, and the command line's, into a plan."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from fairdesk.engine.audit.catalogue import setting_named
from fairdesk.engine.conditions import Condition, Value
from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.methods.rule_measures.shares import background_from, read_second_table
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.background import Background
from fairdesk.engine.plan.benchmark import Benchmark
from fairdesk.engine.progress import Progress
from fairdesk.engine.table.adding.assembly import additions_in
from fairdesk.engine.table.source import tidy_name
from fairdesk.jobs import job_named


def plan_from(choices: Mapping[str, Any], plan: Plan) -> Plan:
    """Lay loosely typed choices over a plan. A choice of None leaves the plan's own."""
    # A project's good outcome belongs to its decision, and is one of two kinds.
    new_decision = choices.get("decision") not in (None, plan.decision)
    if new_decision or any(choices.get(name) is not None for name in ("favourable", "better")):
        plan = replace(plan, favourable=(), better=None)
    if new_decision:
        plan = replace(plan, leave_out=(), steps=(), open_step=None)
    background = plan.background
    for name, given in choices.items():
        if name not in _READERS:
            raise InputError(f'There is no choice "{name}". {suggestion(name, _READERS)}')
        if given is None or _READERS[name] is None:
            continue
        value = _READERS[name](given)
        if name == "settings":
            for setting, chosen in value:
                plan = plan.with_setting(setting, chosen)
        elif name == "edits":
            # A project's further tables are its data, which other edits do not replace.
            tables = (edit for edit in additions_in(plan.edits) if edit not in value)
            plan = replace(plan, edits=(*tables, *value))
        elif name == "budget":
            plan = plan.with_setting("pay.budget", value)
        elif name == "background":
            background = value
        else:
            plan = replace(plan, **{name: value})
    if not plan.favourable and not plan.better:
        plan = replace(plan, favourable=plan.ladder[-1:])
    benchmarked = (each.column for each in plan.benchmark)
    plan = replace(plan, protected=tuple(dict.fromkeys([*plan.protected, *benchmarked])))
    # Last, because it keeps its column only if no other choice gave that a role.
    return plan.with_background(background)


def _several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _name(given: Any) -> str:
    return tidy_name(str(given))


def _names(given: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_name, _several(given))))


def _items(given: Any) -> list[tuple[str, Any]]:
    try:
        return [(_name(name), value) for name, value in dict(given).items()]
    except (TypeError, ValueError):
        raise InputError(f"Expected a dict of names and values, got {given!r}.") from None


def _better(given: Any) -> str:
    if given not in ("higher", "lower"):
        raise InputError(f'better must be "higher" or "lower", got "{given}".')
    return str(given)


def _actual(given: Any) -> tuple[str, str] | None:
    pairs = [(name, str(value)) for name, value in _items(given)]
    if len(pairs) > 1:
        raise InputError("Only one column can hold the actual outcome.")
    return pairs[0] if pairs else None


def _conditions(given: Any) -> tuple[Condition, ...]:
    if not isinstance(given, Mapping) and all(isinstance(c, Condition) for c in _several(given)):
        return tuple(_several(given))
    conditions = []
    for column, wanted in _items(given):
        values: list[Value] = [None if each is None else str(each) for each in _several(wanted)]
        several = len(values) != 1
        conditions.append(
            Condition(column, "in", tuple(values))
            if several
            else Condition(column, "==", values[0])
        )
    return tuple(conditions)


def _bands(given: Any) -> tuple[tuple[str, tuple[float, ...]], ...]:
    try:
        return tuple((name, tuple(map(float, _several(cuts)))) for name, cuts in _items(given))
    except (TypeError, ValueError):
        raise InputError(f"Bands start at numbers, such as 40, got {given!r}.") from None


def _fixed(given: Any) -> tuple[tuple[str, bool], ...]:
    """Columns that are fixed from birth, or a dict that says of each whether it is."""
    pairs = _items(given) if isinstance(given, Mapping) else [(n, True) for n in _names(given)]
    for name, fixed in pairs:
        if fixed not in (True, False):
            raise InputError(f'fixed takes True or False for "{name}", got {fixed!r}.')
    return tuple(sorted((name, bool(fixed)) for name, fixed in pairs))


def _values(given: Any) -> tuple[tuple[str, str], ...]:
    return tuple((name, str(value)) for name, values in _items(given) for value in _several(values))


def _not_raised(given: Any) -> tuple[tuple[int, str], ...]:
    rows = _items(given)
    for row, reason in rows:
        if not row.isdecimal() or not str(reason).strip():
            raise InputError(f'To leave someone unraised, give a row and a reason, got "{row}".')
    return tuple(sorted((int(row), str(reason)) for row, reason in rows))


def _arcs(given: Any) -> tuple[tuple[str, ...], ...]:
    arcs = tuple(map(_names, _several(given)))
    for arc in arcs:
        if len(arc) != 2:
            raise InputError(f"An arc joins two different columns, got {', '.join(arc)}.")
    return arcs


def _background(given: Any) -> Background:
    """A second table, or a dict of it (`table`) and how to read it."""
    if isinstance(given, Background):
        return given
    asked = dict(given) if isinstance(given, Mapping) else {"table": given}
    known = ("table", "column", "key", "groups", "unit")
    for name in asked.keys() - set(known):
        raise InputError(f'background has no part "{name}". {suggestion(str(name), known)}')
    data = asked.get("table")
    if not isinstance(data, str | os.PathLike | pd.DataFrame):
        raise InputError("background needs a second table: a path or a pandas DataFrame.")
    table = read_second_table(data if isinstance(data, pd.DataFrame) else Path(data), Progress())
    column = asked.get("column") or asked.get("key") or table.names[0]
    groups = _names(asked.get("groups") or ())
    return background_from(table, column, asked.get("key"), groups, asked.get("unit"))


def _benchmarks(given: Any) -> tuple[Benchmark, ...]:
    """Shares by column and value. A list, of such dicts or of shares, sets several side by side."""
    found: list[Benchmark] = []
    for each in [given] if isinstance(given, Mapping) else _several(given):
        if isinstance(each, Benchmark):
            found.append(each)
            continue
        for column, values in _items(each):
            shares = {value: _several(some) for value, some in _items(values)}
            for place in range(max(map(len, shares.values()), default=0)):
                own = ((v, _share(v, some[place])) for v, some in shares.items() if some[place:])
                found.append(Benchmark(column, tuple(own)))
    return tuple(found)


def _share(value: str, given: Any) -> float:
    text = str(given).strip()
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise InputError(
            f'The share of "{value}" must be a number such as 0.154 or 15.4%, got "{given}".'
        ) from None


def _settings(given: Any) -> list[tuple[str, Any]]:
    return [
        (name, None if value is None else setting_named(name).parse(value))
        for name, value in _items(given)
    ]


_READERS: dict[str, Any] = {
    **dict.fromkeys(["decision", "count", "weight"], _name),
    **dict.fromkeys(["favourable", "protected", "justified", "suspect", "ignore", "keep"], _names),
    **dict.fromkeys(["only", "also", "later", "copies"], _names),
    **dict.fromkeys(["required_arcs", "forbidden_arcs", "justified_arcs", "suspect_arcs"], _arcs),
    **dict.fromkeys(["where", "within"], _conditions),
    **dict.fromkeys(["reading", "reporting"], lambda given: given),
    "cluster": lambda given: _name(given) if given else "",
    "job": lambda given: job_named(str(given)).name,
    # An empty list is an answer too, which no guess may overrule.
    "leave_out": lambda given: _names(given) or ("",),
    "steps": lambda given: _names(given) or ("",),
    **dict.fromkeys(["pools", "by"], _names),
    **dict.fromkeys(["unknown", "known"], _values),
    "benchmark": _benchmarks,
    "score": lambda given: _name(given) or None,
    "budget": lambda given: setting_named("pay.budget").parse(given),
    "not_raised": _not_raised,
    "edits": tuple,
    # These need the data, and `added_tables.py` reads them.
    **dict.fromkeys(["join", "append"]),
    "better": _better,
    "background": _background,
    "reference": lambda given: tuple((name, str(value)) for name, value in _items(given)),
    "actual": _actual,
    "bands": _bands,
    "fixed": _fixed,
    "order": lambda given: tuple(map(_names, _several(given))),
    "settings": _settings,
}
