from dataclasses import replace

import pandas as pd
import pytest

from fairdesk.jobs import hiring, layoffs
from tests.tables import write_csv

STEPS = "The steps, earliest first"


@pytest.fixture
def applications(tmp_path):
    header, *rows = hiring._applications()
    return write_csv(pd.DataFrame(rows, columns=header), tmp_path)


def start(app, path, job, *only):
    """With nothing but the job's own guesses."""
    app.open(path, run=False)
    app.go("setup")
    app.pick("The job", job)
    app.session.change(replace(app.session.plan, only=only), "run less")
    app.wait()


def test_the_answer_names_the_step_and_one_step_opens_as_a_full_audit(app, applications):
    start(app, applications, "Hiring and promotion", "answer", "steps")
    app.click("Run")
    assert "Women are lost at the step from “Screened” to “Interviewed”" in app.text()
    assert "worst in Warehouse" in app.text() and "getting worse for women" in app.text()

    app.click("See the steps")
    whole = app.session.plan
    lost = next(each for each in app.session.result.to_dict()["steps"] if each["p"] < 0.001)
    app.click("Audit it in full")
    assert "This is an audit of one step" in app.text()
    answer = app.session.result.to_dict()["answer"][0]
    assert answer["n"] == lost["reached"]
    assert answer["level"] == pytest.approx(lost["passed"] / lost["reached"])
    app.click("See all the steps")
    app.click("Audit the whole process")
    assert app.session.plan == whole


def test_the_steps_are_put_in_order_and_a_withdrawal_is_placed(app, applications):
    start(app, applications, "Hiring and promotion")
    assert app.session.plan.steps == ("Applied", "Screened", "Interviewed", "Hired")
    app.select(STEPS, "Withdrew (left at an unknown step)")
    app.click("Earlier")
    app.click("Earlier")
    assert app.session.plan.steps == ("Applied", "Screened", "Withdrew", "Interviewed", "Hired")
    assert app.session.plan.favourable == ("Hired",)
    app.select(STEPS, "Withdrew (left after step 2)")
    app.pick("How the steps are recorded", "there are no steps")
    assert not any(app.session.plan.steps)


def test_a_column_for_each_step_becomes_the_decision(app, tmp_path):
    rows = [(sex, *marks) for sex in "FM" for marks in ("nn", "yn", "yy") for _ in range(9)]
    frame = pd.DataFrame(rows, columns=["sex", "Met", "Taken"]).replace({"y": "yes", "n": "no"})
    app.open(write_csv(frame, tmp_path), run=False, job="hiring", protected=["sex"])
    app.go("setup")
    app.pick("How the steps are recorded", "there is a column for each step")
    app.tick("The columns of the steps", "Met", "Taken")
    app.click("Use these")
    plan = app.session.plan
    assert (plan.steps, plan.favourable) == (("Started", "Met", "Taken"), ("Taken",))
    assert app.session.result.study.ordinary == ()


def test_a_column_is_broken_down_pooled_and_one_value_audited(app, applications):
    choices = {"decision": "Stage reached", "favourable": ["Hired"], "protected": ["Sex"]}
    app.open(applications, **choices, only=["breakdown", "pools"])
    app.go("breakdown")
    app.tick("Break the answer down by", "Job")
    assert "worse than elsewhere, beyond chance, in Warehouse" in app.text()
    app.tick("Break the answer down by", "Applied on")
    assert "in 2023 and" in app.text()
    app.tab("Within pools")
    app.tick("People compete within", "Requisition")
    assert "among those with the same Requisition" in app.text()
    app.tab("By job, place or year")
    app.pick("Column to show", "Job")
    app.select("The breakdown", "Warehouse")
    app.click("Audit only the selected value")
    assert "where Job is Warehouse" in app.text()


def test_the_what_if_list_moves_the_figures_and_nothing_else(app, tmp_path):
    header, *rows = layoffs._staff()
    frame = pd.DataFrame(rows, columns=header)
    start(app, write_csv(frame, tmp_path), "Layoffs", "pools", "age_cuts")
    assert app.session.plan.pools == ("Unit",)
    app.click("Run")
    app.go("layoffs")
    older = frame[(frame.Age >= 40) & (frame["On the list"] == "Yes")]
    assert f"40 and over | {(frame.Age >= 40).sum()} | {len(older)} |" in app.text()
    assert "do not cover age" in app.text()

    app.tab("What if")
    assert "itself unlawful" in app.text()
    plan = app.session.plan
    app.select("Everyone who was considered", older["Employee ID"].iloc[0])
    app.click("Take on or off the list")

    def figures():
        [line] = [line for line in app.text().splitlines() if line.startswith("Aged 40")]
        return [int(cell) for cell in line.split(" | ")[1::3]]

    assert figures() == [len(older), len(older) - 1]
    assert app.session.plan == plan
    app.click("Back to the real list")
    assert figures() == [len(older), len(older)]
    app.click("Take on or off the list", wait=False)
    app.session.workers.cancel_shown()
    app.wait()
    assert "Changed: 1." in app.text() and "Aged 40" not in app.text()
