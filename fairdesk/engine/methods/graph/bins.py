"""The few-bin view of a study's columns, on which the graph is learned."""

from itertools import pairwise

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, sums_by
from fairdesk.engine.conditions import spell_number
from fairdesk.engine.stats.binning import range_starts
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
_MOST_PLACES = 12


def binned(study: Study, name: str) -> Column:
    """A column as a few categories with readable labels. Every level occurs and none is missing.

    A protected column gives its groups, a number a few ranges of about equal size, and a category
    its common values and one for the rest. Blank cells are a level of their own.
    """
    if name in study.protected:
        return study.grouping(name).column
    column = study.column(name)
    people = sums_by(column.codes, study.sample.weights, column.size)
    bin_of, labels = (_ranges if column.ordered else _common_values)(column, people[:-1])
    if people[-1]:
        labels.append(BLANK if BLANK not in labels else f"({BLANK} cell)")
    codes = np.append(bin_of, len(labels) - 1).astype(np.int32)[column.codes]
    return Column(name, codes, labels=tuple(labels))


def _ranges(column: Column, people: Floats) -> tuple[Ints, list[str]]:
    levels = len(people)
    most = 4 if round(people.sum()) >= _PEOPLE_FOR_FOUR_BINS else 3
    few = levels <= MOST_CODES
    starts = list(range(levels)) if few else range_starts(people, most, _LEAST_BIN_SHARE)
    labels = [
        column.text(low) if high - low == 1 else f"{_end(column, low)} to {_end(column, high - 1)}"
        for low, high in pairwise([*starts, levels])
    ]
    return np.searchsorted(starts, np.arange(levels), side="right") - 1, labels


def _end(column: Column, code: int) -> str:
    """A range's end, with no more decimals than tell it from the values beside it."""
    around = column.numbers[max(code - 1, 0) : code + 2].tolist()
    for places in range(2, _MOST_PLACES) if column.kind == "number" else ():
        if len({round(each, places) for each in around}) == len(around):
            return spell_number(round(float(column.numbers[code]), places))
    return column.text(code)


def _common_values(column: Column, people: Floats) -> tuple[Ints, list[str]]:
    least = max(_LEAST_CATEGORY_PEOPLE, _LEAST_CATEGORY_SHARE * people.sum())
    count = int(np.clip((people >= least).sum(), FEW_CATEGORIES - 1, MOST_CATEGORIES - 1))
    if len(people) <= count + 1:
        return np.arange(len(people)), list(column.labels)
    kept = np.sort(np.argsort(-people, kind="stable")[:count])
    bin_of = np.full(len(people), count)
    bin_of[kept] = np.arange(count)
    rest = f"one of {len(people) - count:,} rarer values"
    return bin_of, [*(column.labels[code] for code in kept), rest]
