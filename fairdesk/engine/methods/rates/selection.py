"""Selection rates: each group against its reference, and the four-fifths rule."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Ints, Mask, combine, examples, sums_by, tally
from fairdesk.engine.conditions import Group
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats import contingency
from fairdesk.engine.stats.evidence import Grade, grade, grade_of_p
from fairdesk.engine.stats.measure import Measure, two_sided
from fairdesk.engine.stats.multiplicity import bonferroni
from fairdesk.engine.stats.rates import RateComparison, compare_counts, compare_rates, rate_of
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study import Study

FOUR_FIFTHS = Fraction(4, 5)
# A group under this share of everyone never sets the highest rate.
SMALL_SHARE = Fraction(2, 100)
# Exact intervals are slow, so a larger table of combined groups gets only the four-fifths test.
MOST_AGAINST_REFERENCE = 40
# Sampling weights are rounded, so a ratio of exactly four-fifths can be out by this much.
_ROUNDING = 1e-8


@dataclass(frozen=True)
class ReferenceGap:
    # Positive where the group is worse off.
    gap: Measure
    # The group's rate over the reference's: of good outcomes, and of bad ones.
    ratio: Measure
    bad_ratio: Measure
    evidence: Grade


@dataclass(frozen=True)
class Contrast:
    """A group against the one with the highest rate."""

    z: float | None
    # None under clusters or weights, where Fisher's test cannot be used.
    fisher_p: float | None
    # From the same test as a gap to the reference.
    p: float | None
    # These two allow for every pair of groups that could have been the one compared.
    corrected_p: float | None
    evidence: Grade
    # The good outcomes that the group lacks at the two groups' pooled rate, and at the highest.
    shortfall: float
    shortfall_to_highest: float


@dataclass(frozen=True)
class GroupRate:
    group: Group
    people: int
    favourable: int
    rate: Measure
    small: bool
    unknown: bool
    impact_ratio: Measure
    below_four_fifths: bool | None = None
    contrast: Contrast | None = None
    versus: ReferenceGap | None = None

    @property
    def counts(self) -> contingency.Counts:
        return self.favourable, self.people


@dataclass(frozen=True)
class RateTable:
    """The groups of one protected column, or of an intersection of several."""

    columns: tuple[str, ...]
    groups: tuple[GroupRate, ...]
    highest: Group | None
    reference: Group | None

    @property
    def unknown_people(self) -> int:
        return sum(each.people for each in self.groups if each.unknown)

    def of(self, group: Group | None) -> GroupRate | None:
        return next((each for each in self.groups if each.group == group), None)

    def to_json(self) -> list[dict[str, Any]]:
        return [_group_json(each, self) for each in self.groups]


def comparisons_in(study: Study, plan: Plan) -> int:
    """How many groups are set against a reference, which strong evidence allows for."""
    return sum(len(each.compared(plan)) for each in study.groupings)


def rate_table(
    study: Study,
    columns: tuple[str, ...],
    progress: Progress,
    most: float = math.inf,
    plan: Plan | None = None,
) -> RateTable | None:
    """None where the columns make more than `most` groups. The plan names the references."""
    groupings = [study.grouping(name) for name in columns]
    keys = ((each.column.codes, each.column.size) for each in groupings)
    codes, count = combine(keys, len(study.counts))
    if count > most:
        return None
    rates = _Rates(study.sample, study.outcome.favourable, codes, count)
    groups = []
    for code, row in enumerate(examples(codes, count)):
        progress.check()
        unknown = any(each.column.codes[row] in each.unknown for each in groupings)
        why_not = "the group is not known" if unknown else "no group holds 2% of the people"
        groups.append(
            GroupRate(
                tuple((each.name, each.labels[each.column.codes[row]]) for each in groupings),
                rates.people[code],
                rates.hits[code],
                rates.rate(code),
                small=rates.weights[code] < SMALL_SHARE * rates.total_weight,
                unknown=unknown,
                impact_ratio=Measure.undefined(why_not),
            )
        )
    known = [code for code in range(count) if not groups[code].unknown]
    reference = None
    if plan and (len(columns) == 1 or count <= MOST_AGAINST_REFERENCE):
        wanted = sum((each.group(each.reference(plan)) for each in groupings), ())
        reference = next((code for code in known if groups[code].group == wanted), None)
    if plan and reference is not None:
        comparisons = comparisons_in(study, plan) + (len(known) - 1) * (len(columns) > 1)
        for code in (code for code in known if code != reference):
            progress.check()
            groups[code] = replace(groups[code], versus=rates.versus(code, reference, comparisons))
    eligible = [code for code in known if not groups[code].small]
    highest = max(eligible, key=lambda code: (rates.exact(code), rates.people[code]), default=None)
    if highest is not None:
        pairs = math.comb(len(known), 2) - math.comb(len(known) - len(eligible), 2)
        for code in known:
            progress.check()
            groups[code] = _against(groups[code], rates, code, highest, pairs)
            # One question has one figure and one grade.
            own = groups[code]
            if highest == reference and own.versus and own.contrast:
                contrast = replace(own.contrast, evidence=own.versus.evidence)
                ratio = own.versus.ratio if own.versus.ratio.interval else own.impact_ratio
                ratio = replace(ratio, value=own.impact_ratio.value)
                groups[code] = replace(own, impact_ratio=ratio, contrast=contrast)
    top, base = (None if code is None else groups[code].group for code in (highest, reference))
    return RateTable(columns, tuple(groups), top, base)


class _Rates:
    """The groups of one table. In a simple sample their counts say everything."""

    def __init__(self, sample: Sample, good: Mask, codes: Ints, count: int) -> None:
        self.sample, self._good, self._codes = sample, good, codes
        self.people: list[int] = tally(codes, sample.counts, count).tolist()
        self.hits: list[int] = tally(codes, sample.counts * good, count).tolist()
        # Exact fractions: in floating point, 0.08 / 0.10 falls below 0.8.
        self.weights, self._weighted_hits = (
            list(map(Fraction, sums_by(codes, each, count).tolist()))
            for each in (sample.weights, sample.weights * good)
        )
        self.total_weight = sum(self.weights)
        self._rows: Sequence[Ints] = ()
        if not sample.is_simple:
            ends = np.cumsum(np.bincount(codes, minlength=count))
            self._rows = np.split(np.argsort(codes, kind="stable"), ends[:-1])

    def counts(self, code: int, good: bool = True) -> contingency.Counts:
        hits, people = self.hits[code], self.people[code]
        return hits if good else people - hits, people

    def exact(self, *codes: int) -> Fraction:
        hits, weights = (sum(x[c] for c in codes) for x in (self._weighted_hits, self.weights))
        return Fraction(hits, weights)

    def rate(self, code: int) -> Measure:
        if self.sample.is_simple:
            return Measure.share(*self.counts(code))
        rows = self._rows[code]
        return rate_of(self.sample.take(rows), self._good[rows], np.ones(len(rows), dtype=bool))

    def compare(self, first: int, second: int, good: bool = True) -> RateComparison:
        if self.sample.is_simple:
            return compare_counts(self.counts(first, good), self.counts(second, good))
        rows = np.concatenate([self._rows[first], self._rows[second]])
        own = self._codes[rows] == first
        return compare_rates(self.sample.take(rows), self._good[rows] == good, own, ~own)

    def versus(self, code: int, reference: int, comparisons: int) -> ReferenceGap:
        good, bad = (self.compare(code, reference, side) for side in (True, False))
        if good.difference.value is None:
            # Too few for a test, but the rates are still what they are.
            own, theirs = self.exact(code), self.exact(reference)
            ratios = (a / b if b else None for a, b in ((own, theirs), (1 - own, 1 - theirs)))
            ratio, bad_ratio = (good.ratio if x is None else Measure(float(x)) for x in ratios)
            return ReferenceGap(Measure(float(theirs - own)), ratio, bad_ratio, "cannot tell")
        gap = good.difference.scaled(-1)
        return ReferenceGap(gap, good.ratio, bad.ratio, grade(gap, comparisons))


def _against(own: GroupRate, rates: _Rates, code: int, highest: int, pairs: int) -> GroupRate:
    rate, best, interval = rates.exact(code), rates.exact(highest), None
    if code != highest:
        counts, fisher_p = (own.counts, rates.counts(highest)), None
        if rates.sample.is_simple:
            z, fisher_p = contingency.pooled_z(*counts), contingency.fisher_p(*counts)
            if contingency.is_small(*counts):
                p: float | None = contingency.central_fisher_p(*counts)
            else:
                p = compare_counts(*counts).difference.p
            usual = fisher_p if fisher_p is not None else two_sided(z or 0)
            interval = contingency.ratio(*counts).interval if best else None
        else:
            test = rates.compare(code, highest)
            gap, error = test.difference.value, test.difference.standard_error
            z = gap / error if gap is not None and error else None
            p, interval = test.difference.p, test.ratio.interval
            usual = 1.0 if p is None else p
        contrast = Contrast(
            z,
            fisher_p,
            p,
            None if p is None else bonferroni(usual, pairs),
            grade_of_p(p, pairs),
            shortfall=max(float(own.people * (rates.exact(code, highest) - rate)), 0.0),
            shortfall_to_highest=max(float(own.people * (best - rate)), 0.0),
        )
        own = replace(own, contrast=contrast)
    if not best:
        return replace(own, impact_ratio=Measure.undefined("the highest rate is zero"))
    mark = FOUR_FIFTHS if rates.sample.survey is None else FOUR_FIFTHS - _ROUNDING
    ratio = Measure(float(rate / best), interval)
    return replace(own, impact_ratio=ratio, below_four_fifths=rate / best < mark)


def _group_json(each: GroupRate, table: RateTable) -> dict[str, Any]:
    tests = ("z", "fisher_p", "corrected_p", "shortfall", "shortfall_to_highest")
    versus = each.versus
    return {
        "group": dict(each.group),
        "n": each.people,
        "favourable": each.favourable,
        "rate": each.rate.value,
        "impact_ratio": each.impact_ratio.value,
        "below_four_fifths": each.below_four_fifths,
        "rate_interval": each.rate.interval,
        "impact_ratio_interval": each.impact_ratio.interval,
        "highest": table.highest and dict(table.highest),
        "under_two_percent": each.small,
        "unknown": each.unknown,
        **{name: getattr(each.contrast, name, None) for name in tests},
        "reference": table.reference and dict(table.reference),
        "gap": versus and versus.gap.to_json(),
        "ratio": versus and versus.ratio.to_json(),
        "bad_ratio": versus and versus.bad_ratio.to_json(),
        "evidence": versus and versus.evidence,
    }
