import itertools

import numpy as np
import pytest

from fairdesk.engine.methods.rule_measures.lifts import elift, elift_bound, glift


def test_the_thesis_example_has_an_elift_of_three():
    assert elift((75, 100), (250, 1000)).value == glift((75, 100), (250, 1000)).value == 3


def test_glift_turns_to_the_other_outcome_where_the_group_does_better():
    assert elift((10, 100), (400, 1000)).value == pytest.approx(0.25)
    assert glift((10, 100), (400, 1000)).value == pytest.approx(0.9 / 0.6)


def test_a_lift_that_cannot_be_computed_says_why():
    assert elift((0, 10), (0, 50)).value is None
    assert elift((3, 10), (3, 10)).reason == "there is nobody to compare"


def test_intervals_stay_finite_where_one_side_has_no_hits():
    assert elift((0, 20), (30, 100)).interval[0] == 0 < elift((0, 20), (30, 100)).interval[1] < 1
    assert 1 < elift((10, 20), (10, 100)).interval[0] < elift((10, 20), (10, 100)).interval[1] == 5


@pytest.mark.parametrize(("size", "rate"), [(30, 0.5), (350, 0.3)])
def test_the_interval_covers_the_true_elift_95_times_in_100(size, rate):
    rng = np.random.default_rng(0)
    truth = rate / ((size * rate + (400 - size) * 0.2) / 400)
    draws = zip(rng.binomial(size, rate, 600), rng.binomial(400 - size, 0.2, 600), strict=True)
    ends = np.array([elift((own, size), (own + rest, 400)).interval for own, rest in draws])
    assert np.mean((ends[:, 0] <= truth) & (truth <= ends[:, 1])) == pytest.approx(0.95, abs=0.025)


def test_the_bound_is_the_least_elift_of_any_way_to_place_the_outcomes():
    for members, refused in itertools.product(range(1, 8), repeat=2):
        ways = itertools.combinations(range(7), refused)
        least = min(sum(person < members for person in way) for way in ways) / members / 0.25
        assert elift_bound(refused / 7, members / 7, 0.25) == pytest.approx(least)
