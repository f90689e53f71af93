"""The answer's charts: how each group fared, and the way from a gap to its unexplained part."""

from dataclasses import replace

from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.stats.measure import Measure
from fairdesk.jobs import job_named
from fairdesk.report.blocks import Bar, BarChart, Paragraph, Waterfall
from fairdesk.report.charts.captions import UNSAID
from fairdesk.report.messages import Message, fixed, say
from fairdesk.report.numbers import Number
from fairdesk.report.sections.answer.subject import Subject
from fairdesk.report.sections.outcomes import (
    adding_up,
    clear_of_zero,
    gap_axis,
    level_title,
    spoken,
    spoken_level,
)
from fairdesk.report.words import gap_style, level_style

MOST_STEPS = 7
MOST_BARS = 10
# Printed alone, a small group's bar would look as sure as the others.
FEWEST_CHARTED = 30
HOW_TO_READ = Paragraph(
    "Each bar compares people who are alike in one more column. A minus accounts for part of the "
    "gap. A plus means that the group stands better on that column, so more is left to explain.",
    "note",
)


def gap_bar(subject: Subject, label: str, gap: Measure, emphasised: bool = False) -> Bar:
    figure = clear_of_zero(subject.words.gap(gap))
    text = say("{gap:bare}", about=subject.about, gap=figure)
    return Bar(label, gap.value, figure.interval, "", emphasised, subject.fewest, text=text)


def waterfall(subject: Subject) -> Waterfall | None:
    answer, words = subject.answer, subject.words
    raw, left = answer.raw.value, answer.unexplained.value
    if not answer.parts or raw is None or left is None:
        return None
    own = sorted((p for p in answer.parts if p.column), key=lambda part: -abs(part.value))
    kept = len(own) if len(own) <= MOST_STEPS else MOST_STEPS - 1
    parts: list[tuple[str, float]] = [
        (say("Allowing for {column}", column=words.in_prose(part.column or "")), part.value)
        for part in sorted(own[:kept], key=lambda part: -part.value)
    ]
    if rest := own[kept:]:
        label = say("Allowing for {count} more columns", count=fixed(len(rest)))
        parts.append((label, sum(part.value for part in rest)))
    parts += [("Their joint effect", p.value) for p in answer.parts if not p.column]
    steps = adding_up(words, answer.raw, [value for _, value in parts], answer.unexplained)
    whole = gap_bar(subject, "The whole gap", Measure(raw))
    rest_bar = gap_bar(subject, "Unexplained", answer.unexplained, True)
    bars = (
        replace(whole, worse=raw > 0 and is_shown(answer.raw_evidence)),
        *(
            Bar(label, -step, people=subject.fewest, text=_signed(subject, words.gap(-step)))
            for (label, _), step in zip(parts, steps, strict=True)
        ),
        replace(rest_bar, worse=left > 0 and is_shown(answer.evidence)),
    )
    title = say(
        "Of the gap of {raw} between {group} and {others}, {left} is unexplained"
        if raw * left > 0 and abs(left) <= abs(raw)
        else "Comparing like with like, the gap between {group} and {others} is {left}"
        if raw * left > 0
        else "Comparing like with like changes the gap between {group} and {others}",
        about=subject.about,
        raw=words.gap(abs(raw)),
        left=words.gap(abs(left)),
        **subject.sides,
    )
    description = "The whole gap, the change that each column makes to it, and what is left."
    return Waterfall(title, description, gap_axis(words), gap_style(words.study.outcome), bars)


def _signed(subject: Subject, step: Number) -> Message:
    rises = (step.value or 0) > 0
    return say("+{step:bare}" if rises else "{step:bare}", about=subject.about, step=step)


def levels_chart(subject: Subject) -> BarChart:
    """The groups of the subject's column, but for tiny ones."""
    words, answer, result = subject.words, subject.answer, subject.result
    column, smallest = answer.group[0][0], result.plan.reporting.smallest_cell
    others = (
        a
        for a in result[ANSWER].groups
        if a.reference == answer.reference and a.group != answer.group
    )
    largest = sorted(others, key=lambda each: -each.own.people)
    sides = [(answer.group, answer.own), (answer.reference, answer.theirs)]
    fewest = max(smallest, FEWEST_CHARTED * job_named(result.plan.job).leads_with_rates)
    sides += [(a.group, a.own) for a in largest if a.own.people >= fewest][: MOST_BARS - 2]
    gaps = {a.group: a.raw.value or 0 for a in (answer, *largest) if is_shown(a.raw_evidence)}
    bars = []
    for group, side in sides:
        level = spoken_level(words, side.level)
        text = say("{level:bare}", about=side.people, level=level)
        bar = Bar(
            words.label(group), level.value, people=side.people, families=(column,), text=text
        )
        bars.append(replace(bar, emphasised=group == answer.group, worse=gaps.get(group, 0) > 0))
    title = say(
        "Average {decision}, by {column}"
        if words.study.outcome.numeric
        else "How often {people} were {outcome}, by {column}",
        decision=words.decision,
        people=words.people,
        outcome=spoken(words),
        column=words.column(column),
    )
    style = level_style(words.study.outcome)
    own, theirs = (spoken_level(words, side.level) for side in (answer.own, answer.theirs))
    point = say(
        "Average {decision} was {own:value} for {group}, against {theirs:value} for {others}"
        if words.study.outcome.numeric
        else "{own:value} of {group} were {outcome}, against {theirs:value} of {others}",
        about=subject.about,
        otherwise=UNSAID,
        decision=words.decision,
        outcome=spoken(words),
        own=own,
        theirs=theirs,
        **subject.sides,
    )
    key = say("Worse off than {others}, beyond chance", others=words.group(answer.reference))
    texts = title, "How each group fared.", level_title(words)
    note = "The smallest groups are not shown." if len(sides) < len(largest) + 2 else ""
    return BarChart(*texts, style, tuple(bars), point=point, worse_label=key, note=note)
