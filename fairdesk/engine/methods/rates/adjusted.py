"""The adjusted gap: least squares of the amount, or its logarithm, on the group and columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import stdtrit

from fairdesk.engine.arrays import Floats, Ints, tally
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats import resampling
from fairdesk.engine.stats.descriptive import ranks_by_size
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.study import Grouping
from fairdesk.engine.table.model import Column

# A number with no more values than this is a grade, and each value gets a term of its own.
MOST_GRADES = 12
MOST_TERMS = 1_200
MOST_CELLS = 2_000_000
FEWEST_SPARE_PEOPLE = 10
FEWEST_IN_GROUP = 5


@dataclass(frozen=True)
class Adjusted:
    columns: tuple[str, ...]
    # Those of the columns that the analyst has not yet accepted as a fair basis.
    unreviewed: tuple[str, ...]
    # As a share of what like people in the reference group get.
    gap: Measure

    def to_json(self) -> dict[str, Any]:
        return {"for": self.columns, "unreviewed": self.unreviewed, "gap": self.gap.to_json()}


class Adjuster:
    """Holds the terms of some columns, for any protected column to be fitted beside them."""

    def __init__(self, inputs: Inputs, columns: Sequence[Column]) -> None:
        study = inputs.study
        self._inputs = inputs
        self._names = ", ".join(f'"{column.name}"' for column in columns)
        weights, most = study.counts, MOST_CELLS // max(len(columns), 10)
        if len(weights) > most:
            weights = resampling.draw(weights, most, resampling.generator("adjusted gap"))
            inputs.notify(f"The adjusted gap is fitted on a random sample of {most:,} people.")
        self._rows = np.flatnonzero(weights)
        self._weights = weights[self._rows]
        self._in_logs = bool(study.outcome.y.min() > 0)
        self._amounts = study.outcome.y[self._rows]
        taken = [column.take(self._rows) for column in columns]
        most_levels = _most_levels([column.size for column in taken if _by_level(column)])
        self._terms = sparse.hstack([self._terms_of(c, most_levels) for c in taken], format="csr")

    def gaps(self, grouping: Grouping, reference: int) -> list[Measure]:
        """Each group's gap to the reference."""
        size, weights = len(grouping.labels), self._weights
        codes = grouping.column.codes[self._rows]
        people = tally(codes, weights, size)
        design = sparse.hstack([_dummies(codes, size), self._terms], format="csr")
        y = np.log(self._amounts) if self._in_logs else self._amounts
        fit = _Fit(design, y, weights)
        theirs = codes == reference
        level = float(weights[theirs] @ self._amounts[theirs]) / max(people[reference], 1)
        gaps = []
        for code in range(size):
            self._inputs.progress.check()
            contrast = np.zeros(design.shape[1])
            contrast[[code, reference]] = 1, -1
            if min(people[[code, reference]]) < FEWEST_IN_GROUP or fit.spare < FEWEST_SPARE_PEOPLE:
                gaps.append(Measure.undefined(f"too few people to adjust for {self._names}"))
            elif not fit.identifies(contrast):
                reason = f"the group cannot be told apart from {self._names}"
                gaps.append(Measure.undefined(reason))
            else:
                gaps.append(self._as_share(*fit.estimate(contrast), level))
        return gaps

    def _as_share(self, value: float, reach: float, level: float) -> Measure:
        ends = np.array([value, value - reach, value + reach])
        if not self._in_logs and level <= 0:
            return Measure.undefined("the reference's amount is not above zero")
        above = np.expm1(np.minimum(ends, 700)) if self._in_logs else ends / level
        value, *interval = -self._inputs.study.outcome.sign * above.round(12)
        return Measure.between(value, min(interval), max(interval))

    def _terms_of(self, column: Column, most_levels: int) -> Any:
        self._inputs.progress.check()
        if not _by_level(column):
            values, given = column.floats(), ~column.missing
            centred = np.where(
                given, values - np.average(values[given], None, self._weights[given]), 0
            )
            scaled = centred / np.abs(centred).max()
            return sparse.csr_array(np.column_stack([scaled, scaled**2, ~given]))
        if column.size <= most_levels:
            return _dummies(column.codes, column.size)
        self._inputs.notify(
            f"The adjusted gap tells apart the {most_levels - 1:,} commonest values of "
            f'"{column.name}" and treats the others as one.',
            column.name,
        )
        ranks = ranks_by_size(tally(column.codes, self._weights, column.size))
        return _dummies(np.minimum(ranks, most_levels - 1)[column.codes], most_levels)


class _Fit:
    """Weighted least squares that allows for terms that repeat one another."""

    def __init__(self, design: Any, y: Floats, weights: Ints) -> None:
        self._design, self._weights = design, weights
        gram = (design.T @ design.multiply(weights[:, None].astype(float))).toarray()
        size = np.sqrt(np.diag(gram))
        self._scale = 1 / np.where(size > 0, size, 1)
        values, vectors = np.linalg.eigh(gram * np.outer(self._scale, self._scale))
        kept = values > 1e-11 * values[-1]
        self._values, self._vectors = values[kept], vectors[:, kept]
        self._coefficients = self._solve(design.T @ (weights * y))
        self._squares = weights * (y - design @ self._coefficients) ** 2
        self.spare = int(weights.sum()) - len(self._values)

    def identifies(self, contrast: Floats) -> bool:
        scaled = contrast * self._scale
        lost = scaled - self._vectors @ (self._vectors.T @ scaled)
        return bool(np.linalg.norm(lost) < 1e-5 * np.linalg.norm(scaled))

    def estimate(self, contrast: Floats) -> tuple[float, float]:
        """The value, and how far its 95% interval reaches on either side."""
        influence = (self._design @ self._solve(contrast)) ** 2
        # The robust variance alone is too small for a small group, the classical one for a
        # group whose pay varies more than the rest.
        classical = self._squares.sum() * (self._weights @ influence)
        robust = (self._squares @ influence) * self._weights.sum()
        error = math.sqrt(max(classical, robust) / self.spare)
        return float(contrast @ self._coefficients), float(stdtrit(self.spare, 0.975)) * error

    def _solve(self, right: Floats) -> Floats:
        projected = self._vectors.T @ (right * self._scale)
        return self._scale * (self._vectors @ (projected / self._values))


def _by_level(column: Column) -> bool:
    return not column.ordered or column.missing_code <= MOST_GRADES


def _most_levels(sizes: list[int]) -> int:
    """The most terms that one column may have, for all of them to fit in `MOST_TERMS`."""
    left = MOST_TERMS
    for place, size in enumerate(sorted(sizes)):
        even = left // (len(sizes) - place)
        if size > even:
            return max(even, 3)
        left -= size
    return MOST_TERMS


def _dummies(codes: Ints, size: int) -> Any:
    rows = len(codes)
    return sparse.csr_array((np.ones(rows), codes, np.arange(rows + 1)), shape=(rows, size))
