"""Search rates and hit rates, and what the robust outcome test makes of them."""

from collections.abc import Iterator, Sequence
from typing import Any

from fairdesk.engine.methods.outcome_test import OUTCOME_TEST, GroupTest, Searches
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph, Row, Section, Table
from fairdesk.report.charts.captions import UNSAID
from fairdesk.report.messages import Message, Name, Vocabulary, Who, fixed, say, sentences
from fairdesk.report.numbers import Number, count, rate, remark
from fairdesk.report.sections.rates.phrases import INTERVALS, heads, label, weighting, with_counts

MOST_SERIES = 4
# A group with fewer searches would stretch the chart with its interval, and is left to the table.
_WORTH_A_BAR = 100
_SIMILAR = 0.15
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


def leading(tests: Sequence[GroupTest], result: Result) -> GroupTest:
    def weight(test: GroupTest) -> tuple[bool, bool, bool, float]:
        printable = min(who.people for who in about(test)) >= result.plan.reporting.smallest_cell
        extra = (test.chosen_gap.value or 0) * test.own.people
        return printable, test.verdict == "against group", test.verdict != "inconclusive", extra

    picked = [each for each in tests if each.own.group == result.plan.reporting.lead]
    return max(picked or tests, key=weight)


def opening(result: Result) -> list[Block]:
    if not (tests := tests_in(result)):
        return []
    words, lead = Vocabulary.of(result), leading(tests, result)
    text = sentences(_search_rates(lead, words), hit_rates(lead, words), verdict(lead, words))
    return [Paragraph(text, "lead"), chart(lead, tests, words), *other_verdicts(lead, tests, words)]


def other_verdicts(lead: GroupTest, tests: Sequence[GroupTest], words: Vocabulary) -> list[Block]:
    others = [each for each in tests if each is not lead and each.verdict != "inconclusive"]
    return [Paragraph(_also(each, words)) for each in others[:MOST_SERIES]]


def _fewest(side: Searches) -> int:
    return side.recorded or side.people


def about(test: GroupTest) -> tuple[Who, Who]:
    return Who(_fewest(test.own), test.own.group), Who(_fewest(test.theirs), test.theirs.group)


def sides(test: GroupTest, words: Vocabulary) -> dict[str, Any]:
    column = (words.study.basis.actual or ("",))[0]
    found = Name("contraband" if "contraband" in column.lower() else "something", "word")
    told = {"chosen": words.bad, "found": found, "search": words.search}
    return words.sides(test.own.group, test.theirs.group) | told


def _search_rates(test: GroupTest, words: Vocabulary) -> Message:
    return say(
        "{own} of stops of {group} led to a {search}, against {theirs} for {others} (the search "
        "rate)."
        if words.is_of_stops
        else "Of the {group} in this table, {own} were {chosen}, against {theirs} of the {others} "
        "(the search rate).",
        about=about(test),
        own=rate(test.own.chosen_rate.value),
        theirs=rate(test.theirs.chosen_rate.value),
        **sides(test, words),
    )


def hit_rates(test: GroupTest, words: Vocabulary) -> Message:
    if not (test.own.recorded and test.theirs.recorded):
        return say("There are no hit rates to compare for {group}.", **sides(test, words))
    own, theirs = (
        with_counts(words, rate(side.hit_rate.value), count(side.hits), side.recorded, about(test))
        for side in (test.own, test.theirs)
    )
    return say(
        "Of those {chosen}, {found} was found on {own} of {group} and {theirs} of {others} (the "
        "hit rate).",
        about=about(test),
        own=own,
        theirs=theirs,
        **sides(test, words),
    )


def verdict(test: GroupTest, words: Vocabulary) -> Message:
    searches, hits = is_shown(test.chosen_evidence), is_shown(test.hit_evidence)
    return say(
        "Both gaps are unlikely to be due to chance, and together they are evidence that {group} "
        "were {chosen} on weaker grounds."
        if test.verdict == "against group"
        else "Both gaps are unlikely to be due to chance, and together they are evidence that "
        "{others} were {chosen} on weaker grounds."
        if test.verdict == "against reference"
        else "More was found on the group that was {chosen} more often, so the figures neither "
        "show nor rule out bias in who was {chosen}."
        if searches and hits
        else "The gap in how often they were {chosen} is unlikely to be due to chance, but the "
        "figures do not establish that either group was {chosen} on weaker grounds."
        if searches
        else "The gap in what was found is unlikely to be due to chance, but the gap in how often "
        "they were {chosen} could be, so the figures neither show nor rule out bias."
        if hits
        else "Both gaps could be due to chance, so the figures neither show nor rule out bias in "
        "who was {chosen}."
        if test.own.recorded
        else "The figures neither show nor rule out bias in who was {chosen}.",
        about=about(test),
        **sides(test, words),
    )


def _also(test: GroupTest, words: Vocabulary) -> Message:
    return say(
        "The test also finds that {group} were {chosen} on weaker grounds than {others}."
        if test.verdict == "against group"
        else "The test also finds that {others} were {chosen} on weaker grounds than {group}.",
        about=about(test),
        **sides(test, words),
    )


def _of_column(tests: Sequence[GroupTest], column: str) -> list[GroupTest]:
    return [each for each in tests if each.own.group[0][0] == column]


def chart(lead: GroupTest, tests: Sequence[GroupTest], words: Vocabulary) -> BarChart:
    column = lead.own.group[0][0]
    others = sorted(_of_column(tests, column), key=lambda each: -each.own.people)
    more = [each.own for each in others if each is not lead and each.own.recorded >= _WORTH_A_BAR]
    # Second, the reference has one shade however many groups follow it.
    shown = [lead.own, lead.theirs, *more[: MOST_SERIES - 2]]
    blamed = {"against group": lead.own, "against reference": lead.theirs}.get(lead.verdict)
    values = sides(lead, words)
    searched = say(
        "Stops that led to a {search}" if words.is_of_stops else "{chosen}, as a share of all",
        **values,
    )
    found = say("Of those {chosen}: {found} found", **values)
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
        for title, family in ((searched, "chosen"), (found, "hits"))
        for side in shown
        for measure in [side.chosen_rate if family == "chosen" else side.hit_rate]
    )
    point = say(
        "{group} were {chosen} more often than {others}, and less was found"
        if lead.verdict == "against group"
        else "{others} were {chosen} more often than {group}, and less was found"
        if lead.verdict == "against reference"
        else "Once stopped, {group} and {others} were {chosen} at similar rates"
        if words.is_of_stops and _is_alike(lead)
        else "{own} of stops of {group} led to a {search}, against {theirs} for {others}"
        if words.is_of_stops
        else "{own} of {group} were {chosen}, against {theirs} of {others}",
        about=about(lead),
        otherwise=UNSAID,
        own=rate(lead.own.chosen_rate.value),
        theirs=rate(lead.theirs.chosen_rate.value),
        **sides(lead, words),
    )
    return BarChart(
        say("Search rates and hit rates by {column}", column=words.column(column)),
        "How often each group was searched or checked, and how often that found something.",
        "Share of each group's stops, or of those searched" if words.bad == "searched" else "Share",
        "percent",
        bars,
        point=point,
        keep_order=True,
    )


def _is_alike(test: GroupTest) -> bool:
    """Whether even the far end of the gap's interval is small beside the rate."""
    ends, usual = test.chosen_gap.interval, test.theirs.chosen_rate.value or 0
    small = ends is not None and max(map(abs, ends)) <= _SIMILAR * usual
    return small and not is_shown(test.chosen_evidence)


def evidence(result: Result) -> Iterator[Block]:
    tests, words = tests_in(result), Vocabulary.of(result)
    if tests:
        yield Paragraph(HOW_IT_WORKS)
    for column in dict.fromkeys(each.own.group[0][0] for each in tests):
        yield _table(_of_column(tests, column), words)
    if tests and (lead := leading(tests, result)).places:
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
                remark(verdicts.get(found, "Inconclusive") if found else "–"),
            ),
            _fewest(side),
            ("everyone",),
            worse=found == "against group",
        )
        for side, found in [(reference, ""), *((each.own, each.verdict) for each in tests)]
    )
    return Table(
        say("Searches and hits by {column}", column=words.column(reference.group[0][0])),
        (
            "Group",
            heads(words),
            say("{chosen}", chosen=words.bad),
            "Search rate",
            "Hits",
            say("Hit rate, of those {chosen}", chosen=words.bad),
            "Outcome test",
        ),
        rows,
        sentences(weighting(words), INTERVALS),
    )


def _by_place(test: GroupTest, words: Vocabulary) -> Message:
    tallies = (
        say(
            "By {column}, the rates suggest weaker grounds for {group} in {own} of {places} "
            "places, for {others} in {theirs}, and for neither in {neither}.",
            about=about(test),
            column=words.in_prose(each.column),
            places=fixed(sum(each.counts)),
            own=fixed(each.counts[0]),
            theirs=fixed(each.counts[1]),
            neither=fixed(each.counts[2]),
            **sides(test, words),
        )
        for each in test.places
    )
    return sentences(*tallies, "This goes by which rates are higher, with no allowance for chance.")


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
