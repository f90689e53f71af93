"""Rules, contexts, proxies and the classic measures, with weights, clusters and references."""

import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.methods.expansion import EXPANSION
from fairdesk.engine.methods.proxies import INFLUENCE, PROXIES
from fairdesk.engine.methods.rule_measures import RULE_MEASURES
from fairdesk.engine.methods.rules import RULE_ACCURACY, RULE_LIST, held_out_folds
from tests.tables import HIRING, applicants

STAGES = ["expansion", "proxies", "rule_measures", "subgroups"]


def audit(frame, only=STAGES, **choices):
    return fairdesk.audit(frame, **(HIRING | choices), only=only)


def width(measure):
    return measure.interval[1] - measure.interval[0]


def test_copying_each_person_within_their_cluster_makes_nothing_surer():
    frame = applicants(500).assign(unit=[f"u{each}" for each in range(500)])
    once = audit(frame.drop(columns="unit"))
    copied = audit(pd.concat([frame] * 8), cluster="unit")
    dealt = held_out_folds(copied.study)
    assert all(
        (np.array([np.bincount(copied.study.sample.clusters, d) for d in dealt]) > 0).sum(0) == 1
    )
    assert len(copied[RULE_LIST].rules) <= 1.3 * len(once[RULE_LIST].rules)
    for pick in (
        lambda result: result[RULE_ACCURACY].accuracy,
        lambda result: result[INFLUENCE].accuracy,
        lambda result: result[PROXIES].of("race")[0].auc,
        lambda result: result[PROXIES].leakages[0].before,
        lambda result: (
            next(
                r
                for r in result[RULE_MEASURES].direct
                if not r.context and r.group == (("sex", "female"),)
            ).elift
        ),
    ):
        assert width(pick(copied)) == pytest.approx(width(pick(once)), rel=0.2)
    for context in copied[EXPANSION].contexts:
        for twin in once[EXPANSION].contexts:
            if (twin.conditions, twin.outcome) == (context.conditions, context.outcome):
                assert np.log(context.p) >= 1.05 * np.log(twin.p)


def test_weights_give_the_rates_and_their_unit_changes_nothing():
    frame = applicants(1500)
    frame["w"] = np.where((frame.hired == "no") & (frame.sex == "female"), 3.0, 1.0)
    result = audit(frame, weight="w")
    scaled = audit(frame.assign(w=frame.w * 1000), weight="w").to_dict()
    for key in ("rule_list", "expansion", "influence", "proxies", "rule_measures", "subgroups"):
        assert result.to_dict()[key] == scaled[key]
    assert result[EXPANSION].contexts
    for context in result[EXPANSION].contexts:
        inside = frame[result.study.table.mask(context.conditions)]
        hits = inside.hired == result[EXPANSION].labels[context.outcome]
        assert context.covered == len(inside)
        assert context.rate == pytest.approx(np.average(hits, weights=inside.w))
    women = frame[frame.sex == "female"]
    [rule] = [
        r
        for r in result[RULE_MEASURES].direct
        if (r.group, r.context) == ((("sex", "female"),), ())
    ]
    assert rule.own == ((women.hired == "no").sum(), len(women))
    assert rule.rates[0] == pytest.approx(np.average(women.hired == "no", weights=women.w))


def minorities(shares, hired, rows=6000):
    rng = np.random.default_rng(0)
    race = rng.choice(list(hired), rows, p=shares)
    yes = rng.random(rows) < pd.Series(race).map(hired)
    return pd.DataFrame(
        {
            "race": race,
            "shift": rng.choice(["day", "night"], rows),
            "hired": np.where(yes, "yes", "no"),
        }
    )


def test_people_of_unknown_group_make_no_context_stand_in_or_marked_rule():
    frame = minorities([0.5, 0.3, 0.2], {"A": 0.7, "B": 0.7, "Unknown": 0.1})
    frame["form"] = np.where(frame.race == "Unknown", "paper", "online")
    result = audit(frame, protected=["race"])
    assert result[EXPANSION].contexts
    assert not any(each.confirmed for each in result[EXPANSION].contexts)
    assert not any(each.established for each in result[PROXIES].stand_ins)
    assert not any(each.shows(each.before) for each in result[PROXIES].leakages)
    assert not result[INFLUENCE].entry("race").loss.established
    assert not any(
        r.marked for r in (*result[RULE_MEASURES].direct, *result[RULE_MEASURES].indirect)
    )


def test_a_second_minority_is_worse_off_than_its_reference_though_not_than_everyone():
    frame = minorities([0.4, 0.4, 0.2], {"A": 0.7, "B": 0.45, "C": 0.6})
    rules = audit(frame, ["rule_measures"], protected=["race"])[RULE_MEASURES].direct
    [second] = [r for r in rules if (r.group, r.context) == ((("race", "C"),), ())]
    assert second.elift.value < 1
    assert second.worse_off and second.survives and second.reference == (("race", "A"),)
