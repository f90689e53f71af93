"""Selection rates, impact ratios and the four-fifths rule."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from fairdesk.engine.arrays import combine, examples, tally
from fairdesk.engine.conditions import Group
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats import contingency
from fairdesk.engine.stats.measure import Measure, two_sided
from fairdesk.engine.study import Study

FOUR_FIFTHS = Fraction(4, 5)
# A group under this share of everyone never sets the highest rate.
SMALL_SHARE = Fraction(2, 100)


@dataclass(frozen=True)
class Contrast:
    """A group against the one with the highest rate."""

    z: float | None
    fisher_p: float | None
    # Allows for every pair of groups that could have been the one compared.
    corrected_p: float
    # The good outcomes that the group lacks at the two groups' pooled rate, and at the highest.
    shortfall: float
    shortfall_to_highest: float

    @property
    def p(self) -> float:
        if self.fisher_p is not None:
            return self.fisher_p
        return 1.0 if self.z is None else two_sided(self.z)


@dataclass(frozen=True)
class GroupRate:
    group: Group
    people: int
    favourable: int
    small: bool
    unknown: bool
    impact_ratio: Measure
    below_four_fifths: bool | None = None
    contrast: Contrast | None = None

    @property
    def counts(self) -> contingency.Counts:
        return self.favourable, self.people

    @property
    def rate(self) -> Measure:
        return Measure.share(*self.counts)


@dataclass(frozen=True)
class RateTable:
    """The groups of one protected column, or of an intersection of several."""

    columns: tuple[str, ...]
    groups: tuple[GroupRate, ...]
    highest: Group | None

    @property
    def unknown_people(self) -> int:
        return sum(each.people for each in self.groups if each.unknown)

    def of(self, group: Group | None) -> GroupRate | None:
        return next((each for each in self.groups if each.group == group), None)

    def to_json(self) -> list[dict[str, Any]]:
        return [_group_json(each, self.highest) for each in self.groups]


def rate_table(
    study: Study, columns: tuple[str, ...], progress: Progress, most: float = math.inf
) -> RateTable | None:
    """None where the columns make more than `most` groups."""
    groupings = [study.grouping(name) for name in columns]
    keys = ((each.column.codes, each.column.size) for each in groupings)
    codes, count = combine(keys, len(study.counts))
    if count > most:
        return None
    people = tally(codes, study.counts, count).tolist()
    favourable = tally(codes, study.counts * study.outcome.favourable, count).tolist()
    everyone = sum(people)
    groups = [
        GroupRate(
            group=tuple((each.name, each.labels[each.column.codes[row]]) for each in groupings),
            people=size,
            favourable=hits,
            small=size < SMALL_SHARE * everyone,
            unknown=any(each.column.codes[row] in each.unknown for each in groupings),
            impact_ratio=Measure.undefined("no group holds 2% of the people"),
        )
        for row, size, hits in zip(examples(codes, count), people, favourable, strict=True)
    ]
    return _with_ratios(columns, groups, progress)


def _with_ratios(
    columns: tuple[str, ...], groups: list[GroupRate], progress: Progress
) -> RateTable:
    eligible = [each for each in groups if not each.small and not each.unknown]
    if not eligible:
        return RateTable(columns, tuple(groups), None)
    highest = max(eligible, key=lambda each: (Fraction(*each.counts), each.people))
    pairs = math.comb(len(groups), 2) - math.comb(len(groups) - len(eligible), 2)
    compared = []
    for each in groups:
        progress.check()
        compared.append(_against(each, highest, pairs))
    return RateTable(columns, tuple(compared), highest.group)


def _against(own: GroupRate, highest: GroupRate, pairs: int) -> GroupRate:
    if own is not highest:
        own = replace(own, contrast=_contrast(own, highest, pairs))
    if not highest.favourable:
        return replace(own, impact_ratio=Measure.undefined("the highest rate is zero"))
    return replace(
        own,
        impact_ratio=contingency.ratio(own.counts, highest.counts)
        if own.contrast
        else Measure(1.0),
        # Exact fractions: in floating point, 0.08 / 0.10 falls below 0.8.
        below_four_fifths=Fraction(*own.counts) < FOUR_FIFTHS * Fraction(*highest.counts),
    )


def _contrast(own: GroupRate, highest: GroupRate, pairs: int) -> Contrast:
    pooled = Fraction(own.favourable + highest.favourable, own.people + highest.people)
    best = Fraction(*highest.counts)
    contrast = Contrast(
        z=contingency.pooled_z(own.counts, highest.counts),
        fisher_p=contingency.fisher_p(own.counts, highest.counts),
        corrected_p=1.0,
        shortfall=max(float(own.people * pooled - own.favourable), 0.0),
        shortfall_to_highest=max(float(own.people * best - own.favourable), 0.0),
    )
    return replace(contrast, corrected_p=min(contrast.p * pairs, 1.0))


def _group_json(each: GroupRate, highest: Group | None) -> dict[str, Any]:
    tests = ("z", "fisher_p", "corrected_p", "shortfall", "shortfall_to_highest")
    return {
        "group": dict(each.group),
        "n": each.people,
        "favourable": each.favourable,
        "rate": each.rate.value,
        "impact_ratio": each.impact_ratio.value,
        "below_four_fifths": each.below_four_fifths,
        "rate_interval": each.rate.interval,
        "impact_ratio_interval": each.impact_ratio.interval,
        "highest": highest and dict(highest),
        "under_two_percent": each.small,
        "unknown": each.unknown,
        **{name: getattr(each.contrast, name, None) for name in tests},
    }
