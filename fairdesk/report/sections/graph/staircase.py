"""Lays out a decision's many direct causes as steps, where a single row would be too wide."""

import numpy as np

from fairdesk.engine.methods.graph import Graph
from fairdesk.report.charts.parts import WIDTH
from fairdesk.report.drawing import Point
from fairdesk.report.sections.graph.layout import Layout, Node, lay_out

_MARGIN = 12
_GAP = 5
_BEND_HEIGHT = 40
_STRAIGHT_END = 8
_BEND = np.linspace(0, 1, 15)


def lay_out_outline(graph: Graph, cause: str) -> Layout:
    """For a graph whose every arc touches `cause` or the decision."""
    row = lay_out(graph)
    upward = any(head == cause or tail == graph.decision for tail, head in graph.arcs)
    between = [name for name in graph.nodes if name not in (cause, graph.decision)]
    if row.width <= WIDTH or upward or len(between) < 2:
        return row
    width = max(row.nodes[name].width for name in between)
    # Each step juts out at both ends, so that arcs reach it from above and leave it below.
    tread = min((WIDTH - 3 * _MARGIN - width) / (len(between) - 1), width)
    top = _MARGIN + row.nodes[cause].height + _BEND_HEIGHT
    nodes, y = {}, top + _STRAIGHT_END
    for place, name in enumerate(between):
        own = row.nodes[name]
        nodes[name] = Node(own.lines, own.role, _MARGIN + place * tread, y, width, own.height)
        y += own.height + _GAP
    for name, at in ((cause, _MARGIN), (graph.decision, y + _BEND_HEIGHT + _STRAIGHT_END)):
        own = row.nodes[name]
        nodes[name] = Node(own.lines, own.role, (WIDTH - own.width) / 2, at, own.width, own.height)
    first, last = nodes[cause], nodes[graph.decision]

    def port(node: Node, place: int) -> float:
        return node.x + node.width * (place + 1) / (len(between) + 2)

    def leaving(place: int, x: float) -> tuple[Point, ...]:
        return _bend((port(first, place), top - _BEND_HEIGHT), (x, top))

    def arriving(place: int, x: float) -> tuple[Point, ...]:
        end = port(last, place)
        return (*_bend((x, y), (end, y + _BEND_HEIGHT)), (end, last.y))

    past = (len(between), WIDTH - _MARGIN)
    routes = {frozenset((cause, graph.decision)): (*leaving(*past), *arriving(*past))}
    for place, name in enumerate(between):
        node = nodes[name]
        right, left = node.x + width - tread / 2, node.x + tread / 2
        routes[frozenset((cause, name))] = (*leaving(place, right), (right, node.y))
        below = (left, node.y + node.height)
        routes[frozenset((name, graph.decision))] = (below, *arriving(place, left))
    drawn = {arc: routes[frozenset(arc)] for arc in (*graph.arcs, *graph.undirected)}
    return Layout(graph, nodes, drawn, WIDTH, last.y + last.height + _MARGIN)


def _bend(start: Point, end: Point) -> tuple[Point, ...]:
    across = start[0] + (end[0] - start[0]) * _BEND**2 * (3 - 2 * _BEND)
    down = start[1] + (end[1] - start[1]) * _BEND
    return tuple(zip(across.tolist(), down.tolist(), strict=True))
