"""The beam search for one rule, from general to specific."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.methods.rules.model import Search
from fairdesk.engine.methods.rules.space import Bits, Complex, Space, Tallies, pack
from fairdesk.engine.stats.splits import likelihood_ratio_p

# Gives each refinement's quality from the beam's rules, their covers, and the refinements' people
# by class and in all.
Judge = Callable[[list[Complex], Bits, Floats, Floats], Floats]


@dataclass(frozen=True, eq=False)
class Level:
    """Every refinement of a beam by one selector. A candidate is a place in the flat arrays."""

    space: Space
    parents: list[Complex]
    parent_covers: Bits
    # People by class, and in all.
    counts: Floats
    covered: Floats
    # Minus infinity for a refinement that is not allowed.
    quality: Floats

    def rule(self, candidate: int) -> Complex:
        parent, selector = divmod(int(candidate), len(self.space.conditions))
        return (*self.parents[parent], selector)

    def covers(self, candidates: Ints) -> Bits:
        parents, selectors = np.divmod(candidates, len(self.space.conditions))
        return self.parent_covers[parents] & self.space.bits[selectors]

    def design_effects(self, candidates: Ints) -> Floats:
        """A rule takes the largest of its selectors'."""
        effects = self.space.design_effects
        of_parents = effects[np.array(self.parents, dtype=np.intp)].max(axis=1, initial=1)
        parents, selectors = np.divmod(candidates, len(effects))
        return np.maximum(of_parents[parents], effects[selectors])

    def fills(self, candidate: int, fewest: int) -> bool:
        """Whether it covers enough people, and not only enough weight."""
        if self.space.counts is None:
            return True
        cover = self.space.unpack(self.covers(np.array(candidate)))
        return bool(self.space.counts @ cover >= fewest)

    def significant(self, candidates: Ints, totals: Floats, significance: float) -> Mask:
        if significance >= 1:
            return np.ones(len(candidates), dtype=bool)
        return (
            likelihood_ratio_p(self.counts[:, candidates], totals, self.design_effects(candidates))
            <= significance
        )

    def ranked(self, batch: int, above: float = -np.inf) -> Iterator[Ints]:
        """The candidates better than `above`, best first, in batches so that few are sorted.

        A tie goes to the rule that covers more people, then to the better parent, then to the
        earlier selector.
        """
        left = np.flatnonzero(self.quality > above)
        while len(left):
            quality = self.quality[left]
            last = max(len(left) - batch, 0)
            leading = quality >= np.partition(quality, last)[last]
            best = left[leading]
            yield best[np.lexsort((-self.covered[best], -self.quality[best]))]
            left, batch = left[~leading], batch * 8


def levels(people: Tallies, judge: Judge, search: Search, fewest: int) -> Iterator[Level]:
    """The candidates of each length in turn, among the rows that still hold people."""
    space = people.space
    if not space.conditions:
        return
    beam: list[Complex] = [()]
    covers = pack(people.weights > 0)[None]
    seen: set[bytes] = set()
    while beam:
        space.progress.check()
        whole, counts = people.refined(beam, covers)
        covered = counts.sum(axis=0)
        barred = (covered < fewest) | (covered == whole.sum(axis=0)[:, None])
        barred |= space.superseding(np.array(beam, dtype=np.intp))
        quality = judge(beam, covers, counts, covered)
        np.putmask(quality, barred, -np.inf)
        flat_counts = counts.reshape(len(counts), -1)
        level = Level(space, beam, covers, flat_counts, covered.ravel(), quality.ravel())
        yield level
        if len(beam[0]) + 1 == search.max_length:
            return
        beam, covers = _best_distinct(level, search.beam, seen)


def _best_distinct(level: Level, width: int, seen: set[bytes]) -> tuple[list[Complex], Bits]:
    """Rules that cover the very same rows would only crowd others out of the beam."""

    def distinct() -> Iterator[int]:
        for batch in level.ranked(2 * width):
            for start in range(0, len(batch), width):
                candidates = batch[start : start + width]
                covers = map(np.ndarray.tobytes, level.covers(candidates))
                for candidate, cover in zip(candidates.tolist(), covers, strict=True):
                    if cover not in seen:
                        seen.add(cover)
                        yield candidate

    chosen = list(islice(distinct(), width))
    return [level.rule(each) for each in chosen], level.covers(np.array(chosen, dtype=np.intp))


def best_candidate(
    found: Iterable[Level], above: float, admits: Callable[[Level, Ints], Mask], fewest: int
) -> tuple[Level, int] | None:
    """The best admitted candidate that is better than `above`; on a tie, the shortest."""
    best = None
    for level in found:
        for batch in level.ranked(16, above):
            admitted = batch[admits(level, batch)].tolist()
            first = next((each for each in admitted if level.fills(each, fewest)), None)
            if first is not None:
                best, above = (level, first), level.quality[first]
                break
    return best


def without_idle_conditions(space: Space, rule: Complex, among: Bits) -> Complex:
    """Drop each condition that the later ones have made needless."""
    cover = space.cover(rule) & among
    for selector in rule[:-1]:
        shorter = tuple(each for each in rule if each != selector)
        if np.array_equal(space.cover(shorter) & among, cover):
            rule = shorter
    return rule
