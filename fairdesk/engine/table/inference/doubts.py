"""The questions that a column's values raise."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from fairdesk.engine.arrays import Floats
from fairdesk.engine.conditions import spell_number
from fairdesk.engine.plan.edits import (
    KeepValues,
    MarkMissing,
    MergeValues,
    SetDateOrder,
    SetDecimal,
    SetType,
)
from fairdesk.engine.plan.questions import Answer, Question, option, pair
from fairdesk.engine.table.inference.spellings import SYNONYMS
from fairdesk.engine.table.model import Column, Kind
from fairdesk.engine.wording import quoted

_HIGH_CODE = re.compile(r"9+|9+[678]|9{3,}\.[0-9]+|6{3,}|7{3,}|8{2,}|10{6,}")
_LOW_CODE = re.compile(r"-([1-9]|9+[6-9]|9{2,}\.9+|7{2,}|8{2,}|6{2,})")
_MOST_CODES = 4
_MOST_COMPARED = 200


def _each(name: str, column: str, values: Sequence[str]) -> str:
    return option(name, *(pair(column, value) for value in values))


def keep_answer(label: str, column: str, values: Sequence[str]) -> Answer:
    return Answer(label, _each("as-typed", column, values), (KeepValues(column, tuple(values)),))


def missing_answer(column: str, values: Sequence[str]) -> Answer:
    edit = MarkMissing(column, tuple(values))
    return Answer("Treat as missing", _each("missing", column, values), (edit,))


def type_answer(label: str, column: str, kind: Kind) -> Answer:
    return Answer(label, _each("type", column, [kind]), (SetType(column, kind),))


def decimal_question(column: str, example: str, blocks: bool) -> Question:
    small, large = example.replace(",", "."), re.sub("[.,]", "", example)
    labels = [f"About {float(small):.0f}, with decimals", f"{large}, in thousands"]
    as_point, as_comma = labels if "." in example else labels[::-1]
    answers = (
        Answer(as_point, _each("decimal", column, ["point"]), (SetDecimal(column, "point"),)),
        Answer(as_comma, _each("decimal", column, ["comma"]), (SetDecimal(column, "comma"),)),
    )
    text = f'In "{column}", {example} could have a decimal mark or a thousands separator.'
    taken = small if "." in example else large
    text += " Which is it?" if blocks else f" It was read as {taken}."
    discreet = f'In "{column}", a point was read as the decimal mark, and a comma as thousands.'
    return Question(column, text, answers, blocks, discreet=discreet)


def date_question(column: str, example: str) -> Question:
    answers = tuple(
        Answer(label, _each("dates", column, [edit.order]), (edit,))
        for label, edit in (
            ("Day first", SetDateOrder(column, "day-first")),
            ("Month first", SetDateOrder(column, "month-first")),
        )
    )
    text = f'In "{column}", the day and the month of a date such as {example} could swap.'
    return Question(column, f"{text} Which comes first?", answers, blocks=True)


def stray_question(column: str, kind: Kind, strays: Sequence[str], blocks: bool) -> Question:
    answers = (
        type_answer(f"Read {kind}s, with the rest missing", column, kind),
        type_answer("Read all as categories", column, "category"),
    )
    text = f'"{column}" holds {kind}s, but also {quoted(strays)}.'
    text += " How should it be read?" if blocks else " It was read as categories."
    discreet = f'"{column}" holds {kind}s, but also words. It was read as categories.'
    return Question(column, text, answers, blocks, discreet=discreet)


def units_question(column: str, units: Sequence[str]) -> Question:
    answers = (
        type_answer("Use the figures as they stand", column, "number"),
        type_answer("Read all as categories", column, "category"),
    )
    listed = " and ".join(unit or "plain fractions" for unit in units)
    text = f'"{column}" mixes {listed}, so its figures may not be comparable.'
    return Question(column, text, answers, blocks=True)


def code_questions(column: Column, kept: frozenset[str]) -> Iterator[Question]:
    codes = [code for code in map(spell_number, missing_codes(column.numbers)) if code not in kept]
    if codes:
        text = (
            f'"{column.name}" holds {" and ".join(codes)}, far from its other values. Such a '
            "number often stands for missing. Here it counts as a real value."
        )
        real = keep_answer("Keep as real", column.name, codes)
        yield Question(column.name, text, (missing_answer(column.name, codes), real), warning=True)


def missing_codes(levels: Floats) -> list[float]:
    """Values such as 999999 or -9 that lie well outside the others."""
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
        factor = 2 if high[0] < 10 else 0.25 if len(ordinary) > 20 and high[0] > 99 else 1
        if all(_HIGH_CODE.fullmatch(spell_number(value)) for value in high) and (
            high[0] - ordinary[-1] > factor * np.ptp(ordinary)
        ):
            return [*low, *high]
    return low


def merge_questions(column: Column, kept: frozenset[str]) -> Iterator[Question]:
    labels = [label for label in column.labels[: _MOST_COMPARED + 1] if label not in kept]
    if len(labels) > _MOST_COMPARED or len(column.labels) < 3:
        return
    alike: dict[object, list[str]] = {}
    for label in labels:
        alike.setdefault(_meaning(label, labels), []).append(label)
    for group in (group for group in alike.values() if len(group) > 1):
        into, *others = sorted(group, key=lambda label: (-len(label), label))
        merge = Answer(
            f'Merge into "{into}"',
            _each("merge", column.name, [pair(other, into) for other in others]),
            (MergeValues(column.name, tuple(others), into),),
        )
        text = f'In "{column.name}", {quoted(group)} may mean the same. They are counted apart.'
        answers = (merge, keep_answer("Keep apart", column.name, others))
        discreet = f'Some values of "{column.name}" may mean the same. They are counted apart.'
        yield Question(column.name, text, answers, warning=True, discreet=discreet)


def _meaning(label: str, labels: Sequence[str]) -> object:
    folded = label.casefold()
    if len(folded) == 1 and folded.isalpha():
        longer = [o for o in labels if len(o) > 2 and o.isalpha() and o[0].casefold() == folded]
        folded = longer[0].casefold() if len(longer) == 1 else folded
    for synonyms in SYNONYMS:
        if folded.rstrip(".") in synonyms:
            return synonyms
    return folded if re.search(r"\d", folded) else re.sub(r"(?<=\w)[-_ ./]+(?=\w)|\.$", "", folded)
