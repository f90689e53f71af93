"""Wording that the rates and the legal layouts share."""

from collections.abc import Sequence

from fairdesk.engine.conditions import Group
from fairdesk.engine.stats.evidence import Grade, is_shown
from fairdesk.report.messages import Message, Name, Vocabulary, say
from fairdesk.report.messages.text import About
from fairdesk.report.numbers import Number, count, remark

MOST_NAMED_COLUMNS = 8
INTERVALS = say("Brackets hold 95% intervals: the range in which the true figure probably lies.")


def verdict(evidence: Grade, about: Sequence[int]) -> Message:
    return {
        "strong": say("That is strong evidence of a real difference.", about=about),
        "some": say(
            "That is some evidence of a real difference: chance alone would seldom give it, unless "
            "many groups are compared.",
            about=about,
        ),
        "not shown": say("The difference could be chance.", about=about),
        "cannot tell": say("There are too few to tell whether that is chance.", about=about),
    }[evidence]


def weighting(words: Vocabulary) -> Message | None:
    if words.study.sample.survey is None:
        return None
    return say("Rates and averages use the survey weights, and counts do not.")


def label(words: Vocabulary, group: Group, reference: Group | None) -> Name | Message:
    own = words.label(group)
    return say("{group} (reference)", group=own) if group == reference else own


def heads(words: Vocabulary) -> Message:
    """The header of a column of counts."""
    return say("{people}", people=words.cases)


def graded(evidence: Grade, worse: bool) -> Number:
    """A cell for a grade, with the way that it points."""
    way = (": worse off" if worse else ": better off") if is_shown(evidence) else ""
    return remark(evidence.capitalize() + way)


def ratio_number(ratio: float | None) -> Number:
    """Rounding must not show 0.797, or 0.7997, as if it met four-fifths."""
    if ratio is not None and 0.795 <= ratio < 0.8 - 1e-12:
        return Number(min(ratio, 0.799), blank="–")
    return Number(ratio, "ratio", blank="–")


def with_counts(words: Vocabulary, share: Number, hits: Number, size: int, about: About) -> Message:
    """Weighted rates are not the quotients of the counts, so they stand alone."""
    alone = say("{rate}", about=about, rate=share)
    if words.study.sample.survey is not None:
        return alone
    return say(
        "{rate} ({hits} of {size})",
        about=about,
        otherwise=alone,
        rate=share,
        hits=hits,
        size=count(size),
    )
