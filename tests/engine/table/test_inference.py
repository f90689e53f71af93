import random

import pytest

from fairdesk.engine.audit.editing import with_answer
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import KeepValues, SetDateOrder, SetDecimal, SetType
from fairdesk.engine.table import offers, suggest
from fairdesk.engine.table.model import category_order
from tests.engine.table.reading import cells_of, lines, one_column, said, table_of


@pytest.mark.parametrize(
    ("spelled", "number"),
    [
        *(("1.234,50", 1234.5), ("1,234.50", 1234.5), ("$52,000", 52000), ("12%", 12)),
        *(("(300)", -300), ("($1,300.25)", -1300.25), ("300-", -300), ("−4", -4), ("+4", 4)),
        *(("1 234,5 €", 1234.5), ("CHF 5'200.–", 5200), ("1\xa0234", 1234), ("12,34,567", 1234567)),
        *(("1.5e3", 1500), ("1,5E+03", 1500), (".5", 0.5), ("0,125", 0.125), ("-$5", -5)),
        *(
            ("1.234.567", 1234567),
            ("１２", 12),
            ("'12", 12),
            ("52.000 €", 52000),
            ("4.125%", 4.125),
        ),
    ],
)
def test_numbers_are_read_however_they_are_spelled(spelled, number):
    table = one_column([spelled, "20", "30"])
    assert table.column("x").floats().tolist() == [number, 20, 30]
    assert not any(question.blocks for question in table.questions)


@pytest.mark.parametrize("text", ["1,2,3", "10-20", "1.2.3", "<5", "3+", "(3", "1e999x"])
def test_what_only_resembles_a_number_stays_text(text):
    assert cells_of(one_column([text, "20", "30"]))[0] == text


def test_a_mark_that_could_be_either_is_asked_about_until_something_settles_it():
    cells = ["1.234", "52.000", "950"]
    assert one_column(cells).questions[0].blocks
    assert cells_of(one_column(cells, SetDecimal("x", "comma"))) == ["1234", "52000", "950"]
    assert cells_of(one_column(cells, SetDecimal(None, "point"))) == ["1.234", "52", "950"]
    assert cells_of(one_column([*cells, "7,5"]))[0] == "1234"
    beside = table_of(lines([["x", "y"], *zip(cells, ["1,5", "2,5", "3,5"], strict=True)], ";"))
    assert (cells_of(beside)[0], beside.questions) == ("1234", ())


def test_commas_between_cells_make_the_point_likely_enough_to_go_on():
    table = one_column(["1.234", "52.125", "9.500"], separator=",")
    assert [question.blocks for question in table.questions] == [False]


@pytest.mark.parametrize("cells", [["$5", "€6", "$7"], ["12%", "0.3", "40%"]])
def test_mixed_units_are_asked_about(cells):
    assert one_column(cells).questions[0].blocks


def test_a_stray_word_among_amounts_is_asked_about():
    cells = [*map(str, range(100, 400, 10)), "tbd"] * 2
    assert '"tbd"' in one_column(cells).questions[0].text
    assert one_column(cells).questions[0].blocks
    assert cells_of(one_column(cells, SetType("x", "number")))[-1] == ""


def test_spellings_of_one_value_are_merged_with_a_notice():
    table = one_column(["Female", "female ", "FEMALE", "\xa0Female", "Male"])
    assert table.column("x").labels == ("Female", "Male")
    assert "read as one value" in said(table)
    assert len(one_column(["a", "A", "b"], KeepValues("x", ("a",))).column("x").labels) == 3


def test_an_abbreviation_is_offered_as_a_merge():
    cells = ["F", "Female", "Male", "Male"]
    [question] = one_column(cells).questions
    edits = with_answer(Plan(), question.answers[0]).edits
    assert not question.blocks
    assert cells_of(one_column(cells, *edits)) == ["Female", "Female", "Male", "Male"]
    assert not one_column(cells, *question.answers[1].edits).questions


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("religion", ["None", "Hindu", "Muslim"]),
        ("country", ["NA", "Germany", "France"]),
        ("x", ["NA", "US", "DE"]),
        ("x", ["01234", "10115", "80331"]),
        ("zip", ["60601", "10115", "80331"]),
        ("x", ["1", "2", "1"]),
        ("x", ["1.0", "0.0", "1.0"]),
        ("x", ["TRUE", "FALSE", "TRUE"]),
    ],
)
def test_codes_and_words_are_categories_kept_as_typed(name, cells):
    table = one_column(cells, name=name)
    assert (table.column(name).kind, cells_of(table, name)) == ("category", cells)


def test_blanks_are_missing():
    assert cells_of(one_column(["", "?", "N/A", "a"])) == ["", "", "", "a"]
    assert cells_of(one_column(["NA", "-", "1", "2", "3"]))[:2] == ["", ""]
    assert cells_of(one_column(["yes", "no", "NA"]))[2] == ""
    assert cells_of(one_column(["1", "1.0", "0", "NA"])) == ["1", "1", "0", ""]


def test_na_read_as_missing_can_be_agreed_to_or_kept():
    cells = ["yes", "no", "NA"]
    [question] = one_column(cells).questions
    agreed, kept = (one_column(cells, *answer.edits) for answer in question.answers)
    assert cells_of(agreed)[2] == "" and cells_of(kept)[2] == "NA"
    assert not agreed.questions and not kept.questions


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ([30, 45, 60, 999999], "999999"),
        ([30, 45, 60, -9], "-9"),
        ([0, 1, 666], "666"),
        ([-40, 10, 50, -999], "-999"),
        ([20, 60, 98, 99], None),
        ([-2, -1, 0, 1, 2], None),
        ([-1, 0, 1], None),
        ([-30, -9, 4, 12], None),
    ],
)
def test_codes_far_outside_the_range_are_asked_about(cells, code):
    questions = one_column(cells).questions
    assert [q.answers[0].edits[0].values for q in questions] == ([(code,)] if code else [])
    for question in questions:
        assert cells_of(one_column(cells, *question.answers[0].edits))[-1] == ""


@pytest.mark.parametrize(
    "spelled",
    [
        *("2021-03-25", "25/03/2021", "3/25/2021", "25.03.2021", "25-Mar-21", "March 25th, 2021"),
        *("25 März 2021", "2021/3/25", "25MAR2021", "2021-03-25T14:30:00Z", "3/25/21 2:30 PM"),
        *("Thu, 25 Mar 2021", "20210325"),
    ],
)
def test_dates_are_read_however_they_are_spelled(spelled):
    table = one_column([spelled, "2020-02-29", "1960-12-31"])
    assert cells_of(table) == ["2021-03-25", "2020-02-29", "1960-12-31"]
    assert "dates" in table.column("x").set_aside


def test_a_day_and_month_that_could_swap_are_asked_about():
    cells = ["01/02/2020", "03/04/2020", "05/06/2020"]
    assert one_column(cells).questions[0].blocks
    assert cells_of(one_column(cells, SetDateOrder("x", "month-first")))[0] == "2020-01-02"
    assert cells_of(one_column([*cells, "13/01/2020"]))[0] == "2020-02-01"


def test_counts_of_days_are_dates_where_the_name_says_so():
    assert cells_of(one_column([43831, 44000, 45000], name="date"), "date")[0] == "2020-01-01"
    assert one_column([43831, 44000, 45000]).column("x").kind == "number"


def test_labels_come_in_the_one_order_that_all_categories_have():
    cells = ["b", "10", "9", "-1.5", "É", "A", "09"]
    assert list(one_column(cells).column("x").labels) == sorted(cells, key=category_order)


def test_identifiers_names_and_free_text_are_set_aside_but_measurements_are_not():
    chance, rows = random.Random(1), range(200)
    aside = {
        "rownames": [i + 1 for i in rows],
        "EmployeeID": chance.sample(range(10**6), 200),
        "x": [f"E{i:04}" for i in rows],
        "twice": [2 * i for i in rows],
        "Last name": [f"Smith{i % 60}" for i in rows],
        "story": [f"came to see us about case {i % 150}" for i in rows],
        "nothing": ["" for _ in rows],
    }
    used = {
        "salary": chance.sample(range(30_000, 90_000), 200),
        "y": chance.sample(range(30_000, 90_000), 200),
        "noise": [chance.random() for _ in rows],
        "dept_id": [i % 6 for i in rows],
        "paid": [i % 2 for i in rows],
        "charge": [f"driving with a suspended licence {i % 40}" for i in rows],
    }
    every = aside | used
    table = table_of(lines([every, *(map(str, row) for row in zip(*every.values(), strict=True))]))
    assert {column.name for column in table.columns if column.set_aside} == set(aside)


def test_a_repeated_identifier_warns_that_rows_are_not_independent():
    assert "not independent" in said(one_column([*range(100, 130), 100], name="officer_id"))
    assert "not independent" not in said(one_column(range(100, 130), name="officer_id"))


@pytest.mark.parametrize(
    ("name", "aside", "decision", "protected"),
    [
        ("compas.csv", [], "score_text", ("sex", "race")),
        ("adult.csv", [], "income", ("sex", "race")),
        ("salaries.csv", ["rownames"], "salary", ("sex",)),
        ("berkeley_counts.csv", ["rownames"], "Admit", ("Gender",)),
        ("sample.csv", ["Feature A (i)", "Feature B (2i)", "Feature C (-i)"], "Outcome", ()),
    ],
)
def test_public_tables_get_sensible_defaults_and_hints(data, name, aside, decision, protected):
    table = table_of(data / name)
    assert [column.name for column in table.columns if column.set_aside] == aside
    assert (suggest(table).decision[0], suggest(table).protected[:2]) == (decision, protected)


def test_numeric_codes_are_one_answer_away_from_categories(data):
    [offer] = offers(table_of(data / "dutch.csv"))
    table = table_of(data / "dutch.csv", *offer.answers[0].edits)
    assert [column.name for column in table.columns if column.ordered] == ["age", "edu_level"]
