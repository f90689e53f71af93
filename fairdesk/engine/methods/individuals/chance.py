"""Outcomes drawn again as they would fall if the group made no difference."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.methods.individuals.additive import Effect
from fairdesk.engine.methods.individuals.cells import Cells
from fairdesk.engine.stats.binning import equal_bins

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
    people, shape = cells.effective[:, None], (len(score), REPLICATES)
    weight = cells.weight[:, None]
    if numeric:
        noise = _noise(cells, expected)[:, None]
        mean = noise * rng.standard_normal(shape) / np.sqrt(people)
        person = mean + noise * rng.standard_normal(shape) * np.sqrt(1 - 1 / people)
        if cells.cluster is not None:
            common = noise * _by_cluster(cells.cluster, rng.standard_normal)
            shared = _shared(cells, expected, common)
            mean, person = (shared * common + np.sqrt(1 - shared**2) * x for x in (mean, person))
        return Redrawn((expected[:, None] + mean) * weight, expected[:, None] + person)
    chance = np.clip(expected, 0, 1)[:, None]
    if cells.cluster is None:
        return Redrawn(rng.binomial(people, chance, shape) * (weight / people))
    # Some of a cluster's rows all go by one draw, and the rest by their own.
    lucky = _by_cluster(cells.cluster, rng.random) < chance
    together = rng.binomial(people, _shared(cells, expected, lucky - chance), shape)
    return Redrawn((together * lucky + rng.binomial(people - together, chance)) * (weight / people))


def _by_cluster(cluster: Ints, draw: Callable[[tuple[int, int]], Floats]) -> Floats:
    codes = np.unique(cluster, return_inverse=True)[1]
    return draw((int(codes.max()) + 1, REPLICATES))[codes]


def _shared(cells: Cells, expected: Floats, common: Floats) -> float:
    """The root of the correlation within clusters.

    It is how far residuals go together there, against `common` ones that go together entirely.
    """
    cluster = cells.cluster
    assert cluster is not None
    centre = _centred(cells, expected, cells.group)
    each = cells.people / cells.weight
    residual = (cells.total - cells.weight * centre) * each
    observed = (np.bincount(cluster, residual) ** 2).sum() - _squares(cells, centre) @ each
    most = np.mean(
        [
            (np.bincount(cluster, cells.people * x) ** 2).sum() - cells.people @ x**2
            for x in common.T
        ]
    )
    return float(np.sqrt(np.clip(observed / most, 0, 1))) if most > 0 else 0.0


def _expected(cells: Cells, score: Floats) -> Floats:
    """Merit from the columns alone: the additive score, bent to fit the outcomes of all groups."""
    _, level = np.unique(score.round(12), return_inverse=True)
    weight = np.bincount(level, cells.weight)
    modelled = isotonic_regression(np.bincount(level, cells.total) / weight, weights=weight).x
    # Where a profile holds many people, they show what an additive model misses.
    units = cells.effective if cells.cluster is None else None
    alike = np.bincount(cells.profile, units)[cells.profile]
    observed = np.bincount(cells.profile, cells.total) / np.bincount(cells.profile, cells.weight)
    trust = (alike - 1) / (alike - 1 + _MODEL_PEOPLE)
    return np.asarray(trust * observed[cells.profile] + (1 - trust) * modelled[level])


def _noise(cells: Cells, expected: Floats) -> Floats:
    """How far a group's people scatter at about this level, for high pay varies more than low."""
    band = equal_bins(expected, np.ones(len(expected)), min(_BANDS, len(expected) // 50 + 1))
    centre = _centred(cells, expected, band * (cells.group.max() + 1) + cells.group)
    variance = np.bincount(band, _squares(cells, centre)) / np.bincount(band, cells.weight)
    return np.asarray(np.sqrt(np.maximum(variance, 0))[band])


def _centred(cells: Cells, expected: Floats, sides: Ints) -> Floats:
    """With each side's own gap added, since a gap between the groups is no part of chance."""
    side = np.unique(sides, return_inverse=True)[1]
    gap = np.bincount(side, cells.total - cells.weight * expected) / np.bincount(side, cells.weight)
    return np.asarray(expected + gap[side])


def _squares(cells: Cells, centre: Floats) -> Floats:
    return cells.squares - 2 * centre * cells.total + cells.weight * centre**2
