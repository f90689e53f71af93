"""The paths from a protected column to the decision, each with the size of what runs along it.

Paths are gathered by their first step. No column begins paths both inside and outside such a
bundle, so it has no recanting witness and its effect is identified.
"""

from dataclasses import dataclass, replace
from typing import Literal

from fairdesk.engine.methods.effects.comparing import Meter
from fairdesk.engine.methods.effects.direct import TOO_FEW_ALIKE
from fairdesk.engine.methods.effects.overlap import within_rates
from fairdesk.engine.methods.effects.population import Population
from fairdesk.engine.methods.effects.reading import read_graph
from fairdesk.engine.methods.effects.redlining import Columns, Redlining, Routes, routes_in
from fairdesk.engine.methods.effects.settings import chosen_partition
from fairdesk.engine.methods.graph import Graph, Path
from fairdesk.engine.methods.graph.pattern import reach
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.study import Study

# Each costs a pass over the rows, and more do not fit one picture.
MOST_BUNDLES = 6

Kind = Literal["direct", "suspect", "partly suspect", "unreviewed", "accepted"]


@dataclass(frozen=True)
class Bundle:
    kind: Kind
    # The shortest of its paths, and how many they are.
    path: Path
    count: int
    # Positive where it leaves the group worse off.
    size: Measure
    # Every column on its paths, between the two ends.
    columns: Columns = ()
    # False for the columns that count towards the indirect effect though no arc leads to them.
    drawn: bool = True


@dataclass(frozen=True)
class Story:
    # The direct path, whether or not the graph has that arc, and then the others, largest first.
    paths: tuple[Bundle, ...]
    # The first steps of the bundles that were not measured.
    left_out: Columns
    # Columns that act on the decision and go with the protected one, though it causes none of them.
    shared: Columns


def story_of(
    study: Study, plan: Plan, graph: Graph, cause: str, label: str, progress: Progress
) -> Story:
    population, grouping = Population.of(study), study.grouping(cause)
    group, reference = grouping.labels.index(label), grouping.reference(plan)
    pair = population.pair(grouping, group, reference, progress)
    meter = Meter(population, pair, study.cache, (cause, group, reference))
    redlining = Redlining.of(study, plan)
    reading = read_graph(
        graph, cause, plan, redlining, chosen_partition(study, plan), set(), progress
    )
    dag, decision = reading.dag, graph.decision
    pattern = dag.pattern()
    causes = reach(pattern.parents, [decision]) - {decision}
    found = {
        first: routes_in(dag, cause, Redlining((), ((cause, first),)))
        for first in pattern.children[cause] & causes
    }

    def weakness(first: str) -> tuple[bool, int, float, str]:
        test = graph.evidence_on(cause, first)
        return first not in plan.suspect, len(found[first].paths[0]), test.p if test else 1, first

    def size_of(routes: Routes) -> Measure:
        effect = meter.remembered_path_effect(routes)
        if effect.few:
            return Measure.undefined(TOO_FEW_ALIKE)
        return effect.effect if study.outcome.numeric else within_rates(effect.effect)

    firsts, bundles = sorted(found, key=weakness), []
    for first in firsts[:MOST_BUNDLES]:
        routes = found[first]
        bundles.append(
            Bundle(
                _kind(dag, routes, redlining, study, plan),
                routes.paths[0],
                routes.path_count,
                size_of(routes),
                tuple(sorted(reach(pattern.children, [first]) & causes)),
            )
        )
    bundles.sort(key=lambda each: -abs(each.size.value or 0))
    if unlinked := tuple(name for name in reading.routes[0].unlinked if name not in found):
        arcs = tuple((cause, name) for name in unlinked)
        routes = routes_in(replace(dag, arcs=(*dag.arcs, *arcs)), cause, Redlining((), arcs))
        kind: Kind = "unreviewed" if redlining.unreviewed else "suspect"
        bundles.append(
            Bundle(kind, (cause, *unlinked, decision), 1, size_of(routes), unlinked, False)
        )
    direct = Bundle("direct", (cause, decision), 1, meter.gap(reading.partitions[0]).headline)
    linked = {name for arc in graph.background if cause in arc for name in arc}
    shared = sorted(linked & causes - {cause, *found})
    return Story((direct, *bundles), tuple(firsts[MOST_BUNDLES:]), tuple(shared))


def _kind(dag: Graph, routes: Routes, redlining: Redlining, study: Study, plan: Plan) -> Kind:
    cause, first = routes.paths[0][:2]
    alone = dag.keeping(lambda arc: arc[0] != cause or arc[1] == first)
    if not redlining.unreviewed and (count := routes_in(alone, cause, redlining).path_count):
        return "suspect" if count == routes.path_count else "partly suspect"
    unreviewed = tuple(each.name for each in study.ordinary if each.name not in plan.justified)
    open_question = Redlining(unreviewed, (), redlining.justified_arcs)
    return "unreviewed" if routes_in(alone, cause, open_question).path_count else "accepted"
