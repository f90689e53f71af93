"""Phrases and cells that the direct and the indirect effect share."""

from collections.abc import Sequence
from typing import Any

from fairdesk.engine.methods.effects import Comparison
from fairdesk.engine.stats.measure import Measure
from fairdesk.report.messages import Message, Name, Vocabulary, category, name, say
from fairdesk.report.numbers import TOO_FEW, Number, Style

MOST_NAMED = 6


def who(comparison: Comparison, words: Vocabulary) -> dict[str, Any]:
    return words.sides(comparison.group, comparison.against)


def sides(comparison: Comparison) -> tuple[int, int]:
    return comparison.group_people, comparison.reference_people


def fewest(comparison: Comparison) -> int:
    return min(comparison.group_people, comparison.reference_people)


def blank_for(measure: Measure) -> str:
    if measure.reason.startswith("not identifiable"):
        return "cannot be told apart"
    return TOO_FEW if measure.reason.startswith("too few") else "undefined"


def cell(measure: Measure, style: Style) -> Number:
    return Number.of(measure, style, blank_for(measure))


def unsigned(measure: Measure) -> Measure:
    """For a sentence that gives the direction in words."""
    return measure.scaled(-1 if (measure.value or 0) < 0 else 1)


def is_settled(gap: Measure) -> bool:
    """Whether everyone who is alike had the very same outcome."""
    return gap.value == 0 and gap.standard_error == 0


def path_name(path: Sequence[str], words: Vocabulary) -> Name:
    return name(" → ".join(map(words.column, path)))


def subpopulation_name(columns: Sequence[str], values: Sequence[str], words: Vocabulary) -> Name:
    pairs = tuple(zip(columns, values, strict=True))
    text = ", ".join(f"{words.column(column)}: {value}" for column, value in pairs)
    return category(pairs, text or "everyone")


def unmeasured(
    comparison: Comparison, measure: Measure, words: Vocabulary, indirect: bool = False
) -> Message:
    # The engine's reason for a very small group would give its size away.
    small = measure.reason.startswith(TOO_FEW)
    return say(
        "The indirect effect on {group} cannot be measured: {reason}. That is not the same as no "
        "effect."
        if indirect
        else "The direct gap for {group} cannot be measured: {reason}. That is not the same as no "
        "discrimination.",
        group=words.group(comparison.group),
        reason=say("one side is too small") if small else name(measure.reason),
    )
