"""Numbers that stand for missing, such as 999999, 1111 or -9."""

import re
from collections.abc import Iterator

import numpy as np

from fairdesk.engine.arrays import Floats
from fairdesk.engine.conditions import spell_number
from fairdesk.engine.plan.questions import Question
from fairdesk.engine.table.inference.doubts import keep_answer, missing_answer
from fairdesk.engine.table.model import NUMERIC_LABEL, Column
from fairdesk.engine.wording import listing

OLDEST = 130
_HIGH_CODE = re.compile(r"9+|9+[678]|9{3,}\.[0-9]+|6{3,}|7{3,}|8{2,}|10{6,}|([1-5])\1{3,}")
_LOW_CODE = re.compile(r"-([1-9]|9+[6-9]|9{2,}\.9+|7{2,}|8{2,}|6{2,}|([1-5])\2{3,})")
# Those that can pass for codes even within a column's range.
_REPEATED = np.array(
    sorted([777, 888, 999, *(int(digit * length) for digit in "16789" for length in range(4, 10))]),
    dtype=float,
)
_MOST_CODES = 4
_MOST_LABELS = 200
# A value is a spike where it has so many times the rows of any of its nearest neighbours.
_SPIKE, _NEIGHBOURS = 5, 10
_MANY_HOLD = 5


def code_questions(column: Column, kept: frozenset[str]) -> Iterator[Question]:
    if column.ordered:
        found = {*_outside_range(column.numbers), *_out_of_place(column)}
        spelled = [spell_number(code) for code in sorted(found)]
    else:
        spelled = _among_words(column.labels)
    if codes := [code for code in spelled if code not in kept]:
        text = (
            f'"{column.name}" holds {listing(codes)}, unlike its other values. Such a number '
            "often stands for missing. Here it counts as a real value."
        )
        real = keep_answer("Keep as real", column.name, codes)
        # If it is real after all, a rare one may be a person's own pay.
        rare = min(np.count_nonzero(column.holds(column.find(code))) for code in codes) < _MANY_HOLD
        hidden = f'"{column.name}" holds a number that may stand for missing. It counts as real.'
        discreet = hidden if rare else ""
        answers = (missing_answer(column.name, codes), real)
        yield Question(column.name, text, answers, warning=True, discreet=discreet)


def impossible_ages(values: Floats) -> list[float]:
    """The codes among ages, given NaN for a word. None if other numbers are no ages either."""
    odd = (values < 0) | (values > OLDEST)
    codes, ages = np.unique(values[odd]).tolist(), values[~odd]
    if len(codes) > _MOST_CODES or not all(is_code(spell_number(code)) for code in codes):
        return []
    # Small numbers alone may be a scale such as -1 to 1.
    return list(codes) if (np.isnan(ages) | (ages > 9)).any() else []


def age_question(column: str, codes: list[str]) -> Question:
    text = f'In "{column}", cells with {listing(codes)} are read as missing: nobody has that age.'
    return Question(column, text, (keep_answer("Keep as real", column, codes),))


def is_code(text: str) -> bool:
    return bool(_HIGH_CODE.fullmatch(text) or _LOW_CODE.fullmatch(text))


def _among_words(labels: tuple[str, ...]) -> list[str]:
    """Codes beside categories that are words, ranges or much shorter numbers."""
    if len(labels) > _MOST_LABELS:
        return []
    codes = [label for label in labels if is_code(label)]
    others = [label for label in labels if label not in codes]
    longest = max((len(label) for label in others if re.fullmatch(NUMERIC_LABEL, label)), default=0)
    odd = [code for code in codes if len(code) > (longest + 1 if longest else 1)]
    return odd if others and len(odd) <= _MOST_CODES else []


def _out_of_place(column: Column) -> list[float]:
    """Repeated digits that lie far below the other values, or that far too many rows hold."""
    levels = column.numbers
    places = np.flatnonzero(np.isin(levels, _REPEATED))
    if not len(places):
        return []
    rows = column.rows_by_code()[:-1]

    def stands_out(place: int) -> bool:
        if place == 0 and levels[1:2].sum() > 4 * levels[0]:
            return True
        near = np.arange(max(place - _NEIGHBOURS, 0), min(place + _NEIGHBOURS + 1, len(levels)))
        near = np.setdiff1d(near, places)
        return len(near) >= _NEIGHBOURS and bool(rows[place] >= _SPIKE * rows[near].max())

    return [float(levels[place]) for place in places.tolist() if stands_out(place)]


def _outside_range(levels: Floats) -> list[float]:
    """Codes that lie well outside the other values."""
    negative = levels[levels < 0][: _MOST_CODES + 1]
    low = [value for value in negative if _LOW_CODE.fullmatch(spell_number(value))]
    rest = levels[len(negative) :]
    if len(low) < len(negative) or len(low) > _MOST_CODES or len(rest) < 2:
        # Among other negative numbers, only a distant one stands out.
        rest = levels[1:]
        far = len(rest) > 1 and rest[0] - levels[0] > np.ptp(rest)
        low = [value for value in low[:1] if far and value == levels[0]]
        rest = levels[len(low) :]
    elif low and low[-1] == -1 and rest[0] == 0 and rest[-1] <= -low[0] + 1:
        # A scale such as -2 to 2.
        low = []
    for count in range(min(_MOST_CODES, len(rest) - 2), 0, -1):
        ordinary, high = rest[:-count], rest[-count:]
        factor = 2 if high[0] < 10 else 0.25 if _distinctive(high[0], ordinary) else 1
        if all(_HIGH_CODE.fullmatch(spell_number(value)) for value in high) and (
            high[0] - ordinary[-1] > factor * np.ptp(ordinary)
        ):
            return [*low, *high]
    return low


def _distinctive(code: float, ordinary: Floats) -> bool:
    """Whether a real value is unlikely to be just this one."""
    return code > 999 or (code > 99 and len(ordinary) > 20)
