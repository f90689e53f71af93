"""Encodes text as it is read, so that a file's text is never held whole."""

from concurrent.futures import Future

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairdesk.engine.arrays import Ints, looked_up
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import limits
from fairdesk.engine.table.source import Cells, Texts, distinct, texts

# With fewer, a wide table spends its time on calls. With more, the text falls out of the cache.
_BYTES_AT_A_TIME = 2**24
# So many values are merged too quickly for Cancel to matter.
_FEW_VALUES = 100_000


def _narrow(codes: Ints, size: int) -> Ints:
    return codes.astype(np.uint8 if size <= 2**8 else np.uint16 if size <= 2**16 else np.int32)


class ColumnChunks:
    """One column, encoded a chunk at a time."""

    def __init__(self) -> None:
        self._codes: list[Ints] = []
        self._values: list[Texts] = []
        self.nbytes = 0

    def add(self, cells: pa.ChunkedArray) -> None:
        encoded = pc.dictionary_encode(cells).combine_chunks()
        values = encoded.dictionary.cast(pa.large_string())
        # No cell is longer than all of them together.
        may_be_long = values.nbytes > limits.LONGEST_CELL
        if may_be_long and pc.max(pc.utf8_length(values)).as_py() > limits.LONGEST_CELL:
            raise limits.cell_too_long("in the table")
        self._codes.append(_narrow(encoded.indices.to_numpy(), len(values)))
        self._values.append(values)
        self.nbytes += self._codes[-1].nbytes + values.nbytes

    def finish(self, name: str, progress: Progress) -> Cells:
        chunks, self._codes = self._codes, []
        sizes = [len(values) for values in self._values]
        every, self._values = pa.concat_arrays([texts([]), *self._values]), []
        if len(every) < _FEW_VALUES:
            places, values = distinct(every)
        else:
            places, values = limits.cancellably(lambda: distinct(every), progress)
        places = _narrow(places, len(values))
        parts = np.split(places, np.cumsum(sizes))
        codes = [looked_up(part, chunk) for part, chunk in zip(parts, chunks, strict=False)]
        return Cells(name, np.concatenate([places[:0], *codes]), values)


class TableChunks:
    """Every column. One lot of rows is encoded on another core while the next is read."""

    def __init__(self, width: int) -> None:
        self._columns = [ColumnChunks() for _ in range(width)]
        self._waiting: list[pa.Table] = []
        self._waiting_bytes = 0
        self._encoding: Future[None] | None = None
        self._rows_encoded = 0
        # Going by the rows encoded so far.
        self.bytes_a_row = float(width)

    def add(self, rows: pa.Table) -> None:
        """Every table has the same schema."""
        self._waiting.append(rows)
        self._waiting_bytes += rows.get_total_buffer_size()
        if self._waiting_bytes > _BYTES_AT_A_TIME:
            lot = self._next_lot()
            self._encoding = limits.aside(lambda: self._encode(lot))

    def finish(self) -> list[ColumnChunks]:
        self._encode(self._next_lot())
        return self._columns

    def _next_lot(self) -> list[pa.Table]:
        if self._encoding:
            self._encoding.result()
        lot, self._waiting, self._waiting_bytes = self._waiting, [], 0
        return lot

    def _encode(self, lot: list[pa.Table]) -> None:
        if not lot:
            return
        rows = pa.concat_tables(lot)
        for chunks, cells in zip(self._columns, rows.columns, strict=True):
            chunks.add(cells)
        self._rows_encoded += rows.num_rows
        self.bytes_a_row = sum(each.nbytes for each in self._columns) / max(self._rows_encoded, 1)
