"""The pages between page one and the technical appendix."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Bullets, Heading, Paragraph
from fairdesk.report.document.appendix import privacy_text, provenance
from fairdesk.report.messages import fixed, name, say, sentences
from fairdesk.report.numbers import count
from fairdesk.report.sections import benchmark
from fairdesk.report.sections.answer import Passage, Story
from fairdesk.report.sections.answer.advice import LIMITS, next_steps

# A part's key, its title and its blocks.
Outline = Iterator[tuple[str, str, Sequence[Block]]]


def explanation(told: Story | None, cross_checks: bool) -> Outline:
    """A brief by itself has no `cross_checks`, which would read as rival answers."""
    if told:
        firm, other = _titled(told.firmness), _titled(told.other_ways) if cross_checks else []
        blocks = (*told.accounts.blocks, *firm, *other)
        yield "accounts", told.accounts.title, blocks
        yield "worst", told.worst.title, told.worst.blocks


def closing(told: Story | None, result: Result) -> Outline:
    missed = told.missed.blocks if told else ()
    limits = LIMITS if result.study.has_decision else benchmark.LIMITS
    yield "limits", "What it does not show", (*missed, Bullets(limits))
    if told:
        yield "next", "What to do next", (Bullets(tuple(next_steps(told.lead))),)


def colophon(result: Result) -> tuple[Block, ...]:
    """What a brief must say of itself when no appendix follows."""
    ledger = result.study.ledger
    left_out = (
        say(
            "Left out because {reason}: {rows} of the file's {read} rows.",
            about=ledger.read,
            reason=name(entry.reason),
            rows=count(entry.count),
            read=fixed(ledger.read),
        )
        for entry in ledger.left_out
    )
    made = (each.text for each in provenance(result) if isinstance(each, Paragraph))
    more = "The technical appendix, which this copy leaves out, gives the methods and every choice."
    return (Paragraph(sentences(*left_out, privacy_text(result.plan), more, *made), "note"),)


def _titled(passage: Passage) -> list[Block]:
    return [Heading(passage.title), *passage.blocks] if passage.blocks else []
