"""What a fair-lending answer adds: the odds ratio, and what the file lacks."""

import re

from fairdesk.engine.methods.odds import ODDS
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.table.inference.names import words_of
from fairdesk.jobs.layouts import Lack, layout_of
from fairdesk.report.blocks import Paragraph
from fairdesk.report.messages import name, say, sentences
from fairdesk.report.numbers import Number
from fairdesk.report.sections.answer.passage import Link, Passage
from fairdesk.report.sections.answer.subject import Subject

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
    why = "Lending regulators measure the same gap by odds."
    return Passage([Paragraph(sentences(why, ratio, reading), "note")], _links(subject.result))


def _ratio(value: float) -> Number:
    """With a third decimal where two would make it 1."""
    return Number(value, "ratio", places=3 if round(value, 2) == 1 else 2)


def _links(result: Result) -> list[Link]:
    return [Link("Audit prices, or one kind of loan", "setup")] if result.plan.layout else []
