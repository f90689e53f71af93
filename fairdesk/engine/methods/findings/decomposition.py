"""Splits a group's raw gap by adjusting for nothing, for the justified columns, and for all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.findings.channels import Channels, Contrast, linear_blocks
from fairdesk.engine.methods.findings.cohort import columns_of
from fairdesk.engine.methods.findings.comparison import Comparer, Estimate
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.regression import LeastSquares

# With less than this share of the comparisons left after adjusting, a gap cannot be measured.
LEAST_OVERLAP = 0.03
MOST_CONTROLLED_INTERSECTIONS = 30
# No column of a table has an empty name.
INTERACTIONS = ""


@dataclass(frozen=True)
class Gaps:
    """None where nobody is left to compare with."""

    raw: Estimate
    # Among people alike in the justified and the other protected columns.
    unjustified: Estimate | None
    direct: Estimate | None


class Decomposer:
    """Works on the decision as it is tested or, with `amounts`, in its own units."""

    def __init__(
        self,
        comparer: Comparer,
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
        self._progress = inputs.progress
        self._amounts = amounts
        self._y = cohort.amounts if amounts else cohort.y
        self._merit = linear_blocks(features, self.justified)
        self._interactions = features.interactions(self.justified)
        intersections = [g for g in cohort.groups if len(g) > 1][:MOST_CONTROLLED_INTERSECTIONS]
        # Without these, a column that merely marks a mistreated group would seem to matter.
        self._who: list[Floats | Mask] = [
            *(features.blocks[name] for name in cohort.groupings),
            *(cohort.mask(group=group) for group in intersections),
            *harmed,
        ]
        self._held: tuple[tuple[str, ...], LeastSquares] | None = None
        self._gaps: dict[Group, Gaps] = {}

    @cached_property
    def proxies(self) -> Channels:
        blocks = linear_blocks(self._features, self.questioned)
        return self._channels(blocks, [*self._merit.values(), self._interactions])

    @cached_property
    def merits(self) -> Channels:
        """The justified columns one by one, which names them."""
        return self._channels(self._merit, [])

    @cached_property
    def merit_in_full(self) -> Channels:
        """With their thresholds and interactions, which tests them."""
        return self._channels({**self._merit, INTERACTIONS: self._interactions}, [])

    def unadjusted(self, group: Group, protected: Sequence[str] = ()) -> Contrast:
        """With nothing held equal but these protected columns."""
        return self._contrast(group, self._fit(self._features.design(protected)))

    def adjusted(self, group: Group) -> Contrast:
        """With the justified and the other protected columns held equal."""
        own = columns_of(group)
        if self._held is None or self._held[0] != own:
            others = [name for name in self.cohort.groupings if name not in own]
            design = self._features.design(others, [*self._merit.values(), self._interactions])
            self._held = own, self._fit(design)
        return self._contrast(group, self._held[1])

    def beyond_merit(self, score: Floats) -> Floats:
        """What the justified columns leave of a score."""
        design = self._features.design((), [*self._merit.values(), self._interactions])
        return self._fit(design).residuals(score)

    def gaps(self, group: Group) -> Gaps:
        if group not in self._gaps:
            self._gaps[group] = self._measure(group)
        return self._gaps[group]

    def _measure(self, group: Group) -> Gaps:
        plain, adjusted = self.unadjusted(group), self.adjusted(group)
        raw, least = plain.gap(self._y), LEAST_OVERLAP * plain.information
        if not self.cohort.ordinary and len(group) == len(self.cohort.groupings):
            return Gaps(raw, raw, raw)
        if adjusted.information < least:
            return Gaps(raw, None, None)
        alike = self._comparer.throughout(group, self._amounts)
        direct = alike[0] if alike and alike[1] >= least else None
        if not self.questioned:
            return Gaps(raw, direct, direct)
        if not self.justified and len(group) == len(self.cohort.groupings):
            return Gaps(raw, raw, direct)
        return Gaps(raw, adjusted.gap(self._y), direct)

    def _fit(self, design: Floats) -> LeastSquares:
        return LeastSquares(design, self.cohort.weights, self._progress)

    def _contrast(self, group: Group, held: LeastSquares) -> Contrast:
        return Contrast(self.cohort.mask(group=group), held, self.cohort.weights)

    def _channels(self, blocks: dict[str, Floats], controls: list[Floats]) -> Channels:
        return Channels(self._features, blocks, [*controls, *self._who], self._y, self._progress)
