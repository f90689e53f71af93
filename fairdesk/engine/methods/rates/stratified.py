"""Compares a group with the reference within strata: Mantel-Haenszel and Breslow-Day."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Ints, Mask, combine, examples, tally
from fairdesk.engine.conditions import Group, spell_number
from fairdesk.engine.methods.rates.selection import comparisons_in
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.binning import bins_of
from fairdesk.engine.stats.evidence import Grade, grade
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.multiplicity import ALPHA
from fairdesk.engine.stats.rates import compare_rates, rate_of
from fairdesk.engine.stats.stratified import stratified_test
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column

# A number with more values than this is cut into bands of about equal size.
MOST_EXACT_VALUES = 50
BANDS = 10
LISTED_STRATA = 60


@dataclass(frozen=True)
class Stratum:
    label: str
    own: tuple[int, int]
    reference: tuple[int, int]
    own_rate: Measure
    reference_rate: Measure
    # Its columns and their values.
    values: Group


@dataclass(frozen=True)
class Stratified:
    group: Group
    reference: Group
    columns: tuple[str, ...]
    # Whether only those who turned out to merit a good outcome are compared.
    among_merited: bool
    people: int
    # The group's people in strata that hold the reference too.
    compared: int
    raw_gap: Measure
    gap: Measure
    # The group's odds of a good outcome over the reference's.
    odds: Measure
    p: float | None
    breslow_day_p: float | None
    strata_count: int
    # The largest of the strata that hold both groups, in the columns' order.
    strata: tuple[Stratum, ...]
    evidence: Grade

    @property
    def varies(self) -> bool:
        """Whether the gap differs between the strata by more than chance."""
        return self.breslow_day_p is not None and self.breslow_day_p < ALPHA

    def to_json(self) -> dict[str, Any]:
        return {
            "group": dict(self.group),
            "reference": dict(self.reference),
            "by": self.columns,
            "among": "merited" if self.among_merited else "everyone",
            "n": self.people,
            "compared": self.compared,
            "raw_gap": self.raw_gap.to_json(),
            "gap": self.gap.to_json(),
            "odds_ratio": _inverse(self.odds).to_json(),
            "p": self.p,
            "evidence": self.evidence,
            "breslow_day_p": self.breslow_day_p,
            "strata_count": self.strata_count,
            "strata": [
                {
                    "label": each.label,
                    "n": each.own[1],
                    "favourable": each.own[0],
                    "rate": each.own_rate.value,
                    "reference_rate": each.reference_rate.value,
                    "reference_n": each.reference[1],
                    "reference_favourable": each.reference[0],
                }
                for each in self.strata
            ],
        }


def stratify(inputs: Inputs, names: tuple[str, ...]) -> Iterator[Stratified]:
    study = inputs.study
    columns = {name: _as_strata(study, name) for name in sorted(set(names))}
    populations = [(False, np.ones(len(study.counts), dtype=bool))]
    if study.merited is not None:
        populations.append((True, study.merited == 1))
    for grouping in study.groupings:
        used = [column for name, column in columns.items() if name != grouping.name]
        if not used:
            continue
        inputs.progress.check()
        strata = _Strata(study, used, comparisons_in(study, inputs.plan))
        codes, reference = grouping.column.codes, grouping.reference(inputs.plan)
        for among_merited, rows in populations:
            theirs = rows & (codes == reference)
            for code in grouping.compared(inputs.plan):
                inputs.progress.check()
                pair = grouping.group(code), grouping.group(reference)
                yield strata.compare(rows & (codes == code), theirs, among_merited, *pair)


class _Strata:
    def __init__(self, study: Study, columns: list[Column], comparisons: int) -> None:
        self._columns, self._comparisons = columns, comparisons
        self._sample, self._good = study.sample, study.outcome.favourable
        keys = ((column.codes, column.size) for column in columns)
        self._codes, self._count = combine(keys, len(study.counts))
        self._example = examples(self._codes, self._count)

    def compare(
        self, own: Mask, theirs: Mask, among_merited: bool, group: Group, reference: Group
    ) -> Stratified:
        ours, others = self._counts(own), self._counts(theirs)
        shared = (ours[1] > 0) & (others[1] > 0)
        both, rows = np.flatnonzero(shared), (own | theirs) & shared[self._codes]
        strata = (np.cumsum(shared) - 1)[self._codes[rows]]
        test = stratified_test(self._sample.take(rows), self._good[rows], theirs[rows], strata)
        sizes = (ours[1] + others[1])[both]
        largest = np.sort(both[np.argsort(-sizes, kind="stable")[:LISTED_STRATA]])
        return Stratified(
            group=group,
            reference=reference,
            columns=tuple(column.name for column in self._columns),
            among_merited=among_merited,
            people=int(ours[1].sum()),
            compared=int(ours[1, both].sum()),
            raw_gap=compare_rates(self._sample, self._good, theirs, own).difference,
            gap=test.gap,
            odds=_inverse(test.odds_ratio),
            p=test.p,
            breslow_day_p=test.breslow_day_p,
            strata_count=len(both),
            strata=tuple(self._stratum(each, (own, ours), (theirs, others)) for each in largest),
            evidence=grade(test.gap, self._comparisons),
        )

    def _counts(self, rows: Mask) -> Ints:
        """Good outcomes, then people, in each stratum."""
        codes, people = self._codes[rows], self._sample.counts[rows]
        return np.array([tally(codes, x, self._count) for x in (people * self._good[rows], people)])

    def _stratum(self, stratum: int, *sides: tuple[Mask, Ints]) -> Stratum:
        own, theirs = ((int(each[0, stratum]), int(each[1, stratum])) for _, each in sides)
        rates = [Measure.share(*own), Measure.share(*theirs)]
        if not self._sample.is_simple:
            inside = np.flatnonzero(self._codes == stratum)
            sample, good = self._sample.take(inside), self._good[inside]
            rates = [rate_of(sample, good, rows[inside]) for rows, _ in sides]
        row, several = self._example[stratum], len(self._columns) > 1
        values = tuple((c.name, c.text(c.codes[row]) or "blank") for c in self._columns)
        label = ", ".join(f"{column} " * several + text for column, text in values)
        return Stratum(label, own, theirs, rates[0], rates[1], values)


def _inverse(ratio: Measure) -> Measure:
    if ratio.value is None:
        return ratio
    interval = ratio.interval and (1 / ratio.interval[1], 1 / ratio.interval[0])
    return Measure(1 / ratio.value, interval, p=ratio.p)


def _as_strata(study: Study, name: str) -> Column:
    if name in study.protected:
        return study.grouping(name).column
    column = study.column(name)
    if not column.ordered or column.missing_code <= MOST_EXACT_VALUES:
        return column
    bands = bins_of(column, study.sample.weights, BANDS)
    starts = np.searchsorted(bands, np.arange(bands[-1] + 1))
    labels = tuple(
        " to ".join(dict.fromkeys(_bound(column, code) for code in pair))
        for pair in zip(starts[:-1], starts[1:] - 1, strict=True)
    )
    return Column(name, bands[column.codes], labels=labels)


def _bound(column: Column, code: int) -> str:
    number = float(column.numbers[code])
    return column.text(code) if column.kind == "date" else spell_number(round(number, 4))
