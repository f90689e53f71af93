"""Chooses between a group and its intersections, where one cause makes several stand out."""

import math
from collections.abc import Sequence

import numpy as np

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.findings.cohort import Cohort
from fairdesk.engine.methods.findings.families import MATTERS


def without_echoes(cohort: Cohort, groups: Sequence[Group], score: Floats) -> list[Group]:
    """Of groups that all score low, those whose low score is their own."""
    named = [g for g in groups if len(g) == 1 or _is_distinct(cohort, g, score)]
    kept = []
    for group in named:
        narrower = [cohort.mask(group=each) for each in named if set(group) < set(each)]
        rest = ~np.any(narrower, axis=0) if narrower else None
        if rest is None or _shortfall_z(cohort, cohort.mask(group=group), rest, score) >= MATTERS:
            kept.append(group)
    return kept


def _is_distinct(cohort: Cohort, group: Group, score: Floats) -> bool:
    """Whether each column matters, and the intersection says more than their separate gaps."""
    for part in group:
        sharing = cohort.mask(group=tuple(each for each in group if each != part))
        if _shortfall_z(cohort, cohort.mask(group=(part,)), sharing, score) < MATTERS:
            return False
    separately = [cohort.mask(group=(part,)) for part in group]
    together = [cohort.mask(group=group)]
    return _accounted(cohort, together, score) > _accounted(cohort, separately, score)


def _shortfall_z(cohort: Cohort, members: Mask, rows: Mask, score: Floats) -> float:
    weights, members, score = cohort.weights[rows], members[rows], score[rows]
    if members.all() or not members.any():
        return 0.0
    excess = members - np.average(members, weights=weights)
    centred = score - np.average(score, weights=weights)
    variance = (weights @ excess**2) * np.average(centred**2, weights=weights)
    return -float(weights @ (excess * centred)) / math.sqrt(max(float(variance), 1e-24))


def _accounted(cohort: Cohort, masks: Sequence[Mask], score: Floats) -> float:
    """The sum of squares that these indicators account for."""
    centred = np.array([mask - cohort.mean(mask) for mask in masks])
    weighted = centred * cohort.weights
    products = weighted @ score
    return float(products @ np.linalg.pinv(weighted @ centred.T) @ products)
