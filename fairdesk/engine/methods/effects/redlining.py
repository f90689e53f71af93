"""Which paths carry redlining, and whether their effect can be told from that of the others."""

import heapq
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from functools import cache
from graphlib import TopologicalSorter
from itertools import islice
from typing import Literal

from fairdesk.engine.methods.graph import Graph, Path
from fairdesk.engine.methods.graph.pattern import reach
from fairdesk.engine.plan import Arc, Plan
from fairdesk.engine.study import Study

MOST_LISTED_PATHS = 50

Columns = tuple[str, ...]
# A path so far has met no unjustified arc, has met one, or has just come by a justified arc.
_State = tuple[str, Literal["clean", "redlined", "excused"]]


@dataclass(frozen=True)
class Redlining:
    """What the analyst does not accept as a basis for the decision."""

    columns: Columns
    suspect_arcs: tuple[Arc, ...] = ()
    justified_arcs: tuple[Arc, ...] = ()
    # True where nothing is marked suspect, so that the unreviewed columns stand in.
    unreviewed: bool = False

    @staticmethod
    def of(study: Study, plan: Plan) -> "Redlining":
        ordinary = [column.name for column in study.ordinary]
        suspect = tuple(name for name in ordinary if name in plan.suspect)
        nodes = {*ordinary, *study.protected, study.outcome.name}
        arcs = sorted(
            (tail, head)
            for tail, head in plan.suspect_arcs
            if {tail, head} <= nodes
            and not (tail in study.protected and head == study.outcome.name)
        )
        unreviewed = not suspect and not arcs
        columns = tuple(n for n in ordinary if n not in plan.justified) if unreviewed else suspect
        return Redlining(columns, tuple(arcs), tuple(sorted(plan.justified_arcs)), unreviewed)


@dataclass(frozen=True)
class Witness:
    """A recanting witness: a child of the cause with a path of each kind to the decision."""

    column: str
    redlined_path: Path
    other_path: Path


@dataclass(frozen=True)
class Routes:
    """The redlined paths of one fully directed graph."""

    # The shortest first.
    paths: tuple[Path, ...]
    path_count: int
    # The columns on them that are redlining columns or that an unjustified arc touches, those
    # that act on the decision directly first.
    through: Columns
    witnesses: tuple[Witness, ...]
    # What `path_specific_effect` draws each block given; empty with a witness or with no path.
    given: tuple[Columns, ...]
    # Those of the first block's columns on which the cause has no effect.
    background: Columns
    # Blocks every path but these and the direct arc, for the paper's second step.
    blocking_the_rest: Columns
    # Redlining columns that are measured although the graph has no path to them from the cause.
    unlinked: Columns = ()
    # Those that are measured although it has no path from them to the decision.
    unproven: Columns = ()
    # Doubtful arcs that were left out because they alone made a recanting witness.
    set_aside: tuple[Arc, ...] = ()


def routes_in(
    dag: Graph, cause: str, redlining: Redlining, possible: Set[str] = frozenset()
) -> Routes:
    """`possible` are redlining columns that the cause may act on, whatever the graph found.

    A test that misses a weak arc would otherwise turn a real effect into a certain zero.
    """
    drawn, pattern = _routes(dag, cause, redlining), dag.pattern()
    related = reach(pattern.children, [cause]) | reach(pattern.parents, [cause])
    unlinked = sorted(reach(pattern.parents, [dag.decision]).intersection(possible) - related)
    if drawn.witnesses or not unlinked:
        return drawn
    added = ((cause, name) for name in unlinked)
    linked = _routes(replace(dag, arcs=(*dag.arcs, *added)), cause, redlining)
    if linked.witnesses:
        return drawn
    measured = tuple(name for name in unlinked if name in linked.through)
    return replace(linked, paths=drawn.paths, path_count=drawn.path_count, unlinked=measured)


def _routes(dag: Graph, cause: str, redlining: Redlining) -> Routes:
    walk = _Walk(dag, cause, redlining)
    redlined, clean = (dag.decision, "redlined"), (dag.decision, "clean")
    firsts = walk.steps[cause, "clean"]
    moved = {state[0] for state in firsts if walk.count(state, redlined)}
    kept = {state[0] for state in firsts if walk.count(state, clean)}
    witnesses = tuple(
        Witness(
            state[0],
            (cause, *next(walk.paths(state, redlined))),
            (cause, *next(walk.paths(state, clean))),
        )
        for state in firsts
        if state[0] in moved & kept
    )
    on_paths = {state[0] for state in walk.steps if walk.count(state, redlined)}
    on_paths -= {cause, dag.decision}
    marked = {*redlining.columns, *(name for arc in redlining.suspect_arcs for name in arc)}
    others = {*walk.parents[dag.decision], *walk.parents[cause], *kept}
    given = _blocks(walk, moved, kept) if moved and not witnesses else ()
    effects = reach(walk.children, [cause])
    return Routes(
        paths=tuple(islice(walk.paths((cause, "clean"), redlined), MOST_LISTED_PATHS)),
        path_count=walk.count((cause, "clean"), redlined),
        through=tuple(
            sorted(on_paths & marked, key=lambda n: (dag.decision not in walk.children[n], n))
        ),
        witnesses=witnesses,
        given=given,
        background=tuple(name for first in given[:1] for name in first if name not in effects),
        blocking_the_rest=tuple(sorted(others - on_paths - {cause, dag.decision})),
    )


class _Walk:
    """The directed paths from the cause, bar the direct arc, as steps between states."""

    def __init__(self, dag: Graph, cause: str, redlining: Redlining) -> None:
        self.cause, self.decision = cause, dag.decision
        self.parents = {node: set(dag.parents(node)) for node in dag.nodes}
        self.children = {node: set(dag.children(node)) for node in dag.nodes}
        self._redlining = redlining
        self.steps: dict[_State, list[_State]] = {}
        pending: list[_State] = [(cause, "clean")]
        while pending:
            state = pending.pop()
            if state not in self.steps:
                self.steps[state] = list(self._steps_from(state))
                pending += self.steps[state]
        self.count = cache(self._count)
        self._distance = cache(self._shortest)

    def paths(self, start: _State, end: tuple[str, str]) -> Iterator[Path]:
        """Shortest first. Knowing what is left of each keeps the search from fanning out."""
        heap: list[tuple[int, Path, _State]] = [(0, (start[0],), start)]
        while heap:
            _, path, state = heapq.heappop(heap)
            if state == end:
                yield path
            for step in self.steps[state]:
                if self.count(step, end):
                    length = len(path) + self._distance(step, end)
                    heapq.heappush(heap, (length, (*path, step[0]), step))

    def _steps_from(self, state: _State) -> Iterator[_State]:
        node, history = state
        for child in sorted(self.children[node]) if node != self.decision else ():
            arc = (node, child)
            if arc == (self.cause, self.decision):
                continue
            justified = arc in self._redlining.justified_arcs
            by_column = node in self._redlining.columns and history != "excused" and not justified
            if history == "redlined" or by_column or arc in self._redlining.suspect_arcs:
                yield child, "redlined"
            else:
                yield child, "excused" if justified and node == self.cause else "clean"

    def _count(self, state: _State, end: tuple[str, str]) -> int:
        return (state == end) + sum(self.count(step, end) for step in self.steps[state])

    def _shortest(self, state: _State, end: tuple[str, str]) -> int:
        onward = (step for step in self.steps[state] if self.count(step, end))
        return min((1 + self._distance(step, end) for step in onward), default=0)


def _blocks(walk: _Walk, moved: set[str], kept: set[str]) -> tuple[Columns, ...]:
    """Order the moved children and their causes into blocks, odd ones drawn from the reference.

    Whatever follows them stays as it is in the group, so it is summed along with the decision. A
    block needs only those earlier columns that have a child still to be drawn.
    """
    drawn = reach(walk.parents, moved)
    block: dict[str, int] = {}
    for node in TopologicalSorter({node: walk.parents[node] for node in drawn}).static_order():
        latest = max((block[parent] for parent in walk.parents[node]), default=0)
        block[node] = latest + (node in (kept if latest % 2 else moved))
    last = max(block.values()) + 1
    relevant = reach(walk.parents, [walk.decision])
    needed_until = {
        node: max((block.get(child, last) for child in walk.children[node] & relevant), default=0)
        for node in drawn - {walk.cause}
    }
    return tuple(
        tuple(sorted(node for node, until in needed_until.items() if block[node] < place <= until))
        for place in range(1, last + 1)
    )
