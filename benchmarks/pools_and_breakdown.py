"""Times the exact test on many pools, and a breakdown of many rows by many values.

python -m benchmarks.pools_and_breakdown [ROWS]
"""

import sys
import time
from dataclasses import replace

import numpy as np

from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.methods.pools import POOLS
from fairdesk.engine.plan import Plan
from fairdesk.engine.table.model import Column, Table

POOL_COUNT = 10_000
LENDERS = 3_000


def applications(rows):
    rng = np.random.default_rng(0)
    income, woman = rng.lognormal(4, 0.5, rows).round(), rng.random(rows) < 0.4
    hired = rng.random(rows) < 0.1 + 0.1 * (income > 60) - 0.003 * woman

    def named(name, codes):
        return Column.of_labels(name, codes * 1, [f"{name} {n}" for n in range(codes.max() + 1)])

    columns = (
        *(named("sex", woman), named("hired", hired), Column.of_numbers("income", income)),
        named("purpose", rng.integers(0, 5, rows)),
        named("pool", rng.integers(0, POOL_COUNT, rows)),
        named("lender", rng.integers(0, LENDERS, rows)),
    )
    return Table("applications", "", columns)


def main(rows=1_000_000):
    plan = Plan(decision="hired", favourable=("hired 1",), protected=("sex",), only=("answer",))
    plan = replace(plan, justified=("income", "purpose"), pools=("pool",), by=("lender",))
    auditor = Auditor(applications(rows))
    auditor.run(plan)
    for stage, what in (("pools", f"{POOL_COUNT:,} pools"), ("breakdown", f"{LENDERS:,} lenders")):
        start = time.process_time()
        result = auditor.run(replace(plan, only=(stage,)))
        assert not result.failures, result.failures
        print(f"{what}, {rows:,} rows: {time.process_time() - start:.1f} s of CPU")
        if pools := result.get(POOLS):
            print(f"  exact p {pools.groups[0].test.p:.3g}, z {pools.groups[0].test.z:.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
