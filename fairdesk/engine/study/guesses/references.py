"""Whom each group is compared with, whatever the outcome."""

import re

from fairdesk.engine.study.groups import PROTECTED_AGE, Grouping
from fairdesk.engine.study.guesses.rows import Guess
from fairdesk.engine.study.guesses.topics import MEN, MINORITIES, WOMEN, topic_of
from fairdesk.engine.table.inference.names import words_of
from fairdesk.engine.table.inference.spellings import NO, YES
from fairdesk.engine.table.model import Column

_NOT_HISPANIC = r"(not|non) (of )?hispanic( or latin[oax]| origin)?"
_WHITE = re.compile(rf"({_NOT_HISPANIC} )?(white|caucasian)( alone)?( {_NOT_HISPANIC}| british)?")


def reference_of(column: Column, grouping: Grouping) -> Guess:
    known = [code for code in range(len(grouping.labels)) if code not in grouping.unknown]
    usual = _conventional(column, grouping.labels)
    candidates = [code for code in known if grouping.labels[code] in usual]
    largest = grouping.labels[max(candidates or known, key=lambda code: grouping.people[code])]
    if candidates:
        return Guess(largest, "that is the usual comparison")
    return Guess(largest, "it is the largest known group")


def _conventional(column: Column, labels: tuple[str, ...]) -> list[str]:
    topic, name = topic_of(column), words_of(column.name)
    words = {label: words_of(label) for label in labels}
    spoken = set(words.values())
    if spoken & YES and spoken & NO:
        # A yes/no column is named for one of its two groups.
        if re.search(rf"\b(female|wom[ae]n|non white|over|above|{MINORITIES})\b", name):
            return [label for label in labels if words[label] in NO]
        if re.search(r"\b(male|white|caucasian)\b", name):
            return [label for label in labels if words[label] in YES]
    if topic == "sex":
        # M beside H is Spanish for a woman.
        men = MEN if spoken & (WOMEN | {"w"}) else MEN - {"m"}
        return [label for label in labels if words[label] in men]
    if topic == "age":
        return [label for label in labels if _young(label)]
    white = [
        label
        for label, said in words.items()
        if _WHITE.fullmatch(said) or (said == "w" and "b" in spoken)
    ]
    others = [label for label in labels if re.fullmatch(_NOT_HISPANIC, words[label])]
    return (white or others) if topic else []


def _young(label: str) -> bool:
    top = re.search(r"(?:under|less than|below|<=?|\d ?(?:-|–|to)) ?(\d+)$", label.casefold())
    # Under 25 is no stand-in for under 40.
    return top is not None and PROTECTED_AGE - 1 <= int(top[1]) <= PROTECTED_AGE
