"""Adverse impact under the US Uniform Guidelines on Employee Selection Procedures."""

from collections.abc import Iterator
from itertools import product

from fairdesk.engine.methods.rates import RATES
from fairdesk.engine.methods.rates.selection import GroupRate, RateTable
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, Table
from fairdesk.report.numbers import Number, count, remark
from fairdesk.report.sections.layouts.common import NO_OPINION
from fairdesk.report.sections.rates import selection
from fairdesk.report.sections.rates.phrases import SIGNIFICANCE, good_text, values
from fairdesk.report.words import listing

_READINGS = {
    (True, True): "below four-fifths, and the difference is statistically significant",
    (True, False): "below four-fifths, but the difference is not statistically significant",
    (False, True): "not below four-fifths, but is significantly lower",
}


def _build(result: Result) -> Iterator[Block]:
    rates, outcome = result.get(RATES), result.study.outcome
    if rates is None:
        return
    yield Paragraph(
        "Under the Uniform Guidelines on Employee Selection Procedures (29 CFR 1607.4(D)), federal "
        "agencies generally see evidence of adverse impact where a race, sex or ethnic group is "
        "selected at under four-fifths of the highest group's rate. A smaller difference can count "
        "if it is significant both statistically and in practice, and a larger one may not if it "
        f"rests on small numbers. {NO_OPINION}"
    )
    yield Paragraph(f'Here "selected" means that {good_text(outcome)}.')
    for table in rates.tables[: len(result.study.protected)]:
        yield Heading(f"Adverse impact by {selection.title(table)}")
        yield from _readings(table, result.plan.reporting.smallest_cell)
        yield _table(table)


def _state(each: GroupRate) -> tuple[bool, bool]:
    test = each.contrast
    worse = test is not None and (test.z or 0) < 0 and test.p < SIGNIFICANCE
    return bool(each.below_four_fifths), worse


def _readings(table: RateTable, smallest: int) -> Iterator[Paragraph]:
    known = [each for each in table.groups if not each.unknown]
    if known[0].impact_ratio.value is None:
        yield Paragraph(f"Impact ratios are undefined: {known[0].impact_ratio.reason}.", "lead")
        return
    against = f"Compared with the highest ({values(table.highest or ())})"
    # Very small groups get sentences of their own, so that withholding them silences no other.
    for (state, reading), few in product(_READINGS.items(), (False, True)):
        if groups := [e for e in known if _state(e) == state and (e.people < smallest) == few]:
            yield Paragraph(
                f"{against}, the selection rate for "
                f"{listing(values(each.group) for each in groups)} is {reading}.",
                "lead",
                people=min(each.people for each in groups),
            )
    if not any(any(_state(each)) for each in known):
        yield Paragraph(f"{against}, no rate is below four-fifths or significantly lower.", "lead")


def _table(table: RateTable) -> Table:
    rows = []
    for each in table.groups:
        test = each.contrast
        tests = (
            (Number(test.z, "ratio"), Number(test.p, "p"), count(test.shortfall))
            if test
            else (remark("–"),) * 3
        )
        rate, ratio = Number(each.rate.value, "percent"), selection.ratio_cell(each, interval=False)
        people = (count(each.people), count(each.favourable))
        rows.append(selection.row(each, *people, rate, ratio, selection.four_fifths(each), *tests))
    return Table(
        f"Selection by {selection.title(table)}",
        (
            "Group",
            "People",
            "Selected",
            "Rate",
            "Impact ratio",
            "4/5 mark",
            "z",
            "p",
            "Shortfall",
        ),
        tuple(rows),
        "Each group is compared with the highest. z is the difference in standard deviations, and "
        "significant means that p, from Fisher's exact test, is under 0.05. The shortfall is how "
        "many more would be selected at the two groups' pooled rate.",
    )


ADVERSE_IMPACT = Section(
    "adverse_impact",
    "US adverse impact analysis",
    lambda result: tuple(_build(result)),
    method=(
        "The adverse impact analysis tests each group alone, with no allowance for the number of "
        "groups. The choice of tests, the 0.05 level and the shortfall are common practice and not "
        "part of 29 CFR 1607.4(D). A group under 2% of everyone never sets the highest rate.",
    ),
    by_default=False,
)
