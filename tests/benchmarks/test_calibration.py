"""A seeded slice of the calibration. `python -m benchmarks.calibration` runs it in full."""

import pytest

from benchmarks.calibration.scenarios import SCENARIOS

SLICE = [each for each in SCENARIOS if each.key not in ("large", "parts", "pay-parts")]


def missed(scenario, number):
    """Of a check's many figures, such as 60 branches' intervals, a few are bound to miss."""
    trial = scenario.trial(number)
    return {
        check.name
        for check in scenario.checks
        if 4 * trial[check.name].count(check.is_ceiling) > len(trial[check.name])
    }


@pytest.mark.parametrize("scenario", SLICE, ids=lambda scenario: scenario.key)
def test_no_check_fails_on_all_of_a_rows_first_tables(scenario, request):
    # A sound method fails one table in twenty, so a failure gets a second chance, and among the
    # checks of every page a third.
    if scenario.needs_data:
        request.getfixturevalue("data")
    always = missed(scenario, 0)
    for number in (1, 2) if len(scenario.checks) > 10 else (1,):
        always = always and always & missed(scenario, number)
    assert not always


@pytest.mark.parametrize(("key", "tables"), [("short", 40), ("rare", 8)])
def test_noise_is_seldom_a_finding(key, tables):
    scenario = next(each for each in SCENARIOS if each.key == key)
    assert sum(scenario.trial(n)["any finding"][0] for n in range(tables)) <= max(tables * 0.05, 1)


def test_intervals_cover_known_gaps():
    scenario = next(each for each in SCENARIOS if each.key == "parts")
    covered = [hit for number in range(6) for (hit,) in scenario.trial(number).values()]
    assert sum(covered) >= 0.8 * len(covered)
