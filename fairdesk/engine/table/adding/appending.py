"""Puts the rows of further tables below the first's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.additions import AppendRows
from fairdesk.engine.table import limits
from fairdesk.engine.table.adding.habits import written_alike
from fairdesk.engine.table.inference.names import words_of
from fairdesk.engine.table.source import Cells, Source, texts
from fairdesk.engine.wording import quoted


def continued(known: Sequence[str], other: Source, edit: AppendRows) -> dict[str, Cells]:
    """The other table's columns, each under the name of the column that it continues, if any."""
    spare = {cells.name: cells for cells in other.columns}
    found = {}
    for theirs, ours in edit.continues:
        for name, names in ((theirs, list(spare)), (ours, [n for n in known if n not in found])):
            if name not in names:
                raise InputError(f'No column "{name}" is left to pair. {suggestion(name, names)}')
        found[ours] = spare.pop(theirs)
    found |= {name: spare.pop(name) for name in known if name in spare and name not in found}
    alike = {words_of(name): name for name in known if name not in found}
    for name, cells in spare.items():
        own = alike.pop(words_of(name), name)
        found[f"{own} (2)" if own in found else own] = cells
    return found


def append(first: Source, added: Sequence[tuple[AppendRows, Source]]) -> Source:
    tables = [{cells.name: cells for cells in first.columns}]
    names, notices = list(tables[0]), []
    sizes, unread = [first.rows], [first.unread]
    seen = {(first.sha256, first.layout)}
    for edit, other in added:
        if (other.sha256, other.layout) in seen:
            raise InputError(f"{other.name} is in the table already, and would count twice.")
        seen.add((other.sha256, other.layout))
        columns = continued(names, other, edit)
        if columns.keys().isdisjoint(names):
            raise InputError(
                f"{other.name} has none of the first table's columns, so it cannot be more rows."
            )
        notices += _notices(names, columns, other, sum(sizes))
        names += [name for name in columns if name not in names]
        tables.append(columns)
        unread.append(other.unread + sum(sizes))
        sizes.append(other.rows)
    limits.check_shape(sum(sizes), len(names))
    stacked = []
    for name in names:
        parts = [
            table.get(name) or Cells(name, np.zeros(size, dtype=np.int32), texts([""]))
            for table, size in zip(tables, sizes, strict=True)
        ]
        alike, said = written_alike(parts, [first, *(other for _, other in added)], name)
        notices += said
        stacked.append(_stacked(name, alike, [table[name] for table in tables if name in table]))
    return replace(first, columns=tuple(stacked), unread=np.concatenate(unread)).noting(*notices)


def _notices(
    known: Sequence[str], columns: dict[str, Cells], other: Source, above: int
) -> list[Notice]:
    notices = [Notice(None, f"Rows {above + 1:,} to {above + other.rows:,} are from {other.name}.")]
    if lacking := [name for name in known if name not in columns]:
        fact = f"{other.name} lacks {quoted(lacking)}, so its rows are blank there."
        notices.append(Notice(None, fact, warning=True))
    if new := [name for name in columns if name not in known]:
        fact = f"{other.name} brings {quoted(new)}, where the rows above it are blank."
        notices.append(Notice(None, fact, warning=True))
    return notices


def _stacked(name: str, parts: Sequence[Cells], given: Sequence[Cells]) -> Cells:
    starts = np.cumsum([0, *(len(part.values) for part in parts)])
    pairs = zip(parts, starts, strict=False)
    codes = np.concatenate([part.codes.astype(np.int64) + start for part, start in pairs])
    cells = Cells.of(name, codes, pa.concat_arrays([part.values for part in parts]))
    declared = given[0].declared if len({each.declared for each in given}) == 1 else ""
    label_codes = dict(pair for each in reversed(given) for pair in each.label_codes)
    return replace(cells, declared=declared, label_codes=tuple(label_codes.items()))
