"""Every method's sections, in the report's order. A new method adds its module here."""

from fairdesk.report.blocks import Section
from fairdesk.report.sections import (
    benchmark,
    breakdown,
    cutoffs,
    effects,
    findings,
    graph,
    individuals,
    layouts,
    outcome_test,
    pay,
    pools,
    proxies,
    rates,
    repair,
    rule_measures,
    rules,
    steps,
)

# It adds nothing of its own: ticking it keeps the other sections' detail.
IN_FULL = Section("in_full", "Every table in full", lambda result: (), by_default=False)

SECTIONS: tuple[Section, ...] = (
    *outcome_test.SECTIONS,
    *benchmark.SECTIONS,
    *cutoffs.SECTIONS,
    *findings.SECTIONS,
    *steps.SECTIONS,
    *pools.SECTIONS,
    *breakdown.SECTIONS,
    *rates.SECTIONS,
    *layouts.SECTIONS,
    *pay.SECTIONS,
    *rules.SECTIONS,
    *rule_measures.SECTIONS,
    *proxies.SECTIONS,
    *graph.SECTIONS,
    *effects.SECTIONS,
    *repair.SECTIONS,
    *individuals.SECTIONS,
    IN_FULL,
)
