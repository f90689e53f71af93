"""The few-bin view of a study's columns, on which the graph is learned."""

from itertools import pairwise

import numpy as np

from fairdesk.engine.arrays import Ints, tally
from fairdesk.engine.study import Study
from fairdesk.engine.study.groups import MOST_CODES
from fairdesk.engine.table.model import Column

BLANK = "blank"
# Up to this many categories are kept as they are, however rare.
FEW_CATEGORIES = 12
MOST_CATEGORIES = 32
_LEAST_CATEGORY_SHARE = 0.005
_LEAST_CATEGORY_PEOPLE = 20
_LEAST_BIN_SHARE = 0.02
_PEOPLE_FOR_FOUR_BINS = 1000


def binned(study: Study, name: str) -> Column:
    """A column as a few categories with readable labels. Every level occurs and none is missing.

    A protected column gives its groups, a number a few ranges of about equal size, and a category
    its common values and one for the rest. Blank cells are a level of their own.
    """
    if name in study.protected:
        return study.grouping(name).column
    column = study.column(name)
    people = tally(column.codes, study.counts, column.size)
    bin_of, labels = (_ranges if column.ordered else _common_values)(column, people[:-1])
    if people[-1]:
        labels.append(BLANK if BLANK not in labels else f"({BLANK} cell)")
    codes = np.append(bin_of, len(labels) - 1).astype(np.int32)[column.codes]
    return Column(name, codes, labels=tuple(labels))


def _ranges(column: Column, people: Ints) -> tuple[Ints, list[str]]:
    levels = len(people)
    starts = list(range(levels)) if levels <= MOST_CODES else _range_starts(people)
    labels = [
        column.text(low) if high - low == 1 else f"{column.text(low)} to {column.text(high - 1)}"
        for low, high in pairwise([*starts, levels])
    ]
    return np.searchsorted(starts, np.arange(levels), side="right") - 1, labels


def _range_starts(people: Ints) -> list[int]:
    """Each range takes its share of those who are left, so a pile of zeros costs one range."""
    reached = np.cumsum(people)
    total = int(reached[-1])
    starts = [0]
    for ranges_left in range(4 if total >= _PEOPLE_FOR_FOUR_BINS else 3, 1, -1):
        start = starts[-1]
        below = int(reached[start - 1]) if start else 0
        ends = reached[start:-1]
        if not len(ends):
            break
        end = int(np.abs(ends - below - (total - below) / ranges_left).argmin())
        if start and min(ends[end] - below, total - ends[end]) < _LEAST_BIN_SHARE * total:
            break
        starts.append(start + end + 1)
    return starts


def _common_values(column: Column, people: Ints) -> tuple[Ints, list[str]]:
    least = max(_LEAST_CATEGORY_PEOPLE, _LEAST_CATEGORY_SHARE * people.sum())
    count = int(np.clip((people >= least).sum(), FEW_CATEGORIES - 1, MOST_CATEGORIES - 1))
    if len(people) <= count + 1:
        return np.arange(len(people)), list(column.labels)
    kept = np.sort(np.argsort(-people, kind="stable")[:count])
    bin_of = np.full(len(people), count)
    bin_of[kept] = np.arange(count)
    rest = f"one of {len(people) - count:,} rarer values"
    return bin_of, [*(column.labels[code] for code in kept), rest]
