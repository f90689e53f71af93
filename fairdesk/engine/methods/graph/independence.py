"""Chi-square and G-squared tests of conditional independence, on weighted rows of codes."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, permutations
from typing import NamedTuple, cast

import numpy as np

from fairdesk.engine.arrays import Ints, combine, examples
from fairdesk.engine.methods.graph.small_tables import FEW_CELLS, SmallTables
from fairdesk.engine.stats.contingency import chi_square_p
from fairdesk.engine.stats.independence import Counts, Statistic, by_cells, freedom_of
from fairdesk.engine.stats.sample import Sample

_REMEMBERED_TESTS = 300_000
_REMEMBERED_BYTES = 48 * 2**20
# A table with so many cells a row costs less to keep whole than to rid of empty cells.
_CELLS_A_ROW = 6
_CELLS_AT_ONCE = 200_000
_FEW_VALUES = 4
_MOST_FLAGS = 8_000_000
COMMON = 0.02
# A row with a stratum to itself adds nothing to a test. All such rows get this stratum, unread.
_LONE = 0


class Dependence(NamedTuple):
    """Sorts from the strongest sign of a link to the weakest."""

    p: float
    # Minus the statistic as a normal score, which still ranks links once p has underflowed.
    weakness: float
    # Cramér's V squared, less what chance gives: near 1 where one column all but names the other.
    likeness: float = 0.0


# No stratum holds two values of both columns, as when one is a copy of a column held fixed. That
# is no sign of independence: taken for one, two copies would each erase the other's arcs.
UNTESTABLE = Dependence(0.0, -math.inf)

# In sorted order.
Columns = tuple[str, ...]
# Tests two columns once for each of several different sets of columns held fixed.
Test = Callable[[str, str, Sequence[Columns]], list[Dependence]]


class Tester:
    """A `Test` that remembers its answers. `columns` holds codes and their number, under 256."""

    def __init__(
        self,
        columns: Mapping[str, tuple[Ints, int]],
        weights: Ints,
        g_squared: bool = False,
        check: Callable[[], None] = lambda: None,
    ) -> None:
        merged, count = combine(columns.values(), len(weights), check)
        check()
        people = np.bincount(merged, weights, count)
        example = examples(merged, count)[people > 0]
        self.weights = people[people > 0].astype(np.float64)
        self.people, self.cost = int(people.sum()), len(self.weights)
        self.columns: dict[str, tuple[Ints, int]] = {}
        # How many values of each column are common; rare ones would dilute `likeness`.
        self._common: dict[str, int] = {}
        for name, (codes, size) in columns.items():
            check()
            self.columns[name] = codes[example].astype(np.uint8), size
            by_value = np.bincount(self.columns[name][0], self.weights)
            self._common[name] = int((by_value >= COMMON * self.people).sum())
        self._strata = _stratify(self.columns, len(example))
        self._joint = SmallTables(self.columns, self.weights).joint
        # A column of one value counts as two, since an array can have only so many axes.
        self._axis_size = {name: max(size, 2) for name, (_, size) in columns.items()}.__getitem__
        self._g_squared = g_squared
        self._answers: dict[tuple[str, str], dict[Columns, Dependence]] = {}
        self._answered = 0

    @property
    def sample(self) -> Sample:
        return Sample(self.weights.astype(np.int64))

    def __call__(self, x: str, y: str, sets: Sequence[Columns]) -> list[Dependence]:
        x, y = sorted((x, y))
        known = self._answers.setdefault((x, y), {})
        answers = dict(zip(sets, map(known.get, sets), strict=True))
        if fresh := [given for given, answer in answers.items() if answer is None]:
            utmost = self.people * max(min(self._common[x], self._common[y]) - 1, 1)
            found = {
                given: dependence(statistic, freedom, utmost, bool(given))
                for given, (statistic, freedom) in self.statistics(x, y, fresh).items()
            }
            answers.update(found)
            if self._answered < _REMEMBERED_TESTS:
                known.update(found)
                self._answered += len(found)
        return cast(list[Dependence], list(answers.values()))

    def statistics(self, x: str, y: str, sets: Sequence[Columns]) -> dict[Columns, Statistic]:
        """Tables are summed side by side, since calling numpy can cost more than their sums."""
        if len(sets) == 1 and not sets[0] and (x, y) in self._all_pairs:
            return {(): self._all_pairs[x, y]}
        x_size, y_size = self.columns[x][1], self.columns[y][1]
        few_strata = FEW_CELLS // (self._axis_size(x) * self._axis_size(y))
        found: dict[Columns, Statistic] = {}
        small: dict[Columns, Counts] = {}
        large: dict[Columns, tuple[Ints, int]] = {}
        waiting = 0
        for given in sets:
            if math.prod(map(self._axis_size, given)) <= few_strata:
                wanted = (x, y, *given)
                names = tuple(sorted(wanted))
                table = self._joint(names).transpose([*map(names.index, wanted)])
                small[given] = table.reshape(x_size, y_size, -1)
                continue
            strata, count = self._strata(given)
            cells = x_size * y_size * count
            if cells > _CELLS_A_ROW * len(self.weights) + FEW_CELLS:
                found[given] = self._by_rows(x, y, strata.astype(np.intp), count)
                continue
            if large and waiting + cells > _CELLS_AT_ONCE:
                found.update(self._by_strata(x, y, large))
                large, waiting = {}, 0
            large[given] = strata, count
            waiting += cells
        if large:
            found.update(self._by_strata(x, y, large))
        if small:
            tables = list(small.values())
            *starts, end = accumulate((table.shape[2] for table in tables), initial=0)
            # Always laid out alike, so that a test's last bits do not depend on its company.
            joined = np.concatenate(tables, 2, out=np.empty((x_size, y_size, end)))
            found.update(zip(small, by_cells(joined, starts, self._g_squared), strict=True))
        return found

    def _by_strata(
        self, x: str, y: str, tests: dict[Columns, tuple[Ints, int]]
    ) -> Iterator[tuple[Columns, Statistic]]:
        """Counts each test's strata into its own stretch of one table."""
        (xs, x_size), (ys, y_size) = self.columns[x], self.columns[y]
        *starts, end = accumulate((count for _, count in tests.values()), initial=0)
        counts = np.zeros(x_size * y_size * end)
        line = np.multiply(xs, y_size, dtype=np.min_scalar_type(len(counts)))
        line += ys
        line *= end
        for start, (strata, _) in zip(starts, tests.values(), strict=True):
            np.add.at(counts[start:], (line + strata).astype(np.intp), self.weights)
            counts[start + _LONE :: end] = 0
        table = counts.reshape(x_size, y_size, end)
        return zip(tests, by_cells(table, starts, self._g_squared), strict=True)

    @cached_property
    def _all_pairs(self) -> dict[tuple[str, str], Statistic]:
        """Pearson's statistic with nothing held fixed, where one matrix product is the quicker."""
        sizes = [size for _, size in self.columns.values()]
        most_values = min(_FEW_VALUES * len(sizes), _MOST_FLAGS // len(self.weights))
        if self._g_squared or sum(sizes) > most_values or self.people >= 2**24:
            return {}
        holds = np.vstack([codes == np.arange(n)[:, None] for codes, n in self.columns.values()])
        # Whole numbers this small are exact in single precision.
        flags = holds.astype(np.float32)
        counts = ((flags * self.weights.astype(np.float32)) @ flags.T).astype(np.float64)
        totals, starts = counts.diagonal(), [0, *accumulate(sizes[:-1])]
        shares = counts**2 / np.maximum(np.outer(totals, totals), 1)
        sums = np.add.reduceat(np.add.reduceat(shares, starts), starts, axis=1).tolist()
        free = (np.add.reduceat(np.minimum(totals, 1), starts) - 1).tolist()
        return {
            (x, y): (self.people * (sums[i][j] - 1), free[i] * free[j])
            for (i, x), (j, y) in permutations(enumerate(self.columns), 2)
            if x < y
        }

    def _by_rows(self, x: str, y: str, strata: Ints, count: int) -> Statistic:
        """The same sum over the cells that occur, where a full table would be mostly empty."""
        (xs, x_size), (ys, y_size) = self.columns[x], self.columns[y]
        by_x, by_y = (np.multiply(codes, count, dtype=np.intp) + strata for codes in (xs, ys))
        x_totals = np.bincount(by_x, self.weights, x_size * count).reshape(x_size, count)
        y_totals = np.bincount(by_y, self.weights, y_size * count).reshape(y_size, count)
        numbers, occurring = _occurring(x_totals.ravel())
        cell = numbers[by_x] * y_size + ys
        ratio = np.bincount(cell, self.weights, occurring * y_size)[cell]
        ratio *= x_totals.sum(0)[strata]
        ratio /= x_totals.ravel()[by_x] * y_totals.ravel()[by_y]
        terms = 2 * np.log(ratio) if self._g_squared else ratio - 1
        terms *= strata != _LONE
        freedom = freedom_of(np.concatenate([x_totals, y_totals]), x_size)
        return float(self.weights @ terms), float(freedom[_LONE + 1 :].sum())


def _stratify(
    columns: Mapping[str, tuple[Ints, int]], rows: int
) -> Callable[[Columns], tuple[Ints, int]]:
    """A function that gives each row's stratum and their number, built on shorter sets' strata."""

    @lru_cache(max(_REMEMBERED_BYTES // (2 * rows), 16))
    def strata(given: Columns) -> tuple[Ints, int]:
        if not given:
            return np.ones(rows, dtype=np.uint8), 2
        (outer, count), (codes, size) = strata(given[:-1]), columns[given[-1]]
        key: Ints = np.multiply(outer, size, dtype=np.min_scalar_type(count * size))
        key += codes
        key = key.astype(np.intp)
        shared = size + np.flatnonzero(np.bincount(key)[size:] > 1)
        numbers = np.full(count * size, _LONE, dtype=np.min_scalar_type(len(shared)))
        numbers[shared] = np.arange(1, len(shared) + 1)
        return numbers.take(key), len(shared) + 1

    return strata


def _occurring(counts: Counts) -> tuple[Ints, int]:
    """New numbers for the places that have a count, and how many they are."""
    places = np.flatnonzero(counts > 0)
    numbers = np.zeros(len(counts), dtype=np.intp)
    numbers[places] = np.arange(len(places))
    return numbers, len(places)


def dependence(
    statistic: float,
    freedom: float,
    utmost: float,
    conditional: bool,
    design_freedom: float = math.inf,
) -> Dependence:
    if freedom == 0:
        return UNTESTABLE if conditional else Dependence(1.0, math.inf)
    statistic = max(statistic, 0.0)
    spread = 2 / (9 * freedom)
    score = (math.cbrt(statistic / freedom) - 1 + spread) / math.sqrt(spread)
    p = chi_square_p(statistic, freedom, 1.0, design_freedom)
    return Dependence(p, -score, (statistic - freedom) / utmost)
