"""Selection rates: each group against its reference."""

from collections.abc import Iterator
from dataclasses import replace

from fairdesk.engine.methods.rates.selection import FOUR_FIFTHS, GroupRate, RateTable
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.stats.measure import Measure
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph, Row, Table, details
from fairdesk.report.charts.captions import UNSAID
from fairdesk.report.messages import Vocabulary, fixed, say, sentences
from fairdesk.report.numbers import Number, count, rate, remark, times
from fairdesk.report.sections.rates import four_fifths
from fairdesk.report.sections.rates.groups import NOT_COMPARED, families, largest, leading, led
from fairdesk.report.sections.rates.phrases import (
    INTERVALS,
    heads,
    label,
    ratio_number,
    verdict,
    weighting,
)

MOST_BARS = 16


def headline(table: RateTable, words: Vocabulary, bad: bool) -> Paragraph:
    """`bad` speaks of the bad outcome."""
    own, reference = leading(table), table.of(table.reference)
    if own is None or own.versus is None or reference is None or words.study.outcome.numeric:
        return replace(four_fifths.paragraph(table, words), tone="lead")
    ratio, about = own.versus.bad_ratio if bad else own.versus.ratio, (own.people, reference.people)
    exact = ratio_number(ratio.value)
    lead = say(
        "{group} were {outcome} {ratio} times as often as {others}: {own} against {theirs}."
        if ratio.value
        else "Of {group}, {own} were {outcome}, against {theirs} of {others}.",
        about=about,
        group=words.group(own.group),
        others=words.group(reference.group),
        outcome=words.bad if bad else words.good,
        ratio=exact if exact.style == "decimal" else times(ratio.value),
        own=rate(_rate(own, bad).value),
        theirs=rate(_rate(reference, bad).value),
    )
    return Paragraph(sentences(lead, verdict(own.versus.evidence, about)), "lead")


def chart(table: RateTable, words: Vocabulary, bad: bool) -> BarChart:
    shown = largest(table, MOST_BARS)
    highest = table.of(table.highest)
    top = highest.rate.value if highest and not bad else None
    outcome = words.bad if bad else words.good
    return BarChart(
        title=say(
            "Share {outcome}, by {columns}"
            if len(shown) == len(table.groups)
            else "Share {outcome}, by {columns}: the {count} largest groups",
            outcome=outcome,
            columns=words.columns(table.columns),
            count=fixed(len(shown)),
        ),
        description=say("The share of each group who were {x}, with 95% intervals.", x=outcome),
        axis=say("Share who were {outcome}", outcome=outcome),
        style="percent",
        bars=tuple(
            Bar(
                words.label(each.group),
                _rate(each, bad).value,
                _rate(each, bad).interval,
                emphasised=bool(each.below_four_fifths),
                worse=_worse_off(each),
                people=each.people,
                families=families(each),
            )
            for each in shown
        ),
        marks=(("Four-fifths of the highest", top * float(FOUR_FIFTHS)),) if top else (),
        point=_point(table, words, bad) if leading(table) in shown else "",
        worse_label="Worse off than the reference, beyond chance",
    )


def _point(table: RateTable, words: Vocabulary, bad: bool) -> str:
    own, reference = leading(table), table.of(table.reference)
    if own is None or own.versus is None or reference is None:
        return ""
    return say(
        "{own} of {group} were {outcome}, against {theirs} of {others}"
        if is_shown(own.versus.evidence)
        else "{own} of {group} were {outcome}, against {theirs} of {others}, maybe by chance",
        about=(own.people, reference.people),
        otherwise=UNSAID,
        own=rate(_rate(own, bad).value),
        group=words.group(own.group),
        outcome=words.bad if bad else words.good,
        theirs=rate(_rate(reference, bad).value),
        others=words.group(reference.group),
    )


def reference_table(table: RateTable, words: Vocabulary, bad: bool, reference: GroupRate) -> Table:
    def line(each: GroupRate) -> Row:
        versus, gaps = each.versus, (NOT_COMPARED,) * 3
        if versus:
            ratio = Number.of(versus.bad_ratio if bad else versus.ratio, "ratio")
            gaps = Number.of(versus.gap, "points"), ratio, remark(versus.evidence)
        hits = count(each.people - each.favourable if bad else each.favourable)
        figures = count(each.people), hits, rate(_rate(each, bad).value), *gaps
        cells = label(words, each.group, table.reference), *figures
        return Row(cells, each.people, families(each), _worse_off(each), worse=_worse_off(each))

    outcome = say("{outcome}", outcome=words.bad if bad else words.good)
    note = say(
        "A gap is positive where the group is worse off than the reference, and the ratio is its "
        "rate over the reference's. Neither allows for any other difference between the groups."
    )
    return Table(
        # Every gap would give the rate of a very small reference back.
        say("Rates by {columns}", about=reference.people, columns=words.columns(table.columns)),
        ("Group", heads(words), outcome, "Rate", "Gap", "Ratio", "Evidence"),
        led(table, [line(each) for each in table.groups], list(table.groups)),
        sentences(note, weighting(words), INTERVALS),
    )


def blocks(
    table: RateTable, words: Vocabulary, bad: bool, most: int, charted: bool = True
) -> Iterator[Block]:
    reference = table.of(table.reference)
    if words.study.outcome.numeric or not leading(table):
        reference = None
    yield headline(table, words, bad)
    if reference:
        yield four_fifths.paragraph(table, words)
    if charted:
        yield from details([chart(table, words, bad)], len(table.groups) <= 2)
    if reference:
        yield reference_table(table, words, bad, reference)
    repeats = not bad and table.highest == table.reference
    flagged = any(each.below_four_fifths for each in table.groups)
    quiet = bool(reference) and (repeats or not flagged)
    yield from details([four_fifths.impact_table(table, words, most)], quiet)
    if table.highest:
        yield from details([four_fifths.tests_table(table, words, most)])


def _worse_off(each: GroupRate) -> bool:
    return bool(each.versus and is_shown(each.versus.evidence) and (each.versus.gap.value or 0) > 0)


def _rate(each: GroupRate, bad: bool) -> Measure:
    return each.rate.complement() if bad else each.rate
