"""Block sets: columns that leave only the direct arc open from a cause to the decision."""

import heapq
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, islice

from fairdesk.engine.methods.graph.independence import Columns
from fairdesk.engine.methods.graph.model import Graph
from fairdesk.engine.methods.graph.pattern import Path, Pattern, reach
from fairdesk.engine.plan import Arc

MOST_BLOCK_SETS = 20
MOST_PATHS = 200
# Minimal sets are found in no strict order of size, so more are found than listed.
_SEARCHED_FOR_EACH_LISTED = 10
_MOST_PATH_STEPS = 20_000
# The parent that `Graph.sharing` have in common. No column can have this name.
_HIDDEN = ""


@dataclass(frozen=True)
class BlockSets:
    # The decision's parents, less the cause.
    q: Columns
    # Q, then the minimal sets, then the others, smallest first. Empty only where the cause is
    # itself an effect of the decision, which takes a graph learned without knowledge.
    sets: tuple[Columns, ...]
    minimal: tuple[Columns, ...]
    # False where the cap left some out.
    complete: bool


@dataclass(frozen=True)
class Verdict:
    """Whether a set is a block set, and if not, why."""

    # The shortest path that stays open, from the cause to the decision.
    open_path: Path | None
    # Members of the set that are effects of the decision.
    descendants: Columns

    @property
    def is_block_set(self) -> bool:
        return self.open_path is None and not self.descendants


def q_of(graph: Graph, cause: str) -> Columns:
    return _Paths(graph, cause).q


def check_block_set(graph: Graph, cause: str, columns: Iterable[str]) -> Verdict:
    paths, given = _Paths(graph, cause), set(columns)
    still_open = paths.open_path(given)
    return Verdict(still_open and _seen(still_open), tuple(sorted(given & paths.after_decision)))


def block_sets(graph: Graph, cause: str, most: int = MOST_BLOCK_SETS) -> BlockSets:
    paths = _Paths(graph, cause)
    if cause in paths.after_decision:
        return BlockSets(paths.q, (), (), True)
    found = islice(paths.minimal_sets(), _SEARCHED_FOR_EACH_LISTED * most)
    minimal = sorted(found, key=lambda columns: (len(columns), columns))
    listed = dict.fromkeys([paths.q, *minimal])
    larger = paths.larger_sets(minimal)
    while len(listed) <= most and (columns := next(larger, None)):
        listed[columns] = None
    sets = tuple(listed)[:most]
    if all(paths.open_path(set(paths.q) - {member}) for member in paths.q):
        minimal.append(paths.q)
    return BlockSets(paths.q, sets, tuple(s for s in sets if s in minimal), len(listed) <= most)


def blocked_paths(graph: Graph, cause: str, columns: Iterable[str]) -> tuple[Path, ...]:
    """The shortest paths that the set closes: those open without it, or without one member."""
    paths, given = _Paths(graph, cause), set(columns)
    reopened = (paths.open_path(given - {member}) for member in sorted(given))
    candidates = {*filter(None, reopened), *islice(paths.open_paths(), MOST_PATHS)}
    closed = (_seen(path) for path in candidates if paths.blocks(given, path))
    return tuple(sorted(closed, key=lambda path: (len(path), path))[:MOST_PATHS])


def directed_paths(graph: Graph, cause: str, through: Iterable[str]) -> tuple[Path, ...]:
    """The shortest directed paths from the cause to the decision that pass one of these columns."""
    paths, wanted = _Paths(graph, cause), set(through)
    found = (path for path in paths.open_paths(backwards=False) if wanted.intersection(path))
    return tuple(islice(found, MOST_PATHS))


def _seen(path: Path) -> Path:
    return tuple(node for node in path if node != _HIDDEN)


@lru_cache(16)
def _first_orientation(graph: Graph, cause: str) -> tuple[Arc, ...]:
    """With a hundred columns this is too slow to repeat for each question that the window asks."""
    return graph.orientations(cause, 1)[0].arcs


class _Paths:
    """d-separation once the direct arc is removed, in the graph's first orientation.

    While the decision comes last, every orientation without a new collider gives the same answers.
    """

    def __init__(self, graph: Graph, cause: str) -> None:
        self.cause, self.decision = cause, graph.decision
        arcs = _first_orientation(replace(graph, evidence=(), reasons=()), cause)
        gone = {(cause, self.decision), *graph.background, *(a[::-1] for a in graph.background)}
        hidden = ((_HIDDEN, name) for name in graph.sharing)
        self.dag = Pattern((*graph.nodes, _HIDDEN), {*arcs, *hidden} - gone)
        self.q = tuple(sorted(self.dag.parents[self.decision]))
        self.after_decision = reach(self.dag.children, [self.decision]) - {self.decision}

    def blocks(self, given: set[str], path: Path) -> bool:
        opened = reach(self.dag.parents, given)
        return any(
            node not in opened if {before, after} <= self.dag.parents[node] else node in given
            for before, node, after in zip(path, path[1:], path[2:], strict=False)
        )

    def open_path(self, given: set[str]) -> Path | None:
        """Breadth first over (node, whether an arrowhead led there)."""
        opened = reach(self.dag.parents, given)
        queue: deque[tuple[Path, bool]] = deque([((self.cause,), False)])
        seen = {(self.cause, False), (self.cause, True)}
        while queue:
            path, by_head = queue.popleft()
            node = path[-1]
            if node == self.decision:
                return path
            steps: set[tuple[str, bool]] = set()
            if node not in given:
                steps |= {(child, True) for child in self.dag.children[node]}
            if node in opened if by_head else node not in given:
                steps |= {(parent, False) for parent in self.dag.parents[node]}
            queue += (((*path, to), head) for to, head in sorted(steps - seen))
            seen |= steps
        return None

    def open_paths(self, backwards: bool = True) -> Iterator[Path]:
        """The paths with no collider, shortest first; `backwards` lets them start against arcs."""
        leading = reach(self.dag.parents, [self.decision], [self.cause])
        queue: deque[tuple[Path, bool]] = deque([((self.cause,), backwards)])
        for _ in range(_MOST_PATH_STEPS):
            if not queue:
                return
            path, may_climb = queue.popleft()
            if path[-1] == self.decision:
                yield path
                continue
            below = self.dag.children[path[-1]] & leading
            above = self.dag.parents[path[-1]] if may_climb else set()
            for node in sorted((below | above).difference(path)):
                queue.append(((*path, node), node in above))

    def minimal_sets(self) -> Iterator[Columns]:
        """The minimal separators of the ancestors' moral graph (Kloks and Kratsch, 1998)."""
        moral = self._moral_graph()

        def nearest_separator(side: set[str]) -> Columns:
            walls = side.union(*(moral[node] for node in side))
            beyond = reach(moral, [self.decision], walls)
            return tuple(sorted(node for node in walls if moral[node] & beyond))

        first = nearest_separator({self.cause})
        seen, heap = {first}, [(len(first), first)]
        while heap:
            _, separator = heapq.heappop(heap)
            yield separator
            side = reach(moral, [self.cause], separator)
            for node in set(separator) - moral[self.decision]:
                if (further := nearest_separator(side | {node})) not in seen:
                    seen.add(further)
                    heapq.heappush(heap, (len(further), further))

    def larger_sets(self, minimal: list[Columns]) -> Iterator[Columns]:
        """Any other block set grows from a minimal one through block sets, a column at a time."""
        allowed = set(self.dag.parents) - self.after_decision - {self.cause, self.decision, _HIDDEN}
        seen, heap = set(minimal), sorted((len(columns), columns) for columns in minimal)
        while heap:
            _, smaller = heapq.heappop(heap)
            for node in sorted(allowed.difference(smaller)):
                columns = tuple(sorted((*smaller, node)))
                if columns not in seen and self.open_path(set(columns)) is None:
                    heapq.heappush(heap, (len(columns), columns))
                    yield columns
                seen.add(columns)

    def _moral_graph(self) -> dict[str, set[str]]:
        ancestors = reach(self.dag.parents, [self.cause, self.decision])
        moral: dict[str, set[str]] = {node: set() for node in ancestors}
        for node in ancestors:
            for a, b in combinations({node, *self.dag.parents[node]}, 2):
                moral[a].add(b)
                moral[b].add(a)
        # Nobody can hold the hidden parent fixed, so its neighbours are as good as joined.
        around = moral.pop(_HIDDEN, set())
        for node in around:
            moral[node] = (moral[node] | around) - {node, _HIDDEN}
        return moral
