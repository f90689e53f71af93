"""Gathers each group's figures, and grades them."""

from collections.abc import Iterator
from dataclasses import replace

from fairdesk.engine.methods.adjustment.cohort import Pair
from fairdesk.engine.methods.adjustment.gaps import AdjustedGap, adjust, as_share
from fairdesk.engine.methods.adjustment.sides import Side, side_of
from fairdesk.engine.methods.answer.model import Answer, GroupAnswer, Unknown
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats import multiplicity
from fairdesk.engine.stats.estimate import difference_of_means
from fairdesk.engine.stats.evidence import grade
from fairdesk.engine.stats.power import detectable_shortfall
from fairdesk.engine.stats.rates import compare_rates
from fairdesk.engine.study import Study
from fairdesk.engine.table.pay import is_grade


def _run(inputs: Inputs) -> Answer:
    study, plan = inputs.study, inputs.plan
    adjustment = adjust(study, plan, plan.justified, inputs.progress)
    if adjustment.sampled:
        inputs.notify(
            "The table is so large that the unexplained gaps were fitted on a random part of it, "
            "which keeps small groups whole. Counts, rates and raw gaps use everyone."
        )
    for name in adjustment.unusable:
        inputs.notify(
            f'The answer does not allow for "{name}": most people have a value of their own, so '
            "nobody is alike in it.",
            name,
        )
    unknown = {each.column: each for each in _unknown(study)}
    groups = []
    for pair, gap in adjustment.gaps.items():
        inputs.progress.check()
        answer = _answer(study, pair, gap, len(adjustment.gaps))
        if others := unknown.get(pair.columns[0]):
            answer = replace(answer, unknown_matters=_could_change(answer, others, study))
        groups.append(answer)
    accepted = (each.name for each in study.ordinary if each.name in plan.justified)
    return Answer(
        tuple(groups),
        tuple(unknown.values()),
        tuple(name for name in accepted if name not in adjustment.unusable),
        multiplicity.chance_of_any(len(groups)),
    )


def _answer(study: Study, pair: Pair, gap: AdjustedGap, comparisons: int) -> GroupAnswer:
    members, others = study.mask(group=pair.group), study.mask(group=pair.against)
    own, theirs = side_of(study, members), side_of(study, others)
    answer = GroupAnswer(
        *pair,
        own=own,
        theirs=theirs,
        raw=gap.raw,
        parts=gap.parts,
        unexplained=gap.adjusted,
        raw_evidence=grade(gap.raw, comparisons),
        evidence=grade(gap.adjusted, comparisons),
        lack=gap.lack,
        comparable=gap.comparable,
        detectable=_detectable(gap, own, theirs, study),
    )
    if not study.outcome.numeric:
        good, bad = (
            compare_rates(study.sample, hits, members, others).ratio
            for hits in (study.outcome.favourable, ~study.outcome.favourable)
        )
        return replace(answer, good_ratio=good, bad_ratio=bad)
    if is_grade(study.outcome.column):
        return answer
    raw, left = (as_share(each, study, pair) for each in (gap.raw, gap.adjusted))
    return answer if raw.value is None else replace(answer, raw_share=raw, unexplained_share=left)


def _detectable(gap: AdjustedGap, own: Side, theirs: Side, study: Study) -> float | None:
    if gap.lack or theirs.level.value is None:
        return None
    error = gap.adjusted.standard_error
    by_t = multiplicity.detectable(error, 2, gap.degrees_of_freedom) if error else 0.0
    if study.outcome.numeric:
        return by_t or None
    if gap.adjusted == gap.raw:
        # A rate's error changes with the rate, which matters most where there are few people.
        by_rates = detectable_shortfall(theirs.level.value, own.people, theirs.people)
        return by_rates and max(by_rates, by_t)
    return by_t if by_t <= 1 else None


def _unknown(study: Study) -> Iterator[Unknown]:
    for grouping in study.groupings:
        if not grouping.unknown:
            continue
        known = grouping.known
        if study.outcome.numeric:
            gap = difference_of_means(study.sample, study.outcome.y, known, ~known).measure()
        else:
            gap = compare_rates(study.sample, study.outcome.favourable, known, ~known).difference
        groups = tuple(map(grouping.group, grouping.unknown))
        sides = side_of(study, ~known), side_of(study, known)
        yield Unknown(grouping.name, groups, *sides, gap.excludes_zero and sides[0].people > 1)


def _could_change(answer: GroupAnswer, unknown: Unknown, study: Study) -> bool:
    if not unknown.differs or answer.raw.value is None or answer.raw.interval is None:
        return False

    def shift(side: Side) -> float:
        apart = (unknown.side.level.value or 0.0) - (side.level.value or 0.0)
        return (
            study.outcome.sign * apart * unknown.side.people / (unknown.side.people + side.people)
        )

    low, high = answer.raw.interval
    moved = answer.raw.value - shift(answer.own), answer.raw.value + shift(answer.theirs)
    return any(not low <= each <= high for each in moved)


ANSWER = Stage(
    "answer",
    "Working out the answer",
    Answer,
    _run,
    Answer.to_json,
    reads=("reference", "justified"),
    effort=0,
    urgent=True,
)
