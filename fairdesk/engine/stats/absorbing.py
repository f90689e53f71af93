"""Least squares beside categories with any number of values, which are taken out by their means."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array

from fairdesk.engine.arrays import Floats, Ints, sums_by
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.binning import Coded
from fairdesk.engine.stats.regression import NormalEquations, gram
from fairdesk.engine.stats.terms import (
    MOST_BENDS,
    MOST_CODES,
    MOST_DUMMIES,
    PEOPLE_PER_TERM,
    dummies,
    splines,
)

# The coefficients' error bears on a gap only in the second order, so a part of the rows will do.
_MOST_FITTED = 50_000
_SWEEPS = 8


class _Levels:
    """A column with one row for each level, so that its terms are tables to look codes up in."""

    def __init__(self, column: Coded) -> None:
        self.codes, self.numbers, self.kind = np.arange(column.size), column.numbers, column.kind
        self.ordered, self.missing_code = column.ordered, column.missing_code
        self.size, self.missing = column.size, self.codes == column.missing_code
        self.text = column.text


def demeaned(values: Floats, factors: Sequence[Ints], weights: Floats) -> Floats:
    """By alternating projections. The first factor comes last, so its means are exactly zero.

    `values` has an entry for each row, or a row of several.
    """
    means = []
    for codes in factors[::-1]:
        shares = weights / np.maximum(sums_by(codes, weights), 1e-300)[codes]
        means.append((csc_array((shares, codes, np.arange(len(codes) + 1))), codes))
    for _ in range(_SWEEPS if len(factors) > 1 else 1):
        for mean, codes in means:
            values = values - (mean @ values).take(codes, axis=0)
    return values


def partial_out(
    targets: Sequence[Floats],
    columns: Sequence[Coded],
    strata: Ints,
    weights: Floats,
    progress: Progress,
) -> tuple[list[Floats], float]:
    """The targets' residuals on the columns' terms and on a dummy for each stratum.

    Also how many terms that took, without the strata. No array of terms by all rows is made.
    """
    factors, tables, used = [strata], [], 0.0
    affordable = int(weights.sum() / PEOPLE_PER_TERM / max(len(columns), 1))
    for column in columns:
        people = sums_by(column.codes, weights, column.size)
        held = int(np.count_nonzero(people))
        if column.ordered and held > min(MOST_CODES, max(affordable, 2)):
            bends = int(np.clip(affordable - 1, 0, MOST_BENDS))
            tables.append((column.codes, splines(_Levels(column), people, bends)))
        elif held > MOST_DUMMIES:
            factors.append(column.codes)
            used += held - 1
        elif held > 1:
            tables.append((column.codes, dummies(np.arange(column.size), people, held)))
    if not tables:
        return [demeaned(each, factors, weights) for each in targets], used

    part = slice(None, None, -(-len(weights) // _MOST_FITTED))
    few, light = [codes[part] for codes in factors], weights[part]
    terms = np.hstack([table.T.take(codes[part], axis=0) for codes, table in tables], dtype=float)
    design = demeaned(terms, few, light).T
    equations = NormalEquations.ridged(gram(design, light, progress))
    residuals = []
    for target in targets:
        progress.check()
        coefficients, start = equations.solve(design @ (light * target[part])), 0
        for codes, table in tables:
            target = target - (coefficients[start : start + len(table)] @ table)[codes]
            start += len(table)
        residuals.append(demeaned(target, factors, weights))
    return residuals, used + equations.rank
