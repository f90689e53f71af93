"""The report's section on rates, error rates and pay gaps."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from fairdesk.engine.methods.rates import RATES
from fairdesk.engine.methods.rates.error_rates import GroupErrors
from fairdesk.engine.methods.rates.pay import GroupPay
from fairdesk.engine.methods.rates.selection import GroupRate
from fairdesk.engine.methods.rates.stratified import Stratified
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, details
from fairdesk.report.sections.rates import errors, pay, selection, stratified
from fairdesk.report.sections.rates.phrases import SIGNIFICANCE
from fairdesk.report.words import group_text, listing

MOST_ROWS = 300
MOST_STRATA = 100
LEADING_INTERSECTIONS = 1
MOST_SUMMARISED_COLUMNS = 3

T = TypeVar("T", GroupErrors, GroupPay, Stratified)


def of_column(items: Iterable[T], column: str) -> list[T]:
    return [each for each in items if each.group[0][0] == column]


def _build(result: Result) -> Iterator[Block]:
    rates, study = result.get(RATES), result.study
    if rates is None:
        return
    outcome, singles = study.outcome, len(study.protected)
    for column, table in zip(study.protected, rates.tables, strict=False):
        if amounts := of_column(rates.pay, column):
            yield Heading(f"The gap in {outcome.name} by {column}")
            yield from pay.blocks(amounts, outcome)
        shares = selection.blocks(table, outcome, MOST_ROWS, charted=not outcome.numeric)
        yield from details([Heading(f"Rates by {column}"), *shares], outcome.numeric)
        if comparisons := of_column(rates.stratified, column):
            yield Heading(f"Like for like, by {column}")
            yield from stratified.blocks(comparisons, study, MOST_STRATA)
        if mistakes := of_column(rates.errors, column):
            yield Heading(f"Error rates by {column}")
            yield from errors.blocks(mistakes, study)
    for place, table in enumerate(rates.tables[singles:]):
        heading = Heading(f"Rates by {selection.title(table)} together")
        shares = selection.blocks(table, outcome, MOST_ROWS, charted=False)
        yield from details([heading, *shares], place >= LEADING_INTERSECTIONS)


def _summary(result: Result) -> Iterator[Paragraph]:
    rates, study = result.get(RATES), result.study
    if rates is None:
        return
    for column, table in zip(study.protected[:MOST_SUMMARISED_COLUMNS], rates.tables, strict=False):
        groups = of_column(rates.pay, column)
        if lead := pay.leading(groups):
            yield pay.headline(lead, study.outcome, len(groups) - 1)
            for each in lead.adjusted[:1]:
                yield pay.adjusted_sentence(each, lead.people, len(groups) - 1)
        else:
            yield selection.headline(table, study.outcome)
        yield from _wronged(result, column)


def _adds(result: Result) -> Iterator[Paragraph]:
    """The figures that the law and the press go by, which the findings do not give."""
    rates, study = result.get(RATES), result.study
    if rates is None:
        return
    columns = study.protected[:MOST_SUMMARISED_COLUMNS]
    for groups in (of_column(rates.pay, column) for column in columns):
        if lead := pay.leading(groups):
            yield pay.headline(lead, study.outcome, len(groups) - 1)
    lowest = filter(None, map(selection.lowest, rates.tables[: len(columns)]))
    if not study.outcome.numeric and (below := [e for e in lowest if e.below_four_fifths]):
        yield Paragraph(
            "US guidelines take it as a warning sign when a group's rate of good outcomes is under "
            f"four-fifths of the highest group's. That is so for {listing(map(_ratio, below))}.",
            people=min(each.people for each in below),
        )
    for column in columns:
        yield from _wronged(result, column)


def _ratio(each: GroupRate) -> str:
    doubt = (
        "" if each.contrast and each.contrast.corrected_p < SIGNIFICANCE else ", maybe by chance"
    )
    ratio = selection.ratio_cell(each, interval=False)
    return f"{group_text(each.group)} (the ratio is {ratio}{doubt})"


def _wronged(result: Result, column: str) -> Iterator[Paragraph]:
    mistakes = of_column(result[RATES].errors, column)
    if (wronged := errors.leading(mistakes)) and errors.stands_out(wronged, len(mistakes)):
        yield errors.headline(wronged, result.study, len(mistakes) - 1)


SECTIONS: tuple[Section, ...] = (
    Section(
        "rates",
        "Rates",
        lambda result: tuple(_build(result)),
        lambda result: tuple(_summary(result)),
        adds=lambda result: tuple(_adds(result)),
        method=(
            "Rates count every person. Their intervals are Wilson's, those of differences "
            "Newcombe's and those of impact ratios Koopman's. Each group is tested against the one "
            "with the highest rate, by a pooled z test and Fisher's exact test, both two-sided. "
            '"Beyond chance" multiplies p by the number of pairs of groups in the table.',
            "Like-for-like gaps and odds ratios are Mantel and Haenszel's, tested with the "
            "continuity correction. The Breslow-Day test asks whether the odds ratio varies.",
            "For a numeric decision, a rate is the share on the better side of the overall median. "
            "The adjusted gap comes from least squares on the amount's logarithm, or on the amount "
            "if any is zero or less. Categories and grades get a term for each value, and other "
            "numbers a line and a curve.",
        ),
    ),
)
