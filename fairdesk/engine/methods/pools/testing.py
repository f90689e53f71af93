"""Sets one side against another across pools."""

import math
from collections.abc import Iterator

import numpy as np

from fairdesk.engine.arrays import Ints, Mask, tally
from fairdesk.engine.methods.pools.model import Pool, PoolTest
from fairdesk.engine.stats.evidence import grade_of_p
from fairdesk.engine.stats.hypergeometric import exact_test, moments, pool_p
from fairdesk.engine.stats.stratified import stratified_test
from fairdesk.engine.study.slices import Slices


class PoolTables:
    """A 2 by 2 table for each pool. The masks have an entry for each row of the slices."""

    def __init__(self, slices: Slices, good: Mask, members: Mask, others: Mask) -> None:
        both = members | others
        self._slices, self._good, self._members = slices.take(both), good[both], members[both]
        self.people, self.favourable = (
            np.array([self._count(rows & side) for side in (self._members, ~self._members)])
            for rows in (np.ones(len(self._good), dtype=bool), self._good)
        )
        self._margins = self.people.sum(axis=0), self.people[0], self.favourable.sum(axis=0)
        self.expected, self._variances = moments(*self._margins)
        self.informative = self._variances > 0

    def test(self, comparisons: int) -> PoolTest:
        (own, theirs), (hits, their_hits) = (
            each.sum(axis=1).tolist() for each in (self.people, self.favourable)
        )
        p = one_sided = None
        if self.informative.any() and self._slices.sample.is_simple:
            people, members, chosen = (each[self.informative] for each in self._margins)
            seen = int(self.favourable[0] @ self.informative)
            exact = exact_test(people, members, chosen, seen)
            p, one_sided = exact.p, exact.at_most
        elif self.informative.any():
            rows = self.informative[self._slices.codes]
            strata = (np.cumsum(self.informative) - 1)[self._slices.codes[rows]]
            sample = self._slices.sample.take(rows)
            p = stratified_test(sample, self._good[rows], self._members[rows], strata).p
        return PoolTest(
            (own, theirs),
            (hits, their_hits),
            float(self.expected.sum()),
            own * (hits + their_hits) / max(own + theirs, 1),
            math.sqrt(self._variances.sum()),
            p,
            one_sided,
            grade_of_p(p, comparisons),
            int(np.count_nonzero(self._margins[0])),
            int(self.informative.sum()),
        )

    def pools(self) -> Iterator[Pool]:
        order = np.argsort(self.favourable[0] - self.expected, kind="stable")
        cells = np.vstack([self.people, self.favourable]).T
        for code in order[self.informative[order]].tolist():
            own, theirs, hits, their_hits = cells[code].tolist()
            p = None
            if self._slices.sample.is_simple:
                p = pool_p(own + theirs, own, hits + their_hits, hits)
            name, expected = self._slices.labels[code], float(self.expected[code])
            yield Pool(name, (own, theirs), (hits, their_hits), expected, p)

    def _count(self, rows: Mask) -> Ints:
        slices = self._slices
        return tally(slices.codes, slices.sample.counts * rows, len(slices.labels))
