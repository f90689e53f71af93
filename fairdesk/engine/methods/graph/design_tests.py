"""Tests of conditional independence where rows have survey weights or come in clusters."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from fairdesk.engine.arrays import Ints, combine, sums_by
from fairdesk.engine.methods.graph.independence import (
    COMMON,
    Columns,
    Dependence,
    dependence,
)
from fairdesk.engine.stats.independence import rao_scott
from fairdesk.engine.stats.sample import Sample

_REMEMBERED_STRATA = 64
# A test here costs about so many of `Tester`'s on as many rows.
_COST = 6


class DesignTester:
    """A `Test` in which each statistic is divided by its own design effect."""

    def __init__(
        self, columns: Mapping[str, tuple[Ints, int]], sample: Sample, g_squared: bool = False
    ) -> None:
        rows = np.flatnonzero(sample.counts)
        self.sample = own = sample.take(rows)
        self.people, self.cost = own.size, _COST * len(rows)
        self.columns = held = {name: (codes[rows], size) for name, (codes, size) in columns.items()}
        self._common = {
            name: int((sums_by(codes, own.weights) >= COMMON * own.total_weight).sum())
            for name, (codes, _) in held.items()
        }
        self._strata: Callable[[Columns], tuple[Ints, int]] = lru_cache(_REMEMBERED_STRATA)(
            lambda given: combine((held[name] for name in given), len(rows))
        )
        self._g_squared = g_squared
        self._design_freedom = math.inf if own.clusters is None else max(own.units - 1, 1)
        self._answers: dict[tuple[str, str, Columns], Dependence] = {}

    def __call__(self, x: str, y: str, sets: Sequence[Columns]) -> list[Dependence]:
        x, y = sorted((x, y))
        for given in sets:
            if (x, y, given) not in self._answers:
                self._answers[x, y, given] = self._test(x, y, given)
        return [self._answers[x, y, given] for given in sets]

    def _test(self, x: str, y: str, given: Columns) -> Dependence:
        statistic, freedom, design_effect = rao_scott(
            self.columns[x], self.columns[y], self._strata(given), self.sample, self._g_squared
        )
        most = self.sample.total_weight * max(min(self._common[x], self._common[y]) - 1, 1)
        corrected = (statistic / design_effect, freedom, most / design_effect)
        return dependence(*corrected, bool(given), self._design_freedom)
