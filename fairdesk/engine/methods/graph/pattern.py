"""A graph whose arcs are being given their directions, and Meek's rules for doing so."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations

from fairdesk.engine.plan import Arc

# The columns along a path, whichever way its arcs point.
Path = tuple[str, ...]
# Whether, of two columns that are not joined, the middle one is known not to be a common effect.
NoCollider = Callable[[str, str, str], bool]


class Pattern:
    """A partly directed graph that never holds a cycle."""

    def __init__(
        self, nodes: Iterable[str], arcs: Iterable[Arc] = (), undirected: Iterable[Arc] = ()
    ) -> None:
        self.parents: dict[str, set[str]] = {node: set() for node in nodes}
        self.children: dict[str, set[str]] = {node: set() for node in self.parents}
        self.loose: dict[str, set[str]] = {node: set() for node in self.parents}
        for a, b in undirected:
            self.loose[a].add(b)
            self.loose[b].add(a)
        for tail, head in arcs:
            self._point(tail, head)

    @property
    def arcs(self) -> tuple[Arc, ...]:
        return tuple(sorted((a, b) for a, heads in self.children.items() for b in heads))

    @property
    def undirected(self) -> tuple[Arc, ...]:
        return tuple(sorted((a, b) for a, others in self.loose.items() for b in others if a < b))

    def copy(self) -> "Pattern":
        return Pattern(self.parents, self.arcs, self.undirected)

    def neighbours(self, node: str) -> set[str]:
        return self.parents[node] | self.children[node] | self.loose[node]

    def joined(self, a: str, b: str) -> bool:
        return b in self.parents[a] or b in self.children[a] or b in self.loose[a]

    def chain(self, start: str, end: str) -> Path | None:
        """The shortest directed path from start to end, if there is one."""
        paths: dict[str, Path] = {start: (start,)}
        queue = deque([start])
        while queue and end not in paths:
            node = queue.popleft()
            for child in sorted(self.children[node].difference(paths)):
                paths[child] = (*paths[node], child)
                queue.append(child)
        return paths.get(end)

    def orient(self, tail: str, head: str) -> bool:
        """Point an arc, unless that would close a cycle."""
        if self.chain(head, tail):
            return False
        self._point(tail, head)
        return True

    def remove(self, a: str, b: str) -> None:
        for one, other in ((a, b), (b, a)):
            for side in (self.parents, self.children, self.loose):
                side[one].discard(other)

    def propagate(
        self, no_collider: NoCollider = lambda a, middle, b: True, fixed: Iterable[Arc] = ()
    ) -> dict[Arc, Path]:
        """Apply Meek's rules to all but the `fixed` arcs.

        Returns each arc that they directed, with the columns that forced it: a chain that it must
        not turn into a cycle, which starts at its tail, or else one column.
        """
        forced: dict[Arc, Path] = {}
        left_alone = set(fixed)
        while True:
            found = len(forced)
            for a, b in self.undirected:
                if (a, b) in left_alone:
                    continue
                ways = {
                    arc: why
                    for arc in ((a, b), (b, a))
                    if (why := next(self._forcing(*arc, no_collider), None))
                    and not self.chain(arc[1], arc[0])
                }
                # Evidence for both directions settles neither.
                if len(ways) == 1:
                    self._point(*next(iter(ways)))
                    forced |= ways
            if len(forced) == found:
                return forced

    def _forcing(self, tail: str, head: str, no_collider: NoCollider) -> Iterator[Path]:
        def apart(a: str, b: str) -> bool:
            return not self.joined(a, b) and no_collider(a, tail, b)

        if chain := self.chain(tail, head):
            yield chain
        for parent in sorted(self.parents[tail]):
            if apart(parent, head):
                yield (parent,)
        for one, other in combinations(sorted(self.loose[tail] & self.parents[head]), 2):
            if apart(one, other):
                yield (one,)
        for near in sorted(self.neighbours(tail) & self.parents[head]):
            for far in sorted(self.loose[tail] & self.parents[near]):
                if far != head and apart(far, head):
                    yield (far,)

    def _point(self, tail: str, head: str) -> None:
        if self.joined(tail, head):
            self.remove(tail, head)
        self.children[tail].add(head)
        self.parents[head].add(tail)


def reach(steps: dict[str, set[str]], starts: Iterable[str], walls: Iterable[str] = ()) -> set[str]:
    """The starts, and all that can be reached from them without entering a wall."""
    closed = set(walls)
    found = set(starts)
    pending = list(found)
    while pending:
        fresh = steps[pending.pop()] - found - closed
        found |= fresh
        pending += fresh
    return found
