"""A group's gap against its reference: as it stands, and among people alike in some columns."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import expit

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.cache import CacheSlot
from fairdesk.engine.methods.adjustment.cohort import FEWEST_IN_GROUP, Pair
from fairdesk.engine.methods.adjustment.features import Features, features_of
from fairdesk.engine.methods.adjustment.joint import joint_terms
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.amounts import why_no_share
from fairdesk.engine.stats.descriptive import standard_deviation
from fairdesk.engine.stats.estimate import LEAST_ERROR, Estimate, difference_of_means
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.rates import compare_rates, has_few_units
from fairdesk.engine.stats.regression import Contrast, LeastSquares, NormalEquations, logistic
from fairdesk.engine.study import Study
from fairdesk.engine.wording import quoted

# Why a gap cannot be told from chance: there are too few of these.
Lack = Literal["people", "outcomes", "comparable"]

FEWEST_OUTCOMES = 5
FEWEST_DEGREES_OF_FREEDOM = 5
# With less than this share of the comparisons left after adjusting, a gap cannot be measured.
LEAST_OVERLAP = 0.03
# Someone has nobody to compare with where the reference is this much rarer than it is overall.
UNMATCHED = 0.05


@dataclass(frozen=True)
class Part:
    """What a column's own terms account for. None: what columns account for only together."""

    column: str | None
    value: float


@dataclass(frozen=True)
class AdjustedGap:
    """In the decision's units, and positive where the group is worse off."""

    raw: Measure
    adjusted: Measure
    # They add up to `raw` less `adjusted`.
    parts: tuple[Part, ...] = ()
    # How many of the group have someone of the reference to be compared with.
    comparable: int = 0
    lack: Lack | None = None
    degrees_of_freedom: float = math.inf


@dataclass(frozen=True)
class Adjustment:
    gaps: dict[Pair, AdjustedGap]
    # How many people it was fitted on, if they are a sample.
    sampled: int | None = None
    # Columns that were asked for, but in which nobody is alike.
    unusable: tuple[str, ...] = ()


_ADJUSTMENTS = CacheSlot[Adjustment](room=16)


def pairs_of(study: Study, plan: Plan) -> tuple[Pair, ...]:
    """Each known group against its reference. A stage that calls this reads "reference"."""
    return tuple(
        Pair(each.group(code), each.group(each.reference(plan)))
        for each in study.groupings
        for code in each.compared(plan)
    )


def adjust(study: Study, plan: Plan, names: Collection[str], progress: Progress) -> Adjustment:
    """Allowing for these ordinary columns and for the other protected ones."""
    pairs = pairs_of(study, plan)
    used = tuple(each.name for each in study.ordinary if each.name in names and each.varies())
    return study.cache.get(
        _ADJUSTMENTS, (pairs, used), lambda: _adjust(study, pairs, used, progress)
    )


def raw_gap(study: Study, pair: Pair) -> AdjustedGap:
    """On everyone, with nothing allowed for."""
    sample, outcome = study.sample, study.outcome
    members, theirs = study.mask(group=pair.group), study.mask(group=pair.against)
    freedom = math.inf
    if not outcome.numeric:
        gap = compare_rates(sample, outcome.favourable, theirs, members).difference
    if outcome.numeric or not sample.is_simple:
        estimate = difference_of_means(sample, outcome.sign * outcome.y, theirs, members)
        freedom = estimate.degrees_of_freedom
        if has_few_units(sample, members, theirs):
            gap = Measure(estimate.value)
        elif outcome.numeric:
            gap = estimate.measure()
    lack: Lack | None = None if gap.interval else "people"
    return AdjustedGap(gap, gap, (), int(sample.counts @ members), lack, freedom)


def as_share(gap: Measure, study: Study, pair: Pair) -> Measure:
    """A gap in an amount, over the reference's mean."""
    theirs = study.mask(group=pair.against)
    sample, amounts = study.sample.take(theirs), study.outcome.y[theirs]
    reason = why_no_share(sample, amounts)
    return Measure.undefined(reason) if reason else gap.scaled(1 / sample.mean(amounts))


def _adjust(
    study: Study, pairs: tuple[Pair, ...], names: tuple[str, ...], progress: Progress
) -> Adjustment:
    gaps = {}
    for pair in pairs:
        progress.check()
        gaps[pair] = raw_gap(study, pair)
    if not pairs or (not names and len(study.groupings) < 2):
        return Adjustment(gaps)
    features = features_of(study, names, progress)
    cohort = features.cohort
    if cohort.ordinary or len(study.groupings) > 1:
        together = joint_terms(features, progress)
        gaps = {p: _adjusted(raw, p, features, together, progress) for p, raw in gaps.items()}
    return Adjustment(gaps, cohort.people if cohort.is_sampled else None, cohort.unusable)


def terms_of(
    pair: Pair, features: Features, together: list[Floats]
) -> tuple[dict[str, Floats], Floats]:
    """What is held equal: each column's terms on every row, and the design on the pair's rows."""
    rows = np.flatnonzero(features.cohort.rows_of(pair))
    blocks = features.linear_blocks([n for n in features.blocks if n not in pair.columns], [pair])
    terms = [np.ones(len(rows)), *(each[..., rows] for each in (*blocks.values(), *together))]
    return blocks, np.vstack(terms, dtype=np.float32)


def _adjusted(
    raw: AdjustedGap, pair: Pair, features: Features, together: list[Floats], progress: Progress
) -> AdjustedGap:
    """Fitted on the two groups alone, so that a third group's treatment cannot leak in."""
    cohort = features.cohort
    rows = np.flatnonzero(cohort.rows_of(pair))
    sample, y = cohort.sample.take(rows), cohort.amounts[rows]
    members = cohort.mask(group=pair.group)[rows]
    blocks, design = terms_of(pair, features, together)

    def lacking(lack: Lack, reason: str, comparable: int = 0) -> AdjustedGap:
        return AdjustedGap(raw.raw, Measure.undefined(reason), (), comparable, lack)

    if has_few_units(sample, members, ~members):
        return lacking("people", f"one side has fewer than {FEWEST_IN_GROUP} people")
    good = int(sample.counts @ (y > 0))
    if not cohort.numeric and min(good, sample.size - good) < FEWEST_OUTCOMES:
        return lacking("outcomes", f"one outcome occurs fewer than {FEWEST_OUTCOMES} times")

    contrast = Contrast(members, LeastSquares(design, sample.weights, progress), sample)
    if contrast.degrees_of_freedom < FEWEST_DEGREES_OF_FREEDOM:
        return lacking("people", f"there are too few people to allow for {quoted(blocks)}")
    share = sample.mean(members)
    # A straight fit overshoots certainty, so it is put on the logit scale first.
    line = np.vstack([np.ones(len(y)), members - contrast.excess - share])
    logits = logistic(line, members * 1.0, sample.weights, np.zeros(len(y)), progress)
    matched = members & (expit(-logits) > UNMATCHED * (1 - share))
    comparable = round(raw.comparable * int(sample.counts @ matched) / int(sample.counts @ members))
    overlap = contrast.information / (sample.total_weight * share * (1 - share))
    if overlap < LEAST_OVERLAP or comparable < FEWEST_IN_GROUP:
        reason = f"too few people of the two groups are alike in {quoted(blocks)}"
        return lacking("comparable", reason, comparable)

    estimate = contrast.coefficient(-y)
    least = max(estimate.least_error, LEAST_ERROR * standard_deviation(y, sample.weights))
    estimate = replace(estimate, least_error=least)
    assert raw.raw.value is not None
    if cohort.is_sampled:
        estimate = _calibrated(estimate, difference_of_means(sample, y, ~members, members), raw.raw)
    gap = estimate.measure() if cohort.numeric else estimate.measure().clipped(-1, 1)
    assert gap.value is not None
    parts = _own_parts(blocks, members, y, contrast)
    # With one column, the flexible terms are its own too.
    owners = list(cohort.ordinary) or list(blocks)
    rest = owners[0] if len(owners) == 1 or not cohort.ordinary else None
    parts[rest] = parts.get(rest, 0.0) + raw.raw.value - gap.value - sum(parts.values())
    listed = tuple(Part(*each) for each in parts.items())
    return AdjustedGap(raw.raw, gap, listed, comparable, None, estimate.degrees_of_freedom)


def _own_parts(
    blocks: dict[str, Floats], members: Mask, y: Floats, contrast: Contrast
) -> dict[str | None, float]:
    """Gelbach's decomposition of the additive fit: a block's difference times its coefficients."""
    ends = np.cumsum([1, *map(len, blocks.values())])
    sample = contrast.sample
    sides = [side / float(sample.weights @ side) for side in (~members, members)]
    totals = contrast.held.products(np.array([y, members, sides[0] - sides[1]]))[:, : ends[-1]]
    additive = NormalEquations.ridged(contrast.held.gram[: ends[-1], : ends[-1]])
    of_y, of_members = additive.solve(totals[:2])
    size = float(sample.weights @ members)
    own = (sample.weights @ (members * y) - of_members @ totals[0]) / (
        size - of_members @ totals[1]
    )
    carried = totals[2] * (of_y - own * of_members)
    return {name: float(carried[ends[i] : ends[i + 1]].sum()) for i, name in enumerate(blocks)}


def _calibrated(adjusted: Estimate, sampled_raw: Estimate, raw: Measure) -> Estimate:
    """Less the part of the draw's luck that shows in the raw gap, which is known for everyone."""
    assert raw.value is not None
    weights = adjusted.sample.squared_weights * sampled_raw.influence
    slope = float(weights @ adjusted.influence) / max(
        float(weights @ sampled_raw.influence), 1e-300
    )
    return replace(adjusted, value=adjusted.value + slope * (raw.value - sampled_raw.value))
