"""Tells a line that may be a person from a title or a note, by the columns that it would fill."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from fairdesk.engine.table.formats.header import FIGURE
from fairdesk.engine.table.source import Cells

_SAMPLE = 1000


class Likeness:
    def __init__(self, columns: Sequence[Cells]) -> None:
        self._columns = columns

    @cached_property
    def _usual(self) -> list[tuple[set[str], bool]]:
        """For each column, the words that recur in it, and whether it mostly holds figures."""
        usual = []
        for cells in self._columns:
            sample = cells.codes[:: len(cells.codes) // _SAMPLE + 1]
            codes, rows = np.unique(sample, return_counts=True)
            values = [value.strip().casefold() for value in cells.values.take(codes).to_pylist()]
            held = [(value, n) for value, n in zip(values, rows.tolist(), strict=True) if value]
            words = [(value, n) for value, n in held if not FIGURE.fullmatch(value.upper()[:50])]
            figures = 2 * sum(n for _, n in words) < sum(n for _, n in held)
            usual.append(({value for value, n in words if n > 1}, figures))
        return usual

    def _fitting(self, cells: Sequence[str]) -> tuple[int, int]:
        """How many words and figures suit their columns. A lost or extra separator shifts them."""
        fits = []
        for step in (1, -1):
            pairs = list(zip(map(str.strip, cells[::step]), self._usual[::step], strict=False))
            words = sum(cell.casefold() in known for cell, (known, _) in pairs)
            figures = sum(
                wanted and bool(FIGURE.fullmatch(cell[:50])) for cell, (_, wanted) in pairs
            )
            fits.append((words, figures))
        return max(fits, key=sum)

    def is_row(self, cells: Sequence[str]) -> bool:
        """Whether most columns would find a value of their own kind in the line."""
        return sum(self._fitting(cells)) >= max(len(self._columns) // 2 + 1, 2)

    def may_be_row(self, cells: Sequence[str]) -> bool:
        words, figures = self._fitting(cells)
        several = sum(bool(cell.strip()) for cell in cells) > 1
        return several and (words > 0 or figures >= max(len(self._columns) / 2, 2))
