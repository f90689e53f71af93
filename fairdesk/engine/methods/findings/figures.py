"""The figures that go with a finding."""

import math
from dataclasses import replace

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.adjustment.cohort import Pair
from fairdesk.engine.methods.adjustment.sides import Side, side_of
from fairdesk.engine.methods.findings.decomposition import Split
from fairdesk.engine.methods.findings.direct import DirectGap
from fairdesk.engine.methods.findings.indirect import IndirectGap
from fairdesk.engine.methods.findings.model import Decomposition, EValue, Finding
from fairdesk.engine.methods.findings.nuisance import Comparer, Context
from fairdesk.engine.stats.estimate import difference_of_means
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.multiplicity import critical
from fairdesk.engine.stats.rates import compare_rates
from fairdesk.engine.study import Study

# VanderWeele and Ding's conversion of a standardised difference to a log risk ratio.
LOG_RATIO_PER_DEVIATION = 0.91


def direct_finding(
    gap: DirectGap, study: Study, comparer: Comparer, factor: float, whole: Measure | None = None
) -> Finding:
    """`whole` is the decomposition's direct part, which a gap with no context must equal."""
    rows = comparer.cohort.mask(gap.context)
    inside, outside = (comparer.within(gap.pair, r, amounts=True) for r in (rows, ~rows))
    assert inside is not None, "the search confirmed a gap on these rows"
    estimate = inside.estimate
    measure = whole or _bounded(estimate.measure(), study)
    members, others = _sides(study, gap.pair, gap.context)
    level = members.level.value or 0.0
    comparable = level + study.outcome.sign * (measure.value or 0.0)
    deviation = math.sqrt(inside.sample.mean(inside.residual**2))
    bar = critical(factor, estimate.degrees_of_freedom)
    return Finding(
        *("direct", *gap.pair, gap.context, members, others, measure, math.exp(gap.log_p)),
        comparable=comparable if study.outcome.numeric else min(comparable, 1.0),
        elsewhere=_bounded(outside.estimate.measure(), study) if outside else None,
        at_least=max(estimate.value - bar * estimate.standard_error, 0.0) if gap.context else None,
        e_value=_e_values(measure, level, deviation if study.outcome.numeric else None),
    )


def indirect_finding(gap: IndirectGap, study: Study) -> Finding:
    members, others = _sides(study, gap.pair, ())
    return Finding(
        *(gap.kind, *gap.pair, (), members, others, gap.gap, math.exp(gap.log_p)),
        channels=gap.channels,
        offset=gap.offset,
    )


def beside_references(finding: Finding, study: Study, references: dict[str, Group]) -> Finding:
    """An intersection, with its raw gap against the references' own intersection."""
    theirs = tuple(references[name][0] for name, _ in finding.group)
    members, others = (study.mask(finding.context, each) for each in (finding.group, theirs))
    if finding.against or theirs == finding.group or not others.any():
        return finding
    outcome = study.outcome
    if outcome.numeric:
        gap = difference_of_means(study.sample, outcome.sign * outcome.y, others, members).measure()
    else:
        gap = compare_rates(study.sample, outcome.favourable, others, members).difference
    return replace(finding, references=theirs, against_references=gap)


def decomposition(
    pair: Pair, people: int, split: Split, copies: list[str], echoes: Group
) -> Decomposition:
    named = " and ".join(f'"{name}"' for name in copies)
    blank = Measure.undefined(
        f"{named} all but names the group, which leaves nobody to compare with"
        if copies
        else "too few people in and outside the group are alike in the other columns"
    )
    explained, proxy, direct = (
        each or blank for each in (split.explained, split.proxy, split.direct)
    )
    return Decomposition(*pair, people, split.raw, explained, proxy, direct, echoes)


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


def _sides(study: Study, pair: Pair, context: Context) -> tuple[Side, Side]:
    rows, members = study.mask(context), study.mask(group=pair.group)
    others = study.mask(group=pair.against) & ~members
    for name in pair.columns:
        others &= study.grouping(name).known
    return side_of(study, rows & members), side_of(study, rows & others)
