"""Gaps in pay, or in any other numeric decision."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.methods.rates.adjusted import Adjusted
from fairdesk.engine.methods.rates.pay import GroupPay
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.stats.measure import Measure
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph, Row, Table, details
from fairdesk.report.charts.captions import UNSAID
from fairdesk.report.messages import Message, Vocabulary, fixed, name, say, sentences
from fairdesk.report.numbers import TOO_FEW, Number, count, rate, remark
from fairdesk.report.sections.rates.phrases import (
    INTERVALS,
    MOST_NAMED_COLUMNS,
    heads,
    label,
    verdict,
    weighting,
)

QUARTERS = ("Lowest quarter", "Lower middle", "Upper middle", "Highest quarter")
TIES = "People on the same amount at a boundary are shared between the two quarters in proportion."


def leading(groups: Sequence[GroupPay]) -> GroupPay | None:
    def rank(each: GroupPay) -> tuple[bool, float]:
        gap = each.mean_difference.value or 0
        return is_shown(each.evidence) and gap > 0, gap * each.people

    return max(_compared(groups), key=rank, default=None)


def _compared(groups: Sequence[GroupPay]) -> list[GroupPay]:
    return [each for each in groups if not each.is_reference and not each.unknown]


def sides(each: GroupPay, groups: Sequence[GroupPay]) -> tuple[int, int]:
    return each.people, next(other.people for other in groups if other.group == each.reference)


def headline(each: GroupPay, groups: Sequence[GroupPay], words: Vocabulary) -> Paragraph:
    about, sign = sides(each, groups), words.study.outcome.sign
    mean, median = _gaps(each)

    def size(gap: float) -> Number:
        return rate(abs(gap)) if each.scale == "share" else words.amount(abs(gap))

    lead = say(
        "On average, {decision} is {gap} lower for {group} than for {others}."
        if (mean.value or 0) * sign > 0
        else "On average, {decision} is {gap} higher for {group} than for {others}."
        if mean.value
        else "On average, {decision} is the same for {group} as for {others}.",
        about=about,
        decision=words.decision,
        gap=size(mean.value or 0),
        group=words.group(each.group),
        others=words.group(each.reference),
    )
    middle = None
    if median.value is not None and each.scale != "grade":
        middle = say(
            "For the person in the middle (the median), it is {gap} lower."
            if median.value * sign > 0
            else "For the person in the middle (the median), it is {gap} higher."
            if median.value
            else "For the person in the middle (the median), it is the same.",
            about=about,
            gap=size(median.value),
        )
    return Paragraph(sentences(lead, verdict(each.evidence, about), middle), "lead")


def _gaps(each: GroupPay) -> tuple[Measure, Measure]:
    """Of the mean and the median."""
    if each.scale == "share":
        return each.mean_gap, each.median_gap
    return each.mean_difference, each.median_difference


def adjusted_sentence(adjusted: Adjusted, about: Sequence[int], words: Vocabulary) -> Paragraph:
    gap = adjusted.gap
    if gap.value is None:
        text = say("The adjusted gap is undefined: {why}.", about=about, why=name(gap.reason))
        return Paragraph(text)
    further = adjusted.unreviewed not in ((), adjusted.columns)
    columns = adjusted.unreviewed if further else adjusted.columns
    lead = say(
        "Among {people} also alike in {columns}, the gap is {gap}."
        if further
        else "Among {people} alike in {columns}, the gap is {gap}.",
        about=about,
        people=words.people,
        columns=words.columns(columns, most=MOST_NAMED_COLUMNS),
        gap=Number.of(gap, "percent"),
    )
    reading = say(
        "That could be chance."
        if not gap.excludes_zero
        else "It is against them, and chance alone would seldom give it."
        if gap.value > 0
        else "It is in their favour, and chance alone would seldom give it.",
        about=about,
    )
    caveat = "That adjusts for columns not yet accepted as fair, so it may understate the gap."
    text = sentences(lead, reading, caveat if adjusted.unreviewed else None)
    return Paragraph(text, "plain" if adjusted.unreviewed else "lead")


def blocks(groups: Sequence[GroupPay], words: Vocabulary) -> Iterator[Block]:
    """For the groups of one protected column."""
    scale = groups[0].scale
    if lead := leading(groups):
        yield headline(lead, groups, words)
        if scale == "share":
            about = sides(lead, groups)
            yield from (adjusted_sentence(each, about, words) for each in lead.adjusted)
            yield _chart(lead, words, min(about))
        elif scale == "amount":
            why = say(
                "Gaps are given as amounts. A percentage would mean nothing, since {decision} is "
                "around or below zero.",
                decision=words.decision,
            )
            yield Paragraph(why, "note")
    if scale == "grade":
        yield _grades_table(groups, words)
    yield _gaps_table(groups, words)
    if scale == "share" and any(each.adjusted for each in groups):
        yield from details([_adjusted_table(groups, words)], len(groups) <= 2)
    if scale != "grade":
        yield _quartiles_table(groups, words)


def _basis(adjusted: Adjusted) -> str:
    if not adjusted.unreviewed:
        return "Adjusted for justified columns"
    if adjusted.unreviewed == adjusted.columns:
        return "Adjusted for unreviewed columns"
    return "Adjusted for unreviewed columns too"


def _chart(each: GroupPay, words: Vocabulary, people: int) -> BarChart:
    gaps = {"Mean gap": each.mean_gap, "Median gap": each.median_gap}
    gaps |= {_basis(adjusted): adjusted.gap for adjusted in each.adjusted}
    group, others = words.group(each.group), words.group(each.reference)
    point = say(
        "In average {decision}, {group} are {gap} worse off than {others}",
        about=people,
        otherwise=UNSAID,
        decision=words.decision,
        group=group,
        gap=Number(each.mean_gap.value, "percent"),
        others=others,
    )
    return BarChart(
        say(
            "The gap in {x}: {group} against {others}", x=words.decision, group=group, others=others
        ),
        say("The mean, median and adjusted gaps, with 95% intervals."),
        say("Gap (above zero where {group} are worse off)", group=group),
        "percent",
        tuple(Bar(text, gap.value, gap.interval, people=people) for text, gap in gaps.items()),
        keep_order=True,
        worse_above=0,
        point=point if (each.mean_gap.value or 0) > 0 else "",
    )


def _row(each: GroupPay, words: Vocabulary, *figures: Number) -> Row:
    cells = label(words, each.group, each.reference), *figures
    return Row(cells, each.people, ("everyone",))


def _title(groups: Sequence[GroupPay], words: Vocabulary) -> Message:
    return say(
        "Average {decision} by {column}"
        if groups[0].scale == "grade"
        else "Mean and median {decision} by {column}",
        # Every gap would give the amount of a very small reference back.
        about=sides(groups[0], groups)[1],
        decision=words.decision,
        column=words.column(groups[0].group[0][0]),
    )


def _gaps_table(groups: Sequence[GroupPay], words: Vocabulary) -> Table:
    scale = groups[0].scale
    header = ("Mean", "Mean gap", "Evidence", "Median", "Median gap")[
        : 3 if scale == "grade" else 5
    ]

    def line(each: GroupPay) -> Row:
        mean = median = evidence = remark("–")
        if not each.is_reference and not each.unknown:
            mean, median = (
                Number.of(gap, "percent") if scale == "share" else words.amount(gap)
                for gap in _gaps(each)
            )
            evidence = remark(each.evidence)
        figures = words.amount(each.mean), mean, evidence, words.amount(each.median), median
        return _row(each, words, count(each.people), *figures[: len(header)])

    note = say(
        "A gap is a share of the reference group's amount, and is positive where the group is "
        "worse off. The median is the amount of the person in the middle."
        if scale == "share"
        else "A gap is positive where the group is worse off than the reference."
    )
    return Table(
        _title(groups, words),
        ("Group", heads(words), *header),
        tuple(map(line, groups)),
        sentences(note, weighting(words), INTERVALS),
    )


def _adjusted_table(groups: Sequence[GroupPay], words: Vocabulary) -> Table:
    compared = [each for each in groups if each.adjusted]
    bases = compared[0].adjusted

    def cell(gap: Measure) -> Number:
        few = gap.reason.startswith("too few")
        return Number.of(gap, "percent", TOO_FEW if few else "undefined")

    rows = (
        Row(
            (words.label(each.group), cell(each.mean_gap), *(cell(a.gap) for a in each.adjusted)),
            min(sides(each, groups)),
        )
        for each in compared
    )
    named = (
        say(
            "Unreviewed columns: {columns}."
            if each.unreviewed
            else "Justified columns: {columns}.",
            columns=words.columns(each.unreviewed or each.columns),
        )
        for each in bases
    )
    return Table(
        say("The adjusted gap to {others}", others=words.group(compared[0].reference)),
        ("Group", "Mean gap", *map(_basis, bases)),
        tuple(rows),
        sentences(*named, "Adjusting for a column that is itself unfair hides part of the gap."),
    )


def _grades_table(groups: Sequence[GroupPay], words: Vocabulary) -> Table:
    return Table(
        say("The share of each group at each {decision}", decision=words.decision),
        ("Group", *(fixed(float(each)) for each in words.study.outcome.column.numbers)),
        tuple(_row(each, words, *map(rate, each.by_grade)) for each in groups),
        sentences("Each row adds up to the whole group.", weighting(words)),
    )


def _quartiles_table(groups: Sequence[GroupPay], words: Vocabulary) -> Table:
    everyone, fewest = sum(sum(each.quartiles) for each in groups), groups[0].smallest_quarter
    rows = (
        _row(
            each,
            words,
            *(rate(people * len(QUARTERS) / everyone) for people in each.quartiles),
            rate(sum(each.quartiles) / everyone),
        )
        for each in groups
    )
    return Table(
        say(
            "Who is in each quarter, from the lowest {decision} to the highest",
            about=fewest,
            decision=words.decision,
        ),
        ("Group", *QUARTERS, "Everyone"),
        tuple(rows),
        sentences(say("Each column adds up to 100%."), TIES),
    )
