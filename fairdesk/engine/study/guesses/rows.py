"""The audited rows, as the guesses look at them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by
from fairdesk.engine.table.model import Column, Table

# Column names, each with the reason for the guess, which follows "because".
Reasons = dict[str, str]
_FIRST_ROWS = 2000


class Guess(NamedTuple):
    value: str
    # What follows "because".
    reason: str


@dataclass(frozen=True, eq=False)
class Rows:
    table: Table
    used: Mask
    # How many people each of the table's rows stands for.
    table_counts: Ints

    @cached_property
    def counts(self) -> Floats:
        return self.table_counts[self.used].astype(float)

    @cached_property
    def people(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def _places(self) -> Ints:
        return np.flatnonzero(self.used)

    def people_in(self, rows: Mask) -> float:
        one_each = self.people == len(self.counts)
        return float(np.count_nonzero(rows) if one_each else self.counts @ rows)

    def column(self, name: str) -> Column:
        """With every level of the table's column."""
        column = self.table.column(name)
        # A copy, so that the table's own column stays packed.
        return column.changed() if self.used.all() else column.at(self._places)

    def first(self, name: str) -> Column:
        """Enough rows to rule most columns out."""
        return self.table.column(name).at(self._places[:_FIRST_ROWS])

    def tally(self, column: Column) -> Floats:
        """How many people have each code."""
        return sums_by(column.codes, self.counts, column.size)


def determines(column: Column, codes: Ints | Mask) -> bool:
    """Whether rows that agree in the column always agree in `codes`."""
    first = column.at(np.arange(min(column.rows, _FIRST_ROWS)))
    last = np.zeros(column.size, dtype=codes.dtype)
    # Nearly every column fails within its first rows.
    for part in (first, column):
        last[part.codes] = codes[: part.rows]
        if (last[part.codes] != codes[: part.rows]).any():
            return False
    return True
