"""An additive model of the outcome, which corrects for what matching leaves unequal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from fairdesk.engine.arrays import Floats, Ints, sums_by
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.binning import Coded, level_positions
from fairdesk.engine.stats.descriptive import ranks_by_size
from fairdesk.engine.stats.regression import NormalEquations
from fairdesk.engine.stats.resampling import generator
from fairdesk.engine.stats.sample import Sample

MOST_KNOTS = 16
PEOPLE_PER_KNOT = 40
# The commonest categories get a term each, up to this many over all columns.
MOST_CATEGORY_TERMS = 800
# Beyond this many different rows it is fitted on a sample, and still corrects every row.
MOST_FITTED_ROWS = 100_000
CHUNK_PRODUCTS = 2_000_000
# In people. It settles terms that the cells already account for, and barely moves the others.
RIDGE = 0.01


@dataclass(frozen=True, eq=False)
class _Terms:
    """A column's terms: each level is shared between term `first` and the next."""

    codes: Ints
    first: Ints
    share_of_next: Floats
    count: int

    def at(self, coefficients: Floats) -> Floats:
        below, above = coefficients[self.first], coefficients[self.first + 1]
        return (below + (above - below) * self.share_of_next).take(self.codes)

    def totals(self, amounts: Floats) -> Floats:
        by_level = sums_by(self.codes, amounts, len(self.first))
        moved = by_level * self.share_of_next
        return sums_by(self.first, by_level - moved, self.count) + sums_by(
            self.first + 1, moved, self.count
        )


class Trend:
    """Least squares on piecewise-linear numbers and on categories, with a level for each cell.

    Only differences within cells inform it, so no gap between the groups can leak into it.
    """

    def __init__(
        self,
        sample: Sample,
        y: Floats,
        columns: Sequence[tuple[Coded, Ints]],
        cell_of_row: Ints,
        progress: Progress,
        most_knots: int = MOST_KNOTS,
    ) -> None:
        """Each column comes with its codes on the sample's rows."""
        self._sample, self._progress = sample, progress
        self._terms: list[_Terms] = []
        self.fitted: Floats = np.zeros(len(y))
        if not columns:
            return
        progress.check()
        people = _fitted_people(sample.counts, cell_of_row)
        progress.check()
        self._rows = np.flatnonzero(people)
        fitted_on = sample.with_counts(people).take(self._rows)
        self._weights, self._cells = fitted_on.weights, cell_of_row[self._rows]
        totals = sums_by(self._cells, self._weights)
        self._cell_people = np.where(totals > 0, totals, 1)
        freedom = fitted_on.size - int(np.count_nonzero(totals))
        knots = int(np.clip(freedom // (PEOPLE_PER_KNOT * len(columns)), 2, most_knots))
        categories = max(MOST_CATEGORY_TERMS // len(columns), 2)
        self._terms = [_terms_of(*each, sample.weights, knots, categories) for each in columns]
        self._starts = np.cumsum([0, *(terms.count for terms in self._terms)])
        self._solve = self._normal_equations().solve
        self.fitted = self._at(self._solve(self._totals(self._within_cells(y))))
        residuals = y - self.fitted
        unexplained = max(float(self._within_cells(residuals) @ residuals), 0)
        unexplained *= fitted_on.size / fitted_on.total_weight
        self._noise = float(unexplained / max(freedom - self._starts[-1], freedom / 2, 1))

    def variance(self, amounts: Floats) -> float:
        """The variance of `amounts @ fitted` that comes from having estimated the model."""
        if not self._terms:
            return 0.0
        if self._sample.survey is not None:
            loading = self.as_outcomes(amounts) / self._sample.weights
            return self._noise * self._sample.independent_variance(loading)
        imbalance = self._totals(amounts)
        return max(self._noise * float(imbalance @ self._solve(imbalance)), 0.0)

    def as_outcomes(self, amounts: Floats) -> Floats:
        """The amounts whose product with the outcomes equals `amounts @ fitted`."""
        if not self._terms:
            return np.zeros(len(amounts))
        return self._within_cells(self._at(self._solve(self._totals(amounts))))

    def _at(self, coefficients: Floats) -> Floats:
        fitted = np.zeros(len(self.fitted))
        for terms, start in zip(self._terms, self._starts, strict=False):
            self._progress.check()
            fitted += terms.at(coefficients[start:])
        return fitted

    def _totals(self, amounts: Floats) -> Floats:
        totals = []
        for terms in self._terms:
            self._progress.check()
            totals.append(terms.totals(amounts))
        return np.concatenate(totals)

    def _within_cells(self, values: Floats) -> Floats:
        """Each row's distance from its cell's mean, times its people in the fit."""
        own = values[self._rows]
        means = sums_by(self._cells, self._weights * own) / self._cell_people
        weighted = np.zeros(len(values))
        weighted[self._rows] = self._weights * (own - means[self._cells])
        return weighted

    def _normal_equations(self) -> NormalEquations:
        size, cells = self._starts[-1], len(self._cell_people)
        products = np.zeros((size, size))
        cell_sums = sparse.csr_array((cells, size))
        for part, design in self._chunks():
            weights = self._weights[part]
            products += (design.T @ (design * weights[:, None])).toarray()
            places = (weights, self._cells[part], np.arange(len(weights) + 1))
            cell_sums += sparse.csr_array(places, (len(weights), cells)).T @ design
        # Rounding in the subtraction below grows with the number of people.
        ridge = RIDGE + 1e-10 * products.diagonal().max()
        cell_means = cell_sums / self._cell_people[:, None]
        return NormalEquations(
            products - (cell_sums.T @ cell_means).toarray(), np.full(size, ridge)
        )

    def _chunks(self) -> Iterator[tuple[slice, sparse.csr_array]]:
        length = max(CHUNK_PRODUCTS // len(self._terms) ** 2, 1000)
        for start in range(0, len(self._rows), length):
            self._progress.check()
            part = slice(start, start + length)
            places, shares = [], []
            for terms, offset in zip(self._terms, self._starts, strict=False):
                codes = terms.codes[self._rows[part]]
                first, share = terms.first[codes] + offset, terms.share_of_next[codes]
                places += [first, first + 1]
                shares += [1 - share, share]
            count, width = len(places[0]), len(places)
            content = (np.column_stack(shares).ravel(), np.column_stack(places).ravel())
            bounds = np.arange(count + 1) * width
            design = sparse.csr_array((*content, bounds), (count, self._starts[-1]))
            design.eliminate_zeros()
            yield part, design


def _fitted_people(weights: Ints, cell_of_row: Ints) -> Ints:
    """Everyone, or a sample. Small cells are drawn whole, since a lone person tells nothing."""
    if len(weights) <= MOST_FITTED_ROWS:
        return weights
    share, rng = MOST_FITTED_ROWS / len(weights), generator("trend")
    is_small = np.bincount(cell_of_row) * share < 5
    drawn = is_small & (rng.random(len(is_small)) < share)
    of_large = rng.binomial(weights, share)
    return np.where(is_small[cell_of_row], weights * drawn[cell_of_row], of_large)


def _terms_of(column: Coded, codes: Ints, weights: Floats, knots: int, categories: int) -> _Terms:
    if column.ordered and column.missing_code > 1:
        return _line_terms(column, codes, weights, knots)
    people = sums_by(codes, weights, column.size)
    first = np.minimum(ranks_by_size(people), categories)
    return _Terms(codes, first, np.zeros(column.size), int(first.max()) + 2)


def _line_terms(column: Coded, codes: Ints, weights: Floats, most_knots: int) -> _Terms:
    levels = column.missing_code
    inner = np.searchsorted(
        level_positions(column, codes, weights), np.linspace(0, 1, most_knots)[1:-1]
    )
    chosen = np.arange(levels) if levels <= most_knots else np.r_[0, inner, levels - 1]
    knots = column.numbers[np.unique(np.minimum(chosen, levels - 1))]
    place = np.interp(column.numbers, knots, np.arange(len(knots)))
    # A blank has a term of its own, after the knots.
    first = np.append(place.astype(np.int64), len(knots))
    return _Terms(codes, first, np.append(place % 1, 0), len(knots) + 2)
