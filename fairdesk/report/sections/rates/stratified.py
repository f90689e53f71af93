"""Rates among people who share the values of some columns."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.methods.rates.stratified import Stratified
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.study import Study
from fairdesk.report.blocks import Bar, BarChart, Block, Heading, Paragraph, Row, Table, details
from fairdesk.report.numbers import TOO_FEW, Number, count, estimate, percent, spell
from fairdesk.report.sections.rates.phrases import (
    INTERVALS,
    SIGNIFICANCE,
    columns_text,
    those,
    values,
)
from fairdesk.report.words import group_label, group_text

MOST_CHARTED_STRATA = 10
# Below this share of the group, the comparison speaks for too few to pass without a word.
THIN_OVERLAP = 0.8


def leading(comparisons: Sequence[Stratified]) -> Stratified:
    """The one in which most people are on the wrong side of a gap, before or after adjusting."""

    def weight(each: Stratified) -> tuple[float, int]:
        return max(each.gap.value or 0, each.raw_gap.value or 0) * each.people, each.people

    return max(comparisons, key=weight)


def headline(each: Stratified, among: int = 1) -> Paragraph:
    alike, gap = f"with the same {columns_text(each.columns)}", each.gap.value
    who = f"{group_text(each.group)} and {those(each.reference)}"
    if gap is None:
        text = f"No {who} share the same {columns_text(each.columns)}, so none can be compared."
        return Paragraph(text, "lead", people=each.people)
    if each.p is None:
        verdict = "There are too few to tell whether a gap remains."
    elif each.p * among >= SIGNIFICANCE:
        verdict = "What remains could be chance."
    else:
        side = "against" if gap > 0 else "in favour of"
        verdict = f"A gap {side} the first group remains, more than chance would explain."
    what = "wrongly getting a bad outcome" if each.among_merited else "good outcomes"
    return Paragraph(
        f"The gap in {what} between {who} is {Number(each.raw_gap.value, 'points')} "
        f"overall, and {estimate(each.gap, 'points')} among people {alike}. {verdict}",
        "lead",
        people=min(each.people, each.compared),
    )


def summary_table(comparisons: Sequence[Stratified]) -> Table:
    first = comparisons[0]
    rows = (
        Row(
            (
                values(each.group),
                count(each.compared),
                Number(each.raw_gap.value, "points"),
                Number.of(each.gap, "points"),
                Number.of(each.odds_ratio, "ratio"),
                Number(each.p, "p"),
                Number(each.breslow_day_p, "p", blank=TOO_FEW),
            ),
            people=each.compared or each.people,
            emphasised=each.p is not None and each.p < SIGNIFICANCE,
        )
        for each in comparisons
    )
    return Table(
        f"Gaps to {group_label(first.reference)}, within {columns_text(first.columns)}",
        (
            "Group",
            "People compared",
            "Overall gap",
            "Like-for-like gap",
            "Odds ratio",
            "Mantel-Haenszel p",
            "Breslow-Day p",
        ),
        tuple(rows),
        "A positive gap, or an odds ratio above 1, means that the group does worse than the "
        "reference. Under 0.05, the first p means that the gap is unlikely to be chance, and the "
        "second that it is not the same everywhere. " + INTERVALS,
    )


def detail(each: Stratified, most: int) -> Iterator[Block]:
    within = columns_text(each.columns)
    if each.breslow_day_p is not None and each.breslow_day_p < SIGNIFICANCE:
        yield Paragraph(
            f"The gap varies with {within} (p {spell(each.breslow_day_p, 'p')}), so one overall "
            "figure hides differences. Read the parts one by one.",
            "warning",
            people=each.compared,
        )
    if 0 < each.compared < THIN_OVERLAP * each.people:
        yield Paragraph(
            f"Only {percent(each.compared / each.people)} of this group have a match in the "
            "reference group, and the figures speak only for them.",
            "warning",
            people=each.compared,
        )
    if each.strata:
        yield _chart(each)
        yield from details([_strata_table(each, most)])


def blocks(
    comparisons: Sequence[Stratified], study: Study, most: int, chosen: Stratified | None = None
) -> Iterator[Block]:
    """For the comparisons of one protected column."""
    everyone = [each for each in comparisons if not each.among_merited]
    lead = chosen or leading(everyone)
    yield headline(lead, len(everyone))
    yield summary_table(everyone)
    # A report spends a page on the parts only where there is something in them.
    if chosen or any(p is not None and p < SIGNIFICANCE for p in (lead.p, lead.breslow_day_p)):
        yield from detail(lead, most)
    merited = [each for each in comparisons if each.among_merited]
    if merited and study.basis.actual:
        column, value = study.basis.actual
        yield Heading(f"Only those who merited a good outcome ({column} is {value})", 3)
        yield headline(next(each for each in merited if each.group == lead.group), len(merited))
        yield summary_table(merited)


def _largest(each: Stratified, most: int) -> list[int]:
    sizes = [stratum.own[1] + stratum.reference[1] for stratum in each.strata]
    return sorted(sorted(range(len(sizes)), key=lambda place: -sizes[place])[:most])


def _chart(each: Stratified) -> BarChart:
    shown, bars = _largest(each, MOST_CHARTED_STRATA), []
    for stratum in (each.strata[place] for place in shown):
        for group, counts in ((each.group, stratum.own), (each.reference, stratum.reference)):
            rate, series = Measure.share(*counts), values(group)
            bars.append(
                Bar(stratum.label, rate.value, rate.interval, series, False, counts[1], (series,))
            )
    within = columns_text(each.columns)
    part = f", the {len(shown)} commonest" if len(shown) < each.strata_count else ""
    return BarChart(
        f"Good outcomes by {within}{part}",
        f"The rates of {values(each.group)} and {values(each.reference)} for each {within}.",
        "Share with a good outcome",
        "percent",
        tuple(bars),
    )


def _strata_table(each: Stratified, most: int) -> Table:
    shown, rows = _largest(each, most), []
    for stratum in (each.strata[place] for place in shown):
        own, theirs = (hits / people for hits, people in (stratum.own, stratum.reference))
        cells = (
            *(count(stratum.own[1]), Number(own, "percent")),
            *(count(stratum.reference[1]), Number(theirs, "percent")),
            Number(theirs - own, "points"),
        )
        fewest = min(stratum.own[1], stratum.reference[1])
        rows.append(Row((stratum.label, *cells), fewest, ("strata",)))
    first, second = values(each.group), values(each.reference)
    within = columns_text(each.columns)
    return Table(
        f"{first} against {second}, for each {within}",
        (
            within,
            f"{first}: people",
            f"{first}: rate",
            f"{second}: people",
            f"{second}: rate",
            "Gap",
        ),
        tuple(rows),
        f"The {len(shown)} largest of {each.strata_count:,} are shown; the tests use them all."
        if len(shown) < each.strata_count
        else "",
    )
