"""What a breakdown shows, in words."""

from typing import Any

from fairdesk.engine.methods.breakdown import Breakdown, ValueGap
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.study.slices import BLANK
from fairdesk.report.messages import (
    Message,
    Name,
    Vocabulary,
    category,
    fixed,
    listed,
    name,
    say,
    sentences,
)

MOST_NAMED = 4


def value_name(entry: Breakdown, each: ValueGap) -> Name:
    if entry.kind != "values" or each.value == BLANK:
        return name(each.value)
    return category(((entry.column, each.value),))


def sides(entry: Breakdown, words: Vocabulary) -> dict[str, Any]:
    return words.sides(entry.group, entry.reference) | {"column": words.in_prose(entry.column)}


def verdict(entry: Breakdown, words: Vocabulary) -> Message:
    if len(entry.tested) < 2:
        return say(
            "Fewer than two values of {column} have enough {group} and {others} to compare.",
            **sides(entry, words),
        )
    return change(entry, words) if entry.kind == "periods" else outliers(entry, words)


def outliers(entry: Breakdown, words: Vocabulary) -> Message:
    if not entry.outliers:
        return say(
            "The gap between {group} and {others} differs by {column}, but the figures cannot say "
            "where it is worst: none stands out from the rest by more than chance."
            if is_shown(entry.differ_evidence)
            else "The gap between {group} and {others} is not shown to differ by {column}: none "
            "stands out from the rest by more than chance. That clears none of them: the gap "
            "may be in all of them alike.",
            about=entry.people,
            **sides(entry, words),
        )
    return say(
        "By {column}, the gap between {group} and {others} is worse than elsewhere, beyond "
        "chance, in {values}.",
        about=entry.people,
        values=worst_values(entry, words),
        **sides(entry, words),
    )


def worst_values(entry: Breakdown, words: Vocabulary) -> Message:
    def named(each: ValueGap) -> Message:
        value = value_name(entry, each)
        return say(
            "{value} ({gap})",
            about=each.people,
            otherwise=value,
            value=value,
            gap=_sided(each, words),
        )

    return listed(map(named, entry.outliers), most=MOST_NAMED)


def dated(entry: Breakdown) -> list[ValueGap]:
    return [each for each in entry.tested if each.value != BLANK]


def change(entry: Breakdown, words: Vocabulary) -> Message:
    if entry.change is None or entry.change.value is None:
        return say("There are too few periods to tell whether the gap has changed.")
    first, *_, last = dated(entry)
    course = say(
        "The gap between {group} and {others} was {first} in {start} and {last} in {end}.",
        about=(*first.people, *last.people),
        first=_sided(first, words),
        last=_sided(last, words),
        start=name(first.value),
        end=name(last.value),
        **sides(entry, words),
    )
    return sentences(course, direction(entry, words))


def direction(entry: Breakdown, words: Vocabulary) -> Message:
    assert entry.change and entry.change.value is not None
    if is_shown(entry.change_evidence):
        return say(
            "There is {grade} evidence that it is getting worse for {group}."
            if entry.change.value > 0
            else "There is {grade} evidence that it is moving in favour of {group}.",
            about=entry.people,
            grade=say("strong") if entry.change_evidence == "strong" else say("some"),
            group=words.group(entry.group),
        )
    return say(
        "It differs between periods, but is not shown to move steadily one way."
        if is_shown(entry.differ_evidence)
        else "Over the {count} periods, the change could be chance.",
        about=entry.people,
        count=fixed(len(dated(entry))),
    )


def _sided(each: ValueGap, words: Vocabulary) -> Message:
    gap = each.gap.value or 0
    return say(
        "{gap}" if gap >= 0 else "{gap} in their favour", about=each.people, gap=words.gap(abs(gap))
    )
