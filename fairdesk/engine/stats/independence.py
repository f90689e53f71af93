"""Pearson's and the G-squared statistic of tables of counts, stratum by stratum."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from fairdesk.engine.arrays import Floats, Ints, combine, sums_by
from fairdesk.engine.stats.sample import Sample

# Whole numbers, which bincount gives as floats where there are weights.
Counts = NDArray[Any]
# With its degrees of freedom.
Statistic = tuple[float, float]

_ONES = np.ones(256)
# Where every cluster is balanced, the statistic and its mean are both no more than rounding.
_LEAST_DESIGN_EFFECT = 1e-3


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


def rao_scott(
    x: tuple[Ints, int],
    y: tuple[Ints, int],
    strata: tuple[Ints, int],
    sample: Sample,
    g_squared: bool = False,
) -> tuple[float, float, float]:
    """The weighted statistic, its degrees of freedom, and Rao and Scott's mean design effect.

    Each argument is codes and their number, and no row's count is 0. Pearson's statistic is a sum
    over pairs of observations in one stratum. Under independence only the pairs within a cluster
    add to its mean, and the design effect is that mean over the degrees of freedom.
    """
    weights, (stratum, count) = sample.weights, strata

    def totals(*keys: tuple[Ints, int]) -> Floats:
        codes, size = combine(keys, len(sample))
        return sums_by(codes, weights, size)[codes]

    whole = sums_by(stratum, weights, count)[stratum]
    of_x, of_y = whole / totals(strata, x), whole / totals(strata, y)
    # A row's weight times `of_x`, over `whole`, sums to 1 for each value that its stratum holds.
    values = [np.rint(sums_by(stratum, weights * of / whole, count)) for of in (of_x, of_y)]
    freedom = float(np.maximum(values[0] - 1, 0) @ np.maximum(values[1] - 1, 0))
    ratio = totals(strata, x, y) * of_x * of_y / whole
    statistic = float(weights @ (2 * np.log(ratio) if g_squared else ratio - 1))
    if sample.clusters is None:
        mean = sample.squared_weights @ ((of_x - 1) * (of_y - 1) / whole)
    else:
        unit = combine([sample.cluster_key, strata], len(sample))
        pairs = totals(unit, x, y) * of_x * of_y - totals(unit, x) * of_x - totals(unit, y) * of_y
        mean = weights @ ((pairs + totals(unit)) / whole)
    return statistic, freedom, max(float(mean) / max(freedom, 1), _LEAST_DESIGN_EFFECT)
