"""The report's section on individuals."""

from collections.abc import Iterator

from fairdesk.engine.methods.individuals import INDIVIDUALS, SIDES
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, details
from fairdesk.report.messages import Vocabulary, say
from fairdesk.report.sections.individuals import overview, people

MOST_LISTED = 25


def _build(result: Result) -> Iterator[Block]:
    found, words = result.get(INDIVIDUALS), Vocabulary.of(result)
    for test in found.tests if found else ():
        yield Heading(say("Individuals by {column}", column=words.column(test.column)))
        yield overview.headline(test, words)
        yield overview.basis(test, words)
        yield from details([overview.counts_table(test, words)], not test.all_harmed.beyond_chance)
        for side in SIDES:
            if len(test.flagged(side).rows):
                yield people.list_table(words, test, side, MOST_LISTED)


def _summary(result: Result) -> tuple[Paragraph, ...]:
    found, words = result.get(INDIVIDUALS), Vocabulary.of(result)
    tests = found.tests if found else ()
    return tuple(overview.headline(test, words) for test in tests if test.all_harmed.beyond_chance)


SECTIONS: tuple[Section, ...] = (
    Section(
        "individuals",
        "Individuals",
        lambda result: tuple(_build(result)),
        _summary,
        method=(
            "Individuals are compared by situation testing: the outcomes of a person's nearest "
            "neighbours in the reference group against those of their nearest in their own. People "
            "tied for the last places share them. The count to expect by chance comes from drawing "
            "the outcomes again, many times, from a model of the decision that leaves out the "
            "group. Rows of one cluster are drawn as alike as they are in the data.",
        ),
    ),
)
