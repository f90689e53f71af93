import argparse
import shlex

import pytest

import fairdesk
from fairdesk.cli.reading import add_reading_options, with_reading_options
from fairdesk.engine.audit.editing import is_named_in, with_answer, with_edits, without_edit
from fairdesk.engine.conditions import Condition
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import (
    Bin,
    Combine,
    Compute,
    DatePart,
    MarkMissing,
    MergeValues,
    RenameColumn,
    SetType,
    StackCounts,
)
from fairdesk.engine.table import offers
from tests.engine.table.reading import CLEAN, cells_of, content, lines, saved, table_of

STAFF = (
    "born,left,pay,extra,rate,race_a,race_b\n"
    "1980-06-15,2020-06-15,4000,,80,1,0\n"
    "1980-06-16,2000-12-16,5000,500,100,1,1\n"
    "2000-02-29,2010-02-28,999999,0,0,0,0\n"
)


@pytest.mark.parametrize(
    ("edit", "cells"),
    [
        (Compute("x", "sum", ("pay", "extra")), ["4000", "5500", "999999"]),
        (Compute("x", "ratio", ("pay", "rate")), ["50", "50", ""]),
        (Compute("x", "difference", ("pay", "extra")), ["", "4500", "999999"]),
        (Compute("x", "fte", ("pay", "extra", "rate")), ["5000", "5500", ""]),
        (Compute("x", "years", ("born", "left")), ["40", "20.5", "10"]),
        (DatePart("x", "born", "age", "2020-06-15"), ["40", "39", "20"]),
        (DatePart("x", "born", "month"), ["6", "6", "2"]),
        (DatePart("x", "born", "year"), ["1980", "1980", "2000"]),
        (Bin("x", "pay", (5000.0,)), ["under 5000", "5000 and over", "5000 and over"]),
        (Combine("x", ("race_a", "race_b")), ["a", "More than one", "None of these"]),
    ],
)
def test_new_columns_hold_what_their_formula_says(edit, cells):
    assert cells_of(table_of(STAFF, edit)) == cells


def test_a_computed_column_follows_later_corrections_to_its_inputs_and_itself():
    total = Compute("x", "sum", ("pay", "extra"))
    edits = (total, MarkMissing("pay", ("999999",)), MergeValues("x", ("4000",), "1"))
    assert cells_of(table_of(STAFF, *edits)) == ["1", "5500", ""]


def test_a_renamed_column_is_known_by_its_new_name():
    table = table_of(CLEAN, RenameColumn("age", "x"), SetType("x", "category"))
    assert table.column("x").kind == "category"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (SetType("agee", "number"), 'Did you mean "age"'),
        (SetType("team", "number"), "cannot be read as numbers"),
        (MergeValues("team", ("Sails",), "IT"), 'Did you mean "Sales"'),
        (Compute("age", "sum", ("age", "age")), "name of its own"),
        (Compute("x", "sum", ("age", "team")), "does not hold numbers"),
        (Combine("x", ("hired", "team")), "not a yes/no column"),
    ],
)
def test_an_edit_that_cannot_apply_names_the_cause(edit, message):
    with pytest.raises(fairdesk.InputError, match=message):
        table_of(CLEAN, edit)


def test_other_choices_keep_in_step_with_edits():
    plan = with_edits(Plan(decision="d", favourable=("Y",)), MergeValues("d", ("Y",), "yes"))
    assert plan.favourable == ("yes",)
    total = Compute("x", "sum", ("a", "b"))
    plan = with_edits(Plan(protected=("y",)), total, Bin("y", "x", (1.0,)))
    assert without_edit(plan, total) == Plan()


def test_a_setting_follows_the_column_that_it_names():
    total = Compute("x", "sum", ("a", "b"))
    plan = Plan().with_setting("rates.strata", ("c", "x")).with_setting("layouts.category", "x")
    plan = plan.with_setting("influence.model", "tree")
    assert is_named_in(plan, "c")
    assert not is_named_in(plan, "tree")
    left = without_edit(with_edits(plan, total), total)
    assert dict(left.settings) == {"rates.strata": ("c",), "influence.model": "tree"}


def test_a_filter_follows_a_renamed_value():
    plan = Plan(where=(Condition("a", "in", ("x", None)), Condition("b", "==", "x")))
    plan = with_edits(plan, MergeValues("a", ("x",), "y"))
    assert plan.where == (Condition("a", "in", ("y", None)), Condition("b", "==", "x"))


def audit(tmp_path, text, **choices):
    choices = {"decision": "hired", "favourable": ["yes"], "protected": ["sex"]} | choices
    return fairdesk.audit(saved(tmp_path, "a.csv", text), only=["rates"], **choices).to_dict()


def test_a_count_column_for_each_outcome_gives_the_audit_of_a_row_a_person(tmp_path):
    counts = [
        ["F", "a", "3", "9"],
        ["F", "b", "0", "4"],
        ["M", "a", "8", "2"],
        ["M", "b", "5", "5"],
    ]
    people = [
        [sex, team, outcome]
        for sex, team, *cells in counts
        for outcome, count in zip(("yes", "no"), cells, strict=True)
        for _ in range(int(count))
    ]
    wide = lines([["sex", "team", "yes", "no"], *counts])
    stacked = audit(tmp_path, wide, edits=[StackCounts("hired", ("yes", "no"))], count="Count")
    assert stacked["rates"] == audit(tmp_path, lines([["sex", "team", "hired"], *people]))["rates"]


def with_column(name, cells):
    rows = CLEAN.replace(",", ";").splitlines()
    return lines(zip(rows, [name, *cells * 25], strict=False), ";")


def test_a_question_blocks_only_an_audit_that_uses_its_column(tmp_path):
    text = with_column("x", ["1.234", "2.500", "950"])
    with pytest.raises(fairdesk.InputError, match="--decimal x=comma"):
        audit(tmp_path, text)
    with pytest.raises(fairdesk.InputError, match="--decimal x=comma"):
        audit(tmp_path, text, ignore=["x"], edits=[Compute("y", "sum", ("x", "age"))])
    assert audit(tmp_path, text, ignore=["x"])["rows"]["used"] == 25


def test_offers_and_unread_rows_reach_the_result(tmp_path):
    result = audit(tmp_path, with_column("x", ["1", "2", "3", "999"]) + "Male;30\n")
    notices = " ".join(notice["message"] for notice in result["notices"])
    assert "--missing x=999" in notices
    assert "Line 27" in notices
    assert (result["rows"]["read"], result["rows"]["left_out"][0]["count"]) == (26, 1)


def test_pay_beside_working_time_warns_until_it_is_scaled(tmp_path):
    text = with_column("salary;hours", ["3000;20", "5000;40", "5200;40"])
    choices = {"favourable": None, "better": "higher", "reference": {"sex": "Male"}}
    assert "full-time" in str(audit(tmp_path, text, decision="salary", **choices)["notices"])
    scaled = [Compute("x", "fte", ("salary", "hours"), 40.0)]
    [notice] = audit(tmp_path, text, decision="x", edits=scaled, **choices)["notices"]
    assert notice["message"] == '"salary" is ignored: "x" is made from it.'


def test_rows_can_be_filtered_by_date():
    table = table_of(STAFF)
    assert table.mask([Condition("born", ">", "1980-06-15")]).tolist() == [False, True, True]


def plan_from_options(typed):
    parser = argparse.ArgumentParser()
    add_reading_options(parser)
    return with_reading_options(parser.parse_args(shlex.split(typed)), Plan())


@pytest.mark.parametrize(
    "text",
    [
        with_column("a=b, c", ["1.234", "2.500", "950"]),
        with_column("x", ["01/02/2020", "03/04/2020", "05/06/2020"]),
        with_column("x", ["10", "20", "30", "-9", "999"]),
        with_column("x", ["F", "Female", "M", "Male", "NA", "Other"]),
        with_column("x", ["$1", "€2", "$3"]),
        with_column("black;white", ["0;1", "1;0"]),
        with_column("status", ["1", "2", "3"]),
        "g,won,lost\na,1,5\nb,2,6\nc,3,9\n",
        CLEAN + "Male,30\n",
    ],
)
def test_each_answer_has_an_option_that_does_the_same(text):
    def read(plan):
        return table_of(text, *plan.edits, **vars(plan.reading))

    table = table_of(text)
    questions = (*table.questions, *offers(table))
    assert questions
    for question in questions:
        for answer in question.answers:
            typed = read(plan_from_options(answer.option))
            assert content(typed) == content(read(with_answer(Plan(), answer)))
            assert question not in (*typed.questions, *offers(typed))


def test_options_make_computed_columns_and_name_their_form_when_mistyped():
    plan = plan_from_options(
        "--compute x=fte:pay,rate,80 --compute y=age:born,2020-01-31 --bin z=x,5"
    )
    assert plan.edits == (
        Compute("x", "fte", ("pay", "rate"), 80.0),
        DatePart("y", "born", "age", "2020-01-31"),
        Bin("z", "x", (5.0,)),
    )
    with pytest.raises(fairdesk.InputError, match="takes NEW=COL,CUT"):
        plan_from_options("--bin z=x,five")
