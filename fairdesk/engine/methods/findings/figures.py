"""The figures that go with a finding."""

import math

import numpy as np
from scipy.special import ndtri

from fairdesk.engine.arrays import Mask
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.findings.comparison import Comparer, Context, Estimate
from fairdesk.engine.methods.findings.decomposition import Gaps
from fairdesk.engine.methods.findings.direct import Candidates, DirectGap
from fairdesk.engine.methods.findings.families import negligible
from fairdesk.engine.methods.findings.indirect import IndirectGap
from fairdesk.engine.methods.findings.model import Decomposition, Detectable, EValue, Finding, Side
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.multiplicity import ALPHA, critical
from fairdesk.engine.study import Study

POWER = float(ndtri(0.8))
CONTEXT_SHARE = 0.1
# VanderWeele and Ding's conversion of a standardised difference to a log risk ratio.
LOG_RATIO_PER_DEVIATION = 0.91


def direct_finding(gap: DirectGap, study: Study, comparer: Comparer, factor: float) -> Finding:
    rows = comparer.cohort.mask(gap.context)
    inside, outside = (comparer.within(gap.group, r, amounts=True) for r in (rows, ~rows))
    assert inside is not None, "the search confirmed a gap on these rows"
    estimate = inside.estimate()
    measure = _bounded(estimate.measure(), study)
    members, others = _sides(study, gap.group, gap.context)
    level = members.level.value or 0.0
    comparable = level + study.outcome.sign * estimate.value
    deviation = math.sqrt(np.average(inside.surprise**2, weights=inside.weights))
    elsewhere = _bounded(outside.estimate().measure(), study) if outside else None
    at_least = max(estimate.value - critical(factor) * estimate.error, 0.0)
    return Finding(
        *("direct", gap.group, gap.context, members, others, measure, math.exp(gap.log_p)),
        comparable=comparable if study.outcome.numeric else min(comparable, 1.0),
        elsewhere=elsewhere,
        at_least=at_least if gap.context else None,
        e_value=_e_values(measure, level, deviation if study.outcome.numeric else None),
    )


def indirect_finding(gap: IndirectGap, study: Study) -> Finding:
    members, others = _sides(study, gap.group, ())
    return Finding(
        *(gap.kind, gap.group, (), members, others, gap.gap, math.exp(gap.log_p)),
        channels=gap.channels,
        offset=gap.offset,
    )


def decomposition(
    group: Group, people: int, gaps: Gaps, copies: list[str], echoes: Group
) -> Decomposition:
    named = " and ".join(f'"{name}"' for name in copies)
    blank = Measure.undefined(
        f"{named} all but names the group, which leaves nobody to compare with"
        if copies
        else "too few people in and outside the group are alike in the other columns"
    )
    raw, unjustified, direct = gaps.raw, gaps.unjustified, gaps.direct
    return Decomposition(
        group,
        people,
        raw.measure(),
        (raw - unjustified).measure() if unjustified else blank,
        (unjustified - direct).measure() if unjustified and direct else blank,
        direct.measure() if direct else blank,
        echoes,
    )


def detectable(
    group: Group, people: int, direct: Estimate | None, candidates: Candidates, study: Study
) -> Detectable:
    outcome = study.outcome
    share, least = people / study.people, negligible(outcome.y, study.counts.astype(float))

    def smallest(conditions: int, part: float) -> float | None:
        if direct is None:
            return None
        factor = candidates.factor(group, conditions)
        gap = max((critical(factor) + POWER) * direct.error / math.sqrt(part), least)
        if outcome.numeric:
            return gap
        # Even where a formula decides, a few exceptions to it could all be members by chance.
        exceptions = math.log(ALPHA / factor) / math.log(share)
        gap = max(gap, (exceptions + POWER * math.sqrt(exceptions)) / (people * part))
        # A rate cannot fall below zero.
        largest = float(np.average(outcome.y, weights=study.counts)) / (1 - share)
        return gap if gap <= min(largest, 1) else None

    return Detectable(group, people, smallest(0, 1), smallest(1, CONTEXT_SHARE))


def e_value(ratio: float) -> float:
    """VanderWeele and Ding (2017), for a risk ratio of at least 1."""
    return ratio + math.sqrt(ratio * (ratio - 1))


def _e_values(gap: Measure, level: float, deviation: float | None) -> EValue | None:
    if gap.value is None or gap.interval is None or gap.value <= 0:
        return None
    sizes = (gap.value, max(gap.interval[0], 0))
    if deviation is None and level > 0:
        return EValue(*(e_value(min(level + size, 1) / level) for size in sizes))
    if deviation and gap.value < 20 * deviation:
        return EValue(*(e_value(math.exp(LOG_RATIO_PER_DEVIATION * s / deviation)) for s in sizes))
    return None


def _bounded(gap: Measure, study: Study) -> Measure:
    return gap if study.outcome.numeric else gap.clipped(-1, 1)


def _sides(study: Study, group: Group, context: Context) -> tuple[Side, Side]:
    rows, members = study.mask(context), study.mask(group=group)
    return _side(study, rows & members), _side(study, rows & ~members)


def _side(study: Study, rows: Mask) -> Side:
    weights, y = study.counts[rows], study.outcome.y[rows]
    people = int(weights.sum())
    if not study.outcome.numeric:
        favourable = int(weights[y > 0].sum())
        return Side(people, Measure.share(favourable, people), favourable)
    mean = float(np.average(y, weights=weights))
    error = math.sqrt(weights @ (y - mean) ** 2 / (people - 1) / people)
    return Side(people, Measure.normal(mean, error), None)
