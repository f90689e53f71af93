"""The paths from a protected column to the decision, in words."""

from collections.abc import Iterator

from fairdesk.engine.methods.effects import Comparison
from fairdesk.engine.methods.effects.story import Bundle, Story
from fairdesk.report.blocks import Block, Paragraph, Row, Table
from fairdesk.report.messages import Message, Vocabulary, fixed, say
from fairdesk.report.sections.effects.phrases import (
    MOST_NAMED,
    blank_for,
    fewest,
    is_settled,
    path_name,
    sides,
    unsigned,
    who,
)
from fairdesk.report.sections.outcomes import spoken

KINDS = {
    "direct": "Direct",
    "suspect": "Suspect",
    "partly suspect": "Partly suspect",
    "unreviewed": "Not reviewed",
    "accepted": "Accepted",
}
KEY = (
    "A direct gap is one between people who are alike in the decision's other causes. A suspect "
    "path passes a column that is not a fair basis for the decision, and an accepted path only "
    "columns that are. Paths overlap, so their sizes need not add up to any total."
)


def story_title(comparison: Comparison, words: Vocabulary) -> Message:
    return say(
        "How {column} reaches {decision}: {group} against {others}",
        column=words.column(comparison.column),
        decision=words.column(words.study.outcome.name),
        **who(comparison, words),
    )


def route_text(bundle: Bundle, words: Vocabulary) -> Message:
    if bundle.kind == "direct":
        return say("Through no other column")
    if not bundle.drawn:
        return say(
            "Through {columns}, where the graph has no arrow but could have missed one",
            columns=words.columns(bundle.columns, most=MOST_NAMED),
        )
    return say(
        "Through {first}, and from there by {count} routes",
        one="Through {path}",
        first=words.column(bundle.path[1]),
        path=path_name(bundle.path[1:-1], words),
        count=fixed(bundle.count),
    )


def unit_text(words: Vocabulary) -> Message:
    return say(
        "Each arrow is one way in which the groups come to differ in {decision}."
        if words.study.outcome.numeric
        else "Each arrow is one way in which the groups come to differ. Points are percentage "
        "points of the share who were {outcome}.",
        decision=words.decision,
        outcome=spoken(words),
    )


def size_text(bundle: Bundle, comparison: Comparison, words: Vocabulary) -> Message:
    size, about = bundle.size, sides(comparison)
    if size.value is None:
        return say("No figure: too few {people} can be compared", people=words.people)
    if bundle.kind == "direct" and is_settled(size):
        return say("No gap could show: other columns settle the decision")
    if not size.excludes_zero:
        return say("Could be chance: {gap}", about=about, gap=words.gap(size))
    return say(
        "Worse off by {gap}" if size.value > 0 else "Better off by {gap}",
        about=about,
        gap=words.gap(unsigned(size)),
    )


def story_notes(story: Story, comparison: Comparison, words: Vocabulary) -> Iterator[Block]:
    column = words.column(comparison.column)
    if story.shared:
        text = say(
            "The groups also differ in {columns}. That is a shared background and no path, since "
            "{column} does not cause it. The figures allow for it.",
            columns=words.columns(story.shared, most=MOST_NAMED),
            column=column,
        )
        yield Paragraph(text, "note")
    if story.left_out:
        text = say(
            "Further paths start at {columns}. The whole graph has them.",
            columns=words.columns(story.left_out, most=MOST_NAMED),
        )
        yield Paragraph(text, "note")
    if not any(each.drawn for each in story.paths[1:]):
        text = say(
            "The graph shows no path from {column} through another column. It can miss one, above "
            "all in a small table.",
            column=column,
        )
        yield Paragraph(text, "note")


def story_table(story: Story, comparison: Comparison, words: Vocabulary) -> Table:
    rows = (
        Row(
            (route_text(each, words), KINDS[each.kind], words.gap(each.size, blank_for(each.size))),
            fewest(comparison),
        )
        for each in story.paths
    )
    return Table(story_title(comparison, words), ("Path", "Kind", "Worse off by"), tuple(rows), KEY)
