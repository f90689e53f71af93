import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fairdesk
from fairdesk.cli import main
from fairdesk.engine.errors import InputError
from fairdesk.engine.progress import Progress
from fairdesk.project import open_project
from fairdesk.report.export import export_report, summary_text
from tests.tables import said, write_csv


def chosen(**counts):
    return pd.DataFrame({"race": list(counts), "n": list(counts.values())})


def entries(frame, shares, **choices):
    result = fairdesk.audit(frame, count="n", benchmark={"race": shares}, **choices)
    return result.to_dict()["benchmark"]


def test_castaneda_v_partida():
    [found] = entries(chosen(Mexican=339, Other=531), {"Mexican": 0.791})
    assert found["expected"] == pytest.approx(688.17)
    assert found["z"] == pytest.approx(-29.115, abs=5e-4)
    assert found["tail"] == pytest.approx(stats.binom.cdf(339, 870, 0.791))


def test_hazelwood_turns_on_the_benchmark(tmp_path):
    path, out = write_csv(chosen(Black=15, White=390), tmp_path), tmp_path / "out.json"
    shares = ["--benchmark", "race=Black=0.154", "--benchmark", "race=Black=5.7%"]
    saved = ["--json", str(out), "--save", str(tmp_path / "a.fairdesk")]
    assert main(["audit", str(path), "--count", "n", *shares, *saved]) == 0
    county, suburbs = json.loads(out.read_text())["benchmark"]
    assert (county["z"], suburbs["z"]) == pytest.approx((-6.521, -1.733), abs=5e-4)
    assert (county["evidence"], suburbs["evidence"]) == ("strong", "not shown")
    assert 2 * stats.binom.cdf(15, 405, county["tipping_share"]) == pytest.approx(0.05)
    assert len(open_project(tmp_path / "a.fairdesk", Progress()).plan.benchmark) == 2
    assert main(["audit", str(tmp_path / "a.fairdesk"), "--new-data", str(path)]) == 0


def test_people_of_unknown_group_are_not_in_the_total():
    [found] = entries(chosen(Black=30, White=70, Unknown=900), {"Black": 0.2})
    assert (found["n"], found["expected"]) == (100, pytest.approx(20))


@pytest.mark.parametrize(
    ("shares", "message"),
    [
        ({"Black": 0.6, "White": 0.5}, "add up to 110%"),
        ({"Black": 15.4}, "between 0 and 1"),
        ({"Black": "many"}, "must be a number"),
        ({"Balck": 0.2}, 'Nobody in "race" is "Balck". It has "Black" and "White"'),
    ],
)
def test_shares_that_cannot_be_right_are_refused(shares, message):
    with pytest.raises(InputError, match=message):
        entries(chosen(Black=30, White=70), shares)


def test_a_group_that_was_shut_out_counts_zero():
    black, _ = entries(chosen(White=60), {"Black": 0.2, "White": 0.8})
    assert (black["observed"], black["tail"]) == (0, pytest.approx(0.8**60))


def test_without_a_decision_no_other_stage_runs_and_the_report_makes_sense(tmp_path):
    choices = {"count": "n", "benchmark": {"race": {"Black": 0.2}}, "job": "stops"}
    result = fairdesk.audit(chosen(Black=40, White=60), **choices)
    assert [stage.name for stage in result.stages] == ["benchmark"]
    assert 'no share for "White"' in said(result)
    export_report(result, tmp_path / "r.html")
    for text in (summary_text(result), (tmp_path / "r.html").read_text("utf-8")):
        assert "Black people are 40.0% of the 100 people" in text
        assert "good outcome" not in text
    with pytest.raises(InputError, match='"rates" needs a decision'):
        fairdesk.audit(chosen(Black=40, White=60), **choices, only="rates")


@pytest.mark.parametrize("more", [{}, {"White": 0.7}])
def test_a_report_does_not_give_a_small_count_away(more, tmp_path):
    shares = {"race": {"Black": 0.2, "Asian": 0.1} | more}
    result = fairdesk.audit(chosen(Black=3, Asian=23, White=87), count="n", benchmark=shares)
    export_report(result, tmp_path / "r.html")
    text = (tmp_path / "r.html").read_text("utf-8")
    assert "2.7%" not in text
    assert not ("20.4%" in text and "77.0%" in text)


STOPS = pd.DataFrame(
    [
        *[("north", "Black", 30), ("north", "White", 10), ("north", "Asian", 2)],
        *[("south", "Black", 9), ("south", "White", 49), ("docks", "White", 7)],
    ],
    columns=["area", "race", "n"],
)
CENSUS = pd.DataFrame({"area": ["North", "South"], "pct_black": [60, 10], "pct_white": [35, 85]})


def test_each_area_has_its_own_share_and_what_does_not_match_is_named():
    result = fairdesk.audit(STOPS, count="n", protected="race", background=CENSUS)
    black = result.to_dict()["benchmark"][0]
    assert (black["observed"], black["expected"]) == (39, pytest.approx(42 * 0.6 + 58 * 0.1))
    sizes = ((42, 0.6), (58, 0.1))
    masses = np.convolve(*(stats.binom.pmf(np.arange(n + 1), n, p) for n, p in sizes))
    assert black["tail"] == pytest.approx(masses[39:].sum())
    assert 'where "area" is "docks"' in said(result)
    assert 'no share for "Asian"' in said(result)


def test_an_area_whose_shares_overlap_is_refused():
    with pytest.raises(InputError, match='"North" add up to 120%'):
        fairdesk.audit(STOPS, count="n", protected="race", background=CENSUS.assign(pct_white=60))


def test_repeating_each_person_makes_nothing_surer():
    once = pd.DataFrame({"who": range(200), "race": ["Black"] * 55 + ["White"] * 145, "n": 1})
    [plain] = entries(once, {"Black": 0.2})
    [repeated] = entries(pd.concat([once] * 6), {"Black": 0.2}, cluster="who")
    assert 0.85 * plain["z"] < repeated["z"] <= plain["z"] * 1.01
