from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

from fairdesk import InputError
from fairdesk.cli import main
from fairdesk.engine.methods.graph import GRAPH, Graph
from fairdesk.engine.plan import Plan
from fairdesk.report.blocks import Bullets, Figure, Table
from fairdesk.report.sections.graph import SECTIONS, sentences
from fairdesk.report.sections.graph.export import export_graph
from fairdesk.report.sections.graph.layout import lay_out
from fairdesk.report.sections.graph.picture import Highlight, key_text
from tests.engine.methods.graph.networks import HIRING_ARCS, audited, hiring, random_dag

AWKWARD = 'pay "<b>&\\'


@pytest.mark.parametrize(
    ("seed", "nodes", "density"),
    [(0, 5, 0), (1, 9, 0.15), (2, 12, 0.7), (3, 40, 0.05), (4, 40, 0.12)],
)
def test_no_arc_runs_behind_a_node_and_no_nodes_overlap(seed, nodes, density):
    dag = random_dag(seed, nodes, density)
    dag = nx.relabel_nodes(dag, {name: name + " long" * (len(dag[name]) * 3) for name in dag})
    arcs, names = sorted(dag.edges), list(dag)
    loose = tuple(tuple(sorted(arc)) for arc in arcs[:2])
    graph = Graph(tuple(sorted(dag)), tuple(arcs[2:]), loose, names[-1], (names[0],))
    layout = lay_out(graph)
    assert layout.routes == lay_out(graph).routes
    for a, b in combinations(layout.nodes.values(), 2):
        assert (
            max(
                a.x - b.x - b.width, b.x - a.x - a.width, a.y - b.y - b.height, b.y - a.y - a.height
            )
            > 0
        )
    for node in layout.nodes.values():
        assert 0 <= node.x <= layout.width - node.width
        assert 0 <= node.y <= layout.height - node.height
    for arc, route in layout.routes.items():
        corners = np.array(route)
        x, y = np.linspace(corners[:-1], corners[1:], 12).reshape(-1, 2).T
        for name, n in layout.nodes.items():
            inside = (x > n.x) & (x < n.x + n.width) & (y > n.y) & (y < n.y + n.height)
            assert name in arc or not inside.any()
        if arc in graph.arcs:
            assert layout.nodes[arc[1]].holds(route[-1][0], route[-1][1] + 1)


def test_a_long_name_is_drawn_in_full():
    long = "Level of requirements of the post, as the employer rates it (relevant for module 1)"
    layout = lay_out(Graph((long, "pay"), ((long, "pay"),), (), "pay"))
    assert " ".join(layout.nodes[long].lines) == long


def test_a_graph_too_dense_to_read_is_thinned_and_says_so():
    dag = random_dag(0, 30, 1)
    names = list(dag)
    graph = Graph(tuple(sorted(dag)), tuple(sorted(dag.edges)), (), names[-1], (names[0],))
    assert len(lay_out(graph).routes) == 2 * 28 + 1
    assert "too many arrows to draw" in key_text(graph, Plan(), Highlight())


def test_every_format_keeps_awkward_names_and_undirected_arcs(tmp_path):
    graph = Graph(("a", "b", AWKWARD), (("a", AWKWARD),), (("a", "b"),), AWKWARD, ("a",))
    for suffix in ("svg", "png", "dot", "graphml"):
        export_graph(graph, Plan(), tmp_path / f"g.{suffix}")
    assert AWKWARD in ElementTree.parse(tmp_path / "g.svg").getroot().itertext()
    assert (tmp_path / "g.png").read_bytes().startswith(b"\x89PNG")
    assert '"a" -> "pay \\"<b>&\\\\";' in (tmp_path / "g.dot").read_text("utf-8")
    assert '"a" -> "b" [dir=none' in (tmp_path / "g.dot").read_text("utf-8")
    read = nx.read_graphml(tmp_path / "g.graphml")
    assert nx.get_edge_attributes(read, "undirected") == {("a", AWKWARD): False, ("a", "b"): True}
    with pytest.raises(InputError, match="must end in"):
        export_graph(graph, Plan(), tmp_path / "g.txt")


def test_the_command_line_writes_the_graph(tmp_path):
    hiring().to_csv(tmp_path / "hiring.csv", index=False)
    choices = ["--decision", "hired", "--favourable", "yes", "--protected", "sex"]
    path = tmp_path / "g.graphml"
    outputs = ["--only", "graph", "--graph", str(path)]
    assert main(["audit", str(tmp_path / "hiring.csv"), *choices, *outputs]) == 0
    assert set(nx.read_graphml(path).edges) == HIRING_ARCS


def test_the_section_shows_the_graph_its_block_sets_and_the_analysts_edits():
    blocks = SECTIONS[0].build(audited(hiring(), required_arcs=[("hobby", "hired")]))
    sets = next(block for block in blocks if isinstance(block, Table))
    assert sets.rows[0].cells == ("The decision's other causes (Q)", "grade, hobby")
    assert ("No column to spare", "age, field") in [row.cells for row in sets.rows]
    assert sum(isinstance(block, Figure) for block in blocks) == 1
    assert Bullets(("Required: hobby → hired",)) in blocks


def test_a_pair_says_why_it_is_joined_or_not():
    result = audited(
        hiring(), required_arcs=[("hobby", "hired")], forbidden_arcs=[("sex", "hired")]
    )

    def why(*arc):
        return sentences.link_text(result[GRAPH], result.plan, arc)

    assert "stayed linked through" in why("field", "grade")
    assert "no link between sex and grade among people alike in field" in why("sex", "grade")
    assert "only because you required it" in why("hobby", "hired")
    assert "you ruled it out" in why("sex", "hired")
