"""The indirect effect, its paths, and the paper's three steps."""

from collections.abc import Iterator

from fairdesk.engine.methods.effects import Comparison
from fairdesk.engine.methods.effects.overlap import GOOD_OVERLAP
from fairdesk.engine.methods.effects.redlining import Redlining
from fairdesk.report.blocks import Block, Paragraph, Row, Table
from fairdesk.report.messages import Vocabulary, fixed, listed, name, say, sentences
from fairdesk.report.numbers import rate
from fairdesk.report.sections.effects.phrases import (
    MOST_NAMED,
    blank_for,
    fewest,
    path_name,
    sides,
    unmeasured,
    unsigned,
    who,
)

# From this share on, the reader is told how much rests on a model.
NOTABLY_MODELLED = 0.1
MOST_WITNESSES = 3


def indirect_sentence(comparison: Comparison, redlining: Redlining, words: Vocabulary) -> Paragraph:
    indirect, about = comparison.indirect, sides(comparison)
    effect, through = indirect.headline, words.columns(indirect.through, most=MOST_NAMED)
    if indirect.witnesses:
        text = say(
            "What runs through {columns} cannot be told apart from what runs along other paths, "
            "because both pass through {witnesses}. More data would not help, so no total is "
            "given. Such a column is called a recanting witness.",
            columns=through,
            witnesses=words.columns(each.column for each in indirect.witnesses),
        )
        return Paragraph(text, "warning")
    if effect.value is None:
        return Paragraph(unmeasured(comparison, effect, words, indirect=True), "warning")
    if not indirect.through:
        text = say(
            "No path from {column} to the decision passes a column that is suspect or not yet "
            "reviewed, so there is no indirect effect to measure."
            if redlining.unreviewed
            else "No path from {column} to the decision passes anything marked suspect, so there "
            "is no indirect effect to measure.",
            column=words.column(comparison.column),
        )
        return Paragraph(text, "lead")
    people = who(comparison, words)
    if not effect.excludes_zero:
        text = say(
            "What reaches {group} through {columns} could be chance. It is {gap}.",
            about=about,
            columns=through,
            gap=words.gap(effect),
            **people,
        )
        return Paragraph(text, "lead")
    text = say(
        "Through {columns}, {group} are worse off by {gap}. They would gain that much if they "
        "were like {others} there. This is called the indirect effect."
        if effect.value > 0
        else "Through {columns}, {group} are better off by {gap}. They would lose that much if "
        "they were like {others} there. This is called the indirect effect.",
        about=about,
        columns=through,
        gap=words.gap(unsigned(effect)),
        **people,
    )
    question = say(
        "Are these a fair basis for the decision?",
        one="Is {columns} a fair basis for the decision?",
        count=fixed(len(indirect.through)),
        columns=through,
    )
    return Paragraph(sentences(text, question if redlining.unreviewed else None), "lead")


def indirect_blocks(comparison: Comparison, redlining: Redlining, words: Vocabulary) -> list[Block]:
    return [
        indirect_sentence(comparison, redlining, words),
        *_doubts(comparison, words),
        *_limits(comparison, words),
    ]


def _doubts(comparison: Comparison, words: Vocabulary) -> Iterator[Block]:
    indirect = comparison.indirect
    for witness in indirect.witnesses[:MOST_WITNESSES]:
        text = say(
            "{counted} is a path in question, and {other} is not. There would be a figure if "
            "{column} were marked as suspect, so that both counted.",
            counted=path_name(witness.redlined_path, words),
            other=path_name(witness.other_path, words),
            column=words.column(witness.column),
        )
        yield Paragraph(text, "note")
    if indirect.depends_on and (span := indirect.over_orientations) and not indirect.few:
        text = say(
            "The data cannot tell which way some arrows point ({arcs}). Depending on that, the "
            "effect is between {low} and {high}, where it can be measured.",
            about=sides(comparison),
            arcs=listed((name(f"{a} – {b}") for a, b in indirect.depends_on), most=MOST_NAMED),
            low=words.gap(span[0]),
            high=words.gap(span[1]),
        )
        yield Paragraph(text, "note")


def _limits(comparison: Comparison, words: Vocabulary) -> Iterator[Block]:
    indirect, about = comparison.indirect, sides(comparison)
    if indirect.headline.value is None:
        return
    if len(indirect.through) > 1:
        yield Paragraph(
            "This is measured for all these columns at once. Their effects overlap, so the sizes "
            "of the single paths need not add up to it.",
            "note",
        )
    if missing := (*indirect.unlinked, *indirect.unproven):
        text = say(
            "The graph has no path through {columns}. That is measured all the same, because the "
            "search for arrows can miss one.",
            columns=words.columns(missing, "or", MOST_NAMED),
        )
        yield Paragraph(text, "note")
    if indirect.set_aside:
        text = say(
            "This leaves out {arcs}, which chance could have put in the graph. If that is real, "
            "this figure mixes in what runs along other paths.",
            arcs=listed(path_name(arc, words) for arc in indirect.set_aside),
        )
        yield Paragraph(text, "warning")
    if indirect.covered < GOOD_OVERLAP:
        text = say(
            "The effect speaks for the {share} of {group} whose background is also found among "
            "{others}.",
            about=about,
            share=rate(indirect.covered),
            **who(comparison, words),
        )
        yield Paragraph(text, "warning")
    if indirect.modelled >= NOTABLY_MODELLED:
        text = say(
            "For {share} of this change, too few of the group have such values to show what would "
            "happen, so it comes from a model. The interval takes that model on trust.",
            about=about,
            share=rate(indirect.modelled),
        )
        yield Paragraph(text, "warning" if indirect.modelled >= 0.5 else "note")


def indirect_workings(comparison: Comparison, words: Vocabulary, most: int) -> Iterator[Block]:
    indirect, steps = comparison.indirect, comparison.indirect.three_steps
    if shown := indirect.paths[:most]:
        note = say(
            "The {count} shortest of {total} are listed.",
            count=fixed(len(shown)),
            total=fixed(indirect.path_count),
        )
        yield Table(
            "Paths that carry the indirect effect",
            ("Path",),
            tuple(Row((path_name(path, words),)) for path in shown),
            note if indirect.path_count > len(shown) else "",
        )
    if steps.difference is None or not indirect.through or comparison.direct.weighted.few:
        return
    lines = (
        (say("1. Direct gap alone"), words.gap(steps.direct, blank_for(steps.direct))),
        (say("2. With these paths left open"), words.gap(steps.combined)),
        (say("3. The difference"), words.gap(steps.difference)),
    )
    yield Table(
        "A simpler measure: the three-step difference",
        ("Step", "Gap"),
        tuple(Row(cells, fewest(comparison), groups=(comparison.group,)) for cells in lines),
        say(
            "Step 2 holds {columns} alike. This measure gives a figure even where fair and suspect "
            "paths share a column, so that none can be known.",
            columns=words.columns(steps.given) if steps.given else say("nothing"),
        ),
    )
