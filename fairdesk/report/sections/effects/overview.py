"""The report's section: every comparison in a table, and the strongest in full."""

from collections.abc import Callable, Iterator

from scipy.special import ndtri

from fairdesk.engine.methods.effects import EFFECTS, GROUP_EFFECTS, Comparison, Effects
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.result import Result
from fairdesk.engine.stats.measure import Z_95, Measure
from fairdesk.engine.study import Outcome
from fairdesk.report.blocks import Bar, BarChart, Block, Heading, Paragraph, Row, Table, details
from fairdesk.report.numbers import Number
from fairdesk.report.sections.effects.beside_findings import beside_findings
from fairdesk.report.sections.effects.direct import (
    direct_blocks,
    direct_sentence,
    largest_subpopulations,
)
from fairdesk.report.sections.effects.indirect import (
    indirect_blocks,
    indirect_sentence,
    path_table,
    three_step_blocks,
)
from fairdesk.report.sections.effects.phrases import blank_for, cell, fewest, gap_axis, who
from fairdesk.report.words import conditions_text, gap_style, group_label

MOST_IN_FULL = 3
LEADING_ROWS, MOST_IN_TABLE = 12, 300
MOST_PATHS = 30
WITHIN_A_GROUP = (
    "These figures take it as given who is here, and leave out how people came to be. Trying one "
    "group after another will turn up a gap by chance, which only the findings correct for."
)


def parts_of(comparison: Comparison) -> tuple[tuple[str, Measure], ...]:
    return (
        ("Overall", comparison.raw.gap),
        ("Direct", comparison.direct.weighted.gap),
        ("Indirect", comparison.indirect.effect),
    )


def parts_chart(comparison: Comparison, outcome: Outcome) -> BarChart:
    return BarChart(
        f"{comparison.label} against {comparison.reference}",
        "The overall gap beside its direct and indirect parts, which need not add up to it.",
        gap_axis(outcome),
        gap_style(outcome),
        tuple(
            Bar(name, part.value, part.interval, people=fewest(comparison), blank=blank_for(part))
            for name, part in parts_of(comparison)
        ),
    )


def _strength(measure: Measure) -> float:
    """How many standard errors worse off the group is."""
    if measure.value is None or measure.interval is None or measure.value <= 0:
        return 0
    return Z_95 * measure.value / max(measure.value - measure.interval[0], 1e-12)


def _strongest_first(effects: Effects) -> list[Comparison]:
    return sorted(
        effects.comparisons,
        key=lambda c: (
            -max(_strength(c.direct.weighted.gap), _strength(c.indirect.effect)),
            -c.group_people,
        ),
    )


def _table(comparisons: list[Comparison], outcome: Outcome) -> Table:
    style, shown = gap_style(outcome), comparisons[:MOST_IN_TABLE]
    rows = tuple(
        Row(
            (
                group_label(each.group),
                each.reference,
                Number(each.group_people, "count"),
                cell(each.raw.gap, style),
                cell(each.direct.weighted.gap, style),
                cell(each.indirect.effect, style),
            ),
            fewest(each),
            (each.column,),
        )
        for each in shown
    )
    note = (
        "A positive gap means that the group is worse off. Brackets hold 95% intervals, each taken "
        "alone: among many groups, one can miss zero by chance. The two parts need not add up to "
        "the overall gap."
    )
    if len(shown) < len(comparisons):
        note += f" The {len(shown)} strongest of {len(comparisons)} comparisons are listed."
    header = ("Group", "Against", "People", "Overall gap", "Direct", "Indirect")
    return Table("Each group against its reference", header, rows, note).leading_with(LEADING_ROWS)


def _level(effects: Effects, result: Result) -> Iterator[Block]:
    ranked = [each for each in _strongest_first(effects) if each.group_people]
    if not ranked:
        yield Paragraph("Only the reference group is found here, so there is nothing to compare.")
        return
    yield _table(ranked, result.study.outcome)
    for each in ranked[: 1 if effects.within else MOST_IN_FULL]:
        yield from details(_in_full(each, effects, result), each is not ranked[0])


def _in_full(each: Comparison, effects: Effects, result: Result) -> Iterator[Block]:
    outcome = result.study.outcome
    title = f"{group_label(each.group)} against {each.reference}"
    yield Heading(title, 3 if effects.within else 2, fewest(each))
    yield Heading("Direct", 3)
    yield from direct_blocks(each, effects.alpha, outcome)
    if not effects.within:
        yield from beside_findings(result, each)
    yield from details(largest_subpopulations(each, outcome))
    yield Heading("Indirect", 3)
    yield from indirect_blocks(each, effects.redlining, outcome)
    if each.indirect.paths:
        yield from details([path_table(each, MOST_PATHS)])
    yield from details(three_step_blocks(each, outcome))


def build(result: Result) -> list[Block]:
    system, group = result.get(EFFECTS), result.get(GROUP_EFFECTS)
    blocks: list[Block] = []
    if system:
        blocks.append(
            Paragraph(
                "A direct gap remains between people who are alike in everything else that the "
                "graph shows acting on the decision. An indirect effect, or redlining, reaches the "
                "decision through a column that is not accepted as a basis for it. Both take the "
                "graph as true, and neither can allow for a cause that is not in the table."
            )
        )
        blocks += _level(system, result)
    if group:
        blocks.append(Heading(f"Only where {conditions_text(group.within)}"))
        blocks.append(Paragraph(WITHIN_A_GROUP, "note"))
        blocks += _level(group, result)
    return blocks


def summary(result: Result) -> Iterator[Paragraph]:
    return _sentences(result.study.outcome, result.get(EFFECTS), result.get(GROUP_EFFECTS))


def second_opinion(result: Result) -> Iterator[Paragraph]:
    """Whether the graph bears out a direct gap, and what the analyst asked about one part."""
    if effects := result.get(EFFECTS):
        found = [f.group for f in result[FINDINGS].findings if f.kind == "direct" and not f.context]
        start = "A second method, based on a map of what causes what,"
        own = next((c for group in found for c in effects.comparisons if c.group == group), None)
        if own:
            agrees = _strength(own.direct.weighted.gap) > Z_95
            verb = "also finds a" if agrees else "could not confirm the"
            yield Paragraph(f"{start} {verb} direct gap for {who(own)}.")
        elif other := _standing_out(effects, lambda each: each.direct.weighted.gap):
            text = f"{start} points to a direct gap for {who(other)}, which is not a finding here."
            yield Paragraph(text, people=fewest(other))
    yield from _sentences(result.study.outcome, result.get(GROUP_EFFECTS))


def _sentences(outcome: Outcome, *levels: Effects | None) -> Iterator[Paragraph]:
    for effects in filter(None, levels):
        found = []
        if direct := _standing_out(effects, lambda each: each.direct.weighted.gap):
            found.append(direct_sentence(direct, direct.direct, outcome))
        if indirect := _standing_out(effects, lambda each: each.indirect.effect):
            found.append(indirect_sentence(indirect, effects.redlining, outcome))
        where = f", where {conditions_text(effects.within)}" if effects.within else ""
        start = f"By the causal graph{where}: "
        for each in found:
            yield Paragraph(start + each.text[0].lower() + each.text[1:], people=each.people)
        if not found:
            parts = [part for each in effects.comparisons for _, part in parts_of(each)[1:]]
            unknown = sum(part.value is None for part in parts)
            yield Paragraph(
                f"{start}no group's direct or indirect disadvantage both stands out from chance "
                "and reaches the smallest gap that counts."
                + (f" Of {len(parts)} effects, {unknown} could not be measured." if unknown else "")
            )


def _standing_out(effects: Effects, part: Callable[[Comparison], Measure]) -> Comparison | None:
    """The strongest that reaches tau, after Bonferroni's correction for all that were measured."""
    needed = -ndtri(0.025 / (2 * len(effects.comparisons)))
    large = [
        each
        for each in effects.comparisons
        if _strength(part(each)) > needed and (part(each).value or 0) >= each.direct.partition.tau
    ]
    return max(large, key=lambda each: _strength(part(each)), default=None)
