"""Splits a group's raw gap by adjusting for nothing, for the justified columns, and for all."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.methods.adjustment.cohort import Pair
from fairdesk.engine.methods.adjustment.gaps import LEAST_OVERLAP, AdjustedGap, adjust
from fairdesk.engine.methods.findings.channels import Channels
from fairdesk.engine.methods.findings.nuisance import Comparer
from fairdesk.engine.methods.findings.pairs import Pairs
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.estimate import Estimate
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.regression import Contrast, LeastSquares

MOST_CONTROLLED_INTERSECTIONS = 30
# A wide column's share of a group is a feature for this many of the pairs.
MOST_SHARES = 20
# No column of a table has an empty name.
INTERACTIONS = ""


@dataclass(frozen=True)
class Gaps:
    """On the search's own rows. None where nobody is left to compare with."""

    raw: Estimate
    # Among people alike in the justified and the other protected columns.
    unexplained: Estimate | None
    direct: Estimate | None

    def __neg__(self) -> "Gaps":
        return Gaps(-self.raw, self.unexplained and -self.unexplained, self.direct and -self.direct)


@dataclass(frozen=True)
class Split:
    """The figures that are shown: raw = explained + unexplained = explained + proxy + direct."""

    raw: Measure
    explained: Measure | None
    unexplained: Measure | None
    proxy: Measure | None
    direct: Measure | None


class Decomposer:
    """Works on the decision as it is tested or, with `amounts`, in its own units."""

    def __init__(
        self,
        comparer: Comparer,
        pairs: Pairs,
        harmed: Sequence[Mask],
        inputs: Inputs,
        amounts: bool,
    ) -> None:
        features = comparer.features
        self.cohort = cohort = features.cohort
        self.justified = [name for name in cohort.ordinary if name in inputs.plan.justified]
        self.questioned = [name for name in cohort.ordinary if name not in self.justified]
        self._features = features
        self._comparer = comparer
        self._inputs = inputs
        self._amounts = amounts
        self._y = cohort.amounts if amounts else cohort.y
        self._shared = [p for p in pairs.tested if pairs.marked(p) == p.group][:MOST_SHARES]
        self._merit = features.linear_blocks(self.justified, self._shared)
        self._interactions = features.interactions(self.justified)
        intersections = [g for g in pairs.groups if len(g) > 1][:MOST_CONTROLLED_INTERSECTIONS]
        # Without these, a column that merely marks a mistreated group would seem to matter.
        self._who: list[Floats | Mask] = [
            *(features.blocks[name] for name in cohort.groupings),
            *(cohort.mask(group=group) for group in intersections),
            *harmed,
        ]
        self._held: tuple[Hashable, LeastSquares] | None = None
        self._gaps: dict[Pair, Gaps] = {}

    @cached_property
    def proxies(self) -> Channels:
        blocks = self._features.linear_blocks(self.questioned, self._shared)
        return self._channels(blocks, [*self._merit.values(), self._interactions])

    @cached_property
    def merits(self) -> Channels:
        """The justified columns one by one, which names them."""
        return self._channels(self._merit, [])

    @cached_property
    def merit_in_full(self) -> Channels:
        """With their thresholds and interactions, which tests them."""
        return self._channels({**self._merit, INTERACTIONS: self._interactions}, [])

    def unadjusted(self, pair: Pair, protected: Sequence[str] = ()) -> Contrast:
        """With nothing held equal but these protected columns."""
        return self._contrast(pair, self._fit(self._features.design(protected), pair))

    def adjusted(self, pair: Pair) -> Contrast:
        """With the justified and the other protected columns held equal."""
        if self._held is None or self._held[0] != pair.scope:
            others = [name for name in self.cohort.groupings if name not in pair.columns]
            design = self._features.design(others, [*self._merit.values(), self._interactions])
            self._held = pair.scope, self._fit(design, pair)
        return self._contrast(pair, self._held[1])

    def beyond_merit(self, score: Floats) -> Floats:
        """What the justified columns leave of a score."""
        design = self._features.design((), [*self._merit.values(), self._interactions])
        return LeastSquares(design, self.cohort.weights, self._inputs.progress).residuals(score)

    def gaps(self, pair: Pair) -> Gaps:
        if pair.mirror in self._gaps:
            return -self._gaps[pair.mirror]
        if pair not in self._gaps:
            self._gaps[pair] = self._measure(pair)
        return self._gaps[pair]

    def split(self, pair: Pair) -> Split:
        """A group against its reference has the answer's own figures, so that none can differ."""
        own = self.gaps(pair)
        raw = own.raw.measure()
        left, direct = (each.measure() if each else None for each in (own.unexplained, own.direct))
        if answer := self._answered(pair, self.justified):
            raw, left = answer
            if not self.questioned:
                direct = left
            elif self.cohort.numeric and direct:
                direct = (self._answered(pair, list(self.cohort.ordinary)) or (raw, direct))[1]
        explained = _difference(raw, left, own.raw, own.unexplained)
        proxy = _difference(left, direct, own.unexplained, own.direct)
        return Split(raw, explained, left, proxy, direct)

    def _answered(self, pair: Pair, names: list[str]) -> tuple[Measure, Measure | None] | None:
        inputs = self._inputs
        if not pair.against:
            return None
        gaps = adjust(inputs.study, inputs.plan, names, inputs.progress).gaps
        gap: AdjustedGap = gaps.get(pair) or gaps[pair.mirror]
        raw, left = (each if pair in gaps else each.scaled(-1) for each in (gap.raw, gap.adjusted))
        return raw, left if left.interval else None

    def _measure(self, pair: Pair) -> Gaps:
        plain, adjusted = self.unadjusted(pair), self.adjusted(pair)
        raw, least = plain.coefficient(-self._y), LEAST_OVERLAP * plain.information
        alone = len(pair.group) == len(self.cohort.groupings)
        if not self.cohort.ordinary and alone:
            return Gaps(raw, raw, raw)
        if adjusted.information < least:
            return Gaps(raw, None, None)
        alike = self._comparer.throughout(pair, self._amounts)
        direct = alike[0] if alike and alike[1] >= least else None
        if not self.questioned:
            return Gaps(raw, direct, direct)
        if not self.justified and alone:
            return Gaps(raw, raw, direct)
        return Gaps(raw, adjusted.coefficient(-self._y), direct)

    def _fit(self, design: Floats, pair: Pair) -> LeastSquares:
        return LeastSquares(design, self.cohort.sample_of(pair).weights, self._inputs.progress)

    def _contrast(self, pair: Pair, held: LeastSquares) -> Contrast:
        return Contrast(self.cohort.mask(group=pair.group), held, self.cohort.sample_of(pair))

    def _channels(self, blocks: dict[str, Floats], controls: list[Floats]) -> Channels:
        progress = self._inputs.progress
        return Channels(self._features, blocks, [*controls, *self._who], self._y, progress)


def _difference(
    first: Measure | None, second: Measure | None, one: Estimate | None, two: Estimate | None
) -> Measure | None:
    """Of two shown figures, with the error of the search's own estimates of them.

    However far those are from the shown ones counts as error too.
    """
    if not first or not second or first.value is None or second.value is None:
        return None
    value = first.value - second.value
    if first == second:
        return Measure.normal(0, 0)
    if one is None or two is None:
        return Measure.normal(value, math.hypot(*(m.standard_error or 0 for m in (first, second))))
    own = one - two
    error = math.hypot(own.standard_error, value - own.value)
    return Measure.student(value, error, own.degrees_of_freedom)
