"""One finding in full: who, where, how large, how it arises and how sure it is."""

from collections.abc import Iterator

from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.methods.findings.model import Decomposition, Finding, Side
from fairdesk.engine.result import Result
from fairdesk.engine.study import Study
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph, Row, Table, details
from fairdesk.report.numbers import Number, spell
from fairdesk.report.sections.findings.sentences import (
    fewest,
    finding_key,
    finding_sentence,
    gap_text,
)
from fairdesk.report.words import (
    counted,
    gap_style,
    good_outcome_text,
    group_label,
    level_style,
    listing,
    sentence,
)


def opening(finding: Finding, result: Result) -> list[Block]:
    people = fewest(finding)
    return [
        Paragraph(finding_sentence(finding, result.study), "lead", people),
        Paragraph(" ".join(_size(finding, result)), people=people),
    ]


def note(finding: Finding, result: Result) -> list[Block]:
    text = dict(result.plan.reporting.notes).get(finding_key(finding))
    return [Paragraph(f"Analyst's note: {text}", people=fewest(finding))] if text else []


def evidence(finding: Finding, result: Result) -> list[Block]:
    study, people, single = result.study, fewest(finding), len(finding.channels) == 1
    return [
        _levels_chart(finding, study)
        if finding.kind == "direct"
        else _parts_chart(finding, result),
        *details([_channels_table(finding, result)] if finding.channels else [], single),
        *details([_counts_table(finding, study)]),
        *(Paragraph(text, "note", people) for text in _cautions(finding, result)),
    ]


def is_unreviewed(column: str, result: Result) -> bool:
    return result.plan.role(column) in (None, "unreviewed")


def _split(finding: Finding, result: Result) -> Decomposition:
    return next(each for each in result[FINDINGS].decomposition if each.group == finding.group)


def unsettled_parts(finding: Finding, result: Result) -> str:
    """For an unresolved gap: the best guess at each part, none of which is a finding."""
    split = _split(finding, result)
    wordings = {
        "to be explained": split.explained,
        "to run through other columns": split.proxy,
        "to be direct": split.direct,
    }
    parts = [
        f"{gap_text(part, result.study)} {words}"
        for words, part in wordings.items()
        if (part.value or 0) > 0 and part.interval
    ]
    if not parts:
        return "The data cannot show how it arises."
    parts[0] = parts[0].replace(") to ", ") seems to ", 1)
    return (
        f"As to how it arises, {listing(parts)}. No part is sure enough to be a finding by itself."
    )


def _size(finding: Finding, result: Result) -> Iterator[str]:
    study, gap = result.study, gap_text(finding.gap, result.study)
    yield {
        "direct": f"A gap of {gap} remains among people who are alike in every other column.",
        "proxy": "The group differs from others in ways that bear on the decision and that nobody "
        f"has accepted as a fair basis. That makes a gap of {gap}.",
        "explained": f"Columns accepted as a fair basis account for {gap}. Among people alike in "
        "them, no clear gap is left against the group in the table as a whole.",
        "unresolved": f"The gap of {gap} is too large for chance. "
        + unsettled_parts(finding, result),
    }[finding.kind]
    members, shortfall = counted(finding.members.people), finding.shortfall
    if finding.kind != "explained" and shortfall is not None and shortfall >= 1:
        yield (
            f"The group has {members}{' here' if finding.context else ''}; without this gap about "
            f"{shortfall:,.0f} more of them would have had a good outcome."
        )
    if finding.context and finding.elsewhere:
        yield f"Elsewhere the group's gap is {gap_text(finding.elsewhere, study)}."
    if finding.offset:
        yield "Other columns work in the group's favour, and hide this in the totals."
    for split in result[FINDINGS].decomposition:
        if split.group == finding.group and result.plan.justified and not finding.context:
            yield from _what_remains(split, study)


def _what_remains(split: Decomposition, study: Study) -> Iterator[str]:
    raw, explained = split.raw.value or 0, split.explained.value or 0
    if 0 < explained < raw:
        whole, part, rest = (
            spell(each, gap_style(study.outcome)) for each in (raw, explained, raw - explained)
        )
        others = " and other protected" * (len(study.protected) > 1)
        yield (
            f"Of the raw gap of {whole}, the accepted{others} columns account for {part}, which "
            f"leaves {rest}."
        )


def _cautions(finding: Finding, result: Result) -> Iterator[str]:
    output, style = result[FINDINGS], gap_style(result.study.outcome)
    if finding.context:
        least = finding.at_least
        yield (
            "A gap that a search picks out tends to be overstated, and the interval does not allow "
            "for that."
            + (f" Allowing for it, the gap is at least {spell(least, style)}." if least else "")
        )
    if finding.e_value:
        ratio = f"{finding.e_value.to_remove:,.1f}"
        yield (
            "Could something missing from the data account for it? It would have to be "
            f"{ratio} times as common among others as in the group, and make a good outcome "
            f"{ratio} times as likely, beyond every column here. This figure is the E-value; "
            f"{finding.e_value.to_doubt:,.1f} would be enough to put the gap in doubt."
        )
    copies = dict.fromkeys(c.column for c in output.near_copies if c.group[0] in finding.group)
    if copies and finding.kind == "direct":
        yield (
            f"This gap is measured only where {listing(copies)} does not give the group away. For "
            "the other people it cannot be measured."
        )
    if result.study.outcome.numeric and not finding.gap.excludes_zero:
        yield (
            "The finding rests on where people rank, which a few extreme amounts cannot sway. The "
            "average is less certain, so its interval takes in zero."
        )
    chance = "under 1 in 1,000" if finding.p < 0.001 else f"about 1 in {1 / finding.p:,.0f}"
    yield (
        f"If there were no such gap, the chance of evidence this strong anywhere in the search "
        f"would be {chance} (corrected p {spell(finding.p, 'p')})."
    )


def _levels_chart(finding: Finding, study: Study) -> BarChart:
    outcome, people = study.outcome, fewest(finding)
    own, others = finding.members.level, finding.others.level
    title = (
        f"Average {outcome.name}" if outcome.numeric else f"How often {good_outcome_text(outcome)}"
    )
    return BarChart(
        title,
        f"{group_label(finding.group)} beside comparable people and everyone else.",
        outcome.name if outcome.numeric else "Share with a good outcome",
        level_style(outcome),
        (
            Bar(
                group_label(finding.group), own.value, own.interval, emphasised=True, people=people
            ),
            Bar("Comparable people (estimated)", finding.comparable, people=people),
            Bar(_others(finding), others.value, others.interval, people=people),
        ),
    )


def _parts_chart(finding: Finding, result: Result) -> BarChart:
    split, outcome, people = _split(finding, result), result.study.outcome, fewest(finding)
    own = "raw" if finding.kind == "unresolved" else finding.kind
    bars = tuple(
        Bar(title, part.value, part.interval, "", name == own, people, blank="cannot be measured")
        for name, title in part_titles(result).items()
        if (part := getattr(split, name)).interval != (0, 0)
    )
    return BarChart(
        "The raw gap and its parts",
        f"The gap for {group_label(finding.group)}, split by where it comes from.",
        "How much worse off than everyone else",
        gap_style(outcome),
        bars,
    )


def part_titles(result: Result) -> dict[str, str]:
    """By the fields of a decomposition."""
    return {
        "raw": "Raw gap",
        "explained": "Explained" if result.plan.justified else "Other protected columns",
        "proxy": "Through other columns",
        "direct": "Direct",
    }


def _channels_table(finding: Finding, result: Result) -> Table:
    def role(column: str) -> str:
        if is_unreviewed(column, result):
            return "Not yet decided"
        return "Accepted" if column in result.plan.justified else "Marked as no fair basis"

    style = gap_style(result.study.outcome)
    rows = tuple(
        Row(
            (each.column, role(each.column), Number.of(each.part, style, "cannot be separated")),
            fewest(finding),
        )
        for each in finding.channels
    )
    header = ("Column", "Fair basis?", "Its part")
    note = "Columns are measured one by one and minor ones left out, so the parts need not add up."
    return Table("What the gap runs through", header, rows, note)


def _counts_table(finding: Finding, study: Study) -> Table:
    outcome = study.outcome

    def row(name: str, side: Side) -> Row:
        good = () if side.favourable is None else (Number(side.favourable, "count"),)
        level = Number.of(side.level, level_style(outcome))
        return Row((name, Number(side.people, "count"), *good, level), side.people, ("context",))

    figures = (
        (sentence(f"average {outcome.name}"),) if outcome.numeric else ("Good outcome", "Rate")
    )
    rows = (row(group_label(finding.group), finding.members), row(_others(finding), finding.others))
    return Table("The people counted", ("Who", "People", *figures), rows)


def _others(finding: Finding) -> str:
    return "Everyone else there" if finding.context else "Everyone else"
