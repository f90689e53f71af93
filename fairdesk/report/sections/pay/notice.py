"""What a worker may ask to be told, under Article 7 of the EU Pay Transparency Directive."""

from collections.abc import Iterator

import numpy as np

from fairdesk.engine.methods.rates import PAY_TRANSPARENCY
from fairdesk.engine.methods.rates.pay_basis import BASIS_SETTINGS
from fairdesk.engine.methods.rates.pay_transparency import CATEGORY, Category
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph, Row, Section, Table
from fairdesk.report.messages import Vocabulary, category, say, sentences
from fairdesk.report.numbers import Number
from fairdesk.report.sections.layouts.common import NO_OPINION, lacking

_RIGHT = (
    "You may ask in writing for your own pay level, and for the average pay of women and of men "
    "who do the same work as you or work of equal value. The reply is due within two months."
)
_LEVELS = ("Gross pay a year", "Gross pay an hour")


def _amounts(year: float | None, hour: float | None) -> tuple[Number, Number]:
    return Number(year, "amount", blank="–"), Number(hour, "amount", blank="–", places=2)


def _averages(kind: Category) -> Iterator[tuple[str, int, tuple[Number, Number]]]:
    if kind.levels:
        year, hour = kind.levels.annual, kind.levels.hourly
        yield "Women", year.women, _amounts(year.women_pay, hour.women_pay if hour else None)
        yield "Men", year.men, _amounts(year.men_pay, hour.men_pay if hour else None)


def notice_for(result: Result, row: int) -> Table | None:
    """For the person in a row of the table. It is handed over, so small groups are withheld."""
    found, table, words = result.get(PAY_TRANSPARENCY), result.study.table, Vocabulary.of(result)
    if found is None or (figures := found.figures) is None or not figures.category:
        return None
    column, basis = table.column(figures.category), figures.pay.basis
    label = column.text(column.code_at(row)) or "blank"
    kind = next((each for each in figures.categories if each.label == label), None)
    if kind is None or not basis.periods:
        return None
    pay, share = figures.pay.total(table, np.array([row])), basis.shares(table)[[row]]
    hourly = basis.to_hourly and float(basis.at_full_time(pay, share)[0]) * basis.to_hourly
    rows = [Row(("You", *_amounts(float(basis.paid(pay, share)[0]) * basis.periods, hourly)))]
    for sex, people, amounts in _averages(kind):
        few = 0 < people < result.plan.reporting.smallest_cell
        rows.append(Row((sex, *(["too few to show"] * 2 if few else amounts))))
    title = say(
        "Pay notice for {person}: averages in {kind}",
        person=words.individual(row),
        kind=category(((column.name, label),)),
    )
    return Table(title, ("", *_LEVELS), tuple(rows), _RIGHT, personal=True)


def _build(result: Result) -> Iterator[Block]:
    found = result.get(PAY_TRANSPARENCY)
    if found is None or (figures := found.figures) is None or not figures.category:
        yield lacking(CATEGORY)
        return
    if not figures.pay.basis.periods:
        yield lacking(BASIS_SETTINGS[0])
        return
    yield Paragraph(_RIGHT)
    rows = (
        Row((category(((figures.category, kind.label),)), sex, *amounts), people, (sex,))
        for kind in figures.categories
        for sex, people, amounts in _averages(kind)
        if people
    )
    yield Table("Average pay in each category, by sex", ("Category", "Sex", *_LEVELS), tuple(rows))
    basis = say(
        "This follows Article 7 of Directive (EU) 2023/970 as published summaries give it. The "
        "official text could not be checked."
    )
    yield Paragraph(sentences(basis, NO_OPINION), "note")


WORKERS_NOTICE = Section(
    "pay_notice",
    "EU notice to workers",
    lambda result: tuple(_build(result)),
    by_default=False,
    settings=(CATEGORY, *BASIS_SETTINGS),
)
