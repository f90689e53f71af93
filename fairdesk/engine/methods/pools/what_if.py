"""The same tests, had some people got the other outcome."""

from collections.abc import Collection

import numpy as np

from fairdesk.engine.methods.pools.ages import AgeCuts, by_age
from fairdesk.engine.methods.pools.model import Pools
from fairdesk.engine.methods.pools.stage import across_pools
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.study import Study
from fairdesk.engine.study.slices import Slices, pool_codes


def with_reversed(
    study: Study, plan: Plan, reversed_rows: Collection[int], progress: Progress
) -> tuple[Pools, AgeCuts]:
    """`reversed_rows` are rows of the table, counted from 0."""
    used = np.flatnonzero(study.row_of >= 0)
    rows = study.row_of[used]
    sample = study.sample.take(rows).with_counts(study.table_counts()[used])
    slices = Slices(rows, sample, *pool_codes(study, plan.pools))
    good = study.outcome.favourable[rows] ^ np.isin(used, list(reversed_rows))
    pools = across_pools(study, plan, slices, good, progress.part(0, 0.5))
    return pools, by_age(study, slices, good, progress)
