"""The report's section on rates, error rates and pay gaps."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from fairdesk.engine.methods.rates import RATES
from fairdesk.engine.methods.rates.error_rates import GroupErrors
from fairdesk.engine.methods.rates.pay import GroupPay
from fairdesk.engine.methods.rates.stratified import Stratified
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, details
from fairdesk.report.messages import Vocabulary, say
from fairdesk.report.sections.rates import errors, four_fifths, pay, selection, stratified
from fairdesk.report.sections.rates.groups import leading

MOST_ROWS = 300
MOST_STRATA = 100
LEADING_INTERSECTIONS = 1
MOST_SUMMARISED_COLUMNS = 3

T = TypeVar("T", GroupErrors, GroupPay, Stratified)


def of_column(items: Iterable[T], column: str) -> list[T]:
    return [each for each in items if each.group[0][0] == column]


def _build(result: Result) -> Iterator[Block]:
    rates, words = result.get(RATES), Vocabulary.of(result)
    if rates is None:
        return
    protected, numeric, bad = (
        result.study.protected,
        result.study.outcome.numeric,
        rates.bad_is_rarer,
    )
    for column, table in zip(protected, rates.tables, strict=False):
        by = words.column(column)
        if amounts := of_column(rates.pay, column):
            yield Heading(
                say("The gap in {decision} by {column}", decision=words.decision, column=by)
            )
            yield from pay.blocks(amounts, words)
        shares = selection.blocks(table, words, bad, MOST_ROWS, charted=not numeric)
        yield from details([Heading(say("Rates by {column}", column=by)), *shares], numeric)
        if comparisons := of_column(rates.stratified, column):
            yield Heading(say("Like for like, by {column}", column=by))
            yield from stratified.blocks(comparisons, words, bad, MOST_STRATA)
        if mistakes := of_column(rates.errors, column):
            yield Heading(say("Error rates by {column}", column=by))
            yield from errors.blocks(mistakes, words)
    for place, table in enumerate(rates.tables[len(protected) :]):
        heading = Heading(say("Rates by {columns} together", columns=words.columns(table.columns)))
        shares = selection.blocks(table, words, bad, MOST_ROWS, charted=False)
        yield from details([heading, *shares], place >= LEADING_INTERSECTIONS)


def _summary(result: Result) -> Iterator[Paragraph]:
    rates, words = result.get(RATES), Vocabulary.of(result)
    if rates is None:
        return
    columns = result.study.protected[:MOST_SUMMARISED_COLUMNS]
    for column, table in zip(columns, rates.tables, strict=False):
        groups = of_column(rates.pay, column)
        if lead := pay.leading(groups):
            yield pay.headline(lead, groups, words)
            for each in lead.adjusted[: lead.scale == "share"]:
                yield pay.adjusted_sentence(each, pay.sides(lead, groups), words)
        else:
            yield selection.headline(table, words, rates.bad_is_rarer)
            if leading(table):
                yield four_fifths.paragraph(table, words)
        yield from _wronged(result, column, words)


def _wronged(result: Result, column: str, words: Vocabulary) -> Iterator[Paragraph]:
    mistakes = of_column(result[RATES].errors, column) if result.study.is_followed_up else []
    if (wronged := errors.leading(mistakes)) and errors.stands_out(wronged):
        yield errors.headline(wronged, mistakes, words)


SECTIONS: tuple[Section, ...] = (
    Section(
        "rates",
        "Rates",
        lambda result: tuple(_build(result)),
        lambda result: tuple(_summary(result)),
        method=(
            "Rates use every row, with Wilson's intervals. A group's gap and ratio to its "
            "reference come from one test: Fisher's with the melded interval where any count is "
            "under 100, and a z test otherwise. The four-fifths test sets each group against the "
            "one with the highest rate. Under clusters or survey weights every interval and test "
            "allows for them, and the exact tests are not used.",
            "Like-for-like gaps and odds ratios are Mantel and Haenszel's. The Breslow-Day test "
            "asks whether the odds ratio varies.",
            "For a numeric decision, a rate is the share on the better side of the overall median. "
            "The mean gap has Welch's interval. The adjusted gap is what the named columns leave "
            "unexplained, as a share of the reference's mean.",
        ),
    ),
)
