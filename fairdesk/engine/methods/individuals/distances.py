"""How unlike two people are: Luong's distance, and the causal one of Zhang, Wu and Wu.

Either places a column's values along an axis, and adds up the differences along all the axes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.methods.individuals.additive import Effect
from fairdesk.engine.methods.individuals.cells import Cells
from fairdesk.engine.stats.descriptive import standard_deviation
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column

# Where a number's effect is flat, like values should still be nearer than unlike ones. A standard
# deviation counts for at least this share of the column's whole effect.
LEAST_SLOPE = 0.05
_LEAST_EFFECT = 0.01


@dataclass(frozen=True, eq=False)
class Axis:
    column: str
    # A category's place for each code, or a number's place at each knot. Empty for a category
    # whose values are all one unit apart.
    places: Floats
    knots: Floats
    # A blank number lies at this place, and this far off the axis.
    blank_place: float = 0.0
    blank_gap: float = 0.0


@dataclass(frozen=True, eq=False)
class Points:
    """One row a person: places on axes, and codes that count one unit where they differ."""

    places: Floats
    codes: Ints

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: Ints | slice) -> "Points":
        return Points(self.places[rows], self.codes[rows])

    def distances_to(self, others: "Points") -> Floats:
        distances: Floats = cdist(self.places, others.places, "cityblock")
        if self.codes.shape[1]:
            unlike = np.zeros(distances.shape, dtype=np.uint16)
            for own, theirs in zip(self.codes.T, others.codes.T.copy(), strict=True):
                unlike += own[:, None] != theirs
            distances += unlike
        return distances


def points_of(study: Study, axes: Sequence[Axis], rows: Ints) -> Points:
    places, labels = [], []
    for axis in axes:
        column = study.column(axis.column)
        codes = column.codes[rows]
        if not len(axis.places):
            labels.append(codes)
        elif not column.ordered:
            places.append(axis.places[codes])
        else:
            blank = codes == column.missing_code
            along = np.interp(column.numbers[np.where(blank, 0, codes)], axis.knots, axis.places)
            places.append(np.where(blank, axis.blank_place, along))
            places += [blank * axis.blank_gap] if axis.blank_gap else []
    return Points(
        np.column_stack(places or [np.zeros(len(rows))]),
        np.column_stack(labels) if labels else np.empty((len(rows), 0), dtype=np.int32),
    )


def luong_axis(column: Column, cells: Cells) -> Axis:
    """A number counts in standard deviations; a category, or a blank number, as one unit."""
    if not column.ordered:
        return Axis(column.name, np.empty(0), np.empty(0))
    mean, deviation = _moments(column, cells)
    ends = column.numbers[[0, -1]]
    return Axis(column.name, (ends - mean) / deviation, ends, 0.0, float(column.missing.any()))


def causal_axis(effect: Effect, cells: Cells) -> Axis:
    """Two values are as far apart as changing one to the other moves the outcome."""
    column, values = effect.column, effect.values / (cells.spread or 1)
    if not column.ordered:
        # Values with one overall effect can still be treated differently, so they are kept apart.
        held = np.unique(column.codes[cells.example])
        ranked = held[np.argsort(values[held], kind="stable")]
        values[ranked] += np.linspace(0, max(np.ptp(values[held]), _LEAST_EFFECT), len(held))
        return Axis(column.name, values / 2, np.empty(0))
    mean, deviation = _moments(column, cells)
    # Rises and falls both add distance, or the young and the old could pass for alike.
    travelled = np.append(0, np.cumsum(np.abs(np.diff(values[:-1]))))
    slope = LEAST_SLOPE * max(travelled[-1], _LEAST_EFFECT)
    knots = np.unique([column.numbers[0], *effect.knots, column.numbers[-1]])
    places = np.interp(knots, effect.knots, travelled) + slope * (knots - mean) / deviation
    gap = abs(values[-1] - np.interp(mean, effect.knots, values[:-1])) + slope
    blank_place = float(np.interp(mean, knots, places))
    return Axis(column.name, places, knots, blank_place, float(gap * column.missing.any()))


def _moments(column: Column, cells: Cells) -> tuple[float, float]:
    codes = column.codes[cells.example]
    given = codes != column.missing_code
    if not given.any():
        return 0.0, 1.0
    numbers, people = column.numbers[codes[given]], cells.weight[given]
    mean = float(np.average(numbers, weights=people))
    return mean, standard_deviation(numbers, people) if np.ptp(numbers) else 1.0
