"""Outcomes drawn again as they would fall if the group made no difference."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression

from fairdesk.engine.arrays import Floats
from fairdesk.engine.methods.individuals.additive import Effect
from fairdesk.engine.methods.individuals.cells import Cells

REPLICATES = 60
# The model's word on a profile weighs as much as this many of the profile's own people.
_MODEL_PEOPLE = 30
_BANDS = 20


@dataclass(frozen=True, eq=False)
class Redrawn:
    """A row for each cell and a column for each replicate."""

    totals: Floats
    # For a numeric decision, the merit of one of the cell's people.
    person: Floats | None = None


def redraw(
    cells: Cells, effects: Sequence[Effect], numeric: bool, rng: np.random.Generator
) -> Redrawn:
    score = sum((effect.at(cells.example) for effect in effects), np.zeros(len(cells.people)))
    expected = _expected(cells, score)
    people, shape = cells.people[:, None], (len(score), REPLICATES)
    if not numeric:
        return Redrawn(rng.binomial(people, np.clip(expected, 0, 1)[:, None], shape).astype(float))
    noise = _noise(cells, expected)[:, None]
    mean = expected[:, None] + noise * rng.standard_normal(shape) / np.sqrt(people)
    return Redrawn(
        mean * people, mean + noise * rng.standard_normal(shape) * np.sqrt(1 - 1 / people)
    )


def _expected(cells: Cells, score: Floats) -> Floats:
    """Merit from the columns alone: the additive score, bent to fit the outcomes of all groups."""
    _, level = np.unique(score.round(12), return_inverse=True)
    people = np.bincount(level, cells.people)
    modelled = isotonic_regression(np.bincount(level, cells.total) / people, weights=people).x[
        level
    ]
    # Where a profile holds many people, they show what an additive model misses.
    alike = np.bincount(cells.profile, cells.people)[cells.profile]
    observed = np.bincount(cells.profile, cells.total)[cells.profile] / alike
    trust = (alike - 1) / (alike - 1 + _MODEL_PEOPLE)
    return np.asarray(trust * observed + (1 - trust) * modelled)


def _noise(cells: Cells, expected: Floats) -> Floats:
    """How far a group's people scatter at about this level, for high pay varies more than low."""
    edges = np.quantile(expected, np.linspace(0, 1, min(_BANDS, len(expected) // 50 + 1) + 1)[1:-1])
    _, band = np.unique(np.searchsorted(edges, expected), return_inverse=True)
    # A gap between the groups is no part of chance.
    _, side = np.unique(band * (cells.group.max() + 1) + cells.group, return_inverse=True)
    gap = np.bincount(side, cells.total - cells.people * expected) / np.bincount(side, cells.people)
    centre = expected + gap[side]
    squares = cells.squares - 2 * centre * cells.total + cells.people * centre**2
    variance = np.bincount(band, squares) / np.bincount(band, cells.people)
    return np.asarray(np.sqrt(np.maximum(variance, 0))[band])
