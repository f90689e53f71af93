from dataclasses import replace

import pandas as pd
from PySide6.QtWidgets import QDialog, QLabel

from fairdesk.engine.errors import Cancelled
from fairdesk.engine.plan.edits import Compute
from tests.engine.table.reading import CLEAN, cells_of, lines, saved
from tests.engine.table.test_formats import FRAME, zipped
from tests.engine.table.test_typed_files import ARFF
from tests.tables import HIRING, applicants, write_csv

STAFF = lines(
    [
        ["sex", "salary", "hours", "grade", "born"],
        *(
            [sex, str(salary + i), hours, grade, f"19{60 + i}-05-17"]
            for i in range(8)
            for sex, salary, hours, grade in (
                ("F", 2000, "20", "1"),
                ("Female", 4000, "40", "2"),
                ("Male", 4100, "40", "999"),
                ("Male", 4200, "40", "3"),
            )
        ),
    ]
)


def opened(app, tmp_path, content=STAFF, **choices):
    app.open(saved(tmp_path, "a.csv", content), run=False, **choices)
    return app.go("data")


def test_questions_are_answered_in_one_click_and_undone(app, tmp_path):
    opened(app, tmp_path)
    app.click('Merge into "Female"')
    app.click("Treat as missing")
    assert app.session.table.column("sex").labels == ("Female", "Male")
    assert app.session.table.column("grade").missing.sum() == 8
    assert "999" not in app.text()
    app.session.undo_stack.undo()
    app.wait()
    assert '"grade" holds 999' in app.text()


def test_a_question_that_blocks_is_shown_first(app, tmp_path):
    app.open(saved(tmp_path, "a.csv", "g;x\na;1.234\nb;2.500\na;950\n"), run=False)
    assert app.window.current_key == "data"
    app.click("1234, in thousands")
    assert cells_of(app.session.table) == ["1234", "2500", "950"]


def test_pay_at_full_time_equivalent_takes_two_clicks(app, tmp_path):
    opened(app, tmp_path)
    app.click("Add pay at full-time equivalent…")
    app.click("Add")
    plan = app.session.plan
    assert plan.edits == (Compute("Full-time pay", "fte", ("salary", "hours"), 40.0),)
    assert (plan.decision, plan.better) == ("Full-time pay", "higher")
    app.tab("Your changes (1)")
    app.click("Remove")
    assert (app.session.plan.edits, app.session.plan.decision) == ((), None)


def test_types_values_and_bands_are_changed_from_the_list_of_columns(app, tmp_path):
    page = opened(app, tmp_path)
    app.tab("Columns")
    page.columns.choose(["grade"])
    app.click("Make categories")
    for place in (0, 1):
        page.details.values.topLevelItem(place).setSelected(True)
    app.click("Merge or rename…")
    app.type("New name", "junior")
    assert app.session.table.column("grade").labels == ("3", "999", "junior")
    page.columns.choose(["salary"])
    app.click("Make bands…")
    app.type("Bands start at", "3000")
    assert app.session.table.column("salary band").labels == ("under 3000", "3000 and over")
    page.columns.choose(["born"])
    app.click("Age, year or month…")
    app.pick("Kind of column", "Year of a date")
    app.click("Add")
    assert cells_of(app.session.table, "Year of born")[0] == "1960"


def test_a_change_that_cannot_apply_is_explained_and_undone(app, tmp_path):
    page = opened(app, tmp_path)
    app.tab("Columns")
    app.pick("Type", "Numbers")
    assert "cannot be read as numbers" in page.problem.text
    app.click("Undo")
    assert (page.problem.text, app.session.plan.edits) == ("", ())


def test_the_filter_narrows_the_preview_and_the_ledger_says_so(app, tmp_path):
    page = opened(app, tmp_path, CLEAN)
    app.tab("Rows and filter")
    app.pick("Filter: value", "Male")
    app.click("Add")
    assert page.rows.model().rowCount() == 12
    assert "25 rows read, 12 used, 13 left out" in app.text()


def test_the_ledger_follows_the_outcomes_that_are_left_out(app, tmp_path):
    frame = applicants(100)
    frame.loc[:9, "hired"] = "withdrew"
    app.open(write_csv(frame, tmp_path), run=False, **HIRING)
    app.go("data")
    assert "100 rows read, 100 used" in app.text()
    app.session.change(replace(app.session.plan, leave_out=("withdrew",)), "leave out")
    app.wait()
    assert "100 rows read, 90 used, 10 left out" in app.text()


def test_another_sheet_can_be_chosen(app, tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        FRAME.to_excel(book, sheet_name="All", index=False)
        FRAME[:3].to_excel(book, sheet_name="Few", index=False)
    app.open(tmp_path / "a.xlsx", run=False)
    app.go("data")
    app.click("Change how it is read…")
    app.pick("Sheet", "Few")
    app.click("Read")
    assert app.session.table.rows == 3


def test_the_encoding_is_named_and_can_be_changed(app, tmp_path):
    mixed = CLEAN[:200].encode() + CLEAN[200:].encode("cp1252")
    app.open(saved(tmp_path, "a.csv", mixed), run=False)
    app.go("data")
    app.click("Change how it is read…")
    app.pick("Letters stored as", "Unicode mixed with Western European")
    app.click("Read")
    assert app.session.table.column("team").labels == ("IT", "Sales", "Zürich")
    assert any("Unicode mixed with Western" in each.text() for each in app.visible(QLabel))


def test_a_weighted_file_opens_with_its_count(app, tmp_path):
    app.open(saved(tmp_path, "a.arff", ARFF + "F,yes,{5}\nM,no\n"), run=False)
    assert app.session.plan.count == "Weight"


def test_a_file_that_will_not_open_unaided_offers_the_way_on(app, tmp_path):
    app.session.open(saved(tmp_path, "a.zip", zipped(a_csv=STAFF, b_csv=CLEAN)))
    app.wait()
    app.click('Open "b.csv"')
    assert app.session.table.rows == 25
    app.session.open(saved(tmp_path, "a.csv", "Female,Sales,yes\n"))
    app.wait()
    app.click("Choose how to read it…")
    app.pick("Column names", "There are none")
    app.click("Read")
    assert (app.session.table.rows, app.visible(QDialog)) == (1, [])


def test_nothing_of_the_last_file_shows_while_the_next_is_summed_up(app, tmp_path, monkeypatch):
    def cancelled(*given):
        raise Cancelled

    opened(app, tmp_path)
    assert "32 rows read" in app.text() and "999" in app.text()
    monkeypatch.setattr("fairdesk.ui.pages.data.page.survey", cancelled)
    opened(app, tmp_path, "g,x\na,1\nb,2\na,2\n")
    assert "32 rows read" not in app.text() and "999" not in app.text()


def test_hourly_pay_and_a_blank_that_means_no_are_settled_with_a_click(app, tmp_path):
    rows = [
        f"{'FM'[i % 2]},{(20 + i % 7, 40_000 + 100 * i)[i > 9]},{'Y' * (i % 3 == 0)}"
        for i in range(60)
    ]
    file = tmp_path / "staff.csv"
    file.write_text("\n".join(["sex,salary,promoted", *rows]))
    app.open(file, decision="salary", better="higher", protected="sex", only="rates")
    assert app.session.result is None
    app.click("Hourly, at 40 hours a week", app.go("setup"))
    assert app.session.result.study.outcome.y.max() == 26 * 2080
    app.click('Blank means "N"', app.go("data"))
    assert app.session.table.column("promoted").labels == ("N", "Y")


def test_a_question_stops_waiting_once_its_column_is_set_aside(app, tmp_path):
    page = opened(app, tmp_path)
    before = page.tabs.tabText(0)
    app.session.give_role(["grade"], "later")
    app.wait()
    assert page.tabs.tabText(0) != before
