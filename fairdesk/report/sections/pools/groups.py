"""Each group against its reference, over all pools and pool by pool."""

from fairdesk.engine.methods.pools import GroupPools, Pools
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.study.slices import BETWEEN
from fairdesk.report.blocks import Bar, BarChart, Cell, Row, Table
from fairdesk.report.messages import Message, category, fixed, say, sentences
from fairdesk.report.numbers import Number, count
from fairdesk.report.sections.pools.telling import Telling
from fairdesk.report.sections.rates.phrases import graded, heads, verdict

LEADING_ROWS = 10
EXPECTED = (
    "Expected is what chance alone would give on average. p is how often it would give a result "
    "as far from that."
)


def leading(pools: Pools) -> GroupPools | None:
    def weight(each: GroupPools) -> tuple[bool, bool, float]:
        shown = is_shown(each.test.evidence)
        return shown and each.test.shortfall > 0, shown, abs(each.test.shortfall)

    return max(pools.groups, key=weight, default=None)


def sentence(each: GroupPools, tell: Telling) -> Message:
    test, words = each.test, tell.words
    group, others = map(words.group, (each.group, each.reference))
    if not test.informative:
        return say(
            "No pool holds both {group} and {others}, and both outcomes, so they cannot be "
            "compared within pools.",
            group=group,
            others=others,
        )
    against = say("They are compared with {others}.", others=others)
    return sentences(
        tell.against_expected(test, group), against, verdict(test.evidence, test.people)
    )


def chart(each: GroupPools, tell: Telling) -> BarChart:
    test, group = each.test, tell.words.group(each.group)
    worse = is_shown(test.evidence) and test.shortfall > 0
    figures = (
        ("What happened", test.observed, worse),
        ("Expected by chance", test.expected, False),
    )
    bars = tuple(
        Bar(label, tell.told(figure, test.people[0]), people=min(test.people), worse=marked)
        for label, figure, marked in figures
    )
    title = say(
        "How many {group} were {outcome}, and how many chance alone would give",
        group=group,
        outcome=tell.outcome,
    )
    description = "The number observed beside the number that chance would give."
    return BarChart(title, description, heads(tell.words), "count", bars, keep_order=True)


def table(pools: Pools, tell: Telling) -> Table:
    words, pooled, rows = tell.words, bool(pools.columns), []
    for each in pools.groups:
        test = each.test
        cells: tuple[Cell, ...] = (
            words.label(each.group),
            words.label(each.reference),
            *tell.figures(test.people[0], test.observed, test.expected),
            Number(test.z and abs(test.z), "ratio", blank="–"),
            Number(test.p, "p", blank="–"),
            graded(test.evidence, test.shortfall > 0),
            *[count(test.informative), count(test.pools - test.informative)] * pooled,
        )
        worse = is_shown(test.evidence) and test.shortfall > 0
        rows.append(Row(cells, min(test.people), (each.group[0][0],), worse, worse=worse))
    header = ("Group", "Compared with", heads(words), tell.header, "Expected", "Difference")
    silent = "A pool says nothing where it lacks one of the two groups, or all in it fared alike."
    return Table(
        say(
            "Expected against observed, within each {pools}"
            if pooled
            else "Expected against observed",
            pools=words.columns(pools.columns),
        ),
        (
            *header,
            "Standard deviations",
            "p",
            "Evidence",
            *["Pools used", "Saying nothing"] * pooled,
        ),
        tuple(rows),
        sentences(EXPECTED, silent if pooled else None),
    )


def by_pool(each: GroupPools, tell: Telling, most_rows: int | None = None) -> Table:
    words = tell.words
    exact = words.study.sample.is_simple
    rows = tuple(
        Row(
            (
                category(tuple(zip(tell.pools, pool.name.split(BETWEEN), strict=False)), pool.name),
                *tell.figures(pool.people[0], pool.favourable[0], pool.expected),
                count(pool.people[1]),
                count(tell.told(pool.favourable[1], pool.people[1])),
                *[Number(pool.p, "p")] * exact,
            ),
            min(pool.people),
            ("pools",),
        )
        for pool in each.pools[:most_rows]
    )
    own, theirs = words.label(each.group), words.label(each.reference)
    their_outcome = say("Of them, {outcome}", outcome=tell.outcome)
    more = say("These are the first {count} pools.", count=fixed(len(rows)))
    return Table(
        say("{group}, pool by pool", group=words.group(each.group)),
        (
            words.columns(tell.pools),
            own,
            tell.header,
            "Expected",
            "Difference",
            theirs,
            their_outcome,
            *["p"] * exact,
        ),
        rows,
        sentences(
            "Pools in which the group lost most come first.",
            "Each p takes its pool by itself, so among many some will be small by chance."
            if exact
            else None,
            more if len(rows) < len(each.pools) else None,
        ),
    ).leading_with(LEADING_ROWS)
