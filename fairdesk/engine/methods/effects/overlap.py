"""Says when there is nobody to compare with, and which column is at fault."""

from collections.abc import Sequence

import numpy as np

from fairdesk.engine.methods.effects.matching import (
    FEWEST_PEOPLE,
    Covariate,
    Pair,
    Strata,
    subpopulations_of,
)
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.rates import FEWEST_UNITS, has_few_units

# Below this share of both sides, the comparable people are exceptions that speak for nobody else.
LEAST_OVERLAP = 0.05
# A headline needs this share of the group compared, and a good share if they are this few.
LEAST_REACHED, GOOD_OVERLAP, FEW_COMPARED = 1 / 3, 0.8, 20
# How far past the outcomes' range, as a share of it, an adjusted mean may stray by chance.
OVERSHOOT = 0.1


def too_few(pair: Pair) -> str:
    """Why this pair is too small to measure, or nothing."""
    for people, side in ((pair.group_people, "group"), (pair.reference_people, "reference group")):
        if people < FEWEST_PEOPLE:
            count = {0: "nobody", 1: "only 1 person"}.get(people, f"only {people} people")
            return f"too few to tell: the {side} has {count}"
    if pair.sample.clusters is not None:
        for rows, side in ((pair.in_group, "group"), (~pair.in_group, "reference group")):
            if has_few_units(pair.sample, rows):
                return f"too few to tell: the {side} has fewer than {FEWEST_UNITS} clusters"
    return ""


def overlaps(strata: Strata) -> bool:
    reference, group = strata.people[strata.comparable].sum(axis=0)
    share = max(reference / strata.pair.reference_people, group / strata.pair.group_people)
    return bool(min(reference, group) >= FEWEST_PEOPLE and share >= LEAST_OVERLAP)


def reaches_few(compared: int, group: int) -> bool:
    """Whether so few of a group were compared that their gap must not be given as the group's."""
    share = compared / max(group, 1)
    return share < LEAST_REACHED or (compared < FEW_COMPARED and share < GOOD_OVERLAP)


def separating_column(pair: Pair, covariates: Sequence[Covariate]) -> str:
    """Why one column by itself leaves nobody to compare with, or nothing."""
    for each in covariates:
        if not overlaps(subpopulations_of(pair, [each])) or _apart(pair, each):
            return (
                f'"{each.full.name}" separates the group from its reference, which leaves too '
                "few people to compare"
            )
    return ""


def lack_of_overlap(pair: Pair, covariates: Sequence[Covariate]) -> str:
    names = ", ".join(f'"{each.full.name}"' for each in covariates)
    return separating_column(pair, covariates) or (
        f"too few people of the two groups are alike in {names}"
    )


def _apart(pair: Pair, covariate: Covariate) -> bool:
    """Whether the two sides' numbers never meet, which a bin that straddles both would hide."""
    if not covariate.is_binned:
        return False
    codes = pair.codes_of(covariate.full)
    group, reference = codes[pair.in_group], codes[~pair.in_group]
    return bool(group.max() < reference.min() or reference.max() < group.min())


def is_attainable(pair: Pair, mean: float) -> bool:
    """False where the trend was followed so far beyond the data that it gives nonsense."""
    low, high = pair.y.min(), pair.y.max()
    margin = OVERSHOOT * (high - low) + 1e-9 * abs(high)
    return bool(low - margin <= mean <= high + margin)


def beyond_rounding(pair: Pair, difference: float) -> float:
    """Zero for a difference in outcomes that is only a rounding error."""
    return float(difference) if abs(difference) > 1e-11 * np.abs(pair.y).max() else 0.0


def within_rates(gap: Measure) -> Measure:
    """Two rates cannot differ by more than 1."""
    return gap.clipped(-1, 1)


def numbers_apart(pair: Pair, covariates: Sequence[Covariate]) -> bool:
    return any(_apart(pair, each) for each in covariates)
