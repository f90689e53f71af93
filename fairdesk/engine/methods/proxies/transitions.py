"""Moves each group's distribution of a column to the pooled one, with the least change.

A transition matrix has a row for each group and value, and a column for each value. Here it is held
as a few numbers for each group and value that occur together, so a column may have millions of
values.
"""

from abc import ABC, abstractmethod

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, examples, sums_by
from fairdesk.engine.table.model import Column


class Transition(ABC):
    """A *cell* is a group and a value that some row holds, sorted by group and then value."""

    def __init__(self, column: Column, groups: Ints, weights: Floats | Ints) -> None:
        self.column = column
        self.group_count = int(groups.max()) + 1
        keys = [(groups, self.group_count), (column.codes, column.size)]
        self.cell_of, cells = combine(keys, len(groups))
        example = examples(self.cell_of, cells)
        self.groups, self.codes = groups[example], column.codes[example]
        self.people = sums_by(self.cell_of, weights, cells)
        self.group_people = self._by_group(self.people)
        self.pooled = np.bincount(self.codes, self.people, column.size) / self.people.sum()

    def chance(self, accepted: Mask, level: float = 1.0) -> Floats:
        """For each row, the chance that its obscured value is one of the accepted codes."""
        return self.chance_by_cell(accepted, level)[self.cell_of]

    def chance_by_cell(self, accepted: Mask, level: float = 1.0) -> Floats:
        obscured = np.clip(self._cell_chance(accepted), 0, 1)
        return level * obscured + (1 - level) * accepted[self.codes]

    @abstractmethod
    def draw(self, rng: np.random.Generator) -> Ints:
        """One fully obscured code for each row, each drawn by itself."""

    @abstractmethod
    def _cell_chance(self, accepted: Mask) -> Floats: ...

    def _by_group(self, amounts: Floats) -> Floats:
        return sums_by(self.groups, amounts, self.group_count)


class NominalTransition(Transition):
    """Keeps as many rows as it can, and moves a group's surplus to the values that it lacks."""

    def __init__(self, column: Column, groups: Ints, weights: Floats | Ints, erase: bool) -> None:
        super().__init__(column, groups, weights)
        share = self.people / self.group_people[self.groups]
        self._kept = np.minimum(share, 0 if erase else self.pooled[self.codes])
        self._stay = self._kept / share

    def draw(self, rng: np.random.Generator) -> Ints:
        codes = self.column.codes.copy()
        movers = np.flatnonzero(rng.random(len(codes)) >= self._stay[self.cell_of])
        mover_groups = self.groups[self.cell_of[movers]]
        for group in np.unique(mover_groups):
            cells = slice(*np.searchsorted(self.groups, [group, group + 1]))
            lacking = self.pooled.copy()
            lacking[self.codes[cells]] -= self._kept[cells]
            rows = movers[mover_groups == group]
            codes[rows] = code_at(lacking, rng.random(len(rows)))
        return codes

    def _cell_chance(self, accepted: Mask) -> Floats:
        met = accepted[self.codes]
        lacking = self.pooled[accepted].sum() - self._by_group(self._kept * met)
        arrives = _ratio(lacking, 1 - self._by_group(self._kept))
        return self._stay * met + (1 - self._stay) * arrives[self.groups]


class OrderedTransition(Transition):
    """Keeps ranks within the group, and splits tied rows in proportion.

    Blanks have no rank. Each group is first given the pooled share of them, and a row that stops
    being blank may take any rank.
    """

    def __init__(self, column: Column, groups: Ints, weights: Floats | Ints, erase: bool) -> None:
        super().__init__(column, groups, weights)
        blank = self.codes == column.missing_code
        blank_share = (self._by_group(self.people * blank) / self.group_people)[self.groups]
        due = self.pooled[-1]
        turns_blank = _ratio(np.maximum(due - blank_share, 0), 1 - blank_share)
        self._blank = np.where(blank, np.minimum(_ratio(due, blank_share), 1), turns_blank)
        given = self.people * ~blank
        totals = self._by_group(given)
        reached = np.cumsum(given) - (np.cumsum(totals) - totals)[self.groups]
        has_rank = ~blank & (not erase)
        self._low = np.where(has_rank, _ratio(reached - given, totals[self.groups]), 0)
        self._high = np.where(has_rank, _ratio(reached, totals[self.groups]), 1)

    def draw(self, rng: np.random.Generator) -> Ints:
        rows = len(self.cell_of)
        ranks = self._low[self.cell_of] + rng.random(rows) * (self._high - self._low)[self.cell_of]
        codes = code_at(self.pooled[:-1], ranks)
        if self.pooled[-1] > 0:
            codes[rng.random(rows) < self._blank[self.cell_of]] = self.column.missing_code
        return codes

    def _cell_chance(self, accepted: Mask) -> Floats:
        shares = _ratio(self.pooled[:-1], self.pooled[:-1].sum())
        edges = np.append(0, np.cumsum(shares))
        met_below = np.append(0, np.cumsum(shares * accepted[:-1]))
        met = np.interp(self._high, edges, met_below) - np.interp(self._low, edges, met_below)
        return self._blank * accepted[-1] + (1 - self._blank) * met / (self._high - self._low)


def transition_of(
    column: Column, groups: Ints, weights: Floats | Ints, own: bool = False
) -> Transition:
    """Groups are numbered from 0 with none empty, and weights are positive.

    `own` says that the groups were made from this very column, so it is erased: any row may
    take any value.
    """
    kind = OrderedTransition if column.ordered else NominalTransition
    return kind(column, groups, weights, erase=own)


def code_at(amounts: Floats, positions: Floats) -> Ints:
    """Lay the codes' amounts end to end from 0 to 1, and say which code lies at each position."""
    reached = np.cumsum(amounts)
    if not len(reached):
        return np.zeros(len(positions), dtype=np.int32)
    return np.searchsorted(reached[:-1], positions * reached[-1], side="right").astype(np.int32)


def _ratio(above: Floats, below: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    above, below = np.broadcast_arrays(above, below)
    return np.divide(above, below, out=np.zeros(above.shape), where=below > 1e-14)
