"""A seeded slice of the calibration. `python -m benchmarks.calibration` runs it in full."""

import pytest

from benchmarks.calibration.scenarios import SCENARIOS

SLICE = [each for each in SCENARIOS if each.key not in ("large", "parts", "pay-parts")]


def missed(scenario, number):
    trial = scenario.trial(number)
    return {check.name for check in scenario.checks if check.is_ceiling in trial[check.name]}


@pytest.mark.parametrize("scenario", SLICE, ids=lambda scenario: scenario.key)
def test_one_of_a_rows_first_two_tables_meets_every_check(scenario, request):
    # A sound method fails one table in twenty, so a single failure gets a second chance.
    if scenario.needs_data:
        request.getfixturevalue("data")
    first = missed(scenario, 0)
    assert not first or not first & missed(scenario, 1)


@pytest.mark.parametrize(("key", "tables"), [("short", 40), ("rare", 8)])
def test_noise_is_seldom_a_finding(key, tables):
    scenario = next(each for each in SCENARIOS if each.key == key)
    assert sum(scenario.trial(n)["any finding"][0] for n in range(tables)) <= max(tables * 0.05, 1)


def test_intervals_cover_known_gaps():
    scenario = next(each for each in SCENARIOS if each.key == "parts")
    covered = [hit for number in range(6) for (hit,) in scenario.trial(number).values()]
    assert sum(covered) >= 0.8 * len(covered)
