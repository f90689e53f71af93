"""What the outcome test and the benchmark say at the top of the answer."""

from dataclasses import replace

from fairdesk.engine.methods.outcome_test import GroupTest
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Block, Paragraph
from fairdesk.report.charts.captions import NOT_ADJUSTED
from fairdesk.report.messages import Message, Vocabulary, as_one, say, sentences
from fairdesk.report.messages.records import origin, records, undecided
from fairdesk.report.numbers import rate
from fairdesk.report.sections import benchmark, outcome_test
from fairdesk.report.sections.answer.passage import Link, Passage, Quote

ONLY_THE_STOPPED = (
    "This is about what happened after a stop. It does not say whether any group was stopped too "
    "often, which needs its share of the population."
)


def searches(result: Result) -> Passage | None:
    if not (tests := outcome_test.tests_in(result)):
        return None
    words, lead = Vocabulary.of(result), outcome_test.leading(tests, result)
    blocks: list[Block] = [Paragraph(outcome_test.hit_rates(lead, words))]
    blocks += outcome_test.other_verdicts(lead, tests, words)
    if result.plan.job == "stops" and not result.plan.has_benchmark:
        blocks.append(Paragraph(ONLY_THE_STOPPED, "note"))
    chart = outcome_test.chart(lead, [lead], words)
    notes = sentences(
        origin(result),
        undecided(result),
        outcome_test.verdict(lead, words),
        NOT_ADJUSTED,
        "The records do not show whether any group was stopped too often."
        if words.is_of_stops
        else None,
    )
    text = as_one(_searched(lead, result), outcome_test.verdict(lead, words))
    quote = Quote(text, replace(chart, note=notes), lead.own.group)
    return Passage(blocks, _link(result, "See the search and hit rates"), quote=quote)


def _searched(test: GroupTest, result: Result) -> Message:
    words, own, theirs = Vocabulary.of(result), test.own, test.theirs
    return say(
        "In {records}, {own} of {group} were {chosen}, compared with {theirs} of {others}."
        if not (own.recorded and theirs.recorded)
        else "In {records}, {own} of stops of {group} led to a {search}, compared with {theirs} "
        "for {others}, and {found} was found on {own_hits} and {their_hits} of those {chosen}, "
        "respectively."
        if words.is_of_stops
        else "In {records}, {own} of {group} and {theirs} of {others} were {chosen}; among those "
        "{chosen}, {found} was found for {own_hits} of {group} and {their_hits} of {others}.",
        about=outcome_test.about(test),
        records=records(result),
        own=rate(own.chosen_rate.value),
        theirs=rate(theirs.chosen_rate.value),
        own_hits=rate(own.hit_rate.value),
        their_hits=rate(theirs.hit_rate.value),
        **outcome_test.sides(test, words),
    )


def against_population(result: Result) -> Passage | None:
    if not benchmark.is_asked(result) or not (every := benchmark.comparisons_in(result)):
        return None
    blocks = benchmark.opening(result, charted=False)
    words, picked = Vocabulary.of(result), result.plan.reporting.lead
    column = next((c for c in every if any(g.group == picked for g in c.groups)), every[0]).column
    comparisons = [each for each in every if each.column == column]
    lead = benchmark.leading(comparisons[0], result)
    stops = result.plan.job == "stops"
    shares = say(
        "In {records}, {group} made up {own} of those stopped or checked, compared with {given} of "
        "{population}."
        if stops
        else "In {records}, {group} made up {own} of the {people}, compared with {given} of "
        "{population}.",
        about=benchmark.who(lead),
        records=records(result),
        group=words.group(lead.group),
        people=words.people,
        own=rate(lead.share.value),
        given=rate(lead.population_share),
        population=benchmark.population(comparisons[0], words),
    )
    same = (g for each in comparisons for g in each.groups if g.group == lead.group)
    verdicts = {(g.z or 0) > 0 if is_shown(g.evidence) else None for g in same}
    sure = say(
        "Other benchmarks give a different answer, so it depends on whom they are compared with."
        if len(verdicts) > 1
        else "The difference is unlikely to be due to chance, if that is the population from "
        "which they were drawn."
        if is_shown(lead.evidence)
        else "The difference could be due to chance.",
        about=benchmark.who(lead),
    )
    chart = benchmark.chart(comparisons, lead, words, stops)
    note = sentences(origin(result))
    quote = Quote(as_one(shares, sure), replace(chart, note=note), lead.group)
    return Passage(blocks, _link(result, "See the counts"), quote=quote)


def _link(result: Result, caption: str) -> list[Link]:
    return [Link(caption, "stops")] if result.plan.job == "stops" else []
