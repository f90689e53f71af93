"""Pearson's and the G-squared statistic of tables of counts, stratum by stratum."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from fairdesk.engine.arrays import Floats

# Whole numbers, which bincount gives as floats where there are weights.
Counts = NDArray[Any]
# With its degrees of freedom.
Statistic = tuple[float, float]

_ONES = np.ones(256)


def by_cells(table: Counts, starts: list[int], g_squared: bool) -> Iterator[Statistic]:
    """`table` counts by x, y and stratum; each test's strata begin at one of `starts`."""
    height, width, count = table.shape
    # Products with ones are the quickest sums, and one array serves both margins in each step.
    margins, sums = np.empty((height + width, count)), np.empty((2, count))
    by_x, by_y, (terms, freedom) = margins[:height], margins[height:], sums
    np.matmul(_ONES[:width], table, out=by_x)
    np.matmul(_ONES[:height], table.reshape(height, -1), out=by_y.reshape(-1))
    totals = _ONES[:height] @ by_x
    freedom_of(margins, height, freedom)
    if g_squared:
        whole, edges, held = (xlogy(n, n) for n in (table, margins, totals))
        terms[:] = 2 * (whole.sum((0, 1)) + held - edges.sum(0))
    else:
        # Too small to change a count, and an empty line's cells are 0 whatever divides them.
        margins += 1e-30
        np.divide(1, margins, out=margins)
        np.einsum("xs,xs->s", np.einsum("xys,xys,ys->xs", table, table, by_y), by_x, out=terms)
        terms -= 1
        terms *= totals
    return zip(*np.add.reduceat(sums, starts, axis=1).tolist(), strict=True)


def freedom_of(margins: Counts, height: int, out: Floats | None = None) -> Floats:
    """Each stratum's degrees of freedom, from its non-empty rows and columns.

    `margins` has the totals of the `height` values of x, then those of y.
    """
    held = (margins > 0).view(np.uint8)
    rows, columns = (np.add.reduce(each, 0, np.uint8) for each in (held[:height], held[height:]))
    rows -= rows > 0
    columns -= columns > 0
    return np.multiply(rows, columns, out=out, dtype=np.float64)
