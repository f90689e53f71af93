"""What the graph says about one protected column, over the ways its undirected arcs can point."""

from dataclasses import dataclass, replace
from itertools import takewhile

from fairdesk.engine.methods.effects.redlining import Columns, Redlining, Routes
from fairdesk.engine.methods.effects.weak_arcs import doubtful_arcs, routes_despite, with_unproven
from fairdesk.engine.methods.graph import (
    MOST_ORIENTATIONS,
    Graph,
    Verdict,
    block_sets,
    check_block_set,
)
from fairdesk.engine.methods.graph.pattern import Pattern, reach
from fairdesk.engine.plan import Arc, Plan
from fairdesk.engine.progress import Progress

# Each different reading costs a pass over the rows.
MOST_ESTIMATES = 8


@dataclass(frozen=True)
class GraphReading:
    # The columns that make the subpopulations, and what they are under other orientations.
    partitions: tuple[Columns, ...]
    q: Columns
    block_sets: tuple[Columns, ...]
    verdict: Verdict | None
    has_arc: bool
    # One for each different way of measuring the indirect effect; those that can be come first.
    routes: tuple[Routes, ...]
    # The undirected arcs that were tried both ways, where the routes differ.
    depends_on: tuple[Arc, ...]
    # Columns in the cause's own tier, whose link with it is taken for a shared background.
    peers: Columns
    # Whether some orientations were left untried.
    bounded: bool
    # The first orientation, as the effects read it.
    dag: Graph

    @property
    def set_aside(self) -> tuple[Arc, ...]:
        return tuple(sorted({arc for each in self.routes for arc in each.set_aside}))


def read_graph(
    graph: Graph,
    cause: str,
    plan: Plan,
    redlining: Redlining,
    chosen: Columns | None,
    fixed: set[str],
    progress: Progress,
) -> GraphReading:
    """`fixed` are the columns that are the same for everyone measured, and so pass nothing on."""

    def varying(columns: Columns) -> Columns:
        return tuple(name for name in columns if name not in fixed and name != cause)

    sets = block_sets(graph, cause)
    dags = _bearing_on_decision(graph, cause).orientations(cause, MOST_ORIENTATIONS + 1)
    qs = (sets.q, *(tuple(sorted(dag.parents(graph.decision))) for dag in dags))
    partitions = list(dict.fromkeys(map(varying, qs if chosen is None else [chosen])))
    peers = _peers(cause, plan)
    shared = _sharing_with(graph, cause, plan)
    possible = _possible_effects(graph, cause, plan, redlining) - peers - shared
    marked = {head for tail, head in redlining.suspect_arcs if tail == cause}
    doubtful = doubtful_arcs(graph, plan)
    found: dict[object, Routes] = {}
    read: list[Graph] = []
    for dag in dags:
        progress.check()
        rooted = _with_hidden_parent(dag, graph, cause, shared)
        measured = _after_peers(rooted.among({*dag.nodes} - fixed), cause, peers)
        read.append(measured)
        routes = routes_despite(doubtful, measured, cause, redlining, possible)
        routes = with_unproven(routes, graph, measured, cause, plan, (possible | marked) - fixed)
        found.setdefault((routes.given, tuple(each.column for each in routes.witnesses)), routes)
    measurable = [routes for routes in found.values() if not routes.witnesses]
    recanting = [routes for routes in found.values() if routes.witnesses]
    held = None if chosen is None else (*partitions[0], *fixed)
    return GraphReading(
        partitions=tuple(partitions[:MOST_ESTIMATES]),
        q=varying(sets.q),
        block_sets=tuple(dict.fromkeys(map(varying, sets.sets))),
        verdict=None if held is None else check_block_set(graph, cause, held),
        has_arc=graph.arc_between(cause, graph.decision) is not None,
        routes=(*measurable[:MOST_ESTIMATES], *recanting),
        depends_on=_varied(graph, dags) if len(found) > 1 else (),
        peers=tuple(name for name in graph.children(cause) if name in peers),
        bounded=len(dags) > MOST_ORIENTATIONS
        or max(len(partitions), len(measurable)) > MOST_ESTIMATES,
        dag=read[0],
    )


def _bearing_on_decision(graph: Graph, cause: str) -> Graph:
    """Without the columns that cannot be causes, whose arcs would use up the orientations."""
    pattern = graph.pattern()
    back = {node: pattern.parents[node] | pattern.loose[node] for node in graph.nodes}
    return graph.among(reach(back, [graph.decision, cause]))


def _peers(cause: str, plan: Plan) -> set[str]:
    """Ordering age beside sex says that both are given from the start, not that sex causes age."""
    tier = {name for tier in plan.order if cause in tier for name in tier}
    return tier - _claimed(cause, plan)


def _claimed(cause: str, plan: Plan) -> set[str]:
    """The cause, and the columns whose link with it the analyst wants counted as its effect."""
    heads = (head for tail, head in (*plan.required_arcs, *plan.suspect_arcs) if tail == cause)
    return {cause, *heads, *plan.suspect}


def _sharing_with(graph: Graph, cause: str, plan: Plan) -> set[str]:
    return graph.sharing - _claimed(cause, plan)


def _with_hidden_parent(dag: Graph, graph: Graph, cause: str, shared: set[str]) -> Graph:
    """To allow for a hidden parent, those of its children that matter are put before the cause."""
    links = {*graph.background, *(arc[::-1] for arc in graph.background)}
    pattern = Pattern(dag.nodes, set(dag.arcs) - links)
    for name in sorted({*dag.nodes} - shared):
        if (cause, name) in links:
            pattern.orient(cause, name)
    if cause in graph.sharing:
        for name in sorted(shared & reach(pattern.parents, [dag.decision])):
            pattern.orient(name, cause)
    return replace(dag, arcs=pattern.arcs)


def _after_peers(dag: Graph, cause: str, peers: set[str]) -> Graph:
    """Turn the arcs from the cause to its peers round, except where that would close a cycle."""
    children = dag.pattern().children
    turned = (peers - {dag.decision}) & children[cause]
    turned -= reach(children, children[cause] - turned)
    arcs = ((b, a) if a == cause and b in turned else (a, b) for a, b in dag.arcs)
    return replace(dag, arcs=tuple(arcs))


def _possible_effects(graph: Graph, cause: str, plan: Plan, redlining: Redlining) -> set[str]:
    """The redlining columns that the analyst allows the cause to act on."""
    earlier = takewhile(lambda tier: cause not in tier, graph.tiers)
    ruled_out = (head for tail, head in plan.forbidden_arcs if tail == cause)
    return set(redlining.columns).difference(ruled_out, *earlier)


def _varied(graph: Graph, dags: tuple[Graph, ...]) -> tuple[Arc, ...]:
    arcs = {arc for dag in dags for arc in dag.arcs}
    return tuple((a, b) for a, b in graph.undirected if {(a, b), (b, a)} <= arcs)
