import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.methods.graph import GRAPH, STABILITY
from fairdesk.report.sections.graph.sentences import link_text

CHOICES = {"decision": "ok", "favourable": ["yes"], "protected": ["sex"], "reference": {"sex": "m"}}


def audited(woman, favoured, columns, **choices):
    frame = pd.DataFrame(
        columns | {"sex": np.where(woman, "f", "m"), "ok": np.where(favoured, "yes", "no")}
    )
    return fairdesk.audit(frame, only=["effects"], **CHOICES, **choices)


def exam(seed=0, **choices):
    """The total of two marks settles the decision."""
    rng = np.random.default_rng(seed)
    woman = rng.random(130) < 0.4
    ability = rng.normal(size=130) - 0.8 * woman
    oral, written = (ability + 0.5 * rng.normal(size=(2, 130))).round(2)
    marks = {"oral": oral, "written": written, "total": oral + written}
    return audited(woman, marks["total"] > -0.5, marks, **choices)


def accuses(result):
    interval = result.to_dict()["effects"][0]["direct"].get("interval")
    return bool(interval and interval[0] > 0)


def test_redundant_causes_do_not_all_vanish_and_leave_a_direct_gap():
    results = [exam(seed) for seed in range(10)]
    assert all({"oral", "written", "total"} & set(each[GRAPH].parents("ok")) for each in results)
    assert sum(map(accuses, results)) <= 1


def test_a_restored_arc_says_why_it_is_there_and_obeys_the_analyst():
    result = next(
        result
        for result in map(exam, range(10))
        if result[GRAPH].evidence_on("ok", "total").restored
    )
    assert "put it back" in link_text(result[GRAPH], result.plan, ("total", "ok"))
    for seed in range(4):
        assert "total" not in exam(seed, forbidden_arcs=[("total", "ok")])[GRAPH].parents("ok")
        plain = exam(seed, order=[["sex"]], settings={"graph.knowledge": False})[GRAPH]
        assert not any(each.restored for each in plain.evidence)


def test_resampling_takes_the_second_look_too():
    stability = exam(also=["graph_stability"])[STABILITY]
    assert sum(stability.joined(name, "ok") for name in ("oral", "written", "total")) >= 20


def test_a_cause_spread_over_many_rare_values_is_found():
    for seed in range(4):
        rng = np.random.default_rng(seed)
        woman = rng.random(1500) < 0.35
        rank = (150 * rng.random(1500) ** np.where(woman, 1.8, 0.8)).astype(int)
        postcodes = {"postcode": np.char.add("p", rank.astype(str))}
        result = audited(woman, rng.random(1500) < 0.25 + rank / 300, postcodes)
        assert "postcode" in result[GRAPH].parents("ok")


@pytest.mark.parametrize("rate", [0.5, 0.96])
def test_columns_that_only_follow_a_cause_are_left_out(rate):
    restored = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        woman, score = rng.random(1000) < 0.4, rng.normal(size=1000).round(2)
        columns = {
            "score": score,
            "echo": (score + rng.normal(size=1000)).round(2),
            "club": rng.choice(list("abcd"), 1000, p=[0.7, 0.27, 0.02, 0.01]),
        }
        graph = audited(woman, rng.random(1000) < rate - 0.3 * (score < -1), columns)[GRAPH]
        restored += any(graph.evidence_on(name, "ok").restored for name in ("echo", "club"))
    assert restored <= 2


def test_the_firefighters_marks_account_for_their_promotions(data):
    result = fairdesk.audit(
        data / "ricci.csv", decision="Class", favourable=["1"], protected=["Race"], only=["effects"]
    )
    for each in result.to_dict()["effects"]:
        assert each["q"] == ["Combine"]
        assert each["direct"]["interval"][0] < 0 < each["indirect"]["interval"][0]
