"""Each person's pay beside what is expected for them."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from fairdesk.engine.arrays import Ints, Mask
from fairdesk.engine.methods.adjustment.gaps import pairs_of
from fairdesk.engine.methods.pay import EXPECTED_PAY, PAY_PLANS
from fairdesk.engine.methods.pay.expected import ExpectedPay
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Cell, Cloud, Paragraph, Row, ScatterChart, Section, Table
from fairdesk.report.messages import Message, Name, Vocabulary, name, say
from fairdesk.report.numbers import Number, count, remark
from fairdesk.report.sections.pay.plans import TITLES

MOST_IN_REPORT = 500


def by_shortfall(found: ExpectedPay) -> Ints:
    return np.argsort(-found.shortfall, kind="stable")


def standing(pay: float, low: float, high: float) -> str:
    return "below" if pay < low else "above" if pay > high else "within"


def people_table(result: Result, places: Ints, title: str, with_columns: bool = False) -> Table:
    """`places` are entries of the expected pay."""
    found, study, words = result[EXPECTED_PAY], result.study, Vocabulary.of(result)
    accepted = found.effects if with_columns else ()
    columns = [study.table.column(each) for each in (*study.protected, *accepted)]

    def row(place: int) -> Row:
        at, pay = int(found.rows[place]), float(found.pay[place])
        expected, low, high = (float(x[place]) for x in (found.expected, found.low, found.high))
        amount = words.amount(expected)
        cells: tuple[Cell, ...] = (
            words.individual(at),
            *(name(each.text(each.code_at(at))) for each in columns),
            words.amount(pay),
            Number(expected, "amount", (low, high), places=amount.places),
            words.amount(expected - pay),
            remark(standing(pay, low, high) + ", no peer" * bool(found.unmatched[place])),
        )
        return Row(cells, worse=pay < low)

    header = ("Person", *(words.column(each.name) for each in columns))
    note = say(
        "Brackets hold the range in which 19 of 20 fairly paid people fall. A shortfall is a "
        "reason to look, not proof."
    )
    header = (*header, "Pay", "Expected pay", "Shortfall", "Range")
    return Table(title, header, tuple(map(row, places.tolist())), note, personal=True)


def _sides(result: Result) -> list[tuple[str, Mask]]:
    """The group that is owed most, and everyone else."""
    study, plans, words = result.study, result.get(PAY_PLANS), Vocabulary.of(result)
    pairs = plans.before if plans and plans.before else pairs_of(study, result.plan)
    at = study.row_of[result[EXPECTED_PAY].rows]
    if not pairs:
        return [("Everyone", np.ones(len(at), dtype=bool))]
    group = pairs[0].group
    grouping = study.grouping(group[0][0])
    reference = grouping.group(grouping.reference(result.plan))
    own, theirs = (study.mask(group=each)[at] for each in (group, reference))
    sides = [(words.label(reference), theirs), (words.label(group), own)]
    return [*sides, ("Others", rest)] if (rest := ~own & ~theirs).any() else [*sides]


def below_range(result: Result) -> Message:
    found, counts = result[EXPECTED_PAY], result.study.table_counts()[result[EXPECTED_PAY].rows]
    sides, below = _sides(result)[:2], found.pay < found.low
    if len(sides) < 2:
        return say("Those below their range are marked.")
    (others, theirs), (group, own) = sides
    sizes = [int(counts @ each) for each in (own & below, own, theirs & below, theirs)]
    return say(
        "Paid below their range: {low} of {all} ({group}), and {their_low} of {theirs} ({others}). "
        "Chance alone puts about one in forty there.",
        about=[size for size in sizes if size],
        low=count(sizes[0]),
        all=count(sizes[1]),
        their_low=count(sizes[2]),
        theirs=count(sizes[3]),
        group=cast(Name, group),
        others=cast(Name, others),
    )


def scatter(result: Result) -> tuple[ScatterChart, list[Ints]]:
    """With the entries of the expected pay that each cloud holds."""
    found, sides = result[EXPECTED_PAY], _sides(result)
    clouds = (
        Cloud(
            label, tuple(found.expected[own].tolist()), tuple(found.pay[own].tolist()), place == 1
        )
        for place, (label, own) in enumerate(sides)
    )
    chart = ScatterChart(
        "Pay against expected pay",
        "A point for each person. Those under the line are paid less than expected.",
        "Expected pay",
        "Pay",
        "amount",
        "amount",
        tuple(clouds),
        diagonal="Paid as expected",
    )
    return chart, [np.flatnonzero(own) for _, own in sides]


def raises_table(result: Result, most: int) -> Table:
    found, plans, words = result[EXPECTED_PAY], result[PAY_PLANS], Vocabulary.of(result)
    plan = plans.listed
    order = np.argsort(-plan.amounts, kind="stable")[:most]
    pays = found.pay[np.searchsorted(found.rows, plan.rows[order])]
    rows = (
        Row(
            (
                words.individual(row),
                *map(words.amount, (pay, rise, pay + rise)),
                Number(rise / pay, "percent"),
            )
        )
        for row, pay, rise in zip(
            *(x.tolist() for x in (plan.rows[order], pays, plan.amounts[order])), strict=True
        )
    )
    return Table(
        say("Raises: {plan}", plan=name(TITLES[plan.name].lower())),
        ("Person", "Pay before", "Raise", "Pay after", "Share of pay"),
        tuple(rows),
        "These are the largest. The Excel list has everyone." if len(plan.rows) > most else "",
        personal=True,
    )


def _build(result: Result) -> Iterator[Block]:
    found, plans, words = result.get(EXPECTED_PAY), result.get(PAY_PLANS), Vocabulary.of(result)
    if found is None or not len(found.rows):
        return
    yield Paragraph(below_range(result))
    yield scatter(result)[0]
    order = by_shortfall(found)
    if len(below := order[(found.pay < found.low)[order]][:MOST_IN_REPORT]):
        yield people_table(result, below, "Those furthest below their range, of any group")
    if plans and plans.plans and plans.listed.raised:
        yield raises_table(result, MOST_IN_REPORT)
    if plans and result.plan.not_raised:
        rows = (Row((words.individual(row - 1), name(why))) for row, why in result.plan.not_raised)
        yield Table("Left out of the plans", ("Person", "Reason"), tuple(rows), personal=True)


PEOPLE = Section(
    "expected_pay", "Pay, person by person", lambda result: tuple(_build(result)), by_default=False
)
