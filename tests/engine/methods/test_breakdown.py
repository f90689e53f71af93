import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.errors import InputError
from fairdesk.engine.progress import Progress
from fairdesk.report.export import export_report

PAY = {"decision": "pay", "better": "higher", "protected": "sex", "reference": {"sex": "m"}}


def staff(gaps, rows=2400):
    """Women are in lower grades, which rightly pay less."""
    rng = np.random.default_rng(1)
    woman, site = rng.random(rows) < 0.5, rng.integers(0, len(gaps), rows)
    grade = rng.integers(0, 4, rows) + (~woman & (site % 2 == 0))
    pay = 100 + 10 * grade + 3 * site - np.array(gaps)[site] * woman + rng.normal(0, 4, rows)
    return pd.DataFrame(
        {
            "sex": np.where(woman, "f", "m"),
            "site": [f"s{each}" for each in site],
            "grade": [f"g{each}" for each in grade],
            "start": [f"{2020 + each}-06-{1 + row % 28:02}" for row, each in enumerate(site)],
            "pay": pay.round(2),
        }
    )


def broken_down(table, by="site", **more):
    choices = PAY | {"justified": "grade", "only": "breakdown"} | more
    return fairdesk.audit(table, by=by, **choices).to_dict()["breakdown"][0]


def marked(entry):
    return {each["value"] for each in entry["values"] if each["stands_out"]}


def test_only_gaps_that_are_worse_than_the_rest_stand_out():
    entry = broken_down(staff([5, 5, 12, 5, 9, 5]))
    assert marked(entry) == {"s2", "s4"} and entry["p_differ"] < 1e-6
    assert [each["value"] for each in entry["values"][:2]] == ["s2", "s4"]
    same = broken_down(staff([5] * 6))
    assert not marked(same) and same["p_differ"] > 0.05
    assert all(each["evidence"] == "strong" for each in same["values"])


def test_each_gap_agrees_with_least_squares_on_dummies():
    table = staff([5, 5, 12, 5])
    woman = (table.sex == "f").to_numpy(float)
    design = pd.get_dummies(table[["site", "grade"]]).to_numpy(float)
    excess, left = (
        each - design @ np.linalg.lstsq(design, each, rcond=None)[0]
        for each in (woman, -table.pay.to_numpy())
    )
    for each in broken_down(table)["values"]:
        own = table.site == each["value"]
        slope = excess[own] @ left[own] / (excess[own] @ excess[own])
        assert each["gap"]["value"] == pytest.approx(slope, abs=1e-3)


def test_a_date_gives_years_in_order_and_a_test_of_change():
    entry = broken_down(staff([6, 4, 2, 0]), "start")
    assert [each["value"] for each in entry["values"]] == ["2020", "2021", "2022", "2023"]
    low, high = entry["change"]["interval"]
    assert low < -2 < high < 0
    quarters = broken_down(staff([6, 4]), "start", settings={"breakdown.period": "quarter"})
    assert [each["value"] for each in quarters["values"]] == ["2020 Q2", "2021 Q2"]


def test_a_small_value_is_listed_last_with_no_gap_and_blanks_are_kept():
    table = staff([5, 5])
    table.loc[:5, "site"], table.loc[6:200, "site"] = "tiny", None
    values = broken_down(table)["values"]
    assert values[-1]["value"] == "tiny" and values[-1]["gap"]["value"] is None
    assert sum(each["n"] + each["reference_n"] for each in values) == len(table)


def test_the_order_of_rows_the_scale_of_weights_and_repeats_change_nothing():
    table = staff([5, 5, 9], 900).assign(w=lambda each: 1 + each.index % 3, person=range(900))
    plain = broken_down(table, weight="w", ignore="person")
    shuffled = table.sample(frac=1, random_state=0).assign(w=lambda each: 1000 * each.w)
    assert broken_down(shuffled, weight="w", ignore="person") == plain
    repeated = broken_down(pd.concat([table] * 4), weight="w", cluster="person")
    for once, again in zip(plain["values"], repeated["values"], strict=True):
        assert np.ptp(again["gap"]["interval"]) > 0.95 * np.ptp(once["gap"]["interval"])


def test_the_decision_cannot_be_broken_down_by_itself():
    with pytest.raises(InputError, match="is the decision"):
        broken_down(staff([5, 5], 100), "pay")


def test_a_report_gives_every_figure_but_those_of_a_tiny_value(tmp_path):
    table = staff([5, 5, 12], 900).assign(stage=lambda each: pd.qcut(each.pay, 3, list("abc")))
    table.loc[:2, "site"] = "tiny"
    only = ["steps", "pools", "breakdown", "adverse_impact", "rates"]
    choices = {"steps": list("abc"), "pools": "site", "by": ["site", "start"], "only": only}
    result = fairdesk.audit(table.drop(columns="pay"), decision="stage", protected="sex", **choices)
    export_report(result, tmp_path / "report.html", Progress())
    lines = (tmp_path / "report.html").read_text("utf-8").split("<tr")
    rows = [line.split("</tr>")[0] for line in lines[1:]]
    assert (tiny := [row for row in rows if ">tiny<" in row])
    assert all("withheld" in row for row in tiny)
    assert any(">s2<" in row and "withheld" not in row for row in rows)
