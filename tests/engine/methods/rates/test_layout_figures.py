import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.plan.edits import Compute

PAYROLL = pd.DataFrame(
    [
        ("F", "clerk", 90, 5, ""),
        ("F", "clerk", 95, "", ""),
        ("M", "clerk", 100, 0, ""),
        ("M", "clerk", 90, 4, 6),
        ("F", "manager", 200, 10, 10),
        ("M", "manager", 200, 20, 10),
        ("M", "driver", 120, 0, 0),
        ("M", "driver", 130, 0, 0),
        ("", "driver", 500, 0, 0),
    ],
    columns=["Gender", "job", "salary", "bonus", "allowance"],
)
CHOICES = {"layouts.variable_pay": ["bonus", "allowance"], "layouts.category": "job"}


def transparency(frame=PAYROLL, **settings):
    return fairdesk.audit(
        frame,
        decision="salary",
        better="higher",
        protected=["Gender"],
        ignore=["bonus", "allowance"],
        only=["pay_transparency"],
        settings=settings,
    ).to_dict()["pay_transparency"]


def test_article_9_figures_add_up_several_pay_columns():
    found = transparency(**CHOICES)
    assert (found["lacks"], found["left_out"]["other_sex"]) == ([], 1)
    mean, median = found["mean"], found["median"]
    assert mean["total"]["gap"]["value"] == pytest.approx(1 - (410 / 3) / (680 / 5))
    assert mean["base"]["gap"]["value"] == pytest.approx(1 - (385 / 3) / (640 / 5))
    assert mean["variable"]["gap"]["value"] == pytest.approx(1 - (25 / 3) / (40 / 5))
    received = mean["variable_received"]
    assert (received["women_n"], received["men_n"], received["gap"]["value"]) == (2, 2, 0.375)
    assert median["total"]["gap"]["value"] == pytest.approx(1 - 95 / 120)
    assert median["variable"]["gap"]["value"] is None
    assert [band["women"] for band in found["quartiles"]] == [2, 0, 0, 1]


def test_a_category_at_exactly_five_percent_is_marked_and_one_sex_alone_is_undefined():
    marks = {c["label"]: c["at_least_five_percent"] for c in transparency(**CHOICES)["categories"]}
    assert marks == {"clerk": True, "driver": None, "manager": False}


@pytest.mark.parametrize("added", [("salary",), ("salary", "bonus")])
def test_variable_pay_follows_the_decision_to_full_time_and_is_counted_once(added):
    rows = [("F", 50, 40, 5), ("F", 100, 90, 10), ("M", 100, 100, 20), ("M", 100, 110, 10)]
    found = fairdesk.audit(
        pd.DataFrame(rows, columns=["sex", "rate", "salary", "bonus"]),
        edits=[Compute("full", "fte", (*added, "rate"))],
        decision="full",
        better="higher",
        protected=["sex"],
        only=["pay_transparency"],
        settings={"layouts.variable_pay": "bonus"},
    ).to_dict()["pay_transparency"]["mean"]
    assert [found[part]["women"] for part in ("base", "variable", "total")] == [85, 10, 95]


def test_coded_sexes_are_asked_for_and_never_guessed():
    coded = PAYROLL.assign(Gender=PAYROLL.Gender.map({"F": "2", "M": "1", "": ""}))
    found = transparency(coded, **CHOICES)
    assert found == {"lacks": ["layouts.women", "layouts.men"]}
    assert transparency(coded, **{"layouts.women": "2"})["mean"] == transparency()["mean"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"layouts.variable_pay": "job"}, "does not hold numbers"),
        ({"layouts.variable_pay": "salary"}, "both basic and variable"),
        ({"layouts.women": "F", "layouts.men": "F"}, "cannot both be"),
    ],
)
def test_unusable_choices_are_refused(settings, message):
    with pytest.raises(fairdesk.InputError, match=message):
        transparency(**settings)


def test_the_bias_audit_counts_the_unknown_and_uses_the_median_score():
    frame = pd.DataFrame(
        {
            "applicant_sex": ["F", "F", "M", "M", "", "M"],
            "origin": ["a", "b", "a", "b", "a", ""],
            "score": [1, 5, 4, 2, 6, 3],
        }
    )
    choices = {"decision": "score", "better": "higher", "only": ["bias_audit"]}
    choices["protected"] = ["applicant_sex", "origin"]
    assert fairdesk.audit(frame, **choices).to_dict()["bias_audit"]["lacks"] == ["layouts.race"]
    found = fairdesk.audit(frame, settings={"layouts.race": "origin"}, **choices).to_dict()
    audit = found["bias_audit"]
    assert [audit[table]["unknown"] for table in ("sex", "race", "intersection")] == [1, 1, 2]
    assert audit["median"] == 3.5
    assert [each["rate"] for each in audit["sex"]["categories"]] == [1 / 2, 1 / 3]
