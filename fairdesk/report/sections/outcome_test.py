"""Search rates and hit rates, and what the robust outcome test makes of them."""

from collections.abc import Iterator, Sequence
from typing import Any

from fairdesk.engine.methods.outcome_test import OUTCOME_TEST, GroupTest, Searches
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph, Row, Section, Table
from fairdesk.report.charts.captions import UNSAID
from fairdesk.report.messages import Message, Vocabulary, Who, fixed, listed, say, sentences
from fairdesk.report.numbers import Number, count, rate, remark
from fairdesk.report.sections.rates.phrases import INTERVALS, label, weighting

MOST_SERIES = 4
# A group with fewer searches would stretch the chart with its interval, and is left to the table.
_WORTH_A_BAR = 100
HOW_IT_WORKS = (
    "The hit rate is the share of searches or checks that found something. It misleads alone, "
    "because groups can differ in risk. So the test concludes only where a group is picked more "
    "often and with fewer hits, each beyond chance."
)


def tests_in(result: Result) -> Sequence[GroupTest]:
    """None where the actual outcome is known for everyone, since error rates then say more."""
    found, plan = result.get(OUTCOME_TEST), result.plan
    asked = plan.job == "stops" or OUTCOME_TEST.name in (*plan.only, *plan.also)
    if found is None or (result.study.is_followed_up and not asked):
        return ()
    return found.groups if any(each.theirs.recorded for each in found.groups) else ()


def _leading(tests: Sequence[GroupTest], result: Result) -> GroupTest:
    def weight(test: GroupTest) -> tuple[bool, bool, bool, float]:
        printable = min(who.people for who in _about(test)) >= result.plan.reporting.smallest_cell
        extra = (test.chosen_gap.value or 0) * test.own.people
        return printable, test.verdict == "against group", test.verdict != "inconclusive", extra

    return max(tests, key=weight)


def opening(result: Result) -> list[Block]:
    if not (tests := tests_in(result)):
        return []
    words, lead = Vocabulary.of(result), _leading(tests, result)
    text = sentences(_rates(lead, words), _verdict(lead, words))
    blocks: list[Block] = [Paragraph(text, "lead"), _chart(lead, tests, words)]
    others = [each for each in tests if each is not lead and each.verdict != "inconclusive"]
    return blocks + [Paragraph(_also(each, words)) for each in others[:MOST_SERIES]]


def _fewest(side: Searches) -> int:
    return side.recorded or side.people


def _about(test: GroupTest) -> tuple[Who, Who]:
    return Who(_fewest(test.own), test.own.group), Who(_fewest(test.theirs), test.theirs.group)


def _sides(test: GroupTest, words: Vocabulary) -> dict[str, Any]:
    group, others = words.group(test.own.group), words.group(test.theirs.group)
    return {"group": group, "others": others, "chosen": words.bad}


def _rates(test: GroupTest, words: Vocabulary) -> Message:
    own, theirs, about = test.own, test.theirs, _about(test)
    searches = say(
        "Of the {group} who were stopped, {own} were {chosen}, against {theirs} of the {others} "
        "(the search rate)."
        if _follows_a_stop(words)
        else "Of the {group} in this table, {own} were {chosen}, against {theirs} of the {others} "
        "(the search rate).",
        about=about,
        own=rate(own.chosen_rate.value),
        theirs=rate(theirs.chosen_rate.value),
        **_sides(test, words),
    )
    if not (own.recorded and theirs.recorded):
        return searches

    def hit_rate(side: Searches) -> Message:
        alone = say("{rate}", about=about, rate=rate(side.hit_rate.value))
        if words.study.sample.survey is not None:
            return alone
        return say(
            "{rate} ({hits} of {size})",
            about=about,
            otherwise=alone,
            rate=rate(side.hit_rate.value),
            hits=count(side.hits),
            size=count(side.recorded),
        )

    hits = say(
        "Something was found on {own} of the {group} who were {chosen}, against {theirs} of the "
        "{others} (the hit rate).",
        about=about,
        own=hit_rate(own),
        theirs=hit_rate(theirs),
        **_sides(test, words),
    )
    return sentences(searches, hits)


def _follows_a_stop(words: Vocabulary) -> bool:
    return str(words.bad) in ("searched", "frisked")


def _verdict(test: GroupTest, words: Vocabulary) -> Message:
    searches, hits = is_shown(test.chosen_evidence), is_shown(test.hit_evidence)
    return say(
        "More searches with fewer hits, both beyond chance, is evidence that {group} were {chosen} "
        "on weaker grounds (the robust outcome test)."
        if test.verdict == "against group"
        else "It is {others} who had more searches with fewer hits, both beyond chance. That is "
        "evidence that they were {chosen} on weaker grounds (the robust outcome test)."
        if test.verdict == "against reference"
        else "The group that was {chosen} more often also had more hits, as a difference in risk "
        "alone could give. So the outcome test is inconclusive, which clears nobody."
        if searches and hits
        else "The hit rates are not shown to differ, so the outcome test is inconclusive, which "
        "clears nobody."
        if searches
        else "The search rates are not shown to differ, so the outcome test is inconclusive, which "
        "clears nobody."
        if hits
        else "Neither rate is shown to differ by more than chance. So the test of whether one "
        "group was {chosen} on weaker grounds (the outcome test) is inconclusive, which clears "
        "nobody.",
        about=_about(test),
        **_sides(test, words),
    )


def _also(test: GroupTest, words: Vocabulary) -> Message:
    return say(
        "The test also finds that {group} were {chosen} on weaker grounds than {others}."
        if test.verdict == "against group"
        else "The test also finds that {others} were {chosen} on weaker grounds than {group}.",
        about=_about(test),
        **_sides(test, words),
    )


def _of_column(tests: Sequence[GroupTest], column: str) -> list[GroupTest]:
    return [each for each in tests if each.own.group[0][0] == column]


def _chart(lead: GroupTest, tests: Sequence[GroupTest], words: Vocabulary) -> BarChart:
    column = lead.own.group[0][0]
    others = sorted(_of_column(tests, column), key=lambda each: -each.own.people)
    more = [each.own for each in others if each is not lead and each.own.recorded >= _WORTH_A_BAR]
    sides = [lead.own, *more[: MOST_SERIES - 2], lead.theirs]
    blamed = {"against group": lead.own, "against reference": lead.theirs}.get(lead.verdict)
    searched = say("Search rate: share {chosen}", chosen=words.bad)
    bars = tuple(
        Bar(
            title,
            measure.value,
            measure.interval,
            words.label(side.group),
            people=_fewest(side),
            families=(family,),
            worse=side is blamed,
        )
        for title, family in ((searched, "chosen"), (say("Hit rate: something found"), "hits"))
        for side in sides
        for measure in [side.chosen_rate if family == "chosen" else side.hit_rate]
    )
    point = say(
        "{group} were {chosen} more often than {others}, and less was found"
        if lead.verdict == "against group"
        else "{others} were {chosen} more often than {group}, and less was found"
        if lead.verdict == "against reference"
        else "Once stopped, {own} of {group} were {chosen}, against {theirs} of {others}"
        if _follows_a_stop(words)
        else "In this table, {own} of {group} were {chosen}, against {theirs} of {others}",
        about=_about(lead),
        otherwise=UNSAID,
        own=rate(lead.own.chosen_rate.value),
        theirs=rate(lead.theirs.chosen_rate.value),
        **_sides(lead, words),
    )
    return BarChart(
        say("Search rates and hit rates by {column}", column=words.column(column)),
        "How often each group was searched or checked, and how often that found something.",
        "Rate",
        "percent",
        bars,
        point=point,
        keep_order=True,
    )


def evidence(result: Result) -> Iterator[Block]:
    tests, words = tests_in(result), Vocabulary.of(result)
    if tests:
        yield Paragraph(HOW_IT_WORKS)
    for column in dict.fromkeys(each.own.group[0][0] for each in tests):
        yield _table(_of_column(tests, column), words)
    if tests and (lead := _leading(tests, result)).places:
        yield Paragraph(_by_place(lead, words))


def _table(tests: Sequence[GroupTest], words: Vocabulary) -> Table:
    reference = tests[0].theirs
    verdicts = {"against group": "Weaker grounds", "against reference": "Stronger grounds"}
    rows = tuple(
        Row(
            (
                label(words, side.group, reference.group),
                count(side.people),
                count(side.chosen),
                Number.of(side.chosen_rate, "percent"),
                count(side.hits),
                Number.of(side.hit_rate, "percent", "–"),
                remark(verdicts.get(verdict, "Inconclusive") if verdict else "–"),
            ),
            _fewest(side),
            ("everyone",),
            worse=verdict == "against group",
        )
        for side, verdict in [(reference, ""), *((each.own, each.verdict) for each in tests)]
    )
    heads, chosen = say("{people}", people=words.people), say("{chosen}", chosen=words.bad)
    return Table(
        say("Searches and hits by {column}", column=words.column(reference.group[0][0])),
        ("Group", heads, chosen, "Search rate", "Hits", "Hit rate", "Outcome test"),
        rows,
        sentences(weighting(words), INTERVALS),
    )


def _by_place(test: GroupTest, words: Vocabulary) -> Message:
    tallies = (
        say(
            "by {column}, {own} point against {group}, {theirs} against {others} and {neither} "
            "neither way",
            about=_about(test),
            column=words.column(each.column),
            own=fixed(each.counts[0]),
            theirs=fixed(each.counts[1]),
            neither=fixed(each.counts[2]),
            **_sides(test, words),
        )
        for each in test.places
    )
    return say(
        "Place by place, going by which rates are higher and with no allowance for chance: "
        "{tallies}.",
        tallies=listed(tallies),
    )


SECTIONS = (
    Section(
        "outcome_test",
        "Search rates and hit rates",
        lambda result: tuple(evidence(result)),
        lambda result: [each for each in opening(result) if isinstance(each, Paragraph)],
        method=(
            "The robust outcome test (Gaebler and Goel) concludes only where one group is chosen "
            "more often than the other and has a lower hit rate, each by a two-sided test at 5%. "
            "It compares all of a group with all of its reference, and allows for no other column.",
        ),
        in_brief=True,
    ),
)
