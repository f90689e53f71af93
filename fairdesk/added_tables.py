"""Turns the `join` and `append` arguments into further tables and the edits that use them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fairdesk.engine.audit.editing import with_edits
from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.additions import REPEATS, AddedFile, AppendRows, JoinColumns, Repeats
from fairdesk.engine.plan.edits import RenameColumn
from fairdesk.engine.plan.questions import split_pair
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table.adding.assembly import assemble, open_added
from fairdesk.engine.table.adding.keys import likely_key
from fairdesk.engine.table.source import Source, tidy_name

_PARTS = {"append": ("table", "match", "reading"), "join": ("table", "on", "repeats", "reading")}


@dataclass(frozen=True, eq=False)
class Wanted:
    is_join: bool
    data: Path | pd.DataFrame
    reading: Reading
    # Pairs of a column of the first table and one of this: the key, or columns that continue.
    pairs: tuple[tuple[str, str], ...]
    repeats: Repeats | None


def tables_wanted(choices: Mapping[str, Any]) -> list[Wanted]:
    return [_wanted(kind, each) for kind in _PARTS for each in _listed(choices.get(kind))]


def _listed(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def _wanted(kind: str, given: Any) -> Wanted:
    asked = dict(given) if isinstance(given, Mapping) else {"table": given}
    for name in asked.keys() - set(_PARTS[kind]):
        raise InputError(f'{kind} has no part "{name}". {suggestion(str(name), _PARTS[kind])}')
    data, repeats = asked.get("table"), asked.get("repeats")
    if not isinstance(data, str | os.PathLike | pd.DataFrame):
        raise InputError(f"{kind} needs a table: a path or a pandas DataFrame.")
    if repeats not in (None, *REPEATS):
        raise InputError(f'repeats cannot be "{repeats}". {suggestion(str(repeats), REPEATS)}')
    named = asked.get("on", asked.get("match"))
    pairs = (
        named.items() if isinstance(named, Mapping) else map(split_pair, map(str, _listed(named)))
    )
    return Wanted(
        kind == "join",
        data if isinstance(data, pd.DataFrame) else Path(data),
        asked.get("reading") or Reading(),
        tuple((tidy_name(str(ours)), tidy_name(str(theirs or ours))) for ours, theirs in pairs),
        repeats,
    )


def with_tables(
    source: Source, plan: Plan, wanted: Sequence[Wanted], progress: Progress
) -> tuple[Source, Plan]:
    in_file = {edit.name: edit.column for edit in plan.edits if isinstance(edit, RenameColumn)}
    for each in wanted:
        file, other = _opened(each, f"table {len(source.others) + 2}", progress)
        pairs = tuple((in_file.get(ours, ours), theirs) for ours, theirs in each.pairs)
        if not each.is_join:
            plan = with_edits(plan, AppendRows(file, tuple((b, a) for a, b in pairs)))
        elif pairs:
            plan = with_edits(plan, JoinColumns(file, pairs, each.repeats))
        elif key := likely_key(assemble(source, plan.edits, progress).columns, other.columns):
            plan = with_edits(plan, JoinColumns(file, (key,), each.repeats))
        else:
            raise InputError(f"Say which column finds a row's match in {file.name}, with --on COL.")
        source = source.with_other(file, other)
    return source, plan


def _opened(wanted: Wanted, frame_name: str, progress: Progress) -> tuple[AddedFile, Source]:
    try:
        return open_added(wanted.data, wanted.reading, progress, frame_name)
    except InputError as error:
        name = wanted.data.name if isinstance(wanted.data, Path) else frame_name
        hint = " For an added file, give such an option as --read-added NAME=VALUE."
        raise InputError(f"{name}: {error}{hint if '--' in str(error) else ''}") from error
