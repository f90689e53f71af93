"""Counts people by a few columns. One table serves the tests of any two of its columns."""

import math
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, sums_by
from fairdesk.engine.causal.contingency import Counts

FEW_CELLS = 8192
_REMEMBERED_TABLES = 1500
# With fewer rows, numpy's calls cost more than anything that skipping rows could save.
_MANY_ROWS = 4000
_FEW_UNUSUAL = 0.35
_LANES = 4


class _Unusual(NamedTuple):
    """A column's commonest code, and the rows that have another."""

    usual: int
    rows: Ints
    weights: Floats


class SmallTables:
    """`joint(names)` has an axis for each name, and at most `FEW_CELLS` cells."""

    def __init__(self, columns: Mapping[str, tuple[Ints, int]], weights: Floats) -> None:
        self._columns, self._weights = columns, weights
        self._codes = cache(lambda name: columns[name][0].astype(np.uint16))
        self._unusual = cache(self._unusual_in)
        self._lane = (np.arange(len(weights)) % _LANES).astype(np.uint16)
        self.joint = lru_cache(_REMEMBERED_TABLES)(self._count)

    def _count(self, names: tuple[str, ...]) -> Counts:
        shape = [self._columns[name][1] for name in names]
        if len(self._weights) < _MANY_ROWS:
            return _tally(list(map(self._codes, names)), shape, self._weights)
        skewed = [(len(u.rows), at, u) for at, u in enumerate(map(self._unusual, names)) if u]
        if not skewed or len(names) == 1:
            # Neighbouring rows mostly share a cell, and each addition would wait for the last.
            codes = [self._lane, *map(self._codes, names)]
            return np.asarray(_tally(codes, [_LANES, *shape], self._weights).sum(0))
        # Those with a column's usual value are whoever is left of the table without that column.
        _, axis, unusual = min(skewed)
        codes = [self._codes(name).take(unusual.rows) for name in names]
        table = _tally(codes, shape, unusual.weights)
        everyone = self.joint(names[:axis] + names[axis + 1 :])
        rest: tuple[slice | int, ...] = (*[slice(None)] * axis, unusual.usual)
        table[rest] = everyone - table.sum(axis)
        return table

    def _unusual_in(self, name: str) -> _Unusual | None:
        codes = self._codes(name)
        usual = int(np.bincount(codes).argmax())
        rows = np.flatnonzero(codes != usual)
        is_skewed = len(rows) <= _FEW_UNUSUAL * len(codes)
        return _Unusual(usual, rows, self._weights[rows]) if is_skewed else None


def _tally(codes: Sequence[Ints], shape: list[int], weights: Floats) -> Counts:
    cell = codes[0]
    for column, size in zip(codes[1:], shape[1:], strict=True):
        cell = cell * size
        cell += column
    return sums_by(cell, weights, math.prod(shape)).reshape(shape)
