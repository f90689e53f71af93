"""With an actual outcome, unequal errors lead the answer."""

from dataclasses import replace
from typing import Any

from fairdesk.engine.methods.cutoffs import CUTOFFS
from fairdesk.engine.methods.rates import RATES
from fairdesk.engine.methods.rates.error_rates import ErrorRate, GroupErrors
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph
from fairdesk.report.charts.captions import NOT_ADJUSTED, UNSAID
from fairdesk.report.messages import Message, Vocabulary, Who, as_one, say, sentences
from fairdesk.report.messages.actual_words import actual_phrases, decided_by
from fairdesk.report.messages.records import origin, records, undecided
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.answer.passage import ERROR_RATES, Link, Passage, Quote
from fairdesk.report.sections.cutoffs import prediction
from fairdesk.report.sections.outcomes import clear_of_zero
from fairdesk.report.sections.rates.errors import fewest
from fairdesk.report.sections.rates.phrases import verdict

_HARM: ErrorRate = "false_positive_rate"
_LUCK: ErrorRate = "false_negative_rate"
_DIFFERENT_SHARES = 0.02
_BOTH_MISTAKES = "The first pair of bars shows mistakes against people, the second in their favour."


def mistakes(result: Result) -> Passage | None:
    rates, job = result.get(RATES), result.plan.job
    if rates is None or job == "stops" or not result.study.is_followed_up:
        return None
    by_group = {each.group: each for each in rates.errors}
    compared = [each for each in rates.errors if each.of(_HARM).excess.value is not None]
    unequal = [each for each in compared if is_shown(each.of(_HARM).evidence)]
    # Someone who came about a score is told about its errors, whatever they show.
    candidates = compared if job == "scores" else unequal
    picked = [each for each in candidates if each.group == result.plan.reporting.lead]
    if not (candidates := picked or unequal or candidates):
        return None

    def weight(each: GroupErrors) -> tuple[bool, float]:
        printable = fewest(each) >= result.plan.reporting.smallest_cell
        return printable, (each.of(_HARM).excess.value or 0) * each.of(_HARM).people

    own, words = max(candidates, key=weight), Vocabulary.of(result)
    theirs = by_group[own.reference]
    blocks: list[Block] = [Paragraph(sentences(_counts(own, theirs, words), _range(own, theirs)))]
    bases = _bases(own, theirs, words)
    notes = sentences(origin(result), _BOTH_MISTAKES, bases, undecided(result), NOT_ADJUSTED)
    text = as_one(_harm(own, theirs, result), _second(own, theirs, words))
    quote = Quote(text, replace(_chart(own, theirs, result), note=notes), own.group)
    links = [Link("See the mistakes, group by group", "rates", own.group, part=ERROR_RATES)]
    if (scores := result.get(CUTOFFS)) and (ranks := prediction.summary(scores, own.group, words)):
        blocks.append(Paragraph(ranks, "note"))
        links += [Link("Try other cut-offs", "cutoffs", own.group)] * (job == "scores")
    turn = say(
        "What follows is not about mistakes. It counts everyone who was {bad}, rightly or not, so "
        "its gap is a different figure.",
        bad=words.bad,
    )
    return Passage([*blocks, Paragraph(turn)], links, quote=quote)


def _about(own: GroupErrors, theirs: GroupErrors) -> tuple[Who, Who]:
    return Who(fewest(own), own.group), Who(fewest(theirs), theirs.group)


def _rates(own: GroupErrors, theirs: GroupErrors, kind: ErrorRate) -> dict[str, Any]:
    return {"own": rate(own.of(kind).rate.value), "theirs": rate(theirs.of(kind).rate.value)}


def _harm(own: GroupErrors, theirs: GroupErrors, result: Result) -> Message:
    words = Vocabulary.of(result)
    return say(
        "According to {records}, among {people} who {merited}, {own} of {group} had been {bad}, "
        "compared with {theirs} of {others}.",
        people=words.people,
        about=_about(own, theirs),
        records=records(result),
        merited=actual_phrases(words)[0],
        bad=decided_by(words.bad, result),
        **_rates(own, theirs, _HARM),
        **words.sides(own.group, theirs.group),
    )


def _second(own: GroupErrors, theirs: GroupErrors, words: Vocabulary) -> Message:
    """The doubt, if there is any, and otherwise the opposite mistake."""
    about, luck = _about(own, theirs), own.of(_LUCK)
    if not is_shown(own.of(_HARM).evidence) or luck.excess.value is None:
        return verdict(own.of(_HARM).evidence, (fewest(own), fewest(theirs)))
    return say(
        "Among those who {unmerited}, {own} of {group} had been {good}, compared with {theirs} of "
        "{others}."
        if is_shown(luck.evidence)
        else "Among those who {unmerited}, {own} of {group} and {theirs} of {others} had been "
        "{good}, a difference that could be due to chance.",
        about=about,
        unmerited=actual_phrases(words)[1],
        good=words.good,
        **_rates(own, theirs, _LUCK),
        **words.sides(own.group, theirs.group),
    )


def _counts(own: GroupErrors, theirs: GroupErrors, words: Vocabulary) -> Message | None:
    if words.study.sample.survey is not None:
        return None
    ours, other = own.of(_HARM), theirs.of(_HARM)
    return say(
        "Among those who {merited}, the share {bad} was {own} ({hits} of {size}) for {group}, and "
        "{theirs} ({their_hits} of {their_size}) for {others}.",
        about=_about(own, theirs),
        otherwise=UNSAID,
        merited=actual_phrases(words)[0],
        bad=words.bad,
        hits=count(ours.hits),
        size=count(ours.people),
        their_hits=count(other.hits),
        their_size=count(other.people),
        **_rates(own, theirs, _HARM),
        **words.sides(own.group, theirs.group),
    )


def _range(own: GroupErrors, theirs: GroupErrors) -> Message:
    harm = own.of(_HARM)
    gap = clear_of_zero(Number.of(harm.excess, "points"))
    size = say(
        "Worked out before rounding, the gap is {gap:value}, and the true one is probably "
        "{gap:range}."
        if gap.interval
        else "The two rates differ by {gap:value}.",
        about=_about(own, theirs),
        gap=gap,
    )
    return sentences(size, verdict(harm.evidence, (fewest(own), fewest(theirs))))


def _bases(own: GroupErrors, theirs: GroupErrors, words: Vocabulary) -> Message | None:
    """What the maker of a score would answer, so that the chart is fair when printed alone."""
    if words.study.sample.survey is not None:
        return None
    shares = [
        side.of(_LUCK).people / (side.of(_LUCK).people + side.of(_HARM).people)
        for side in (own, theirs)
    ]
    return say(
        "Overall, {own} of {group} and {theirs} of {others} {unmerited}. That difference alone "
        "can lead to unequal mistakes, even with a method that predicts equally well for both."
        if abs(shares[0] - shares[1]) >= _DIFFERENT_SHARES
        else "Overall, {own} of {group} and {theirs} of {others} {unmerited}.",
        about=_about(own, theirs),
        own=rate(shares[0]),
        theirs=rate(shares[1]),
        unmerited=actual_phrases(words)[1],
        **words.sides(own.group, theirs.group),
    )


def _chart(own: GroupErrors, theirs: GroupErrors, result: Result) -> BarChart:
    words = Vocabulary.of(result)
    (merited, unmerited), harm = actual_phrases(words), own.of(_HARM)
    wronged = (
        None if not is_shown(harm.evidence) else own if (harm.excess.value or 0) > 0 else theirs
    )
    kinds = (
        (_HARM, say("Of those who {merited}: {bad}", merited=merited, bad=words.bad)),
        (_LUCK, say("Of those who {unmerited}: {good}", unmerited=unmerited, good=words.good)),
    )
    bars = tuple(
        Bar(
            title,
            side.of(kind).rate.value,
            side.of(kind).rate.interval,
            words.label(side.group),
            people=fewest(side),
            families=(kind,),
            worse=side is wronged,
        )
        for kind, title in kinds
        for side in (own, theirs)
    )
    point = say(
        "Among those who {merited}, {group} were {bad} more often than {others}"
        if wronged is own
        else "Among those who {merited}, {others} were {bad} more often than {group}"
        if wronged is theirs
        else "Among those who {merited}, the gap between {group} and {others} could be due to "
        "chance",
        about=_about(own, theirs),
        otherwise=UNSAID,
        bad=decided_by(words.bad, result),
        merited=merited,
        **words.sides(own.group, theirs.group),
    )
    axis = "How often each mistake was made"
    title = say("Rates of mistakes by {column}", column=words.column(own.group[0][0]))
    description = "How often a group and its reference got each outcome without meriting it."
    return BarChart(title, description, axis, "percent", bars, point=point, keep_order=True)
