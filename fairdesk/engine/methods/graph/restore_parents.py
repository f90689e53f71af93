"""Restores causes of the decision that PC dropped.

PC drops a column as soon as any set of others leaves it too little to show, even if those others
are then dropped as well. So redundant causes can all vanish, and leave their effect to be read as
direct discrimination. A true graph has the local Markov property: given its parents, the decision
is linked to no earlier column. This checks that, with a test that reads numbers in full.
"""

import math
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from fairdesk.engine.arrays import Floats, Ints, combine, examples, sums_by
from fairdesk.engine.methods.graph.bins import binned
from fairdesk.engine.methods.graph.knowledge import Knowledge
from fairdesk.engine.methods.graph.model import Evidence
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.contingency import chi_square_p
from fairdesk.engine.stats.descriptive import mid_ranks
from fairdesk.engine.stats.multiplicity import bonferroni
from fairdesk.engine.stats.regression import NormalEquations
from fairdesk.engine.stats.resampling import generator, subsample
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.stats.terms import hinges
from fairdesk.engine.study import Study

MOST_KNOTS = 8
PEOPLE_PER_KNOT = 40
# How many columns are tried as the reason for a protected column's link with the decision.
MOST_RIVALS = 5
# A column that explains less of the decision's remaining variance is not worth the people whom
# matching on it would leave with nobody alike, unless it accounts for a protected column's link.
LEAST_EXPLAINED = 0.0025
# A gap's 95% interval leaves out zero from this p on.
_GAP_DECLARED = 0.05
# How many times a rival must raise that p: one that may only stand in for the protected column,
# and one that has a link of its own beside it.
_FADED = 10
_WEAKENED = 2
_PEOPLE_A_STRATUM = 10
_ROUNDING = 1e-9


class _Link(NamedTuple):
    p: float = 1.0
    # The degrees of freedom less the statistic, which still ranks links once p has underflowed.
    weakness: float = math.inf


@dataclass(frozen=True, eq=False)
class _Reading:
    """A column's bins and, for a number, each row's rank from 0 to 1."""

    bins: Ints
    size: int
    ranks: Floats | None
    # Whether a bin holds several numbers.
    coarse: bool
    # A category's own codes, where its rarer values share a bin.
    values: Ints | None

    @property
    def key(self) -> tuple[Ints, int]:
        """What people must share to be alike in it."""
        return (
            (self.bins, self.size)
            if self.values is None
            else (self.values, int(self.values.max()) + 1)
        )

    def terms(self, rows: Ints) -> Floats:
        """One line for each term; a number's rank comes first."""
        dummies = (self.bins[rows] == np.arange(1, self.size)[:, None]).astype(float)
        return dummies if self.ranks is None else np.vstack([self.ranks[rows], dummies])


@dataclass(frozen=True, eq=False)
class MarkovCheck:
    decision: str
    protected: tuple[str, ...]
    columns: dict[str, _Reading]
    # Whether the decision was favourable, or a numeric decision's rank.
    y: Floats
    sample: Sample

    @staticmethod
    def of(study: Study, most_rows: int, progress: Progress) -> "MarkovCheck":
        progress.check()
        sample = study.sample
        if len(sample) > most_rows:
            sample = subsample(sample, most_rows, generator("second look"))
        rows = np.flatnonzero(sample.counts)
        sample, outcome = sample.take(rows), study.outcome
        weights = sample.weights
        columns = {}
        for column in study.columns:
            progress.check()
            bins = binned(study, column.name)
            is_number = column.ordered and column.name not in study.protected
            ranks = _ranks(column.codes[rows], weights) if is_number else None
            merged = column.missing_code > bins.missing_code and column.name not in study.protected
            values = column.codes[rows] if merged and not is_number else None
            columns[column.name] = _Reading(
                bins.codes[rows], bins.missing_code, ranks, merged and is_number, values
            )
        y = _ranks(outcome.column.codes[rows], weights) if outcome.numeric else outcome.y[rows]
        return MarkovCheck(outcome.name, study.protected, columns, y.astype(float), sample)

    def restore(
        self, evidence: Sequence[Evidence], knowledge: Knowledge, alpha: float, progress: Progress
    ) -> tuple[Evidence, ...]:
        """The evidence, with the decision joined again to the columns that it still depends on."""
        place = knowledge.tier[self.decision]
        if len(knowledge.tiers[place]) > 1:
            return tuple(evidence)
        found = {each.pair: each for each in evidence}
        pairs = {
            name: (min(name, self.decision), max(name, self.decision))
            for name in self.columns
            if knowledge.tier[name] < place
        }
        parents = {name for name, pair in pairs.items() if not found[pair].separated}
        while others := sorted(pairs.keys() - parents):
            missed = next(self._missed(parents, others, alpha, progress), None)
            if missed is None:
                break
            name, given, p = missed
            found[pairs[name]] = replace(
                found[pairs[name]], given=tuple(sorted(given)), p=p, separated=False, restored=True
            )
            parents.add(name)
        return tuple(found.values())

    def _missed(
        self, parents: Set[str], others: Sequence[str], alpha: float, progress: Progress
    ) -> Iterator[tuple[str, Set[str], float]]:
        """Columns to add, the best first, each with what its test held fixed and its p."""
        level, alike = alpha / len(others), _ScoreTests(self, parents, progress)
        for link, name in alike.linked(others, level):
            if -link.weakness >= LEAST_EXPLAINED * alike.units:
                yield name, parents, link.p
        ordinary = [name for name in others if name not in self.protected]
        for cause in sorted(self.protected) if ordinary else ():
            yield from self._rivals(cause, parents, ordinary, alpha, progress)

    def _rivals(
        self, cause: str, parents: Set[str], others: Sequence[str], alpha: float, progress: Progress
    ) -> Iterator[tuple[str, Set[str], float]]:
        """Columns that account for a protected column's link with the decision.

        Where either could account for the other, to keep only the protected one would accuse on a
        toss-up. So weaker evidence will do here.
        """

        def alike(given: Set[str]) -> _ScoreTests:
            return _ScoreTests(self, given, progress, may_loosen=True)

        rest = parents - {cause}
        without = alike(rest)
        if (own := without.test(cause).p) > _GAP_DECLARED:
            return
        for link, name in without.linked(others, alpha / len(others))[:MOST_RIVALS]:
            if alike(rest | {name}).test(cause).p > max(alpha, _FADED * own):
                yield name, rest, link.p
        beside = alike(parents | {cause}).linked(others, _GAP_DECLARED)[:MOST_RIVALS]
        together = rest | {name for _, name in beside}
        if beside and alike(together).test(cause).p > max(alpha, _WEAKENED * own):
            yield beside[0][1], parents | {cause}, beside[0][0].p


class _ScoreTests:
    """Score tests among people who share the bins of some columns.

    Within those strata, a piecewise-linear trend in each binned number is taken out of both sides.
    With `may_loosen`, the trend alone holds numbers fixed where their bins leave few people alike.
    """

    def __init__(
        self, markov: MarkovCheck, given: Set[str], progress: Progress, may_loosen: bool = False
    ) -> None:
        self._columns, self._progress = markov.columns, progress
        self._links: dict[str, _Link] = {}
        held = [markov.columns[name] for name in sorted(given)]
        strata, count = combine((each.key for each in held), len(markov.y))
        if may_loosen and count * _PEOPLE_A_STRATUM > markov.sample.size:
            strata, count = combine((each.key for each in held if not each.coarse), len(markov.y))
        people = sums_by(strata, markov.sample.counts, count)
        self._rows = np.flatnonzero((people[strata] > 1) & (markov.sample.counts > 0))
        self._sample = sample = markov.sample.take(self._rows)
        self._strata, self._weights = strata[self._rows], sample.weights
        places = (self._strata, np.arange(len(self._rows)))
        shares = self._weights / sums_by(self._strata, self._weights, count)[self._strata]
        self._means = sparse.csr_array((shares, places), (count, len(self._rows)))
        freedom = float(sample.size - (people > 1).sum())
        self.units = freedom * sample.units / max(sample.size, 1)
        numbers = [
            each.ranks[self._rows] for each in held if each.coarse and each.ranks is not None
        ]
        knots = int(np.clip(freedom // (PEOPLE_PER_KNOT * max(len(numbers), 1)), 1, MOST_KNOTS))
        bends = [bend for ranks in numbers for bend in hinges(ranks, knots)]
        self._trend = self._centred(np.reshape(bends, (len(bends), len(self._rows))))
        self._inverse = _inverse((self._trend * self._weights) @ self._trend.T)[0]
        [self._y] = self._residuals(markov.y[None, self._rows])
        # Each stratum's mean and each term of the trend uses up one person.
        left = (freedom - len(bends)) / max(freedom, 1)
        self._testable = left >= 0.5
        squares = self._y**2 / (1 - 1 / people[self._strata]) / max(left, 0.5)
        self._noises = (squares, (self._means @ squares)[self._strata])

    def linked(self, names: Sequence[str], level: float) -> list[tuple[_Link, str]]:
        """Those with p at most `level`, the strongest first."""
        return sorted((link, name) for name in names if (link := self.test(name)).p <= level)

    def test(self, name: str) -> _Link:
        if name not in self._links:
            self._links[name] = self._link(self._columns[name]) if self._testable else _Link()
        return self._links[name]

    def _link(self, column: _Reading) -> _Link:
        """A number is tried as a trend too, and a category with all of its values."""
        terms = self._residuals(column.terms(self._rows))
        links = [self._score(terms)]
        if column.ranks is not None:
            links.append(self._score(terms[:1]))
        if column.values is not None:
            links.append(self._agreement(column.values[self._rows]))
        p, weakness = min(links)
        return _Link(bonferroni(p, len(links)), weakness)

    def _agreement(self, values: Ints) -> _Link:
        """Whether people who share a value have like residuals, however few share each."""
        sample, times = self._sample, self._sample.counts
        totals = self._y * self._weights / times
        if sample.clusters is not None:
            # That a cluster agrees with itself shows nothing, so it enters as one total.
            keys = [(each, int(each.max()) + 1) for each in (sample.clusters, values)]
            unit, count = combine(keys, len(values))
            totals, values = sums_by(unit, times * totals), values[examples(unit, count)]
            times = np.ones(count, dtype=np.int64)
        sums, squares, fourths = (sums_by(values, times * totals**n) for n in (1, 2, 4))
        variances = 2 * (squares**2 - fourths)
        if variances.sum() <= _ROUNDING:
            return _Link()
        score = (sums**2 - squares).sum() / math.sqrt(variances.sum())
        # The chi-square with the same skew: a few common values make it far from normal.
        freedom = variances.sum() ** 3 / (np.maximum(variances, 0) ** 1.5).sum() ** 2
        excess = float(score * math.sqrt(2 * freedom))
        return _Link(chi_square_p(freedom + excess, freedom), -excess)

    def _score(self, terms: Floats) -> _Link:
        """With a rare value each variance is too small in one tail, so the largest one counts."""
        sample = self._sample
        score, links = (terms * self._weights) @ self._y, []
        variances = [(terms * sample.squared_weights * noise) @ terms.T for noise in self._noises]
        if sample.clusters is not None and len(terms):
            residuals = np.copysign(np.sqrt(self._noises[0]), self._y)
            totals = np.array([sample.cluster_totals(term * residuals) for term in terms])
            variances.append(totals @ totals.T)
        for variance in variances:
            inverse, freedom = _inverse(variance)
            if not freedom:
                return _Link()
            statistic = float(score @ inverse @ score)
            links.append(_Link(chi_square_p(statistic, freedom), freedom - statistic))
        return max(links)

    def _centred(self, lines: Floats) -> Floats:
        self._progress.check()
        return lines - (self._means @ lines.T).T[:, self._strata]

    def _residuals(self, lines: Floats) -> Floats:
        centred = self._centred(lines)
        return centred - (centred * self._weights) @ self._trend.T @ self._inverse @ self._trend


def _ranks(codes: Ints, weights: Floats) -> Floats:
    people = sums_by(codes, weights)
    return mid_ranks(people)[codes]


def _inverse(products: Floats) -> tuple[Floats, int]:
    """The pseudo-inverse and the rank, without the terms that are only rounding."""
    real = products.diagonal() > _ROUNDING
    equations = NormalEquations(products * np.outer(real, real))
    return equations.inverse, int(equations.rank)
