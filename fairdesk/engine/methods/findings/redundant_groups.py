"""Chooses between a group and its intersections, where one cause makes several stand out."""

from collections.abc import Sequence

import numpy as np

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.adjustment.cohort import Cohort, Pair
from fairdesk.engine.methods.findings.families import MATTERS
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.regression import Contrast, LeastSquares


def without_echoes(cohort: Cohort, pairs: Sequence[Pair], score: Floats) -> list[Pair]:
    """Of groups that all score low, those whose low score is their own."""
    named = [p for p in pairs if len(p.group) == 1 or _is_distinct(cohort, p, score)]
    kept = []
    for pair in named:
        narrower = [cohort.mask(group=p.group) for p in named if set(pair.group) < set(p.group)]
        rest = cohort.rows_of(pair) & ~np.any(narrower, axis=0) if narrower else None
        if rest is None or _shortfall_z(cohort, pair.group, rest, score) >= MATTERS:
            kept.append(pair)
    return kept


def _is_distinct(cohort: Cohort, pair: Pair, score: Floats) -> bool:
    """Whether each column matters, and the intersection says more than their separate gaps."""
    group, known = pair.group, cohort.rows_of(pair)
    for part in group:
        sharing = known & cohort.mask(group=tuple(each for each in group if each != part))
        if _shortfall_z(cohort, (part,), sharing, score) < MATTERS:
            return False
    separately = [cohort.mask(group=(part,)) for part in group]
    together = [cohort.mask(group=group)]
    return _left(cohort, pair, together, score) < _left(cohort, pair, separately, score)


def _shortfall_z(cohort: Cohort, group: Group, rows: Mask, score: Floats) -> float:
    sample, members = cohort.sample.take(rows), cohort.mask(group=group)[rows]
    if members.all() or not members.any():
        return 0.0
    level = LeastSquares(np.ones((1, len(sample))), sample.weights, Progress())
    return Contrast(members, level, sample).coefficient(-score[rows]).z


def _left(cohort: Cohort, pair: Pair, masks: Sequence[Mask], score: Floats) -> float:
    """The mean square that these indicators leave."""
    sample = cohort.sample_of(pair)
    design = np.vstack([np.ones(len(sample)), *masks])
    return sample.mean(LeastSquares(design, sample.weights, Progress()).residuals(score) ** 2)
