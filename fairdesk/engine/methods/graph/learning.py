"""The stage that learns the graph."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fairdesk.engine.arrays import Ints
from fairdesk.engine.cache import CacheSlot
from fairdesk.engine.methods.graph.bins import binned
from fairdesk.engine.methods.graph.design_tests import DesignTester
from fairdesk.engine.methods.graph.independence import Tester
from fairdesk.engine.methods.graph.knowledge import Knowledge, knowledge_of
from fairdesk.engine.methods.graph.model import Graph
from fairdesk.engine.methods.graph.orienting import pc
from fairdesk.engine.methods.graph.restore_parents import MarkovCheck
from fairdesk.engine.methods.graph.skeleton import Limits
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.resampling import draw, generator, subsample
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study import Study
from fairdesk.engine.table.fixed import fixed_columns

# Beyond this many different rows of bins, the graph is learned on this many people.
MOST_ROWS = 60_000
# The default bound on tests is this many visits to rows for each column, where a test's fixed
# cost counts as so many rows. It is a count and not a time, so that every machine agrees.
_VISITS_A_COLUMN = 60_000_000
_FIXED_COST = 8_000

KNOWLEDGE = Setting(
    "graph.knowledge",
    "switch",
    True,
    "Protected and inborn columns first, decision last",
    "Switched off, the data alone sets directions, and may say that income causes sex.",
)
ALPHA = Setting(
    "graph.alpha",
    "number",
    0.01,
    "Significance level for arcs",
    "A lower level asks for stronger evidence, and so keeps fewer arcs.",
    low=1e-12,
    high=0.5,
)
TEST = Setting(
    "graph.test",
    "choice",
    "chi-square",
    "Test of independence",
    "The two agree except where subpopulations are small.",
    choices=(("chi-square", "Pearson's chi-square"), ("g-squared", "G-squared")),
)
MAX_DEPTH = Setting[int | None](
    "graph.max_depth",
    "integer",
    None,
    "Most columns held fixed in a test",
    "Left empty, there is no limit. A low limit is faster and keeps more arcs.",
    low=0,
)
MAX_TESTS = Setting[int | None](
    "graph.max_tests",
    "integer",
    None,
    "Most tests with columns held fixed",
    "Left empty, the limit follows the size of the table.",
    low=0,
)
SEARCH_SETTINGS = (KNOWLEDGE, ALPHA, TEST, MAX_DEPTH, MAX_TESTS)

AnyTester = Tester | DesignTester

# A study's tests outlive one run, so that an edit repeats none of them.
_TESTERS = CacheSlot[AnyTester](room=len(TEST.choices))
_MARKOV_CHECKS = CacheSlot[MarkovCheck](room=1)


def nodes_of(study: Study) -> list[str]:
    return sorted([study.outcome.name, *(column.name for column in study.columns)])


def knowledge_for(study: Study, plan: Plan) -> Knowledge:
    fixed = fixed_columns(study.table, plan).keys() & {column.name for column in study.columns}
    nodes, decision = nodes_of(study), study.outcome.name
    return knowledge_of(plan, nodes, study.protected, decision, KNOWLEDGE.of(plan), fixed)


def tester_for(inputs: Inputs) -> AnyTester:
    study, test = inputs.study, TEST.of(inputs.plan)
    return study.cache.get(
        _TESTERS, test, lambda: _tester(study, test == "g-squared", inputs.progress)
    )


def tester_on(
    columns: Mapping[str, tuple[Ints, int]], sample: Sample, g_squared: bool
) -> AnyTester:
    if sample.is_simple:
        return Tester(columns, sample.counts, g_squared)
    return DesignTester(columns, sample, g_squared)


def _tester(study: Study, g_squared: bool, progress: Progress) -> AnyTester:
    columns: dict[str, tuple[Ints, int]] = {}
    for name in nodes_of(study):
        progress.check()
        column = binned(study, name)
        columns[name] = (column.codes.astype("int16"), column.missing_code)
    if not (sample := study.sample).is_simple:
        if len(sample) > MOST_ROWS:
            sample = subsample(sample, MOST_ROWS, generator("graph"))
        return DesignTester(columns, sample, g_squared)
    tester = Tester(columns, study.counts, g_squared, progress.check)
    if len(tester.weights) <= MOST_ROWS:
        return tester
    progress.check()
    drawn = draw(tester.weights.astype("int64"), MOST_ROWS, generator("graph"))
    return Tester(tester.columns, drawn, g_squared, progress.check)


def markov_check_for(inputs: Inputs) -> MarkovCheck | None:
    """Plain PC takes none."""
    if not KNOWLEDGE.of(inputs.plan):
        return None
    study = inputs.study
    return study.cache.get(
        _MARKOV_CHECKS, (), lambda: MarkovCheck.of(study, MOST_ROWS, inputs.progress)
    )


def limits_for(plan: Plan, tester: AnyTester) -> Limits:
    depth, tests = MAX_DEPTH.of(plan), MAX_TESTS.of(plan)
    if tests is None:
        tests = len(tester.columns) * _VISITS_A_COLUMN // (tester.cost + _FIXED_COST)
    return Limits(ALPHA.of(plan), math.inf if depth is None else depth, tests)


def _run(inputs: Inputs) -> Graph:
    study, plan = inputs.study, inputs.plan
    knowledge = knowledge_for(study, plan)
    tester = tester_for(inputs)
    markov = markov_check_for(inputs)
    graph = pc(tester, knowledge, limits_for(plan, tester), inputs.progress, markov)
    graph = replace(graph, decision=study.outcome.name, protected=study.protected)
    if tester.people < study.people:
        inputs.notify(
            f"The causal graph was learned on a random sample of {tester.people:,} of the "
            f"{study.people:,} people. Gaps and rates still count everyone."
        )
    elif markov and (drawn := markov.sample.size) < study.people:
        inputs.notify(
            f"The check for causes of the decision that the graph missed used a random sample of "
            f"{drawn:,} people."
        )
    if graph.bounded:
        inputs.notify(
            f"The search for the causal graph was bounded, at {graph.tests:,} tests with the "
            "likeliest first. A full search might remove more arcs.",
            advice=f"The limits are under Advanced ({MAX_TESTS.name}, {MAX_DEPTH.name}).",
        )
    _note_columns(inputs, tester)
    _note_knowledge(inputs, knowledge, graph)
    return graph


def _note_columns(inputs: Inputs, tester: AnyTester) -> None:
    for column in inputs.study.ordinary:
        bins = tester.columns[column.name][1]
        values = bins - int(column.missing.any())
        if bins == 1:
            message = "is the same for everyone, so the data gives it no arcs in the causal graph."
        elif not column.ordered and values < column.missing_code:
            message = (
                f"has {column.missing_code:,} values. The causal graph tells the {values - 1} "
                "commonest apart and takes the rest as one, so it can miss a link through those."
            )
        else:
            continue
        inputs.notify(f'"{column.name}" {message}', column.name)


def _note_knowledge(inputs: Inputs, knowledge: Knowledge, graph: Graph) -> None:
    for name in sorted({name for arc in inputs.plan.required_arcs for name in arc}):
        if name not in graph.nodes:
            inputs.notify(f'"{name}" is left out of the audit, and so are its required arcs.', name)
    for name in graph.nodes:
        if knowledge.tier[name] > knowledge.tier[graph.decision]:
            inputs.notify(f'"{name}" is ordered after the decision, so it cannot explain it.', name)
    pattern = graph.pattern()
    for a, b in (each.pair for each in graph.evidence if not each.separated):
        if not pattern.joined(a, b) and not (knowledge.against(a, b) and knowledge.against(b, a)):
            inputs.notify(
                f'The data links "{a}" and "{b}", but the arc is left out: the only direction '
                "allowed for it would close a cycle with the arcs that were required or forbidden."
            )


def _to_json(graph: Graph) -> dict[str, Any]:
    evidence = {each.pair: each for each in graph.evidence}
    reasons = []
    for reason in graph.reasons:
        test = evidence[min(reason.arc), max(reason.arc)]
        nearest = {
            "given": test.given,
            "p": test.p,
            "separated": test.separated,
            "restored": test.restored,
        }
        reasons.append({"arc": reason.arc, "direction": reason.direction, **nearest})
    return {
        "graph": {
            "arcs": graph.arcs,
            "undirected": graph.undirected,
            "shared": graph.background,
            "fixed": graph.fixed,
            "tiers": graph.tiers,
            "tests": graph.tests,
            "bounded": graph.bounded,
            "reasons": reasons,
        }
    }


GRAPH = Stage(
    "graph",
    "Learning the causal graph",
    Graph,
    _run,
    _to_json,
    reads=("order", "fixed", "required_arcs", "forbidden_arcs"),
    settings=SEARCH_SETTINGS,
)
