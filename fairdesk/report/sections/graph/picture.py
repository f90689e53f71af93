"""Draws a laid-out graph, for the report and the window alike. Colour is never the only sign."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from fairdesk.engine.methods.graph import Graph, blocked_paths, check_block_set
from fairdesk.engine.methods.graph import Path as GraphPath
from fairdesk.engine.plan import Arc, Plan
from fairdesk.report.blocks import Figure
from fairdesk.report.drawing import Box, Drawing, Path, Point, Shape, Text
from fairdesk.report.messages import Message, fixed, name, names, say, sentences
from fairdesk.report.sections.graph.layout import (
    LEADING,
    NAME_SIZE,
    ROLE_SIZE,
    Layout,
    Node,
    is_too_dense,
)

_BADGE = 4.6
_DOT = 2.6


@dataclass(frozen=True)
class Inks:
    page: str = "#ffffff"
    text: str = "#1c2430"
    arc: str = "#566173"
    faint: str = "#a5aebb"
    node: str = "#f2f4f7"
    role: str = "#0b63a5"
    role_wash: str = "#e4f0fa"
    # Not orange: that means "worse off", and a lit path may work either way.
    lit: str = "#8b2f97"
    lit_wash: str = "#f6e8f8"


@dataclass(frozen=True)
class Highlight:
    # The columns held fixed, and those of a second set.
    columns: tuple[str, ...] = ()
    compared: tuple[str, ...] = ()
    paths: tuple[GraphPath, ...] = ()
    # What the lit paths are, as a sentence for the key.
    caption: str = ""
    # The arc from the protected column to the decision, where it is the one left open.
    direct: Arc | None = None


def block_set_highlight(graph: Graph, cause: str, columns: tuple[str, ...]) -> Highlight:
    """The set with the paths that it blocks or, if it is no block set, one that it leaves open."""
    if still_open := check_block_set(graph, cause, columns).open_path:
        return Highlight(columns, paths=(still_open,), caption="Purple: a path that stays open.")
    paths = blocked_paths(graph, cause, columns)
    return Highlight(
        columns, (), paths, "Purple: the paths that this closes.", (cause, graph.decision)
    )


def outline(graph: Graph, cause: str, highlight: Highlight) -> Graph:
    """The highlighted columns, each with the shortest lit path through it, and the direct arc."""
    columns = {*highlight.columns, *highlight.compared}
    shortest = (next((p for p in highlight.paths if each in p), ()) for each in columns)
    paths = {
        *shortest,
        *highlight.paths[:1],
        *((each, graph.decision) for each in (cause, *columns)),
    }
    steps = {frozenset(step) for path in paths for step in pairwise(path)}
    among = graph.among({column for path in paths for column in path})
    shown = among.keeping(lambda arc: frozenset(arc) in steps)
    # A path may pass through the hidden parent of two columns that have no link of their own.
    pairs = sorted((min(step), max(step)) for step in steps if step <= graph.sharing)
    hidden = tuple(pair for pair in pairs if not graph.arc_between(*pair))
    return replace(
        shown, undirected=(*shown.undirected, *hidden), background=(*shown.background, *hidden)
    )


def draw_graph(
    layout: Layout, plan: Plan, highlight: Highlight, inks: Inks, selected: tuple[Arc, ...] = ()
) -> Drawing:
    lit = {frozenset(step) for path in highlight.paths for step in pairwise(path)}
    badges = _badges(plan)
    shapes: list[Shape] = []
    # Whatever stands out is drawn last, on top.
    arcs = sorted(layout.routes, key=lambda arc: (arc in selected, frozenset(arc) in lit))
    for arc in arcs:
        ink, thickness = inks.faint if lit else inks.arc, 0.9
        if frozenset(arc) in lit:
            ink, thickness = inks.lit, 1.45
        if arc == highlight.direct:
            ink, thickness = inks.role, 2.1
        if arc in selected:
            ink, thickness = inks.text, 3.0
        if arc in layout.graph.background:
            shapes += _shared_link(layout.routes[arc], ink, thickness)
        else:
            shapes += _arc(layout.routes[arc], arc not in layout.graph.undirected, ink, thickness)
    for arc in arcs:
        route, signs = layout.routes[arc], badges.get(arc, "")
        x, y = route[len(route) // 2]
        for place, sign in enumerate(signs):
            shapes += _badge(sign, (x + (2 * place + 1 - len(signs)) * _BADGE, y), inks)
    for column, node in layout.nodes.items():
        shapes += _node(node, column in highlight.columns, column in highlight.compared, inks)
    return Drawing(layout.width, layout.height, tuple(shapes))


def key_text(graph: Graph, plan: Plan, highlight: Highlight) -> Message:
    """Explains the signs that this picture uses, and no others."""
    badges = _badges(plan)
    signs = "".join(badges.get(arc, "") for arc in (*graph.arcs, *graph.undirected))
    joined = {node for arc in (*graph.arcs, *graph.undirected) for node in arc}
    # A part of a graph keeps the reasons for all of its arcs.
    joined |= {node for reason in graph.reasons for node in reason.arc}
    alone = [column for column in graph.protected if column in {*graph.nodes} - joined]
    entries = {
        "There are too many arrows to draw, so only those at a protected column or the decision "
        "are shown.": is_too_dense(graph),
        "An arrow runs from cause to effect.": True,
        say(
            "No arrow was found at {columns}, which is not proof of equal treatment: with few "
            "people, real arrows go missing.",
            columns=names(alone, "or"),
        ): alone,
        "Line with a dot at each end: a shared background, not a cause.": graph.background,
        "Dashed line: linked, but the direction is unknown.": {*graph.undirected}
        - {*graph.background},
        "Thick frame: people are compared only with those alike in this.": highlight.columns,
        "Dashed frame: in the second set.": highlight.compared,
        highlight.caption: highlight.paths,
        "Thick blue arrow: the direct path, which stays open.": highlight.direct in graph.arcs,
        "R: required by the analyst.": "R" in signs,
        "J: justified.": "J" in signs,
        "N: not justified.": "N" in signs,
    }
    return sentences(*(text for text, used in entries.items() if used))


def graph_figure(layout: Layout, plan: Plan, title: str, highlight: Highlight) -> Figure:
    graph = layout.graph
    into = ", ".join(graph.parents(graph.decision)) or "no column"
    description = say(
        "A graph of {count} columns, with arrows into {decision} from {columns}.",
        count=fixed(len(graph.nodes)),
        decision=name(graph.decision),
        columns=name(into),
    )
    return Figure(title, description, draw_graph(layout, plan, highlight, Inks()))


def _badges(plan: Plan) -> dict[Arc, str]:
    badges: dict[Arc, str] = {}
    marked = {"R": plan.required_arcs, "J": plan.justified_arcs, "N": plan.suspect_arcs}
    for sign, arcs in marked.items():
        for arc in arcs:
            badges[arc] = badges.get(arc, "") + sign
    return badges


def _arc(route: tuple[Point, ...], directed: bool, ink: str, thickness: float) -> list[Shape]:
    if not directed:
        return [Path(route, ink, thickness, dashed=True)]
    (x, y), half = route[-1], 2 + thickness / 2
    head = ((x, y), (x - half, y - 6), (x + half, y - 6))
    return [Path((*route[:-1], (x, y - 5)), ink, thickness), Path(head, fill=ink)]


def _shared_link(route: tuple[Point, ...], ink: str, thickness: float) -> list[Shape]:
    ends = ((route[0][0], route[0][1]), (route[-1][0], route[-1][1] - 2 * _DOT))
    dots = (Box(x - _DOT, y, 2 * _DOT, 2 * _DOT, ink, radius=_DOT) for x, y in ends)
    return [Path(route, ink, thickness, dashed=True), *dots]


def _badge(sign: str, centre: Point, inks: Inks) -> list[Shape]:
    x, y = centre
    ring = Box(x - _BADGE, y - _BADGE, 2 * _BADGE, 2 * _BADGE, inks.page, inks.text, 0.7, _BADGE)
    return [ring, Text(x, y, sign, 6.5, "middle", inks.text, bold=True)]


def _node(node: Node, held: bool, compared: bool, inks: Inks) -> Iterator[Shape]:
    frame = (node.x, node.y, node.width, node.height)
    ink = inks.text
    if compared:
        outer = (node.x - 3.5, node.y - 3.5, node.width + 7, node.height + 7)
        yield Box(*outer, None, inks.text, 1.2, 5, dashed=True)
    if held:
        yield Box(*frame, inks.lit_wash, inks.lit, 2.4, 3)
    elif node.role == "decision":
        ink = inks.page
        yield Box(*frame, inks.role, inks.role, 1, 3)
    elif node.role:
        yield Box(*frame, inks.role_wash, inks.role, 1.2, 9)
    else:
        yield Box(*frame, inks.node, inks.arc, 0.7, 3)
    lines = [(line, NAME_SIZE) for line in node.lines] + [(node.role, ROLE_SIZE)] * bool(node.role)
    top = node.y + (node.height - LEADING * sum(size for _, size in lines)) / 2
    for line, size in lines:
        bold = size == NAME_SIZE and bool(held or node.role)
        yield Text(
            node.x + node.width / 2, top + LEADING * size / 2, line, size, "middle", ink, bold
        )
        top += LEADING * size
