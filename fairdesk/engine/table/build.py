"""Types a source's columns and applies the analyst's edits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.plan.edits import (
    Bin,
    Combine,
    Correction,
    DatePart,
    Derivation,
    Edit,
    RaceAndEthnicity,
    RenameColumn,
    SetType,
    StackCounts,
    inputs_of,
    outputs_of,
)
from fairdesk.engine.plan.questions import option, pair
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import clock, limits
from fairdesk.engine.table.adding.assembly import Assembly, assemble
from fairdesk.engine.table.derive import derive, stack_counts
from fairdesk.engine.table.inference.column import Habits, Inferred, infer
from fairdesk.engine.table.model import Column, Table, column_named
from fairdesk.engine.table.source import Cells, Source, texts

T = TypeVar("T")
# Each column's latest typing, so that an edit to one column does not type the others again.
_latest: WeakKeyDictionary[Cells, tuple[object, Inferred]] = WeakKeyDictionary()
# Below this many values, a column is typed too quickly for Cancel to matter.
_MANY_VALUES = 100_000
_WHICH_FILE = "it says which file a row came from"


def make_table(source: Source, edits: Sequence[Edit], progress: Progress) -> Table:
    with limits.within_memory():
        whole = assemble(source, edits, progress)
        names = _names(whole, edits)
        found = _infer_parts(whole, names, edits, progress.part(0, 0.9))
        columns = [
            each.column.changed(set_aside=_WHICH_FILE)
            if cells.name == whole.file_column
            else each.column
            for each, cells in zip(found, whole.columns, strict=True)
        ]
        table = Table(
            source.name,
            source.sha256,
            tuple(_without_copies(columns)),
            (*whole.notices, *(notice for each in found for notice in each.notices)),
            (*source.questions, *(question for each in found for question in each.questions)),
            whole.parts[0].unread,
            whole.brought,
        )
        for edit in edits:
            progress.check()
            if isinstance(edit, StackCounts):
                table = _stacked(table, edit, edits)
            elif isinstance(edit, Derivation):
                table = _extended(table, edit, edits, dict(zip(names, whole.columns, strict=True)))
    pa.default_memory_pool().release_unused()
    return table


def _names(source: Assembly, edits: Sequence[Edit]) -> list[str]:
    """The source's columns by their final names. Refuses edits that name no column, or clash."""
    names = [cells.name for cells in source.columns]
    made: list[str] = []
    for edit in sorted(edits, key=lambda edit: not isinstance(edit, RenameColumn)):
        if not isinstance(edit, Edit):
            raise InputError(f"Expected an edit from fairdesk.engine.plan.edits, got {edit!r}.")
        for name in outputs_of(edit):
            _check_new_name(name, edit, [*names, *made])
            if isinstance(edit, RenameColumn):
                _require(edit.column, names)
                names[names.index(edit.column)] = name
            else:
                made.append(name)
    for edit in edits:
        if isinstance(edit, Correction) and edit.column is not None:
            _require(edit.column, [*names, *made])
    return names


def _check_new_name(name: str, edit: Edit, taken: list[str]) -> None:
    if not name.strip():
        raise InputError("A new column needs a name of its own.")
    if name not in taken:
        return
    if isinstance(edit, StackCounts) and name == edit.count:
        rename = option("rename", pair(name, f"Old {name}"))
        raise InputError(
            f'The counts go into a new column "{name}", and the table has one of that name. '
            f"Rename the table's column, on the Data page or with {rename}."
        )
    raise InputError(
        f'A new column needs a name of its own, and the table has "{name}" already. Choose '
        "another name."
    )


def _require(name: str, known: list[str]) -> None:
    if name not in known:
        raise InputError(f'There is no column "{name}". {suggestion(name, known)}')


def _corrections(name: str, edits: Sequence[Edit]) -> tuple[Correction, ...]:
    own = [e for e in edits if isinstance(e, Correction) and e.column in (name, None)]
    return tuple(sorted(own, key=lambda edit: edit.column is not None))


def _infer_parts(
    whole: Assembly, names: list[str], edits: Sequence[Edit], progress: Progress
) -> list[Inferred]:
    """Each file has its own way of writing numbers and dates."""
    found: list[Inferred] = []
    for part in whole.parts:
        start, end = len(found), len(found) + len(part.columns)
        share = progress.part(start / len(names), end / len(names))
        found += _infer_all(part, names[start:end], edits, share)
    return found


def _infer_all(
    source: Source, names: list[str], edits: Sequence[Edit], progress: Progress
) -> list[Inferred]:
    def typed(place: int, habits: Habits) -> Inferred:
        cells = replace(source.columns[place], name=names[place])
        corrections = _corrections(cells.name, edits)
        if len(cells.values) < _MANY_VALUES:
            return infer(cells, corrections, habits)
        return limits.cancellably(lambda: infer(cells, corrections, habits), progress)

    habits = Habits(
        comma_separated=source.layout.separator == "," or source.layout.format == "DataFrame"
    )
    found = []
    for place, cells in enumerate(source.columns):
        progress.step(place / len(names))
        key = (names[place], _corrections(names[place], edits))
        latest = _latest.get(cells)
        if latest is None or latest[0] != key:
            latest = _latest[cells] = key, typed(place, habits)
        found.append(latest[1])
    written = [f for f, cells in zip(found, source.columns, strict=True) if not cells.declared]
    mark = _only({mark for each in written for mark in each.marks})
    order = _only({order for each in found for order in each.orders})
    if mark or order:
        habits = replace(habits, mark=mark, order=order)
        found = [typed(p, habits) if each.unsure else each for p, each in enumerate(found)]
    return found


def _only(options: set[T]) -> T | None:
    return options.pop() if len(options) == 1 else None


def _without_copies(columns: list[Column]) -> list[Column]:
    """Set aside a column that repeats both the name and the cells of another."""
    by_name = {column.name: column for column in columns}
    for place, column in enumerate(columns):
        first = by_name.get(column.name.rpartition(" (")[0])
        if (
            first
            and first.labels == column.labels
            and np.array_equal(first.numbers, column.numbers)
            and np.array_equal(first.codes, column.codes)
        ):
            columns[place] = column.changed(set_aside=f'it is a copy of "{first.name}"')
    return columns


def _corrected(column: Column, edits: Sequence[Edit]) -> Column:
    """A new column under the corrections that name it."""
    corrections = [edit for edit in _corrections(column.name, edits) if edit.column]
    if not corrections:
        return column
    spelled = (
        pa.array(column.numbers).cast(pa.large_string()) if column.ordered else texts(column.labels)
    )
    cells = Cells.of(column.name, column.codes, pa.concat_arrays([spelled, texts([""])]))
    own_type = SetType(column.name, column.kind)
    return infer(replace(cells, declared="number"), [own_type, *corrections], Habits()).column


def _extended(
    table: Table, edit: Derivation, edits: Sequence[Edit], cells: dict[str, Cells]
) -> Table:
    assert not isinstance(edit, StackCounts)
    inputs = [column_named(table.columns, name) for name in inputs_of(edit)]
    if isinstance(edit, DatePart) and edit.part in clock.PARTS:
        column, notices = clock.time_part(edit, inputs[0], cells.get(edit.column))
    else:
        column, notices = derive(edit, inputs)
    column = replace(_corrected(column, edits), made_from=_ancestors(inputs), set_aside="")
    columns = table.columns
    if isinstance(edit, Bin | Combine | RaceAndEthnicity):
        reason = f'"{edit.name}" takes its place'
        columns = tuple(c.changed(set_aside=reason) if c in inputs else c for c in columns)
    return replace(table, columns=(*columns, column), notices=(*table.notices, *notices))


def _ancestors(inputs: Sequence[Column]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for c in inputs for name in (c.name, *c.made_from)))


def _stacked(table: Table, edit: StackCounts, edits: Sequence[Edit]) -> Table:
    inputs = [column_named(table.columns, name) for name in edit.columns]
    limits.check_shape(table.rows * len(inputs), len(table.columns))
    rows, outcome, counts = stack_counts(edit, inputs)
    others = (c.at(rows) for c in table.columns if c not in inputs)
    counts = replace(_corrected(counts, edits), made_from=_ancestors(inputs))
    return replace(
        table,
        columns=(*others, _corrected(outcome, edits), counts),
        unread=np.flatnonzero(np.isin(rows, table.unread)),
    )
