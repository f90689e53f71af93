import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.methods.effects import EFFECTS
from fairdesk.engine.methods.effects.story import story_of
from fairdesk.engine.methods.graph import GRAPH, Graph, block_sets, check_block_set
from fairdesk.engine.progress import Progress

CHOICES = {"decision": "ok", "favourable": "yes", "protected": "race", "reference": {"race": "w"}}


def people(rows=30_000):
    """Race goes with age. It costs 20 points through area, 6 through grade and 10 directly."""
    rng = np.random.default_rng(0)
    b = rng.random(rows) < 0.5
    young, east, low = (rng.random(rows) < p for p in (0.3 + 0.4 * b, 0.1 + 0.8 * b, 0.3 + 0.3 * b))
    ok = rng.random(rows) < 0.9 - 0.2 * young - 0.25 * east - 0.2 * low - 0.1 * b
    flags = {"race": (b, "b", "w"), "age": (young, "young", "old"), "ok": (ok, "yes", "no")}
    flags |= {"area": (east, "east", "west"), "grade": (low, "low", "high")}
    return pd.DataFrame({name: np.where(*each) for name, each in flags.items()})


def audited(**choices):
    return fairdesk.audit(people(), **CHOICES, only="effects", **choices)


def test_a_link_between_fixed_columns_is_shared_and_carries_no_effect():
    result = audited()
    graph = result.to_dict()["graph"]
    assert graph["shared"] == [["age", "race"]]
    assert not {head for _, head in graph["arcs"]} & {"age", "race"}
    indirect = result[EFFECTS].comparisons[0].indirect
    assert indirect.through == ("area", "grade")
    assert indirect.effect.value == pytest.approx(0.26, abs=0.015)


def test_the_analyst_can_free_a_column_and_plain_pc_knows_of_none():
    assert ("race", "age") in audited(fixed={"age": False})[GRAPH].arcs
    plain = audited(settings={"graph.knowledge": False})[GRAPH]
    assert plain.fixed == plain.background == ()


def test_fixed_columns_have_one_hidden_parent_which_no_block_set_holds():
    links = (("age", "birthplace"), ("birthplace", "race"))
    nodes, arcs = ("age", "birthplace", "job", "ok", "race"), (("age", "job"), ("job", "ok"))
    graph = Graph(nodes, arcs, links, "ok", ("race",), links, fixed=("age", "birthplace", "race"))
    assert set(block_sets(graph, "race").minimal) == {("age",), ("job",)}
    assert check_block_set(graph, "race", ["birthplace"]).open_path == ("race", "age", "job", "ok")


def test_the_story_marks_and_sizes_each_path():
    result = audited(suspect="area", justified="grade")
    story = story_of(result.study, result.plan, result[GRAPH], "race", "b", Progress())
    assert [(each.kind, each.path[1]) for each in story.paths] == [
        ("direct", "ok"),
        ("suspect", "area"),
        ("accepted", "grade"),
    ]
    assert [each.size.value for each in story.paths] == pytest.approx([0.1, 0.2, 0.06], abs=0.02)
    assert story.shared == ("age",)


# The file, its decision, its good outcome, a protected column, and what nothing may cause.
FILES = [
    ("adult.csv", "income", ">50K", "sex", "age,race,native-country"),
    ("adult_binary.csv", "income", None, "sex", "age,race"),
    ("berkeley_counts.csv", "Admit", "Admitted", "Gender", ""),
    ("bonus_direct.csv", "Bonus", None, "Race", "Gender"),
    ("bonus_indirect.csv", "Bonus", None, "Gender", "Race"),
    ("boston_mortgages.csv", "deny", "no", "single", "afam"),
    ("compas.csv", "score_text", "Low", "race", "sex,age,age_cat"),
    ("compas_raw.csv", "score_text", "Low", "sex", "race,age,age_cat"),
    ("dutch.csv", "occupation", "1", "sex", "age,country_birth"),
    ("dutch_binary_age.csv", "occupation", "high", "sex", "age,country_birth"),
    ("gastwirth_pools.csv", "hire", None, "race", ""),
    ("german_credit.csv", "class", None, "foreign_worker", "age,age_cat,personal_status"),
    ("harris_bank.csv", "Bsal", "higher", "Sex", "Age"),
    ("hartford_stops.csv", "search_conducted", None, "subject_race", "subject_age,subject_sex"),
    ("hmda_2024_one_lender.csv", "action_taken", "1", "derived_race", "derived_sex,applicant_age"),
    ("jury_strikes.csv", "struck_by", None, "race", "gender,defendant_race"),
    ("logib_example.csv", "basic_wage", "higher", "sex", "age"),
    ("made_up_layoff.csv", "Selected for RIF", None, "Age", "Gender"),
    ("nhanes_weights.csv", "HI_CHOL", "0", "race", "agecat,RIAGENDR"),
    ("ricci.csv", "Class", None, "Race", ""),
    ("salaries.csv", "salary", "higher", "sex", ""),
    ("wage_panel.csv", "lwage", "higher", "black", "hisp"),
    ("files/loanapp_sentinel_codes.csv", "approve", "1", "black", "hispan,white,male"),
]


@pytest.mark.parametrize(("file", "decision", "good", "protected", "others"), FILES)
def test_no_default_graph_has_an_arc_into_sex_race_or_age(
    data, file, decision, good, protected, others
):
    good = good or str(pd.read_csv(data / file, usecols=[decision], dtype=str)[decision].mode()[0])
    outcome = {"better": good} if good == "higher" else {"favourable": good}
    choices = {"decision": decision, "protected": protected, **outcome}
    # Directions do not depend on how far the search goes, and a short one keeps more arcs.
    graph = fairdesk.audit(data / file, **choices, only="graph", settings={"graph.max_depth": 1})
    graph, inborn = graph[GRAPH], {protected, *filter(None, others.split(","))}
    assert inborn <= set(graph.nodes)
    assert not [arc for arc in graph.arcs if arc[1] in inborn]
    assert all(arc in graph.background for arc in graph.undirected if inborn.intersection(arc))


def test_job_level_does_not_cause_age_on_the_logib_sheet(data):
    pay = {"decision": "Basic wage (according to activity rate)", "better": "higher"}
    sheet = data / "files" / "logib_pay_sheet.xlsx"
    graph = fairdesk.audit(sheet, **pay, protected="Gender", only="graph")[GRAPH]
    assert graph.fixed == ("Age (date of birth, year of birth, age)", "Gender")
    assert not any(map(graph.parents, graph.fixed))
