"""The causal graph with its block sets."""

from collections.abc import Iterator
from dataclasses import replace

from fairdesk.engine.methods.graph import GRAPH, STABILITY, Graph, block_sets
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Bullets, Heading, Paragraph, Row, Section, Table, details
from fairdesk.report.numbers import Number
from fairdesk.report.sections.graph.layout import lay_out
from fairdesk.report.sections.graph.picture import block_set_highlight, graph_figure, key_text
from fairdesk.report.sections.graph.sentences import (
    BLOCK_SET,
    direction_text,
    edit_texts,
    path_text,
    set_kind,
    set_text,
    sets_note,
)
from fairdesk.report.sections.graph.staircase import lay_out_outline
from fairdesk.report.words import listing

# More nodes than this do not fit a page or a small screen in readable type.
MANY_NODES = 20
_MOST_PICTURES = 3
_MOST_SETS = 5
_MOST_ARCS = 300
# With more arcs than this, a reader is first shown only the shortest paths.
_THICKET = 16

_UNORDERED = (
    "The columns were not put in order, so arrows between ordinary columns were directed by the "
    "data alone, and some may point the wrong way."
)
_METHOD = (
    "The causal graph is learned by the PC-stable algorithm. Two columns are joined unless a test "
    "of independence, with some set of neighbouring columns held fixed, finds no link between "
    "them. For these tests numbers are cut into a few ranges, rare categories are taken together, "
    "and a blank is a value of its own.",
    "Directions come first from the analyst's order and arcs, where by default protected columns "
    "come first and the decision last, and then from the pattern of links. The graph assumes that "
    "no common cause is missing from the table. It is a reading of the data and not a proof of "
    "cause, and a missing arc may only mean that there were too few people to show it.",
)


def _build(result: Result) -> list[Block]:
    graph = result.get(GRAPH)
    if graph is None:
        return []
    blocks: list[Block] = [Paragraph(_causes_text(graph), "lead"), Paragraph(BLOCK_SET)]
    if not result.plan.order:
        blocks.append(Paragraph(_UNORDERED, "note"))
    causes = sorted(graph.protected, key=lambda name: name not in graph.parents(graph.decision))
    tangled = len(graph.arcs) + len(graph.undirected) > _THICKET
    if causes:
        blocks += (_outline if tangled else _picture)(result, graph, causes[0])
        blocks.append(Bullets(tuple(_held_text(graph, cause) for cause in causes)))
    for place, cause in enumerate(causes):
        pictured = place < _MOST_PICTURES and (tangled or place > 0)
        blocks += details(_cause_blocks(result, graph, cause, pictured))
    if choices := _choices(result, graph):
        blocks += [Heading("What the analyst told the graph"), Bullets(choices)]
    if table := _arcs_table(result, graph):
        blocks += details([Heading("Why the arcs are there"), table])
    return blocks


def _causes_text(graph: Graph) -> str:
    if not (parents := graph.parents(graph.decision)):
        return f"The causal graph shows no column acting directly on {graph.decision}."
    return f"In the causal graph, {graph.decision} depends directly on {listing(parents)}."


def _cause_blocks(result: Result, graph: Graph, cause: str, pictured: bool) -> Iterator[Block]:
    sets = block_sets(graph, cause)
    yield Heading(f"From {cause} to {graph.decision}")
    if pictured:
        yield from _picture(result, graph, cause)
    note = sets_note(sets, cause, _MOST_SETS)
    rows = tuple(Row((set_kind(sets, each), set_text(each))) for each in sets.sets[:_MOST_SETS])
    title = f"Block sets for {cause}"
    yield Table(title, ("Kind", "Columns"), rows, note) if rows else Paragraph(note)


def _held(graph: Graph, cause: str) -> tuple[str, ...]:
    sets = block_sets(graph, cause)
    return sets.q if sets.sets else ()


def _held_text(graph: Graph, cause: str) -> str:
    sets = block_sets(graph, cause)
    if not sets.sets:
        return sets_note(sets, cause, _MOST_SETS)
    return f"The block set for {cause} holds {listing(sets.q) or 'no columns'}."


def _outline(result: Result, graph: Graph, cause: str) -> Iterator[Block]:
    """The decision's direct causes, and the arcs that reach them from one protected column."""
    held = _held(graph, cause)
    near = graph.among({cause, graph.decision, *graph.parents(graph.decision), *held})
    if len(near.nodes) > MANY_NODES:
        yield Paragraph(f"With {len(near.nodes)} columns, the graph does not fit a page.", "note")
        return
    ends = {cause, graph.decision}
    shown = replace(
        near,
        arcs=tuple(arc for arc in near.arcs if ends.intersection(arc)),
        undirected=tuple(arc for arc in near.undirected if ends.intersection(arc)),
        background=tuple(arc for arc in near.background if ends.intersection(arc)),
    )
    highlight = block_set_highlight(shown, cause, held)
    title = f"The shortest paths from {cause} to {graph.decision}, with the block set"
    yield graph_figure(lay_out_outline(shown, cause), result.plan, title, highlight)
    drawn, arcs = (len(each.arcs) + len(each.undirected) for each in (shown, graph))
    part = f"Only the decision's direct causes are drawn, with {drawn} of the graph's {arcs} arcs."
    yield Paragraph(f"{part} {key_text(shown, result.plan, highlight)}", "note")


def _picture(result: Result, graph: Graph, cause: str) -> Iterator[Block]:
    shown, part, held = graph, "", _held(graph, cause)
    if len(graph.nodes) > MANY_NODES:
        shown = graph.among({*graph.between(cause).nodes, *held})
    if len(shown.nodes) > 2 * MANY_NODES:
        yield Paragraph(f"With {len(shown.nodes)} columns, the graph does not fit a page.", "note")
        return
    if shown.nodes != graph.nodes:
        part = (
            f" Of {len(graph.nodes)} columns, only the block set and those between {cause} and "
            f"{graph.decision} are shown."
        )
    highlight = block_set_highlight(graph, cause, held)
    title = f"The causal graph, with the block set for {cause}"
    yield graph_figure(lay_out(shown), result.plan, title, highlight)
    yield Paragraph(key_text(shown, result.plan, highlight) + part, "note")


def _choices(result: Result, graph: Graph) -> tuple[str, ...]:
    edits = tuple(edit_texts(result.plan))
    if not result.plan.order:
        return edits
    return (f"Order, earliest first: {'; then '.join(map(set_text, graph.tiers))}", *edits)


def _arcs_table(result: Result, graph: Graph) -> Table | None:
    stability = result.get(STABILITY)
    ends = {graph.decision, *graph.protected}
    reasons = [reason for reason in graph.reasons if ends.intersection(reason.arc)]
    reasons.sort(key=lambda reason: -len(ends.intersection(reason.arc)))
    rows = []
    for reason in reasons[:_MOST_ARCS]:
        test = graph.evidence_on(*reason.arc)
        figures = [Number(test.p if test else None, "p")]
        if stability:
            figures.append(Number(stability.joined(*reason.arc) / stability.resamples, "percent"))
        rows.append(Row((path_text(graph, reason.arc), *figures, direction_text(graph, reason))))
    header = ("Arc", "Largest p", *(["Survives resampling"] if stability else []), "Direction")
    note = (
        f"An arc is kept if every test gave p at most {graph.alpha:g}, where p is the chance of so "
        "strong a link between columns that have none."
    )
    if restored := [n for e in graph.evidence if e.restored for n in e.pair if n != graph.decision]:
        note += (
            f" The first search dropped {listing(restored)} as acting on the decision. A "
            "closer test found otherwise, and its p is given."
        )
    if len(reasons) > _MOST_ARCS:
        note += f" The first {_MOST_ARCS} of {len(reasons)} are listed."
    title = "Arcs at a protected column or the decision"
    return Table(title, header, tuple(rows), note) if rows else None


def _summary(result: Result) -> list[Paragraph]:
    graph = result.get(GRAPH)
    return [Paragraph(_causes_text(graph))] if graph else []


SECTIONS = (Section("graph", "Causal graph", _build, _summary, _METHOD),)
