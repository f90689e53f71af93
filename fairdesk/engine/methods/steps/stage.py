"""Sets each group against its reference at every step, and looks closer where it is lost."""

from collections.abc import Iterator
from dataclasses import replace

from fairdesk.engine.arrays import Mask
from fairdesk.engine.methods.adjustment.cohort import Pair
from fairdesk.engine.methods.adjustment.gaps import pairs_of
from fairdesk.engine.methods.adjustment.sides import Side
from fairdesk.engine.methods.breakdown import PERIOD, SMALLEST, Breakdown, break_down
from fairdesk.engine.methods.pools.testing import PoolTables
from fairdesk.engine.methods.steps.funnel import READS, Funnel, funnel_of
from fairdesk.engine.methods.steps.model import GroupStep, Steps, Withdrawals
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.evidence import grade_of_p
from fairdesk.engine.stats.hypergeometric import pool_p
from fairdesk.engine.stats.rates import compare_rates, rate_of
from fairdesk.engine.study import Study
from fairdesk.engine.study.slices import Slices, pooled_by, sliced_by


def _run(inputs: Inputs) -> Steps:
    if not any(inputs.plan.steps):
        inputs.notify("The decision was not taken step by step, because no steps were given.")
        return Steps((), ())
    funnel = funnel_of(inputs.study, inputs.plan, inputs.progress)
    study, plan = funnel.study, funnel.plan
    pairs, steps = pairs_of(study, plan), list(funnel.steps())
    comparisons = len(pairs) * len(steps)
    pools = pooled_by(study, plan.pools) if plan.pools else None
    by = {name: sliced_by(study, name, PERIOD.of(plan)) for name in plan.by}
    entries = []
    for place, pair in enumerate(pairs):
        inputs.progress.step(place / len(pairs))
        own = theirs = 1.0
        for start, step, reached, passed in steps:
            members, others = (study.mask(group=side) & reached for side in pair)
            entry = _compare(study, start, step, pair, members, others, passed, comparisons)
            own *= entry.own.level.value or 0
            theirs *= entry.theirs.level.value or 0
            entry = replace(entry, remaining=(own, theirs))
            if pools:
                tables = PoolTables(pools, *(x[pools.rows] for x in (passed, members, others)))
                entry = replace(entry, in_pools=tables.test(comparisons))
            if entry.loses:
                there = {name: each.take(reached[each.rows]) for name, each in by.items()}
                entry = _closer(entry, funnel, there, reached, passed, inputs)
            entries.append(entry)
    return Steps(funnel.ladder, tuple(entries), tuple(_withdrawals(funnel)))


def _compare(
    study: Study,
    start: str,
    step: str,
    pair: Pair,
    members: Mask,
    others: Mask,
    passed: Mask,
    comparisons: int,
) -> GroupStep:
    sample, counts = study.sample, study.counts
    own, theirs = (
        Side(int(counts @ rows), rate_of(sample, passed, rows), int(counts @ (rows & passed)))
        for rows in (members, others)
    )
    if own.level.value is None or theirs.level.value is None:
        return GroupStep(start, step, *pair, own, theirs, None, None, "cannot tell", 0.0)
    people, hits = own.people + theirs.people, int(counts @ ((members | others) & passed))
    if not 0 < hits < people:
        p = None
    elif sample.is_simple:
        p = pool_p(people, own.people, hits, own.favourable or 0)
    else:
        p = compare_rates(sample, passed, members, others).difference.p
    ratio = own.level.value / theirs.level.value if theirs.level.value else None
    common = sample.take(members | others).mean(passed[members | others])
    shortfall = own.people * (common - own.level.value)
    return GroupStep(
        start, step, *pair, own, theirs, ratio, p, grade_of_p(p, comparisons), shortfall
    )


def _closer(
    entry: GroupStep,
    funnel: Funnel,
    by: dict[str, Slices],
    reached: Mask,
    passed: Mask,
    inputs: Inputs,
) -> GroupStep:
    study, pairs = funnel.study, [Pair(entry.group, entry.reference)]
    smallest, progress = SMALLEST.of(inputs.plan), inputs.progress.part(0, 0)

    def broken_down(name: str, slices: Slices) -> list[Breakdown]:
        return break_down(study, name, slices, pairs, smallest, progress, good=passed)

    found = [each for name, slices in by.items() for each in broken_down(name, slices)]
    trends = []
    # A change in a few jobs is diluted by all the others.
    for where in (each for each in found if each.kind == "values" and each.outliers):
        values = [each.value for each in where.outliers]
        for name in (name for name, slices in by.items() if slices.kind == "periods"):
            slices = sliced_by(study, name, PERIOD.of(inputs.plan), (where.column, values))
            within = broken_down(name, slices.take(reached[slices.rows]))
            trends += [(where.column, each) for each in within]
    return replace(entry, breakdowns=tuple(found), trends=tuple(trends))


def _withdrawals(funnel: Funnel) -> Iterator[Withdrawals]:
    study, left = funnel.study, funnel.withdrew
    for grouping in study.groupings if left.any() else ():
        for group in map(grouping.group, range(len(grouping.labels))):
            rows = study.mask(group=group)
            people, placed, unplaced = (
                int(study.counts @ (rows & each))
                for each in (rows, left & (funnel.furthest >= 0), funnel.furthest < 0)
            )
            yield Withdrawals(group, people, placed, unplaced)


STEPS = Stage(
    "steps",
    "Following the steps",
    Steps,
    _run,
    Steps.to_json,
    reads=READS,
    settings=(SMALLEST, PERIOD),
    by_default=lambda plan: any(plan.steps),
    effort=0,
)
