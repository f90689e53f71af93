"""Rates among people who share the values of some columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fairdesk.engine.methods.rates.stratified import Stratified, Stratum
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Bar, BarChart, Block, Heading, Paragraph, Row, Table, details
from fairdesk.report.charts.captions import UNSAID
from fairdesk.report.messages import (
    Message,
    Name,
    Vocabulary,
    category,
    fixed,
    name,
    say,
    sentences,
)
from fairdesk.report.numbers import TOO_FEW, Number, count, rate, remark
from fairdesk.report.sections.rates.phrases import INTERVALS, MOST_NAMED_COLUMNS, verdict, weighting

MOST_CHARTED_STRATA = 10
# Below this share of the group, the comparison speaks for too few to pass without a word.
THIN_OVERLAP = 0.8


def leading(comparisons: Sequence[Stratified]) -> Stratified:
    """The one in which most people are on the wrong side of a gap, before or after adjusting."""

    def weight(each: Stratified) -> tuple[float, int]:
        return max(each.gap.value or 0, each.raw_gap.value or 0) * each.people, each.people

    return max(comparisons, key=weight)


def _within(each: Stratified, words: Vocabulary) -> Message:
    return words.columns(each.columns, most=MOST_NAMED_COLUMNS)


def headline(each: Stratified, words: Vocabulary) -> Paragraph:
    about = (each.people, each.compared)
    lead = say(
        "No {group} and {others} share the same {columns}, so none can be compared."
        if each.gap.value is None
        else "In wrongly getting a bad outcome, the gap between {group} and {others} is {raw} "
        "overall, and {gap} among {people} with the same {columns}."
        if each.among_merited
        else "The gap between {group} and {others} is {raw} overall, and {gap} among {people} with "
        "the same {columns}.",
        about=about,
        group=words.group(each.group),
        others=words.group(each.reference),
        raw=Number(each.raw_gap.value, "points"),
        gap=Number.of(each.gap, "points"),
        people=words.people,
        columns=_within(each, words),
    )
    if each.gap.value is None:
        return Paragraph(lead, "lead")
    side = say(
        "What remains is against {group}."
        if each.gap.value > 0
        else "What remains favours {group}.",
        about=about,
        group=words.group(each.group),
    )
    shown = side if is_shown(each.evidence) else None
    return Paragraph(sentences(lead, shown, verdict(each.evidence, about)), "lead")


def summary_table(comparisons: Sequence[Stratified], words: Vocabulary) -> Table:
    first, simple = comparisons[0], words.study.sample.is_simple
    rows = (
        Row(
            (
                words.label(each.group),
                count(each.compared),
                Number(each.raw_gap.value, "points"),
                Number.of(each.gap, "points"),
                remark(each.evidence),
                Number.of(each.odds, "ratio"),
                Number(each.p, "p"),
                Number(each.breslow_day_p, "p", blank=TOO_FEW if simple else "cannot be used"),
            ),
            people=each.compared or each.people,
            emphasised=_worse_off(each),
            worse=_worse_off(each),
        )
        for each in comparisons
    )
    reading = say(
        "A positive gap, or an odds ratio below 1, means that the group does worse than the "
        "reference. Under 0.05, the first p (Mantel-Haenszel) means that the gap is unlikely to be "
        "chance, and the second (Breslow-Day) that it is not the same everywhere."
    )
    design = "The second test cannot be used where rows are weighted or belong together."
    gaps = ("Overall gap", "Like-for-like gap", "Evidence", "Odds ratio")
    return Table(
        say(
            "Gaps to {others}, within {columns}",
            others=words.group(first.reference),
            columns=_within(first, words),
        ),
        ("Group", "Compared", *gaps, "p: a gap", "p: it varies"),
        tuple(rows),
        sentences(reading, None if simple else design, weighting(words), INTERVALS),
    )


def detail(each: Stratified, words: Vocabulary, bad: bool, most: int) -> Iterator[Block]:
    if each.varies:
        text = say(
            "The gap varies with {columns} by more than chance would explain, so one overall "
            "figure hides differences. Read the parts one by one.",
            about=each.compared,
            columns=_within(each, words),
        )
        yield Paragraph(text, "warning")
    if 0 < each.compared < THIN_OVERLAP * each.people:
        text = say(
            "Only {share} of {group} have a match in the reference group, and the figures speak "
            "only for them.",
            about=each.compared,
            share=rate(each.compared / each.people),
            group=words.group(each.group),
        )
        yield Paragraph(text, "warning")
    if each.strata:
        yield _chart(each, words, bad)
        yield from details([_strata_table(each, words, bad, most)])


def blocks(
    comparisons: Sequence[Stratified], words: Vocabulary, bad: bool, most: int
) -> Iterator[Block]:
    """For the comparisons of one protected column."""
    everyone = [each for each in comparisons if not each.among_merited]
    lead = leading(everyone)
    yield headline(lead, words)
    yield summary_table(everyone, words)
    # A report spends a page on the parts only where there is something in them.
    if is_shown(lead.evidence) or lead.varies:
        yield from detail(lead, words, bad, most)
    merited = [each for each in comparisons if each.among_merited]
    if merited and words.study.basis.actual:
        column, value = words.study.basis.actual
        title = say(
            "Only those who merited a good outcome ({column} is {value})",
            column=words.column(column),
            value=name(value),
        )
        yield Heading(title, 3)
        yield headline(next(each for each in merited if each.group == lead.group), words)
        yield summary_table(merited, words)


def _largest(each: Stratified, most: int) -> list[Stratum]:
    kept = sorted(each.strata, key=lambda stratum: -stratum.own[1] - stratum.reference[1])[:most]
    return [stratum for stratum in each.strata if stratum in kept]


def _label(stratum: Stratum) -> Name:
    return category(stratum.values, stratum.label)


def _chart(each: Stratified, words: Vocabulary, bad: bool) -> BarChart:
    shown, bars = _largest(each, MOST_CHARTED_STRATA), []
    for stratum in shown:
        for group, people, good in (
            (each.group, stratum.own[1], stratum.own_rate),
            (each.reference, stratum.reference[1], stratum.reference_rate),
        ):
            share, series = good.complement() if bad else good, words.label(group)
            bar = Bar(
                _label(stratum), share.value, share.interval, series, False, people, (series,)
            )
            bars.append(replace(bar, worse=group == each.group and _worse_off(each)))
    outcome, within = words.bad if bad else words.good, _within(each, words)
    return BarChart(
        say(
            "Share {outcome}, by {columns}"
            if len(shown) == each.strata_count
            else "Share {outcome}, by {columns}: the {count} commonest",
            outcome=outcome,
            columns=within,
            count=fixed(len(shown)),
        ),
        say(
            "The rates of {group} and {others} for each {columns}.",
            group=words.group(each.group),
            others=words.group(each.reference),
            columns=within,
        ),
        say("Share who were {outcome}", outcome=outcome),
        "percent",
        tuple(bars),
        point=_point(each, words) if _worse_off(each) else "",
    )


def _worse_off(each: Stratified) -> bool:
    return is_shown(each.evidence) and (each.gap.value or 0) > 0


def _point(each: Stratified, words: Vocabulary) -> str:
    return say(
        "With the same {columns}, {group} were {gap:value} worse off than {others}",
        about=each.compared,
        otherwise=UNSAID,
        columns=_within(each, words),
        group=words.group(each.group),
        gap=Number.of(each.gap, "points"),
        others=words.group(each.reference),
    )


def _strata_table(each: Stratified, words: Vocabulary, bad: bool, most: int) -> Table:
    shown, rows = _largest(each, most), []
    for stratum in shown:
        own, theirs = stratum.own_rate.value or 0, stratum.reference_rate.value or 0
        cells = (
            *(count(stratum.own[1]), rate(1 - own if bad else own)),
            *(count(stratum.reference[1]), rate(1 - theirs if bad else theirs)),
            Number(theirs - own, "points"),
        )
        fewest = min(stratum.own[1], stratum.reference[1])
        rows.append(Row((_label(stratum), *cells), fewest, ("strata",)))
    header = (
        say("{group}: {what}", group=words.label(group), what=what)
        for group in (each.group, each.reference)
        for what in (words.people, words.bad if bad else words.good)
    )
    more = say(
        "The {few} largest of {all} are shown; the tests use them all.",
        few=fixed(len(shown)),
        all=fixed(each.strata_count),
    )
    return Table(
        say(
            "{group} against {others}, for each {columns}",
            group=words.group(each.group),
            others=words.group(each.reference),
            columns=_within(each, words),
        ),
        (_within(each, words), *header, "Gap"),
        tuple(rows),
        more if len(shown) < each.strata_count else "",
    )
