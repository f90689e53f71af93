"""What every stage in the catalogue must hold, whatever it computes."""

import json
import re
import threading

import pandas as pd
import pytest

import fairdesk
from fairdesk.choices import plan_from
from fairdesk.engine import codec
from fairdesk.engine.audit.catalogue import STAGES
from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.errors import Cancelled
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.report.export import export_report, summary_text
from tests.tables import HIRING, PAY, applicants

# These list the file's own rows, so their numbers follow its order.
ABOUT_ROWS = ("rows", "individuals", "repair", "expected_pay", "pay_plans")
CASES = {
    "categories": (applicants(), HIRING),
    "missing": (applicants(missing=0.04), HIRING),
    "numeric": (applicants(decision="pay"), PAY),
}


def everything(frame, choices, **more):
    within = {"shift": "day"} if "shift" in frame else {"sex": list(frame.sex)}
    return fairdesk.audit(frame, **choices, also=list(STAGES), within=within, **more)


def without_row_numbers(result):
    content = result.to_dict()
    return {key: content[key] for key in content if not key.startswith(ABOUT_ROWS)}


@pytest.fixture(scope="module", params=CASES)
def case(request):
    frame, choices = CASES[request.param]
    return frame, choices, everything(frame, choices)


def test_every_stage_has_its_key_in_strict_json(case):
    content = json.loads(case[2].to_json(), parse_constant=pytest.fail)
    assert set(STAGES) <= set(content)
    rows = content["rows"]
    assert rows["read"] == rows["used"] + sum(entry["count"] for entry in rows["left_out"])


def test_the_order_of_rows_and_columns_changes_nothing(case):
    frame, choices, result = case
    shuffled = frame.sample(frac=1, random_state=1)[frame.columns[::-1]]
    assert without_row_numbers(everything(shuffled, choices)) == without_row_numbers(result)


def test_counts_give_the_same_audit_as_a_row_a_person(case):
    frame, choices, result = case
    counts = frame.groupby(list(frame.columns)).size().reset_index(name="n")
    counted = without_row_numbers(everything(counts, choices, count="n"))
    assert counted | {"notices": []} == without_row_numbers(result) | {"notices": []}


def test_every_output_survives_storage(case):
    result = case[2]
    for stage in result.stages:
        stored = json.dumps(codec.encode(result[stage]), allow_nan=False)
        again = codec.decode(stage.output, json.loads(stored))
        assert json.dumps(codec.encode(again)) == stored, stage.name


@pytest.mark.parametrize("stage", ["rates", "rule_list", "graph"])
def test_a_stage_alone_gives_what_it_gives_among_the_others(case, stage):
    frame, choices, result = case
    alone = fairdesk.audit(frame, **choices, only=[stage]).to_dict()
    assert alone[stage] == result.to_dict()[stage]
    assert set(alone) & set(STAGES) == {stage}


AWKWARD = {
    "two people": pd.DataFrame({"sex": ["f", "m"], "hired": ["no", "yes"]}),
    "no other column": applicants(200)[["sex", "hired"]],
    "a group of one": applicants(200).assign(sex=["x"] + ["f", "m"] * 99 + ["f"]),
    "one favourable row": applicants(200).assign(hired=["yes"] + ["no"] * 199),
    "the group settles it": applicants(200).pipe(
        lambda frame: frame.assign(hired=frame.sex.map({"male": "yes", "female": "no"}))
    ),
    "constant, blank and copied columns": applicants(200).pipe(
        lambda frame: frame.assign(same="1", blank="", twin=frame.sex, again=frame.grade)
    ),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_table_is_audited_and_reported(name, tmp_path):
    result = everything(AWKWARD[name], HIRING | {"protected": ["sex"]})
    assert set(STAGES) <= set(json.loads(result.to_json()))
    export_report(result, tmp_path / "report.html", Progress())
    words = summary_text(result) + (tmp_path / "report.html").read_text("utf-8")
    assert re.findall(r".{0,40}\b(?:nan|inf|[a-z]+ None)\b.{0,20}", words) == []


def test_a_changed_role_recomputes_only_what_depends_on_it():
    first = fairdesk.audit(applicants(), **HIRING, only=["rates"])
    auditor, plan = Auditor(first.study.table), plan_from(HIRING, Plan())
    auditor.run(plan)
    changed = plan.with_role("grade", "justified")
    kept = set(auditor.recall(changed).finished)
    assert {"rule_list", "influence", "expansion", "graph"} <= kept
    assert not {"findings", "effects"} & kept
    assert auditor.run(changed).to_json() == Auditor(auditor.table).run(changed).to_json()
    assert auditor.recall(plan).is_complete


def test_cancelling_stops_the_audit_and_leaves_no_thread():
    table = fairdesk.audit(applicants(), **HIRING, only=["rates"]).study.table
    progress = Progress(lambda label, fraction: fraction > 0.2 and progress.cancel())
    with pytest.raises(Cancelled):
        Auditor(table).run(plan_from(HIRING, Plan()), progress)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("stage")]
