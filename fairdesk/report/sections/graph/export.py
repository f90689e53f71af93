"""The graph as a file: a picture, or its nodes and arcs for another program."""

from dataclasses import replace
from pathlib import Path

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.graph import Graph
from fairdesk.engine.plan import Plan
from fairdesk.report.charts import chart_png, chart_svg
from fairdesk.report.charts.captions import captioned
from fairdesk.report.charts.parts import LEADING, MUTED, SIZE, text_lines
from fairdesk.report.drawing import Drawing
from fairdesk.report.lettering import printable, wrap
from fairdesk.report.sections.graph.layout import lay_out
from fairdesk.report.sections.graph.picture import Highlight, graph_figure, key_text
from fairdesk.saving import check_writable, save_bytes

FORMATS = (
    ("SVG drawing", ".svg"),
    ("PNG picture", ".png"),
    ("Graphviz", ".dot"),
    ("GraphML", ".graphml"),
)
_NARROWEST_KEY = 240


def check_graph_path(path: Path) -> None:
    suffixes = [suffix for _, suffix in FORMATS]
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {path}: a graph's name must end in {', '.join(suffixes)}.")
    check_writable(path)


def export_graph(graph: Graph, plan: Plan, path: Path, highlight: Highlight | None = None) -> None:
    check_graph_path(path)
    suffix = path.suffix.lower()
    if suffix in (".dot", ".graphml"):
        save_bytes(path, dot(graph).encode() if suffix == ".dot" else graphml(graph))
        return
    highlight = highlight or Highlight()
    figure = graph_figure(lay_out(graph), plan, f"What leads to {graph.decision}", highlight)
    figure = replace(figure, drawing=_with_key(figure.drawing, key_text(graph, plan, highlight)))
    figure = captioned(figure, plan.reporting, "")
    save_bytes(path, chart_svg(figure).encode() if suffix == ".svg" else chart_png(figure))


def dot(graph: Graph) -> str:
    def quoted(name: str) -> str:
        return '"' + printable(name).replace("\\", "\\\\").replace('"', '\\"') + '"'

    looks = {"protected": " [style=rounded]", "decision": " [style=bold]", "other": ""}
    lines = ["node [shape=box]", *(quoted(n) + looks[_role(graph, n)] for n in graph.nodes)]
    lines += [f"{quoted(a)} -> {quoted(b)}" for a, b in graph.arcs]
    lines += [f"{quoted(a)} -> {quoted(b)} [dir=none, style=dashed]" for a, b in graph.undirected]
    return "digraph causal {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def graphml(graph: Graph) -> bytes:
    """Most readers refuse a mixed graph, so an undirected arc is an edge with an attribute."""
    # Importing networkx takes longer than learning most graphs.
    import networkx as nx

    network = nx.DiGraph()
    for node in graph.nodes:
        network.add_node(printable(node), label=printable(node), role=_role(graph, node))
    for arc in (*graph.arcs, *graph.undirected):
        network.add_edge(*map(printable, arc), undirected=arc in graph.undirected)
    return "\n".join(nx.generate_graphml(network)).encode() + b"\n"


def _role(graph: Graph, node: str) -> str:
    if node == graph.decision:
        return "decision"
    return "protected" if node in graph.protected else "other"


def _with_key(drawing: Drawing, key: str) -> Drawing:
    width = max(drawing.width, _NARROWEST_KEY)
    lines = wrap(key, width, SIZE)
    shapes = (*drawing.shapes, *text_lines(lines, 0, drawing.height, colour=MUTED))
    return Drawing(width, drawing.height + len(lines) * LEADING, shapes)
