"""Describes all that a program can rely on, in whichever fairdesk is on the path.

`0.1.0.json` is this description of that release, and is never edited. To record a later one, put
it on PYTHONPATH and run this file.
"""

import argparse
import dataclasses
import inspect
import json
import pkgutil
import sys
from contextlib import suppress
from pathlib import Path
from unittest import mock

import fairdesk
from fairdesk.choices import _READERS
from fairdesk.cli import main
from fairdesk.engine.audit.catalogue import SETTINGS, STAGES
from fairdesk.engine.plan import Plan

SAVED = Path(__file__).parent.parent / "project" / "saved"
EDITS = (
    *("RenameColumn", "SetType", "SetDecimal", "SetDateOrder", "MarkMissing", "KeepValues"),
    *("MergeValues", "Bin", "DatePart", "Compute", "Combine", "StackCounts"),
)
IMPORTS = (
    *("fairdesk:audit", "fairdesk:InputError", "fairdesk.cli:main"),
    "fairdesk.report.export:export_report",
    "fairdesk.engine.audit:Auditor",
    "fairdesk.engine.conditions:Condition",
    "fairdesk.engine.plan:Plan",
    "fairdesk.engine.plan.background:Background",
    "fairdesk.engine.plan.reading:Reading",
    "fairdesk.engine.plan.reporting:Reporting",
    "fairdesk.engine.progress:Progress",
    "fairdesk.engine.result:Result",
    "fairdesk.engine.settings:Setting",
    *("fairdesk.engine.stage:Stage", "fairdesk.engine.stage:Inputs"),
    *(f"fairdesk.engine.plan.edits:{name}" for name in EDITS),
)


def flags(*command):
    """The options of the parser that `fairdesk COMMAND` builds."""
    stop = mock.patch.object(
        argparse.ArgumentParser, "parse_args", autospec=True, side_effect=SystemExit
    )
    with stop as parse, suppress(SystemExit):
        main([*command, "--help"])
    return {
        name: {
            "values": action.nargs if action.nargs is not None else 1,
            "repeats": isinstance(action, argparse._AppendAction),
            "choices": action.choices and sorted(action.choices),
        }
        for action in parse.call_args.args[0]._actions
        for name in action.option_strings or ["FILE"]
    }


def settings():
    return {
        name: {
            "kind": setting.kind,
            "default": repr(setting.default),
            "low": str(setting.low),
            "high": str(setting.high),
            "choices": [value for value, _ in setting.choices],
        }
        for name, setting in SETTINGS.items()
    }


def parameters(function):
    """Those that have a name, in order. A default that is no plain value is only marked."""
    found = []
    for each in inspect.signature(function).parameters.values():
        if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL):
            entry = {"name": each.name, "by_position": each.kind != each.KEYWORD_ONLY}
            if each.default is not each.empty:
                plain = isinstance(each.default, str | int | float | tuple | None)
                entry["default"] = repr(each.default) if plain else "..."
            found.append(entry)
    return found


def described(path):
    thing = pkgutil.resolve_name(path)
    if not inspect.isclass(thing):
        return {"calls": {"": parameters(thing)}, "attributes": []}
    if issubclass(thing, Exception):
        return {"calls": {}, "attributes": [], "bases": [base.__name__ for base in thing.__mro__]}
    members = {
        name: member
        for name, member in inspect.getmembers(thing)
        if not name.startswith("_") or name == "__getitem__"
    }
    fields = [f.name for f in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
    calls = {
        name: parameters(member)
        for name, member in members.items()
        if inspect.isfunction(member) and name not in fields
    }
    return {"calls": {"": parameters(thing), **calls}, "attributes": sorted({*members, *fields})}


def key_paths(content, columns, path=""):
    """Such as "rates[].group". The keys inside a group are the table's own, and left out."""
    if isinstance(content, list):
        for item in content:
            yield from key_paths(item, columns, f"{path}[]")
    elif isinstance(content, dict) and not content.keys() <= set(columns):
        for key, item in content.items():
            inner = f"{path}.{key}".lstrip(".")
            yield inner
            yield from key_paths(item, columns, inner)


def json_keys(results):
    return {path for r in results for path in key_paths(r.to_dict(), r.study.table.names)}


if __name__ == "__main__":
    projects = sorted(SAVED.glob("format-1-*.fairdesk"))
    surface = {
        "flags": {"": flags(), "audit": flags("audit")},
        "arguments": sorted(_READERS),
        "stages": {name: stage.by_default(Plan()) for name, stage in STAGES.items()},
        "settings": settings(),
        "imports": {path: described(path) for path in IMPORTS},
        "json": sorted(json_keys(map(fairdesk.audit, projects))),
    }
    sys.stdout.write(json.dumps(surface, indent=1) + "\n")
