import base64
import io
import zipfile
from dataclasses import replace

import pypdf
import pytest

import fairdesk
from fairdesk.engine.progress import Progress
from fairdesk.report.document import assemble, with_appendix, with_section
from fairdesk.report.drawing import Box, Drawing
from fairdesk.report.export import FORMATS
from fairdesk.report.logo import read_logo
from fairdesk.report.typesetting import drawing_png
from tests.tables import HIRING, applicants


@pytest.fixture(scope="module")
def result():
    steps = ["firmness", "rates", "findings"]
    return fairdesk.audit(applicants(), **HIRING, job="hiring", justified=["grade"], only=steps)


def document(result, plan=None, **reporting):
    plan = plan or result.plan
    plan = replace(plan, reporting=replace(plan.reporting, **reporting))
    return assemble(replace(result, plan=plan), Progress())


def written(document, suffix):
    return FORMATS[suffix][1](document, Progress())


def pages(document):
    read = pypdf.PdfReader(io.BytesIO(written(document, ".pdf"))).pages
    return [" ".join(page.extract_text().split()) for page in read]


def keys(document):
    return [part.key for part in document.parts]


def test_a_jobs_report_is_a_brief_of_a_few_numbered_pages(result):
    brief = document(result)
    assert keys(brief) == ["accounts", "worst", "limits", "next", "provenance"]
    printed = pages(brief)
    assert 2 <= len(printed) <= 4 and "Contents" not in str(printed)
    assert all(f"Page {n} of {len(printed)}" in page for n, page in enumerate(printed, 1))


def test_the_appendix_is_one_choice_and_a_script_with_no_job_has_it(result):
    for plan in (with_appendix(result.plan, True), replace(result.plan, job=None)):
        assert {"rates", "findings", "method", "choices"} <= set(keys(document(result, plan)))


def test_a_layout_that_is_asked_for_joins_the_brief(result):
    held = keys(document(result, with_section(result.plan, "adverse_impact", True)))
    assert "adverse_impact" in held and "rates" not in held


@pytest.mark.parametrize("lines", [1, 7, 22, 60])
def test_the_chart_stays_on_page_one_and_the_hash_is_never_alone(lines, result):
    printed = pages(document(result, summary="We <b>looked</b> at 3 sites.\n" * lines))
    assert "Allowing for grade" in printed[0] and "We <b>looked</b> at 3 sites." in str(printed)
    assert "SHA-256" in printed[-1] and "Take legal advice" in printed[-1]


def test_the_logo_is_in_every_paged_format(result, tmp_path):
    path = tmp_path / "logo.png"
    path.write_bytes(drawing_png(Drawing(300, 100, (Box(0, 0, 300, 100, "#ff0000"),))))
    brief = document(result, logo=read_logo(path))
    assert base64.b64encode(brief.logo) in written(brief, ".html")
    assert (
        pypdf.PdfReader(io.BytesIO(written(brief, ".pdf"))).pages[0].get("/Resources")["/XObject"]
    )
    word = zipfile.ZipFile(io.BytesIO(written(brief, ".docx")))
    assert brief.logo in map(word.read, word.namelist())


@pytest.mark.parametrize("content", [b"", b"not a picture", b"\x89PNG\r\n\x1a\ncut short"])
def test_a_file_that_is_no_picture_is_refused_by_name(content, tmp_path):
    (tmp_path / "logo.png").write_bytes(content)
    with pytest.raises(fairdesk.InputError, match=r"logo\.png as a logo"):
        read_logo(tmp_path / "logo.png")
