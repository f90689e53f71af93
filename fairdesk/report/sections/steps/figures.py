"""The funnel, each step's figures, and who withdrew."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.methods.steps import GroupStep, Steps
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Bar, BarChart, Cell, Row, Table
from fairdesk.report.charts.captions import UNSAID
from fairdesk.report.messages import Message, Vocabulary, name, say, sentences
from fairdesk.report.numbers import Number, count, rate, remark
from fairdesk.report.sections.rates.phrases import graded, heads, ratio_number, weighting


def step_name(each: GroupStep) -> Message:
    return say("{start} to {step}", start=name(each.start), step=name(each.step))


def passing_chart(own: Sequence[GroupStep], words: Vocabulary) -> BarChart:
    bars = (
        Bar(
            step_name(each),
            side.level.value,
            side.level.interval,
            words.label(group),
            people=side.people,
            families=(each.step,),
            blank="nobody",
            worse=group == each.group and any(step.loses for step in own),
        )
        for each in own
        for group, side in ((each.group, each.own), (each.reference, each.theirs))
    )
    point, sides = "", words.sides(own[0].group, own[0].reference)
    if lost := max((e for e in own if e.loses), key=lambda e: e.shortfall, default=None):
        point = say(
            "{group} fall behind between “{start}” and “{step}”",
            about=(lost.own.people, lost.theirs.people),
            otherwise=UNSAID,
            group=words.group(lost.group),
            start=name(lost.start),
            step=name(lost.step),
        )
    return BarChart(
        "Share who got through each step",
        say("For each step, the share of {group} and of {others} who passed.", **sides),
        "Share who got through, of those who reached the step",
        "percent",
        tuple(bars),
        keep_order=True,
        point=point,
    )


def funnel_chart(own: Sequence[GroupStep], words: Vocabulary) -> BarChart:
    first, lost = own[0], any(each.loses for each in own)
    sides = words.sides(first.group, first.reference)
    levels = [(first.start, (1.0, 1.0), first), *((e.step, e.remaining, e) for e in own)]
    bars = (
        Bar(
            name(step),
            share,
            series=words.label(group),
            people=side.people,
            families=(step,),
            blank="nobody",
            worse=lost and group == first.group,
        )
        for step, shares, each in levels
        for group, side, share in zip(
            (each.group, each.reference), (each.own, each.theirs), shares, strict=True
        )
    )
    return BarChart(
        "The funnel: how far each group got",
        say("The share of {group} and of {others} who reached each step.", **sides),
        "Share of those who started",
        "percent",
        tuple(bars),
        keep_order=True,
    )


def table(own: Sequence[GroupStep], words: Vocabulary) -> Table:
    pooled = any(each.in_pools for each in own)
    rows = []
    for each in own:
        cells: list[Cell] = [
            step_name(each),
            count(each.own.people),
            count(each.own.favourable or 0),
            Number(each.own.level.value, "percent", blank="–"),
            Number(each.theirs.level.value, "percent", blank="–"),
            ratio_number(each.ratio),
            count(each.shortfall) if each.shortfall > 0 else remark("–"),
            Number(each.p, "p", blank="–"),
            graded(each.evidence, each.shortfall > 0),
        ]
        if test := each.in_pools:
            cells.append(graded(test.evidence, test.shortfall > 0))
        people = min(each.own.people, each.theirs.people)
        rows.append(Row(tuple(cells), people, (), is_shown(each.evidence), worse=each.loses))
    theirs = say("Rate of {others}", others=words.group(own[0].reference))
    header = ("Step", "Reached", "Got through", "Rate", theirs, "Ratio", "Shortfall", "p")
    note = sentences(
        "The ratio is the group's rate over the other's; US guidelines take under four-fifths as a "
        "warning. The shortfall is how many more would have got through at the two groups' common "
        "rate. p is how often chance alone would give so large a difference.",
        "The last column compares only those in the same pool." if pooled else None,
        weighting(words),
    )
    return Table(
        say("{group} at each step", group=words.group(own[0].group)),
        (*header, "Evidence", *["Within pools"] * pooled),
        tuple(rows),
        note,
    )


def withdrawals(steps: Steps, words: Vocabulary) -> Iterator[Table]:
    rows = tuple(
        Row(
            (
                words.label(each.group),
                count(each.people),
                count(each.placed + each.unplaced),
                rate((each.placed + each.unplaced) / each.people),
                count(each.unplaced),
            ),
            each.people,
            (each.group[0][0],),
        )
        for each in steps.withdrawals
    )
    if rows:
        yield Table(
            "Who withdrew",
            ("Group", heads(words), "Withdrew", "Share", "At an unknown step"),
            rows,
            "They count up to the step at which they left, or nowhere if that is not known. If one "
            "group withdraws more often, ask why: being put off is a way of being turned away.",
        )
