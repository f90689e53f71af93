"""The search for direct gaps: test every candidate, name the strongest, fold it in, and repeat."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.special import log_ndtr

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.methods.adjustment.cohort import Pair
from fairdesk.engine.methods.findings.comparison import z_of
from fairdesk.engine.methods.findings.contexts import Contexts
from fairdesk.engine.methods.findings.families import MATTERS, multiplier, negligible
from fairdesk.engine.methods.findings.nuisance import Comparer, Context, Folded
from fairdesk.engine.methods.findings.pairs import Pairs
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.binning import thresholds
from fairdesk.engine.stats.multiplicity import critical, log_p

FEWEST_ON_EACH_SIDE = 5
MOST_FINDINGS = 8
MOST_FOR_A_GROUP = 3
MOST_TRIES = 60
# The screen is rough, so it lets through candidates a little short of the bar.
SCREEN_MARGIN = 0.25
# A gap inside one already found is news only if it is this many times as large.
WORSE_STILL = 1.5
FINE_CUTS = tuple(np.linspace(0.02, 0.98, 49))


Candidate = tuple[Pair, Context]


@dataclass(frozen=True)
class DirectGap:
    pair: Pair
    context: Context
    log_p: float


@dataclass(frozen=True, eq=False)
class Candidates:
    """How many direct gaps were tested."""

    # By the number of columns in the group, and of conditions in the context.
    counts: Ints
    groups: tuple[Group, ...]

    def factor(self, group: Group, conditions: int) -> float:
        return multiplier(len(group), self.counts[len(group), conditions], self.groups)


class DirectSearch:
    def __init__(
        self, comparer: Comparer, pairs: Pairs, contexts: Contexts, inputs: Inputs
    ) -> None:
        self._comparer = comparer
        self._cohort = cohort = comparer.cohort
        self._pairs = pairs
        self._contexts = contexts
        self._inputs = inputs
        self._sums: dict[Pair, Floats] = {}
        testable: dict[Pair, Mask] = {}
        people: dict[Hashable, Floats] = {}
        for place, pair in enumerate(sorted(pairs.tested, key=lambda each: each.columns)):
            inputs.progress.step(0.2 + 0.5 * place / len(pairs.tested))
            if pair.mirror in self._sums:
                sums = self._sums[pair.mirror]
                self._sums[pair] = np.vstack([-sums[0], sums[1:]])
                testable[pair] = testable[pair.mirror]
                continue
            comparison = comparer.overall(pair)
            counts = comparison.sample.counts.astype(float)
            if pair.scope not in people:
                people[pair.scope] = contexts.sums(counts[None])[0]
            sums = contexts.sums(np.vstack([comparison.terms(), counts * comparison.members]))
            smaller = np.minimum(sums[-1], people[pair.scope] - sums[-1])
            testable[pair] = smaller >= FEWEST_ON_EACH_SIDE
            self._sums[pair] = _rounded(sums[:-1])
        tests = np.zeros((4, 3), dtype=int)
        for pair, tested in testable.items():
            tests[len(pair.group)] += np.bincount(contexts.lengths[tested], minlength=3)
        self.candidates = Candidates(tests, pairs.groups)
        self._open = {p: testable[p] & self._passes(p, self._sums[p]) for p in pairs.tested}
        self._is_clustered = cohort.sample.clusters is not None

    def run(self) -> list[DirectGap]:
        found: list[DirectGap] = []
        queue = self._ranked(found)
        for _ in range(MOST_TRIES):
            if not queue or len(found) == MOST_FINDINGS:
                break
            pair, place = queue.pop()
            self._open[pair][place] = False
            if gap := self._confirmed(pair, self._contexts.all[place], found):
                found.append(gap)
                queue = self._ranked(found)
        if queue and found:
            self._inputs.notify(
                "The search for direct gaps stopped at the strongest ones. Weaker gaps may remain.",
                advice="Audit one part of the table at a time to see them.",
            )
        return self._merged(self._pruned(found))

    def _folded(self, gaps: list[DirectGap]) -> Folded:
        return tuple((self._pairs.marked(each.pair), each.context) for each in gaps)

    def _factor(self, pair: Pair, conditions: int) -> float:
        return self.candidates.factor(pair.group, conditions)

    def _passes(self, pair: Pair, sums: Floats) -> Mask:
        bars = np.array([critical(self._factor(pair, length)) for length in range(3)])
        return z_of(sums) >= bars[self._contexts.lengths] - SCREEN_MARGIN

    def _ranked(self, found: list[DirectGap]) -> list[tuple[Pair, int]]:
        """The candidates that still stand out, the strongest last."""
        ranked, folded = [], self._folded(found)
        for pair, is_open in self._open.items():
            if not is_open.any() or sum(pair == each.pair for each in found) >= MOST_FOR_A_GROUP:
                continue
            sums = self._sums[pair]
            if folded:
                terms = self._comparer.overall(pair, folded).terms()
                sums = np.vstack([_rounded(self._contexts.sums(terms[:1])), sums[1:]])
            places = np.flatnonzero(is_open & self._passes(pair, sums))
            factors = np.log([self._factor(pair, length) for length in range(3)])
            scores = log_ndtr(-z_of(sums[:, places])) + factors[self._contexts.lengths[places]]
            if self._is_clustered:
                # The screen overrates one cluster's luck, which would use up every try.
                scores[places == 0] = -np.inf
            ranked += [(s, pair, int(p)) for s, p in zip(scores, places, strict=True)]
        return [(pair, place) for _, pair, place in sorted(ranked, reverse=True)]

    def _confirmed(self, pair: Pair, context: Context, found: list[DirectGap]) -> DirectGap | None:
        rows, z, folded = self._cohort.mask(context), math.inf, self._folded(found)
        factor = self._factor(pair, len(context))
        for allowed_for in dict.fromkeys([folded, ()]):
            comparison = self._comparer.within(pair, rows, allowed_for)
            if comparison is None or comparison.z() < critical(factor):
                return None
            z = min(z, comparison.cautious_z())
            if z < critical(factor):
                return None
        # A gap in a part is a gap in the whole, so the wider claim keeps the narrower one's p.
        while wider := self._wider(pair, context, folded):
            pair, context = wider
        gap = DirectGap(pair, self._sharpened(pair, context, folded), log_p(z, factor))
        if not self._stands(gap, ()) or any(self._repeats(gap, earlier) for earlier in found):
            return None
        return gap

    def _z(self, pair: Pair, rows: Mask, folded: Folded = ()) -> float:
        comparison = self._comparer.within(pair, rows, folded)
        return comparison.z() if comparison else 0.0

    def _stands(self, gap: DirectGap, folded: Folded) -> bool:
        bar = min(MATTERS, critical(self._factor(gap.pair, len(gap.context))))
        comparison = self._comparer.within(gap.pair, self._cohort.mask(gap.context), folded)
        if comparison is None or comparison.z() < bar:
            return False
        return comparison.estimate.value >= negligible(self._cohort.y, self._cohort.weights)

    def _difference(self, pair: Pair, first: Mask, second: Mask, folded: Folded = ()) -> float:
        """The z for the pair's gap being larger in the first rows than in the second."""
        one, other = (self._comparer.within(pair, rows, folded) for rows in (first, second))
        if one is None or other is None:
            return 0.0
        a, b = one.estimate, other.estimate
        return (a.value - b.value) / max(math.hypot(a.standard_error, b.standard_error), 1e-12)

    def _clearest(self, group: Group, rows: Mask, folded: Folded) -> tuple[float, Pair] | None:
        """The group's comparison that shows most on these rows, and its z."""
        return max(((self._z(p, rows, folded), p) for p in self._pairs.of(group)), default=None)

    def _wider(self, pair: Pair, context: Context, folded: Folded) -> Candidate | None:
        """The candidate without the condition or column that matters least, if one does not."""
        cohort, rows, group = self._cohort, self._cohort.mask(context), pair.group
        options: list[tuple[float, Candidate]] = []
        for condition in context:
            rest = tuple(each for each in context if each != condition)
            outside = cohort.mask(rest) & ~rows
            options.append((self._difference(pair, rows, outside, folded), (pair, rest)))
        for part in group if len(group) > 1 else ():
            others = tuple(each for each in group if each != part)
            if without := self._clearest(others, rows, folded):
                sharing = rows & cohort.mask(group=others)
                options.append((self._z(Pair((part,)), sharing, folded), (without[1], context)))
        z, wider = min(options, key=lambda option: option[0], default=(math.inf, None))
        if z < MATTERS:
            return wider
        if len(group) == 1:
            return None
        # Two separate gaps add up in their intersection, which then looks like one of its own.
        alone = {(part,): max(self._z(Pair((part,)), rows, folded), 0) for part in group}
        if sum(z**2 for z in alone.values()) > self._z(pair, rows, folded) ** 2:
            single = self._clearest(max(alone, key=lambda each: alone[each]), rows, folded)
            return single and (single[1], context)
        return None

    def _sharpened(self, pair: Pair, context: Context, folded: Folded) -> Context:
        """Move each threshold to where the gap stands out most."""
        cohort = self._cohort
        for place, condition in enumerate(context):
            if condition.op not in ("<=", ">"):
                continue
            column = cohort.ordinary[condition.column]
            before, after = context[:place], context[place + 1 :]
            terms = self._comparer.overall(pair, folded).terms() * cohort.mask(before + after)
            by_value = np.array([np.bincount(column.codes, row, column.size) for row in terms])
            cuts = thresholds(column, cohort.weights, FINE_CUTS)
            options = [condition, *(replace(condition, value=cut) for cut in cuts)]
            best = max(options, key=lambda each: float(z_of(by_value @ column.accepts(each))))
            context = (*before, best, *after)
        return context

    def _repeats(self, gap: DirectGap, earlier: DirectGap) -> bool:
        """Whether it is about much the same people as an earlier gap, and not clearly worse."""
        cohort = self._cohort
        if gap.pair.group == earlier.pair.group and gap.pair != earlier.pair:
            return False
        new, old = (cohort.mask(each.context, each.pair.group) for each in (gap, earlier))
        if cohort.mean(new & old) < 0.8 * cohort.mean(new):
            return False
        return self._size(gap) < WORSE_STILL * self._size(earlier)

    def _size(self, gap: DirectGap) -> float:
        comparison = self._comparer.within(gap.pair, self._cohort.mask(gap.context))
        return comparison.estimate.value if comparison else 0.0

    def _pruned(self, found: list[DirectGap]) -> list[DirectGap]:
        """Without any early gap that the later ones account for."""
        for gap in found[:-1]:
            others = [each for each in found if each != gap]
            if not self._stands(gap, self._folded(others)):
                found = others
        return found

    def _merged(self, found: list[DirectGap]) -> list[DirectGap]:
        """Like gaps for one pair in several values of a column, as one."""
        for first, second in combinations(found, 2):
            context = _either(first.context, second.context)
            if first.pair != second.pair or context is None:
                continue
            rows = (self._cohort.mask(each.context) for each in (first, second))
            if abs(self._difference(first.pair, next(rows), next(rows))) < MATTERS:
                both = DirectGap(first.pair, context, min(first.log_p, second.log_p))
                return self._merged([both, *(g for g in found if g not in (first, second))])
        return found


def _rounded(sums: Floats) -> Floats:
    """So that two descriptions of the same rows tie, and the first is taken."""
    return sums.astype(np.float32).astype(np.float64)


def _either(first: Context, second: Context) -> Context | None:
    """One context for both, where they differ only in the values that they name of one column."""
    own, other = set(first) - set(second), set(second) - set(first)
    if len(own) != 1 or len(other) != 1:
        return None
    a, b = own.pop(), other.pop()
    if a.column != b.column or not {a.op, b.op} <= {"==", "in"}:
        return None
    values = {v for c in (a, b) for v in (c.value if isinstance(c.value, tuple) else (c.value,))}
    either = Condition(a.column, "in", tuple(sorted(values, key=lambda v: (v is None, v))))
    return tuple(either if each == a else each for each in first)
