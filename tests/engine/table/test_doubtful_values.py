"""Values that would give a wrong figure if taken as they stand."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.cli import main
from fairdesk.engine.plan.edits import FillBlanks, KeepValues, ScaleBelow
from fairdesk.engine.plan.questions import Unanswered
from tests.engine.table.reading import cells_of, one_column, said, table_of
from tests.tables import applicants, write_csv

SCORES = list(range(300, 851, 5)) * 2
SALARIES = list(range(31_000, 71_000, 500))
RATES = [14.5, 16.25, 19.0, 22.75, 31.5]
PAY = {"decision": "pay", "better": "higher", "protected": "sex", "only": "rates"}


def first_answer_on_the_command_line(capsys, file, options):
    """Runs, is refused, and runs again with the first option that the refusal offers."""
    given = ["audit", str(file), *options.split(), "--only", "rates", "--json", "-"]
    assert main(given) == 2
    offered = re.search(r"\((--[^)]*)\)", capsys.readouterr().err)[1]
    assert main([*given, *shlex.split(offered)]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ([*SCORES, 1111], ["1111"]),
        ([600, 700, 800, 1111], ["1111"]),
        ([*SCORES, 1111, 7777, 8888, 9999], ["1111", "7777", "8888", "9999"]),
        ([1111, *SALARIES * 2], ["1111"]),
        ([*range(20, 2500, 7), *[1111] * 30], ["1111"]),
        (["low", "middle", "high", 9999], ["9999"]),
        (["Male", "Female", -9], ["-9"]),
        ([1, 8888], ["8888"]),
        ([*range(1100, 1130)] * 2, []),
        ([*range(20, 2500, 7), 1111] * 2, []),
        (["0111", "1111", "2300"], []),
        (["7", "8", "9", "10+"], []),
    ],
)
def test_a_code_for_missing_is_asked_about_wherever_it_hides(cells, codes):
    questions = one_column(cells).questions
    assert [value for q in questions for value in q.answers[0].edits[0].values] == codes
    for question in questions:
        assert not set(codes) & set(cells_of(one_column(cells, *question.answers[0].edits)))
        assert not one_column(cells, *question.answers[1].edits).questions


@pytest.mark.parametrize(
    ("name", "ages", "code"),
    [("Applicant Age", ["<25", "25-34", ">74"], "9999"), ("edad", ["19", "44", "61"], "-1")],
)
def test_an_impossible_age_is_missing_unless_kept(name, ages, code):
    table = one_column([*ages, code], name=name)
    assert cells_of(table, name) == [*ages, ""]
    assert f"{code} are read as missing" in said(table)
    kept = one_column([*ages, code], KeepValues(name, (code,)), name=name)
    assert (cells_of(kept, name)[-1], kept.questions) == (code, ())


@pytest.mark.parametrize("cells", [[-1, 0, 1], [30, 400, 999, 1200]])
def test_an_age_on_another_scale_keeps_its_values(cells):
    assert cells_of(one_column(cells, name="age"), "age") == list(map(str, cells))


@pytest.mark.parametrize(
    ("mark", "blank", "other"), [("X", "", "NO"), ("1", "NULL", "0"), ("Hired", "n/a", "No")]
)
def test_a_decision_of_one_mark_and_blanks_asks_what_blank_means(
    tmp_path, capsys, mark, blank, other
):
    cells = [mark] * 10 + [blank] * 30 + [mark] * 20 + [blank] * 20
    frame = pd.DataFrame({"sex": ["F"] * 40 + ["M"] * 40, "hired": cells})
    choices = {"decision": "hired", "favourable": mark, "protected": "sex", "only": "rates"}
    options = f"--decision hired --favourable {mark} --protected sex"
    found = first_answer_on_the_command_line(capsys, write_csv(frame, tmp_path), options)
    assert [each["rate"] for each in found["rates"]] == [0.25, 0.5]
    result = fairdesk.audit(frame, **choices, edits=[FillBlanks("hired", other)])
    assert result.to_dict()["rates"] == found["rates"]
    with pytest.raises(fairdesk.InputError, match="only one value"):
        fairdesk.audit(frame, **choices, edits=[KeepValues("hired", ("",))])


def test_a_protected_mark_among_blanks_brings_a_warning_and_stops_nothing():
    frame = applicants(200)
    frame["veteran"] = np.where(frame.district == "north", "Yes", "")
    result = fairdesk.audit(
        frame, decision="hired", favourable="yes", protected="veteran", only="rates"
    )
    assert any(n.warning and 'Does a blank mean "No"?' in n.message for n in result.notices)


def staff(pay):
    return pd.DataFrame({"sex": ["FM"[i % 2] for i in range(len(pay))], "pay": pay})


@pytest.mark.parametrize("absurd", [[3e300], [-1e200, 2e150], [452_000_000], [8.1e11, 4.2e9]])
def test_absurd_amounts_are_asked_about_by_row(tmp_path, capsys, absurd):
    frame = staff([*SALARIES, *absurd])
    with pytest.raises(Unanswered, match=r"in rows? 81"):
        fairdesk.audit(frame, **PAY)
    options = "--decision pay --better higher --protected sex"
    found = first_answer_on_the_command_line(capsys, write_csv(frame, tmp_path), options)
    assert found["rows"]["used"] == len(SALARIES)


def test_a_very_high_amount_stops_no_audit_that_can_bear_it():
    frame = staff([*SALARIES, 12_345_678])
    [notice] = [each for each in fairdesk.audit(frame, **PAY).notices if each.warning]
    assert "12345678" in notice.message
    assert "12345678" not in notice.fact
    assert not one_column([*SALARIES, 2_500_000], name="pay").questions


@pytest.mark.parametrize(
    ("salaries", "hours"), [(SALARIES, 2080), (range(2500, 5000, 100), 173.33), ([52_000], 2080)]
)
def test_hourly_rates_among_salaries_are_asked_about(tmp_path, capsys, salaries, hours):
    frame = staff([*RATES, *(rate + 1 for rate in RATES), *salaries])
    with pytest.raises(Unanswered, match="mix pay by the hour") as asked:
        fairdesk.audit(frame, **PAY)
    answers = asked.value.question.answers
    result = fairdesk.audit(frame, **PAY, edits=answers[0].edits)
    expected = np.where(frame.pay < 100, frame.pay * hours, frame.pay)
    assert result.study.table.column("pay").floats() == pytest.approx(expected)
    options = "--decision pay --better higher --protected sex"
    found = first_answer_on_the_command_line(capsys, write_csv(frame, tmp_path), options)
    assert found == result.to_dict()
    as_they_stand = fairdesk.audit(frame, **PAY, edits=answers[-1].edits)
    assert as_they_stand.study.table.column("pay").floats().tolist() == frame.pay.tolist()


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("salary", [0, 1, *SALARIES]),
        ("salary", [900, 2400, 7000, *SALARIES]),
        ("bonus", [*RATES, *SALARIES]),
        ("wage", [*RATES, 9999]),
    ],
)
def test_token_pay_part_years_bonuses_and_codes_are_not_taken_for_hourly_rates(name, cells):
    assert "by the hour" not in said(one_column(cells, name=name))


@pytest.mark.parametrize(
    ("cells", "factor", "cause"), [("abc", 2, "not read as numbers"), ("123", 0, "above 0")]
)
def test_a_scale_that_cannot_apply_is_refused(cells, factor, cause):
    with pytest.raises(fairdesk.InputError, match=cause):
        one_column(cells, ScaleBelow("x", 100, factor))


def test_v_and_m_are_not_taken_for_women_and_men_unasked():
    frame = staff([400, 300] * 20 + [440, 330] * 20).replace({"sex": {"F": "V"}})
    choices = PAY | {"only": "pay_transparency"}
    asked = fairdesk.audit(frame, **choices).to_dict()
    assert "layouts.women" in asked["pay_transparency"]["lacks"]
    assert "--set layouts.women=M or --set layouts.women=V" in str(asked["notices"])
    told = fairdesk.audit(frame, **choices, settings={"layouts.women": "M"}).to_dict()
    assert (told["pay_transparency"]["women"], told["pay_transparency"]["men"]) == ("M", "V")


def test_no_public_table_gains_a_question_that_stops_an_audit(data):
    for name in ("salaries.csv", "logib_example.csv", "hmda_2024_one_lender.csv", "compas.csv"):
        assert not any(q.blocks or q.blocks_decision for q in table_of(data / name).questions)
