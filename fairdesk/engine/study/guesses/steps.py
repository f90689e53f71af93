"""Puts the values of a selection in order, by the words that name its steps."""

import re

from fairdesk.engine.study.guesses.outcomes import neither
from fairdesk.engine.table.inference.names import words_of
from fairdesk.engine.table.model import Column

_MOST_STEPS = 15
_FEWEST_STEPS = 3
# Earliest first.
_STEPS = [
    re.compile(rf"\b({words})\b")
    for words in (
        r"appl(ied|icant|ication)|new|received|submitted|nominated|eligible",
        r"(pre ?)?screen\w*|review\w*|sift\w*|longlist\w*|qualified",
        r"shortlist\w*|short listed",
        r"phone|telephone",
        r"test\w*|exam\w*|assess\w*",
        r"interview\w*|on ?site|panel",
        r"references?|background",
        r"offer\w*",
        r"accepted",
        r"hired?|promot\w+|appointed|started|joined|onboard\w*",
    )
]
_FELL_AT = re.compile(r"\b(fail\w*|not|no|reject\w*|unsuccessful)\b")
_AFTER = re.compile(r"\b(after|following|post)\b")
_ROUND = {r"\b(second|2nd|2)\b": 0.1, r"\b(third|3rd|3)\b": 0.2, r"\b(final|last)\b": 0.3}
_NUMBERED = re.compile(r"(?:step |stage )?(\d+)\b\W*[^\W\d]", re.IGNORECASE)


def step_order(decision: Column) -> tuple[str, ...]:
    """With each withdrawal that names a step placed after it. Empty unless all have a place."""
    if decision.ordered or decision.missing_code > _MOST_STEPS:
        return ()
    withdrawals = neither(decision)
    steps = [label for label in decision.labels if label not in withdrawals]
    numbered = [_NUMBERED.match(label) for label in steps]
    if all(numbered):
        places = {label: float(m[1]) for label, m in zip(steps, numbered, strict=True) if m}
        withdrawals = ()
    else:
        places = {label: place for label in steps if (place := _place(label)) is not None}
    if len(set(places.values())) < max(len(steps), _FEWEST_STEPS):
        return ()
    for label in withdrawals:
        if (place := _place(label)) is not None:
            places[label] = place + (-0.45 if "before" in words_of(label).split() else 0.05)
    return tuple(sorted(places, key=lambda label: (places[label], label)))


def _place(label: str) -> float | None:
    words = words_of(label)
    named = [place for place, pattern in enumerate(_STEPS) if pattern.search(words)]
    if not named:
        return None
    # A phone interview is a phone call, and to fail a step is to stop just short of it.
    place = 3 if 3 in named and not _FELL_AT.search(words) else max(named)
    short = _FELL_AT.search(words) and not _AFTER.search(words)
    later = sum(more for pattern, more in _ROUND.items() if re.search(pattern, words))
    return place + later - (0.5 if short else 0)
