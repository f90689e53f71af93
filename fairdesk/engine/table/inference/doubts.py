"""The questions that a column's values raise."""

import re
from collections.abc import Iterator, Sequence

from fairdesk.engine.plan.edits import (
    FillBlanks,
    KeepValues,
    MarkMissing,
    MergeValues,
    SetDateOrder,
    SetDecimal,
    SetType,
)
from fairdesk.engine.plan.questions import Answer, Question, option, pair
from fairdesk.engine.table.inference.spellings import NO, OPPOSITES, SYNONYMS
from fairdesk.engine.table.model import NUMERIC_LABEL, Column, Kind
from fairdesk.engine.wording import quoted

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


def blank_question(column: Column) -> Question:
    """For a column of one value and blanks, as when a form records only the ticks."""
    name, (value,) = column.name, column.labels
    other = _opposite(value)
    answers = (
        Answer(f'Blank means "{other}"', _each("blank", name, [other]), (FillBlanks(name, other),)),
        keep_answer("Blank means not known", name, [""]),
    )
    text = f'"{name}" holds only {quoted([value])} and blanks. Does a blank mean "{other}"?'
    discreet = f'"{name}" holds only one value and blanks. The blanks are read as not known.'
    return Question(name, text, answers, discreet=discreet)


def is_flag(column: Column) -> bool:
    """Whether it holds one word, or 1, and blanks."""
    if len(column.labels) != 1:
        return False
    (value,) = column.labels
    return (value == "1" or not re.fullmatch(NUMERIC_LABEL, value)) and bool(column.missing.any())


def _opposite(value: str) -> str:
    folded = value.casefold()
    other = OPPOSITES.get(folded, "yes" if folded in NO - {"f"} else "no")
    return other if value.islower() else other.upper() if value.isupper() else other.capitalize()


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
