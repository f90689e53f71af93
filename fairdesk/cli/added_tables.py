"""The options that add further tables. Each `--on` and the like follows the file that it is for."""

import argparse
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from fairdesk.cli.choices import pairs
from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.plan.additions import REPEATS
from fairdesk.engine.plan.reading import Reading

_OPTIONS = {
    "join": ("FILE", "add this table's columns to the rows that match"),
    "on": ("COL[=COL]", "the column to match by, and FILE's name for it; repeat for a longer key"),
    "repeated-keys": ("HOW", f"where rows of FILE share a key and disagree: {', '.join(REPEATS)}"),
    "append": ("FILE", "add this table's rows, such as another year's"),
    "append-match": ("COL=COL", "a column, and the appended file's other name for it"),
    "read-added": ("NAME=VALUE", "how to read the added file, such as sheet=2 or header-row=3"),
}
# For each option, the kinds of table that it can be for.
_FOR = {
    "on": ("join",),
    "repeated-keys": ("join",),
    "append-match": ("append",),
    "read-added": ("join", "append"),
}


def add_table_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("further tables (repeatable)").add_argument
    for name, (form, text) in _OPTIONS.items():
        tagged = lambda given, name=name: (name, given)  # noqa: E731
        add(f"--{name}", dest="tables", action="append", type=tagged, metavar=form, help=text)


def added_paths(args: argparse.Namespace) -> list[Path]:
    return [Path(value) for name, value in args.tables or () if name not in _FOR]


def tables_in(args: argparse.Namespace) -> dict[str, list[dict[str, Any]]]:
    """As the Python call's `join` and `append`."""
    given = args.tables or []
    tables = {
        at: (kind, {"table": path}) for at, (kind, path) in enumerate(given) if kind not in _FOR
    }
    for at, (name, value) in enumerate(given):
        if name not in _FOR:
            continue
        fitting = [place for place, (kind, _) in tables.items() if kind in _FOR[name]]
        if not fitting:
            raise InputError(f"--{name} needs a table. Name it with --{_FOR[name][0]} FILE.")
        _, table = tables[max((place for place in fitting if place < at), default=fitting[0])]
        if name == "read-added":
            table["reading"] = _reading(table.get("reading", Reading()), value)
        elif name == "repeated-keys":
            table["repeats"] = value
        else:
            table.setdefault("on" if name == "on" else "match", []).append(value)
    return {kind: [t for each, t in tables.values() if each == kind] for kind in ("join", "append")}


def _reading(reading: Reading, text: str) -> Reading:
    ((name, value),) = pairs([text], "read-added")
    known = [field.name.replace("_", "-") for field in fields(Reading)]
    if name not in known:
        raise InputError(f'--read-added has no "{name}". {suggestion(name, known)}')
    counts = name.startswith("header")
    if counts and not value.isdecimal():
        raise InputError(f'--read-added {name} takes a whole number, got "{value}".')
    change: dict[str, Any] = {name.replace("-", "_"): int(value) if counts else value}
    return replace(reading, **change)
