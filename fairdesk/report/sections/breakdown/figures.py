"""One group's breakdown as a sentence, a chart and a table."""

from fairdesk.engine.methods.breakdown import Breakdown, ValueGap
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.study.slices import BLANK
from fairdesk.report.blocks import (
    Bar,
    BarChart,
    Block,
    DotChart,
    Paragraph,
    Row,
    Table,
    TrendChart,
)
from fairdesk.report.messages import Message, Vocabulary, fixed, say, sentences
from fairdesk.report.numbers import Number, count, remark
from fairdesk.report.sections.breakdown.wording import sides, value_name, verdict
from fairdesk.report.sections.outcomes import clear_of_zero, gap_axis, level_title, spoken_level
from fairdesk.report.sections.rates.phrases import INTERVALS, weighting

MOST_DOTS = 25
LEADING_ROWS = 12


def blocks(entry: Breakdown, words: Vocabulary, most_rows: int | None = None) -> list[Block]:
    lead = Paragraph(verdict(entry, words), "lead")
    drawn = [chart(entry, words)] if entry.tested else []
    return [lead, *drawn, table(entry, words, most_rows)]


def chart(entry: Breakdown, words: Vocabulary) -> BarChart:
    def bar(each: ValueGap) -> Bar:
        return Bar(
            value_name(entry, each),
            each.gap.value,
            each.gap.interval,
            people=min(each.people),
            families=(entry.column,),
            worse=each.stands_out and entry.kind != "periods",
        )

    shown = entry.tested[:MOST_DOTS]
    title = say(
        "The gap between {group} and {others}, by {column}"
        if len(shown) == len(entry.tested) or entry.kind == "periods"
        else "The gap between {group} and {others}, by {column}: the first {count}",
        count=fixed(len(shown)),
        **sides(entry, words),
    )
    unit = words.gap(0)
    described = title, say("Each value's gap, with its 95% interval."), gap_axis(words), unit.style
    if entry.kind == "periods":
        dated = tuple(bar(each) for each in entry.values if each.value != BLANK)
        column = words.column(entry.column)
        return TrendChart(*described, dated, (("No gap", 0),), places=unit.places, x_axis=column)
    return DotChart(
        *described,
        tuple(map(bar, shown)),
        (("No gap", 0),),
        keep_order=True,
        places=unit.places,
        worse_label="Worse than the rest, beyond chance",
    )


def table(
    entry: Breakdown, words: Vocabulary, most_rows: int | None = None, passing: bool = False
) -> Table:
    """Its rows follow `entry.values`. With `passing`, the levels are rates of passing a step."""
    level = words.level if passing else lambda figure: spoken_level(words, figure)
    rows = [
        Row(
            (
                value_name(entry, each),
                *map(count, each.people),
                *(remark("–") if own is None else level(own) for own in each.levels),
                clear_of_zero(words.gap(each.gap, "too few")),
                _reading(each),
            ),
            min(filter(None, each.people)),
            (entry.column,),
            each.stands_out,
            worse=each.stands_out,
        )
        for each in entry.values[:most_rows]
    ]
    labels = [words.label(side) for side in (entry.group, entry.reference)]
    title = say("Share passing") if passing else level_title(words)
    levels = (say("{title}: {group}", title=title, group=each) for each in labels)
    gap = "Unexplained gap" if entry.allowed_for else "Gap"
    return Table(
        say("{group} against {others}, by {column}", **sides(entry, words)),
        (words.column(entry.column), *labels, *levels, gap, "Reading"),
        tuple(rows),
        _note(entry, words, len(rows)),
    ).leading_with(max(LEADING_ROWS, len(entry.outliers)))


def _reading(each: ValueGap) -> Number:
    if each.stands_out:
        return remark("Stands out")
    if is_shown(each.evidence):
        return remark("Worse off" if (each.gap.value or 0) > 0 else "Better off")
    return remark("Cannot tell" if each.gap.value is None else "Could be chance")


def _note(entry: Breakdown, words: Vocabulary, rows: int) -> Message:
    alike = say(
        "Each gap is among {people} alike in {columns}, so it can differ from that between the "
        "plain figures.",
        people=words.people,
        columns=words.columns(entry.allowed_for, most=5),
    )
    more = say(
        "These are the first {count} of {all}.", count=fixed(rows), all=fixed(len(entry.values))
    )
    return sentences(
        "A gap is above zero where the group is worse off.",
        alike if entry.allowed_for else None,
        INTERVALS,
        "“Stands out” means worse than the rest, allowing for how many were compared. “Worse off” "
        "and “better off” take a value by itself, so among many some will be chance.",
        "The order allows for size, so a wide gap among few people comes lower."
        if entry.kind == "values"
        else None,
        more if rows < len(entry.values) else None,
        weighting(words),
    )
