"""The four-fifths test: each group against the one with the highest rate."""

from dataclasses import replace

from fairdesk.engine.methods.rates.selection import GroupRate, RateTable
from fairdesk.engine.table.inference.names import names_age
from fairdesk.report.blocks import Paragraph, Row, Table
from fairdesk.report.messages import Message, Vocabulary, fixed, name, say, sentences
from fairdesk.report.numbers import Number, count, rate, remark
from fairdesk.report.sections.rates.groups import NOT_COMPARED, families, largest, leading, led
from fairdesk.report.sections.rates.phrases import (
    INTERVALS,
    heads,
    ratio_number,
    verdict,
    weighting,
)

NOT_FOR_AGE = "The US guidelines that set this mark do not cover age, which has its own law."


def _lowest(table: RateTable) -> GroupRate | None:
    """The lowest impact ratio, but not that of a small group that may be unlucky."""
    compared = [
        each
        for each in table.groups
        if each.contrast and each.impact_ratio.value is not None
        if not each.small or (each.below_four_fifths and each.contrast.evidence == "strong")
    ]
    return min(compared, key=lambda each: (each.small, each.impact_ratio.value), default=None)


def paragraph(table: RateTable, words: Vocabulary) -> Paragraph:
    low, highest = _lowest(table), table.of(table.highest)
    if low is None or highest is None or low.contrast is None:
        reason = next((each.impact_ratio.reason for each in table.groups if not each.unknown), "")
        return Paragraph(
            say(
                "The four-fifths test cannot be made by {columns}: {reason}.",
                columns=words.columns(table.columns),
                reason=name(reason or "too few are outside the main group"),
            )
        )
    about = low.people, highest.people
    test = say(
        "The four-fifths test starts from those who were most often {good}: {highest}, at {top}. "
        "For {group} it is {own}, a ratio of {ratio}, below the four-fifths mark."
        if low.below_four_fifths
        else "The four-fifths test starts from those who were most often {good}: {highest}, at "
        "{top}. For {group} it is {own}, a ratio of {ratio}, not below the four-fifths mark.",
        about=about,
        good=words.good,
        highest=words.group(highest.group),
        top=rate(highest.rate.value),
        group=words.group(low.group),
        own=rate(low.rate.value),
        ratio=ratio_cell(low, interval=False),
    )
    # The headline has graded this pair already, whichever of the two is the reference.
    lead = leading(table)
    said = lead and {low.group, table.highest} == {lead.group, table.reference}
    graded = not said or words.study.outcome.numeric
    # A count of them would tell how the rows that a report withholds came out.
    several = sum(bool(each.below_four_fifths) for each in table.groups) > 1
    more = say("It is not the only group below the mark.", about=about)
    return Paragraph(
        sentences(
            test,
            verdict(low.contrast.evidence, about) if graded else None,
            more if several and low.below_four_fifths else None,
            NOT_FOR_AGE if any(map(names_age, table.columns)) else None,
        )
    )


def ratio_cell(each: GroupRate, interval: bool = True) -> Number:
    if each.unknown:
        return NOT_COMPARED
    ratio, shown = each.impact_ratio, ratio_number(each.impact_ratio.value)
    if not interval:
        return Number(shown.value, shown.style)
    return replace(Number.of(ratio, shown.style), value=shown.value)


def mark_cell(each: GroupRate) -> Number:
    if each.below_four_fifths is None:
        return NOT_COMPARED if each.unknown else remark("undefined")
    return remark("below" if each.below_four_fifths else "met" if each.contrast else "highest")


def impact_table(table: RateTable, words: Vocabulary, most: int) -> Table:
    shown = largest(table, most)
    rows = [
        row(
            words.label(each.group),
            each,
            *(count(each.people), count(each.favourable), Number.of(each.rate, "percent")),
            *(ratio_cell(each), mark_cell(each)),
        )
        for each in shown
    ]
    note = say(
        "The impact ratio is a group's rate divided by the highest rate, and US guidelines take "
        "one below four-fifths (0.80) as a warning sign. A group under 2% of everyone never sets "
        "the highest rate, and an unknown group is not compared."
    )
    good = say("{outcome}", outcome=words.good)
    return Table(
        say("The four-fifths test, by {columns}", columns=words.columns(table.columns)),
        ("Group", heads(words), good, "Rate", "Impact ratio", say("4/5 mark")),
        led(table, rows, shown),
        sentences(note, weighting(words), INTERVALS, _left_out(table, shown)),
    )


def tests_table(table: RateTable, words: Vocabulary, most: int) -> Table:
    shown = largest(table, most)
    rows = (
        row(
            words.label(each.group),
            each,
            Number(test.z, "ratio"),
            Number(test.p, "p"),
            remark(test.evidence),
            count(test.shortfall),
            count(test.shortfall_to_highest),
        )
        for each in shown
        if (test := each.contrast)
    )
    note = say(
        "z is the difference in standard deviations, and p is how often chance alone gives one as "
        "large. The shortfall is how many more good outcomes the group would have if the two "
        "groups shared theirs evenly."
    )
    return Table(
        say("Each group against the highest, by {columns}", columns=words.columns(table.columns)),
        ("Group", "z", "p", "Evidence", "Shortfall", "To match the highest"),
        tuple(rows),
        sentences(note, which_test(words), _left_out(table, shown)),
    )


def which_test(words: Vocabulary) -> Message:
    if words.study.sample.is_simple:
        return say(
            "Where any count is under 100, p is twice the smaller tail of Fisher's exact test."
        )
    return say(
        "Fisher's exact test cannot be used where rows are weighted or belong together, so z and p "
        "come from a test that allows for that."
    )


def row(text: Message | str, each: GroupRate, *figures: Number) -> Row:
    if each.small and not each.unknown:
        text = sentences(text, say("(under 2%)"))
    below = bool(each.below_four_fifths)
    return Row((text, *figures), each.people, families(each), below, worse=below)


def _left_out(table: RateTable, shown: list[GroupRate]) -> Message | None:
    if len(shown) == len(table.groups):
        return None
    sizes = fixed(len(shown)), fixed(len(table.groups))
    return say("Only the {few} largest of {all} groups are shown.", few=sizes[0], all=sizes[1])
