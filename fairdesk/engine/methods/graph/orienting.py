"""The second half of PC: directions, from knowledge, then colliders, then Meek's rules."""

from collections.abc import Iterator
from itertools import combinations

from fairdesk.engine.methods.graph.independence import Dependence, Test
from fairdesk.engine.methods.graph.knowledge import Knowledge
from fairdesk.engine.methods.graph.model import Evidence, Graph, Reason
from fairdesk.engine.methods.graph.pattern import Pattern
from fairdesk.engine.methods.graph.restore_parents import MarkovCheck
from fairdesk.engine.methods.graph.skeleton import Limits, Skeleton
from fairdesk.engine.progress import Progress

Triple = tuple[str, str, str]


def pc(
    test: Test,
    knowledge: Knowledge,
    limits: Limits,
    progress: Progress,
    markov: MarkovCheck | None = None,
) -> Graph:
    """PC-stable. Required and forbidden arcs act after the search, so they move no other pair."""
    skeleton = Skeleton(test, knowledge.tier, limits)
    evidence = skeleton.search(progress.part(0, 0.9))
    if markov:
        evidence = markov.restore(evidence, knowledge, limits.alpha, progress)
    joined = (each.pair for each in evidence if not each.separated)
    pattern = Pattern(sorted(knowledge.tier), undirected=joined)
    reasons = {each.arc: each for each in _apply(knowledge, pattern)}
    background = tuple(arc for arc in pattern.undirected if knowledge.leading.issuperset(arc))
    colliders, chains = _triples(test, pattern, evidence, limits, progress.part(0.9, 1))
    for one, middle, other in colliders:
        arcs = ((one, middle), (other, middle))
        if not any(pattern.chain(middle, end) for end in (one, other)):
            for arc, second in zip(arcs, (other, one), strict=True):
                if middle in pattern.loose[arc[0]] and not knowledge.leading.issuperset(arc):
                    pattern.orient(*arc)
                    reasons[arc] = Reason(arc, "collider", (second,))
    forced = pattern.propagate(lambda a, mid, b: (min(a, b), mid, max(a, b)) in chains, background)
    reasons |= {arc: Reason(arc, "propagated", because) for arc, because in forced.items()}
    for arc in pattern.undirected:
        reasons[arc] = Reason(arc, "background" if arc in background else "open")
    return Graph(
        nodes=tuple(pattern.parents),
        arcs=pattern.arcs,
        undirected=pattern.undirected,
        background=background,
        tiers=knowledge.tiers,
        evidence=evidence,
        reasons=tuple(reasons[arc] for arc in sorted(reasons)),
        alpha=limits.alpha,
        bounded=skeleton.bounded,
        fixed=tuple(sorted(knowledge.fixed)),
    )


def _apply(knowledge: Knowledge, pattern: Pattern) -> Iterator[Reason]:
    for arc in sorted(knowledge.required):
        pattern.orient(*arc)
        yield Reason(arc, "required")
    for a, b in pattern.undirected:
        forth, back = knowledge.against(a, b), knowledge.against(b, a)
        if why := forth or back:
            arc = (b, a) if forth else (a, b)
            if not (forth and back) and pattern.orient(*arc):
                yield Reason(arc, why)
            else:
                pattern.remove(a, b)


def _triples(
    test: Test, pattern: Pattern, evidence: tuple[Evidence, ...], limits: Limits, progress: Progress
) -> tuple[list[Triple], set[Triple]]:
    """Of the unshielded triples, the colliders, surest first, and those that are surely none.

    Whichever separating set was found first, a middle column is a collider only if holding it
    fixed as well links the ends again.
    """
    separations = {each.pair: each for each in evidence if each.separated}
    colliders: list[tuple[Dependence, Triple]] = []
    chains = set()
    for place, middle in enumerate(pattern.parents):
        progress.step(place / len(pattern.parents))
        if not pattern.loose[middle]:
            continue
        for pair in combinations(sorted(pattern.neighbours(middle)), 2):
            if pattern.joined(*pair) or pair not in separations:
                continue
            triple, given = (pair[0], middle, pair[1]), separations[pair].given
            if middle in given:
                chains.add(triple)
            elif pattern.children[middle].isdisjoint(pair):
                progress.check()
                [found] = test(*pair, [tuple(sorted((*given, middle)))])
                if found.p <= limits.alpha:
                    colliders.append((found, triple))
                elif found.p > separations[pair].p:
                    chains.add(triple)
    return [triple for _, triple in sorted(colliders)], chains
