"""Stores a Source exactly, as Parquet that any other program can read.

Each column is text. All else is JSON under the key "fairdesk" in the file's metadata.
"""

import json
import re
from dataclasses import dataclass, replace
from typing import IO, Literal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fairdesk.engine.codec import CodecError, decode, encode
from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.questions import Question
from fairdesk.engine.progress import Progress
from fairdesk.engine.table.formats.chunks import ColumnChunks
from fairdesk.engine.table.limits import check_memory, check_shape, within_memory
from fairdesk.engine.table.source import Layout, Source

VERSION = 2
_KEY = b"fairdesk"
_CELLS_IN_GROUP = 3_000_000
_QUOTING_SKIPPED = re.compile(r'(.*? (?:was|were) skipped): "')


@dataclass(frozen=True)
class StoredSource:
    name: str
    sha256: str
    layout: Layout
    declared: tuple[Literal["", "number", "category"], ...]
    notices: tuple[Notice, ...]
    questions: tuple[Question, ...]
    unread: tuple[int, ...]
    label_codes: tuple[tuple[tuple[str, str], ...], ...] = ()


def write_source(source: Source, stream: IO[bytes], progress: Progress | None = None) -> None:
    stored = StoredSource(
        source.name,
        source.sha256,
        source.layout,
        tuple(cells.declared for cells in source.columns),
        source.notices,
        source.questions,
        tuple(source.unread.tolist()),
        tuple(cells.label_codes for cells in source.columns),
    )
    fields = [pa.field(cells.name, pa.large_string(), nullable=False) for cells in source.columns]
    schema = pa.schema(fields, {_KEY: json.dumps({"version": VERSION, "source": encode(stored)})})
    rows, step = len(source.columns[0].codes), _CELLS_IN_GROUP // len(fields)
    with pq.ParquetWriter(stream, schema, compression="zstd", write_statistics=False) as writer:
        for start in range(0, rows, step):
            if progress:
                progress.step(start / rows)
            group = [c.values.take(c.codes[start : start + step]) for c in source.columns]
            writer.write_table(pa.table(group, schema=schema))


def read_source(stream: IO[bytes], progress: Progress | None = None) -> Source:
    try:
        with within_memory():
            return _read(pq.ParquetFile(stream), progress or Progress())
    except (pa.ArrowException, OSError, CodecError, UnicodeError, json.JSONDecodeError) as error:
        raise InputError("The stored table is damaged and cannot be read.") from error


def _read(file: pq.ParquetFile, progress: Progress) -> Source:
    content = json.loads((file.schema_arrow.metadata or {}).get(_KEY, "{}"))
    if not isinstance(content, dict) or decode(int, content.get("version")) < 1:
        raise CodecError("the description has no version")
    if content["version"] > VERSION:
        raise InputError("The stored table comes from a newer fairdesk. Update to open it.")
    stored, rows = decode(StoredSource, content.get("source")), file.metadata.num_rows
    names = file.schema_arrow.names
    check_shape(rows, len(names))
    check_memory(4 * rows * len(names))
    if not (rows and names) or not all(0 <= row < rows for row in stored.unread):
        raise CodecError("the rows do not match their description")
    label_codes = stored.label_codes or ((),) * len(names)
    if not len(names) == len(stored.declared) == len(label_codes):
        raise CodecError("the columns do not match their description")
    columns = [ColumnChunks() for _ in names]
    for group in range(file.num_row_groups):
        progress.step(0.8 * group / file.num_row_groups)
        for chunks, values in zip(columns, file.read_row_group(group).columns, strict=True):
            chunks.add(values.fill_null(""))
    cells = tuple(
        replace(chunks.finish(name, progress), declared=declared, label_codes=coded)
        for chunks, name, declared, coded in zip(
            columns, names, stored.declared, label_codes, strict=True
        )
    )
    unread = np.array(stored.unread, dtype=np.int64)
    notices = tuple(map(_discreet, stored.notices)) if content["version"] == 1 else stored.notices
    return Source(
        cells, stored.layout, stored.name, stored.sha256, notices, stored.questions, unread
    )


def _discreet(notice: Notice) -> Notice:
    """Version 1 quoted skipped lines in the fact, which reports print."""
    found = _QUOTING_SKIPPED.match(notice.fact)
    return replace(notice, fact=f"{found[1]}.", verbatim=notice.fact) if found else notice
