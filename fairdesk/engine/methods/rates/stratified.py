"""Compares a group with the reference within strata: Mantel-Haenszel and Breslow-Day."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import chdtrc

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, examples, quantile, tally
from fairdesk.engine.conditions import Group, spell_number
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats import contingency
from fairdesk.engine.stats.measure import Z_95, Measure
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column

# A number with more values than this is cut into bands of about equal size.
MOST_EXACT_VALUES = 50
BANDS = 10
LISTED_STRATA = 60
# Breslow-Day is a large-sample test, and strata thinner than this on average make it cry wolf.
FEWEST_PER_STRATUM = 20


@dataclass(frozen=True)
class Stratum:
    label: str
    own: tuple[int, int]
    reference: tuple[int, int]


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
    # The reference's odds of a good outcome over the group's.
    odds_ratio: Measure
    p: float | None
    breslow_day_p: float | None
    strata_count: int
    # The largest of the strata that hold both groups, in the columns' order.
    strata: tuple[Stratum, ...]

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
            "odds_ratio": self.odds_ratio.to_json(),
            "p": self.p,
            "breslow_day_p": self.breslow_day_p,
            "strata_count": self.strata_count,
            "strata": [
                {
                    "label": each.label,
                    "n": each.own[1],
                    "favourable": each.own[0],
                    "reference_n": each.reference[1],
                    "reference_favourable": each.reference[0],
                }
                for each in self.strata
            ],
        }


@dataclass(frozen=True)
class Tables:
    """One 2 by 2 table a stratum: the reference's good and bad outcomes, then the group's."""

    a: Floats
    b: Floats
    c: Floats
    d: Floats

    @property
    def n(self) -> Floats:
        return self.a + self.b + self.c + self.d

    def odds_ratio(self) -> Measure:
        """Mantel and Haenszel's, with the interval of Robins, Breslow and Greenland."""
        r, s = self.a * self.d / self.n, self.b * self.c / self.n
        if not r.sum() or not s.sum():
            return Measure.undefined("an outcome never occurs on one side of the comparison")
        p = (self.a + self.d) / self.n
        variance = (
            (p * r).sum() / r.sum() ** 2
            + (p * s + (1 - p) * r).sum() / (r.sum() * s.sum())
            + ((1 - p) * s).sum() / s.sum() ** 2
        ) / 2
        value, reach = r.sum() / s.sum(), math.exp(Z_95 * math.sqrt(variance))
        return Measure.between(value, value / reach, value * reach)

    def gap(self) -> Measure:
        """The Mantel-Haenszel difference in rates, with Sato's variance for thin strata."""
        a, c, n, first, second = self.a, self.c, self.n, self.a + self.b, self.c + self.d
        weight = (first * second / n).sum()
        if not weight:
            return Measure.undefined("no stratum holds both groups")
        value = ((a * second - c * first) / n).sum() / weight
        p = (first**2 * c - second**2 * a + first * second * (second - first) / 2) / n**2
        q = (a * self.d + c * self.b) / (2 * n)
        # Sato's alone is too narrow for a small group, and would exclude zero where the test of
        # the same tables finds nothing.
        variance = max(value * p.sum() + q.sum(), self._null_variance())
        reach = (Z_95 * math.sqrt(variance) + 0.5) / weight
        return Measure.between(value, max(value - reach, -1), min(value + reach, 1))

    def mantel_haenszel_p(self) -> float | None:
        """With the continuity correction."""
        expected, variance = (self.a + self.b) * (self.a + self.c) / self.n, self._null_variance()
        excess = max(abs((self.a - expected).sum()) - 0.5, 0)
        return float(chdtrc(1, excess**2 / variance)) if variance > 0 else None

    def _null_variance(self) -> float:
        first, good, n = self.a + self.b, self.a + self.c, self.n
        return float((first * (n - first) * good * (n - good) / (n**2 * (n - 1))).sum())

    def breslow_day_p(self) -> float | None:
        """Whether the odds ratio differs between the strata in which both outcomes occur."""
        mixed = (self.a + self.c > 0) & (self.b + self.d > 0)
        a, first, good, n = (x[mixed] for x in (self.a, self.a + self.b, self.a + self.c, self.n))
        odds = self.odds_ratio().value
        thinner = np.minimum(first, n - first)
        if odds is None or len(a) < 2 or 2 * thinner.mean() < FEWEST_PER_STRATUM:
            return None
        linear = odds * (first + good) + n - first - good
        root = np.sqrt(linear**2 + 4 * (1 - odds) * odds * first * good)
        expected = 2 * odds * first * good / (linear + root)
        cells = (expected, first - expected, good - expected, n - first - good + expected)
        statistic = ((a - expected) ** 2 * sum(1 / cell for cell in cells)).sum()
        return float(chdtrc(len(a) - 1, statistic))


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
        strata = _Strata(study, used)
        inputs.progress.check()
        reference = grouping.reference(inputs.plan)
        for among_merited, rows in populations:
            theirs = strata.count(rows & (grouping.column.codes == reference))
            for code, label in enumerate(grouping.labels):
                inputs.progress.check()
                if code != reference and code not in grouping.unknown:
                    own = strata.count(rows & (grouping.column.codes == code))
                    pair = (
                        ((grouping.name, each),) for each in (label, grouping.labels[reference])
                    )
                    yield strata.compare(own, theirs, among_merited, *pair)


class _Strata:
    def __init__(self, study: Study, columns: list[Column]) -> None:
        self._columns = columns
        self._weights = study.counts
        self._hits = study.counts * study.outcome.favourable
        keys = ((column.codes, column.size) for column in columns)
        self._codes, self._count = combine(keys, len(study.counts))
        self._example = examples(self._codes, self._count)

    def count(self, rows: Mask) -> Ints:
        """Good outcomes, then people, in each stratum."""
        codes = self._codes[rows]
        return np.array([tally(codes, x[rows], self._count) for x in (self._hits, self._weights)])

    def compare(
        self, own: Ints, theirs: Ints, among_merited: bool, group: Group, reference: Group
    ) -> Stratified:
        both = np.flatnonzero((own[1] > 0) & (theirs[1] > 0))
        (a, first), (c, second) = theirs[:, both].astype(float), own[:, both].astype(float)
        tables = Tables(a, first - a, c, second - c)
        largest = np.sort(both[np.argsort(-tables.n, kind="stable")[:LISTED_STRATA]])
        return Stratified(
            group=group,
            reference=reference,
            columns=tuple(column.name for column in self._columns),
            among_merited=among_merited,
            people=int(own[1].sum()),
            compared=int(second.sum()),
            raw_gap=contingency.difference(_pair(theirs.sum(1)), _pair(own.sum(1))),
            gap=tables.gap(),
            odds_ratio=tables.odds_ratio(),
            p=tables.mantel_haenszel_p(),
            breslow_day_p=tables.breslow_day_p(),
            strata_count=len(both),
            strata=tuple(
                Stratum(self._label(each), _pair(own[:, each]), _pair(theirs[:, each]))
                for each in largest
            ),
        )

    def _label(self, stratum: int) -> str:
        row, several = self._example[stratum], len(self._columns) > 1
        return ", ".join(
            f"{column.name} " * several + (column.text(column.codes[row]) or "blank")
            for column in self._columns
        )


def _pair(counts: Ints) -> contingency.Counts:
    return int(counts[0]), int(counts[1])


def _as_strata(study: Study, name: str) -> Column:
    if name in study.protected:
        return study.grouping(name).column
    column = study.column(name)
    if not column.ordered or column.missing_code <= MOST_EXACT_VALUES:
        return column
    people = tally(column.codes, study.counts, column.size)[:-1]
    cuts = [quantile(column.numbers, people, band / BANDS) for band in range(1, BANDS)]
    _, starts, bands = np.unique(
        np.searchsorted(cuts, column.numbers), return_index=True, return_inverse=True
    )
    ends = np.append(starts[1:], len(bands)) - 1
    labels = tuple(
        " to ".join(dict.fromkeys(_bound(column, code) for code in pair))
        for pair in zip(starts, ends, strict=True)
    )
    return Column(name, np.append(bands, len(labels))[column.codes], labels=labels)


def _bound(column: Column, code: int) -> str:
    number = float(column.numbers[code])
    return column.text(code) if column.kind == "date" else spell_number(round(number, 4))
