"""What each column adds to the outcome, with the other columns and the group held fixed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.methods.individuals.cells import Cells
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.additive import backfit
from fairdesk.engine.stats.binning import equal_bins
from fairdesk.engine.table.model import Column

BANDS = 10
# A value held by this many people keeps half of its apparent effect.
SHRINKAGE = 10


@dataclass(frozen=True, eq=False)
class Effect:
    """For a category, one value a code. For a number, one at each knot and then one for blanks."""

    column: Column
    knots: Floats
    values: Floats

    def at(self, rows: Ints) -> Floats:
        column, codes = self.column, self.column.codes[rows]
        if not column.ordered:
            return self.values[codes]
        numbers = column.numbers[np.minimum(codes, column.missing_code - 1)]
        given = np.interp(numbers, self.knots, self.values[:-1])
        return np.where(codes == column.missing_code, self.values[-1], given)

    def size(self, cells: Cells) -> float:
        """How far it moves the average person's outcome."""
        return float(np.average(np.abs(self.at(cells.example)), weights=cells.weight))


def fit_effects(cells: Cells, columns: Sequence[Column], progress: Progress) -> list[Effect]:
    """An additive model, with numbers in bands of about equal size."""
    banded = [_banded(column, cells) for column in columns]
    terms = [
        (cells.group, int(cells.group.max()) + 1),
        *((codes, size) for codes, size, _ in banded),
    ]
    values = backfit(terms, cells.mean, cells.weight, SHRINKAGE, progress)
    return [
        Effect(column, knots, fitted)
        for column, (_, _, knots), fitted in zip(columns, banded, values[1:], strict=True)
    ]


def _banded(column: Column, cells: Cells) -> tuple[Ints, int, Floats]:
    """Each cell's band, how many bands there are, and the mean number in each but the blanks'."""
    codes = column.codes[cells.example]
    if not column.ordered:
        return codes, column.size, np.empty(0)
    given = codes != column.missing_code
    if not given.any():
        return np.ones(len(codes), dtype=np.int64), 2, column.numbers[:1]
    numbers, weights = column.numbers[codes[given]], cells.weight[given]
    band = equal_bins(numbers, weights, BANDS)
    knots = np.bincount(band, weights * numbers) / np.bincount(band, weights)
    bands = np.full(len(codes), len(knots))
    bands[given] = band
    return bands, len(knots) + 1, knots
