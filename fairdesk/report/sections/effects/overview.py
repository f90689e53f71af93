"""The report's section: every comparison in a table, and the strongest in full."""

from collections.abc import Iterator

from fairdesk.engine.methods.effects import EFFECTS, GROUP_EFFECTS, Comparison, Effects
from fairdesk.engine.methods.effects.story import story_of
from fairdesk.engine.methods.graph import GRAPH
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Row, Table, details
from fairdesk.report.messages import Vocabulary, fixed, say, sentences
from fairdesk.report.numbers import count
from fairdesk.report.sections.effects.beside_answer import beside_answer
from fairdesk.report.sections.effects.direct import direct_blocks, direct_sentence
from fairdesk.report.sections.effects.indirect import (
    indirect_blocks,
    indirect_sentence,
    indirect_workings,
)
from fairdesk.report.sections.effects.phrases import blank_for, fewest, who
from fairdesk.report.sections.effects.story import story_notes, story_table
from fairdesk.report.sections.effects.subpopulations import (
    subpopulation_chart,
    subpopulation_table,
)

MOST_IN_FULL = 3
LEADING_ROWS, MOST_IN_TABLE = 12, 300
MOST_PATHS = 30
WITHIN_A_GROUP = (
    "These figures take it as given who is here, and leave out how people came to be. Trying one "
    "group after another will turn up a gap by chance, which only the findings correct for."
)


def _table(comparisons: list[Comparison], words: Vocabulary) -> Table:
    shown = comparisons[:MOST_IN_TABLE]
    rows = tuple(
        Row(
            (
                words.label(each.group),
                words.label(each.against),
                count(each.group_people),
                *(words.gap(part, blank_for(part)) for part in each.headlines),
            ),
            fewest(each),
            (each.column,),
        )
        for each in shown
    )
    note = say(
        "A positive figure means that the group is worse off. Brackets hold 95% intervals, each "
        "taken alone: among many groups, one can miss zero by chance."
    )
    if len(shown) < len(comparisons):
        listing = say(
            "The {count} strongest of {total} comparisons are listed.",
            count=fixed(len(shown)),
            total=fixed(len(comparisons)),
        )
        note = sentences(note, listing)
    header = ("Group", "Against", "Number", "Direct", "Indirect")
    return Table("Each group against its reference", header, rows, note).leading_with(LEADING_ROWS)


def _level(effects: Effects, result: Result, words: Vocabulary) -> Iterator[Block]:
    ranked = [each for each in effects.strongest_first() if each.group_people]
    if not ranked:
        yield Paragraph("Only the reference group is found here, so there is nothing to compare.")
        return
    yield _table(ranked, words)
    if not effects.within:
        first = ranked[0]
        story = story_of(
            result.study, result.plan, result[GRAPH], first.column, first.label, Progress()
        )
        yield from beside_answer(result, first, first.direct)
        yield story_table(story, first, words)
        yield from story_notes(story, first, words)
    for each in ranked[: 1 if effects.within else MOST_IN_FULL]:
        yield from details(_in_full(each, effects, words), each is not ranked[0])


def _in_full(each: Comparison, effects: Effects, words: Vocabulary) -> Iterator[Block]:
    title = say("{group} against {others}", **who(each, words))
    yield Heading(title, 3 if effects.within else 2, fewest(each))
    yield Heading("Direct", 3)
    yield from direct_blocks(each, effects.alpha, words)
    strata = each.direct.partition
    if strata.columns and strata.listed:
        yield from details(subpopulation_chart(each, strata, words))
        yield from details([subpopulation_table(each, strata, words)])
    yield Heading("Indirect", 3)
    yield from indirect_blocks(each, effects.redlining, words)
    yield from details(indirect_workings(each, words, MOST_PATHS))


def build(result: Result) -> list[Block]:
    system, group, words = result.get(EFFECTS), result.get(GROUP_EFFECTS), Vocabulary.of(result)
    blocks: list[Block] = []
    if system:
        blocks.append(
            Paragraph(
                "A direct gap remains between people who are alike in everything else that the "
                "graph shows acting on the decision. An indirect effect, or redlining, reaches the "
                "decision through a column that is not accepted as a basis for it. Both take the "
                "graph as true, and neither can allow for a cause that is not in the table."
            )
        )
        blocks += _level(system, result, words)
    if group:
        blocks.append(Heading(say("Only where {where}", where=words.where(group.within))))
        blocks.append(Paragraph(WITHIN_A_GROUP, "note"))
        blocks += _level(group, result, words)
    return blocks


def summary(result: Result) -> Iterator[Paragraph]:
    words = Vocabulary.of(result)
    for effects in filter(None, (result.get(EFFECTS), result.get(GROUP_EFFECTS))):
        start = say(
            "The causal graph was read where {where}."
            if effects.within
            else "The causal graph was read for everyone.",
            where=words.where(effects.within),
        )
        found = []
        if direct := effects.standing_out(direct=True):
            found.append(direct_sentence(direct, direct.direct, words).text)
        if indirect := effects.standing_out(direct=False):
            found.append(indirect_sentence(indirect, effects.redlining, words).text)
        if not found:
            found.append(
                "It singles out no path along which a group is clearly and materially worse off. "
                "That does not clear the decision: some paths are too faint or too thinly "
                "populated to measure."
            )
        yield Paragraph(sentences(start, *found))
