"""The opening sentence and chart for a gap: how each side fared, then like with like."""

from dataclasses import replace
from typing import Any

from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.jobs import job_named
from fairdesk.jobs.layouts import Lack
from fairdesk.report.blocks import BarChart
from fairdesk.report.charts.captions import NOT_ADJUSTED, UNSAID
from fairdesk.report.messages import Message, as_one, name, say, sentences
from fairdesk.report.messages.actual_words import decided_by
from fairdesk.report.messages.records import origin, records, undecided
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.answer import charts
from fairdesk.report.sections.answer.accounts import hidden_by_basis
from fairdesk.report.sections.answer.headline import MUCH_THE_SAME
from fairdesk.report.sections.answer.lending import lack_of
from fairdesk.report.sections.answer.passage import Quote
from fairdesk.report.sections.answer.subject import Subject
from fairdesk.report.sections.outcomes import spoken, spoken_level
from fairdesk.report.words import gap_style

MOST_FACTORS = 2
# The share of unknown group from which the chart mentions it.
WORTH_A_NOTE = 0.05


def gap_quote(subject: Subject) -> Quote:
    result, answer = subject.result, subject.answer
    alike = _is_like_for_like(subject)
    qualified = _among_alike(subject) if alike else _unadjusted(subject)
    if subject.words.study.outcome.numeric:
        text = sentences(_averages(subject), qualified)
    else:
        text = as_one(_rates(subject), qualified)
    if not alike and (lack := lack_of(result)):
        text = sentences(text, _without(lack))
    if alike and (hidden := hidden_by_basis(subject)):
        text = sentences(text, hidden)
    stairs = charts.waterfall(subject) if has_waterfall(subject) else None
    chart = stairs or (_two_gaps(subject) if alike else charts.levels_chart(subject))
    doubt = None
    if not (alike or is_shown(answer.raw_evidence)):
        doubt = say("The gap between {group} and {others} could be due to chance.", **subject.sides)
    notes = sentences(
        origin(result),
        _compared(subject),
        undecided(result),
        chart.note,
        doubt,
        _allowed_for(subject) if alike and not stairs else None,
        None if alike or stairs else NOT_ADJUSTED,
        _lacking(subject),
    )
    return Quote(text, replace(chart, note=notes), answer.group)


def has_waterfall(subject: Subject) -> bool:
    result = subject.result
    return bool(result[ANSWER].accepted) and not job_named(result.plan.job).leads_with_rates


def _is_like_for_like(subject: Subject) -> bool:
    """The other protected columns alone are worth a sentence only if they change the answer."""
    answer = subject.answer
    if not subject.allowed_for or answer.evidence == "cannot tell":
        return False
    turned = (answer.raw.value or 0) * (answer.unexplained.value or 0) < 0
    changed = is_shown(answer.evidence) != is_shown(answer.raw_evidence)
    accepted = bool(subject.result[ANSWER].accepted)
    return accepted or changed or (turned and is_shown(answer.evidence))


def _levels(subject: Subject) -> dict[str, Any]:
    sides = {"own": subject.answer.own, "theirs": subject.answer.theirs}
    return {key: spoken_level(subject.words, side.level.value) for key, side in sides.items()}


def _rates(subject: Subject) -> Message:
    return say(
        "In {records}, {own} of stops of {group} led to a {search}, compared with {theirs} for "
        "{others}."
        if subject.words.is_of_stops and subject.words.study.bad_is_rarer
        else "In {records}, {own} of {group} were {outcome}, compared with {theirs} of {others}.",
        about=subject.about,
        records=records(subject.result),
        search=subject.words.search,
        outcome=decided_by(spoken(subject.words), subject.result),
        **_levels(subject),
        **subject.sides,
    )


def _averages(subject: Subject) -> Message:
    answer, levels = subject.answer, _levels(subject)
    own, theirs = answer.own.level.value or 0, answer.theirs.level.value or 0
    if own != theirs and subject.is_in_points:
        # The gap has just given the unit.
        levels = {k: say("{x:bare}", about=subject.about, x=level) for k, level in levels.items()}
    return say(
        "In {records}, average {decision} was the same for {group} as for {others}: {own}."
        if own == theirs
        else "In {records}, average {decision} was {gap} lower for {group} than for {others}: "
        "{own}, against {theirs}."
        if own < theirs
        else "In {records}, average {decision} was {gap} higher for {group} than for {others}: "
        "{own}, against {theirs}.",
        about=subject.about,
        records=records(subject.result),
        decision=subject.words.decision,
        gap=subject.short(answer.raw.value or 0),
        **levels,
        **subject.sides,
    )


def _unadjusted(subject: Subject) -> Message:
    grade = subject.answer.raw_evidence
    return say(
        "There are too few {people} to tell whether that is chance."
        if grade == "cannot tell"
        else "That could be due to chance, so the figures neither show nor rule out a real gap."
        if grade == "not shown"
        else "The evidence suggests that the gap is more than chance, but the figures are not "
        "adjusted for other differences between the groups."
        if grade == "some"
        else "The gap is unlikely to be due to chance, but there are too few {people} to compare "
        "like with like."
        if subject.result[ANSWER].accepted and subject.answer.evidence == "cannot tell"
        else "The gap is unlikely to be due to chance, but the figures are not adjusted for other "
        "differences between the groups.",
        about=subject.about,
        people=subject.words.people,
    )


def _size(subject: Subject, gap: float, with_unit: bool = True) -> Message:
    size = subject.short(gap)
    bare = not with_unit and subject.is_in_points
    usual = say("{size:bare}" if bare else "{size}", about=subject.about, size=size)
    if size.style != "points":
        return usual
    # Where privacy must round it, it goes back to being a gap in rates.
    return say(
        "{size} percentage points" if with_unit else "{size}",
        about=subject.about,
        otherwise=usual,
        size=Number(100 * abs(gap), "decimal", places=1),
    )


def _among_alike(subject: Subject) -> Message:
    answer = subject.answer
    raw, left = answer.raw.value or 0, answer.unexplained.value or 0
    size = _size(subject, left)
    if raw * left <= 0 and left:
        favoured = subject.sides["others" if left > 0 else "group"]
        size = say("{size} in favour of {favoured}", size=size, favoured=favoured)
    factors = subject.factors(MOST_FACTORS)
    if lack := lack_of(subject.result):
        missing = name(lack.called)
        factors = say(
            "{known} (the records do not include {missing})", known=factors, missing=missing
        )
    return say(
        "Among {people} alike in {factors}, the gap was instead {left}."
        if raw * left <= 0
        else "Among {people} alike in {factors}, the gap was {left}."
        if abs(left - raw) <= MUCH_THE_SAME * abs(raw)
        else "Among {people} alike in {factors}, the gap widened from {raw} to {left}."
        if abs(left) > abs(raw)
        else "Among {people} alike in {factors}, the gap narrowed from {raw} to {left}.",
        about=subject.about,
        people=subject.words.people,
        factors=factors,
        raw=_size(subject, raw, with_unit=False),
        left=say(
            "{size}, which is unlikely to be due to chance"
            if answer.evidence == "strong"
            else "{size}, with some evidence that this is more than chance"
            if answer.evidence == "some"
            else "{size}, which could be due to chance but does not rule out a real difference",
            size=size,
        ),
    )


def _compared(subject: Subject) -> Message:
    return say(
        "The comparison is of {own} stops of {group} and {theirs} of {others}."
        if subject.words.is_of_stops
        else "The comparison is of {own} {group} and {theirs} {others}.",
        about=subject.about,
        otherwise=UNSAID,
        own=count(subject.answer.own.people),
        theirs=count(subject.answer.theirs.people),
        **subject.sides,
    )


def _without(lack: Lack) -> Message:
    return say("The records do not include {missing}.", missing=name(lack.called))


def _lacking(subject: Subject) -> Message | None:
    words, column, lack = subject.words, subject.answer.group[0][0], lack_of(subject.result)
    missing = name(lack.called if lack else "")
    alone = _without(lack) if lack else None
    for each in subject.result[ANSWER].unknown:
        share = each.side.people / words.study.people
        if each.column == column and share >= WORTH_A_NOTE:
            return say(
                "The records do not include {missing}, and do not give the {column} of {share} of "
                "{people}."
                if lack
                else "The records do not give the {column} of {share} of {people}.",
                about=(each.side.people, each.known.people),
                otherwise=alone or UNSAID,
                missing=missing,
                column=words.in_prose(column),
                share=rate(share),
                people=words.people,
            )
    return alone


def _allowed_for(subject: Subject) -> Message:
    return say(
        "The second bar is adjusted for {factors}. Where its margin of error crosses zero, the gap "
        "could be due to chance.",
        factors=subject.factors(len(subject.allowed_for)),
    )


def _two_gaps(subject: Subject) -> BarChart:
    """Only the like-for-like gap takes the colour of harm, and only with evidence."""
    answer, words = subject.answer, subject.words
    raw, left = answer.raw.value or 0, answer.unexplained.value or 0
    values = {"people": words.people, **_levels(subject), **subject.sides}
    overall = say("Overall ({own} against {theirs})", about=subject.about, **values)
    alike = say("Among similar {people}", people=words.people)
    bars = (
        charts.gap_bar(subject, overall, answer.raw),
        replace(
            charts.gap_bar(subject, alike, answer.unexplained, True),
            worse=is_shown(answer.evidence) and left > 0,
        ),
    )
    point = say(
        "Among similar {people}, the gap between {group} and {others} could be due to chance"
        if not is_shown(answer.evidence)
        else "{group} fared worse than similar {others}"
        if left > 0
        else "{group} fared better than similar {others}",
        about=subject.about,
        otherwise=UNSAID,
        **values,
    )
    outcome = words.study.outcome
    if is_shown(answer.raw_evidence) and not is_shown(answer.evidence) and abs(left) < raw:
        point = say(
            "{group} fared worse overall, but among similar {people} the gap could be due to chance"
            if outcome.numeric
            else "{group} were {bad} more often, but among similar {people} the gap could be "
            "due to chance",
            about=subject.about,
            otherwise=UNSAID,
            bad=words.bad,
            **values,
        )
    axis = say(
        "How much worse off {group} were than {others} in {decision}"
        if outcome.numeric
        else "How much more often {group} were {bad} than {others}, in percentage points",
        decision=words.decision,
        bad=words.bad,
        **subject.sides,
    )
    title = say("The gap overall, and among similar {people}", people=words.people)
    description = "The whole gap beside the gap among people who are alike."
    return BarChart(
        title, description, axis, gap_style(outcome), bars, point=point, keep_order=True
    )
