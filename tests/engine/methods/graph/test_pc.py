"""PC itself, with tests of independence that are perfect or that are nonsense."""

import zlib

import networkx as nx
import numpy as np
import pytest

from fairdesk.engine.methods.graph.independence import Dependence
from fairdesk.engine.methods.graph.knowledge import Knowledge
from fairdesk.engine.methods.graph.orienting import pc
from fairdesk.engine.methods.graph.skeleton import Limits
from fairdesk.engine.progress import Progress
from tests.engine.methods.graph.networks import equivalent_dags, oracle, random_dag


def run(test, knowledge, **limits):
    return pc(test, knowledge, Limits(**limits), Progress())


def assert_stands_for(graph, dags):
    assert set(graph.arcs) == set.intersection(*dags)
    loose = set.union(*dags) - set(graph.arcs)
    assert set(graph.undirected) == {tuple(sorted(arc)) for arc in loose}
    found = [each.arcs for each in graph.orientations(most=1000)]
    assert sorted(found) == sorted(tuple(sorted(each)) for each in dags)


@pytest.mark.parametrize("seed", range(60))
def test_a_perfect_oracle_gives_the_true_equivalence_class(seed):
    dag = random_dag(seed, 5 + seed % 3)
    assert_stands_for(run(oracle(dag), Knowledge((tuple(dag),))), equivalent_dags(dag))


@pytest.mark.parametrize("seed", range(60))
def test_true_knowledge_narrows_the_class_to_the_graphs_that_fit_it(seed):
    dag = random_dag(seed, density=0.55)
    names, cut = tuple(dag), seed % 3
    required = frozenset(list(dag.edges)[seed % 7 :: 7])
    knowledge = Knowledge((names[:cut], names[cut:]), required=required)
    fitting = [e for e in equivalent_dags(dag) if not any(knowledge.against(*arc) for arc in e)]
    assert_stands_for(run(oracle(dag), knowledge), fitting)


@pytest.mark.parametrize("seed", range(60))
def test_contradictory_tests_never_give_a_cycle_or_override_knowledge(seed):
    def nonsense(x, y, sets):
        draws = (zlib.crc32(repr((seed, x, y, given)).encode()) % 100 for given in sets)
        return [Dependence(draw / 100 if draw > 88 else draw / 10_000, 0) for draw in draws]

    dag, rng = random_dag(seed, 8, 0.1), np.random.default_rng(seed)
    names = tuple(dag)
    forbidden = {tuple(map(str, rng.choice(names, 2, replace=False))) for _ in range(8)}
    knowledge = Knowledge(
        (names[:3], names[3:]),
        frozenset(names[:2]),
        frozenset(dag.edges),
        frozenset(forbidden - set(dag.edges)),
    )
    graph = run(nonsense, knowledge)
    assert knowledge.required <= set(graph.arcs)
    for each in graph.orientations(names[0], 8):
        assert nx.is_directed_acyclic_graph(nx.DiGraph(list(each.arcs)))
        assert len(each.arcs) == len(graph.arcs) + len(graph.undirected)
        assert not any(knowledge.against(*arc) for arc in each.arcs)


def test_a_search_that_would_never_end_keeps_within_its_bound():
    def linked(x, y, sets):
        return [Dependence(0.0, -5.0)] * len(sets)

    knowledge = Knowledge((tuple(f"v{number}" for number in range(40)),))
    graph = run(linked, knowledge, tests=20_000)
    assert graph.bounded
    assert len(graph.undirected) == 780
    assert graph.tests <= 20_000 + 780
    assert run(linked, knowledge, depth=0).tests == 780
