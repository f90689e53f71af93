"""Fits the two models of a `Comparison`: m for each set of protected columns, e for each pair."""

import copy
from collections.abc import Hashable
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.methods.adjustment.cohort import Pair
from fairdesk.engine.methods.adjustment.features import Features
from fairdesk.engine.methods.findings.comparison import Comparison
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.estimate import Estimate
from fairdesk.engine.stats.rates import has_few_units
from fairdesk.engine.stats.regression import Contrast, LeastSquares, balanced, gram, logistic

Context = tuple[Condition, ...]
# Gaps already accepted, which m then allows for.
Folded = tuple[tuple[Group, Context], ...]


class Comparer:
    """Makes each fit once."""

    def __init__(self, features: Features, progress: Progress) -> None:
        self.cohort = features.cohort
        self.features = features
        self._progress = progress
        self._m: dict[tuple[tuple[str, ...], Folded, bool], Floats] = {}
        self._e: dict[Pair, Floats] = {}
        self._leverages: dict[Pair, Floats | None] = {}
        self._throughout: dict[tuple[Pair, bool], tuple[Estimate, float] | None] = {}
        self._latest: tuple[Hashable, Floats, Floats] | None = None

    def under(self, progress: Progress) -> "Comparer":
        """The same fits, for another run."""
        twin = copy.copy(self)
        twin.features, twin._progress = self.features.under(progress), progress
        twin._m, twin._latest = dict(self._m), None
        return twin

    def throughout(self, pair: Pair, amounts: bool) -> tuple[Estimate, float] | None:
        """The direct gap in the whole table, on `Cohort.sample_of`, and its information."""
        amounts = amounts and self.cohort.numeric
        if mirrored := self._throughout.get((pair.mirror, amounts)):
            return -mirrored[0], mirrored[1]
        if (pair, amounts) not in self._throughout:
            rows = self.cohort.rows_of(pair)
            alike = self.within(pair, rows, amounts=amounts)
            self._throughout[pair, amounts] = (
                (self._on_every_row(alike.estimate, rows, pair), alike.information)
                if alike
                else None
            )
        return self._throughout[pair, amounts]

    def overall(self, pair: Pair, folded: Folded = ()) -> Comparison:
        """On every row, with the models as they were fitted but for m's level in the pair."""
        cohort, sample = self.cohort, self.cohort.sample_of(pair)
        m = self._expected(pair.columns, folded, amounts=False)
        if sample is not cohort.sample and cohort.numeric:
            m = m + sample.mean(cohort.y - m)
        elif sample is not cohort.sample:
            m = balanced(m, np.zeros(len(m), dtype=np.int64), cohort.y, sample.weights)
        residual, m_logit = (cohort.y - m, None) if cohort.numeric else (cohort.y - expit(m), m)
        members, inflation = cohort.mask(group=pair.group), self._inflation(pair)
        return Comparison(sample, members, residual, m_logit, self._chance(pair), inflation)

    def unadjusted(self, pair: Pair) -> Comparison:
        cohort, sample = self.cohort, self.cohort.sample_of(pair)
        members, level = cohort.mask(group=pair.group), sample.mean(cohort.y)
        m_logit = None if cohort.numeric else _flat_logit(level, len(sample))
        e_logit = _flat_logit(sample.mean(members), len(sample))
        return Comparison(sample, members, cohort.y - level, m_logit, e_logit, 1.0)

    def within(
        self, pair: Pair, rows: Mask, folded: Folded = (), amounts: bool = False
    ) -> Comparison | None:
        """On these rows, with both models tuned to them; None where there are too few to tell."""
        cohort, progress = self.cohort, self._progress
        rows = rows & cohort.rows_of(pair)
        sample, members = cohort.sample.take(rows), cohort.mask(group=pair.group)[rows]
        if has_few_units(sample, members, ~members):
            return None
        amounts, weights = amounts and cohort.numeric, sample.weights
        e_logit = self._chance(pair)[rows]
        # Folded gaps depend on the group, so e must not see them.
        plain = self._expected(pair.columns, (), amounts)[rows]
        design = np.vstack([np.ones(len(weights)), _standard(plain), _standard(e_logit)])
        e_logit = logistic(design, members.astype(float), weights, e_logit, progress)
        m = self._expected(pair.columns, folded, amounts)[rows]
        y = (cohort.amounts if amounts else cohort.y)[rows]
        if cohort.numeric:
            residual, m_logit = LeastSquares(design, weights, progress).residuals(y - m), None
        else:
            m_logit = logistic(design, y, weights, m, progress)
            residual = y - expit(m_logit)
        inflation = self._inflation(pair) * sample.size / (sample.size - len(design))
        leverage = self._leverage(pair)
        leverage = None if leverage is None else leverage[rows]
        comparison = Comparison(sample, members, residual, m_logit, e_logit, inflation, leverage)
        return comparison if comparison.is_informative else None

    def design(self, columns: tuple[str, ...], extra: list[Floats] | list[Mask]) -> Floats:
        """Every feature but those of these protected columns."""
        interactions = self.features.interactions(self.cohort.ordinary)
        return self.features.design(self._adjusted_for(columns), [interactions, *extra])

    def _on_every_row(self, estimate: Estimate, rows: Mask, pair: Pair) -> Estimate:
        def spread(values: Floats) -> Floats:
            everywhere = np.zeros(len(rows))
            everywhere[rows] = values
            return everywhere

        assert estimate.loading is not None
        return replace(
            estimate,
            influence=spread(estimate.influence),
            sample=self.cohort.sample_of(pair),
            loading=spread(estimate.loading).astype(np.float32),
            leverage=self._leverage(pair),
        )

    def _adjusted_for(self, columns: tuple[str, ...]) -> list[str]:
        return [name for name in self.features.blocks if name not in columns]

    def _fit_afresh(
        self, columns: tuple[str, ...], rows: Mask, hits: Floats, extra: list[Floats]
    ) -> Floats:
        """Logits on these rows, from an even start. Like fits in a row share their design."""
        weights, progress = self.cohort.weights[rows], self._progress
        key = columns, np.packbits(rows).tobytes(), object() if extra else None
        if self._latest is None or self._latest[0] != key:
            self._latest = None
            design = self.design(columns, extra)
            design = design if rows.all() else design.compress(rows, axis=1)
            self._latest = key, design, gram(design, weights.astype(design.dtype), progress)
        _, design, products = self._latest
        start = _flat_logit(float(np.average(hits[rows], weights=weights)), len(weights))
        logits = np.zeros(len(rows))
        logits[rows] = logistic(design, hits[rows], weights, start, progress, products)
        return logits

    def _inflation(self, pair: Pair) -> float:
        fitted = sum(len(self.features.blocks[name]) for name in self._adjusted_for(pair.columns))
        return 1 / max(1 - fitted / self.cohort.sample_of(pair).size, 0.05)

    def _leverage(self, pair: Pair) -> Floats | None:
        if not Contrast.has_leverage(self.cohort.sample):
            return None
        key = min(pair, pair.mirror) if pair.against else pair
        if key not in self._leverages:
            sample = self.cohort.sample_of(pair)
            held = LeastSquares(self.design(pair.columns, []), sample.weights, self._progress)
            self._leverages[key] = Contrast(
                self.cohort.mask(group=key.group), held, sample
            ).leverage
        return self._leverages[key]

    def _expected(self, columns: tuple[str, ...], folded: Folded, amounts: bool) -> Floats:
        """m, as a logit unless the decision is numeric."""
        key, cohort = (columns, folded, amounts), self.cohort
        if key in self._m:
            return self._m[key]
        gaps = [cohort.mask(context, who) for group, context in folded for who in (group, ())]
        rows = cohort.known_in(columns)
        weights = cohort.weights * rows
        m: Floats
        if cohort.numeric:
            y = cohort.amounts if amounts else cohort.y
            m = y - LeastSquares(self.design(columns, gaps), weights, self._progress).residuals(y)
        elif folded:
            start, design = self._expected(columns, (), False), self.design(columns, gaps)
            m = logistic(design, cohort.y, weights, start, self._progress)
        else:
            m = self._fit_afresh(columns, rows, cohort.y, [])
        self._m = {known: fit for known, fit in self._m.items() if known[1] in ((), folded)}
        self._m[key] = m
        return m

    def _chance(self, pair: Pair) -> Floats:
        """e, as a logit."""
        if pair in self._e:
            return self._e[pair]
        if pair.mirror in self._e:
            return -self._e[pair.mirror]
        cohort = self.cohort
        g, rows = cohort.mask(group=pair.group).astype(float), cohort.rows_of(pair)
        e = self._fit_afresh(pair.columns, rows, g, self.features.share_logits(pair))
        for name in self.features.wide:
            self._progress.check()
            e = balanced(e, cohort.ordinary[name].codes, g, cohort.weights * rows)
        self._e[pair] = e
        return e


def _flat_logit(chance: float, rows: int) -> Floats:
    return np.full(rows, logit(np.clip(chance, 1e-9, 1 - 1e-9)))


def _standard(values: Floats) -> Floats:
    spread = values.std()
    return (values - values.mean()) / spread if spread > 1e-6 else np.zeros(len(values))
