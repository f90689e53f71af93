"""The search for direct gaps: test every candidate, name the strongest, fold it in, and repeat."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.special import log_ndtr

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.methods.findings.cohort import columns_of
from fairdesk.engine.methods.findings.comparison import Candidate, Comparer, Context, Folded, z_of
from fairdesk.engine.methods.findings.contexts import Contexts
from fairdesk.engine.methods.findings.families import MATTERS, multiplier, negligible
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.binning import thresholds
from fairdesk.engine.stats.multiplicity import ALPHA, critical, log_p

FEWEST_ON_EACH_SIDE = 5
MOST_FINDINGS = 8
MOST_FOR_A_GROUP = 3
MOST_TRIES = 60
# The screen is rough, so it lets through candidates a little short of the bar.
SCREEN_MARGIN = 0.25
# A gap inside one already found is news only if it is this many times as large.
WORSE_STILL = 1.5
FINE_CUTS = tuple(np.linspace(0.02, 0.98, 49))


@dataclass(frozen=True)
class DirectGap:
    group: Group
    context: Context
    log_p: float

    @property
    def candidate(self) -> Candidate:
        return self.group, self.context


@dataclass(frozen=True, eq=False)
class Candidates:
    """How many direct gaps were tested."""

    # By the number of columns in the group, and of conditions in the context.
    counts: Ints
    groups: tuple[Group, ...]

    def factor(self, group: Group, conditions: int) -> float:
        return multiplier(len(group), self.counts[len(group), conditions], self.groups)


class DirectSearch:
    def __init__(self, comparer: Comparer, contexts: Contexts, inputs: Inputs) -> None:
        self._comparer = comparer
        self._cohort = cohort = comparer.cohort
        self._contexts = contexts
        self._inputs = inputs
        people = contexts.sums(cohort.weights[None])[0]
        self._sums: dict[Group, Floats] = {}
        testable: dict[Group, Mask] = {}
        for place, group in enumerate(sorted(cohort.groups, key=columns_of)):
            inputs.progress.step(0.2 + 0.5 * place / len(cohort.groups))
            comparison = comparer.overall(group)
            sums = contexts.sums(
                np.vstack([comparison.terms(), cohort.weights * comparison.members])
            )
            testable[group] = np.minimum(sums[-1], people - sums[-1]) >= FEWEST_ON_EACH_SIDE
            self._sums[group] = _rounded(sums[:-1])
        counts = np.zeros((4, 3), dtype=int)
        for group, tested in testable.items():
            counts[len(group)] += np.bincount(contexts.lengths[tested], minlength=3)
        self.candidates = Candidates(counts, cohort.groups)
        self._open = {g: testable[g] & self._passes(g, self._sums[g]) for g in cohort.groups}

    def run(self) -> list[DirectGap]:
        found: list[DirectGap] = []
        queue = self._ranked(())
        for _ in range(MOST_TRIES):
            if not queue or len(found) == MOST_FINDINGS:
                break
            group, place = queue.pop()
            self._open[group][place] = False
            folded = tuple(each.candidate for each in found)
            if gap := self._confirmed(group, self._contexts.all[place], folded):
                found.append(gap)
                queue = self._ranked((*folded, gap.candidate))
        if queue and found:
            self._inputs.notify(
                "The search for direct gaps stopped at the strongest ones. Weaker gaps may remain.",
                advice="Audit one part of the table at a time to see them.",
            )
        return self._merged(self._pruned(found))

    def _passes(self, group: Group, sums: Floats) -> Mask:
        bars = np.array([critical(self.candidates.factor(group, length)) for length in range(3)])
        return z_of(sums) >= bars[self._contexts.lengths] - SCREEN_MARGIN

    def _ranked(self, folded: Folded) -> list[tuple[Group, int]]:
        """The candidates that still stand out, the strongest last."""
        ranked = []
        for group, is_open in self._open.items():
            if not is_open.any() or sum(group == each for each, _ in folded) >= MOST_FOR_A_GROUP:
                continue
            sums = self._sums[group]
            if folded:
                terms = self._comparer.overall(group, folded).terms()
                sums = np.vstack([_rounded(self._contexts.sums(terms[:1])), sums[1:]])
            places = np.flatnonzero(is_open & self._passes(group, sums))
            factors = np.log([self.candidates.factor(group, length) for length in range(3)])
            scores = log_ndtr(-z_of(sums[:, places])) + factors[self._contexts.lengths[places]]
            ranked += [(s, group, int(p)) for s, p in zip(scores, places, strict=True)]
        return [(group, place) for _, group, place in sorted(ranked, reverse=True)]

    def _confirmed(self, group: Group, context: Context, folded: Folded) -> DirectGap | None:
        rows, z = self._cohort.mask(context), math.inf
        for allowed_for in dict.fromkeys([folded, ()]):
            comparison = self._comparer.within(group, rows, allowed_for)
            z = min(z, comparison.cautious_z() if comparison else 0.0)
            strength = log_p(z, self.candidates.factor(group, len(context)))
            if strength > math.log(ALPHA):
                return None
        # A gap in a part is a gap in the whole, so the wider claim keeps the narrower one's p.
        while wider := self._wider(group, context, folded):
            group, context = wider
        context = self._sharpened(group, context, folded)
        if not self._stands(group, context, ()):
            return None
        if any(self._repeats((group, context), earlier) for earlier in folded):
            return None
        return DirectGap(group, context, strength)

    def _z(self, group: Group, rows: Mask, folded: Folded = ()) -> float:
        comparison = self._comparer.within(group, rows, folded)
        return comparison.z() if comparison else 0.0

    def _stands(self, group: Group, context: Context, folded: Folded) -> bool:
        bar = min(MATTERS, critical(self.candidates.factor(group, len(context))))
        comparison = self._comparer.within(group, self._cohort.mask(context), folded)
        if comparison is None or comparison.z() < bar:
            return False
        return comparison.estimate().value >= negligible(self._cohort.y, self._cohort.weights)

    def _difference(self, group: Group, first: Mask, second: Mask, folded: Folded = ()) -> float:
        """The z for the group's gap being larger in the first rows than in the second."""
        one, other = (self._comparer.within(group, rows, folded) for rows in (first, second))
        if one is None or other is None:
            return 0.0
        a, b = one.estimate(), other.estimate()
        return (a.value - b.value) / max(math.hypot(a.error, b.error), 1e-12)

    def _wider(self, group: Group, context: Context, folded: Folded) -> Candidate | None:
        """The candidate without the condition or column that matters least, if one does not."""
        cohort, rows = self._cohort, self._cohort.mask(context)
        options: list[tuple[float, Candidate]] = []
        for condition in context:
            rest = tuple(each for each in context if each != condition)
            outside = cohort.mask(rest) & ~rows
            options.append((self._difference(group, rows, outside, folded), (group, rest)))
        for part in group if len(group) > 1 else ():
            others = tuple(each for each in group if each != part)
            if others in cohort.groups:
                sharing = rows & cohort.mask(group=others)
                options.append((self._z((part,), sharing, folded), (others, context)))
        z, wider = min(options, key=lambda option: option[0], default=(math.inf, None))
        if z < MATTERS:
            return wider
        if len(group) == 1:
            return None
        # Two separate gaps add up in their intersection, which then looks like one of its own.
        alone = {(part,): max(self._z((part,), rows, folded), 0) for part in group}
        if sum(z**2 for z in alone.values()) > self._z(group, rows, folded) ** 2:
            return max(alone, key=lambda single: alone[single]), context
        return None

    def _sharpened(self, group: Group, context: Context, folded: Folded) -> Context:
        """Move each threshold to where the gap stands out most."""
        cohort = self._cohort
        for place, condition in enumerate(context):
            if condition.op not in ("<=", ">"):
                continue
            column = cohort.ordinary[condition.column]
            before, after = context[:place], context[place + 1 :]
            terms = self._comparer.overall(group, folded).terms() * cohort.mask(before + after)
            by_value = np.array([np.bincount(column.codes, row, column.size) for row in terms])
            cuts = thresholds(column, cohort.weights, FINE_CUTS)
            options = [condition, *(replace(condition, value=cut) for cut in cuts)]
            best = max(options, key=lambda each: float(z_of(by_value @ column.accepts(each))))
            context = (*before, best, *after)
        return context

    def _repeats(self, candidate: Candidate, earlier: Candidate) -> bool:
        """Whether it is about much the same people as an earlier gap, and not clearly worse."""
        cohort = self._cohort
        new, old = (cohort.mask(context, group) for group, context in (candidate, earlier))
        if cohort.mean(new & old) < 0.8 * cohort.mean(new):
            return False
        return self._gap(candidate) < WORSE_STILL * self._gap(earlier)

    def _gap(self, candidate: Candidate) -> float:
        comparison = self._comparer.within(candidate[0], self._cohort.mask(candidate[1]))
        return comparison.estimate().value if comparison else 0.0

    def _pruned(self, found: list[DirectGap]) -> list[DirectGap]:
        """Without any early gap that the later ones account for."""
        for gap in found[:-1]:
            others = [each for each in found if each != gap]
            folded = tuple(each.candidate for each in others)
            if not self._stands(gap.group, gap.context, folded):
                found = others
        return found

    def _merged(self, found: list[DirectGap]) -> list[DirectGap]:
        """Like gaps for one group in several values of a column, as one."""
        for first, second in combinations(found, 2):
            context = _either(first.context, second.context)
            if first.group != second.group or context is None:
                continue
            rows = (self._cohort.mask(each.context) for each in (first, second))
            if abs(self._difference(first.group, next(rows), next(rows))) < MATTERS:
                both = DirectGap(first.group, context, min(first.log_p, second.log_p))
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
