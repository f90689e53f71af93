from dataclasses import replace
from itertools import pairwise

import numpy as np

import fairdesk
from fairdesk.engine.methods.graph import GRAPH
from fairdesk.report.charts.parts import WIDTH
from fairdesk.report.sections.graph.staircase import lay_out_outline
from tests.tables import HIRING, applicants


def test_many_direct_causes_fit_the_page_with_no_arc_behind_a_node():
    causes = [f"a long name {number}" for number in range(11)]
    arcs = (*(("sex", name) for name in (*causes, "hired")), *((name, "hired") for name in causes))
    learned = fairdesk.audit(applicants(200), **HIRING, only=["graph"])[GRAPH]
    graph = replace(learned.among({"sex", "hired"}), nodes=("sex", *causes, "hired"), arcs=arcs)
    layout = lay_out_outline(graph, "sex")
    assert layout.width <= WIDTH and set(layout.routes) == set(arcs)
    for arc, route in layout.routes.items():
        points = np.vstack([np.linspace(a, b, 30) for a, b in pairwise(route)])
        others = [node for name, node in layout.nodes.items() if name not in arc]
        assert not any(node.holds(*point) for node in others for point in points)
