"""The causal graph, and why each of its arcs is there."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import Literal

from fairdesk.engine.methods.graph.pattern import Path, Pattern, reach
from fairdesk.engine.plan import Arc

MOST_ORIENTATIONS = 64

Direction = Literal[
    "required", "forbidden", "tiers", "protected", "collider", "propagated", "background", "open"
]


@dataclass(frozen=True)
class Evidence:
    """The test that came nearest to separating two columns, or the one that did."""

    # In sorted order.
    pair: Arc
    given: tuple[str, ...]
    p: float
    tests: int
    separated: bool
    # Whether PC separated them, and this is the later test that joined them again.
    restored: bool = False


@dataclass(frozen=True)
class Reason:
    """Why an arc points as it does, or has no direction."""

    arc: Arc
    direction: Direction
    # The other cause of a collider, or what `Pattern.propagate` names.
    because: Path = ()


@dataclass(frozen=True)
class Graph:
    nodes: tuple[str, ...]
    arcs: tuple[Arc, ...]
    # Each in sorted order.
    undirected: tuple[Arc, ...] = ()
    decision: str = ""
    protected: tuple[str, ...] = ()
    # The undirected arcs between protected or fixed columns, which stand for a shared background.
    background: tuple[Arc, ...] = ()
    # Every node, earliest first.
    tiers: tuple[tuple[str, ...], ...] = ()
    evidence: tuple[Evidence, ...] = ()
    reasons: tuple[Reason, ...] = ()
    alpha: float = 0.01
    # Whether the search left out tests that might have removed an arc.
    bounded: bool = False
    # The columns that are fixed from birth.
    fixed: tuple[str, ...] = ()

    @property
    def sharing(self) -> set[str]:
        """The columns that are taken to have one hidden parent in common."""
        return {*self.fixed, *(name for arc in self.background for name in arc)} & {*self.nodes}

    @property
    def tier(self) -> dict[str, int]:
        return {node: place for place, nodes in enumerate(self.tiers) for node in nodes}

    @property
    def tests(self) -> int:
        return sum(each.tests for each in self.evidence)

    def parents(self, node: str) -> tuple[str, ...]:
        return tuple(tail for tail, head in self.arcs if head == node)

    def children(self, node: str) -> tuple[str, ...]:
        return tuple(head for tail, head in self.arcs if tail == node)

    def pattern(self) -> Pattern:
        return Pattern(self.nodes, self.arcs, self.undirected)

    def arc_between(self, a: str, b: str) -> Arc | None:
        """The arc, directed or not, as the graph lists it."""
        ways = ((a, b), (b, a))
        return next((arc for arc in ways if arc in self.arcs or arc in self.undirected), None)

    def has_path(self, path: Path) -> bool:
        """Whether each of its steps is an arc, whichever way that points."""
        return all(self.arc_between(a, b) for a, b in pairwise(path))

    def evidence_on(self, a: str, b: str) -> Evidence | None:
        return next((each for each in self.evidence if {*each.pair} == {a, b}), None)

    def reason_for(self, a: str, b: str) -> Reason | None:
        return next((each for each in self.reasons if {*each.arc} == {a, b}), None)

    def orientations(self, cause: str = "", most: int = MOST_ORIENTATIONS) -> tuple["Graph", ...]:
        """Up to `most` fully directed graphs that this one stands for; always at least one.

        None has a cycle, nor a new collider where that can be avoided. One protected column is no
        effect of another, so a background arc is not varied, and points into `cause`. The first
        graph points undirected arcs into the decision and away from `cause` where it can.
        """
        pattern = self.pattern()
        for arc in self.background:
            tail, head = sorted(arc, key=lambda node: (node == cause, node))
            if not pattern.orient(tail, head):
                pattern.orient(head, tail)
        return tuple(
            replace(self, arcs=each.arcs, undirected=(), background=())
            for each in islice(self._extensions(pattern, cause), most)
        )

    def between(self, cause: str) -> "Graph":
        """Only the columns that can lie on a directed path from `cause` to the decision."""
        causal = [arc for arc in self.undirected if arc not in self.background]
        pattern = Pattern(self.nodes, self.arcs, causal)
        onward = {n: pattern.children[n] | pattern.loose[n] for n in self.nodes}
        back = {n: pattern.parents[n] | pattern.loose[n] for n in self.nodes}
        after = reach(onward, [cause], [self.decision])
        return self.among({cause, self.decision} | after & reach(back, [self.decision], [cause]))

    def among(self, nodes: set[str]) -> "Graph":
        kept = tuple(node for node in self.nodes if node in nodes)
        return replace(self.keeping(nodes.issuperset), nodes=kept)

    def keeping(self, wanted: Callable[[Arc], object]) -> "Graph":
        return replace(
            self,
            arcs=tuple(filter(wanted, self.arcs)),
            undirected=tuple(filter(wanted, self.undirected)),
            background=tuple(filter(wanted, self.background)),
        )

    def _extensions(self, start: Pattern, cause: str) -> Iterator[Pattern]:
        def lateness(node: str) -> int:
            return (node == self.decision) - (node == cause)

        pending: list[tuple[Pattern, Arc | None]] = [(start, None)]
        while pending:
            pattern, choice = pending.pop()
            if choice:
                pattern = pattern.copy()
                if not pattern.orient(*choice):
                    continue
                pattern.propagate()
            if not (loose := pattern.undirected):
                yield pattern
                continue
            arc = min(loose, key=lambda arc: (self.decision not in arc, cause not in arc))
            tail, head = sorted(arc, key=lambda node: (lateness(node), -len(pattern.parents[node])))
            pending += [(pattern, (head, tail)), (pattern, (tail, head))]
