"""Graphs and tables whose truth is known."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd

import fairdesk
from fairdesk.engine.methods.graph import GRAPH
from fairdesk.engine.methods.graph.independence import Dependence

CHOICES = {"decision": "hired", "favourable": ["yes"], "protected": ["sex"]}
# So that the data alone must direct the arc at age.
FREE_AGE = {"age": False}


def random_dag(seed, nodes=6, density=0.4):
    """With its nodes in causal order, which has nothing to do with their names."""
    rng = np.random.default_rng(seed)
    names = [f"v{number}" for number in rng.permutation(nodes)]
    dag = nx.DiGraph()
    dag.add_nodes_from(names)
    dag.add_edges_from(pair for pair in combinations(names, 2) if rng.random() < density)
    return dag


def oracle(dag):
    def test(x, y, sets):
        return [Dependence(float(nx.is_d_separator(dag, x, y, set(given))), 0) for given in sets]

    return test


def colliders(dag):
    return {
        (a, node, b)
        for node in dag
        for a, b in combinations(sorted(dag.predecessors(node)), 2)
        if not dag.has_edge(a, b) and not dag.has_edge(b, a)
    }


def equivalent_dags(dag):
    """By brute force: every acyclic way to point the same arcs that keeps the colliders."""
    wanted = colliders(dag)
    fixed = {(end, middle) for a, middle, b in wanted for end in (a, b)}
    ways = [[arc] if arc in fixed else [arc, arc[::-1]] for arc in dag.edges]
    candidates = map(nx.DiGraph, map(list, product(*ways)))
    return [
        set(each.edges)
        for each in candidates
        if nx.is_directed_acyclic_graph(each) and colliders(each) == wanted
    ]


def hiring(people=6000, seed=0):
    """sex → field → grade → hired, sex → hired, age → grade; hobby has nothing to do with it."""
    rng = np.random.default_rng(seed)

    def flip(chance):
        return rng.random(people) < chance

    male, older = flip(0.5), flip(0.5)
    technical = flip(0.25 + 0.45 * male)
    senior = flip(0.1 + 0.4 * technical + 0.35 * older)
    hired = flip(0.15 + 0.45 * senior + 0.2 * male)
    return pd.DataFrame(
        {
            "sex": np.where(male, "man", "woman"),
            "age": np.where(older, "older", "younger"),
            "field": np.where(technical, "technical", "clerical"),
            "grade": np.where(senior, "senior", "junior"),
            "hobby": rng.choice(["chess", "golf", "none"], people),
            "hired": np.where(hired, "yes", "no"),
        }
    )


HIRING_ARCS = {
    ("sex", "field"),
    ("field", "grade"),
    ("age", "grade"),
    ("grade", "hired"),
    ("sex", "hired"),
}


def audited(table, **choices):
    return fairdesk.audit(table, **{**CHOICES, "only": ["graph"], **choices})


def learned(table, **choices):
    return audited(table, **choices)[GRAPH]
