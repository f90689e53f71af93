"""Turns typed columns, from a DataFrame or a Parquet file, into the text of their CSV."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import limits
from fairdesk.engine.table.formats.durations import hours_notice, in_hours
from fairdesk.engine.table.formats.margins import blank_rows
from fairdesk.engine.table.source import Cells, Layout, Source, matching, texts

# A column with more values than this is never shown as labels, so Arrow may spell it.
_MOST_SPELLED = 20_000


@dataclass
class _Found:
    columns: list[Cells] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def add(self, name: str, values: pa.Array | pa.ChunkedArray) -> None:
        """A column that has no text, such as one of pictures, costs only itself."""
        cells = None
        # Dates beyond the calendar overflow, inside lists too.
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError, OverflowError):
            cells = cells_of(name, values)
        if cells is None or (_is_binary(values.type) and _is_gibberish(cells)):
            fact = f'The column "{name}" holds neither text nor numbers, and was not read.'
            self.notices.append(Notice(None, fact))
            return
        self.columns.append(cells)
        if pa.types.is_duration(values.type):
            self.notices.append(hours_notice(name))


def _is_binary(kind: pa.DataType) -> bool:
    return "binary" in str(kind)


def _is_gibberish(cells: Cells) -> bool:
    odd = matching(cells.values, r"[\x00-\x08\x0e-\x1f]|\x{fffd}.?\x{fffd}")
    return bool(2 * odd.sum() >= (~cells.blank_values()).sum() > 0)


def read_frame(frame: pd.DataFrame, progress: Progress) -> Source:
    limits.check_shape(*frame.shape)
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    found = _Found()
    for place, (name, series) in enumerate(frame.items()):
        progress.step(place / frame.shape[1])
        label = " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
        found.add(label, _as_arrow(series))
    return _without_blank_rows(found.columns, Layout("DataFrame"), progress).noting(*found.notices)


def _as_arrow(series: pd.Series) -> pa.Array:
    if isinstance(series.dtype, pd.CategoricalDtype):
        labels = texts(map(_spelled, series.cat.categories))
        return labels.take(pa.array(series.cat.codes.to_numpy(), mask=series.isna().to_numpy()))
    if series.dtype != object and not isinstance(series.dtype, pd.IntervalDtype | pd.PeriodDtype):
        with suppress(pa.ArrowException, TypeError):
            return pa.array(series, from_pandas=True)
    cells = zip(series.astype(object), series.isna(), strict=True)
    return texts("" if missing else _spelled(cell) for cell, missing in cells)


def read_parquet(stream: IO[bytes], progress: Progress) -> Source:
    with _parquet_damage():
        file = pq.ParquetFile(stream)
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    limits.check_shape(file.metadata.num_rows, len(names))
    limits.check_memory(file.metadata.num_rows * (8 * len(names) + 50))
    found = _Found()
    for place, name in enumerate(dict.fromkeys(names)):
        progress.step(place / len(names))
        limits.cancellably(partial(_read, file, name, found), progress)
    return _without_blank_rows(found.columns, Layout("Parquet"), progress).noting(*found.notices)


@contextmanager
def _parquet_damage() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except pa.ArrowNotImplementedError as error:
        raise InputError(
            f"The Parquet file uses a feature that fairdesk lacks ({error}). Export it as CSV."
        ) from error
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(
            "The Parquet file is damaged or was cut off. Copy or export it again."
        ) from error


def _read(file: pq.ParquetFile, name: str, found: _Found) -> None:
    with _parquet_damage():
        table = file.read([name])
        table.validate(full=True)
    for column in table.columns:
        found.add(name, column)


def cells_of(name: str, values: pa.Array | pa.ChunkedArray) -> Cells:
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if pa.types.is_string(values.type) or pa.types.is_string_view(values.type):
        values = values.cast(pa.large_string())
    elif pa.types.is_float16(values.type):
        values = values.cast(pa.float32())
    elif pa.types.is_decimal(values.type) and values.type.bit_width < 128:
        values = values.cast(pa.decimal128(values.type.precision, values.type.scale))
    if isinstance(values, pa.ChunkedArray):
        values = values.combine_chunks()
    kind = values.type
    if pa.types.is_nested(kind) or pa.types.is_null(kind) or isinstance(kind, pa.BaseExtensionType):
        values = texts("" if cell is None else str(cell) for cell in values.to_pylist())
    encoded = pc.dictionary_encode(values)
    levels = encoded.dictionary
    numeric = pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind)
    if pa.types.is_floating(kind) and len(levels) <= _MOST_SPELLED:
        spelled = texts("" if np.isnan(cell) else str(cell) for cell in levels.to_numpy())
    elif pa.types.is_decimal(kind):
        # Arrow would spell a zero as 0E-10.
        plain = texts(format(cell, "f") for cell in levels.to_pylist())
        spelled = pc.replace_substring_regex(plain, r"\.0*$|(\.[0-9]*[1-9])0+$", r"\1")
    elif pa.types.is_duration(kind):
        spelled, numeric = texts(map(in_hours, levels.to_pylist())), True
    elif pa.types.is_boolean(kind) or _is_binary(levels.type):
        spelled = texts(map(_spelled, levels.to_pylist()))
    else:
        spelled = levels.cast(pa.large_string())
    if pa.types.is_timestamp(kind):
        spelled = pc.replace_substring_regex(spelled, r" 00:00:00(\.0+)?$|\.0+$", "")
    codes = encoded.indices.fill_null(len(levels)).to_numpy()
    cells = Cells.of(name, codes, pa.concat_arrays([spelled, texts([""])]))
    return replace(cells, declared="number" if numeric else "")


def _spelled(cell: Any) -> str:
    raw = cell if isinstance(cell, bytes) else str(cell).encode("utf-8", "replace")
    return raw.decode("utf-8", "replace")


def _without_blank_rows(columns: list[Cells], layout: Layout, progress: Progress) -> Source:
    if not columns:
        raise InputError("The table is empty: it has no columns.")
    blank = blank_rows(columns, progress)
    if not blank.any():
        return Source(tuple(columns), layout)
    notice = Notice(None, f"Blank rows were skipped: {int(blank.sum()):,} of them.")
    return Source(tuple(cells.take(~blank) for cells in columns), layout, notices=(notice,))
