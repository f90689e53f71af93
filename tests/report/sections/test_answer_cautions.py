"""What the answer says so that it neither clears nor accuses by a choice of columns or bands."""

import pandas as pd

import fairdesk
from fairdesk.cli import main
from fairdesk.engine.methods.rates import RATES
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.answer import story
from fairdesk.report.sections.layouts.adverse_impact import ADVERSE_IMPACT
from fairdesk.report.sections.rates import four_fifths
from tests.report.sections.test_age_finding import said
from tests.report.sections.test_answer import counted
from tests.tables import write_csv

CHOICES = {"decision": "Class", "favourable": "1", "protected": "race"}
SETTLES = '"Mark" settles the decision by itself'


def exam():
    """Seventy passes, and one group's marks are lower."""
    marks = {"White": range(50, 100), "Black": range(35, 85)}
    rows = [
        (race, mark, "AB"[place], int(mark >= 70))
        for race in marks
        for mark in marks[race]
        for place in range(2)
    ]
    return pd.DataFrame(rows, columns=["race", "Mark", "Site", "Class"])


def exam_in_parts():
    frame = exam()
    oral = frame.Mark // 2 + frame.index % 7
    return frame.assign(Oral=oral, Written=frame.Mark - oral)


def test_the_column_that_settles_the_decision_is_named_and_not_invited():
    text = said(fairdesk.audit(exam(), **CHOICES, only="answer"))
    assert SETTLES in text and "alike in the column Site, and" in text


def test_the_printed_sentence_warns_where_that_column_was_accepted():
    told = story(fairdesk.audit(exam(), **CHOICES, justified="Mark", only="answer"))
    assert SETTLES in told.quote.text and "far too small" in told.quote.text
    fair = fairdesk.audit(exam(), **CHOICES, justified="Site", only="answer")
    assert SETTLES not in story(fair).quote.text and SETTLES in said(fair)


def test_the_printed_sentence_warns_where_the_parts_of_that_column_were_accepted():
    parts = ["Oral", "Written"]
    told = story(fairdesk.audit(exam_in_parts(), **CHOICES, justified=parts, only="answer"))
    assert SETTLES in told.quote.text and "that it is made from" in told.quote.text


def test_four_fifths_is_put_down_to_chance_only_where_the_gap_could_be():
    assert "it can be chance" in said(counted(White=(8, 10), Black=(5, 10)))
    sure = said(counted(White=(80, 100), Black=(40, 100)))
    assert "warning sign" in sure and "it can be chance" not in sure


def test_rates_and_the_legal_table_print_one_p():
    result = counted(White=(41, 68), Black=(9, 27))
    tests = four_fifths.tests_table(result[RATES].tables[0], Vocabulary.of(result), 10)
    legal = next(each for each in ADVERSE_IMPACT.build(result) if hasattr(each, "header"))
    [ours], theirs = tests.rows, next(row for row in legal.rows if row.people == 27)
    assert str(ours.cells[2]) == str(theirs.cells[legal.header.index("p")]) == "0.031"


def test_a_pair_is_graded_once_where_the_reference_has_the_lower_rate():
    rows = [("F", "y", 70), ("F", "n", 30), ("M", "y", 50), ("M", "n", 50)]
    frame = pd.DataFrame(rows, columns=["sex", "hired", "n"])
    choices = {"decision": "hired", "favourable": "y", "protected": "sex", "count": "n"}
    result = fairdesk.audit(frame, **choices, reference={"sex": "M"}, only="rates")
    text = four_fifths.paragraph(result[RATES].tables[0], Vocabulary.of(result)).text
    assert "four-fifths" in text and "evidence" not in text


def test_one_age_line_is_not_left_to_clear_every_age():
    rows = [(age, kept) for age in range(25, 65) for kept in ("yes", "yes", "no")]
    frame = pd.DataFrame(rows, columns=["age", "kept"])
    choices = {"decision": "kept", "favourable": "yes", "protected": "age"}
    assert "divided only at 40" in said(fairdesk.audit(frame, **choices, only="answer"))
    tried = fairdesk.audit(frame, **choices, only=["answer", "age_cuts"])
    assert "divided only at" not in said(tried)


def test_the_command_line_can_name_a_coded_outcome(tmp_path, capsys):
    options = [f"--{name}={value}" for name, value in CHOICES.items()]
    named = ["--call-good", "promoted", "--call-bad", "passed over", "--only", "answer"]
    assert main(["audit", str(write_csv(exam(), tmp_path)), *options, *named]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "Being promoted counts" in printed and "recorded as" not in printed
