"""How well one column tells groups apart: the area under the ROC curve (AUC).

A *table* counts people by group and by the column's bin.
"""

import math

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by
from fairdesk.engine.stats.descriptive import mid_ranks
from fairdesk.engine.stats.estimate import Estimate
from fairdesk.engine.stats.resampling import deal, folds
from fairdesk.engine.stats.sample import Sample

FOLDS = 5


def group_chances(table: Floats | Ints) -> Floats:
    """For each group and bin, the group's share of the bin, drawn a little towards its own size."""
    overall = table.sum(axis=1, keepdims=True) / max(table.sum(), 1)
    return (table + overall) / (table.sum(axis=0) + 1)


def auc(table: Floats | Ints, scores: Floats) -> tuple[Floats, Floats]:
    """For each group: how often a member outscores a non-member, and DeLong's variance of that."""
    areas, variances = np.full(len(table), 0.5), np.full(len(table), np.inf)
    everyone = table.sum(axis=0)
    for group, (members, score) in enumerate(zip(table, scores, strict=True)):
        inside, outside = members, everyone - members
        if not inside.any() or not outside.any():
            continue
        beats, beaten = _placements(inside, outside, score)
        areas[group] = area = np.average(beats, weights=inside)
        variances[group] = (
            np.average((beats - area) ** 2, weights=inside) / inside.sum()
            + np.average((beaten - area) ** 2, weights=outside) / outside.sum()
        )
    return areas, variances


def held_out_auc(table: Ints, rng: np.random.Generator) -> tuple[float, float]:
    """For two groups of independent people: the first's AUC, and its standard error.

    Bins are ranked on other people than are scored. Otherwise a column of 5,000 postcodes would
    seem to tell any groups apart.
    """
    dealt = np.array([deal(members, FOLDS, rng) for members in table]).swapaxes(0, 1)
    areas, variances = np.mean([auc(fold, group_chances(table - fold)) for fold in dealt], axis=0)
    # Each pair of folds both teaches and tests the other, which doubles the variance of noise.
    return float(areas[0]), math.sqrt(2 * variances[0] / FOLDS)


def held_out_auc_in(
    sample: Sample, members: Mask, bins: Ints, rng: np.random.Generator
) -> Estimate | None:
    """The same with weights or clusters. None where no fold holds both groups."""
    size = int(bins.max()) + 1
    cells = ~members * size + bins
    dealt = folds(sample, FOLDS, rng)
    tables = [sums_by(cells, sample.with_counts(each).weights, 2 * size) for each in dealt]
    whole = np.sum(tables, axis=0).reshape(2, size)
    rows, counts, placements = [], [], []
    for fold, totals in zip(dealt, tables, strict=True):
        table = totals.reshape(2, size)
        if table.any(axis=1).all():
            scores = group_chances(whole - table)[0]
            rows.append(np.flatnonzero(fold))
            counts.append(fold[rows[-1]])
            placements.append(
                np.concatenate(_placements(table[0], table[1], scores))[cells[rows[-1]]]
            )
    if not rows:
        return None
    scored, placed = np.concatenate(rows), np.concatenate(placements)
    tested, inside = sample.take(scored).with_counts(np.concatenate(counts)), members[scored]
    loading = np.where(inside, 1 / (tested.weights @ inside), 1 / (tested.weights @ ~inside))
    area = float(tested.weights @ (loading * placed)) / 2
    return Estimate(area, math.sqrt(2) * loading * (placed - area), tested, loading)


def _placements(inside: Floats, outside: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """For each bin: the share of non-members that it outscores, and of members that outscore it."""
    ranks = np.unique(scores.round(12), return_inverse=True)[1]
    beats, below = (mid_ranks(np.bincount(ranks, each))[ranks] for each in (outside, inside))
    return beats, 1 - below
