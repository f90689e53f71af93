"""Lays a graph out in layers, causes above effects, with no arc behind a node.

An arc has a slot of its own in each layer that it passes, and bends only between layers.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from fast_sugiyama import from_edges
from scipy.optimize import isotonic_regression

from fairdesk.engine.methods.graph import Graph
from fairdesk.engine.methods.graph.pattern import reach
from fairdesk.engine.plan import Arc
from fairdesk.report.drawing import Point
from fairdesk.report.lettering import text_width, wrap

# Beyond this many arcs nothing can be followed, and the layout takes seconds.
MOST_ARCS = 200
NAME_SIZE = 9.5
ROLE_SIZE = 7.0
LEADING = 1.25
_USUAL_NAME, _WIDEST_NAME = 112, 170
_USUAL_LINES = 3
_PADDING = (7, 4)
_MARGIN = 8
# Room to each side of a node, and of an arc that passes a layer.
_NODE_CLEARANCE, _ARC_CLEARANCE = 7, 3.5
_PORT_PITCH = 7
_LEAST_GAP, _MOST_GAP = 24, 64
_STRAIGHT_END = 6
_SWEEPS = 24
_BEND = np.linspace(0, 1, 15)


@dataclass(frozen=True)
class Node:
    lines: tuple[str, ...]
    # "protected", "decision" or nothing.
    role: str
    x: float
    y: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x <= self.x + self.width and self.y <= y <= self.y + self.height


@dataclass(frozen=True, eq=False)
class Layout:
    graph: Graph
    nodes: dict[str, Node]
    # Each arc as the graph lists it, from its upper end to its lower.
    routes: dict[Arc, tuple[Point, ...]]
    width: float
    height: float


@dataclass(eq=False)
class _Slot:
    """A node's place in a layer, or a passing arc's."""

    width: float = 0
    height: float = 0
    x: float = 0
    layer: int = 0

    @property
    def reach(self) -> float:
        return self.width / 2 + (_NODE_CLEARANCE if self.width else _ARC_CLEARANCE)


def is_too_dense(graph: Graph) -> bool:
    return len(graph.arcs) + len(graph.undirected) > MOST_ARCS


def lay_out(graph: Graph) -> Layout:
    """Of a graph that is too dense, only the arcs at a protected column or the decision."""
    roles = dict.fromkeys(graph.protected, "protected") | {graph.decision: "decision"}
    if is_too_dense(graph):
        graph = replace(
            graph,
            arcs=tuple(arc for arc in graph.arcs if roles.keys() & arc),
            undirected=tuple(arc for arc in graph.undirected if roles.keys() & arc),
        )
    directed = graph.orientations(most=1)[0]
    names = {node: _name_lines(node) for node in graph.nodes}
    slots = {}
    for node, lines in names.items():
        ports = max(len(directed.parents(node)), len(directed.children(node)))
        slots[node] = _slot_for(lines, roles.get(node, ""), ports)
    chains = _chains(directed, slots)
    joined = dict.fromkeys(slot for chain in chains.values() for slot in chain)
    levels = sorted({slot.layer for slot in joined})
    layers = [sorted((s for s in joined if s.layer == at), key=lambda s: s.x) for at in levels]
    _straighten(layers, list(chains.values()))
    layers += _rows_of([slot for slot in slots.values() if slot not in joined], list(joined))
    bands = _bands(layers, list(chains.values()))
    nodes = {}
    for node, slot in slots.items():
        corner = (slot.x - slot.width / 2, (sum(bands[slot]) - slot.height) / 2)
        nodes[node] = Node(names[node], roles.get(node, ""), *corner, slot.width, slot.height)
    routes = _routes(chains, bands)
    return Layout(
        graph,
        nodes,
        {arc: routes.get(arc) or routes[arc[::-1]] for arc in (*graph.arcs, *graph.undirected)},
        width=max(slot.x + slot.reach for slot in bands) + _MARGIN,
        height=max(bottom for _, bottom in bands.values()) + _MARGIN,
    )


def _name_lines(name: str) -> tuple[str, ...]:
    """A name is never cut. One that would make a tall box gets a wider one."""
    text = " ".join(name.split())
    width = max(
        _USUAL_NAME, min(text_width(text, NAME_SIZE, bold=True) / _USUAL_LINES, _WIDEST_NAME)
    )
    return tuple(wrap(text, width, NAME_SIZE, bold=True))


def _slot_for(lines: tuple[str, ...], role: str, ports: int) -> _Slot:
    widths = [text_width(line, NAME_SIZE, bold=True) for line in lines]
    width = max(*widths, text_width(role, ROLE_SIZE), ports * _PORT_PITCH)
    height = (len(lines) * NAME_SIZE + bool(role) * ROLE_SIZE) * LEADING
    return _Slot(width + 2 * _PADDING[0], height + 2 * _PADDING[1])


def _chains(graph: Graph, slots: dict[str, _Slot]) -> dict[Arc, list[_Slot]]:
    """Each arc's slots from top to bottom, with their layers and their order within them."""
    if not graph.arcs:
        return {}
    pattern = graph.pattern()
    after = reach(pattern.children, [graph.decision])
    # Unseen arcs from every dead end keep the decision at the bottom and the graph in one piece.
    ends = [n for n in graph.nodes if pattern.parents[n] and not pattern.children[n]]
    arcs = [*graph.arcs, *((node, graph.decision) for node in ends if node not in after)]
    # The library's own numbering of text follows its hashes, which differ from run to run.
    names = sorted({node for arc in arcs for node in arc})
    number = {name: place for place, name in enumerate(names)}
    [(positions, _, _, steps)] = from_edges([(number[a], number[b]) for a, b in arcs])
    placed: dict[int | str, _Slot] = {}
    for key, (x, y) in positions:
        slot = placed[key] = slots[names[int(key)]] if int(key) < len(names) else _Slot()
        slot.x, slot.layer = x, -round(y)
    onward = dict(steps or ())
    chains = {}
    for start, step in steps or ():
        if int(start) < len(names):
            keys = [start, step]
            while int(keys[-1]) >= len(names):
                keys.append(onward[keys[-1]])
            chains[names[int(start)], names[int(keys[-1])]] = [placed[key] for key in keys]
    return {arc: chains[arc] for arc in graph.arcs}


def _straighten(layers: list[list[_Slot]], chains: list[list[_Slot]]) -> None:
    """Pull each slot towards its neighbours as far as its layer's order and widths allow."""
    pulls: dict[_Slot, list[tuple[_Slot, float]]] = defaultdict(list)
    for a, b in (step for chain in chains for step in pairwise(chain)):
        strength = 1.0 if a.width or b.width else 4.0
        pulls[a].append((b, strength))
        pulls[b].append((a, strength))
    packed = [np.cumsum([0, *(a.reach + b.reach for a, b in pairwise(row))]) for row in layers]
    for row, offsets in zip(layers, packed, strict=True):
        for slot, x in zip(row, offsets - offsets[-1] / 2, strict=True):
            slot.x = float(x)
    for sweep in range(_SWEEPS):
        for row, offsets in list(zip(layers, packed, strict=True))[:: -1 if sweep % 2 else 1]:
            weights = np.array([sum(pull for _, pull in pulls[slot]) for slot in row])
            wanted = np.array([sum(o.x * pull for o, pull in pulls[slot]) for slot in row])
            fitted = isotonic_regression(wanted / weights - offsets, weights=weights).x + offsets
            for slot, x in zip(row, fitted.tolist(), strict=True):
                slot.x = x
    left = min((row[0].x - row[0].reach for row in layers), default=0)
    for slot in pulls:
        slot.x += _MARGIN - left


def _rows_of(alone: list[_Slot], joined: list[_Slot]) -> list[list[_Slot]]:
    """Columns with no arcs go in rows under the rest."""
    square = sum(2 * slot.reach for slot in alone) ** 0.5 * 8
    width = max([300, square, *(slot.x + slot.reach for slot in joined)])
    rows: list[list[_Slot]] = []
    x = width
    for slot in alone:
        if x + 2 * slot.reach > width:
            rows.append([])
            x = _MARGIN
        slot.x, x = x + slot.reach, x + 2 * slot.reach
        rows[-1].append(slot)
    return rows


def _bands(layers: list[list[_Slot]], chains: list[list[_Slot]]) -> dict[_Slot, Point]:
    """The top and bottom of each slot's layer. Arcs that swerve far get more room to do it."""
    swerve: dict[_Slot, float] = defaultdict(float)
    for a, b in (step for chain in chains for step in pairwise(chain)):
        swerve[a] = max(swerve[a], abs(a.x - b.x))
    bands: dict[_Slot, Point] = {}
    top = float(_MARGIN)
    for row in layers:
        bottom = top + max(slot.height for slot in row)
        bands |= dict.fromkeys(row, (top, bottom))
        widest = max(swerve[slot] for slot in row)
        top = bottom + min(max(12 + widest / 7, _LEAST_GAP), _MOST_GAP)
    return bands


def _routes(
    chains: dict[Arc, list[_Slot]], bands: dict[_Slot, Point]
) -> dict[Arc, tuple[Point, ...]]:
    exits = _ports({arc: (chain[0], chain[1]) for arc, chain in chains.items()})
    entries = _ports({arc: (chain[-1], chain[-2]) for arc, chain in chains.items()})
    routes = {}
    for arc, chain in chains.items():
        xs = [exits[arc], *(slot.x for slot in chain[1:-1]), entries[arc]]
        points = [(xs[0], (sum(bands[chain[0]]) + chain[0].height) / 2)]
        for (above, below), (start, end) in zip(pairwise(chain), pairwise(xs), strict=True):
            bottom = bands[below][0] - (_STRAIGHT_END if below.width else 0)
            points += _bend((start, bands[above][1]), (end, bottom))
        routes[arc] = (*points, (xs[-1], (sum(bands[chain[-1]]) - chain[-1].height) / 2))
    return routes


def _ports(ends: dict[Arc, tuple[_Slot, _Slot]]) -> dict[Arc, float]:
    """Spread the arcs along a node's edge, in the order of the slots that they go on to."""
    sharing: dict[_Slot, list[Arc]] = defaultdict(list)
    for arc in sorted(ends, key=lambda arc: ends[arc][1].x):
        sharing[ends[arc][0]].append(arc)
    return {
        arc: slot.x + (slot.width - 2 * _PADDING[0]) * ((place + 0.5) / len(arcs) - 0.5)
        for slot, arcs in sharing.items()
        for place, arc in enumerate(arcs)
    }


def _bend(start: Point, end: Point) -> list[Point]:
    """A Bézier curve that leaves and arrives upright."""
    if abs(start[0] - end[0]) < 1:
        return [start, end]
    across = _BEND**2 * (3 - 2 * _BEND)
    down = 1.5 * _BEND * (1 - _BEND) + _BEND**3
    xs, ys = start[0] + (end[0] - start[0]) * across, start[1] + (end[1] - start[1]) * down
    return list(zip(xs.tolist(), ys.tolist(), strict=True))
