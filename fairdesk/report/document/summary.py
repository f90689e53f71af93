"""Page one: what was checked, the answer with its chart, and what to read it with."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fairdesk.engine.conditions import Group
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Section
from fairdesk.report.messages import (
    Message,
    Vocabulary,
    fixed,
    listed,
    name,
    notice_text,
    say,
    sentences,
)
from fairdesk.report.numbers import Number
from fairdesk.report.sections.answer import Story, without_decision

MOST_NAMES = 6
MOST_CAUTIONS = 2
MOST_SUMMARIES = 10
# An analyst's summary of more letters would push the answer's chart off the page, so it follows.
SHORT_SUMMARY = 900
NO_VERDICT = "This is statistical evidence, not a legal opinion."


def first_page(result: Result, told: Story | None, sections: Iterable[Section]) -> list[Block]:
    """Where the answer was not worked out, each section's own summary stands in for it."""
    top: Sequence[Block] = (
        [block for each in told.top for block in each.blocks]
        if told
        else summaries(result, sections)
        if result.study.has_decision
        else _benchmarked(result)
    )
    answer = [
        Heading("What was found" if result.study.has_decision and not told else "The answer"),
        *top,
    ]
    lines = [line.strip() for line in result.plan.reporting.summary.splitlines() if line.strip()]
    own: list[Block] = [Heading("Summary"), *map(Paragraph, map(name, lines))] if lines else []
    is_short = sum(len(line) + 100 for line in lines) <= SHORT_SUMMARY + 100
    return [
        Paragraph(sentences(what_was_checked(result), NO_VERDICT), "note"),
        *unfinished(result),
        *(own + answer if is_short else answer + own),
        *_cautions(result),
        *(told.everyone.blocks if told else ()),
    ]


def _benchmarked(result: Result) -> list[Block]:
    told = without_decision(result)
    return [*(told.quote.blocks if told.quote else ()), *told.blocks]


def summaries(result: Result, sections: Iterable[Section]) -> list[Paragraph]:
    first, *rest = [each for section in sections for each in section.summary(result)] or [
        Paragraph("The sections chosen for this report have no result to summarise.")
    ]
    # Only the opening sentence is set off, or everything on the page would shout.
    quiet = (replace(each, tone="plain") if each.tone == "lead" else each for each in rest)
    return [first, *quiet][:MOST_SUMMARIES]


def what_was_checked(result: Result) -> Message:
    study, plan, words = result.study, result.plan, Vocabulary.of(result)
    columns = study.protected or ((plan.background.column,) if plan.background else ())
    scope = say(
        "This covers {total} in {file} where {where}, compared by {columns}."
        if plan.where
        else "This covers {total} in {file}, compared by {columns}.",
        about=study.people,
        total=Number(study.people, "count", unit=words.cases)
        if words.is_of_stops
        else words.counted(study.people),
        file=name(study.table.name),
        columns=words.columns_in_prose(columns, most=MOST_NAMES),
        where=name(words.where(plan.where)),
    )
    shares = None
    if plan.background and not study.protected:
        shares = say("Group shares come from {source}.", source=name(plan.background.source))
    outcome = say(
        "It holds only those chosen, so they are set against a population."
        if not study.has_decision
        else "Being {bad} counts as the bad outcome."
        if not study.outcome.numeric and words.good.startswith("not ")
        else "Being {good} counts as the good outcome."
        if not study.outcome.numeric
        else "Higher {decision} counts as better."
        if study.outcome.sign > 0
        else "Lower {decision} counts as better.",
        good=words.good,
        bad=words.bad,
        decision=words.decision,
    )
    short = study.ledger.used < study.ledger.read
    return sentences(scope, shares, outcome, "Some rows were left out." if short else None)


def unfinished(result: Result) -> list[Paragraph]:
    """Names every step that has no result, lest its silence be read as "nothing found"."""
    missing = [s.title for s in result.stages if s.name not in result.finished]
    text = say(
        "This audit is incomplete: {steps} did not finish. The rest stands.",
        steps=listed(say("“{step}”", step=name(title)) for title in missing),
    )
    return [Paragraph(text, "warning")] if missing else []


def _cautions(result: Result) -> list[Paragraph]:
    individuals = result.plan.reporting.individuals
    # A column that could hide a gap touches the answer only once it is accepted.
    harmless = {each.name for each in result.study.ordinary} - set(result.plan.justified)
    warnings = (
        each
        for each in result.notices
        if each.warning and not (each.offer == "ignore" and each.column in harmless)
    )
    facts = [notice_text(each, individuals) for each in warnings]
    rest = len(facts) - MOST_CAUTIONS
    more = say(
        "The technical appendix has {count} more such notices.",
        one="The technical appendix has one more such notice.",
        count=fixed(rest),
    )
    text = sentences("Read with care.", *facts[:MOST_CAUTIONS], more if rest > 0 else None)
    return [Paragraph(text, "warning")] if facts else []


def covering(covers: Sequence[Group], result: Result) -> list[Paragraph]:
    text = say(
        "Figures for {groups} are rounded or withheld, or totals would give away a group of fewer "
        "than {size} people.",
        groups=listed(map(Vocabulary.of(result).group, covers), most=MOST_NAMES),
        size=fixed(result.plan.reporting.smallest_cell),
    )
    return [Paragraph(text, "note")] if covers else []
