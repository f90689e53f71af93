"""Page one: what was checked, what was found, how sure it is, and what it does not show."""

import textwrap
from collections.abc import Sequence
from itertools import chain

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods import findings
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Bullets, Heading, Paragraph, Section
from fairdesk.report.charts.parts import WIDTH
from fairdesk.report.lettering import wrap
from fairdesk.report.sections.findings import SECTION as FINDINGS
from fairdesk.report.words import (
    conditions_text,
    counted,
    good_outcome_text,
    group_label,
    listing,
    short_listing,
)

# In points, as resources/report/report.typ sets the page.
PAGE_HEIGHT = 718
TEXT_SIZE = 9.5
TITLE_SIZE = 20
HEADING_HEIGHT = 32
INDENT = 16
# Letters are measured by upper bounds, so prose runs at least this much narrower.
SLACK = 1.04
LONGEST_OPENING = 900
LONGEST_CAUTION = 450
# The verdict, and the paragraph that gives its figures.
OPENING = 2
MOST_NAMES = 6
FEW_NAMES = 4
MOST_CAUTIONS = 2
HOW_SURE = (
    "A 95% interval is where the true figure probably lies. Later sections use other methods, so "
    "their figures differ."
)
HIGH_BAR = (
    "A gap counts as a finding only if it is too large for chance, allowing for all that was tried."
)
MORE = Paragraph("The sections that follow say more than fits on this page.", "note")


def summaries_of(result: Result, sections: Sequence[Section]) -> list[Sequence[Paragraph]]:
    """The findings, and what the other sections add. Without findings, each speaks for itself."""
    if FINDINGS in sections and (found := FINDINGS.summary(result)):
        return [found, *(section.adds(result) for section in sections)]
    return [section.summary(result) for section in sections]


def first_page(
    result: Result,
    title: str,
    byline: str,
    summaries: Sequence[Sequence[Block]],
    covers: Sequence[Group],
) -> tuple[Block, ...]:
    """`summaries` has each section's sentences, the weightiest first; those that fit are kept."""
    opening: tuple[Block, ...] = (
        Heading("What was checked"),
        Paragraph(textwrap.shorten(what_was_checked(result), LONGEST_OPENING, placeholder=" …")),
        Heading("What was found"),
    )
    closing: tuple[Block, ...] = (
        *unfinished(result),
        Heading("How sure it is"),
        Paragraph(f"{HIGH_BAR} {HOW_SURE}" if result.get(findings.FINDINGS) else HOW_SURE),
        *_cautions(result, summaries),
        *_covering(covers, result.plan.reporting.smallest_cell),
        Heading("What it does not show"),
        Bullets(_limits(result)),
    )
    room = PAGE_HEIGHT - len(wrap(title, WIDTH, TITLE_SIZE, True)) * TITLE_SIZE * 1.35 - 16
    room -= sum(map(_height, (Paragraph(byline), *opening, MORE, *closing)))
    said = [own for own in summaries if own]
    # Only the opening sentence is set off, or everything on the page would shout.
    said[1:] = ([_quiet(block) for block in own] for own in said[1:])
    found = _fitting(said, room)
    if len(found) < sum(map(len, summaries)):
        found.append(MORE)
    nothing = Paragraph("The sections chosen for this report have no result to summarise.")
    return (*opening, *(found or [nothing]), *closing)


def what_was_checked(result: Result) -> str:
    study, plan = result.study, result.plan
    scope = f" where {conditions_text(plan.where)}" if plan.where else ""
    groups = _names(study.protected)
    if plan.background and not groups:
        groups = f"{plan.background.column}, with group shares from {plan.background.source}"
    text = (
        f"Decisions about {counted(study.people)} in {study.table.name}{scope} were compared by "
        f"{groups}. A good outcome is when {good_outcome_text(study.outcome)}."
    )
    if plan.justified:
        text += f" Accepted as a fair basis for the decision: {_names(plan.justified)}."
    if plan.suspect:
        text += f" Marked as no fair basis: {_names(plan.suspect)}."
    if study.ledger.used < study.ledger.read:
        text += " Some rows of the file were left out; the end of the report says why."
    return text


def unfinished(result: Result) -> list[Paragraph]:
    """Names every step that has no result, lest its silence be read as "nothing found"."""
    missing = [f"“{s.title}”" for s in result.stages if s.name not in result.finished]
    if not missing:
        return []
    text = f"This audit is incomplete: {listing(missing)} did not finish. The rest stands."
    return [Paragraph(text, "warning")]


def _cautions(result: Result, summaries: Sequence[Sequence[Block]]) -> list[Paragraph]:
    said = {block.text for block in chain(*summaries) if isinstance(block, Paragraph)}
    facts = [each.fact for each in result.notices if each.warning and each.fact not in said]
    more = " The end of the report has more such notices." * (len(facts) > MOST_CAUTIONS)
    text = textwrap.shorten(" ".join(facts[:MOST_CAUTIONS]), LONGEST_CAUTION, placeholder=" …")
    return [Paragraph(f"Read with care. {text}{more}", "warning")] if facts else []


def _covering(covers: Sequence[Group], smallest: int) -> list[Paragraph]:
    text = (
        f"Figures for {_names([group_label(group) for group in covers])} are rounded or withheld, "
        f"or totals would give away a group of fewer than {smallest} people."
    )
    return [Paragraph(text, "note")] if covers else []


def _limits(result: Result) -> tuple[str, ...]:
    ordinary = [column.name for column in result.study.ordinary]
    unreviewed = [name for name in ordinary if result.plan.role(name) in (None, "unreviewed")]
    limits = [
        "This is statistical evidence, not a legal opinion. It shows neither intent nor a wrong to "
        "any one person.",
        "Anything that bore on the decision but is not in the data could widen or narrow a gap.",
        "Finding no gap does not prove fair treatment, least of all in small groups.",
    ]
    if unreviewed:
        few = len(unreviewed) <= FEW_NAMES
        which = listing(unreviewed, "or") if few else f"each of {len(unreviewed)} columns"
        limits.append(
            f"It has not been decided whether {which} may fairly bear on the decision. Until it "
            "is, a gap that runs through such a column is a question, not a conclusion."
        )
    return tuple(limits)


def _names(names: Sequence[str]) -> str:
    return short_listing(names, MOST_NAMES)


def _quiet(block: Block) -> Block:
    if isinstance(block, Paragraph) and block.tone == "lead":
        return Paragraph(block.text)
    return block


def _fitting(summaries: Sequence[Sequence[Block]], room: float) -> list[Block]:
    """Room goes to the opening, then to warnings, then to each section's first sentence."""
    blocks = [
        (section, place, block)
        for section, own in enumerate(summaries)
        for place, block in enumerate(own)
    ]

    def urgency(entry: tuple[int, int, Block]) -> tuple[bool, bool, bool]:
        section, place, block = entry
        warns = isinstance(block, Paragraph) and block.tone == "warning"
        return (section == 0 and place < OPENING), warns, place == 0

    kept = set()
    for section, place, block in sorted(blocks, key=urgency, reverse=True):
        if _height(block) <= room:
            kept.add((section, place))
            room -= _height(block)
    return [block for section, place, block in blocks if (section, place) in kept]


def _height(block: Block) -> float:
    def lines(text: str, width: float) -> float:
        return len(wrap(text, width * SLACK, TEXT_SIZE)) * TEXT_SIZE * 1.4

    if isinstance(block, Bullets):
        return sum(lines(item, WIDTH - INDENT) + 2 for item in block.items) + 6
    if isinstance(block, Paragraph):
        boxed = block.tone in ("lead", "warning")
        return lines(block.text, WIDTH - INDENT * boxed) + (14 if boxed else 6)
    return HEADING_HEIGHT
