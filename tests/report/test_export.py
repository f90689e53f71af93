import argparse
import hashlib
import os
from dataclasses import replace

import lxml.html
import openpyxl
import pytest

import fairdesk
from fairdesk.cli.reporting import add_report_options, with_report_options
from fairdesk.engine.errors import Cancelled
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.reporting import Reporting
from fairdesk.engine.progress import Progress
from fairdesk.report.export import FORMATS, export_report, summary_text
from tests.tables import HIRING, applicants, write_csv

NAMES = {"A": "=2+5", "B": "<b id=x>", "C": "#a$b*"}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    frame = applicants().replace({"race": NAMES})
    frame.loc[:11, "hired"] = ""
    return write_csv(frame, tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="module")
def result(source):
    return fairdesk.audit(source, **HIRING, justified=["grade"], settings={"rules.beam": 7})


def web_page(result, folder):
    export_report(result, folder / "report.html", Progress())
    return lxml.html.parse(folder / "report.html").getroot()


def options(*given, plan=None):
    parser = argparse.ArgumentParser()
    add_report_options(parser)
    return with_report_options(parser.parse_args(given), plan or Plan())


@pytest.mark.parametrize(
    ("name", "start"),
    [("r.PDF", b"%PDF"), ("r.html", b"<!DOC"), ("r.docx", b"PK"), ("r.xlsx", b"PK")],
)
def test_the_format_follows_the_extension(name, start, result, tmp_path):
    export_report(result, tmp_path / name, Progress())
    assert (tmp_path / name).read_bytes().startswith(start)


def test_the_report_runs_from_summary_to_every_choice(result, source, tmp_path):
    page = web_page(result, tmp_path)
    headings = page.xpath("//h2/text()")
    assert headings[:7] == [
        *("The answer", "Contents", "What accounts for it", "Where it is worst"),
        *("What it does not show", "What to do next", "Hidden gaps"),
    ]
    assert headings[-1] == "Every choice made" and "Version and data" in headings
    rows = [" | ".join(cell.text_content() for cell in row) for row in page.iter("tr")]
    assert 'Left out: the decision "hired" is blank | 12' in rows and "Audited | 888" in rows
    assert "Justified: accepted as a fair basis | grade" in rows
    assert any(row.endswith("rules.beam | 7") for row in rows)
    text = page.text_content()
    assert hashlib.sha256(source.read_bytes()).hexdigest() in text and fairdesk.__version__ in text
    assert all(name in text for name in NAMES.values()) and not page.xpath("//*[@id='x']")


def test_workings_are_in_the_workbook_and_on_request(result, tmp_path):
    workings = ("Subgroups, strongest first", "Classic rule measures", "Influence in figures")
    short = web_page(result, tmp_path).text_content()
    plan = options("--section", "in_full", plan=result.plan)
    full = web_page(replace(result, plan=plan), tmp_path).text_content()
    export_report(result, tmp_path / "report.xlsx", Progress())
    book = str([*openpyxl.load_workbook(tmp_path / "report.xlsx").active.values])
    assert all(each in full and each in book and each not in short for each in workings)
    assert len(short) < len(full) / 2 and "leaves out supporting tables" in short


def test_advice_for_the_analyst_stays_out_of_the_report(tmp_path):
    frame = applicants().assign(savings=[*range(100, 199), 99999] * 9)
    result = fairdesk.audit(frame, **HIRING, only=["rates"])
    assert any("--missing" in notice.message for notice in result.notices)
    text = web_page(result, tmp_path).text_content()
    assert "holds 99999" in text and "--missing" not in text and "Data page" not in text


def test_a_failed_stage_is_named_and_the_rest_stands(result, tmp_path):
    finished = {name: each for name, each in result.finished.items() if name != "findings"}
    broken = replace(result, finished=finished, failures={"findings": MemoryError("No room")})
    [title] = (stage.title for stage in result.stages if stage.name == "findings")
    page = web_page(broken, tmp_path)
    assert title in page.xpath("//*[@id='summary']/p[@class='warning']/text()")[0]
    assert f"{title}: No room" in page.text_content() and f"{title}: No room" in summary_text(
        broken
    )
    assert page.xpath("//*[@id='rates']") and not page.xpath("//*[@id='findings']")


def test_options_choose_the_title_author_and_sections(result, tmp_path):
    given = ("--title", "Hiring", "--author", "Ada", "--layout", "adverse_impact")
    plan = options(*given, "--without-section", "rules", plan=result.plan)
    page = web_page(replace(result, plan=plan), tmp_path)
    assert page.findtext(".//h1") == "Hiring" and "Prepared by Ada" in page.text_content()
    assert page.xpath("//*[@id='adverse_impact']") and not page.xpath("//*[@id='rules']")
    assert "Sections left out of this report" in page.text_content()


def test_options_that_are_not_given_leave_a_projects_own():
    plan = Plan(reporting=Reporting("Title", smallest_cell=9, individuals=True))
    assert options(plan=plan) == plan
    assert options("--no-individuals", plan=plan).reporting == Reporting("Title", smallest_cell=9)


@pytest.mark.parametrize(
    ("given", "message"),
    [(("--section", "ratez"), 'Did you mean "rates"'), (("--smallest-cell", "0"), "at least 1")],
)
def test_a_bad_option_is_explained(given, message):
    with pytest.raises(fairdesk.InputError, match=message):
        options(*given)


@pytest.mark.parametrize(
    ("name", "message"), [("r.txt", "must end in .pdf"), ("no/r.pdf", "not exist"), ("", "folder")]
)
def test_a_bad_path_is_explained_and_nothing_is_written(name, message, result, tmp_path):
    with pytest.raises(fairdesk.InputError, match=message):
        export_report(result, tmp_path / name, Progress())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", FORMATS)
def test_cancelling_leaves_the_old_file_whole(suffix, result, tmp_path):
    path = tmp_path / f"report{suffix}"
    path.write_text("old")
    progress = Progress(lambda _, done: done > 0.4 and progress.cancel())
    with pytest.raises(Cancelled):
        export_report(result, path, progress)
    assert [each.read_text("utf-8") for each in tmp_path.iterdir()] == ["old"]


def test_a_full_disk_leaves_the_old_file_whole(result, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "report.html"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(fairdesk.InputError, match="No space left"):
        export_report(result, path, Progress())
    assert [each.read_text("utf-8") for each in tmp_path.iterdir()] == ["old"]


def test_the_terminal_summary_gives_the_answer_in_short_lines(result):
    text = summary_text(result)
    assert "888 people" in text and "Women were not hired" in " ".join(text.split())
    assert max(map(len, text.splitlines())) <= 100
