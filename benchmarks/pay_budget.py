"""CPU time for a pay plan to follow a change of budget: python -m benchmarks.pay_budget"""

import time

import fairdesk
from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.methods.pay import PAY_PLANS
from tests.firms import FIRM, firm

PEOPLE = 50_000


def main() -> None:
    prepared = fairdesk.audit(firm(PEOPLE)[0], **FIRM, only="pay_transparency")
    auditor, plan = Auditor(prepared.study.table), prepared.plan.with_stage(PAY_PLANS.name)
    start = time.process_time()
    found = auditor.run(plan)[PAY_PLANS]
    first = time.process_time()
    auditor.run(plan.with_setting("pay.budget", found.budget / 2))
    second = time.process_time()
    assert found.curve
    for step in range(1000):
        found.curve.at(found.budget * step / 1000)
    print(f"{PEOPLE:,} people: first run {first - start:.2f} s, new budget {second - first:.2f} s")
    print(f"A step of the slider: {time.process_time() - second:.3f} ms")


if __name__ == "__main__":
    main()
