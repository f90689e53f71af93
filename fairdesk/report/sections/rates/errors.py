"""How often the decision turned out wrong, by group."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.methods.rates.error_rates import ErrorRate, GroupErrors
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Bar, BarChart, Block, Cell, Paragraph, Row, Table, details
from fairdesk.report.charts.captions import UNSAID
from fairdesk.report.messages import Vocabulary, fixed, name, say, sentences
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.rates.phrases import INTERVALS, label, verdict, weighting
from fairdesk.report.sections.rates.selection import MOST_BARS

ONE_SIDED = (
    "What really happened is known on one side of the decision only, so rates of mistakes would "
    "mislead, and are not shown."
)
_WRONG: dict[ErrorRate, str] = {
    "false_positive_rate": "Wrongly given a bad outcome",
    "false_negative_rate": "Wrongly given a good outcome",
}
_MISTAKES: dict[ErrorRate, tuple[str, ...]] = {
    "false_positive_rate": ("Merited a good outcome", "Got a bad one", "False positive rate"),
    "false_negative_rate": ("Did not merit one", "Got a good one", "False negative rate"),
}
_PROVED_RIGHT: dict[ErrorRate, tuple[str, ...]] = {
    "positive_predictive_value": ("Bad outcomes", "Proved right", "Positive predictive value"),
    "negative_predictive_value": ("Good outcomes", "Proved right", "Negative predictive value"),
}


def leading(groups: Sequence[GroupErrors]) -> GroupErrors | None:
    """The group with the most wrong bad outcomes beyond the reference's rate."""

    def extra(each: GroupErrors) -> float:
        figure = each.of("false_positive_rate")
        return (figure.excess.value or 0) * figure.people

    compared = (each for each in groups if each.of("false_positive_rate").excess.value is not None)
    return max(compared, key=extra, default=None)


def stands_out(each: GroupErrors) -> bool:
    return is_shown(each.of("false_positive_rate").evidence)


def headline(
    each: GroupErrors,
    groups: Sequence[GroupErrors],
    words: Vocabulary,
    kind: ErrorRate = "false_positive_rate",
) -> Paragraph:
    column, value = words.study.basis.actual or ("", "")
    own = each.of(kind)
    theirs = next(other for other in groups if other.group == each.reference).of(kind)
    merited, about = kind == "false_positive_rate", (own.people, theirs.people)
    lead = say(
        "Among {people} who merited a good outcome ({column} is {value}), {own} of {group} got a "
        "bad one, against {theirs} of {others}. The difference is {excess}."
        if merited
        else "Among {people} who did not merit a good outcome ({column} is not {value}), {own} of "
        "{group} got a good one, against {theirs} of {others}. The difference is {excess}.",
        about=about,
        people=words.people,
        column=words.column(column),
        value=name(value),
        own=rate(own.rate.value),
        group=words.group(each.group),
        theirs=rate(theirs.rate.value),
        others=words.group(each.reference),
        excess=Number.of(own.excess, "points"),
    )
    return Paragraph(sentences(lead, verdict(own.evidence, about)), "lead" if merited else "plain")


def blocks(groups: Sequence[GroupErrors], words: Vocabulary) -> Iterator[Block]:
    """For the groups of one protected column."""
    if not words.study.is_followed_up:
        yield Paragraph(ONE_SIDED, "warning")
        return
    if lead := leading(groups):
        yield headline(lead, groups, words)
        if lead.of("false_negative_rate").excess.value is not None:
            yield headline(lead, groups, words, "false_negative_rate")
    yield from details(_figures(groups, words), not (lead and stands_out(lead)))
    if unobserved := sum(each.unobserved for each in groups):
        text = say(
            "What really happened is blank for {people}, who are left out here. If it is known "
            "only for those who were accepted, these rates mislead.",
            about=unobserved,
            people=words.counted(unobserved),
        )
        yield Paragraph(text, "warning")


def _figures(groups: Sequence[GroupErrors], words: Vocabulary) -> Iterator[Block]:
    column = words.column(groups[0].group[0][0])
    yield from details([_chart(groups, words)])
    meaning = say(
        'A good outcome means being {good}. "Positive" means flagged, that is, given a bad '
        "outcome.",
        good=words.good,
    )
    note = sentences(meaning, weighting(words), INTERVALS)
    yield _table(say("Mistakes by {column}", column=column), groups, words, _MISTAKES, note)
    yield _table(
        say("How often each decision proved right, by {column}", column=column),
        groups,
        words,
        _PROVED_RIGHT,
        "Where groups differ in what really happened, no imperfect decision can make both these "
        "shares and the rates of mistakes equal.",
    )


def fewest(each: GroupErrors) -> int:
    """The chart and both tables give one another back, so a report must hide all or none."""
    return min(filter(None, (figure.people for figure in each.figures)), default=0)


def _chart(groups: Sequence[GroupErrors], words: Vocabulary) -> BarChart:
    by_size = sorted(groups, key=lambda each: -sum(figure.people for figure in each.figures))
    shown = by_size[: MOST_BARS // 2]
    bars = tuple(
        Bar(
            words.label(each.group),
            each.of(kind).rate.value,
            each.of(kind).rate.interval,
            series,
            people=fewest(each),
            families=(series,),
            worse=kind == "false_positive_rate" and _wronged(each),
        )
        for each in shown
        for kind, series in _WRONG.items()
    )
    title = say(
        "Rates of mistakes by {column}"
        if len(shown) == len(groups)
        else "Rates of mistakes by {column}, the {count} largest groups",
        column=words.column(groups[0].group[0][0]),
        count=fixed(len(shown)),
    )
    description = "How often each group wrongly got a bad outcome, and wrongly got a good one."
    axis = "Share of those who merited the other outcome"
    return BarChart(title, description, axis, "percent", bars, point=_point(shown, words))


def _wronged(each: GroupErrors) -> bool:
    return stands_out(each) and (each.of("false_positive_rate").excess.value or 0) > 0


def _point(groups: Sequence[GroupErrors], words: Vocabulary) -> str:
    lead = leading(groups)
    reference = next((each for each in groups if lead and each.group == lead.reference), None)
    if lead is None or reference is None or not _wronged(lead):
        return ""
    own, theirs = (each.of("false_positive_rate") for each in (lead, reference))
    return say(
        "{group} wrongly got a bad outcome more often than {others}: {own} against {theirs}",
        about=(fewest(lead), fewest(reference)),
        otherwise=UNSAID,
        group=words.group(lead.group),
        others=words.group(reference.group),
        own=Number(own.rate.value, "percent"),
        theirs=Number(theirs.rate.value, "percent"),
    )


def _table(
    title: str,
    groups: Sequence[GroupErrors],
    words: Vocabulary,
    headers: dict[ErrorRate, tuple[str, ...]],
    note: str,
) -> Table:
    rows = []
    for each in groups:
        cells: list[Cell] = [label(words, each.group, each.reference)]
        for figure in map(each.of, headers):
            cells += [count(figure.people), count(figure.hits), Number.of(figure.rate, "percent")]
        rows.append(Row(tuple(cells), fewest(each), ("everyone",)))
    header = ("Group", *(text for three in headers.values() for text in three))
    return Table(title, header, tuple(rows), note)
