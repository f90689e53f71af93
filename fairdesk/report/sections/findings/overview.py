"""What the findings come to: the verdict, the warnings, the split of each gap, and the limits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.methods.findings.model import Decomposition, Detectable, Kind, Simpson
from fairdesk.engine.notices import Notice
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph, Row, Table
from fairdesk.report.numbers import TOO_FEW, Number, spell
from fairdesk.report.sections.findings.detail import part_titles
from fairdesk.report.sections.findings.sentences import gap_text, leading, who_and_where
from fairdesk.report.words import (
    counted,
    gap_style,
    group_label,
    group_text,
    sentence,
)

T = TypeVar("T", Decomposition, Detectable)

LEADING_GROUPS, MOST_GROUPS = 12, 300
# Groups whose smallest detectable gaps lie within this ratio share one figure.
ALIKE = 1.25
NO_DIRECT_GAP = (
    "No direct gap, meaning one between people who are otherwise alike, was established."
)
HOW_THEY_FARED: dict[Kind, str] = {
    "direct": "fared worse than comparable people, meaning those alike in every other column of "
    "the data",
    "proxy": "fared worse than others, in ways that run through other columns of the data",
    "unresolved": "fared worse than others, by more than chance would explain",
    "explained": "fared worse than others, but for reasons that were accepted as fair",
}


def verdict(result: Result) -> Paragraph:
    output = result[FINDINGS]
    if not output.decomposition:
        return Paragraph("There are too few people in each group to look for gaps.", "lead")
    if not output.findings:
        nothing = "Nothing found: no gap is larger than chance could give in a search of this size."
        return Paragraph(f"{nothing} {_could_be_missed(result)}", "lead")
    first, count = leading(output.findings), len(output.findings)
    texts = [sentence(f"{who_and_where(first)} {HOW_THEY_FARED[first.kind]}.")]
    if count > 1:
        groups = len({each.group for each in output.findings})
        about = f"{groups} groups" if groups > 1 else "this one group"
        texts.append(f"In all there are {count} findings, which concern {about}.")
    if first.kind != "direct":
        texts.append(f"{NO_DIRECT_GAP} {_could_be_missed(result)}")
    return Paragraph(" ".join(texts), "lead")


def largest_gap(result: Result) -> list[Paragraph]:
    """Where nothing is found, a raw gap that would be significant alone, lest it go unseen."""
    output = result[FINDINGS]
    splits = [s for s in output.decomposition if s.raw.excludes_zero and (s.raw.value or 0) > 0]
    if output.findings or not splits:
        return []
    split = max(splits, key=lambda each: each.raw.value or 0)
    gap = gap_text(split.raw, result.study)
    text = (
        f"The largest raw gap, for {group_text(split.group)}, is {gap}. That falls short of a "
        "finding once every comparison is allowed for, but more data could confirm it."
    )
    return [Paragraph(text, people=split.people)]


def giveaways(result: Result) -> list[Notice]:
    """Columns that may restate the decision, and so swallow every direct gap."""
    offered = (each for each in result.study.notices if each.offer == "ignore")
    return [each for each in offered if each.column and result.plan.role(each.column) is None]


def warnings(result: Result) -> list[Paragraph]:
    output = result[FINDINGS]
    texts = [Paragraph(_simpson(each, result), "warning", each.people) for each in output.simpson]
    shares: dict[tuple[str, str], float] = {}
    for copy in output.near_copies:
        pair = (copy.column, copy.group[0][0])
        shares[pair] = max(shares.get(pair, 0), copy.share)
    for (column, protected), share in shares.items():
        text = (
            f"The column {column} is a near-copy of {protected}: it gives the group away for "
            f"{share:.0%} of people. They have nobody to be compared with, so a direct gap cannot "
            f"be measured for them. That does not clear {protected}: an audit that ignores "
            f"{column} would show the gap without it."
        )
        texts.append(Paragraph(text, "warning"))
    return texts


def decomposition_blocks(result: Result) -> list[Block]:
    study, splits = result.study, result[FINDINGS].decomposition
    style = gap_style(study.outcome)

    parts = [
        (title, name)
        for name, title in part_titles(result).items()
        if any(getattr(split, name).interval != (0, 0) for split in splits)
    ]

    def row(split: Decomposition) -> Row:
        cells = (Number.of(getattr(split, name), style, "cannot be measured") for _, name in parts)
        families = (split.group[0][0],) if len(split.group) == 1 else ()
        people = min(split.people, study.people - split.people)
        return Row((group_label(split.group), *cells), people, families)

    rows = _arranged(splits, row, result)
    header = ("Group", *(title for title, _ in parts))
    note = (
        "These intervals take one group at a time. Findings must clear a higher bar, which allows "
        "for all that was searched." + _capped(len(splits))
    )
    introduction = (
        "Each group is compared with everyone else; a positive gap means that it is worse off. The "
        "raw gap is the sum of its parts: what accepted columns and other protected columns "
        "account for, what runs through suspect or unreviewed columns, and the direct gap that is "
        "left among people alike in all of them."
    )
    echoes = [
        Paragraph(
            f"{sentence(group_text(s.group))} fared worse only because they overlap with "
            f"{group_text(s.echoes)}, so their gap is no finding of its own.",
            people=s.people,
        )
        for s in splits
        if s.echoes
    ]
    table = Table("Each group's gap, split", header, rows, note)
    return [Paragraph(introduction), *([table] if rows else []), *echoes]


def detectable_blocks(result: Result) -> list[Block]:
    output, style = result[FINDINGS], gap_style(result.study.outcome)

    def row(limit: Detectable) -> Row:
        gaps = (Number(g, style, blank=TOO_FEW) for g in (limit.overall, limit.in_context))
        people = Number(limit.people, "count")
        return Row((group_label(limit.group), people, *gaps), limit.people, (limit.group[0][0],))

    introduction = (
        f"{counted(output.candidates, 'comparison', 'comparisons')} of a group with everyone else "
        "were tried. A direct gap of the size below would be found about four times in five. A "
        "smaller one may well be there unseen, so silence about a group does not clear it."
    )
    header = ("Group", "People", "In the whole table", "In a tenth of the table")
    rows = _arranged(output.detectable, row, result)
    note = _capped(len(output.detectable)).strip()
    table = Table("The smallest gap that would be found", header, rows, note)
    return [Paragraph(introduction), table]


def _arranged(items: Sequence[T], row: Callable[[T], Row], result: Result) -> tuple[Row, ...]:
    """Groups with findings first, then by name: a ranking would tell a withheld row's figure."""
    found = {each.group for each in result[FINDINGS].findings}
    largest = sorted(items, key=lambda each: (each.group not in found, -each.people))[:MOST_GROUPS]
    shown = {each.group for each in largest[:LEADING_GROUPS]}
    named = sorted(largest, key=lambda each: (each.group not in found, each.group))
    return tuple(replace(row(each), detail=each.group not in shown) for each in named)


def _capped(groups: int) -> str:
    return f" The {MOST_GROUPS} largest of {groups} groups are listed." * (groups > MOST_GROUPS)


def _could_be_missed(result: Result) -> str:
    limits, style = result[FINDINGS].detectable, gap_style(result.study.outcome)
    sizes = sorted(limit.overall for limit in limits if limit.overall is not None)
    if not sizes:
        return "A direct gap of any size could have been missed: too few people are comparable."
    least, most = spell(sizes[0], style), spell(sizes[-1], style)
    alike = sizes[-1] < ALIKE * sizes[0]
    text = f"A direct gap smaller than about {most if alike else least} could have been missed"
    if len(sizes) < len(limits):
        return f"{text}, and for some groups a gap of any size."
    if not alike:
        return f"{text}, or {most} for the group that is hardest to compare."
    return f"{text}, or a larger one in a part of the table."


def _simpson(warning: Simpson, result: Result) -> str:
    style = gap_style(result.study.outcome)
    total, within = warning.total.value or 0, warning.within.value or 0
    first, second = ("worse", "better") if total > 0 else ("better", "worse")
    chance = "" if warning.within.excludes_zero else ", which may be chance"
    return (
        f"The total misleads (Simpson's paradox). In all, {group_text(warning.group)} are "
        f"{spell(abs(total), style)} {first} off. Split by {warning.column}, they are {second} off "
        f"in {warning.reversed_in} of {warning.strata} parts, and on average "
        f"{spell(abs(within), style)} {second} off{chance}."
    )
