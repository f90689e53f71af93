"""Expected against observed within pools, and at each age cut."""

from collections.abc import Iterator
from dataclasses import replace

from fairdesk.engine.methods.pools import AGE_CUTS, POOLS, Pools
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, details
from fairdesk.report.sections.pools import ages, groups
from fairdesk.report.sections.pools.telling import Telling

MOST_REPORTED_ROWS = 100


def without_age(result: Result) -> Pools | None:
    """Where age is tried at several cuts, one of them alone would be a second verdict on it."""
    pools, cuts = result.get(POOLS), result.get(AGE_CUTS)
    if not (pools and cuts and cuts.cuts):
        return pools
    return replace(pools, groups=tuple(e for e in pools.groups if e.group[0][0] != cuts.column))


def blocks(result: Result) -> Iterator[Block]:
    tell, pools, cuts = Telling.of(result), without_age(result), result.get(AGE_CUTS)
    if cuts and cuts.cuts:
        yield Heading("By age")
        yield from ages.blocks(cuts, tell)
    if pools and (first := groups.leading(pools)):
        yield Heading("Group by group")
        yield Paragraph(groups.sentence(first, tell), "lead")
        yield groups.table(pools, tell)
        for each in (each for each in pools.groups if pools.columns and each.pools):
            yield from details([groups.by_pool(each, tell, MOST_REPORTED_ROWS)], each is not first)


SECTIONS = (
    Section(
        "pools",
        "Expected against observed",
        lambda result: tuple(blocks(result)),
        method=(
            "Within a pool, the number of a group who are chosen by chance is hypergeometric. "
            "The pools' distributions are added exactly. The two-sided p sums the outcomes that "
            "are no likelier than the one seen. Under clusters or weights, Mantel and Haenszel's "
            "test is used, corrected for them.",
            "Age is cut at 40, 45, 50, 55 and 60. The corrected p is how often dealing each pool's "
            "outcomes at random gives as large a difference at any of the cuts.",
        ),
    ),
)
