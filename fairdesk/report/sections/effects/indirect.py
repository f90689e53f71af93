"""The indirect effect, its paths, and the paper's three steps."""

from collections.abc import Iterator

from fairdesk.engine.methods.effects import Comparison
from fairdesk.engine.methods.effects.redlining import Redlining
from fairdesk.engine.methods.graph import Path
from fairdesk.engine.study import Outcome
from fairdesk.report.blocks import Block, Paragraph, Row, Table
from fairdesk.report.numbers import Number, spell
from fairdesk.report.sections.effects.direct import GOOD_OVERLAP
from fairdesk.report.sections.effects.phrases import (
    cell,
    estimate_text,
    fewest,
    names,
    size_text,
    span_text,
    who,
)
from fairdesk.report.words import gap_style, listing

# From this share on, the reader is told how much rests on a model.
NOTABLY_MODELLED = 0.1
MOST_WITNESSES = 3
PATHS_TITLE = "Paths that carry the indirect effect"


def path_text(path: Path) -> str:
    return " → ".join(path)


def indirect_sentence(comparison: Comparison, redlining: Redlining, outcome: Outcome) -> Paragraph:
    indirect, people = comparison.indirect, fewest(comparison) or None
    effect, through = indirect.effect, names(indirect.through)
    if indirect.witnesses:
        witnesses = names([each.column for each in indirect.witnesses])
        return Paragraph(
            f"The indirect effect through {through} cannot be told apart from the effect of other "
            f"paths, because both pass through {witnesses}. Such a column, called a recanting "
            "witness, would have to change for the one and stay as it is for the other. No amount "
            "of data would settle it, so no figure is given.",
            "warning",
        )
    if effect.value is None:
        return Paragraph(
            f"The indirect effect on {who(comparison)} cannot be measured ({effect.reason}). That "
            "is not the same as no effect.",
            "warning",
            people,
        )
    if not indirect.through:
        text = (
            f"No path in the graph runs from {comparison.column} to {outcome.name} through "
            f"{'an unreviewed column' if redlining.unreviewed else 'anything marked suspect'}, so "
            "there is no indirect effect to measure."
        )
    elif effect.excludes_zero:
        text = (
            f"Through {through}, {who(comparison)} are {'worse' if effect.value > 0 else 'better'} "
            f"off by {size_text(effect, outcome)}. That is how much their outcome would change if "
            f"they had the same values there as people whose {comparison.column} is "
            f"{comparison.reference}, and were otherwise treated as now."
        )
        if redlining.unreviewed:
            one = len(indirect.through) == 1
            text += f" {f'Is {through}' if one else 'Are these'} a fair basis for the decision?"
    else:
        text = (
            f"No indirect effect on {who(comparison)} through {through} is established. "
            f"{estimate_text(effect, outcome)}"
        )
    return Paragraph(text, "lead", people)


def indirect_blocks(comparison: Comparison, redlining: Redlining, outcome: Outcome) -> list[Block]:
    return [
        indirect_sentence(comparison, redlining, outcome),
        *_doubts(comparison, outcome),
        *_limits(comparison),
        *_by_default(comparison, redlining),
    ]


def _doubts(comparison: Comparison, outcome: Outcome) -> Iterator[Block]:
    indirect = comparison.indirect
    for witness in indirect.witnesses[:MOST_WITNESSES]:
        yield Paragraph(
            f"{path_text(witness.redlined_path)} is a path in question, and "
            f"{path_text(witness.other_path)} is not. There would be a figure if "
            f"{witness.column} were marked as suspect, so that both counted."
        )
    if indirect.depends_on and indirect.over_orientations:
        arcs = names([f"{a} – {b}" for a, b in indirect.depends_on])
        span = span_text(indirect.over_orientations, outcome)
        found = (
            f"For the directions that allow a figure, it is {span}."
            if indirect.witnesses
            else f"Over their directions the effect is {span}, which the interval allows for."
        )
        text = f"The graph leaves the direction of some arcs open ({arcs}). {found}"
        yield Paragraph(text, "note", fewest(comparison))


def _limits(comparison: Comparison) -> Iterator[Block]:
    indirect = comparison.indirect
    if indirect.effect.value is None:
        return
    if indirect.unlinked:
        yield Paragraph(
            f"The graph has no path from {comparison.column} to {names(indirect.unlinked)}. Any "
            "difference there is counted all the same, because the search for arcs can miss one.",
            "note",
        )
    if indirect.unproven:
        yield Paragraph(
            f"The graph has no path from {names(indirect.unproven)} to the decision. The effect is "
            "measured all the same, because the search for arcs can miss one.",
            "note",
        )
    if indirect.set_aside:
        yield Paragraph(
            f"This leaves out {listing([path_text(arc) for arc in indirect.set_aside])}, which "
            "chance could have put in the graph. If that is real, this figure mixes in the effect "
            "of other paths, which cannot be told apart from it.",
            "warning",
        )
    if indirect.covered < GOOD_OVERLAP:
        yield Paragraph(
            f"The effect speaks for the {spell(indirect.covered, 'percent')} of the group whose "
            "background is also found in its reference.",
            "warning",
            fewest(comparison),
        )
    if indirect.modelled >= NOTABLY_MODELLED:
        yield Paragraph(
            f"For {spell(indirect.modelled, 'percent')} of this change, too few of the group "
            "have such values to show what would happen, so it comes from a model that adds "
            "up each column's part. The interval takes that model on trust.",
            "warning" if indirect.modelled >= 0.5 else "note",
            fewest(comparison),
        )


def _by_default(comparison: Comparison, redlining: Redlining) -> Iterator[Block]:
    if redlining.unreviewed and comparison.indirect.effect.excludes_zero:
        yield Paragraph(
            "Nothing is marked suspect, so every unreviewed column in which the groups differ "
            f"counts, whether or not {comparison.column} is the cause of that difference. One "
            "would be left out if it were accepted as justified, or ordered alongside "
            f"{comparison.column} as given from the start, like age.",
            "note",
        )


def path_table(comparison: Comparison, most: int) -> Table:
    indirect = comparison.indirect
    shown = indirect.paths[:most]
    more = indirect.path_count > len(shown)
    return Table(
        PATHS_TITLE,
        ("Path",),
        tuple(Row((path_text(path),)) for path in shown),
        f"The {len(shown)} shortest of {indirect.path_count:,} are listed." if more else "",
    )


def three_step_blocks(comparison: Comparison, outcome: Outcome) -> Iterator[Block]:
    steps, style = comparison.indirect.three_steps, gap_style(outcome)
    if steps.difference is None or not comparison.indirect.through:
        return
    lines = (
        ("1. Direct gap alone", cell(steps.direct, style)),
        ("2. With these paths left open", cell(steps.combined, style)),
        ("3. The difference", Number(steps.difference, style)),
    )
    yield Table(
        "A simpler measure: the three-step difference",
        ("Step", "Gap"),
        tuple(Row(cells, fewest(comparison)) for cells in lines),
        f"Step 2 holds {listing(steps.given) or 'nothing'} fixed. This measure gives a figure "
        "even where fair and suspect paths share a column, so that none can be known.",
    )
