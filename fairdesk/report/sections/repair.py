"""The proposed repair: who changes, and the audit before and after."""

from collections.abc import Iterator
from dataclasses import replace

from fairdesk.engine.methods.effects import Comparison
from fairdesk.engine.methods.repair import REPAIR, Change, Repair
from fairdesk.engine.result import Result
from fairdesk.engine.study import Outcome, Study
from fairdesk.report.blocks import BarChart, Block, Paragraph, Row, Section, Table
from fairdesk.report.numbers import Number, spell
from fairdesk.report.sections.effects.overview import parts_chart, parts_of
from fairdesk.report.sections.effects.phrases import cell, fewest, gap_axis, names, values_text
from fairdesk.report.words import counted, gap_style, group_label, level_style

MOST_COMPARED = 12
PLACES_IN_REPORT = 12

WHAT_IF = (
    "This is a what-if. It shows how large the problem is and where it lies, not that any one "
    "person was wronged, and changing real decisions by group may itself be unlawful."
)


def lead(repair: Repair, study: Study) -> Paragraph:
    outcome = study.outcome
    target = spell(repair.target, gap_style(outcome))
    aim = (
        f"bring the direct gaps by {repair.column} within {target}"
        if repair.target
        else f"close the direct gaps by {repair.column}"
    )
    if repair.partition:
        aim += f" among people alike in {names(repair.partition)}"
    if repair.removes_indirect:
        aim += ", and remove the indirect effect"
    if not repair.changed:
        return Paragraph(f"No change of decisions is proposed to {aim}.", "lead")
    raised = sum(each.raised for each in repair.groups)
    net = sum((each.after - each.before) * each.people for each in repair.groups)
    way = "rises" if net >= 0 else "falls"
    total = f" Total {outcome.name} {way} by {spell(abs(net), 'amount')}."
    return Paragraph(
        f"Changing {counted(repair.changed, 'decision', 'decisions')} of {study.people:,} "
        f"({spell(repair.changed / study.people, 'percent')}) would {aim}: {raised:,} for the "
        f"better and {repair.changed - raised:,} for the worse.{total if outcome.numeric else ''}",
        "lead",
        repair.changed,
    )


def _fewest_in(change: Change) -> int:
    return min(filter(None, (change.people, change.raised, change.lowered)))


def _counts(change: Change) -> tuple[Number, ...]:
    return (Number(change.raised, "count"), Number(change.lowered, "count"))


def group_table(repair: Repair, outcome: Outcome) -> Table:
    style, what = level_style(outcome), "Average" if outcome.numeric else "Good outcome"
    return Table(
        "Who changes",
        ("Group", "Better", "Worse", f"{what} before", f"{what} after"),
        tuple(
            Row(
                (each.label, *_counts(each), Number(each.before, style), Number(each.after, style)),
                _fewest_in(each),
                ("repair",),
            )
            for each in repair.groups
        ),
    )


def place_table(repair: Repair, most: int, narrow: bool = False) -> Table:
    shown = repair.largest[:most]
    return Table(
        "Where most decisions change",
        ("Subpopulation", "Group", "Better", "Worse"),
        tuple(
            Row(
                (
                    values_text(repair.partition, each.values, narrow),
                    each.label,
                    *_counts(each),
                ),
                _fewest_in(each),
                ("repair places",),
            )
            for each in shown
        ),
        f"{len(shown):,} of {repair.places:,} are listed." if repair.places > len(shown) else "",
    )


def _pairs(repair: Repair) -> list[tuple[Comparison, Comparison]]:
    """Before and after: the repaired column's largest groups first."""
    pairs = zip(repair.before.comparisons, repair.after.comparisons, strict=True)
    return sorted(pairs, key=lambda pair: (pair[0].column != repair.column, -pair[0].group_people))


def audit_chart(repair: Repair, outcome: Outcome) -> BarChart:
    pair = _pairs(repair)[0]
    return BarChart(
        f"Before and after: {pair[0].label} against {pair[0].reference}",
        "The overall gap and its direct and indirect parts, as they are and in the what-if.",
        gap_axis(outcome),
        gap_style(outcome),
        tuple(
            replace(bar, series=series)
            for series, each in zip(("Before", "After"), pair, strict=True)
            for bar in parts_chart(each, outcome).bars
        ),
    )


def audit_table(repair: Repair, outcome: Outcome, intervals: bool = True) -> Table:
    style, pairs = gap_style(outcome), _pairs(repair)
    rows = []
    for pair in pairs[:MOST_COMPARED]:
        group, people = group_label(pair[0].group), fewest(pair[0])
        for (name, before), (_, after) in zip(*map(parts_of, pair), strict=True):
            numbers = [cell(each, style) for each in (before, after)]
            shown = (each if intervals else replace(each, interval=None) for each in numbers)
            rows.append(Row((group, name, *shown), people))
        met = ("met" if each.direct.partition.all_above_tau else "not met" for each in pair)
        rows.append(Row((group, "Strict test", *met), people))
    note = "Both use the same graph. The strict test is Definition 1."
    if len(pairs) > MOST_COMPARED:
        note += f" {MOST_COMPARED} of {len(pairs)} groups are listed."
    return Table(
        "The audit before and after", ("Group", "Gap", "Before", "After"), tuple(rows), note
    )


def caveats(repair: Repair) -> Iterator[Paragraph]:
    own = [pair for pair in _pairs(repair) if pair[0].column == repair.column]
    unmeasured = [before.label for before, _ in own if before.direct.weighted.gap.value is None]
    if unmeasured:
        yield Paragraph(
            f"The direct gap cannot be measured for {names(unmeasured)}, so nothing shows whether "
            "this repair closes it.",
            "warning",
        )
    grown = [before.label for before, after in own if _grew(before, after)]
    if grown and not repair.removes_indirect:
        yield Paragraph(
            f"Closing the direct gaps this way widens the indirect effect on {names(grown)}. The "
            "repair can be asked to remove that too.",
            "warning",
        )
    if repair.unmet:
        yield Paragraph(
            f"No whole number of people meets the target exactly for {repair.unmet:,} of the gaps. "
            "Some of those are rounded up and some down, so that they cancel on average.",
            "note",
        )


def _grew(before: Comparison, after: Comparison) -> bool:
    old, new = before.indirect.effect.interval, after.indirect.effect.value
    return old is not None and new is not None and new > max(old[1], 0)


def _build(result: Result) -> list[Block]:
    repair, outcome = result.get(REPAIR), result.study.outcome
    if repair is None:
        return []
    blocks: list[Block] = [lead(repair, result.study), Paragraph(WHAT_IF), *caveats(repair)]
    if repair.changed:
        blocks += [audit_chart(repair, outcome), audit_table(repair, outcome)]
        blocks += [group_table(repair, outcome), place_table(repair, PLACES_IN_REPORT)]
    return blocks


def _summary(result: Result) -> list[Paragraph]:
    repair = result.get(REPAIR)
    if repair is None:
        return []
    sentence = lead(repair, result.study)
    return [Paragraph(f"A what-if. {sentence.text}", people=sentence.people)]


SECTIONS: tuple[Section, ...] = (
    Section(
        "repair",
        "Repair: a what-if",
        _build,
        _summary,
        adds=_summary,
        method=(
            "In each subpopulation, the repair moves the groups' rates to within the target of "
            "the reference's by the fewest changes, which mostly fall on the smaller group. Gaps "
            "in either direction are closed, since closing one side alone would tilt the table. "
            "Those nearest the other decision change first. A numeric decision moves by the same "
            "amount for everyone of a group in a subpopulation.",
            "To remove the indirect effect, whole subpopulations are also moved towards the "
            "overall rate, by the fewest changes that cancel it.",
        ),
    ),
)
