import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.conditions import Condition
from fairdesk.engine.plan.reporting import Words
from fairdesk.report.messages import Vocabulary, say

ROWS = 120


def vocabulary(columns, chosen=None, **choices):
    frame = pd.DataFrame({name: np.resize(values, ROWS) for name, values in columns.items()})
    if "decision" not in choices:
        frame["out"] = np.resize(["a", "b", "b", "a", "b", "a", "a"], ROWS)
        choices |= {"decision": "out", "favourable": ["a"]}
    if "protected" not in choices:
        frame["side"] = np.resize(list("xxyxy"), ROWS)
        choices["protected"] = ["side"]
    return Vocabulary(fairdesk.audit(frame, only=["rates"], **choices).study, chosen or Words())


@pytest.mark.parametrize(
    ("column", "values", "label", "expected"),
    [
        ("Sex", ["F", "M"], "F", "women"),
        ("applicant_gender", ["Female", "Male"], "Male", "men"),
        ("sex", ["H", "M"], "M", "people whose sex is M"),
        ("sex", ["F", "Female", "M"], "F", "people whose sex is F"),
        ("sex", ["1", "2"], "1", "people whose sex is 1"),
        ("race", ["black", "white"], "black", "Black people"),
        ("race", ["Other", "White"], "Other", "people whose race is Other"),
        ("Race", ["B", "H", "W"], "H", "Hispanic people"),
        ("race", ["A", "B", "C"], "B", "people whose race is B"),
        ("Age", range(20, 65), "40 and over", "people aged 40 and over"),
        ("age_cat", ["Greater than 45", "25 - 45"], "Greater than 45", "people over 45"),
        ("Age", range(20, 65), "under 40", "people under 40"),
    ],
)
def test_a_group_is_reworded_only_where_its_meaning_is_plain(column, values, label, expected):
    words = vocabulary({column: list(values)}, protected=[column])
    assert words.group(((column, label),)) == expected


def test_the_analysts_words_come_first_and_combine():
    chosen = Words("applicant", "applicants", (("caste", "d", "Dalits"),), bad="turned away")
    columns = {"sex": ["F", "M"], "race": ["Black", "White", "White"], "caste": list("ddeee")}
    words = vocabulary(columns, chosen, protected=list(columns))
    assert words.group((("race", "Black"),)) == "Black applicants"
    assert words.label((("sex", "F"), ("race", "Black"))) == "Black women"
    assert (words.group((("caste", "d"),)), words.label((("caste", "e"),))) == (
        "Dalits",
        "caste: e",
    )
    said = say("{who} was {bad}.", about=9, who=words.counted(1), bad=words.bad)
    assert said == "1 applicant was turned away."


@pytest.mark.parametrize(
    ("column", "values", "good", "expected"),
    [
        ("is_hired", ["yes", "no"], "yes", ("hired", "not hired")),
        ("Selected for RIF", ["Yes", "No"], "No", ("not selected for RIF", "selected for RIF")),
        ("search_conducted", ["1", "0"], "0", ("not searched", "searched")),
        ("action", ["Approved", "Denied"], "Approved", ("approved", "denied")),
        ("action", ["Hired", "Rejected", "Withdrew"], "Hired", ("hired", "not hired")),
        ("action", ["Not hired", "ok"], "ok", ("hired", "not hired")),
        (
            "defaulted",
            ["1", "0"],
            "0",
            ("recorded as “0” under defaulted", "recorded as “1” under defaulted"),
        ),
    ],
)
def test_outcomes_can_follow_were(column, values, good, expected):
    words = vocabulary({column: values}, decision=column, favourable=[good])
    assert (words.good, words.bad) == expected


@pytest.mark.parametrize(("usual", "expected"), [(52_000, "12 CHF"), (21, "12.35 CHF")])
def test_money_has_the_digits_that_its_usual_size_calls_for(usual, expected):
    pay = {"Base_Salary": usual + np.arange(13) / 4}
    words = vocabulary(pay, Words(unit="CHF"), decision="Base_Salary", better="higher")
    assert words.amount(12.3456).in_sentence() == expected
    assert words.decision == "base salary"


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ([("Year", ">", 2022.0)], "Year is 2023 or later"),
        ([("Year", ">", 2024.0)], "Year is 2025"),
        ([("n_kids", "<=", 2.5)], "children is 2 or less"),
        ([("n_kids", "<=", 7.0), ("n_kids", ">", 2.5)], "children is 3 to 7"),
        ([("share", ">", 0.25)], "share is over 0.25"),
        ([("day", "<=", 2024.0 + 2.6 / 366)], "day is 2024-01-03 or earlier"),
    ],
)
def test_thresholds_read_as_the_columns_values_do(conditions, expected):
    columns = {
        "Year": range(2010, 2026),
        "n_kids": range(17),
        "share": np.arange(19) / 19,
        "day": [f"2024-01-{day:02}" for day in range(1, 24)],
    }
    words = vocabulary(columns, Words(columns=(("n_kids", "children"),)))
    assert words.where(Condition(*each) for each in conditions) == expected


def test_a_person_is_shown_by_their_own_identifier():
    assert vocabulary({"Employee ID": [f"E{n:04}" for n in range(ROWS)]}).individual(7) == "E0007"
    assert vocabulary({"grade": [1, 2, 3]}).individual(7) == "row 8"
