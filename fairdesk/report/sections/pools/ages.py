"""Older against younger, at each age cut."""

from collections.abc import Iterator

from fairdesk.engine.methods.pools import AgeCut, AgeCuts
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph, Row, Table
from fairdesk.report.messages import Message, fixed, say, sentences
from fairdesk.report.numbers import Number, rate
from fairdesk.report.sections.pools.groups import EXPECTED
from fairdesk.report.sections.pools.telling import Telling
from fairdesk.report.sections.rates.phrases import graded, heads, verdict

NOT_COVERED = say(
    "The US Uniform Guidelines, and their four-fifths rule, do not cover age (29 CFR 1607.2(D)). "
    "Age comes under the Age Discrimination in Employment Act, from 40 on, and courts differ on "
    "whether a claim can rest on an older cut alone."
)


def leading(cuts: AgeCuts) -> AgeCut | None:
    tested = [each for each in cuts.cuts if each.corrected_p is not None]
    return min(tested, key=lambda each: (each.corrected_p, each.test.p), default=None)


def shown(cuts: AgeCuts | None) -> AgeCut | None:
    """The leading cut, if there is evidence at it."""
    cut = leading(cuts) if cuts else None
    return cut if cut and is_shown(cut.evidence) else None


def sentence(cuts: AgeCuts, cut: AgeCut, tell: Telling) -> Message:
    test, age = cut.test, fixed(cut.age)
    who = say("{people} aged {age} and over", people=tell.words.people, age=age)
    start = say(
        "The widest difference by age is at {age}."
        if not is_shown(cut.evidence)
        else "The decision falls hardest on {who}."
        if test.shortfall > 0
        else "The decision falls hardest on {people} under {age}.",
        about=test.people,
        who=who,
        people=tell.words.people,
        age=age,
    )
    sure = say(
        "The evidence is strong, even allowing for having tried {count} different ages."
        if cut.evidence == "strong"
        else "There is some evidence, even allowing for having tried {count} different ages."
        if cut.evidence == "some"
        else "Allowing for having tried {count} different ages, that could be chance.",
        about=test.people,
        count=fixed(len(cuts.cuts)),
    )
    if len(cuts.cuts) == 1:
        sure = verdict(cut.evidence, test.people)
    own, others = (rate(tell.told(each, 1)) for each in test.rates)
    shares = say(
        "In all, {own} of them were {outcome}, against {others} of the younger ones.",
        about=test.people,
        outcome=tell.outcome,
        own=own,
        others=others,
    )
    return sentences(start, tell.against_expected(test, who), shares, sure)


def _label(cut: AgeCut) -> Message:
    return say("{age} and over", age=fixed(cut.age))


def _is_worse(cut: AgeCut) -> bool:
    return is_shown(cut.evidence) and cut.test.shortfall > 0


def fewest(cuts: AgeCuts, place: int) -> int:
    """Neighbouring cuts can be subtracted, so those between them count as a cell too."""
    test = cuts.cuts[place].test
    between = (each.test.people[0] - test.people[0] for each in cuts.cuts[:place])
    return min(*test.people, *between)


def chart(cuts: AgeCuts, tell: Telling) -> BarChart:
    worse = any(map(_is_worse, cuts.cuts))
    bars = (
        Bar(
            _label(cut),
            tell.told(figure, cut.test.people[0]),
            series=series,
            emphasised=cut is shown(cuts),
            people=fewest(cuts, place),
            worse=worse and series != "Expected by chance",
        )
        for place, cut in enumerate(cuts.cuts)
        for series, figure in (
            (tell.header, cut.test.observed),
            ("Expected by chance", cut.test.expected),
        )
    )
    return BarChart(
        say(
            "How many were {outcome} from each age upwards, and how many were expected",
            outcome=tell.outcome,
        ),
        "For each age cut, the number observed beside the number that chance would give.",
        heads(tell.words),
        "count",
        tuple(bars),
        keep_order=True,
    )


def table(cuts: AgeCuts, tell: Telling) -> Table:
    rows = tuple(
        Row(
            (
                _label(cut),
                *tell.figures(cut.test.people[0], cut.test.observed, cut.test.expected),
                *(Number(p, "p", blank="–") for p in (cut.test.p, cut.test.one_sided_p)),
                Number(cut.corrected_p, "p", blank="–"),
                graded(cut.evidence, cut.test.shortfall > 0),
            ),
            fewest(cuts, place),
            emphasised=_is_worse(cut),
            worse=_is_worse(cut),
        )
        for place, cut in enumerate(cuts.cuts)
    )
    counts = ("Age", heads(tell.words), tell.header, "Expected", "Difference")
    note = sentences(
        "Each age is compared with everyone younger.",
        EXPECTED,
        "The one-sided p counts only results that are as bad for the older. The evidence goes by "
        "the last p, which allows for every cut that was tried.",
    )
    tests = ("p", "One-sided p", "p for all cuts", "Evidence")
    return Table("Expected against observed, by age", (*counts, *tests), rows, note)


def blocks(cuts: AgeCuts, tell: Telling) -> Iterator[Block]:
    if cut := leading(cuts):
        yield Paragraph(sentence(cuts, cut, tell), "lead")
    yield from (chart(cuts, tell), table(cuts, tell), Paragraph(NOT_COVERED, "note"))
