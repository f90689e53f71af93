"""Situation testing: each person's neighbours in their own group against those in another."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.methods.individuals.additive import fit_effects
from fairdesk.engine.methods.individuals.cells import Cells, gather
from fairdesk.engine.methods.individuals.chance import REPLICATES, Redrawn, redraw
from fairdesk.engine.methods.individuals.distances import Points, causal_axis, luong_axis, points_of
from fairdesk.engine.methods.individuals.model import (
    Count,
    Distance,
    Flagged,
    SituationTest,
    Tested,
)
from fairdesk.engine.methods.individuals.neighbours import (
    ClusterCells,
    means_outside_cluster,
    neighbour_means,
)
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.resampling import generator
from fairdesk.engine.study import Grouping, Study
from fairdesk.engine.table.model import Column

# With fewer neighbours than this on either side, a group is too small to test.
FEWEST_NEIGHBOURS = 5
DEFAULT_K = 30
# By default a group has this many people for each neighbour taken, or they would not be near.
_PEOPLE_A_NEIGHBOUR = 3
_PLACES = 10


@dataclass(frozen=True)
class Design:
    grouping: Grouping
    reference: int
    columns: Sequence[Column]
    distance: Distance
    # None leaves it to the groups' sizes.
    k: int | None
    # In the outcome's own units.
    threshold: float
    most_cells: int

    @property
    def key(self) -> Hashable:
        """Equal for two designs on one study only if their tests are too."""
        names = (self.grouping.name, tuple(column.name for column in self.columns))
        return (*names, self.reference, self.distance, self.k, self.threshold, self.most_cells)

    def neighbours(self, available: int) -> int:
        """How many to take on each side, or 0 where there are too few people."""
        wanted = self.k or DEFAULT_K
        k = min(wanted, available if self.k else available // _PEOPLE_A_NEIGHBOUR)
        return k if k >= min(wanted, FEWEST_NEIGHBOURS) else 0


def opposite(groups: Ints, code: int, reference: int) -> Mask:
    """Whom a group is compared with: the reference, which is itself compared with all others."""
    return groups != reference if code == reference else groups == reference


def situation_test(study: Study, design: Design, progress: Progress) -> SituationTest:
    grouping = design.grouping
    cells = gather(study, grouping, design.columns, design.most_cells, progress)
    effects = fit_effects(cells, design.columns, progress)
    if design.distance == "causal":
        # The column that matters most comes first wherever they are listed.
        effects.sort(key=lambda effect: -effect.size(cells))
        axes = tuple(causal_axis(effect, cells) for effect in effects)
    else:
        axes = tuple(luong_axis(column, cells) for column in design.columns)
    redrawn = redraw(cells, effects, study.outcome.numeric, generator("chance", grouping.name))
    tester = _Tester(study, design, cells, points_of(study, axes, cells.example), redrawn)
    groups, done = [], 0
    for code in range(len(grouping.labels)):
        if code not in grouping.unknown:
            groups.append(tester.test(code, progress))
            done += int((cells.group == code).sum())
            progress.step(done / len(cells.group))
    return SituationTest(
        column=grouping.name,
        labels=grouping.labels,
        reference=design.reference,
        distance=design.distance,
        axes=axes,
        threshold=design.threshold,
        groups=tuple(groups),
        harmed=tester.listed(1),
        favoured=tester.listed(-1),
        all_harmed=tester.overall(1),
        all_favoured=tester.overall(-1),
        sample=np.flatnonzero(cells.of_row >= 0) if cells.sampled else None,
    )


class _Tester:
    """Works in merit, which is higher where better. A side is 1 for harmed, -1 for favoured."""

    def __init__(
        self, study: Study, design: Design, cells: Cells, points: Points, redrawn: Redrawn
    ) -> None:
        self._study, self._design, self._cells = study, design, cells
        self._points, self._redrawn = points, redrawn
        # The weights, the outcomes as they are, then the replicates.
        self._totals = np.column_stack([cells.weight, cells.total, redrawn.totals])
        self._own, self._other, self._far = np.zeros((3, len(study.counts)))
        self._side = np.zeros(len(study.counts), dtype=np.int8)
        self._by_chance = {side: np.zeros(REPLICATES) for side in (1, -1)}

    def test(self, code: int, progress: Progress) -> Tested:
        design, cells, study = self._design, self._cells, self._study
        group = design.grouping.group(code)
        members = np.flatnonzero(cells.group == code)
        others = np.flatnonzero(opposite(cells.group, code, design.reference))
        people = int(cells.people[members].sum())
        k = design.neighbours(min(self._available(members, 1), self._available(others, 0)))
        if not k:
            return Tested(group, people)
        queries = self._points[members]
        own, _, own_share = self._neighbours(queries, members, members, k, progress)
        other, far, _ = self._neighbours(queries, members, others, k, progress)
        other = other[:, 1:] / other[:, :1]
        rows = np.flatnonzero((cells.of_row >= 0) & (design.grouping.column.codes == code))
        place = np.searchsorted(members, cells.of_row[rows])
        merit, weights = study.outcome.sign * study.outcome.y[rows], study.sample.weights[rows]
        itself = own_share[place] * weights / study.counts[rows]
        self._own[rows] = (own[place, 1] - itself * merit) / (own[place, 0] - itself)
        self._other[rows], self._far[rows] = other[place, 0], far[place]
        counts = {}
        for side in (-1,) if code == design.reference else (1, -1):
            flags = self._flags(side, merit, self._own[rows], self._other[rows])
            self._side[rows[flags]] = side
            flagged = int(study.counts[rows] @ flags)
            # Chance is worked out in weights, and given in rows like those that were flagged.
            unit = weights @ flags / flagged if flagged else weights.sum() / people
            by_chance = self._replay(side, members, own, own_share, other[:, 1:]) / unit
            self._by_chance[side] += by_chance
            counts[side] = _count(flagged, by_chance)
        return Tested(group, people, counts.get(1), counts[-1], k)

    def overall(self, side: int) -> Count:
        return _count(int(self._study.counts[self._side == side].sum()), self._by_chance[side])

    def listed(self, side: int) -> Flagged:
        study, merged = self._study, np.flatnonzero(self._side == side)
        difference = (self._other - self._own).round(_PLACES)
        # Of two equal differences, the one against nearer neighbours is the stronger.
        order = np.lexsort((self._far[merged].round(_PLACES), -side * difference[merged]))
        rank = np.zeros(len(study.counts), dtype=np.int64)
        rank[merged[order]] = np.arange(len(merged))
        rows = study.table_rows(self._side == side)
        rows = rows[np.argsort(rank[study.row_of[rows]], kind="stable")]
        behind, sign = study.row_of[rows], study.outcome.sign
        own, other = (sign * each[behind].round(_PLACES) for each in (self._own, self._other))
        groups = self._design.grouping.column.codes[behind]
        shortfall = (self._other - sign * study.outcome.y)[behind].round(_PLACES)
        return Flagged(rows, groups, own, other, difference[behind], shortfall)

    def _flags(self, side: int, merit: Floats | float, own: Floats, other: Floats) -> Mask:
        """The neighbours differ by the threshold, and the person's outcome goes the same way."""
        wide = side * (other - own) >= self._design.threshold * (1 - 1e-9)
        return np.asarray(wide & (side * (other - merit) > 1e-9 * self._design.threshold))

    def _available(self, among: Ints, own: int) -> int:
        """How many of these cells' rows anyone can be compared with."""
        people, cluster = self._cells.people[among], self._cells.cluster
        if cluster is not None:
            own = int(np.bincount(cluster[among], people).max(initial=0))
        return int(people.sum()) - own

    def _neighbours(
        self, queries: Points, members: Ints, among: Ints, k: int, progress: Progress
    ) -> tuple[Floats, Floats, Floats]:
        """As `neighbour_means` gives them."""
        cells, totals = self._cells, self._totals[among]
        if cells.cluster is None:
            points = queries if among is members else self._points[among]
            return neighbour_means(queries, points, cells.people[among], totals, k, progress)
        keys = cells.profile[among] * (int(cells.group.max()) + 1) + cells.group[among]
        _, first, site = np.unique(keys, return_index=True, return_inverse=True)
        parts = ClusterCells(site, cells.cluster[among], cells.people[among], totals)
        means, far = means_outside_cluster(
            queries, cells.cluster[members], self._points[among[first]], parts, k, progress
        )
        return means, far, np.zeros(len(members))

    def _replay(
        self, side: int, members: Ints, own: Floats, own_share: Floats, other: Floats
    ) -> Floats:
        """How much weight each replicate flags."""
        weight, good = self._cells.weight[members, None], self._redrawn.totals[members]
        merit: Floats | float
        if self._redrawn.person is not None:
            merit, candidates = self._redrawn.person[members], weight
        else:
            merit, candidates = (0.0, weight - good) if side == 1 else (1.0, good)
        itself = own_share[:, None] * weight / self._cells.people[members, None]
        flags = self._flags(
            side, merit, (own[:, 2:] - itself * merit) / (own[:, :1] - itself), other
        )
        return np.asarray((flags * candidates).sum(axis=0), dtype=float)


def _count(people: int, by_chance: Floats) -> Count:
    low, high = np.quantile(by_chance, [0.025, 0.975])
    mean = float(by_chance.mean())
    return Count(people, mean, (math.floor(min(low, mean)), math.ceil(max(high, mean))))
