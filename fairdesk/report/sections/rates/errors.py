"""How often the decision turned out wrong, by group."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.methods.rates.error_rates import ErrorRate, GroupErrors
from fairdesk.engine.stats.contingency import pooled_z
from fairdesk.engine.stats.measure import two_sided
from fairdesk.engine.study import Study
from fairdesk.report.blocks import Bar, BarChart, Block, Cell, Paragraph, Row, Table, details
from fairdesk.report.numbers import Number, count, estimate, percent
from fairdesk.report.sections.rates.phrases import (
    INTERVALS,
    SIGNIFICANCE,
    beyond_chance,
    good_text,
    those,
    values,
)
from fairdesk.report.sections.rates.selection import MOST_BARS
from fairdesk.report.words import counted, group_text

_WRONG: dict[ErrorRate, str] = {
    "false_positive_rate": "Wrongly given a bad outcome",
    "false_negative_rate": "Wrongly given a good outcome",
}


def leading(groups: Sequence[GroupErrors]) -> GroupErrors | None:
    """The group with the most wrong bad outcomes beyond the reference's rate."""

    def extra(each: GroupErrors) -> float:
        people = each.own.counts("false_positive_rate")[1]
        return (each.excess("false_positive_rate").value or 0) * people

    known = (each for each in groups if not each.unknown)
    compared = [each for each in known if each.excess("false_positive_rate").value is not None]
    return max(compared, key=extra, default=None)


def stands_out(each: GroupErrors, groups: int) -> bool:
    """Whether its false positive rate differs beyond chance, allowing for the number of groups."""
    z = pooled_z(each.own.counts("false_positive_rate"), each.theirs.counts("false_positive_rate"))
    return z is not None and two_sided(z) * (groups - 1) < SIGNIFICANCE


def headline(
    each: GroupErrors, study: Study, among: int, rate: ErrorRate = "false_positive_rate"
) -> Paragraph:
    column, value = study.basis.actual or ("", "")
    own, theirs = each.own.counts(rate), each.theirs.counts(rate)
    merited = rate == "false_positive_rate"
    who = "merited a good outcome" if merited else "did not merit a good outcome"
    excess = each.excess(rate)
    return Paragraph(
        f"Among people who {who} ({column} is {'' if merited else 'not '}{value}), "
        f"{percent(own[0] / own[1])} of {group_text(each.group)} got a "
        f"{'bad' if merited else 'good'} one, against {percent(theirs[0] / theirs[1])} of "
        f"{those(each.reference)}. The difference is {estimate(excess, 'points')}, which "
        + (
            "is more than chance would explain."
            if beyond_chance(excess, among)
            else "could be chance."
        ),
        "lead" if merited else "plain",
        people=min(own[1], theirs[1]),
    )


def blocks(groups: Sequence[GroupErrors], study: Study) -> Iterator[Block]:
    """For the groups of one protected column."""
    column = groups[0].group[0][0]
    if lead := leading(groups):
        yield headline(lead, study, len(groups) - 1)
        if lead.excess("false_negative_rate").value is not None:
            yield headline(lead, study, len(groups) - 1, "false_negative_rate")
    yield from details(
        _figures(groups, column, study), not (lead and stands_out(lead, len(groups)))
    )
    if unobserved := sum(each.unobserved for each in groups):
        yield Paragraph(
            f"What really happened is blank for {counted(unobserved)}, who are left out here. If "
            "it is known only for those who were accepted, these rates mislead.",
            "warning",
            people=unobserved,
        )


def _figures(groups: Sequence[GroupErrors], column: str, study: Study) -> Iterator[Block]:
    yield from details([_chart(groups, column)])
    yield _table(
        f"Mistakes by {column}",
        groups,
        {
            "false_positive_rate": (
                "Merited a good outcome",
                "Got a bad one",
                "False positive rate",
            ),
            "false_negative_rate": ("Did not merit one", "Got a good one", "False negative rate"),
        },
        f'A good outcome is when {good_text(study.outcome)}. "Positive" means flagged, that is, '
        f"given a bad outcome. {INTERVALS}",
    )
    yield _table(
        f"How often each decision proved right, by {column}",
        groups,
        {
            "positive_predictive_value": (
                "Bad outcomes",
                "Proved right",
                "Positive predictive value",
            ),
            "negative_predictive_value": (
                "Good outcomes",
                "Proved right",
                "Negative predictive value",
            ),
        },
        "Where groups differ in what really happened, no imperfect decision can make both these "
        "shares and the rates of mistakes equal.",
    )


def _fewest(each: GroupErrors) -> int:
    """The chart and both tables give one another back, so a report must hide all or none."""
    rates: tuple[ErrorRate, ...] = (
        *_WRONG,
        "positive_predictive_value",
        "negative_predictive_value",
    )
    return min(filter(None, (each.own.counts(rate)[1] for rate in rates)), default=0)


def _chart(groups: Sequence[GroupErrors], column: str) -> BarChart:
    sizes = sorted(groups, key=lambda each: -sum(vars(each.own).values()))[: MOST_BARS // 2]
    bars = tuple(
        Bar(
            values(each.group),
            each.rate(rate).value,
            each.rate(rate).interval,
            series,
            people=_fewest(each),
            families=(series,),
        )
        for each in groups
        if each in sizes
        for rate, series in _WRONG.items()
    )
    part = f", the {len(sizes)} largest groups" if len(sizes) < len(groups) else ""
    description = "How often each group wrongly got a bad outcome, and wrongly got a good one."
    axis = "Share of those who merited the other outcome"
    return BarChart(f"Rates of mistakes by {column}{part}", description, axis, "percent", bars)


def _table(
    title: str, groups: Sequence[GroupErrors], headers: dict[ErrorRate, tuple[str, ...]], note: str
) -> Table:
    rows = []
    for each in groups:
        cells: list[Cell] = [values(each.group) + " (reference)" * (each.group == each.reference)]
        for rate in headers:
            hits, people = each.own.counts(rate)
            cells += [count(people), count(hits), Number.of(each.rate(rate), "percent")]
        rows.append(Row(tuple(cells), _fewest(each), ("everyone",)))
    header = ("Group", *(text for three in headers.values() for text in three))
    return Table(title, header, tuple(rows), note)
