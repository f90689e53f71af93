"""How far each group's outcomes must move in each subpopulation, and in whole decisions."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by
from fairdesk.engine.methods.effects.subpopulations import TOLERANCE


@dataclass(frozen=True, eq=False)
class Cells:
    """One entry for each group that a subpopulation holds, in order of subpopulation."""

    stratum: Ints
    group: Ints
    # Weighted, where there are survey weights.
    people: Floats
    # The sum of the outcomes, signed so that higher is better.
    total: Floats
    is_reference: Mask
    # Whether the cell has a gap to measure: it and another, one the reference's, can be compared.
    compared: Mask

    @property
    def mean(self) -> Floats:
        return self.total / self.people

    @cached_property
    def strata(self) -> int:
        return int(self.stratum[-1]) + 1

    def moved(self, change: Floats) -> "Cells":
        return replace(self, total=self.total + change)

    def by_stratum(self, values: Floats) -> Floats:
        return sums_by(self.stratum, values, self.strata)

    def of_reference(self, values: Floats) -> Floats:
        """For each cell, the value of its subpopulation's reference cell."""
        return self.by_stratum(values * self.is_reference)[self.stratum]

    @property
    def gap(self) -> Floats:
        return (self.of_reference(self.mean) - self.mean) * self.compared


def levelling(cells: Cells, target: float, raise_only: bool) -> Floats:
    """The least change to each cell's total that leaves every gap within `target` of zero."""
    slack = np.where(cells.is_reference, 0, target)
    level = (_lowest_raised_level if raise_only else _cheapest_level)(cells, slack)[cells.stratum]
    change = (np.clip(cells.mean, level - slack, level + slack) - cells.mean) * cells.compared
    return np.where(np.abs(change) > TOLERANCE, change * cells.people, 0)


def _lowest_raised_level(cells: Cells, slack: Floats) -> Floats:
    level = np.full(cells.strata, (cells.mean - slack).min())
    np.maximum.at(level, cells.stratum[cells.compared], (cells.mean - slack)[cells.compared])
    return level


def _cheapest_level(cells: Cells, slack: Floats) -> Floats:
    """Where to put the reference's mean.

    A cell costs its people times its distance from the band around that level, so the sum is least
    at the weighted median of the bands' edges. Of two such levels the higher takes less away.
    """
    edges = np.concatenate([cells.mean - slack, cells.mean + slack])
    stratum, people = np.tile(cells.stratum, 2), np.tile(cells.people * cells.compared, 2)
    order = np.lexsort((edges, stratum))
    each_half = cells.by_stratum(cells.people * cells.compared)
    middle = 2 * np.cumsum(each_half) - each_half
    median = np.searchsorted(np.cumsum(people[order]), middle, side="right")
    return edges[order][np.minimum(median, len(edges) - 1)]


def whole_decisions(cells: Cells, change: Floats, target: float) -> Floats:
    """Round a change to whole people.

    It is rounded past the target where the gap then stays within it on the other side. Elsewhere
    no whole number meets the target, and the roundings are made to cancel in the weighted gap.
    """
    size = np.ceil(np.abs(change) - TOLERANCE * cells.people)
    fits = size - np.abs(change) <= (2 * target + TOLERANCE) * cells.people
    rounded = np.where(fits, np.sign(change) * size, np.floor(change))
    beside = np.where(
        cells.is_reference,
        cells.by_stratum(cells.people * cells.compared)[cells.stratum],
        cells.people + cells.of_reference(cells.people),
    )
    # How far one changed decision moves the weighted gap.
    effect = np.where(cells.compared, beside / cells.people, 1)

    def balance(among: Mask, owed: float = 0) -> None:
        """Round the largest remainders up, until they make good the rest and what is `owed`."""
        open_cells = np.flatnonzero(among & ~fits)
        remainders = change[open_cells] % 1
        ranked = open_cells[np.argsort(-remainders, kind="stable")]
        reached = np.cumsum(effect[ranked]) - effect[ranked] / 2
        rounded[ranked[reached < remainders @ effect[open_cells] + owed]] += 1

    balance(cells.is_reference & cells.compared)
    reference_error = cells.of_reference((rounded - change) * ~fits / cells.people)
    for group in np.unique(cells.group):
        own = cells.group == group
        balance(own & ~cells.compared)
        own &= cells.compared & ~cells.is_reference
        balance(own, reference_error[own] @ beside[own])
    return np.clip(rounded, -cells.total, cells.people - cells.total)
