"""What to call each outcome, so that it can follow "were"."""

from collections.abc import Sequence

from fairdesk.engine.study import Outcome
from fairdesk.report.words import listing, words_in

MOST_QUOTED = 3

_YES, _NO = {"yes", "y", "true", "t", "1"}, {"no", "n", "false", "f", "0"}
# Things that are done to a person. "Defaulted" and "passed" look alike, but are not.
_DONE = {
    *("accepted", "admitted", "appointed", "approved", "arrested", "audited", "called", "charged"),
    *("chosen", "cited", "convicted", "denied", "detained", "dismissed", "expelled", "fined"),
    *("fired", "flagged", "frisked", "funded", "hired", "interviewed", "invited", "kept", "laid"),
    *("promoted", "refused", "rejected", "released", "retained", "searched", "selected"),
    *("shortlisted", "stopped", "suspended", "terminated", "turned", "declined"),
}
_PARTICLES = {"for", "off", "back", "down", "to", "on"}
_OF_NOUNS = {
    **{"admit": "admitted", "admission": "admitted", "approval": "approved", "approve": "approved"},
    **{"arrest": "arrested", "callback": "called back", "denial": "denied", "deny": "denied"},
    **{"frisk": "frisked", "hire": "hired", "interview": "interviewed", "layoff": "laid off"},
    **{
        "promotion": "promoted",
        "search": "searched",
        "searches": "searched",
        "termination": "terminated",
    },
}
_FILLERS = {"is", "was", "were", "got", "flag", "conducted", "made", "performed"}
_AMOUNTS = {"pay", "salary", "wage", "wages", "earnings", "income", "bonus", "score", "rate"}


def outcome_phrases(outcome: Outcome, called: str) -> tuple[str, str]:
    """The good and the bad one: "hired" and "not hired", or else the data's own values."""
    if outcome.numeric:
        halves = f"in the upper half for {called}", f"in the lower half for {called}"
        return halves if outcome.sign > 0 else halves[::-1]
    good = outcome.good_labels
    bad = tuple(label for label in outcome.classes.labels if label not in good)
    ours, theirs = (_done(side, other, called) for side, other in ((good, bad), (bad, good)))
    if ours or theirs:
        return ours or _negated(theirs), theirs or _negated(ours)
    return _quoted(good, bad, called), _quoted(bad, good, called)


def amount_phrase(column: str) -> str:
    """Such as "base salary" for Base_Salary; nothing for a name that may be a code."""
    words = words_in(column)
    plain = all(word.isalpha() and len(word) > 2 for word in words) and not column.isupper()
    return (
        " ".join(words) if words and plain and words[-1] in _AMOUNTS and "(" not in column else ""
    )


def _done(labels: Sequence[str], others: Sequence[str], column: str) -> str:
    if {each.lower() for each in labels} <= _YES and {each.lower() for each in others} <= _NO:
        words = [word for word in words_in(column) if word not in _FILLERS]
        return _OF_NOUNS.get(" ".join(words)) or _participle(column, words)
    if len(labels) != 1:
        return ""
    return _participle(labels[0], words_in(labels[0]))


def _participle(text: str, words: list[str]) -> str:
    done, *rest = words[words[:1] == ["not"] :] or [""]
    if done not in _DONE or (rest and rest[0] not in _PARTICLES):
        return ""
    # An abbreviation keeps its capitals, as in "selected for RIF".
    kept = set() if text.isupper() else set(text.replace("_", " ").split())
    return " ".join(word.upper() if word.upper() in kept else word for word in words)


def _negated(phrase: str) -> str:
    return phrase.removeprefix("not ") if phrase.startswith("not ") else f"not {phrase}"


def _quoted(labels: Sequence[str], others: Sequence[str], column: str) -> str:
    negated = len(labels) > MOST_QUOTED and len(others) < len(labels)
    values = listing((f"“{label}”" for label in (others if negated else labels)), "or")
    return f"{'not ' * negated}recorded as {values} under {column}"


def is_worded(outcome: Outcome) -> bool:
    """Whether the data has a word of its own for either outcome."""
    good = outcome.good_labels
    bad = tuple(label for label in outcome.classes.labels if label not in good)
    return bool(_done(good, bad, outcome.name) or _done(bad, good, outcome.name))
