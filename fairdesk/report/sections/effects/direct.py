"""The direct gap, the paper's tests of it, and its subpopulations."""

from collections.abc import Iterator

from fairdesk.engine.methods.effects import Comparison, Direct
from fairdesk.engine.methods.effects.subpopulations import Partition, Subpopulation
from fairdesk.engine.study import Outcome
from fairdesk.report.blocks import Bar, BarChart, Block, Bullets, Paragraph, Row, Table, details
from fairdesk.report.numbers import Number, spell
from fairdesk.report.sections.effects.phrases import (
    cell,
    estimate_text,
    fewest,
    gap_axis,
    names,
    size_text,
    span_text,
    values_text,
    who,
)
from fairdesk.report.words import counted, gap_style, level_style, listing

# Below this share of the group, the gap is not the whole group's.
GOOD_OVERLAP = 0.8
CHARTED = 12
MOST_LISTED = 100


def direct_sentence(comparison: Comparison, direct: Direct, outcome: Outcome) -> Paragraph:
    weighted, columns = direct.weighted, direct.partition.columns
    gap = weighted.gap
    if gap.value is None or weighted.group_mean is None or weighted.reference_mean is None:
        return Paragraph(
            f"The direct gap for {who(comparison)} cannot be measured ({gap.reason}). That is not "
            "the same as no discrimination.",
            "warning",
            fewest(comparison) or None,
        )
    among = f"Among people alike in {names(columns)}" if columns else "With nothing held fixed"
    if gap.excludes_zero:
        ours, theirs = (
            spell(mean, level_style(outcome))
            for mean in (weighted.group_mean, weighted.reference_mean)
        )
        what = f"average {outcome.name} is" if outcome.numeric else "good outcome goes to"
        text = (
            f"{among}, those whose {comparison.column} is {comparison.label} are "
            f"{'worse' if gap.value > 0 else 'better'} off by {size_text(gap, outcome)}: the "
            f"{what} {ours}, against {theirs} where {comparison.column} is {comparison.reference}."
        )
    else:
        text = (
            f"{among}, no direct gap is established between {comparison.label} and "
            f"{comparison.reference}. {estimate_text(gap, outcome)}"
        )
    return Paragraph(text, "lead", min(weighted.group_compared, weighted.reference_compared))


def direct_blocks(comparison: Comparison, alpha: float, outcome: Outcome) -> list[Block]:
    direct = comparison.direct
    return [
        direct_sentence(comparison, direct, outcome),
        *_caveats(comparison, outcome),
        *overlap_blocks(comparison, direct),
        *details(_ratio_table(comparison, outcome)),
        *details(criteria_blocks(direct.partition, alpha, outcome)),
    ]


def _caveats(comparison: Comparison, outcome: Outcome) -> Iterator[Block]:
    verdict, direct = comparison.verdict, comparison.direct
    if verdict and not verdict.is_block_set:
        why = (
            f"the path {' – '.join(verdict.open_path)} stays open"
            if verdict.open_path
            else f"the decision acts on {listing(verdict.descendants)}"
        )
        yield Paragraph(
            f"These columns were chosen in place of the graph's, and are not a block set: {why}. "
            "So this gap may include more than direct treatment.",
            "warning",
        )
    if direct.over_orientations:
        yield Paragraph(
            "The graph leaves open which columns act on the decision. Depending on how its "
            f"undirected arcs point, the gap is {span_text(direct.over_orientations, outcome)}.",
            "warning",
        )
    if not direct.weighted.gap.excludes_zero:
        return
    if abs(direct.weighted.gap.value or 0) < direct.partition.tau:
        yield Paragraph(
            f"This is below {spell(direct.partition.tau, gap_style(outcome))}, the smallest gap "
            "that counts. A weak cause that the graph missed can leave a gap of this size.",
            "note",
        )
    elif not comparison.has_arc:
        yield Paragraph(
            f"The graph has no arc between {comparison.column} and {outcome.name}. The gap is "
            "measured all the same, because the search for arcs can miss a real one.",
            "note",
        )


def overlap_blocks(comparison: Comparison, direct: Direct) -> Iterator[Block]:
    weighted = direct.weighted
    if weighted.gap.value is None or not direct.partition.columns:
        return
    ours = weighted.group_compared / comparison.group_people
    theirs = weighted.reference_compared / comparison.reference_people
    if min(ours, theirs) >= 0.999:
        most = "Everyone" if ours == theirs == 1 else "Almost everyone"
        yield Paragraph(f"{most} in both groups had someone alike to be compared with.", "note")
        return
    text = (
        f"Someone alike to compare with was found for {spell(ours, 'percent')} of the group and "
        f"{spell(theirs, 'percent')} of its reference. The gap speaks for these people only."
    )
    yield Paragraph(text, "note" if ours >= GOOD_OVERLAP else "warning", fewest(comparison))


def _ratio_table(comparison: Comparison, outcome: Outcome) -> Iterator[Block]:
    raw, alike = comparison.raw, comparison.direct.weighted
    if raw.gap.value is None:
        return
    style = gap_style(outcome)
    lines = [
        ("Gap", cell(raw.gap, style), cell(alike.gap, style)),
        (
            "Ratio" if outcome.numeric else "Risk ratio",
            cell(raw.risk_ratio, "ratio"),
            cell(alike.risk_ratio, "ratio"),
        ),
    ]
    if not outcome.numeric:
        lines.append(("Odds ratio", cell(raw.odds_ratio, "ratio"), cell(alike.odds_ratio, "ratio")))
    divided = "average" if outcome.numeric else "rate (or odds) of the good outcome"
    yield Table(
        "",
        ("Measure", "Overall", "Among alike"),
        tuple(Row(cells, fewest(comparison)) for cells in lines),
        f"A ratio is the {divided} for {comparison.label} divided by that for "
        f"{comparison.reference}; 1 is equal. Brackets hold 95% intervals.",
    )


def criteria_blocks(strata: Partition, alpha: float, outcome: Outcome) -> Iterator[Block]:
    if strata.share_at_tau is None or strata.least is None or strata.greatest is None:
        return
    tau = spell(strata.tau, gap_style(outcome))
    if not strata.columns:
        verdict = "met" if strata.all_above_tau else "not met"
        yield Paragraph(f"The strict test (Definition 1), a gap above {tau}, is {verdict}.")
        return
    places = counted(strata.count, "subpopulation", "subpopulations")
    span = span_text((strata.least, strata.greatest), outcome)
    gaps = f"The gaps run from {span}." if " to " in span else f"The gap is {span}."
    yield Paragraph(
        f"A subpopulation is a set of people who are alike in these columns. Both groups are found "
        f"in {places} of {strata.total:,}, holding {spell(strata.overlap, 'percent')} of the "
        f"people. {gaps}"
    )
    yield Bullets(
        (
            f"Strict test (Definition 1): {'met' if strata.all_above_tau else 'not met'}. It asks "
            f"for a gap above {tau} in every subpopulation, and finds one in "
            f"{strata.above_tau:,} of {strata.count:,}.",
            f"Relaxed test (tau, alpha): {'met' if strata.holds_at(alpha) else 'not met'}. It asks "
            f"that {spell(alpha, 'percent')} of people sit where the gap is {tau} or more, and "
            f"{spell(strata.share_at_tau, 'percent')} do.",
        )
    )
    if not strata.all_above_tau:
        yield Paragraph(
            "Small subpopulations can fail these tests by chance even where a gap is real, so go "
            "by the interval above.",
            "note",
        )


def _fewest_in(each: Subpopulation) -> int:
    return min(filter(None, (each.group_people, each.reference_people)))


def subpopulation_chart(strata: Partition, outcome: Outcome) -> Iterator[Block]:
    shown = strata.listed[: min(strata.count, CHARTED)]
    if not shown or not strata.columns:
        return
    style = gap_style(outcome)
    # Past two columns the values no longer fit beside a bar, so the table spells them out.
    labels = (
        " · ".join(each.values) if len(strata.columns) <= 2 else f"No. {place}"
        for place, each in enumerate(shown, 1)
    )
    which = (
        "each subpopulation"
        if strata.count == len(shown)
        else f"the {len(shown)} largest subpopulations"
    )
    by = f" ({' · '.join(strata.columns)})" if len(strata.columns) <= 2 else ""
    yield BarChart(
        f"The gap in {which}{by}",
        "A bar for each subpopulation that holds both groups, the largest first, with its size.",
        gap_axis(outcome),
        style,
        tuple(
            Bar(
                f"{text} ({counted(each.people)})",
                each.gap.value,
                each.gap.interval,
                people=_fewest_in(each),
                families=("subpopulations",),
            )
            for text, each in zip(labels, shown, strict=True)
        ),
        ((f"Threshold (tau), {spell(strata.tau, style)}", strata.tau),),
    )


def largest_subpopulations(
    comparison: Comparison, outcome: Outcome, narrow: bool = False
) -> Iterator[Block]:
    strata = comparison.direct.partition
    if strata.columns and strata.listed:
        yield from subpopulation_chart(strata, outcome)
        yield subpopulation_table(
            comparison, strata, outcome, CHARTED if narrow else MOST_LISTED, narrow
        )


def subpopulation_table(
    comparison: Comparison, strata: Partition, outcome: Outcome, most: int, narrow: bool = False
) -> Table:
    """`narrow` leaves out what does not fit beside the graph."""
    shown, level, style = strata.listed[:most], level_style(outcome), gap_style(outcome)
    sides = ("Group", "Reference")
    rows = []
    for place, each in enumerate(shown, 1):
        people = [Number(count, "count") for count in (each.group_people, each.reference_people)]
        means = [Number(m, level, blank="nobody") for m in (each.group_mean, each.reference_mean)]
        gap = Number(each.gap.value, style, None if narrow else each.gap.interval, "one group")
        text = f"{place}. {values_text(strata.columns, each.values, narrow)}"
        rows.append(
            Row(
                (text, gap, *people, *([] if narrow else means)),
                _fewest_in(each),
                ("subpopulations",),
            )
        )
    what = "average" if outcome.numeric else "rate"
    header = ("Subpopulation", "Gap", *(f"People in {side.lower()}" for side in sides))
    notes = (
        [f"Values are in the order {', '.join(strata.columns)}."]
        if narrow and strata.columns[1:]
        else []
    )
    if len(shown) < strata.total:
        notes.append(
            f"{len(shown):,} of {strata.total:,} are listed: those with both groups first, by size."
        )
    return Table(
        f"Subpopulations, {comparison.label} against {comparison.reference}",
        header if narrow else (*header, *(f"{side} {what}" for side in sides)),
        tuple(rows),
        " ".join(notes),
    )
