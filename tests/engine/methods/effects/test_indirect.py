import itertools
import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from benchmarks import path_effects
from fairdesk.engine.methods.effects import EFFECTS
from fairdesk.engine.methods.effects.redlining import Redlining, routes_in
from fairdesk.engine.methods.graph import Graph
from tests.engine.methods.effects.audits import audited, effect

MIDDLE = ("a", "b", "c", "d")
ORDER = ("sex", *MIDDLE, "ok")


class BinaryNetwork:
    """Gives exact counts, and the path-specific effect by summing its whole factorisation."""

    def __init__(self, arcs, rng):
        self.arcs = arcs
        self.parents = {node: [tail for tail, head in arcs if head == node] for node in ORDER}
        self.chances = {n: rng.uniform(0.15, 0.85, [2] * len(self.parents[n])) for n in ORDER}

    def joint(self, state, seen, nodes):
        def chance(node):
            given = (seen(node) if p == "sex" else state[p] for p in self.parents[node])
            p = self.chances[node][tuple(given)]
            return p if state[node] else 1 - p

        return math.prod(map(chance, nodes))

    def states(self):
        return (dict(zip(ORDER, v, strict=True)) for v in itertools.product((0, 1), repeat=6))

    def table(self):
        frame = pd.DataFrame(
            state | {"n": round(1e9 * self.joint(state, lambda _, s=state: s["sex"], ORDER))}
            for state in self.states()
        )
        return frame.assign(
            sex=frame.sex.map({0: "m", 1: "f"}), ok=frame.ok.map({0: "no", 1: "yes"})
        )

    def effect(self, moved):
        def favoured(moved):
            good = (state for state in self.states() if state["ok"] and state["sex"])
            return sum(self.joint(s, lambda node: int(node not in moved), ORDER[1:]) for s in good)

        return favoured(moved) - favoured(())

    def choices(self):
        others = [arc for arc in itertools.combinations(ORDER, 2) if arc not in self.arcs]
        return {
            "required_arcs": self.arcs,
            "forbidden_arcs": others,
            "order": [[node] for node in ORDER],
        }


def split_paths(arcs, counts):
    graph = nx.DiGraph(arcs)
    graph.add_nodes_from(ORDER)
    paths = [tuple(path) for path in nx.all_simple_paths(graph, "sex", "ok") if len(path) > 2]
    return [p for p in paths if counts(p)], [p for p in paths if not counts(p)]


def test_random_networks_agree_with_the_whole_factorisation():
    rng = np.random.default_rng(0)
    seen = {"measured": 0, "witness": 0}
    for trial in range(60):
        arcs = [arc for arc in itertools.combinations(ORDER, 2) if rng.random() < 0.6]
        network = BinaryNetwork(arcs, rng)
        if trial % 2:
            column = str(rng.choice(MIDDLE))
            marks = {"suspect": [column]}
            counted, others = split_paths(arcs, lambda path, column=column: column in path)
        else:
            marked = {arc for arc in arcs if arc != ("sex", "ok") and rng.random() < 0.35}
            marks = {"suspect_arcs": sorted(marked), "justified": MIDDLE}
            counted, others = split_paths(arcs, lambda p, m=marked: m & {*itertools.pairwise(p)})
        found = effect(network.table(), **network.choices(), **marks)
        moved = {path[1] for path in counted}
        witnesses = moved & {path[1] for path in others}
        assert set(map(tuple, found["paths"])) == set(counted)
        assert found["path_count"] == len(counted)
        assert set(found["witnesses"]) == witnesses
        if witnesses:
            assert found["indirect"]["value"] is None
            assert all(f'"{name}"' in found["indirect"]["reason"] for name in witnesses)
        else:
            assert found["indirect"]["value"] == pytest.approx(network.effect(moved), abs=1e-5)
        seen["witness" if witnesses else "measured"] += bool(counted)
    assert min(seen.values()) >= 10


def test_a_kept_child_between_two_moved_ones():
    arcs = [("sex", name) for name in "abc"] + [("a", "b"), ("b", "c"), ("c", "ok"), ("b", "ok")]
    network = BinaryNetwork(arcs, np.random.default_rng(1))
    found = effect(network.table(), **network.choices(), suspect_arcs=[("sex", "a"), ("sex", "c")])
    assert found["indirect"]["value"] == pytest.approx(network.effect({"a", "c"}), abs=1e-5)


TWO_WAYS = [("sex", "a"), ("sex", "b"), ("a", "ok"), ("b", "ok"), ("sex", "ok")]


@pytest.mark.parametrize(
    ("marks", "moved"),
    [
        ({}, "ab"),
        ({"justified": ["b"]}, "a"),
        ({"suspect": ["b"]}, "b"),
        ({"justified": ["a", "b"]}, ""),
        ({"justified_arcs": [("a", "ok")]}, "b"),
        ({"justified_arcs": [("sex", "a")]}, "b"),
        ({"justified": ["a"], "suspect_arcs": [("a", "ok")]}, "a"),
        ({"suspect_arcs": [("sex", "ok")]}, "ab"),
    ],
)
def test_roles_and_marked_arcs_choose_the_paths(marks, moved):
    network = BinaryNetwork(TWO_WAYS, np.random.default_rng(2))
    found = effect(network.table(), **network.choices(), **marks)
    assert found["through"] == list(moved)
    assert found["indirect"]["value"] == pytest.approx(network.effect(set(moved)), abs=1e-5)


def test_the_three_steps_give_a_figure_even_with_a_witness():
    network = BinaryNetwork([*TWO_WAYS, ("a", "b")], np.random.default_rng(3))
    found = effect(network.table(), **network.choices(), suspect=["b"])
    assert found["witnesses"] == ["a"]
    assert found["three_step"]["difference"] is not None


def test_the_three_steps_equal_the_effect_where_effects_add_up():
    found = path_effects.estimates(path_effects.NETWORKS["two mediators"], 20_000, 0)
    assert found["three_step"]["given"] == ["senior", "skilled"]
    assert found["three_step"]["difference"] == pytest.approx(found["indirect"]["value"], abs=0.01)


def test_a_witness_in_some_orientations_leaves_a_range_and_no_value():
    network = BinaryNetwork([*TWO_WAYS, ("a", "b")], np.random.default_rng(4))
    frame = network.table().groupby(["sex", "a", "b", "ok"], as_index=False).n.sum()
    found = audited(frame, suspect=["a"])[EFFECTS].comparisons[0].indirect
    assert found.effect.value is None and "for some directions" in found.effect.reason
    assert found.depends_on == (("a", "b"),)
    assert found.over_orientations == pytest.approx([network.effect({"a"})] * 2, abs=1e-5)


def test_an_arc_that_the_graph_missed_does_not_make_a_certain_zero():
    network = BinaryNetwork([("sex", "a"), ("a", "ok")], np.random.default_rng(5))
    network.chances |= {"a": np.array([0.55, 0.45]), "ok": np.array([0.1, 0.9])}
    frame = network.table().groupby(["sex", "a", "ok"], as_index=False).n.sum()
    frame["n"] //= 2_500_000
    found = effect(frame)
    assert (found["paths"], found["unlinked"]) == ([], ["a"])
    assert found["indirect"]["value"] == pytest.approx(0.08, abs=0.01)
    assert effect(frame, forbidden_arcs=[("sex", "a")])["indirect"]["value"] == 0


def test_a_column_in_the_protected_columns_tier_is_background():
    network = BinaryNetwork([*TWO_WAYS, ("b", "a")], np.random.default_rng(3))
    frame = network.table().groupby(["sex", "a", "b", "ok"], as_index=False).n.sum()
    result = audited(frame, suspect=["a"], order=[["sex", "b"], ["a"]]).to_dict()
    assert result["effects"][0]["paths"] == [["sex", "a", "ok"]]
    assert result["effects"][0]["indirect"]["value"] is not None


def test_exponentially_many_paths_are_counted_and_the_shortest_listed():
    nodes = ("sex", *(f"x{place:02}" for place in range(40)), "ok")
    dag = Graph(nodes, tuple(itertools.combinations(nodes, 2)), decision="ok")
    routes = routes_in(dag, "sex", Redlining(nodes[1:-1]))
    assert routes.path_count == 2**40 - 1
    assert [len(path) for path in routes.paths] == [3] * 40 + [4] * 10


@pytest.mark.parametrize("name", path_effects.NETWORKS)
def test_estimates_on_simulated_networks_are_near_the_truth(name):
    network = path_effects.NETWORKS[name]
    found = path_effects.estimates(network, 40_000, 0)
    for kind, true in path_effects.truth(network, 300_000).items():
        assert found[kind]["value"] == pytest.approx(true, abs=path_effects.TOLERANCE)


def test_intervals_cover_the_truth_and_are_no_wider_than_needed():
    network = path_effects.NETWORKS["two mediators"]
    runs = [path_effects.estimates(network, 2000, seed) for seed in range(100)]
    for kind in ("direct", "indirect"):
        given = [run[kind] for run in runs if run[kind]["value"] is not None]
        low, high = np.array([each["interval"] for each in given]).T
        assert np.sum((low <= 0.1) & (high >= 0.1)) >= 90
        spread = np.std([each["value"] for each in given])
        assert np.mean(high - low) / 3.92 == pytest.approx(spread, rel=0.2)
