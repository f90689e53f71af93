import math

import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.errors import InputError
from fairdesk.engine.study.guesses.steps import step_order
from fairdesk.engine.table.model import Column
from fairdesk.report.export import summary_text

STEPS = ["applied", "met", "hired"]
COUNTS = {
    "f": {"applied": 60, "met": 10, "hired": 20, "left": 10},
    "m": {"applied": 20, "met": 55, "hired": 20, "left": 5},
}
TABLE = pd.DataFrame(
    [(sex, stage, n) for sex, own in COUNTS.items() for stage, n in own.items()],
    columns=["sex", "stage", "n"],
)


def audit(steps=STEPS, only=("steps",), **more):
    choices = {"decision": "stage", "protected": "sex", "count": "n", "leave_out": ["left"]}
    return fairdesk.audit(TABLE, steps=steps, only=only, **choices | more)


def counts(result):
    return [(each["step"], each["reached"], each["passed"]) for each in result.to_dict()["steps"]]


def test_the_steps_ratios_multiply_to_the_overall_one():
    content = audit(only=["steps", "answer"]).to_dict()
    overall = content["answer"][0]["good_ratio"]["value"]
    assert math.prod(each["ratio"] for each in content["steps"]) == pytest.approx(overall)


def test_withdrawals_count_up_to_the_step_at_which_they_left():
    assert counts(audit()) == [("met", 90, 30), ("hired", 30, 20)]
    placed = audit(["applied", "met", "left", "hired"])
    assert counts(placed) == [("met", 100, 40), ("hired", 30, 20)]
    assert counts(audit([*STEPS, "left"])) == counts(audit())
    withdrew = [(each["n"], each["withdrew"]) for each in placed.to_dict()["withdrawals"]]
    assert withdrew == [(100, 10), (100, 5)]


def test_a_value_with_no_place_is_refused_by_name():
    with pytest.raises(InputError, match='also holds "left"'):
        audit(leave_out=[])
    with pytest.raises(InputError, match='no value "mett"'):
        audit(["applied", "mett", "hired"])


def test_a_column_for_each_step_gives_the_same_steps():
    table = TABLE[TABLE.stage != "left"]
    wide = table.assign(met=table.stage != "applied", hired=table.stage == "hired")
    wide = wide.drop(columns="stage")
    result = fairdesk.audit(wide, steps=STEPS[1:], protected="sex", count="n", only="steps")
    assert counts(result) == counts(audit())


@pytest.mark.parametrize(
    "order",
    [
        (
            "New",
            "Phone screen",
            "1st interview",
            "Final interview",
            "Offer",
            "Offer declined",
            "Hired",
        ),
        ("Rejected at screening", "Rejected after interview", "Withdrew after interview", "Hired"),
        ("2 Sift", "9 Board", "10 Post"),
    ],
)
def test_the_order_is_guessed_from_the_words(order):
    assert step_order(Column.of_labels("stage", [0], order)) == order


def test_no_order_is_guessed_where_a_value_names_no_step():
    assert (
        step_order(Column.of_labels("stage", [0], ["Applied", "Interview", "Rejected", "Hired"]))
        == ()
    )


@pytest.mark.parametrize("job", [None, "hiring"])
def test_teal_names_the_exam(data, job):
    steps = None if job else ["failed exam", "passed, not promoted", "promoted"]
    choices = {"decision": "furthest_step", "protected": "race", "count": "count"}
    result = fairdesk.audit(
        data / "teal_funnel.csv", job=job, steps=steps, only=["answer", "steps", "rates"], **choices
    )
    exam = result.to_dict()["steps"][0]
    assert (exam["group"], exam["evidence"]) == ({"race": "Black"}, "strong")
    assert (exam["ratio"], exam["p"]) == pytest.approx((0.681, 0.000404), rel=1e-3)
    text = summary_text(result)
    assert "are lost at the step from “failed exam”" in " ".join(text.split())
    assert text.index("Black") < text.index("White") and "four-fifths" not in text


def test_the_made_up_applications_give_the_step_the_jobs_and_the_worsening(data):
    applications, candidates = (
        pd.read_csv(data / f"made_up_{name}.csv") for name in ("applications", "candidates")
    )
    result = fairdesk.audit(
        applications.merge(candidates, how="left"),
        job="hiring",
        decision="Stage Reached",
        protected=["Gender", "Race/Ethnicity"],
        by=["Job Title", "Application Date"],
        only=["answer", "steps"],
    )
    [lost] = [each for each in result.to_dict()["steps"] if each["evidence"] == "strong"]
    figures = ("step", "passed", "reached", "reference_passed", "reference_reached")
    assert [lost[key] for key in figures] == ["Interviewed", 506, 1101, 692, 1189]
    jobs = {each["value"] for each in lost["breakdown"][0]["values"] if each["stands_out"]}
    assert jobs == {"Software Engineer", "Warehouse Associate"}
    text = " ".join(summary_text(result).split())
    assert all(job in text for job in jobs) and "getting worse for women" in text
