from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest

from fairdesk.engine.methods.graph import (
    Graph,
    block_sets,
    blocked_paths,
    check_block_set,
    directed_paths,
)
from tests.engine.methods.graph.networks import random_dag


def graph_of(text, undirected=(), background=()):
    arcs = tuple(sorted(map(tuple, text.split())))
    nodes = tuple(sorted({node for arc in (*arcs, *undirected) for node in arc}))
    return Graph(nodes, arcs, undirected, "E", ("C",), background)


@pytest.mark.parametrize("seed", range(80))
def test_block_sets_agree_with_brute_force_over_d_separation(seed):
    dag = random_dag(seed, 8, 0.25 + seed % 3 / 10)
    places = sorted(np.random.default_rng(seed).choice(8, 2, replace=False))
    cause, decision = (list(dag)[place] for place in (places if seed % 2 else (seed % 3, 7)))
    graph = Graph(tuple(sorted(dag)), tuple(sorted(dag.edges)), decision=decision)
    dag.remove_edges_from([(cause, decision)])
    others = sorted(set(dag) - {cause, decision})
    expected = set()
    for given in (each for size in range(7) for each in combinations(others, size)):
        separates = nx.is_d_separator(dag, cause, decision, set(given))
        verdict = check_block_set(graph, cause, given)
        assert (verdict.open_path is None) == separates
        if path := verdict.open_path:
            assert (path[0], path[-1], len(set(path))) == (cause, decision, len(path))
            assert all(dag.has_edge(a, b) or dag.has_edge(b, a) for a, b in pairwise(path))
        if separates and nx.descendants(dag, decision).isdisjoint(given):
            expected.add(given)
        assert verdict.is_block_set == (given in expected)
    found = block_sets(graph, cause, most=100)
    assert found.complete
    assert sorted(found.sets) == sorted(expected)
    assert found.sets[0] == found.q == tuple(sorted(dag.predecessors(decision)))
    minimal = {each for each in expected if not any(set(o) < set(each) for o in expected)}
    assert set(found.minimal) == minimal
    assert set(found.sets[: len(minimal | {found.q})]) == minimal | {found.q}


def test_exponentially_many_sets_stop_at_the_cap():
    chains = [(f"a{number:02}", f"b{number:02}") for number in range(30)]
    arcs = [arc for a, b in chains for arc in (("C", a), (a, b), (b, "E"))]
    graph = Graph(tuple(sorted({n for arc in arcs for n in arc})), tuple(sorted(arcs)), (), "E")
    found = block_sets(graph, "C", most=5)
    assert (len(found.sets), found.complete, found.minimal) == (5, False, found.sets)


def test_holding_a_collider_fixed_opens_a_path_that_another_column_must_block():
    graph = graph_of("CE CM UM UE ME")
    assert check_block_set(graph, "C", ["M"]).open_path == tuple("CMUE")
    assert blocked_paths(graph, "C", ["M", "U"]) == (tuple("CME"), tuple("CMUE"))


def test_directed_paths_pass_the_columns_asked_for():
    graph = graph_of("CE CA AB BE CB CD DE UC UB")
    assert directed_paths(graph, "C", ["B"]) == (tuple("CBE"), tuple("CABE"))
    assert graph.between("C").nodes == tuple("ABCDE")


def test_a_shared_background_must_be_blocked_but_is_no_mediator():
    graph = graph_of("CE SE", (("C", "S"),), (("C", "S"),))
    assert block_sets(graph, "C").sets == (("S",),)
    assert directed_paths(graph, "C", ["S"]) == ()
    assert graph.between("C").nodes == ("C", "E")


def test_an_effect_of_the_decision_has_no_block_set():
    assert block_sets(graph_of("EA AC"), "C").sets == ()
