"""Every method's stages and settings. A new method adds its package here."""

from typing import Any

from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.methods import (
    answer,
    benchmark,
    breakdown,
    cutoffs,
    effects,
    expansion,
    findings,
    graph,
    individuals,
    odds,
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
from fairdesk.engine.methods.proxies.export import LEVEL
from fairdesk.engine.plan import Plan
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Stage

# In the order of the result's keys, each method after those that it needs.
METHODS: dict[str, tuple[Stage[Any], ...]] = {
    "Answer": answer.STAGES,
    "Odds ratio": odds.STAGES,
    "Rates": rates.STAGES,
    "Steps": steps.STAGES,
    "Pools": pools.STAGES,
    "Breakdown": breakdown.STAGES,
    "Benchmark": benchmark.STAGES,
    "Outcome test": outcome_test.STAGES,
    "Cut-offs": cutoffs.STAGES,
    "Pay": pay.STAGES,
    "Findings": findings.STAGES,
    "Rules": rules.STAGES,
    "Proxies": proxies.STAGES,
    "Scoring rules": expansion.STAGES,
    "Classic rule measures": rule_measures.STAGES,
    "Causal graph": graph.STAGES,
    "Effects": effects.STAGES,
    "Individuals": individuals.STAGES,
    "Repair": repair.STAGES,
}
STAGES: dict[str, Stage[Any]] = {s.name: s for stages in METHODS.values() for s in stages}
SETTINGS: dict[str, Setting[Any]] = {s.name: s for st in STAGES.values() for s in st.settings}
# This one shapes a file that is saved, and no stage.
SETTINGS[LEVEL.name] = LEVEL
# What can run on data that has a second table of shares in place of a protected column.
WITHOUT_GROUPS = frozenset(stage.name for stage in (*rules.STAGES, *rule_measures.STAGES))


def stage_named(name: str) -> Stage[Any]:
    if name not in STAGES:
        raise InputError(f'There is no stage "{name}". {suggestion(name, STAGES)}')
    return STAGES[name]


def setting_named(name: str) -> Setting[Any]:
    if name not in SETTINGS:
        raise InputError(f'There is no setting "{name}". {suggestion(name, SETTINGS)}')
    return SETTINGS[name]


def stages_for(plan: Plan) -> list[Stage[Any]]:
    """The stages that the plan asks for and those that they need."""
    defaults = [name for name, stage in STAGES.items() if stage.by_default(plan)]
    pending = [stage_named(name) for name in (*(plan.only or defaults), *plan.also)]
    if plan.has_benchmark and not plan.decision:
        for name in plan.only:
            if stage_named(name) is not benchmark.BENCHMARK:
                raise InputError(f'The stage "{name}" needs a decision. Choose one.')
        return [benchmark.BENCHMARK]
    if plan.background and not plan.protected:
        for name in plan.only:
            if name not in WITHOUT_GROUPS:
                raise InputError(f'The stage "{name}" needs a protected column. Choose one.')
        pending = [stage for stage in pending if stage.name in WITHOUT_GROUPS]
    wanted = set()
    while pending:
        stage = pending.pop()
        wanted.add(stage.name)
        pending += stage.needs
    return [stage for name, stage in STAGES.items() if name in wanted]
