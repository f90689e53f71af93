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

    def column(self, name: str) -> Column:
        """With every level of the table's column."""
        column = self.table.column(name)
        return column if len(self.counts) == self.table.rows else column.at(self.used)

    def tally(self, column: Column) -> Floats:
        """How many people have each code."""
        return sums_by(column.codes, self.counts, column.size)


def determines(column: Column, codes: Ints | Mask) -> bool:
    """Whether rows that agree in the column always agree in `codes`."""
    last = np.zeros(column.size, dtype=codes.dtype)
    # Nearly every column fails within its first rows.
    for rows in (slice(_FIRST_ROWS), slice(None)):
        last[column.codes[rows]] = codes[rows]
        if (last[column.codes[rows]] != codes[rows]).any():
            return False
    return True
