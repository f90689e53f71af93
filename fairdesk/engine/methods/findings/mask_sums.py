"""Sums over many masks of rows, and over every two of them, in a few passes.

Conditions on a few columns split the rows in only a few ways. So values are added up by the pattern
of masks that a row is in, and each mask's sum follows from those few totals.
"""

import math
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.progress import Progress

MOST_PATTERNS = (16, 256)


class _Run(NamedTuple):
    """Neighbouring masks that show few patterns."""

    places: slice
    pattern_of_row: Ints
    # 1 where a mask, by line, holds the rows of a pattern.
    holds: Floats


class MaskSums:
    def __init__(self, masks: Iterable[Mask], rows: int, progress: Progress) -> None:
        self._progress = progress
        self._runs: list[_Run] = []
        # A table for two runs then has no more cells than there are rows.
        most = int(np.clip(math.isqrt(rows), *MOST_PATTERNS))
        self._count = 0
        for mask in masks:
            progress.check()
            longer = _extended(self._runs[-1], mask) if self._runs else None
            if longer and longer.holds.shape[1] <= most:
                self._runs[-1] = longer
            else:
                places = slice(self._count, self._count)
                empty = _Run(places, np.zeros(rows, dtype=np.uint16), np.zeros((0, 1)))
                self._runs.append(_extended(empty, mask))
            self._count += 1

    def singles(self, values: Floats) -> Floats:
        """For each line of `values`, its sum over each mask."""
        sums = np.zeros((len(values), self._count))
        for run in self._runs:
            totals = self._totals(values, run.pattern_of_row, run.holds.shape[1])
            sums[:, run.places] = totals @ run.holds.T
        return sums

    def pairs(self, values: Floats) -> Floats:
        """For each line of `values`, a square of its sums over the rows that two masks share."""
        sums = np.zeros((len(values), self._count, self._count))
        for run in self._runs:
            totals = self._totals(values, run.pattern_of_row, run.holds.shape[1])
            sums[:, run.places, run.places] = (run.holds * totals[:, None]) @ run.holds.T
        for a, b in combinations(self._runs, 2):
            height, width = a.holds.shape[1], b.holds.shape[1]
            cells = a.pattern_of_row * width + b.pattern_of_row
            totals = self._totals(values, cells, height * width).reshape(-1, height, width)
            sums[:, a.places, b.places] = both = a.holds @ totals @ b.holds.T
            sums[:, b.places, a.places] = both.transpose(0, 2, 1)
        return sums

    def _totals(self, values: Floats, codes: Ints, size: int) -> Floats:
        self._progress.check()
        codes = codes.astype(np.intp)
        return np.array([np.bincount(codes, line, size) for line in values])


def _extended(run: _Run, mask: Mask) -> _Run:
    split = (2 * run.pattern_of_row + mask).astype(np.intp)
    occurs = np.bincount(split) > 0
    earlier, inside = np.divmod(np.flatnonzero(occurs), 2)
    return _Run(
        slice(run.places.start, run.places.stop + 1),
        (np.cumsum(occurs) - 1).astype(np.uint16)[split],
        np.vstack([run.holds[:, earlier], inside]),
    )
