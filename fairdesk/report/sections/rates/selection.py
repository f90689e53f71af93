"""Selection rates and impact ratios."""

from collections.abc import Iterator
from dataclasses import replace

from fairdesk.engine.methods.rates.selection import FOUR_FIFTHS, GroupRate, RateTable
from fairdesk.engine.study import Outcome
from fairdesk.report.blocks import Bar, BarChart, Block, Paragraph, Row, Table, details
from fairdesk.report.numbers import Number, Style, count, percent, remark, spell_interval
from fairdesk.report.sections.rates.phrases import INTERVALS, SIGNIFICANCE, good_text, those, values
from fairdesk.report.words import group_text, listing

MOST_BARS = 16
LEADING_ROWS = 16


def title(table: RateTable) -> str:
    return listing(table.columns)


def name(each: GroupRate) -> str:
    return values(each.group) + (" (under 2%)" if each.small else "")


def families(each: GroupRate) -> tuple[str, ...]:
    """The totals that a group adds up to with others: one for each of its columns left out."""
    return tuple(
        f"all {column} within {[pair for pair in each.group if pair[0] != column]}"
        for column, _ in each.group
    )


def lowest(table: RateTable) -> GroupRate | None:
    """The group to lead with: the lowest ratio, but not of a small group that may be unlucky."""
    compared = [
        each
        for each in table.groups
        if each.contrast and not each.unknown and each.impact_ratio.value is not None
        if not each.small or (each.below_four_fifths and each.contrast.corrected_p < SIGNIFICANCE)
    ]
    return min(compared, key=lambda each: (each.small, each.impact_ratio.value), default=None)


def headline(table: RateTable, outcome: Outcome) -> Paragraph:
    low, highest = lowest(table), table.of(table.highest)
    if low is None or highest is None or low.contrast is None:
        reason = table.groups[0].impact_ratio.reason or "too few people are outside the main group"
        return Paragraph(f"Rates by {title(table)} cannot be compared: {reason}.", "lead")
    mark = "below" if low.below_four_fifths else "not below"
    if low.contrast.corrected_p < SIGNIFICANCE:
        chance = "The difference is more than chance would explain."
    else:
        chance = "The difference could be chance."
    return Paragraph(
        f"Of {group_text(low.group)}, {percent(low.rate.value)} had a good outcome "
        f"({good_text(outcome)}), against {percent(highest.rate.value)} of {those(highest.group)}. "
        f"The ratio is {ratio_cell(low, interval=False)}, {mark} the four-fifths mark. {chance}",
        "lead",
        people=min(low.people, highest.people),
    )


def ratio_cell(each: GroupRate, interval: bool = True) -> Number:
    ratio = each.impact_ratio
    # Two decimals would show a flagged 0.797 as 0.80.
    misleads = each.below_four_fifths and round(ratio.value or 0, 2) >= 0.8
    style: Style = "decimal" if misleads else "ratio"
    return Number.of(ratio, style) if interval else Number(ratio.value, style)


def four_fifths(each: GroupRate) -> Number:
    if each.below_four_fifths is None:
        return remark("undefined")
    return remark("below" if each.below_four_fifths else "met" if each.contrast else "highest")


def chart(table: RateTable, outcome: Outcome) -> BarChart:
    shown = _largest(table, MOST_BARS)
    highest = table.of(table.highest)
    top = highest.rate.value if highest else None
    part = f", the {len(shown)} largest groups" if len(shown) < len(table.groups) else ""
    return BarChart(
        title=f"Good outcomes by {title(table)}{part}",
        description=f"The share of each group for whom {good_text(outcome)}, with 95% intervals.",
        axis=f"Share for whom {good_text(outcome)}",
        style="percent",
        bars=tuple(
            Bar(
                values(each.group),
                each.rate.value,
                each.rate.interval,
                emphasised=bool(each.below_four_fifths),
                people=each.people,
                families=families(each),
            )
            for each in shown
        ),
        marks=(("Four-fifths of the highest", top * float(FOUR_FIFTHS)),) if top else (),
    )


def rates_table(table: RateTable, most: int) -> Table:
    shown = _largest(table, most)
    note = (
        "The impact ratio is a group's rate divided by the highest rate, and US guidelines take "
        "one below four-fifths (0.80) as a warning sign. Unknown groups, and those under 2% of "
        f"everyone, never set the highest rate. {INTERVALS}{_left_out(table, shown)}"
    )
    header = ("Group", "People", "Good outcomes", "Rate", "Impact ratio", "4/5 mark")
    leading = {each.group for each in _largest(table, LEADING_ROWS)}
    rows = (
        replace(
            row(each, count(each.people), count(each.favourable), *_rates(each), four_fifths(each)),
            detail=each.group not in leading,
        )
        for each in shown
    )
    return Table(f"Rates by {title(table)}", header, tuple(rows), note)


def _rates(each: GroupRate) -> tuple[Number, Number]:
    return Number.of(each.rate, "percent"), ratio_cell(each)


def tests_table(table: RateTable, most: int) -> Table:
    shown = _largest(table, most)
    rows = (
        row(
            each,
            Number(test.z, "ratio"),
            Number(test.fisher_p, "p", blank="not needed"),
            remark(_beyond_chance(test.p, test.corrected_p)),
            count(test.shortfall),
            count(test.shortfall_to_highest),
        )
        for each in shown
        if (test := each.contrast)
    )
    return Table(
        f"Each group against the highest ({values(table.highest or ())}), by {title(table)}",
        ("Group", "z", "Fisher's p", "Beyond chance?", "Shortfall", "To match the highest"),
        tuple(rows),
        "z is the difference in standard deviations, and p is how often chance alone gives one as "
        'large. "Borderline" means that p is under 0.05, but not once the number of groups is '
        "allowed for. The shortfall is how many more good outcomes the group would have if the "
        f"two groups shared theirs evenly.{_left_out(table, shown)}",
    )


def blocks(table: RateTable, outcome: Outcome, most: int, charted: bool = True) -> Iterator[Block]:
    yield headline(table, outcome)
    low = lowest(table)
    if low and low.below_four_fifths and (interval := low.impact_ratio.interval):
        flagged = [each for each in table.groups if each.below_four_fifths and not each.unknown]
        # A count of them would tell how the rows that a report withholds came out.
        yield Paragraph(
            f"The true ratio probably lies in the range {spell_interval(interval, 'ratio')}."
            + (" It is not the only group below the mark." if flagged[1:] else "")
            + " These rates do not allow for any other difference between the groups.",
            people=low.people,
        )
    if charted:
        yield from details([chart(table, outcome)], len(table.groups) <= 2)
    yield rates_table(table, most)
    if table.highest:
        yield from details([tests_table(table, most)])


def row(each: GroupRate, *figures: Number) -> Row:
    return Row((name(each), *figures), each.people, families(each), bool(each.below_four_fifths))


def _beyond_chance(p: float, corrected_p: float) -> str:
    return "yes" if corrected_p < SIGNIFICANCE else "borderline" if p < SIGNIFICANCE else "no"


def _largest(table: RateTable, most: int) -> list[GroupRate]:
    """The largest groups, in the table's order."""
    kept = {each.group for each in sorted(table.groups, key=lambda each: -each.people)[:most]}
    return [each for each in table.groups if each.group in kept]


def _left_out(table: RateTable, shown: list[GroupRate]) -> str:
    if len(shown) == len(table.groups):
        return ""
    return f" Only the {len(shown)} largest of {len(table.groups):,} groups are shown."
