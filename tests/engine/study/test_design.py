"""Clusters and survey weights, from the analyst's choice to the study's sample."""

import numpy as np
import pytest

import fairdesk
from tests.tables import HIRING, applicants

PEOPLE = [f"E{number // 3}" for number in range(300)]


def audited(choices=(), **columns):
    frame = applicants(300).assign(**columns)
    return fairdesk.audit(frame, **HIRING, **dict(choices), only=["rates"])


def said_of(result, column):
    return " ".join(notice.message for notice in result.notices if notice.column == column)


def test_a_persons_identifier_that_repeats_is_the_cluster():
    result = audited(employee_id=PEOPLE)
    assert result.to_dict()["rows"]["clusters"] == 100
    assert "repeats" in said_of(result, "employee_id")
    assert audited({"cluster": ""}, employee_id=PEOPLE).study.sample.is_simple


@pytest.mark.parametrize("name", ["branch_id", "lender", "requisition_id", "badge_number"])
def test_a_place_or_an_official_is_never_the_cluster_unasked(name):
    assert audited(**{name: PEOPLE}).study.sample.is_simple


def test_the_cluster_and_the_weight_explain_nothing():
    weights = np.arange(300) % 7 + 0.5
    study = audited({"cluster": "nr", "weight": "w"}, nr=np.arange(300) // 10, w=weights).study
    assert not {"nr", "w"} & {column.name for column in study.columns}
    assert (study.sample.units, study.people) == (30, 300)
    assert study.sample.weights.sum() == pytest.approx(300)


def test_a_row_without_a_weight_is_accounted_for():
    rows = audited({"weight": "w"}, w=["", "0", *["1.5", "2"] * 149]).to_dict()["rows"]
    reasons = {entry["reason"]: entry["count"] for entry in rows["left_out"]}
    assert reasons == {'the weight "w" is blank': 1, 'the weight "w" is zero': 1}


def test_a_row_without_a_cluster_is_its_own():
    result = audited({"cluster": "nr"}, nr=["", "", "", *PEOPLE[3:]])
    assert result.study.sample.units == 102
    assert '"nr" is blank in 3 rows' in said_of(result, "nr")


@pytest.mark.parametrize(
    "choice, cells, cause",
    [
        ("weight", ["-2", *["1"] * 299], "holds -2.*cannot be negative"),
        ("weight", "", "is blank in every row"),
        ("weight", ["heavy", "light"] * 150, "does not hold numbers"),
        ("cluster", "A", "has only one value"),
        ("cluster", "", "has only blanks"),
    ],
)
def test_a_bad_weight_or_cluster_is_refused_by_name(choice, cells, cause):
    with pytest.raises(fairdesk.InputError, match=f'{choice} column "odd" {cause}'):
        audited({choice: "odd"}, odd=cells)


def test_unknown_is_not_taken_as_the_reference():
    result = audited({"reference": {"race": "Unknown"}}, race=["A", "B", ""] * 100)
    assert "cannot be the reference" in said_of(result, "race")
    assert result.study.grouping("race").reference(result.plan) in (0, 1)
