"""However a template is worded or translated, what is withheld stays withheld."""

import io
import re
import string
from dataclasses import replace

import docx
import lxml.html
import numpy as np
import openpyxl
import pypdf
import pytest
from docx.oxml.ns import qn

import fairdesk
from fairdesk.engine.progress import Progress
from fairdesk.report.document import assemble
from fairdesk.report.export import FORMATS
from fairdesk.report.messages import text
from fairdesk.report.sections import SECTIONS
from tests.tables import HIRING, PAY, applicants

MARK = "zog"


def reworded(template):
    """The same fields, backwards, and not one word in common."""
    fields = [f"{{{f}:{form}}}" for _, f, form, _ in string.Formatter().parse(template) if f]
    return f" {MARK} ".join(["", *reversed(fields), ""]).strip()


@pytest.fixture(scope="module", params=["hired", "pay"])
def audit(request):
    """An audit with three people of a third sex, and the figures that would give them back."""
    frame = applicants(2400, decision=request.param)
    frame.loc[frame.index[frame.sex == "female"][:3], "sex"] = ""
    women = frame[frame.sex == "female"]
    if request.param == "pay":
        telltales = {len(women), round(women.pay.astype(float).mean())}
        return fairdesk.audit(frame, **PAY, justified=["grade"]), telltales
    frame["later"] = np.random.default_rng(7).choice(["well", "badly"], len(frame))
    telltales = {len(women), int((women.hired == "yes").sum())}
    return fairdesk.audit(frame, **HIRING, justified=["grade"], actual={"later": "well"}), telltales


def document_of(result, smallest):
    sections = tuple((section.key, True) for section in SECTIONS)
    reporting = replace(result.plan.reporting, sections=sections, smallest_cell=smallest)
    return assemble(replace(result, plan=replace(result.plan, reporting=reporting)), Progress())


def printed(document, suffix):
    stream = io.BytesIO(FORMATS[suffix][1](document, Progress()))
    if suffix == ".pdf":
        return " ".join(page.extract_text() for page in pypdf.PdfReader(stream).pages)
    if suffix == ".docx":
        return " ".join(each.text or "" for each in docx.Document(stream).element.iter(qn("w:t")))
    if suffix == ".html":
        return " ".join(lxml.html.parse(stream).getroot().body.itertext())
    sheets = openpyxl.load_workbook(stream)
    return " ".join(str(cell) for sheet in sheets for row in sheet.values for cell in row if cell)


def figures_in(content):
    found = re.findall(r"(?<!\w)[0-9][0-9,]*(?:\.[0-9]+)?(?!\w)", content)
    return {round(float(each.replace(",", ""))) for each in found}


def test_no_format_leaks_when_every_template_is_reworded(audit, monkeypatch):
    result, telltales = audit
    monkeypatch.setattr(text.TRANSLATIONS, "gettext", reworded)
    notice, in_the_open = f"3 {MARK} Some people", printed(document_of(result, 1), ".html")
    assert telltales <= figures_in(in_the_open) and notice in in_the_open
    document = document_of(result, 5)
    for suffix in FORMATS:
        content = printed(document, suffix)
        assert MARK in content and not telltales & figures_in(content), suffix
        assert notice not in " ".join(content.split())
