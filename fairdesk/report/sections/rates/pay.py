"""Gaps in pay, or in any other numeric decision."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.methods.rates.adjusted import Adjusted
from fairdesk.engine.methods.rates.pay import GroupPay
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.study import Outcome
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph, Row, Table, details
from fairdesk.report.numbers import TOO_FEW, Number, count, estimate, percent, remark
from fairdesk.report.sections.rates.phrases import (
    INTERVALS,
    beyond_chance,
    columns_text,
    those,
    values,
)
from fairdesk.report.words import group_text, listing

QUARTERS = ("Lowest quarter", "Lower middle", "Upper middle", "Highest quarter")
TIES = "People on the same amount at a boundary are shared between the two quarters in proportion."


def leading(groups: Sequence[GroupPay]) -> GroupPay | None:
    compared = [each for each in groups if not each.is_reference and not each.unknown]
    return max(compared, key=lambda each: (each.mean_gap.value or 0) * each.people, default=None)


def headline(each: GroupPay, outcome: Outcome, among: int = 1) -> Paragraph:
    who, gap = group_text(each.group), each.mean_gap.value
    if gap is None:
        text = f"The gap in {outcome.name} for {who} is undefined: {each.mean_gap.reason}."
    else:
        text = (
            f"On average, {outcome.name} is {_against(gap, outcome)} for {who} than for "
            f"{those(each.reference)}. "
            + ("" if beyond_chance(each.mean_gap, among) else "That could be chance. ")
            + (
                f"At the median it is {_against(each.median_gap.value, outcome)}."
                if each.median_gap.value is not None
                else ""
            )
        )
    return Paragraph(text.strip(), "lead", people=each.people)


def _against(gap: float, outcome: Outcome) -> str:
    return f"{percent(abs(gap))} {'lower' if gap * outcome.sign > 0 else 'higher'}"


def adjusted_sentence(adjusted: Adjusted, people: int, among: int = 1) -> Paragraph:
    gap, alike = adjusted.gap, columns_text(adjusted.columns)
    if gap.value is None:
        return Paragraph(f"The adjusted gap is undefined: {gap.reason}.", people=people)
    if not beyond_chance(gap, among):
        verdict = "which could be chance"
    else:
        side = "against them" if gap.value > 0 else "in their favour"
        verdict = f"{side}, and more than chance would explain"
    opening = f"Among people alike in {alike}"
    if adjusted.unreviewed not in ((), adjusted.columns):
        opening = f"Among people also alike in {columns_text(adjusted.unreviewed)}"
    text = f"{opening}, the gap is {estimate(gap, 'percent')}, {verdict}."
    if adjusted.unreviewed:
        text += " That adjusts for columns not yet accepted as fair, so it may understate the gap."
    return Paragraph(text, "plain" if adjusted.unreviewed else "lead", people=people)


def blocks(groups: Sequence[GroupPay], outcome: Outcome) -> Iterator[Block]:
    """For the groups of one protected column."""
    if lead := leading(groups):
        yield headline(lead, outcome, len(groups) - 1)
        yield from (adjusted_sentence(each, lead.people, len(groups) - 1) for each in lead.adjusted)
        yield _chart(lead, outcome)
    yield _gaps_table(groups, outcome)
    if any(each.adjusted for each in groups):
        yield from details([adjusted_table(groups)], len(groups) <= 2)
    yield _quartiles_table(groups, outcome)


def _basis(adjusted: Adjusted) -> str:
    if not adjusted.unreviewed:
        return "Adjusted for justified columns"
    return "Adjusted for unreviewed columns" + " too" * (adjusted.unreviewed != adjusted.columns)


def _chart(each: GroupPay, outcome: Outcome) -> BarChart:
    gaps = {"Mean gap": each.mean_gap, "Median gap": each.median_gap}
    gaps |= {_basis(adjusted): adjusted.gap for adjusted in each.adjusted}
    return BarChart(
        f"The gap in {outcome.name}: {values(each.group)} against {values(each.reference)}",
        "The mean, median and adjusted gaps, with 95% intervals.",
        f"Gap (above zero where {values(each.group)} is worse off)",
        "percent",
        tuple(
            Bar(label, gap.value, gap.interval, people=each.people) for label, gap in gaps.items()
        ),
    )


def _gaps_table(groups: Sequence[GroupPay], outcome: Outcome) -> Table:
    def gap(each: GroupPay, measure: Measure) -> Number:
        return remark("reference") if each.is_reference else Number.of(measure, "percent")

    rows = (
        Row(
            (
                *(values(each.group), count(each.people)),
                *(Number(each.mean, "amount"), gap(each, each.mean_gap)),
                *(Number(each.median, "amount"), gap(each, each.median_gap)),
            ),
            each.people,
            ("everyone",),
        )
        for each in groups
    )
    return Table(
        f"Mean and median {outcome.name} by {groups[0].group[0][0]}",
        ("Group", "People", "Mean", "Mean gap", "Median", "Median gap"),
        tuple(rows),
        "A gap is a share of the reference group's amount, and is positive where the group is "
        f"worse off. The median is the amount of the person in the middle. {INTERVALS}",
    )


def adjusted_table(groups: Sequence[GroupPay]) -> Table:
    compared = [each for each in groups if each.adjusted]
    bases = compared[0].adjusted

    def cell(gap: Measure) -> Number:
        return Number.of(
            gap, "percent", TOO_FEW if gap.reason.startswith("too few") else "undefined"
        )

    rows = (
        Row(
            (
                values(each.group),
                Number.of(each.mean_gap, "percent"),
                *(cell(adjusted.gap) for adjusted in each.adjusted),
            ),
            each.people,
        )
        for each in compared
    )
    named = (
        f"{'Unreviewed' if each.unreviewed else 'Justified'} columns: "
        f"{listing(each.unreviewed or each.columns)}. "
        for each in bases
    )
    return Table(
        f"The adjusted gap to {values(compared[0].reference)}",
        ("Group", "Mean gap", *map(_basis, bases)),
        tuple(rows),
        "".join(named) + "Adjusting for a column that is itself unfair hides part of the gap.",
    )


def _quartiles_table(groups: Sequence[GroupPay], outcome: Outcome) -> Table:
    everyone = sum(each.people for each in groups)
    rows = (
        Row(
            (
                values(each.group),
                *(Number(people * 4 / everyone, "percent") for people in each.quartiles),
                Number(each.people / everyone, "percent"),
            ),
            each.people,
            ("everyone",),
        )
        for each in groups
    )
    return Table(
        f"Who is in each quarter, from the lowest {outcome.name} to the highest",
        ("Group", *QUARTERS, "Everyone"),
        tuple(rows),
        f"Each column adds up to 100%. {TIES}",
    )
