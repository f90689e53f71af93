"""Counts people by a few columns. One table serves the tests of any two of its columns."""

import math
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import repeat
from typing import NamedTuple, cast

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, sums_by
from fairdesk.engine.stats.independence import Counts

FEW_CELLS = 8192
_REMEMBERED_TABLES = 1500
_REMEMBERED_EXTRACTS = 600
# With fewer rows, numpy's calls cost more than anything that skipping rows could save.
_MANY_ROWS = 4000
_FEW_UNUSUAL = 0.35
_LANES = 4


class _Unusual(NamedTuple):
    """A column's commonest code, and the rows that have another."""

    # First, so that the column with the fewest such rows is the least.
    row_count: int
    name: str
    usual: int
    rows: Ints
    weights: Floats


class SmallTables:
    """`joint(names)` has an axis for each name, and at most `FEW_CELLS` cells.

    Nothing here refers back to the object, so its tables go as soon as it does.
    """

    def __init__(self, columns: Mapping[str, tuple[Ints, int]], weights: Floats) -> None:
        self._weights = weights
        self._size = {name: size for name, (_, size) in columns.items()}.__getitem__
        self._codes = codes = cache(lambda name: columns[name][0].astype(np.uint16))
        self._unusual = unusual = cache(lambda name: _unusual_in(name, codes(name), weights))
        self._codes_where_unusual = lru_cache(_REMEMBERED_EXTRACTS)(
            lambda name, skewed: codes(name).take(cast(_Unusual, unusual(skewed)).rows)
        )
        self._lane = (np.arange(len(weights)) % _LANES).astype(np.uint16)
        self._tables: OrderedDict[tuple[str, ...], Counts] = OrderedDict()

    def joint(self, names: tuple[str, ...]) -> Counts:
        table = self._tables.pop(names, None)
        self._tables[names] = table = self._count(names) if table is None else table
        if len(self._tables) > _REMEMBERED_TABLES:
            self._tables.popitem(last=False)
        return table

    def _count(self, names: tuple[str, ...]) -> Counts:
        shape = list(map(self._size, names))
        if len(self._weights) < _MANY_ROWS:
            return _tally(list(map(self._codes, names)), shape, self._weights)
        unusual = min(filter(None, map(self._unusual, names)), default=None)
        if unusual is None or len(names) == 1:
            # Neighbouring rows mostly share a cell, and each addition would wait for the last.
            codes = [self._lane, *map(self._codes, names)]
            return np.asarray(_tally(codes, [_LANES, *shape], self._weights).sum(0))
        # Those with a column's usual value are whoever is left of the table without that column.
        axis = names.index(unusual.name)
        codes = list(map(self._codes_where_unusual, names, repeat(unusual.name)))
        table = _tally(codes, shape, unusual.weights)
        everyone = self.joint(names[:axis] + names[axis + 1 :])
        rest: tuple[slice | int, ...] = (*[slice(None)] * axis, unusual.usual)
        table[rest] = everyone - np.add.reduce(table, axis)
        return table


def _unusual_in(name: str, codes: Ints, weights: Floats) -> _Unusual | None:
    usual = int(np.bincount(codes).argmax())
    rows = np.flatnonzero(codes != usual)
    is_skewed = len(rows) <= _FEW_UNUSUAL * len(codes)
    return _Unusual(len(rows), name, usual, rows, weights[rows]) if is_skewed else None


def _tally(codes: Sequence[Ints], shape: list[int], weights: Floats) -> Counts:
    cell = codes[0]
    for column, size in zip(codes[1:], shape[1:], strict=True):
        cell = cell * size
        cell += column
    return sums_by(cell, weights, math.prod(shape)).reshape(shape)
