import json

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep, proportions_ztest

import fairdesk
from fairdesk.engine import codec
from fairdesk.engine.stats import contingency


def counts(**groups):
    rows = [
        (name, hired, n)
        for name, (hits, people) in groups.items()
        for hired, n in (("yes", hits), ("no", people - hits))
    ]
    return pd.DataFrame(rows, columns=["group", "hired", "n"])


def rates(frame, **choices):
    choices = {"favourable": ["yes"], "protected": ["group"], "count": "n", **choices}
    result = fairdesk.audit(frame, decision="hired", only=["rates"], **choices).to_dict()
    return {", ".join(each["group"].values()): each for each in result["rates"]}


def test_the_textbook_case_gives_its_ratio_tests_and_shortfall():
    low = rates(counts(a=(12, 40), b=(48, 80)))["a"]
    assert (low["impact_ratio"], low["below_four_fifths"]) == (0.5, True)
    assert low["z"] == pytest.approx(-3.098, abs=5e-4)
    assert low["fisher_p"] == pytest.approx(0.003409, abs=5e-7)
    assert (low["shortfall"], low["shortfall_to_highest"]) == (8, 12)


def test_only_a_ratio_below_four_fifths_is_flagged():
    found = rates(counts(a=(60, 100), b=(45, 100), c=(48, 100), d=(51, 100)))
    assert [(each["impact_ratio"], each["below_four_fifths"]) for each in found.values()] == [
        (1, False),
        (0.75, True),
        (0.8, False),
        (0.85, False),
    ]


def test_a_ratio_of_exactly_four_fifths_survives_floating_point():
    low = rates(counts(a=(8, 100), b=(10, 100)))["a"]
    assert (low["impact_ratio"], low["below_four_fifths"]) == (0.8, False)


@pytest.mark.parametrize(
    ("own", "highest", "ratio"), [((555, 1181), (667, 1390), 0.979), ((7, 17), (215, 412), 0.789)]
)
def test_the_new_york_examples(own, highest, ratio):
    assert rates(counts(a=own, b=highest))["a"]["impact_ratio"] == pytest.approx(ratio, abs=5e-4)


def test_a_group_under_two_percent_is_listed_but_never_the_highest():
    found = rates(counts(a=(250, 500), b=(200, 481), tiny=(19, 19)))
    assert found["a"]["impact_ratio"] == 1
    assert (found["tiny"]["impact_ratio"], found["tiny"]["under_two_percent"]) == (2, True)
    assert rates(counts(a=(250, 500), b=(200, 480), c=(20, 20)))["c"]["impact_ratio"] == 1


def test_people_with_no_value_are_counted_as_unknown_and_never_the_highest():
    found = rates(counts(**{"a": (50, 100), "b": (40, 100), "": (90, 100)}))
    assert (found["Unknown"]["n"], found["Unknown"]["unknown"]) == (100, True)
    assert found["a"]["impact_ratio"] == 1


def test_a_highest_rate_of_zero_leaves_ratios_undefined():
    found = rates(counts(a=(0, 500), b=(0, 500), tiny=(3, 5)))
    assert {(e["impact_ratio"], e["below_four_fifths"]) for e in found.values()} == {(None, None)}


def test_a_reference_with_no_good_outcome_has_a_ratio_of_zero():
    found = rates(counts(a=(0, 50), b=(20, 50)), reference={"group": "a"})
    assert (found["a"]["impact_ratio"], found["a"]["below_four_fifths"]) == (0, True)
    low, high = found["a"]["impact_ratio_interval"]
    assert low == 0 < high < 0.25
    assert found["b"]["impact_ratio"] == 1


def test_groups_coded_1_and_2_with_a_favourable_value_of_0():
    frame = pd.DataFrame({"group": [1, 1, 2, 2], "hired": [0, 1, 0, 1], "n": [30, 10, 10, 30]})
    found = rates(frame, favourable=[0])
    assert (found["1"]["rate"], found["2"]["rate"]) == (0.75, 0.25)


def test_an_intersection_is_compared_with_the_highest_intersection():
    frame = pd.concat(
        [
            counts(a=(50, 100), b=(20, 100)).assign(sex="F"),
            counts(a=(40, 100), b=(80, 100)).assign(sex="M"),
        ]
    )
    found = rates(frame, protected=["group", "sex"])
    assert len(found) == 8
    assert found["b, F"]["impact_ratio"] == 0.25
    assert found["b, F"]["highest"] == {"group": "b", "sex": "M"}
    assert found["b, F"]["corrected_p"] == pytest.approx(6 * found["b, F"]["fisher_p"])


def test_too_many_combined_groups_are_left_out_with_a_notice():
    first, second = np.divmod(np.arange(2500), 50)
    frame = pd.DataFrame({"a": [f"a{i}" for i in first], "b": [f"b{i}" for i in second]})
    frame["hired"] = np.random.default_rng(0).choice(["yes", "no"], 2500)
    choices = {"decision": "hired", "favourable": ["yes"], "protected": ["a", "b"]}
    result = fairdesk.audit(frame, only=["rates"], **choices).to_dict()
    assert len(result["rates"]) == 100
    assert any("a with b" in notice["message"] for notice in result["notices"])


def test_intervals_and_z_agree_with_statsmodels():
    rng = np.random.default_rng(1)
    for _ in range(25):
        own, other = ((int(rng.integers(3, n - 2)), int(n)) for n in rng.integers(10, 400, 2))
        score = confint_proportions_2indep(
            *own, *other, compare="ratio", method="score", correction=False
        )
        assert contingency.ratio(own, other).interval == pytest.approx(score, rel=1e-5)
        newcombe = confint_proportions_2indep(*own, *other, method="newcomb")
        assert contingency.difference(own, other).interval == pytest.approx(newcombe)
        z, _ = proportions_ztest(*zip(own, other, strict=True))
        assert contingency.pooled_z(own, other) == pytest.approx(z)


@pytest.mark.parametrize("own", [(0, 1), (1, 1), (5, 5), (1, 10**11), (10**11, 10**11)])
@pytest.mark.parametrize("other", [(1, 1), (7, 7), (1, 10**11), (10**11, 10**11)])
def test_extreme_counts_have_an_interval_around_the_ratio(own, other):
    ratio = contingency.ratio(own, other)
    assert ratio.interval[0] <= ratio.value <= ratio.interval[1]


@pytest.mark.parametrize("good", [{"better": "higher"}, {"favourable": ["3", "4"]}])
def test_order_and_counts_change_no_byte_and_outputs_can_be_stored(good):
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(
        {
            "sex": rng.choice(["F", "M", ""], 600, p=[0.45, 0.45, 0.1]),
            "race": rng.choice(["x", "y", "z"], 600),
            "unit": rng.choice(["a", "b", ""], 600),
            "bonus": rng.choice([0, 0.1, 0.7], 600),
            "later": rng.choice(["ok", "bad", ""], 600),
            "level": rng.integers(1, 5, 600),
        }
    )
    counted = frame.value_counts().reset_index(name="n").iloc[::-1, ::-1]
    choices = {
        "decision": "level",
        "protected": ["sex", "race"],
        "justified": ["unit"],
        "ignore": ["bonus"],
        "actual": {"later": "ok"},
        "only": ["rates", "bias_audit", "pay_transparency"],
        "settings": {"layouts.variable_pay": "bonus", "layouts.category": "unit"},
        **good,
    }
    result = fairdesk.audit(frame, **choices)
    first, second = result.to_dict(), fairdesk.audit(counted, count="n", **choices).to_dict()
    assert json.dumps(first | {"rows": 0}) == json.dumps(second | {"rows": 0})
    for stage in result.stages:
        stored = json.loads(json.dumps(codec.encode(result[stage])))
        assert codec.decode(stage.output, stored) == result[stage]
