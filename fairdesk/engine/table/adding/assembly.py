"""Opens further tables, and makes one table of them all."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.additions import AddedFile, Addition, AppendRows, JoinColumns
from fairdesk.engine.plan.edits import Edit
from fairdesk.engine.plan.questions import Unanswered
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import limits
from fairdesk.engine.table.adding.appending import append
from fairdesk.engine.table.adding.joining import filled_in, join
from fairdesk.engine.table.declared import weight_notices
from fairdesk.engine.table.opening import open_source
from fairdesk.engine.table.source import Cells, Source, texts

FILE_COLUMN = "Source file"


@dataclass(frozen=True, eq=False)
class Assembly:
    # The first table with all added rows, then the columns of each joined one, row for row.
    parts: tuple[Source, ...]
    # The columns that exist only through each edit.
    brought: dict[Addition, tuple[str, ...]] = field(default_factory=dict)
    # The column that says which file each row came from, where rows were added.
    file_column: str = ""

    @property
    def columns(self) -> tuple[Cells, ...]:
        return tuple(cells for part in self.parts for cells in part.columns)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return tuple(notice for part in self.parts for notice in part.notices)


# Each source's latest assembly, so that an edit to one column does not join the tables again.
_latest: WeakKeyDictionary[Source, tuple[tuple[Addition, ...], Assembly]] = WeakKeyDictionary()


def additions_in(edits: Iterable[Edit]) -> tuple[Addition, ...]:
    return tuple(edit for edit in edits if isinstance(edit, Addition))


def open_added(
    data: Path | pd.DataFrame, reading: Reading, progress: Progress, frame_name: str = "table 2"
) -> tuple[AddedFile, Source]:
    """Nothing about how it is read can be answered later, so what blocks is raised now."""
    source = open_source(data, reading, progress)
    for question in source.questions:
        if question.blocks:
            raise Unanswered(question)
    name = frame_name if isinstance(data, pd.DataFrame) else source.name
    # Only the first table's declared weight is taken up.
    notices = [notice for notice in source.notices if notice not in weight_notices(source)]
    if source.weights:
        fact = f'It declares "{source.weights}" as its weight, which counts only if it is chosen.'
        notices.append(Notice(None, fact, warning=True))
    notices += [replace(question.notice, advice="") for question in source.questions]
    told = tuple(
        Notice(
            None, f"{name}: {n.fact}", None, n.warning, "", n.verbatim and f"{name}: {n.verbatim}"
        )
        for n in notices
    )
    source = replace(source, name=name, notices=told, questions=(), weights="")
    return AddedFile(name, source.sha256, reading), source


def assemble(source: Source, edits: Iterable[Edit], progress: Progress) -> Assembly:
    additions = additions_in(edits)
    if not additions:
        return Assembly((source,))
    latest = _latest.get(source)
    if latest is None or latest[0] != additions:
        with limits.within_memory():
            latest = _latest[source] = additions, _assemble(source, additions, progress)
    return latest[1]


def _assemble(source: Source, additions: Sequence[Addition], progress: Progress) -> Assembly:
    for edit in additions:
        if edit.file not in source.others:
            raise InputError(f"The choices need {edit.file.name}, which is not here. Add it again.")
    rows = [(e, source.others[e.file]) for e in additions if isinstance(e, AppendRows)]
    made = _with_rows(source, rows) if rows else Assembly((replace(source, others={}),))
    for edit in additions:
        progress.check()
        if isinstance(edit, JoinColumns):
            made = _with_columns(made, edit, source.others[edit.file])
    limits.check_shape(made.parts[0].rows, len(made.columns))
    return made


def _with_rows(first: Source, added: Sequence[tuple[AppendRows, Source]]) -> Assembly:
    whole = append(first, added).noting(*(n for _, other in added for n in other.notices))
    files, labels = [first, *(other for _, other in added)], list[str]()
    for each in files:
        sheet = each.layout.sheet if each.layout.sheets[1:] else None
        labels.append(_free(f"{each.name}, {sheet}" if sheet else each.name, labels))
    codes = np.repeat(np.arange(len(files), dtype=np.int32), [each.rows for each in files])
    name = _free(FILE_COLUMN, [cells.name for cells in whole.columns])
    columns = (*whole.columns, Cells(name, codes, texts(labels), "category"))
    brought: dict[Addition, tuple[str, ...]] = {}
    for edit, _ in added:
        others = [first, *(other for each, other in added if each != edit)]
        elsewhere = {cells.name for each in others for cells in each.columns}
        own = [cells.name for cells in whole.columns if cells.name not in elsewhere]
        brought[edit] = (*own, *[name] * (len(added) == 1))
    return Assembly((replace(whole, columns=columns),), brought, name)


def _with_columns(made: Assembly, edit: JoinColumns, other: Source) -> Assembly:
    joined = join(made.columns, other, edit)
    known = {cells.name: cells for cells in made.columns}
    taken = {*known, *(cells.name for cells in joined.columns)}
    added, notices = [], [*joined.notices, *other.notices]
    for cells in joined.columns:
        name = cells.name
        if name not in known:
            added.append(cells)
        elif filled := filled_in(known[name], cells):
            known[name] = filled
            fact = (
                f'{other.name} also has "{name}". The two never disagree, so they are one column.'
            )
            notices.append(Notice(name, fact))
        else:
            added.append(replace(cells, name=_free(name, taken)))
            taken.add(added[-1].name)
            fact = f'{other.name} also has "{name}", which differs. Its own is "{added[-1].name}".'
            notices.append(Notice(added[-1].name, fact, warning=True))
    parts = [replace(p, columns=tuple(known[c.name] for c in p.columns)) for p in made.parts]
    parts.append(Source(tuple(added), other.layout, other.name, notices=tuple(notices)))
    brought = {**made.brought, edit: tuple(cells.name for cells in added)}
    return Assembly(tuple(parts), brought, made.file_column)


def _free(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name} ({copy})" for copy in count(2))
    return name if name not in taken else next(each for each in numbered if each not in taken)
