"""With an actual outcome, unequal errors lead the answer."""

from typing import Any

from fairdesk.engine.methods.cutoffs import CUTOFFS
from fairdesk.engine.methods.rates import RATES
from fairdesk.engine.methods.rates.error_rates import ErrorFigure, ErrorRate, GroupErrors
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph
from fairdesk.report.charts.captions import UNSAID
from fairdesk.report.messages import Message, Vocabulary, Who, say, sentences
from fairdesk.report.messages.actual_words import actual_phrases
from fairdesk.report.numbers import count, rate
from fairdesk.report.sections.answer.passage import Link, Passage
from fairdesk.report.sections.cutoffs import prediction
from fairdesk.report.sections.rates.errors import fewest
from fairdesk.report.sections.rates.phrases import verdict

_HARM: ErrorRate = "false_positive_rate"
_LUCK: ErrorRate = "false_negative_rate"


def mistakes(result: Result) -> Passage | None:
    rates, job = result.get(RATES), result.plan.job
    if rates is None or job == "stops" or not result.study.is_followed_up:
        return None
    by_group = {each.group: each for each in rates.errors}
    compared = [each for each in rates.errors if each.of(_HARM).excess.value is not None]
    unequal = [each for each in compared if is_shown(each.of(_HARM).evidence)]
    # Someone who came about a score is told about its errors, whatever they show.
    if not (candidates := unequal or (compared if job == "scores" else [])):
        return None

    def weight(each: GroupErrors) -> tuple[bool, float]:
        printable = fewest(each) >= result.plan.reporting.smallest_cell
        return printable, (each.of(_HARM).excess.value or 0) * each.of(_HARM).people

    own, words = max(candidates, key=weight), Vocabulary.of(result)
    theirs = by_group[own.reference]
    about = (fewest(own), fewest(theirs))
    said = [_sentence(own, theirs, _HARM, words), verdict(own.of(_HARM).evidence, about)]
    if own.of(_LUCK).excess.value is not None:
        said.append(_sentence(own, theirs, _LUCK, words))
        if own.of(_LUCK).evidence != own.of(_HARM).evidence:
            said.append(verdict(own.of(_LUCK).evidence, about))
    blocks: list[Block] = [Paragraph(sentences(*said), "lead"), _chart(own, theirs, words)]
    links = [Link("See the mistakes, group by group", "rates", own.group)]
    if (scores := result.get(CUTOFFS)) and (text := prediction.summary(scores, own.group, words)):
        blocks.append(Paragraph(text, "note"))
        links += [Link("Try other cut-offs", "cutoffs", own.group)] * (job == "scores")
    return Passage(blocks, links)


def _about(own: GroupErrors, theirs: GroupErrors) -> tuple[Who, Who]:
    return Who(fewest(own), own.group), Who(fewest(theirs), theirs.group)


def _sides(own: GroupErrors, theirs: GroupErrors, words: Vocabulary) -> dict[str, Any]:
    return {"group": words.group(own.group), "others": words.group(theirs.group)}


def _sentence(own: GroupErrors, theirs: GroupErrors, kind: ErrorRate, words: Vocabulary) -> Message:
    about = _about(own, theirs)

    def share(figure: ErrorFigure) -> Message:
        alone = say("{rate}", about=about, rate=rate(figure.rate.value))
        if kind == _LUCK or words.study.sample.survey is not None:
            return alone
        return say(
            "{rate} ({hits} of {size})",
            about=about,
            otherwise=alone,
            rate=rate(figure.rate.value),
            hits=count(figure.hits),
            size=count(figure.people),
        )

    merited, unmerited = actual_phrases(words)
    return say(
        "Of {group} who {merited}, {own} were nevertheless {bad}, against {theirs} of such "
        "{others}."
        if kind == _HARM
        else "As for the opposite mistake, {own} of {group} who {unmerited} were {good}, against "
        "{theirs} of {others}.",
        about=about,
        merited=merited,
        unmerited=unmerited,
        good=words.good,
        bad=words.bad,
        own=share(own.of(kind)),
        theirs=share(theirs.of(kind)),
        **_sides(own, theirs, words),
    )


def _chart(own: GroupErrors, theirs: GroupErrors, words: Vocabulary) -> BarChart:
    (merited, unmerited), harm = actual_phrases(words), own.of(_HARM)
    wronged = (
        None if not is_shown(harm.evidence) else own if (harm.excess.value or 0) > 0 else theirs
    )
    kinds = (
        (_HARM, say("Wrongly {bad}", bad=words.bad)),
        (_LUCK, say("Wrongly {good}", good=words.good)),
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
        "{group} were wrongly {bad} more often than {others}: {own} against {theirs}"
        if wronged is own
        else "{others} were wrongly {bad} more often than {group}: {theirs} against {own}"
        if wronged is theirs
        else "{own} of {group} and {theirs} of {others} were wrongly {bad}, a gap that could be "
        "chance",
        about=_about(own, theirs),
        otherwise=UNSAID,
        bad=words.bad,
        own=rate(harm.rate.value),
        theirs=rate(theirs.of(_HARM).rate.value),
        **_sides(own, theirs, words),
    )
    axis = say(
        "Share of those who {merited} (above), or {unmerited} (below)",
        merited=merited,
        unmerited=unmerited,
    )
    title = say("Rates of mistakes by {column}", column=words.column(own.group[0][0]))
    description = "How often a group and its reference got each outcome without meriting it."
    return BarChart(title, description, axis, "percent", bars, point=point, keep_order=True)
