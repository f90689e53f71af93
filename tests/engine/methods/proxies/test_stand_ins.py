import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import fairdesk
from fairdesk.engine.methods.proxies import PROXIES
from fairdesk.engine.methods.proxies.leakage import balanced_error_rate
from fairdesk.engine.stats.separation import auc
from tests.tables import HIRING, applicants


def proxies(data, **choices):
    return fairdesk.audit(data, **(HIRING | choices), only=["proxies"])[PROXIES]


def test_auc_and_balanced_error_rate_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    table, scores = rng.integers(1, 30, (3, 6)), rng.integers(0, 4, (3, 6)).astype(float)
    groups, bins = np.indices(table.shape).reshape(2, -1)
    expected = [
        roc_auc_score(groups == group, scores[group, bins], sample_weight=table.ravel())
        for group in range(3)
    ]
    assert auc(table, scores)[0] == pytest.approx(expected)
    truth, guesses = rng.choice(3, 200, p=[0.7, 0.2, 0.1]), rng.choice(3, 200)
    rate = balanced_error_rate(truth != guesses, truth)
    assert rate.value == pytest.approx(1 - balanced_accuracy_score(truth, guesses))


def test_the_district_stands_in_for_race_until_it_is_obscured():
    frame = applicants(3000)
    found = proxies(frame)
    [district] = [each for each in found.stand_ins if each.established]
    assert (district.column, district.protected, district.group) == ("district", "race", "B")
    expected = roc_auc_score(frame.race == "B", frame.district == "north")
    assert district.auc.value == pytest.approx(expected, abs=0.005)
    assert district.auc_after == pytest.approx(0.5, abs=0.002)
    assert district.before.tolist() == pd.crosstab(frame.race, frame.district).values.tolist()
    assert np.ptp(district.after[:, 0] / district.after.sum(axis=1)) < 0.003
    [race] = [each for each in found.leakages if each.protected == ("race",)]
    assert race.before.interval[1] < race.chance < race.after.interval[1]


def test_hundreds_of_meaningless_values_and_a_tiny_group_make_no_stand_in():
    for seed in range(8):
        rng = np.random.default_rng(seed)
        frame = applicants(1000, seed)[["hired"]]
        frame["race"] = np.repeat(["A", "B", "tiny"], [700, 289, 11])
        frame["postcode"] = [f"P{each}" for each in rng.integers(0, 400, 1000)]
        frame["flag"] = rng.choice(["y", "n"], 1000, p=[0.8, 0.2])
        found = proxies(frame, protected=["race"], keep=["postcode"])
        assert not any(each.established for each in found.stand_ins), seed
        assert (found.leakages[0].groups, found.leakages[0].left_out) == (2, 1)


def test_a_combination_that_still_leaks_shows_in_the_balanced_error_rate():
    frame = applicants(2000)[["hired", "shift", "district"]]
    frame["race"] = np.where((frame["shift"] == "day") ^ (frame.district == "north"), "A", "B")
    [leak] = proxies(frame, protected=["race"]).leakages
    assert leak.after.interval[1] < 0.25


def test_groups_that_are_too_small_give_a_reason_and_no_number():
    found = proxies(applicants(14))
    assert all(
        each.auc.value is None and each.protected in each.auc.reason for each in found.stand_ins
    )
    assert all(each.before.value is None and each.chance is None for each in found.leakages)


def test_priors_tell_race_apart_in_compas_only_before_obscuring(data):
    choices = {"decision": "score_text", "favourable": "Low", "protected": "race"}
    found = proxies(data / "compas.csv", **choices, ignore=["decile_score", "two_year_recid"])
    [priors] = [each for each in found.stand_ins if each.column == "priors_count"]
    assert priors.established and priors.group == "African-American"
    frame = pd.read_csv(data / "compas.csv").query("race in ['African-American', 'Caucasian']")
    expected = roc_auc_score(frame.race == "African-American", frame.priors_count)
    assert priors.auc.value == pytest.approx(expected, abs=0.01)
    assert all(abs(each.auc_after - 0.5) < 0.02 for each in found.stand_ins)


def test_hundreds_of_segregated_postcodes_give_race_away():
    rng = np.random.default_rng(0)
    frame = applicants(4000)[["hired"]]
    area = rng.integers(0, 400, 4000)
    frame["race"] = np.where((area % 2 == 0) ^ (rng.random(4000) < 0.05), "A", "B")
    frame["postcode"] = [f"P{each}" for each in area]
    found = proxies(frame, protected=["race"], keep=["postcode"])
    assert found.stand_ins[0].established and found.stand_ins[0].auc.value > 0.9
    assert found.leakages[0].before.value < 0.15 < 0.45 < found.leakages[0].after.value
