"""How well one column tells a group from everyone else: the area under the ROC curve (AUC).

A *table* counts people by group and by the column's bin.
"""

import numpy as np

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.stats.descriptive import mid_ranks
from fairdesk.engine.stats.resampling import deal

FOLDS = 5


def group_chances(table: Ints) -> Floats:
    """For each group and bin, the group's share of the bin, drawn a little towards its own size."""
    overall = table.sum(axis=1, keepdims=True) / max(table.sum(), 1)
    return (table + overall) / (table.sum(axis=0) + 1)


def auc(table: Ints, scores: Floats) -> tuple[Floats, Floats]:
    """For each group: how often a member outscores a non-member, and DeLong's variance of that."""
    areas, variances = np.full(len(table), 0.5), np.full(len(table), np.inf)
    everyone = table.sum(axis=0)
    for group, (members, score) in enumerate(zip(table, scores, strict=True)):
        ranks = np.unique(score.round(12), return_inverse=True)[1]
        inside, outside = np.bincount(ranks, members), np.bincount(ranks, everyone - members)
        if not inside.any() or not outside.any():
            continue
        beats, beaten = mid_ranks(outside), 1 - mid_ranks(inside)
        areas[group] = area = np.average(beats, weights=inside)
        variances[group] = (
            np.average((beats - area) ** 2, weights=inside) / inside.sum()
            + np.average((beaten - area) ** 2, weights=outside) / outside.sum()
        )
    return areas, variances


def held_out_auc(table: Ints, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Each group's AUC and its standard error, with bins ranked on other people than are scored.

    Otherwise a column of 5,000 postcodes would seem to tell any groups apart.
    """
    dealt = np.array([deal(members, FOLDS, rng) for members in table]).swapaxes(0, 1)
    areas, variances = np.mean([auc(fold, group_chances(table - fold)) for fold in dealt], axis=0)
    # Each pair of folds both teaches and tests the other, which doubles the variance of noise.
    return areas, np.sqrt(2 * variances / FOLDS)
