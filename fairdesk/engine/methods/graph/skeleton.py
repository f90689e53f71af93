"""The first half of PC-stable: which pairs of columns no set of others can separate."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, islice, product, zip_longest

import numpy as np

from fairdesk.engine.arrays import Floats
from fairdesk.engine.methods.graph.independence import UNTESTABLE, Columns, Dependence, Test
from fairdesk.engine.methods.graph.model import Evidence
from fairdesk.engine.plan import Arc
from fairdesk.engine.progress import Progress

# Tests go in growing batches: the first usually separates a pair if any will.
_BATCH_GROWTH = 8
_LARGEST_BATCH = 48
# From this likeness on, two columns are near copies, such as age and age group.
_NEAR_COPY = 0.5


@dataclass(frozen=True)
class Limits:
    alpha: float = 0.01
    # How many columns a test may hold fixed, and how many such tests there may be.
    depth: float = math.inf
    tests: float = math.inf


@dataclass
class _Pair:
    """The search's standing on one pair of columns."""

    nearest: Dependence
    given: Columns = ()
    tests: int = 1


@dataclass
class Skeleton:
    """Searches level by level. Neighbours are fixed for a whole level, so order plays no part."""

    test: Test
    tier: dict[str, int]
    limits: Limits
    bounded: bool = False
    _pairs: dict[Arc, _Pair] = field(default_factory=dict)
    # Each pair's test with nothing held fixed, either way round.
    _links: dict[Arc, Dependence] = field(default_factory=dict)

    def search(self, progress: Progress) -> tuple[Evidence, ...]:
        for a, b in combinations(sorted(self.tier), 2):
            progress.check()
            [link] = self.test(a, b, [()])
            self._links[a, b] = self._links[b, a] = link
            self._pairs[a, b] = _Pair(link)
        left, depth = self.limits.tests, 1
        while pools := self._pools(depth):
            if depth > self.limits.depth or left < len(pools):
                self.bounded = True
                break
            level = progress.part(1 - 0.7 ** (depth - 1), 1 - 0.7**depth)
            allowance = _allowance(pools, depth, left)
            for place, (pair, sides) in enumerate(pools.items()):
                level.step(place / len(pools))
                left -= self._try_to_separate(pair, _subsets(sides, depth), allowance, level)
            depth += 1
        return tuple(
            Evidence(pair, each.given, each.nearest.p, each.tests, self._separated(each))
            for pair, each in self._pairs.items()
        )

    @cached_property
    def _weakness(self) -> dict[str, Floats]:
        """For each column, the weakness of its link to every column in sorted order."""
        nodes = sorted(self.tier)
        return {
            a: np.array([0 if a == b else self._links[a, b].weakness for b in nodes]) for a in nodes
        }

    def _separated(self, state: _Pair) -> bool:
        return state.nearest.p > self.limits.alpha

    def _pools(self, depth: int) -> dict[Arc, list[Columns]]:
        """For each joined pair, each end's possible parents, the likeliest separators first."""
        joined = [pair for pair, state in self._pairs.items() if not self._separated(state)]
        possible: dict[str, set[str]] = {node: set() for node in self.tier}
        for a, b in joined:
            for node, other in ((a, b), (b, a)):
                if self.tier[other] <= self.tier[node]:
                    possible[node].add(other)
        names = np.array(sorted(self.tier), dtype=object)
        pools: dict[Arc, list[Columns]] = {}
        for a, b in joined:
            sides = [possible[end] - {other} for end, other in ((a, b), (b, a))]
            if sides := [parents for parents in sides if len(parents) >= depth]:
                weaker = np.maximum(self._weakness[a], self._weakness[b])
                ranked = names[weaker.argsort(kind="stable")].tolist()
                pools[a, b] = [tuple(filter(parents.__contains__, ranked)) for parents in sides]
        return pools

    def _try_to_separate(
        self, pair: Arc, subsets: Iterator[Columns], allowance: float, progress: Progress
    ) -> int:
        """Returns how many tests it took."""
        state, made = self._pairs[pair], 0
        # A pair that has stood many tests will probably stand the next few.
        size = min(state.tests, _BATCH_GROWTH)
        while batch := list(islice(subsets, int(min(size, allowance - made)))):
            progress.check()
            for given, found in zip(batch, self.test(*pair, batch), strict=True):
                made += 1
                state.tests += 1
                if found.p > self.limits.alpha and self._is_stand_off(pair, given):
                    continue
                if found > state.nearest:
                    state.nearest, state.given = found, given
                    if self._separated(state):
                        return made
            size = min(size * _BATCH_GROWTH, _LARGEST_BATCH)
        self.bounded |= next(subsets, None) is not None
        return made

    def _is_stand_off(self, pair: Arc, given: Columns) -> bool:
        """Whether the set works through a near copy of one end that the end would erase in turn.

        Either of two near copies leaves the other little to show, so both would lose the arc. The
        better linked one keeps it.
        """
        for node, (end, other) in product(given, (pair, pair[::-1])):
            better_linked = self._links[end, other].weakness <= self._links[node, other].weakness
            if better_linked and self._links[node, end].likeness >= _NEAR_COPY:
                swapped = tuple(sorted({*given, end} - {node}))
                [found] = self.test(node, other, [swapped])
                if found.p > self.limits.alpha or found == UNTESTABLE:
                    return True
        return False


def _subsets(sides: list[Columns], depth: int) -> Iterator[Columns]:
    seen = set()
    for turn in zip_longest(*(combinations(side, depth) for side in sides)):
        for subset in filter(None, turn):
            if (given := tuple(sorted(subset))) not in seen:
                seen.add(given)
                yield given


def _allowance(pools: dict[Arc, list[Columns]], depth: int, left: float) -> float:
    """The most tests for one pair that keep a level within half of what is left."""
    needs = sorted(sum(math.comb(len(side), depth) for side in sides) for sides in pools.values())
    budget = left / 2
    for place, need in enumerate(needs):
        if need > (share := budget / (len(needs) - place)):
            return max(math.floor(share), 1)
        budget -= need
    return math.inf
