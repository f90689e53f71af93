"""The findings about the whole table that are not direct: proxy, explained and unresolved."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.adjustment.cohort import Pair
from fairdesk.engine.methods.findings.channels import Carried
from fairdesk.engine.methods.findings.decomposition import INTERACTIONS, Decomposer
from fairdesk.engine.methods.findings.direct import DirectGap
from fairdesk.engine.methods.findings.families import FAMILIES, multiplier, negligible
from fairdesk.engine.methods.findings.model import Channel, Kind, NearCopy
from fairdesk.engine.methods.findings.nuisance import Comparer
from fairdesk.engine.methods.findings.pairs import Pairs
from fairdesk.engine.methods.findings.redundant_groups import without_echoes
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.measure import Z_95, Measure
from fairdesk.engine.stats.multiplicity import ALPHA, critical, log_p

MOST_CHANNELS = 5
# A column that carries less than this share of the largest one's part is not worth naming.
SLIGHT = 0.1
# One-sided p = 0.005. A gap that clear, left after the justified columns, is not explained.
REMAINS = 2.576


@dataclass(frozen=True)
class IndirectGap:
    kind: Kind
    pair: Pair
    gap: Measure
    log_p: float
    channels: tuple[Channel, ...] = ()
    offset: bool = False


class IndirectSearch:
    """`tested` decides what is found, and `measured` how large it is."""

    def __init__(
        self,
        tested: Decomposer,
        measured: Decomposer,
        comparer: Comparer,
        pairs: Pairs,
        copies: Sequence[NearCopy],
        inputs: Inputs,
    ) -> None:
        self._tested = tested
        self._measured = measured
        self._comparer = comparer
        self._cohort = tested.cohort
        self._pairs = pairs
        self._copies = copies
        self._inputs = inputs
        self._negligible = negligible(self._cohort.y, self._cohort.weights)
        self._sizes = Counter(map(len, self._pairs.groups))
        # Groups whose raw gap comes from their overlap with another group.
        self.echoes: dict[Pair, Group] = {}

    def run(self, direct: Sequence[DirectGap]) -> list[IndirectGap]:
        proxies = self._proxies() if self._tested.questioned else []
        harmed = [*(gap.pair.group for gap in direct), *(gap.pair.group for gap in proxies)]
        throughout = {gap.pair for gap in direct if not gap.context} | {g.pair for g in proxies}
        return [*proxies, *self._raw_gaps(harmed, throughout)]

    def _factor(self, pair: Pair) -> float:
        return multiplier(len(pair.group), self._sizes[len(pair.group)], self._pairs.groups)

    def _copied_by(self, pair: Pair, names: Sequence[str]) -> list[str]:
        copies = {
            copy.column for copy in self._copies if copy.group[0] in (*pair.group, *pair.against)
        }
        return [name for name in names if name in copies]

    def _proxies(self) -> list[IndirectGap]:
        found = {}
        for pair in sorted(self._pairs.tested, key=lambda each: each.columns):
            self._inputs.progress.check()
            if gap := self._proxy(pair):
                found[pair] = gap
        if all(len(pair.group) == 1 for pair in found):
            return list(found.values())
        score = self._tested.beyond_merit(np.sum([*self._tested.proxies.scores.values()], axis=0))
        return [found[pair] for pair in without_echoes(self._cohort, list(found), score)]

    def _proxy(self, pair: Pair) -> IndirectGap | None:
        tested, names = self._tested, self._tested.questioned
        copies, factor = self._copied_by(pair, names), self._factor(pair)
        total, *each = tested.proxies.parts(tested.adjusted(pair), [names, *([n] for n in names)])
        parts = dict(zip(names, each, strict=True))
        strongest = max(part.z for part in each)
        # The columns together and the columns one by one share the family's chance.
        strength = min(log_p(total.z, 2 * factor), log_p(strongest, 2 * factor * len(names)))
        if strength > math.log(ALPHA) and not copies:
            return None
        gaps, sized = tested.gaps(pair), self._measured.split(pair)
        if gaps.unexplained is None or sized.unexplained is None:
            return None
        if gaps.direct is None or sized.proxy is None:
            # The columns name the group, so whatever gap there is goes with them.
            strength = log_p(gaps.unexplained.z, factor)
            gap = sized.unexplained
            reason = "it all but names the group"
            channels = tuple(Channel(name, Measure.undefined(reason)) for name in copies)
            found = channels and strength <= math.log(ALPHA)
            return IndirectGap("proxy", pair, gap, strength, channels) if found else None
        if strength > math.log(ALPHA):
            return None
        named = _named(parts)
        carried, least = gaps.unexplained - gaps.direct, self._negligible
        if carried.z >= Z_95 and carried.value >= least and (sized.proxy.value or 0) > 0:
            channels = self._proxy_channels(pair, [*dict.fromkeys([*named, *copies])])
            return IndirectGap("proxy", pair, sized.proxy, strength, channels)
        # Other columns make up for these. That excuses no column which the analyst has rejected.
        bar = critical(2 * factor * len(names))
        named = [n for n in named if n in self._inputs.plan.suspect and parts[n].z >= bar]
        if sum(parts[name].value for name in named) <= least:
            return None
        (part,) = self._measured.proxies.parts(self._measured.adjusted(pair), [named])
        gap = part.measure()
        return IndirectGap("proxy", pair, gap, strength, self._proxy_channels(pair, named), True)

    def _proxy_channels(self, pair: Pair, names: Sequence[str]) -> tuple[Channel, ...]:
        contrast = self._measured.adjusted(pair)
        return _channels(names, self._measured.proxies.parts(contrast, [[n] for n in names]))

    def _raw_gaps(self, harmed: Sequence[Group], throughout: set[Pair]) -> Iterator[IndirectGap]:
        strengths = {}
        for pair in self._pairs.tested:
            self._inputs.progress.check()
            raw, factor = self._comparer.unadjusted(pair), self._factor(pair)
            if raw.z() >= critical(factor) and (z := raw.cautious_z()) >= critical(factor):
                strengths[pair] = log_p(z, factor)
        for pair in without_echoes(self._cohort, list(strengths), self._cohort.y):
            if pair in throughout:
                continue
            sized = self._measured.split(pair)
            if source := self._echoed(pair, harmed):
                self.echoes[pair] = source
            elif (gap := sized.explained) and self._is_explained(pair):
                yield IndirectGap("explained", pair, gap, strengths[pair], self._merits(pair))
            elif not any(set(pair.group) & set(other) for other in harmed):
                yield IndirectGap("unresolved", pair, sized.raw, strengths[pair])

    def _echoed(self, pair: Pair, harmed: Sequence[Group]) -> Group | None:
        """A harmed group of another column whose overlap with this one accounts for its gap."""
        raw = self._tested.gaps(pair).raw
        for other in harmed:
            columns = [name for name, _ in other if name not in pair.columns]
            if columns and not set(pair.group) & set(other):
                left = self._tested.unadjusted(pair, columns).coefficient(-self._cohort.y)
                if left.z < critical(self._factor(pair)) and (raw - left).z >= REMAINS:
                    return other
        return None

    def _is_explained(self, pair: Pair) -> bool:
        tested, gaps = self._tested, self._tested.gaps(pair)
        left = gaps.unexplained
        if left is None or not tested.justified or self._copied_by(pair, tested.justified):
            return False
        everything = [*tested.justified, INTERACTIONS]
        (part,) = tested.merit_in_full.parts(tested.unadjusted(pair), [everything])
        remains = left.z >= REMAINS and left.value >= self._negligible
        return part.z >= REMAINS and not remains and left.value < gaps.raw.value / 2

    def _merits(self, pair: Pair) -> tuple[Channel, ...]:
        names = self._tested.justified
        tested, sized = (
            dict(zip(names, d.merits.parts(d.unadjusted(pair), [[n] for n in names]), strict=True))
            for d in (self._tested, self._measured)
        )
        named = _named(tested)
        return _channels(named, [sized[name] for name in named])


def _named(parts: dict[str, Carried]) -> list[str]:
    """The columns whose part is established or, where only their sum is, the largest."""
    ranked = sorted(parts, key=lambda name: -parts[name].value)
    clear = [name for name in ranked if parts[name].z >= critical(FAMILIES * len(parts))]
    if not clear:
        return ranked[:1]
    return [n for n in clear if parts[n].value >= SLIGHT * parts[clear[0]].value][:MOST_CHANNELS]


def _channels(names: Sequence[str], parts: Sequence[Carried]) -> tuple[Channel, ...]:
    ranked = sorted(zip(names, parts, strict=True), key=lambda pair: -pair[1].value)
    return tuple(Channel(name, part.measure()) for name, part in ranked)
