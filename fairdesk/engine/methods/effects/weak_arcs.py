"""Keeps one marginal test in the graph's search from settling the indirect effect by itself."""

from collections.abc import Set
from dataclasses import replace
from itertools import pairwise

from fairdesk.engine.methods.effects.redlining import Redlining, Routes, routes_in
from fairdesk.engine.methods.graph import Graph
from fairdesk.engine.methods.graph.pattern import reach
from fairdesk.engine.plan import Arc, Plan

# Each further column leaves fewer people alike.
MOST_UNPROVEN = 3


def doubtful_arcs(graph: Graph, plan: Plan) -> dict[Arc, float]:
    """Arcs that would not survive a correction for the number of pairs, each way, with their p."""
    required = {frozenset(arc) for arc in plan.required_arcs}
    return {
        arc: each.p
        for each in graph.evidence
        if not each.separated
        and each.p > graph.alpha / len(graph.evidence)
        and frozenset(each.pair) not in required
        for arc in (each.pair, each.pair[::-1])
    }


def routes_despite(
    doubtful: dict[Arc, float], dag: Graph, cause: str, redlining: Redlining, possible: Set[str]
) -> Routes:
    """The routes, without the weakest arcs if only doubtful ones make a recanting witness.

    Every pair of columns has its own chance of a false arc, and any one could void the estimate.
    """
    drawn = routes = routes_in(dag, cause, redlining, possible)
    dropped: list[Arc] = []
    while routes.witnesses:
        paths = (
            path for each in routes.witnesses for path in (each.redlined_path, each.other_path)
        )
        arcs = {arc for path in paths for arc in pairwise(path) if arc in doubtful}
        arcs.difference_update(redlining.suspect_arcs, redlining.justified_arcs)
        if not arcs:
            return drawn
        dropped.append(max(sorted(arcs), key=doubtful.__getitem__))
        dag = replace(dag, arcs=tuple(arc for arc in dag.arcs if arc != dropped[-1]))
        routes = routes_in(dag, cause, redlining, possible)
    return replace(routes, set_aside=tuple(dropped)) if routes.given else drawn


def with_unproven(
    routes: Routes, graph: Graph, dag: Graph, cause: str, plan: Plan, possible: Set[str]
) -> Routes:
    """Where the graph leaves nothing to measure, measure the columns that it finds no use for.

    They take the reference's values among people alike in Q. If the graph is right that changes
    nothing, and the interval shows how much it could have missed.
    """
    if routes.given or routes.witnesses:
        return routes
    decision, tier = graph.decision, graph.tier
    idle = possible - reach(dag.pattern().parents, [decision, cause])
    idle -= reach(graph.pattern().children, [decision])
    tests = (
        (test.p, name)
        for name in idle
        if tier[name] <= tier[decision]
        and (name, decision) not in plan.forbidden_arcs
        and {(cause, name), (name, decision)}.isdisjoint(plan.justified_arcs)
        and (test := graph.evidence_on(cause, name))
    )
    columns = tuple(sorted(name for _, name in sorted(tests)[:MOST_UNPROVEN]))
    if not columns:
        return routes
    q = tuple(sorted({*dag.parents(decision)} - {cause}))
    given = (q, tuple(sorted((*q, *columns))))
    return replace(routes, through=columns, given=given, blocking_the_rest=q, unproven=columns)
