"""Tests each group against its reference across the plan's pools."""

from fairdesk.engine.arrays import Mask
from fairdesk.engine.methods.adjustment.gaps import pairs_of
from fairdesk.engine.methods.pools.model import GroupPools, Pools
from fairdesk.engine.methods.pools.testing import PoolTables
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.study import Study
from fairdesk.engine.study.cautions import check_answered
from fairdesk.engine.study.slices import BLANK, Slices, pooled_by


def across_pools(study: Study, plan: Plan, slices: Slices, good: Mask, progress: Progress) -> Pools:
    """`good` has an entry for each row of the slices."""
    pairs, groups = pairs_of(study, plan), []
    for place, pair in enumerate(pairs):
        progress.step(place / len(pairs))
        tables = PoolTables(slices, good, *(study.mask(group=side)[slices.rows] for side in pair))
        groups.append(GroupPools(*pair, tables.test(len(pairs)), tuple(tables.pools())))
    return Pools(plan.pools, tuple(groups))


def _run(inputs: Inputs) -> Pools:
    study, plan = inputs.study, inputs.plan
    if study.outcome.numeric:
        inputs.notify(
            "The test across pools counts who was chosen, so it cannot be used for an amount.",
            advice="Accept the pool's column as a fair reason, or break the answer down by it.",
        )
        return Pools(plan.pools, ())
    check_answered(study.table, plan.pools)
    slices = pooled_by(study, plan.pools)
    if not plan.pools:
        inputs.notify("No pool was chosen, so everyone is taken to compete with everyone.")
    if any(BLANK in label for label in slices.labels):
        inputs.notify("Those whose pool is blank are taken to compete with one another.")
    if not study.sample.is_simple:
        inputs.notify(
            "The exact test across pools needs independent, unweighted people. Its counts stand, "
            "and the evidence comes from a test that allows for the clusters or weights."
        )
    return across_pools(study, plan, slices, study.outcome.favourable[slices.rows], inputs.progress)


POOLS = Stage(
    "pools",
    "Comparing within pools",
    Pools,
    _run,
    Pools.to_json,
    reads=("reference", "pools"),
    by_default=lambda plan: bool(plan.pools),
    effort=0,
)
