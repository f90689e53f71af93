"""The answer within each value of a column, and over time."""

from collections.abc import Iterable, Iterator

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.breakdown import BREAKDOWN, Breakdown
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Block, Heading, Section, details
from fairdesk.report.messages import Vocabulary, say
from fairdesk.report.sections.breakdown.figures import blocks

__all__ = ["SECTIONS", "blocks", "leading"]

MOST_REPORTED_ROWS = 100


def is_notable(entry: Breakdown) -> bool:
    return is_shown(entry.change_evidence) if entry.kind == "periods" else bool(entry.outliers)


def leading(entries: Iterable[Breakdown], answered: Group = ()) -> Breakdown | None:
    """The group with most to show: an outlier or a change, else the one that was `answered`."""

    def weight(entry: Breakdown) -> tuple[bool, bool, float, int]:
        shown = (each for each in entry.tested if each.stands_out or is_shown(each.evidence))
        harm = sum(each.people[0] * max(each.gap.value or 0, 0) for each in shown)
        return is_notable(entry), entry.group == answered, harm, entry.people[0]

    return max(entries, key=weight, default=None)


def _build(result: Result) -> Iterator[Block]:
    found, words = result.get(BREAKDOWN), Vocabulary.of(result)
    for column in result.plan.by if found else ():
        entries = [each for each in result[BREAKDOWN].entries if each.column == column]
        if first := leading(entries):
            yield Heading(say("By {column}", column=words.column(column)))
            yield from blocks(first, words, MOST_REPORTED_ROWS)
        for entry in (each for each in entries if each is not first and each.tested):
            lead, *rest = blocks(entry, words, MOST_REPORTED_ROWS)
            yield from (*details([lead], not is_notable(entry)), *details(rest))


SECTIONS = (
    Section(
        "breakdown",
        "Breakdown",
        lambda result: tuple(_build(result)),
        method=(
            "A breakdown measures the unexplained gap within each value of a column, allowing for "
            "the accepted and the other protected columns. Cochran's Q tests whether the gaps "
            "differ. A value stands out if its gap is worse than that of the rest, one-sided, with "
            "Benjamini and Hochberg's correction at 5% for all groups and values. Once values "
            "stand out, the others are tried once more against a rest without them.",
            "Gaps are tested and shown as measured. Only their order allows for size, so that a "
            "small value does not head the list by luck. The test of change is a weighted straight "
            "line through the periods.",
        ),
    ),
)
