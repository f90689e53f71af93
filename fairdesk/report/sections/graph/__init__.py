"""The causal graph with its block sets."""

from collections.abc import Iterator

from fairdesk.engine.methods.graph import GRAPH, STABILITY, Graph, block_sets
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Bullets, Heading, Paragraph, Row, Section, Table, details
from fairdesk.report.messages import Message, fixed, name, names, say
from fairdesk.report.messages import sentences as paragraph
from fairdesk.report.numbers import Number
from fairdesk.report.sections.graph.layout import lay_out
from fairdesk.report.sections.graph.picture import block_set_highlight, graph_figure, key_text
from fairdesk.report.sections.graph.sentences import (
    block_set_text,
    direction_text,
    edit_texts,
    path_text,
    set_kind,
    set_text,
    sets_note,
)
from fairdesk.report.sections.graph.staircase import lay_out_outline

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
    "Directions come first from the analyst's order and arrows, and then from the pattern of "
    "links. By default the decision comes last, and first come the protected columns and those "
    "fixed from birth, such as age. Nothing causes these, and a link between two of them is a "
    "shared background. Tests allow for clusters and survey weights. The graph assumes that "
    "no other common cause is missing from the table. It is a reading of the data and not a proof "
    "of cause, and a missing arrow may only mean that there were too few people to show it.",
)


def _build(result: Result) -> list[Block]:
    graph = result.get(GRAPH)
    if graph is None:
        return []
    blocks: list[Block] = [Paragraph(_causes_text(graph), "lead")]
    if not result.plan.order:
        blocks.append(Paragraph(_UNORDERED, "note"))
    causes = sorted(graph.protected, key=lambda name: name not in graph.parents(graph.decision))
    tangled = len(graph.arcs) + len(graph.undirected) > _THICKET
    if causes:
        blocks.append(Paragraph(block_set_text(causes[0], graph.decision)))
        blocks += (_outline if tangled else _picture)(result, graph, causes[0])
        blocks.append(Bullets(tuple(_held_text(graph, cause) for cause in causes)))
    for place, cause in enumerate(causes):
        pictured = place < _MOST_PICTURES and (tangled or place > 0)
        blocks += details(_cause_blocks(result, graph, cause, pictured))
    if choices := _choices(result, graph):
        blocks += [Heading("What the analyst told the graph"), Bullets(choices)]
    if table := _arcs_table(result, graph):
        blocks += details([Heading("Why the arrows are there"), table])
    return blocks


def _causes_text(graph: Graph) -> Message:
    parents = graph.parents(graph.decision)
    return say(
        "In the causal graph, {decision} depends directly on {columns}."
        if parents
        else "The causal graph shows no column acting directly on {decision}.",
        decision=name(graph.decision),
        columns=names(parents),
    )


def _cause_blocks(result: Result, graph: Graph, cause: str, pictured: bool) -> Iterator[Block]:
    sets = block_sets(graph, cause)
    yield Heading(say("From {a} to {b}", a=name(cause), b=name(graph.decision)))
    if pictured:
        yield from _picture(result, graph, cause)
    note = sets_note(sets, cause, _MOST_SETS)
    rows = tuple(Row((set_kind(sets, each), set_text(each))) for each in sets.sets[:_MOST_SETS])
    title = say("Block sets for {cause}", cause=name(cause))
    yield Table(title, ("Kind", "Columns"), rows, note) if rows else Paragraph(note)


def _held(graph: Graph, cause: str) -> tuple[str, ...]:
    sets = block_sets(graph, cause)
    return sets.q if sets.sets else ()


def _held_text(graph: Graph, cause: str) -> str:
    sets = block_sets(graph, cause)
    if not sets.sets:
        return sets_note(sets, cause, _MOST_SETS)
    return say(
        "For {cause}, compare people who are alike in {columns}."
        if sets.q
        else "For {cause}, no other path needs closing, so everyone can be compared.",
        cause=name(cause),
        columns=names(sets.q),
    )


def _too_large(graph: Graph) -> Paragraph:
    columns = fixed(len(graph.nodes))
    return Paragraph(
        say("With {count} columns, the graph does not fit a page.", count=columns), "note"
    )


def _outline(result: Result, graph: Graph, cause: str) -> Iterator[Block]:
    """The decision's direct causes, and the arcs that reach them from one protected column."""
    held = _held(graph, cause)
    near = graph.among({cause, graph.decision, *graph.parents(graph.decision), *held})
    if len(near.nodes) > MANY_NODES:
        yield _too_large(near)
        return
    shown = near.keeping({cause, graph.decision}.intersection)
    highlight = block_set_highlight(shown, cause, held)
    title = say(
        "The shortest paths from {a} to {b}, with the block set",
        a=name(cause),
        b=name(graph.decision),
    )
    yield graph_figure(lay_out_outline(shown, cause), result.plan, title, highlight)
    drawn, arcs = (len(each.arcs) + len(each.undirected) for each in (shown, graph))
    part = say(
        "Only the decision's direct causes are drawn, with {drawn} of the graph's {arcs} links.",
        drawn=fixed(drawn),
        arcs=fixed(arcs),
    )
    yield Paragraph(paragraph(part, key_text(shown, result.plan, highlight)), "note")


def _picture(result: Result, graph: Graph, cause: str) -> Iterator[Block]:
    shown, part, held = graph, "", _held(graph, cause)
    if len(graph.nodes) > MANY_NODES:
        shown = graph.among({*graph.between(cause).nodes, *held})
    if len(shown.nodes) > 2 * MANY_NODES:
        yield _too_large(shown)
        return
    if shown.nodes != graph.nodes:
        part = say(
            "Of {count} columns, only the block set and those between {a} and {b} are shown.",
            count=fixed(len(graph.nodes)),
            a=name(cause),
            b=name(graph.decision),
        )
    highlight = block_set_highlight(graph, cause, held)
    title = say("The causal graph, with the block set for {cause}", cause=name(cause))
    yield graph_figure(lay_out(shown), result.plan, title, highlight)
    yield Paragraph(paragraph(key_text(shown, result.plan, highlight), part), "note")


def _choices(result: Result, graph: Graph) -> tuple[str, ...]:
    edits = tuple(map(name, edit_texts(result.plan)))
    if not result.plan.order:
        return edits
    tiers = name("; then ".join(map(set_text, graph.tiers)))
    return (say("Order, earliest first: {tiers}", tiers=tiers), *edits)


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
    header = ("Arrow", "Largest p", *(["Survives resampling"] if stability else []), "Direction")
    kept = say(
        "An arrow is kept if every test gave p at most {alpha}, where p is the chance of so strong "
        "a link between columns that have none.",
        alpha=fixed(graph.alpha),
    )
    restored = [n for e in graph.evidence if e.restored for n in e.pair if n != graph.decision]
    second_look = say(
        "The first search dropped {columns} as acting on the decision. A closer test found "
        "otherwise, and its p is given.",
        columns=names(restored),
    )
    cut = say("The first {count} are listed.", count=fixed(_MOST_ARCS))
    note = paragraph(kept, second_look if restored else None, cut if reasons[_MOST_ARCS:] else None)
    title = "Arrows at a protected column or the decision"
    return Table(title, header, tuple(rows), note) if rows else None


def _summary(result: Result) -> list[Paragraph]:
    graph = result.get(GRAPH)
    return [Paragraph(_causes_text(graph))] if graph else []


SECTIONS = (Section("graph", "Causal graph", _build, _summary, _METHOD),)
