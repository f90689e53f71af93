"""The answer, as the window's Answer page, a report's first pages and the command line tell it."""

from dataclasses import dataclass, replace

from fairdesk.engine.conditions import Group
from fairdesk.engine.result import Result
from fairdesk.jobs import job_named
from fairdesk.report.blocks import Paragraph, Waterfall
from fairdesk.report.messages import sentences
from fairdesk.report.sections.answer import (
    accounts,
    charts,
    closer,
    groups,
    lending,
    selection,
    stops,
)
from fairdesk.report.sections.answer.estimates import other_ways
from fairdesk.report.sections.answer.gap_quote import gap_quote
from fairdesk.report.sections.answer.group_table import group_table
from fairdesk.report.sections.answer.headline import headline
from fairdesk.report.sections.answer.openings import OPENINGS
from fairdesk.report.sections.answer.passage import Link, Passage, Quote
from fairdesk.report.sections.answer.remedy import remedy
from fairdesk.report.sections.answer.subject import Subject, subjects

__all__ = [
    "METHOD",
    "Link",
    "Passage",
    "Quote",
    "Story",
    "lead_group",
    "quote_of",
    "story",
    "without_decision",
]

METHOD = (
    "Each group is compared with its reference. The unexplained gap is the group's term in a "
    "flexible regression on the accepted columns and the other protected ones, fitted on the two "
    "groups alone. A column's part is that of its own terms (Gelbach's decomposition).",
    "Evidence is “some” where the 95% interval excludes zero, and “strong” where the two-sided p "
    "is also at most 0.01 after Bonferroni's correction for all the groups compared. A plain "
    "comparison of two rates with any count under 100 uses Fisher's exact test.",
)


@dataclass(frozen=True)
class Story:
    lead: Subject
    quote: Quote
    # The quote, and then who is worse off, by how much and how sure that is.
    top: tuple[Passage, ...]
    everyone: Passage
    accounts: Passage
    worst: Passage
    firmness: Passage
    missed: Passage
    other_ways: Passage

    @property
    def passages(self) -> tuple[Passage, ...]:
        later = (self.accounts, self.worst, self.firmness, self.missed, self.other_ways)
        return (*self.top, self.everyone, *later)


def _opening(
    result: Result, every: list[Subject], group: Group = ()
) -> tuple[Subject, Quote | None, list[Passage]]:
    """Whom the answer leads with, the quote that an opening offers for them, and all openings."""
    by_group = {each.answer.group: each for each in every}
    picked = group or result.plan.reporting.lead
    picked = picked if picked in by_group else ()
    plan = replace(result.plan, reporting=replace(result.plan.reporting, lead=picked))
    opened = [each for opening in OPENINGS if (each := opening(replace(result, plan=plan)))]
    offered = (each.quote for each in opened if each.quote)
    quote = next((each for each in offered if not picked or each.group == picked), None)
    return by_group.get(quote.group if quote else picked, every[0]), quote, opened


def lead_group(result: Result) -> Group:
    """That of `story`, without the cost of telling it. Nobody if there is no answer."""
    every = subjects(result)
    return _opening(result, every)[0].answer.group if every else ()


def story(result: Result, group: Group = ()) -> Story | None:
    """It leads with `group`, the plan's pick, or the one that matters most. None if no answer."""
    if not (every := subjects(result)):
        return None
    lead, quote, opened = _opening(result, every, group)
    quote = quote or gap_quote(lead)
    others = [each for each in every if each is not lead]
    named = [*groups.others_with_evidence(others), *groups.without_evidence(lead, every)]
    named += groups.one_age_line(every)
    if not job_named(result.plan.job).leads_with_rates:
        # The four-fifths rule is one of employment.
        named += groups.four_fifths(every)
    stairs = isinstance(quote.chart, Waterfall)
    text = sentences(headline(lead), accounts.route(lead), groups.also_worse(others))
    top = (
        Passage(quote.blocks),
        Passage([charts.HOW_TO_READ] if stairs else []),
        *(_after(each, quote) for each in opened),
        Passage([Paragraph(text), *lending.caveat(result)]),
        selection.broken_down(result, lead.answer.group),
        accounts.basis(lead),
        Passage([*named, *groups.by_chance(every)]),
        remedy(result),
        closer.beyond(every),
    )
    rates = Link("See the rates and counts", "rates", lead.answer.group)
    worst = closer.worst(lead, selection.locates(result))
    even = selection.even_throughout(result, lead.answer.group)
    return Story(
        lead,
        quote,
        top,
        Passage([group_table(every), *groups.unknown(every)], [rates]),
        accounts.accounts(lead, stairs),
        replace(worst, blocks=[*even, *worst.blocks]),
        accounts.firmness(lead),
        closer.missed(lead),
        other_ways(lead),
    )


def _after(opening: Passage, quote: Quote) -> Passage:
    """An opening that does not lead still says its sentence, without the chart."""
    if opening.quote is None or opening.quote is quote:
        return opening
    return replace(opening, blocks=[Paragraph(opening.quote.text), *opening.blocks])


def without_decision(result: Result) -> Passage:
    """The whole answer for a table of only those chosen."""
    return (not result.study.has_decision and stops.against_population(result)) or Passage(())


def quote_of(result: Result) -> Quote | None:
    return told.quote if (told := story(result)) else without_decision(result).quote
