"""The answer, as the window's Answer page, a report's first pages and the command line tell it."""

from dataclasses import dataclass

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.result import Result
from fairdesk.jobs import job_named
from fairdesk.report.blocks import Paragraph, Picture
from fairdesk.report.messages import sentences
from fairdesk.report.sections.answer import accounts, charts, closer, groups, lending, selection
from fairdesk.report.sections.answer.estimates import other_ways
from fairdesk.report.sections.answer.headline import headline
from fairdesk.report.sections.answer.openings import OPENINGS
from fairdesk.report.sections.answer.passage import Link, Passage
from fairdesk.report.sections.answer.remedy import remedy
from fairdesk.report.sections.answer.subject import Subject, subjects

__all__ = ["METHOD", "Link", "Passage", "Story", "story"]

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
    # Who is worse off, by how much and how sure that is, down to the chart.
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


def story(result: Result, group: Group = ()) -> Story | None:
    """It leads with `group`, or else with the one that matters most. None without an answer."""
    if not (every := subjects(result) if result.get(ANSWER) else []):
        return None
    lead = next((each for each in every if each.answer.group == group), every[0])
    others = [each for each in every if each is not lead]
    chart = charts.waterfall(lead) if result[ANSWER].accepted else None
    named = [*groups.others_with_evidence(others), *groups.four_fifths(every)]
    if job_named(result.plan.job).leads_with_rates:
        # The four-fifths rule is one of employment, and the waterfall comes later.
        chart, named = None, list(groups.others_with_evidence(others))
    opened = [each for opening in OPENINGS if (each := opening(result))]
    # Page one has room for one chart of plain rates, and the table below it gives them all.
    charted = any(isinstance(block, Picture) for each in opened for block in each.blocks)
    plain = [] if charted else [lending.with_cautions(charts.levels_chart(lead), lead)]
    text = Paragraph(
        sentences(headline(lead), accounts.route(lead), groups.also_worse(others)),
        "plain" if charted else "lead",
    )
    top = (
        *opened,
        Passage([text, *lending.caveat(result), *([chart] if chart else plain)]),
        lending.odds_ratio(lead),
        Passage([charts.HOW_TO_READ] if chart else []),
        accounts.nothing_accepted(lead),
        Passage([*named, *groups.by_chance(every)]),
        remedy(result),
        closer.beyond(every),
    )
    rates = Link("See the rates and counts", "rates", lead.answer.group)
    return Story(
        lead,
        top,
        Passage([groups.table(every), *groups.unknown(every)], [rates]),
        accounts.accounts(lead),
        closer.worst(lead, selection.locates(result)),
        accounts.firmness(lead),
        closer.missed(lead),
        other_ways(lead),
    )
