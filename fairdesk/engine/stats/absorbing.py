"""Least squares beside categories with any number of values, which are taken out by their means."""

import copy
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
_MOST_FITTED = 150_000
_SWEEPS = 8


class _Levels:
    """A column with one row for each level, so that its terms are tables to look codes up in."""

    def __init__(self, column: Coded) -> None:
        self.codes, self.numbers, self.kind = np.arange(column.size), column.numbers, column.kind
        self.ordered, self.missing_code = column.ordered, column.missing_code
        self.size, self.missing = column.size, self.codes == column.missing_code
        self.text = column.text


def demeaned(values: Floats, factors: Sequence[Ints], weights: Floats) -> Floats:
    """By alternating projections. The first factor comes last, so its means are exactly zero."""
    totals = [np.maximum(sums_by(codes, weights), 1e-300) for codes in factors]
    for _ in range(_SWEEPS if len(factors) > 1 else 1):
        for codes, total in zip(factors[::-1], totals[::-1], strict=True):
            values = values - (sums_by(codes, weights * values) / total)[codes]
    return values


class Absorber:
    """Some columns' terms, which serve for any strata. No array of terms by all rows is made."""

    def __init__(self, columns: Sequence[Coded], weights: Floats, progress: Progress) -> None:
        self._weights, self._progress = weights, progress
        self._part = slice(None, None, -(-len(weights) // _MOST_FITTED))
        self._light = weights[self._part]
        self._columns: list[Coded] = []
        self._factors: list[Ints] = []
        self._tables: list[tuple[Ints, Floats]] = []
        self._blocks: list[Floats] = []
        self._gram: Floats = np.zeros((0, 0))
        self._absorbed = 0
        self._add(columns, len(columns))

    def with_column(self, column: Coded) -> "Absorber":
        columns = [*self._columns, column]
        if self._affordable(len(columns)) <= MOST_CODES:
            # The others may now have to do with fewer terms.
            return Absorber(columns, self._weights, self._progress)
        wider = copy.copy(self)
        wider._add([column], len(columns))
        return wider

    def residuals(self, targets: Sequence[Floats], strata: Ints) -> tuple[list[Floats], float]:
        """On the terms and a dummy for each stratum. Also how many terms, without the strata."""
        factors, weights = [strata, *self._factors], self._weights
        if not self._tables:
            return [demeaned(each, factors, weights) for each in targets], self._absorbed
        few, light = [codes[self._part] for codes in factors], self._light
        equations = NormalEquations.ridged(self._gram_within(few))
        residuals = []
        for target in targets:
            self._progress.check()
            amounts = light * demeaned(target[self._part], few, light)
            totals = np.concatenate([amounts @ block for block in self._blocks])
            coefficients, start = equations.solve(totals), 0
            for codes, table in self._tables:
                target = target - (coefficients[start : start + len(table)] @ table)[codes]
                start += len(table)
            residuals.append(demeaned(target, factors, weights))
        return residuals, self._absorbed + equations.rank

    def _gram_within(self, factors: list[Ints]) -> Floats:
        light = self._light
        if len(factors) > 1:
            terms = [demeaned(term, factors, light) for block in self._blocks for term in block.T]
            return gram(np.array(terms), light, self._progress)
        members = csc_array((light, factors[0], np.arange(len(light) + 1)))
        sums = np.hstack([members @ block for block in self._blocks])
        return self._gram - sums.T / np.maximum(members.sum(axis=1), 1e-300) @ sums

    def _affordable(self, columns: int) -> int:
        return int(self._weights.sum() / PEOPLE_PER_TERM / max(columns, 1))

    def _add(self, columns: Sequence[Coded], in_all: int) -> None:
        affordable, tables, factors = self._affordable(in_all), [], []
        for column in columns:
            self._progress.check()
            people = sums_by(column.codes, self._weights, column.size)
            held = int(np.count_nonzero(people))
            if column.ordered and held > min(MOST_CODES, max(affordable, 2)):
                bends = int(np.clip(affordable - 1, 0, MOST_BENDS))
                tables.append((column.codes, splines(_Levels(column), people, bends)))
            elif held > MOST_DUMMIES:
                factors.append(column.codes)
                self._absorbed += held - 1
            elif held > 1:
                tables.append((column.codes, dummies(np.arange(column.size), people, held)))
        self._columns, self._factors = [*self._columns, *columns], [*self._factors, *factors]
        if not tables:
            return
        block = np.hstack([t.T.take(c[self._part], axis=0) for c, t in tables], dtype=float)
        beside = [each.T @ (block * self._light[:, None]) for each in self._blocks]
        cross = np.vstack([np.zeros((0, block.shape[1])), *beside])
        own = gram(block.T, self._light, self._progress)
        self._gram = np.block([[self._gram, cross], [cross.T, own]])
        self._tables, self._blocks = [*self._tables, *tables], [*self._blocks, block]
