import json

import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine import codec
from fairdesk.engine.methods.individuals import INDIVIDUALS, Individuals, case_detail, neighbours

LUONG = {"individuals.distance": "luong"}


def applicants(people=1500, harm=0.0, seed=0):
    """Group b scores lower everywhere, and loses `harm` of its offers in sales."""
    rng = np.random.default_rng(seed)
    group = rng.choice(["a", "b", "c"], people, p=[0.5, 0.35, 0.15])
    unit = rng.choice(["sales", "stores", "works"], people)
    score = np.round(rng.normal(10, 3, people) - 1.5 * (group == "b"))
    chance = 1 / (1 + np.exp(4.5 - 0.4 * score - 1.5 * (unit != "works")))
    hired = rng.random(people) < chance * (1 - harm * ((group == "b") & (unit == "sales")))
    return pd.DataFrame({"group": group, "unit": unit, "score": score, "hired": hired * 1})


def audit(frame, settings=None, **choices):
    good = {} if "better" in choices else {"favourable": ["1"]}
    choices = {"decision": "hired", "protected": ["group"], **good, **choices}
    return fairdesk.audit(
        frame, reference={"group": "a"}, only=["individuals"], settings=settings, **choices
    )


def textbook_rate(frame, row, among, k):
    """The neighbours' rate, averaged over every way of breaking a tie for the last place."""
    others = frame[among & (frame.index != row)]
    person = frame.loc[row]
    gaps = (others.score - person.score).abs() / frame.score.std(ddof=0)
    distance = (gaps + (others.unit != person.unit)).round(9)
    edge = distance.sort_values().iloc[k - 1]
    inside, tied = others.hired[distance < edge], others.hired[distance == edge]
    return (inside.sum() + (k - len(inside)) * tied.mean()) / k


def test_the_lists_are_those_of_the_textbook_method():
    frame = applicants(160, harm=0.8)
    result = audit(frame, {**LUONG, "individuals.k": 7}).to_dict()
    harmed, favoured = {}, {}
    for row, person in frame.iterrows():
        other = frame.group != "a" if person.group == "a" else frame.group == "a"
        own, theirs = (
            textbook_rate(frame, row, r, 7) for r in (frame.group == person.group, other)
        )
        if theirs - own > 0.2 - 1e-9 and not person.hired and person.group != "a":
            harmed[row + 1] = theirs - own
        if own - theirs > 0.2 - 1e-9 and person.hired:
            favoured[row + 1] = theirs - own
    for key, expected in (("individuals", harmed), ("individuals_favoured", favoured)):
        assert len(expected) > 5
        assert {each["row"]: each["difference"] for each in result[key]} == pytest.approx(expected)
        sizes = [abs(each["difference"]) for each in result[key]]
        assert sizes == sorted(sizes, reverse=True)


def test_the_tree_finds_what_measuring_every_pair_finds(monkeypatch):
    frame = applicants(600, harm=0.7)
    frame.loc[::9, "score"] = np.nan
    by_tree = audit(frame)[INDIVIDUALS].tests[0].harmed
    monkeypatch.setattr(neighbours, "MOST_TREE_AXES", 0)
    by_pairs = audit(frame)[INDIVIDUALS].tests[0].harmed
    assert by_tree.rows.tolist() == by_pairs.rows.tolist() != []
    assert by_tree.difference == pytest.approx(by_pairs.difference)


@pytest.mark.parametrize("settings", [{}, LUONG])
def test_those_harmed_head_the_list_and_outnumber_chance(settings):
    frame = applicants(harm=0.7)
    test = audit(frame, settings)[INDIVIDUALS].tests[0]
    top = frame.iloc[test.harmed.rows[:30]]
    assert ((top.group == "b") & (top.unit == "sales") & (top.hired == 0)).mean() >= 0.9
    assert test.all_harmed.beyond_chance


def test_chance_accounts_for_those_flagged_in_fair_tables():
    counts = [audit(applicants(800, seed=s))[INDIVIDUALS].tests[0].all_harmed for s in range(25)]
    flagged, by_chance = np.mean([(each.people, each.by_chance) for each in counts], axis=0)
    assert 0.6 < flagged / by_chance < 1.4
    assert sum(each.beyond_chance for each in counts) <= 2


def test_the_causal_distance_uses_only_the_decisions_parents():
    frame = applicants().assign(noise=np.random.default_rng(1).normal(size=1500).round(2))
    causal, luong = (audit(frame, s, suspect=["unit"])[INDIVIDUALS].tests[0] for s in ({}, LUONG))
    assert causal.compared_on == ("score", "unit")
    assert luong.compared_on == ("noise", "score")
    for switch, expected in ((True, ("score", "unit", "noise")), (False, ("score", "unit"))):
        result = audit(frame, {"individuals.justified": switch}, justified=["noise"])
        assert result[INDIVIDUALS].tests[0].compared_on == expected


@pytest.mark.parametrize("settings", [{}, LUONG, {"individuals.most": 100}])
def test_order_and_counts_change_nothing_but_the_row_numbers(settings):
    frame = applicants(700, harm=0.7)
    shuffled = frame.sample(frac=1, random_state=1).iloc[:, ::-1]
    counted = frame.value_counts().reset_index(name="n")

    def listed(table, **choices):
        result = audit(table, settings, **choices).to_dict()
        people = []
        for each in result["individuals"]:
            row = table.iloc[each["row"] - 1]
            people += [(*row[frame.columns], each["difference"])] * int(row.get("n", 1))
        return people, result["situation_tests"]

    assert listed(frame) == listed(shuffled) == listed(counted, count="n")
    assert listed(frame)[0]


@pytest.mark.parametrize(("better", "sign"), [("higher", 1), ("lower", -1)])
def test_a_numeric_decision_gives_differences_in_its_own_units(better, sign):
    frame = applicants()
    targeted = (frame.group == "b") & (frame.unit == "sales")
    noise = np.random.default_rng(2).normal(0, 100, len(frame))
    amount = 30_000 + 500 * frame.score + 3000 * (frame.unit == "sales") + noise
    frame["hired"] = (amount - sign * 2000 * targeted).round()
    harmed = audit(frame, better=better)[INDIVIDUALS].tests[0].harmed
    assert targeted[harmed.rows[:100]].all()
    assert np.median(harmed.difference[:100]) == pytest.approx(2000, rel=0.15)
    assert harmed.difference == pytest.approx(sign * (harmed.other - harmed.own))


@pytest.mark.parametrize("settings", [{}, LUONG, {"individuals.most": 100}])
def test_a_persons_neighbours_give_the_figures_in_the_list(settings):
    frame = applicants(700, harm=0.7)
    frame.loc[::11, "score"] = np.nan
    frame = frame.value_counts(dropna=False).reset_index(name="n")
    result = audit(frame, settings, count="n")
    stored = json.loads(json.dumps(codec.encode(result[INDIVIDUALS])))
    test = codec.decode(Individuals, stored).tests[0]
    for flagged in (test.harmed, test.favoured):
        assert len(flagged.rows)
        for row, own, other in zip(flagged.rows, flagged.own, flagged.other, strict=True):
            person = case_detail(result.study, test, row)
            assert (person.own.level, person.other.level) == pytest.approx((own, other))
            assert person.own.places.sum() == pytest.approx(person.k)


def test_unknown_and_tiny_groups_are_not_tested():
    frame = applicants(400)
    frame.loc[:39, "group"] = ""
    frame.loc[40:43, "group"] = "tiny"
    result = audit(frame)
    test = result[INDIVIDUALS].tests[0]
    tested = {each.group[0][1]: each.harmed is not None for each in test.groups}
    assert tested == {"a": False, "b": True, "c": True, "tiny": False}
    assert case_detail(result.study, test, 0) is case_detail(result.study, test, 40) is None


def test_a_sample_is_announced():
    result = audit(applicants(), {"individuals.most": 100}).to_dict()
    assert result["situation_tests"][0]["sampled"]
    assert any("random sample" in notice["message"] for notice in result["notices"])


def test_a_row_flagged_for_two_protected_columns_is_listed_once():
    frame = applicants(harm=0.8)
    frame["sex"] = np.random.default_rng(3).choice(["F", "M"], len(frame))
    frame.loc[(frame.sex == "F") & (frame.index % 2 == 0), "hired"] = 0
    result = audit(frame, LUONG, protected=["group", "sex"])
    rows = [each["row"] - 1 for each in result.to_dict()["individuals"]]
    first, second = (set(test.harmed.rows.tolist()) for test in result[INDIVIDUALS].tests)
    assert first & second
    assert sorted(rows) == sorted(first | second)


def test_with_no_other_column_everyone_is_a_neighbour():
    frame = pd.DataFrame({"group": list("aabb"), "hired": [1, 0, 1, 0], "n": [80, 20, 30, 70]})
    (listed,) = audit(frame, count="n").to_dict()["individuals"]
    assert (listed["row"], listed["difference"]) == (4, pytest.approx(0.8 - 30 / 99))


@pytest.mark.parametrize(
    "design", [{"cluster": "person"}, {"weight": "w"}, {"cluster": "person", "weight": "w"}]
)
@pytest.mark.parametrize("settings", [{}, LUONG])
def test_the_list_matches_each_persons_neighbours_under_any_design(design, settings):
    rng = np.random.default_rng(4)
    frame = applicants(200, harm=0.8).assign(person=range(200), w=rng.uniform(1, 9, 200))
    frame = frame.loc[frame.index.repeat(rng.integers(1, 12, 200))].reset_index(drop=True)
    frame["score"] += rng.integers(-3, 3, len(frame)) / 10
    frame["hired"] = (frame.hired + (rng.random(len(frame)) < 0.1)) % 2
    ignored = {"person", "w"} - {*design.values()}
    result = audit(frame, settings, ignore=sorted(ignored), **{"cluster": "", **design})
    test = result[INDIVIDUALS].tests[0]
    listed = list(zip(test.harmed.rows, test.harmed.own, test.harmed.other, strict=True))
    assert listed
    for row, own, other in listed[::3]:
        person = case_detail(result.study, test, row)
        assert (person.own.level, person.other.level) == pytest.approx((own, other), abs=1e-8)
        near = frame.iloc[person.own.rows]
        weights = person.own.places * (near.w if "weight" in design else 1)
        assert own == pytest.approx(np.average(near.hired, weights=weights), abs=1e-6)
        assert "cluster" not in design or frame.person[row] not in set(near.person)


def test_copies_of_each_person_do_not_beat_chance():
    beyond = 0
    for seed in range(12):
        frame = pd.concat([applicants(400, seed=seed).assign(person=range(400))] * 5)
        beyond += audit(frame, cluster="person")[INDIVIDUALS].tests[0].all_harmed.beyond_chance
    assert beyond <= 1
