"""Adverse impact under the US Uniform Guidelines on Employee Selection Procedures."""

from collections.abc import Iterator
from itertools import product

from fairdesk.engine.methods.rates import RATES
from fairdesk.engine.methods.rates.selection import GroupRate, RateTable
from fairdesk.engine.methods.steps import ADVERSE_IMPACT as BY_JOB
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.table.inference.names import names_age
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, Table
from fairdesk.report.messages import Vocabulary, category, listed, name, say, sentences
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.layouts import impact_by_job
from fairdesk.report.sections.layouts.common import NO_OPINION
from fairdesk.report.sections.pools.ages import NOT_COVERED
from fairdesk.report.sections.rates import four_fifths
from fairdesk.report.sections.rates.groups import NOT_COMPARED
from fairdesk.report.sections.rates.phrases import heads, weighting


def _build(result: Result) -> Iterator[Block]:
    rates, words = result.get(RATES), Vocabulary.of(result)
    if rates is None:
        return
    rule = say(
        "Under the Uniform Guidelines on Employee Selection Procedures (29 CFR 1607.4(D)), federal "
        "agencies generally see evidence of adverse impact where a race, sex or ethnic group is "
        "selected at under four-fifths of the highest group's rate. A smaller difference can count "
        "if it is significant both statistically and in practice, and a larger one may not if it "
        "rests on small numbers."
    )
    yield Paragraph(sentences(rule, NO_OPINION))
    yield Paragraph(say("A selection rate is the share who were {good}.", good=words.good))
    for table in rates.tables[: len(result.study.protected)]:
        yield Heading(say("Adverse impact by {column}", column=words.columns(table.columns)))
        if names_age(table.columns[0]):
            yield Paragraph(NOT_COVERED, "warning")
        impact = result.get(BY_JOB)
        if by_job := [*impact_by_job.blocks(impact, table.columns[0], words)] if impact else []:
            yield Paragraph(
                "These first figures take everything together, which can hide a job or a step. "
                "The Guidelines go job by job, as the tables after them do."
            )
        yield from _readings(table, words, result.plan.reporting.smallest_cell)
        yield from (_table(table, words), *by_job)


def _state(each: GroupRate) -> tuple[bool, bool]:
    """Whether it is below four-fifths, and whether significantly lower."""
    test = each.contrast
    return bool(each.below_four_fifths), bool(
        test and (test.z or 0) < 0 and is_shown(test.evidence)
    )


def _readings(table: RateTable, words: Vocabulary, smallest: int) -> Iterator[Paragraph]:
    known = [each for each in table.groups if not each.unknown]
    if known[0].impact_ratio.value is None:
        reason = name(known[0].impact_ratio.reason)
        yield Paragraph(say("Impact ratios are undefined: {reason}.", reason=reason), "lead")
        return
    highest = words.group(table.highest or ())
    # Very small groups get sentences of their own, so that withholding them silences no other.
    for below, significant, few in product((True, False), (True, False), (False, True)):
        groups = [
            e for e in known if (*_state(e), e.people < smallest) == (below, significant, few)
        ]
        if groups and (below or significant):
            text = say(
                "Compared with the highest ({highest}), the selection rate for {groups} is below "
                "four-fifths, and the difference is statistically significant."
                if below and significant
                else "Compared with the highest ({highest}), the selection rate for {groups} is "
                "below four-fifths, but the difference is not statistically significant."
                if below
                else "Compared with the highest ({highest}), the selection rate for {groups} is "
                "not below four-fifths, but is significantly lower.",
                about=[each.people for each in groups],
                highest=highest,
                groups=listed(words.group(each.group) for each in groups),
            )
            yield Paragraph(text, "lead")
    if not any(any(_state(each)) for each in known):
        text = say(
            "Compared with the highest ({highest}), no rate is below four-fifths or significantly "
            "lower.",
            highest=highest,
        )
        yield Paragraph(text, "lead")


def _table(table: RateTable, words: Vocabulary) -> Table:
    rows = []
    for each in table.groups:
        tests = (NOT_COMPARED,) * 3
        if test := each.contrast:
            tests = Number(test.z, "ratio"), Number(test.p, "p"), count(test.shortfall)
        bad, good = count(each.people - each.favourable), count(each.favourable)
        people = count(each.people), bad, good, rate(each.rate.value)
        ratio = four_fifths.ratio_cell(each, interval=False), four_fifths.mark_cell(each)
        rows.append(four_fifths.row(category(each.group), each, *people, *ratio, *tests))
    note = say(
        "Each group is compared with the highest. z is the difference in standard deviations, and "
        "significant means that p is under 0.05. The shortfall is how many more would be {good} "
        "at the two groups' pooled rate.",
        good=words.good,
    )
    outcomes = (say("{outcome}", outcome=each) for each in (words.bad, words.good))
    ratios = ("Impact ratio", say("4/5 mark"))
    return Table(
        say("Selection by {column}", column=words.columns(table.columns)),
        ("Group", heads(words), *outcomes, "Rate", *ratios, "z", "p", "Shortfall"),
        tuple(rows),
        sentences(note, four_fifths.which_test(words), weighting(words)),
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
