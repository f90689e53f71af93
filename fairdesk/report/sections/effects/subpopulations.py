"""The subpopulations of people who are alike, each named by its values."""

from collections.abc import Iterator

from fairdesk.engine.methods.effects import Comparison
from fairdesk.engine.methods.effects.subpopulations import Partition, Subpopulation
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph, Row, Table
from fairdesk.report.messages import Vocabulary, fixed, say
from fairdesk.report.numbers import Number, count
from fairdesk.report.sections.effects.phrases import sides, subpopulation_name, who
from fairdesk.report.sections.outcomes import spoken, spoken_level
from fairdesk.report.words import gap_style

CHARTED = 8
# A longer name would be cut beside its bar.
LONGEST_LABEL = 48
MOST_LISTED = 100


def _fewest_in(each: Subpopulation) -> int:
    return min(filter(None, (each.group_people, each.reference_people)))


def _example(comparison: Comparison, strata: Partition, words: Vocabulary) -> Paragraph:
    each = max(strata.listed[: strata.count], key=_fewest_in)
    text = say(
        "For example, {ours} {group} are compared with {theirs} {others} who share these values: "
        "{values}. The direct gap is an average over all such sets.",
        about=(each.group_people, each.reference_people),
        ours=count(each.group_people),
        theirs=count(each.reference_people),
        values=subpopulation_name(strata.columns, each.values, words),
        **who(comparison, words),
    )
    return Paragraph(text)


def subpopulation_chart(
    comparison: Comparison, strata: Partition, words: Vocabulary
) -> Iterator[Block]:
    """Or one of them in a sentence, where their names are too long for a chart."""
    shown = strata.listed[: min(strata.count, CHARTED)]
    if not shown or not strata.columns:
        return
    if any(
        len(subpopulation_name(strata.columns, each.values, words)) > LONGEST_LABEL
        for each in shown
    ):
        yield _example(comparison, strata, words)
        return
    title = say(
        "The gap in each set of {people} who are alike"
        if strata.count == len(shown)
        else "The gap in the largest sets of {people} who are alike",
        people=words.people,
    )
    bars = (
        Bar(
            subpopulation_name(strata.columns, each.values, words),
            each.gap.value,
            each.gap.interval,
            people=_fewest_in(each),
            families=("subpopulations",),
            groups=(comparison.group,),
        )
        for each in shown
    )
    point = say(
        "{group} fared worse in {worse} of these {sets} sets of {people} who are alike",
        about=sides(comparison),
        group=words.group(comparison.group),
        worse=fixed(sum((each.gap.value or 0) > 0 for each in shown)),
        sets=fixed(len(shown)),
        people=words.people,
    )
    yield BarChart(
        title,
        "A bar for each subpopulation that holds both groups, the widest gap first.",
        say("How much worse off {group} are", group=words.group(comparison.group)),
        gap_style(words.study.outcome),
        tuple(bars),
        worse_above=0,
        point=point if len(shown) > 1 else "",
    )


def _level(mean: float | None, words: Vocabulary) -> Number:
    return words.level(None, "nobody") if mean is None else spoken_level(words, mean)


def subpopulation_table(comparison: Comparison, strata: Partition, words: Vocabulary) -> Table:
    shown = strata.listed[:MOST_LISTED]
    rows = (
        Row(
            (
                subpopulation_name(strata.columns, each.values, words),
                words.gap(each.gap, "one group"),
                *map(count, (each.group_people, each.reference_people)),
                *(_level(mean, words) for mean in (each.group_mean, each.reference_mean)),
            ),
            _fewest_in(each),
            ("subpopulations",),
        )
        for each in shown
    )
    levels = (
        ("Group's average", "Reference's average")
        if words.study.outcome.numeric
        else (
            say("Group: {outcome}", outcome=spoken(words)),
            say("Reference: {outcome}", outcome=spoken(words)),
        )
    )
    note = say(
        "{count} of {total} are listed: those with both groups first, by size. Within a range of a "
        "number, both groups are adjusted to its middle.",
        count=fixed(len(shown)),
        total=fixed(strata.total),
    )
    return Table(
        say("Subpopulations, {group} against {others}", **who(comparison, words)),
        ("Subpopulation", "Gap", "In group", "In reference", *levels),
        tuple(rows),
        note,
    )
