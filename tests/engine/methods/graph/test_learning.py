import json

import networkx as nx
import numpy as np
import pytest

from fairdesk import InputError
from fairdesk.engine.methods.graph import GRAPH, STABILITY, binned, block_sets, learning
from fairdesk.engine.methods.graph.pattern import Pattern
from tests.engine.methods.graph.networks import (
    FREE_AGE,
    HIRING_ARCS,
    audited,
    colliders,
    hiring,
    learned,
)

TABLE = hiring()


def said(result):
    return " ".join(notice.message for notice in result.notices_of(GRAPH))


@pytest.mark.parametrize("test", ["chi-square", "g-squared"])
def test_the_true_graph_is_found_with_a_reason_for_each_arc(test):
    graph = learned(TABLE, fixed=FREE_AGE, settings={"graph.test": test})
    assert (set(graph.arcs), graph.undirected, graph.bounded) == (HIRING_ARCS, (), False)
    assert graph.reason_for("age", "grade").direction == "collider"
    assert graph.reason_for("grade", "hired").direction == "tiers"
    assert graph.evidence_on("sex", "grade").given == ("field",)


def test_the_order_of_rows_and_columns_and_their_names_change_nothing():
    shuffled = TABLE.sample(frac=1, random_state=2)[TABLE.columns[::-1]]
    assert learned(shuffled) == learned(TABLE)
    renamed = learned(TABLE.rename(columns={"age": "zage", "grade": "Agrade"}))
    back = {"zage": "age", "Agrade": "grade"}
    assert {tuple(back.get(node, node) for node in arc) for arc in renamed.arcs} == HIRING_ARCS


def test_without_knowledge_an_arc_that_the_data_cannot_direct_stays_undirected():
    assert learned(TABLE, settings={"graph.knowledge": False}).undirected == (("field", "sex"),)


def test_an_order_wins_over_the_data():
    graph = learned(TABLE, fixed=FREE_AGE, order=[["grade"]])
    assert graph.tiers == (("sex",), ("grade",), ("age", "field", "hobby"), ("hired",))
    assert {("grade", "age"), ("grade", "field")} <= set(graph.arcs)


def test_a_column_can_be_ordered_before_a_protected_one_or_after_the_decision():
    result = audited(TABLE, order=[["field"], ["sex"], ["hired"], ["grade"]])
    assert {("field", "sex"), ("hired", "grade")} <= set(result[GRAPH].arcs)
    assert '"grade" is ordered after the decision' in said(result)


def test_linked_protected_columns_stay_linked_with_no_arc_into_either():
    graph = learned(TABLE, protected=["sex", "field"])
    assert graph.background == graph.undirected == (("field", "sex"),)
    assert graph.parents("sex") == graph.parents("field") == ()


def test_required_and_forbidden_arcs_hold():
    graph = learned(TABLE, required_arcs=[("hobby", "hired")], forbidden_arcs=[("sex", "field")])
    assert set(graph.arcs) == HIRING_ARCS - {("sex", "field")} | {("hobby", "hired")}


@pytest.mark.parametrize(
    ("choices", "reason"),
    [
        ({"required_arcs": [("age", "hobby"), ("hobby", "field"), ("field", "age")]}, "cycle"),
        ({"required_arcs": [("hired", "age")]}, "backwards"),
        ({"required_arcs": [("age", "hobby")], "forbidden_arcs": [("age", "hobby")]}, "both"),
        ({"order": [["age"], ["age", "field"]]}, "more than one tier"),
    ],
)
def test_knowledge_that_contradicts_itself_is_refused(choices, reason):
    with pytest.raises(InputError, match=reason):
        learned(TABLE, **choices)


def test_an_arc_that_could_only_close_a_cycle_is_left_out_with_a_notice():
    required = [("age", "hobby"), ("hobby", "grade")]
    result = audited(
        TABLE, fixed=FREE_AGE, required_arcs=required, forbidden_arcs=[("age", "grade")]
    )
    assert result[GRAPH].arc_between("age", "grade") is None
    assert "would close a cycle" in said(result)


def test_a_constant_column_has_no_arcs():
    result = audited(TABLE.assign(site="north"), keep=["site"])
    assert set(result[GRAPH].arcs) == HIRING_ARCS
    assert '"site" is the same for everyone' in said(result)


def test_a_duplicated_column_does_not_erase_its_twins_arcs():
    graph = learned(TABLE.assign(rank=TABLE["grade"]))
    assert graph.parents("hired") == ("grade", "rank", "sex")
    assert graph.arc_between("field", "grade")
    assert graph.arc_between("grade", "rank")


def test_two_near_copies_do_not_erase_each_others_arcs():
    table = TABLE.assign(rank=TABLE["grade"].mask(TABLE.index % 1500 == 7, "acting"))
    table["grade"] = table["grade"].mask(table.index % 1500 == 9, "seconded")
    graph = learned(table)
    assert {"grade", "rank"} & set(graph.parents("hired"))
    assert graph.arc_between("field", "grade") or graph.arc_between("field", "rank")


def test_blank_cells_are_a_value_of_their_own():
    table = TABLE.assign(
        hobby=TABLE["hobby"].mask((TABLE["sex"] == "man") & (TABLE.index % 3 == 0))
    )
    result = audited(table)
    assert binned(result.study, "hobby").labels[-1] == "blank"
    assert set(result[GRAPH].arcs) == HIRING_ARCS | {("sex", "hobby")}


def test_a_stratum_that_holds_only_one_group_adds_nothing():
    table = TABLE.assign(grade=TABLE["grade"].mask(TABLE.index % 5 == 0, "boss"))
    table = table[(table["grade"] != "boss") | (table["sex"] == "man")]
    assert {"grade", "sex"} <= set(learned(table).parents("hired"))


def test_a_many_valued_column_is_merged_and_says_so():
    codes = np.random.default_rng(0).integers(900, size=len(TABLE))
    result = audited(TABLE.assign(office=[f"o{code}" for code in codes]), keep=["office"])
    assert len(binned(result.study, "office").labels) == 12
    assert set(result[GRAPH].arcs) == HIRING_ARCS
    assert "takes the rest as one" in said(result)


def test_numbers_are_cut_into_ranges_even_past_a_pile_of_zeros():
    place = np.arange(len(TABLE))
    study = audited(TABLE.assign(score=place % 100, fines=np.maximum(place % 100 - 69, 0))).study
    assert binned(study, "score").labels == ("0 to 24", "25 to 49", "50 to 74", "75 to 99")
    assert binned(study, "fines").labels == ("0", "1 to 10", "11 to 20", "21 to 30")


def test_a_numeric_decision_is_a_node_like_any_other():
    pay = np.random.default_rng(0).normal(50 + 9 * (TABLE["grade"] == "senior"), 5).round(1)
    table = TABLE.drop(columns="hired").assign(pay=pay)
    graph = learned(table, decision="pay", favourable=[], better="higher")
    assert graph.parents("pay") == ("grade",)


def test_a_bounded_search_and_a_sample_are_announced(monkeypatch):
    assert "was bounded" in said(audited(TABLE, settings={"graph.max_tests": 3}))
    monkeypatch.setattr(learning, "MOST_ROWS", 50)
    assert "sample of 50 of the 6,000 people" in said(audited(TABLE))


def test_resampling_tells_real_arcs_from_one_that_was_only_required():
    stability = audited(TABLE, also=["graph_stability"], required_arcs=[("hobby", "hired")])[
        STABILITY
    ]
    assert all(stability.joined(*arc) == stability.resamples for arc in HIRING_ARCS)
    assert stability.joined("hobby", "hired") <= 2


def test_alarm_is_recovered_to_within_four_pairs(data):
    graph = learned(
        data / "networks/alarm_20000.csv",
        decision="BP",
        favourable=["0"],
        protected=["HISTORY"],
        settings={"graph.knowledge": False},
    )
    arcs = list(map(tuple, json.loads((data / "networks/alarm_arcs.json").read_text("utf-8"))))
    into = [(end, middle) for a, middle, b in colliders(nx.DiGraph(arcs)) for end in (a, b)]
    truth = Pattern(graph.nodes, into, arcs)
    truth.propagate()
    ours, true = ({*each.arcs, *map(frozenset, each.undirected)} for each in (graph, truth))
    assert len(set(map(frozenset, ours ^ true))) <= 4


def test_compas_has_priors_acting_on_the_score_and_nothing_on_race(data):
    graph = learned(
        data / "compas.csv",
        decision="score_text",
        favourable=["Low"],
        protected=["race", "sex"],
        ignore=["decile_score", "two_year_recid"],
    )
    assert ("priors_count", "score_text") in graph.arcs
    assert graph.parents("race") == ()
    assert "priors_count" in block_sets(graph, "race").sets[0]
