"""Whole jobs, each from an empty window, with the mouse and the keyboard alone."""

import re

import docx
import pandas as pd
import pypdf
import pytest
from PySide6.QtCore import Qt

from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.graph import GRAPH
from tests.tables import applicants, write_csv

ROLES = "The roles of the columns"


def open_file(app, path):
    app.answers.append(path)
    app.click("Open a file…")


def save(app, caption, path):
    app.answers.append(path)
    app.click(caption)
    return path


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())


def word_text(path):
    document = docx.Document(path)
    rows = (row for table in document.tables for row in table.rows)
    lines = (" | ".join(cell.text for cell in row.cells) for row in rows)
    return "\n".join([*(paragraph.text for paragraph in document.paragraphs), *lines])


def points(text, before):
    """The figure in points that follows these words."""
    return float(re.search(rf"{before}\D*?(\d+\.\d) points", text)[1])


def test_from_a_file_to_rules_a_graph_and_a_report(app, tmp_path):
    people = applicants(2000)
    open_file(app, write_csv(people, tmp_path))
    assert (app.session.plan.decision, app.session.plan.protected) == ("hired", ("sex", "race"))
    app.press("F5")
    assert app.window.current_key == "answer"
    listed = app.go("findings").list
    entries = [listed.item(place).text() for place in range(listed.count())]
    assert any("Women" in entry and "between like people" in entry for entry in entries)
    assert any("race: B" in entry and "through district" in entry for entry in entries)

    app.go("rules")
    app.type("Search the rules", "sex is")
    rules = app.named("Rules")
    app.click_item(rules, rules.model().index(1, 0))
    conditions = rules.model().index(1, 0).data().removeprefix("If ").partition(", then")[0]
    assert f"if {conditions}, then hired is" in app.text()
    versions = app.window.page("rules").tabs.currentWidget().versions.blocks[-1]
    assert {"Quality", "Score"} <= set(versions.header)
    assert [row.cells[-1] for row in versions.rows].count("chosen") == 1
    assert app.named("Rows covered").model().rowCount() > 0

    page = app.go("graph")
    app.pick("Group compared", "race: B against A")
    app.tab("Block sets")
    assert "district" in page.canvas.highlight.columns
    assert ("race", "district", "hired") in page.canvas.highlight.paths
    assert "is called a block set" in app.text()

    app.press("Ctrl+E")
    app.type("Title", "Hiring in spring")
    app.click("Add the technical appendix")
    report = save(app, "Save as Web page…", tmp_path / "hiring.html").read_text("utf-8")
    rate = (people.hired[people.sex == "female"] == "yes").mean()
    for expected in ("Hiring in spring", f"{rate:.1%}", "Causal graph", "<svg"):
        assert expected in report


def test_errors_of_a_risk_score_by_race_and_a_pdf_of_them(app, data, tmp_path):
    open_file(app, data / "compas_raw.csv")
    app.tick("Protected columns", "sex")
    assert {"decile_score", "is_recid", "two_year_recid"} <= set(app.session.plan.later)
    app.select(ROLES, "c_charge_desc")
    app.click("Leave it out")
    app.select(ROLES, "age_cat", "priors_count", "c_charge_degree")
    app.click("Fair basis")
    app.click("Run")
    app.go("rates")
    app.tab("Error rates")
    app.pick("What really happened", "two_year_recid")
    app.pick("Value that merited a good outcome", "0")
    # ProPublica's published table.
    assert "African-American people | 1,795 | 805 | 44.8%" in app.text()
    assert "Caucasian people (reference) | 1,488 | 349 | 23.5%" in app.text()

    app.tick("Among people alike in", "age_cat", "priors_count", "c_charge_degree")
    [sentence] = [line for line in app.text().splitlines() if "wrongly getting a bad" in line]
    assert "African-American" in sentence
    assert "What remains is against" in sentence and "strong evidence" in sentence
    assert points(sentence, "Caucasian people is") == 21.4
    assert points(sentence, "overall, and") == pytest.approx(gap_in_like_records(data), abs=1.5)

    app.go("report")
    app.click("Add the technical appendix")
    text = pdf_text(save(app, "Save as PDF…", tmp_path / "scores.pdf"))
    assert "44.8% (805 of 1,795)" in " ".join(text[: text.index("Contents")].split())
    assert sentence.replace(" ", "") in text.replace(" ", "")


def gap_in_like_records(data):
    """Mantel and Haenszel's difference, in points, among those who did not reoffend."""
    people = pd.read_csv(data / "compas_raw.csv").query("two_year_recid == 0")
    flagged = (people.score_text != "Low").groupby(
        [people.age_cat, people.priors_count, people.c_charge_degree, people.race]
    )
    rates, sizes = flagged.mean().unstack(), flagged.size().unstack()
    weights = 1 / (1 / sizes["African-American"] + 1 / sizes["Caucasian"])
    return 100 * ((rates["African-American"] - rates["Caucasian"]) * weights).sum() / weights.sum()


def test_the_pay_gap_at_full_time_in_the_eu_layout_as_word(app, data, tmp_path):
    path = data / "files" / "logib_pay_sheet.xlsx"
    open_file(app, path)
    assert app.text().count("people work different hours") == 1
    app.click("Audit full-time pay")
    app.select(ROLES, "Age", "Years of service", "Education", "Level of", "Professional position")
    app.click("Fair basis")
    app.click("Run")
    app.go("findings")
    app.click("Ignore them")
    assert "lower for women than for men" in app.text(app.go("answer"))

    sheet = pd.read_excel(path, sheet_name=1, engine="calamine")
    share = sheet.filter(like="Activity rate").iloc[:, 0].replace(0, float("nan")) / 100
    pay = (sheet.filter(like="Basic wage").iloc[:, 0] / share).groupby(sheet.iloc[:, 2])
    mean, median = (1 - each["F"] / each["M"] for each in (pay.mean(), pay.median()))
    [women] = app.session.result[ANSWER].groups
    left = women.unexplained_share.value
    assert 0.02 < left < 0.05
    expected = [f"pay is {mean:.1%} lower", f"median), it is {median:.1%} lower", f"{left:.1%}"]
    app.go("rates")
    assert [each for each in expected if each not in app.text()] == []

    app.go("report")
    app.click("Add the technical appendix")
    app.click("EU pay transparency report")
    app.pick("Category of worker", "Function (job carried out)")
    text = word_text(save(app, "Save as Word…", tmp_path / "pay.docx"))
    expected += ["Article 9", f"EU directive is {mean:.1%}", "quartile"]
    expected += ["52 women (Gender is F) and 231 men (M)"]
    assert [each for each in expected if each not in text] == []
    assert "Mean gaps by Function (job carried out)" in text


def test_the_gap_left_in_a_loan_book_and_who_was_treated_unlike_others(app, data, tmp_path):
    path = data / "files" / "loanapp_sentinel_codes.csv"
    open_file(app, path)
    app.click("Check the data")
    app.click("Treat the codes in all 5 as missing")
    app.click('Combine into "Race"')
    app.click("Go to Set-up")
    assert "gdlin | 0, 1 |" in app.text()
    app.pick("The decision", "approve")
    app.tick("Protected columns", "male")
    assert (app.session.plan.favourable, app.session.plan.protected) == (("1",), ("Race",))
    app.click("Leave it out")
    assert app.session.plan.ignore == ("action",)
    assert "reject" in app.session.result.study.set_aside
    app.named(ROLES).setFocus()
    app.press("Ctrl+A")
    app.click("Leave it out")
    credit = ("hrat", "obrat", "loanprc", "chist", "pubrec", "mortlat1", "mortlat2", "cons")
    app.select(ROLES, *credit)
    app.click("Fair basis")
    app.click("Run")
    groups = app.named("Group to lead with")
    app.pick(groups, groups.itemText(groups.findText("Black", Qt.MatchFlag.MatchContains)))
    loans = pd.read_csv(path)
    white, black = (loans.approve[loans[race] == 1].mean() for race in ("white", "black"))
    raw = points(app.text(), "Of the gap of")
    assert raw == round(100 * (white - black), 1)
    assert 7 < points(app.text(), "the gap is narrower") < 14

    app.go("individuals")
    listed = pd.read_csv(save(app, "Export the list…", tmp_path / "people.csv"))
    assert app.named("Who is listed").currentText() == f"Treated worse ({len(listed)})"
    assert len(listed) > 5
    applied = loans.iloc[listed.Row - 1]
    assert set(zip(applied.approve, applied.white, strict=True)) == {(0, 0)}


def test_a_corrected_graph_and_its_block_sets_come_back_from_a_project(make_app, data, tmp_path):
    app = make_app()
    open_file(app, data / "dutch.csv")
    app.click("Check the data")
    app.click("Read as categories")
    app.click("Go to Set-up")
    app.click("occupation")
    app.tick("Good outcomes", "1")
    app.click("Run")
    app.go("graph")
    app.tab("Whole graph")
    app.pick("From", "sex")
    app.pick("To", "age")
    app.click("Remove")
    graph = app.session.result[GRAPH]
    assert graph.arc_between("sex", "age") is None
    assert not graph.parents("age")
    app.tab("Block sets")
    assert "are 29.8 points behind" in app.text()
    app.click("Try your own set, or compare two")
    app.pick("Compare with", app.named("Compare with").itemText(1))
    shown = app.text()
    assert 15 < points(shown, "Direct gap") < 25
    path = tmp_path / "census.fairdesk"
    app.answers.append(path)
    app.press("Ctrl+S")
    app.press("Ctrl+Q")
    assert not app.window.isVisible()

    again = make_app()
    again.wait()
    again.click(path.name)
    again.go("graph")
    again.tab("Block sets")
    assert again.text() == shown
    assert again.session.plan == app.session.plan
    assert again.session.result.to_json() == app.session.result.to_json()
