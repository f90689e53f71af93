"""The sentence and the chart that open the answer, and are printed alone."""

import io
from dataclasses import replace

import pandas as pd
import pypdf
import pytest

import fairdesk
from fairdesk.cli import main
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.progress import Progress
from fairdesk.jobs import JOBS, job_named
from fairdesk.report.blocks import Paragraph
from fairdesk.report.document import assemble
from fairdesk.report.one_page import export_one_page, public_quote
from fairdesk.report.sections.answer import quote_of, story
from tests.jobs.test_layouts import mortgages
from tests.report.sections.test_answer import counted
from tests.tables import HIRING, applicants, write_csv

OPENINGS = ["answer", "rates", "steps", "pools", "age_cuts"]


def chosen(result, **reporting):
    plan = result.plan
    return replace(result, plan=replace(plan, reporting=replace(plan.reporting, **reporting)))


def example(job):
    own = job_named(job).examples[0]
    header, *rows = own.rows()
    choices = {k: dict([v]) if k == "actual" else v for k, v in own.choices.items()}
    return fairdesk.audit(
        pd.DataFrame(rows, columns=header),
        **choices,
        only=OPENINGS + ["outcome_test"] * (job == "stops"),
    )


@pytest.mark.parametrize("job", [each.name for each in JOBS])
def test_page_one_opens_with_one_sentence_over_its_chart_whichever_group_is_picked(job):
    result = example(job)
    for group in [(), *(each.group for each in result[ANSWER].groups[:2])]:
        own = chosen(result, lead=group, smallest_cell=1)
        told, page = story(own), assemble(own, Progress()).summary
        [at] = (n for n, b in enumerate(page) if isinstance(b, Paragraph) and b.tone == "lead")
        assert page[at].text == told.quote.text and page[at + 1].key == told.quote.chart.key
        assert not group or told.lead.words.group(group).lower() in told.quote.text.lower()


def test_a_mortgage_sentence_has_both_gaps_and_what_the_file_lacks():
    table = mortgages(activity_year=2023)
    result = fairdesk.audit(table, job="lending", only="answer")
    text, chart = public_quote(result, Progress())
    answer = story(result).lead.answer
    assert "US mortgage records" in text and "for 2023" in text
    assert all("do not include credit scores" in each for each in (text, chart.note))
    assert text.count(". ") == 0 and "; among applicants alike in" in text
    assert [bar.value for bar in chart.bars] == [answer.raw.value, answer.unexplained.value]
    assert f"{abs(100 * answer.unexplained.value):.1f} percentage points" in text
    assert chart.source.startswith("Source: Home Mortgage Disclosure Act")
    assert "credit scores" in public_quote(chosen(result, source="Ours"), Progress())[1].note


def test_the_years_are_those_of_the_rows_audited_and_never_of_births():
    frame = applicants(300).assign(date=[f"{2019 + n % 3}-03-{13 + n % 9}" for n in range(300)])
    frame["year of birth"] = 1980
    frame["site"] = frame.date.str.startswith("2021").map({True: "new", False: "old"})

    def text(table, **more):
        return quote_of(fairdesk.audit(table, **HIRING, only="answer", **more)).text

    assert text(frame).startswith("In records for 2019–2021, ")
    assert text(frame, where={"site": "old"}).startswith(
        "In records for 2019–2020 where site is old, "
    )
    assert text(frame.drop(columns="date")).startswith("In the records analysed, ")


@pytest.mark.parametrize(
    ("black", "said"),
    [((20, 100), "unlikely to be due to chance"), ((38, 100), "could be due to chance")],
)
def test_only_a_gap_beyond_chance_is_said_to_be_and_coloured(black, said):
    quote = quote_of(counted(White=(40, 100), Black=black))
    assert said in quote.text
    assert any(map(quote.chart.is_worse, quote.chart.bars)) == said.startswith("unlikely")


def test_a_small_group_is_not_saved_and_a_covering_one_is_rounded(tmp_path):
    result = counted(White=(241, 584), Black=(191, 513), Asian=(1, 3))
    assert "37.2%" in quote_of(result).text and "37.2%" not in str(public_quote(result, Progress()))
    with pytest.raises(InputError, match="fewer than 5 people"):
        export_one_page(chosen(result, lead=(("race", "Asian"),)), tmp_path / "a.png", Progress())
    assert not list(tmp_path.iterdir())


def test_the_command_line_saves_one_page_that_names_no_file(tmp_path):
    data, page = write_csv(applicants(), tmp_path), tmp_path / "page.pdf"
    choices = ["--decision", "hired", "--favourable", "yes", "--protected", "sex"]
    more = ["--only", "answer", "--records-from", "#Acme <b>", "--one-page", str(page)]
    assert main(["audit", str(data), *choices, *more]) == 0
    [sheet] = pypdf.PdfReader(io.BytesIO(page.read_bytes())).pages
    text = " ".join(sheet.extract_text().split())
    assert "In records from #Acme <b>, " in text and "Source: #Acme <b>" in text
    assert data.name not in text


def test_the_chart_of_mistakes_says_which_way_each_goes_and_that_it_is_unadjusted():
    note = quote_of(example("scores")).chart.note
    assert "mistakes against people" in note and "not adjusted" in note


@pytest.mark.parametrize(
    ("job", "start"),
    [("layoffs", "Ask those who decided"), ("hiring", "Start with the step"), ("pay", "Read the")],
)
def test_what_to_do_next_begins_with_what_the_answer_found(job, start):
    [part] = (each for each in assemble(example(job), Progress()).parts if each.key == "next")
    steps = [each for each in part.blocks[0].items if not each.startswith("Decide whether")]
    assert steps[0].startswith(start)
