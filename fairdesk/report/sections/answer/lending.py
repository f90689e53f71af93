"""What a fair-lending answer adds: the odds ratio, what the file lacks, and the denial rates."""

import re
from dataclasses import replace

from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.odds import ODDS
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.table.inference.names import words_of
from fairdesk.jobs import job_named
from fairdesk.jobs.layouts import Lack, layout_of
from fairdesk.report.blocks import BarChart, Paragraph
from fairdesk.report.charts.captions import default_source
from fairdesk.report.messages import Message, fixed, name, say, sentences
from fairdesk.report.numbers import Number, rate
from fairdesk.report.sections.answer.passage import Link, Passage
from fairdesk.report.sections.answer.subject import Subject

MOST_NAMES = 2
# Printed alone, a small group's bar would look as sure as the others.
FEWEST_CHARTED = 30
# The share of unknown group from which the chart mentions it.
WORTH_SAYING = 0.05
METHOD = (
    "The odds ratio is the group's term in a logistic regression on the same terms and the same "
    "two groups, with Firth's penalty. Its error allows for any weights and clusters."
)


def lack_of(result: Result) -> Lack | None:
    """For any job, since the file lacks it all the same. A joined column may supply it."""
    table = result.study.table
    lack = (layout := layout_of(table)) and layout.lacks
    if not lack or any(re.search(lack.pattern, words_of(each)) for each in table.names):
        return None
    return lack


def caveat(result: Result) -> list[Paragraph]:
    return [Paragraph(name(lack.text), "warning")] if (lack := lack_of(result)) else []


def with_cautions(rates: BarChart, subject: Subject) -> BarChart:
    """Its source line says what plain rates leave out, so that it can be printed alone."""
    result, lack = subject.result, lack_of(subject.result)
    if not job_named(result.plan.job).leads_with_rates:
        return rates
    source = default_source(result.study.table.name)
    # The first two are the group and its reference.
    bars = (*rates.bars[:2], *(b for b in rates.bars[2:] if (b.people or 0) >= FEWEST_CHARTED))
    small = say("Other groups of under {size} are not shown.", size=fixed(FEWEST_CHARTED))
    notes = sentences(
        _like_for_like(subject),
        name(lack.short) if lack else None,
        _unknown(subject),
        small if len(bars) < len(rates.bars) else None,
        source,
    )
    return replace(rates, bars=bars, source=notes)


def _unknown(subject: Subject) -> Message | None:
    column, words = subject.answer.group[0][0], subject.words
    for each in subject.result[ANSWER].unknown:
        share = each.side.people / words.study.people
        if each.column == column and share >= WORTH_SAYING:
            return say(
                "For {share} of {people}, the group is not known.",
                about=(each.side.people, each.known.people),
                share=rate(share),
                people=words.people,
            )
    return None


def _like_for_like(subject: Subject) -> Message | None:
    answer, words = subject.answer, subject.words
    if not subject.result[ANSWER].accepted:
        return say("These figures do not allow for income, debt or any other fair reason.")
    return say(
        "These figures do not allow for {columns}. Among {people} alike in those, {group} still "
        "fared worse."
        if is_shown(answer.evidence) and (answer.unexplained.value or 0) > 0
        else "These figures do not allow for {columns}. Among {people} alike in those, {group} "
        "fared better."
        if is_shown(answer.evidence)
        else "These figures do not allow for {columns}. Among {people} alike in those, the gap "
        "for {group} could be chance."
        if answer.evidence == "not shown"
        else "These figures do not allow for {columns}.",
        about=subject.about,
        columns=words.columns(subject.allowed_for, most=MOST_NAMES),
        people=words.people,
        **subject.sides,
    )


def odds_ratio(subject: Subject) -> Passage:
    found, answer = subject.result.get(ODDS), subject.answer
    own = found and found.of(answer.group)
    if not own:
        return Passage(())
    if own.ratio.value is None or own.ratio.interval is None:
        text = say("There is no odds ratio, because {reason}.", reason=name(own.ratio.reason))
        return Passage([Paragraph(text, "note")])
    value, low, high = (_ratio(each) for each in (own.ratio.value, *own.ratio.interval))
    ratio = say(
        "Among {people} who are alike, the odds of being {outcome} for {group} were {ratio} times "
        "those for {others} (the adjusted odds ratio; 95% interval {low} to {high})."
        if subject.allowed_for
        else "The odds of being {outcome} for {group} were {ratio} times those for {others} (the "
        "odds ratio; 95% interval {low} to {high}).",
        about=subject.about,
        people=subject.words.people,
        outcome=subject.words.bad,
        ratio=value,
        low=low,
        high=high,
        **subject.sides,
    )
    agreed = is_shown(own.evidence) == is_shown(answer.evidence) and (
        not is_shown(own.evidence) or (own.ratio.value > 1) == ((answer.unexplained.value or 0) > 0)
    )
    reading = say(
        "It and the unexplained gap do not agree on whether this is more than chance, so take the "
        "evidence as borderline."
        if not agreed
        else "Odds are not rates, so do not quote it as “times as likely”."
        if is_shown(own.evidence)
        else "Equal odds would give 1, so this too could be chance.",
        about=subject.about,
    )
    return Passage([Paragraph(sentences(ratio, reading))], _links(subject.result))


def _ratio(value: float) -> Number:
    """With a third decimal where two would make it 1."""
    return Number(value, "ratio", places=3 if round(value, 2) == 1 else 2)


def _links(result: Result) -> list[Link]:
    return [Link("Audit prices, or one kind of loan", "setup")] if result.plan.layout else []
