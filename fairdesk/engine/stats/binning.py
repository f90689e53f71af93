"""A column's values gathered into a few bins."""

import math
from typing import Protocol

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by
from fairdesk.engine.stats.descriptive import commonest, mid_ranks


class Coded(Protocol):
    """A column as integer codes. The code after the last level means missing."""

    @property
    def codes(self) -> Ints: ...
    @property
    def numbers(self) -> Floats: ...
    @property
    def kind(self) -> str: ...
    @property
    def ordered(self) -> bool: ...
    @property
    def missing_code(self) -> int: ...
    @property
    def size(self) -> int: ...
    @property
    def missing(self) -> Mask: ...
    def text(self, code: int) -> str: ...


def bins_of(column: Coded, weights: Floats | Ints, most: int) -> Ints:
    """For each code, its bin. Blanks have a bin of their own, the last; a bin may be empty.

    Numbers are cut at quantiles, and a value that fills a bin by itself is kept apart, so that a
    count which is nearly always 0 still has two bins. Rare categories share a bin.
    """
    people = sums_by(column.codes, weights, column.size)[:-1]
    held = np.flatnonzero(people)
    if len(held) <= most:
        bins = np.maximum(np.cumsum(people > 0) - 1, 0)
    elif column.ordered:
        reached = np.cumsum(people)
        ends = np.searchsorted(reached, reached[-1] * np.arange(1, most) / most)
        heavy = np.flatnonzero(people * most >= reached[-1])
        ends = np.unique(np.concatenate([ends, heavy, heavy - 1]))
        bins = np.searchsorted(ends[(ends >= held[0]) & (ends < held[-1])], np.arange(len(people)))
    else:
        bins = np.full(len(people), most - 1)
        bins[commonest(people, most - 1)] = np.arange(most - 1)
    return np.append(bins, bins.max(initial=-1) + 1)


def bin_labels(column: Coded, bins: Ints) -> list[str]:
    """A name for each bin of `bins_of`, where the column's every level is held."""
    labels = []
    for each in range(int(bins[-1])):
        codes = np.flatnonzero(bins == each)
        first, last = column.text(int(codes[0])), column.text(int(codes[-1]))
        several = f"{first} to {last}" if column.ordered else f"{len(codes):,} other values"
        labels.append(first if len(codes) == 1 else several)
    return [*labels, "(blank)"]


def strata(column: Coded, weights: Floats, bins: int) -> Ints:
    """A category's codes, or a number's in about equal bins with one more for missing."""
    if not column.ordered or column.missing_code <= bins:
        return column.codes
    people = np.bincount(column.codes, weights, column.size)[:-1]
    return np.append((mid_ranks(people) * bins).astype(int), bins)[column.codes]


def thresholds(column: Coded, weights: Floats, shares: tuple[float, ...]) -> list[float]:
    """Round numbers that cut the column near these shares of its people."""
    people = np.bincount(column.codes, weights, column.size)[:-1]
    if len(people) < 2:
        return []
    reached = np.cumsum(people) / people.sum()
    cuts = set()
    for share in shares:
        place = int(np.abs(reached[:-1] - share).argmin())
        cuts.add(_rounded(column, reached, place))
    return sorted(cuts)


def _rounded(column: Coded, reached: Floats, place: int) -> float:
    """The shortest number that moves the cut by under 1% of the people."""
    exact = float(column.numbers[place])
    if column.kind == "date" or exact == 0 or (exact.is_integer() and abs(exact) < 100):
        return exact
    for digits in range(1, 8):
        short = round(exact, digits - 1 - math.floor(math.log10(abs(exact))))
        below = int(np.searchsorted(column.numbers, short, side="right")) - 1
        if 0 <= below < len(reached) - 1 and abs(reached[below] - reached[place]) < 0.01:
            return short
    return exact


def range_starts(people: Floats, most: int, least_share: float) -> list[int]:
    """Each range takes its share of those who are left, so a pile of zeros costs one range."""
    reached = np.cumsum(people)
    total = reached[-1]
    starts = [0]
    for ranges_left in range(most, 1, -1):
        start = starts[-1]
        below = reached[start - 1] if start else 0
        ends = reached[start:-1]
        if not len(ends):
            break
        end = int(np.abs(ends - below - (total - below) / ranges_left).argmin())
        if start and min(ends[end] - below, total - ends[end]) < least_share * total:
            break
        starts.append(start + end + 1)
    return starts


def level_positions(column: Coded, codes: Ints, weights: Floats) -> Floats:
    """Each level's place from 0 to 1, half by people and half by distinct values.

    By people alone, a column that is mostly zero would have its other values lumped together.
    """
    people = sums_by(codes, weights, column.size)[:-1]
    held = people > 0
    shares = (people / (people.sum() or 1) + held / max(held.sum(), 1)) / 2
    return np.cumsum(shares) - shares / 2


def stepped(positions: Floats, steps: int) -> Ints:
    """Each level's step by its `level_positions`, and a last step for blanks."""
    if len(positions) <= steps:
        return np.append(np.arange(len(positions)), steps)
    return np.append(np.minimum(positions * steps, steps - 1).astype(np.int64), steps)


def equal_bins(values: Floats, weights: Floats | Ints, most: int) -> Ints:
    """For each value, its bin of about equal weight. Equal values share one, and none is empty."""
    levels, level = np.unique(values, return_inverse=True)
    if len(levels) <= most:
        return level
    bins = np.floor(mid_ranks(np.bincount(level, weights)) * most)
    return np.unique(bins, return_inverse=True)[1][level]
