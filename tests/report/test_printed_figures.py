import lxml.html
import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.methods.breakdown import BREAKDOWN
from fairdesk.engine.methods.cutoffs import CUTOFFS
from fairdesk.engine.progress import Progress
from fairdesk.report.blocks import Row, Table
from fairdesk.report.document import Document, assemble
from fairdesk.report.document.appendix import choices
from fairdesk.report.messages import Vocabulary
from fairdesk.report.numbers import Number, remark
from fairdesk.report.privacy import Privacy
from fairdesk.report.sections.breakdown.wording import verdict
from fairdesk.report.sections.cutoffs import curves
from fairdesk.report.writers.html import write_html
from tests.tables import HIRING, applicants

CHOICES = {"decision": "hired", "favourable": "yes", "protected": "sex"}


@pytest.mark.parametrize(
    "number",
    [
        Number(1234.4321, places=1),
        Number(0.0004321, places=5),
        Number(-0.046321, "percent", places=2),
        Number(0.12345, "amount", (0.01234, np.inf)),
        Number(123.4567, "ratio"),
    ],
)
def test_a_row_beside_a_withheld_one_keeps_its_printed_digits_and_no_more(number):
    result = fairdesk.audit(applicants(), **HIRING, only=["rates"])
    table = Table(
        "Figures", ("Who", "Figure"), (Row(("Few", number), 2), Row(("Many", number), 90))
    )
    [[public]] = Privacy([[table]], result, Progress()).parts
    few, many = (row.cells[1] for row in public.rows)
    assert str(few) == "withheld"
    assert str(many) == str(number) and many.value != number.value


def test_a_ratio_under_four_fifths_at_a_cut_off_is_not_rounded_up_to_it():
    rows = [("F", 2, 399), ("F", 1, 301), ("F", 0, 300), ("M", 2, 500), ("M", 1, 500)]
    frame = pd.DataFrame(rows, columns=["sex", "score", "n"])
    frame["hired"] = np.where(frame.score == 2, "yes", "no")
    scored = {"count": "n", "score": "score", "reference": {"sex": "M"}}
    result = fairdesk.audit(frame, **CHOICES, **scored, only=["cutoffs"])
    found, words = result[CUTOFFS], Vocabulary.of(result)
    women = curves.leading(found)
    assert "0.798, which is under" in curves.at_cut(found, women, found.current, words)
    assert str(curves.table(found, [women], found.current, words).rows[0].cells[3]) == "0.798"


def test_nor_is_one_that_three_decimals_would_round_up():
    rows = [("F", "yes", 3999), ("F", "no", 6001), ("M", "yes", 5000), ("M", "no", 5000)]
    frame = pd.DataFrame(rows, columns=["sex", "hired", "n"])
    result = fairdesk.audit(frame, **CHOICES, count="n", only="rates")
    assert "a ratio of 0.799, below" in repr(assemble(result, Progress(), in_full=True))


def test_the_choices_name_the_weight_and_what_rows_belong_together_by():
    frame = applicants(400).assign(w=np.arange(400) % 3 + 1.0, team=np.arange(400) // 5)
    result = fairdesk.audit(frame, **CHOICES, weight="w", cluster="team", only="rates")
    made = {row.cells for row in choices(result, ())[0].rows}
    assert {("Survey weight", "w"), ("Rows belong together by", "team")} <= made


def test_those_with_no_date_are_not_counted_as_a_period():
    rows = [
        (sex, year, hired, 100)
        for sex in "FM"
        for year in (2021, 2022, 2023, None)
        for hired in ("yes", "no")
    ]
    frame = pd.DataFrame(rows, columns=["sex", "year", "hired", "n"])
    result = fairdesk.audit(frame, **CHOICES, count="n", by="year", only=["breakdown"])
    [entry] = result[BREAKDOWN].entries
    assert len(entry.tested) == 4
    assert "Over the 3 periods" in verdict(entry, Vocabulary.of(result))


def test_a_remark_with_brackets_stays_text_in_a_web_page():
    said = "too few were recorded as “low (<b>5)”"
    table = Table("Gaps", ("Group", "Gap"), (Row(("Women", remark(said))),))
    page = write_html(Document("Audit", "", "", (table,), ()), Progress())
    assert said in lxml.html.fromstring(page).text_content()
