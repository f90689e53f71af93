import pandas as pd

from fairdesk.engine.methods.rates import RATES
from tests.tables import applicants, write_csv

CHOICES = {"decision": "hired", "favourable": ["yes"], "only": ["rates"]}


def two_files(folder, year=2024, rows=300):
    frame = applicants(rows, seed=year).assign(**{"Candidate ID": [f"C{n}" for n in range(rows)]})
    first = write_csv(frame.drop(columns=["sex", "race"]), folder, f"applications{year}.csv")
    return first, frame[["Candidate ID", "sex"]][: rows - 20]


def unknown(app):
    return app.session.result.get(RATES).tables[0].unknown_people


def test_a_join_is_previewed_asked_about_undone_and_saved(app, tmp_path):
    first, people = two_files(tmp_path)
    people = pd.concat([people, pd.DataFrame({"Candidate ID": ["C1"], "sex": ["other"]})])
    app.open(first, run=False, job="other", **CHOICES)
    app.go("setup")
    app.answers.append(write_csv(people, tmp_path, "people.csv"))
    app.click("Sex or race in another file? Add a file…")
    assert 'several rows that disagree, such as "C1"' in app.text()
    app.click("Leave blank what they disagree on")
    assert "280 of 300 rows found a match" in app.text()
    assert "sex" not in app.session.table.names
    app.click("Add the columns")
    assert app.session.plan.protected == ("sex",)
    app.press("Ctrl+Z")
    assert "sex" not in app.session.table.names
    app.session.undo_stack.redo()
    app.wait()
    app.click("Run")
    assert unknown(app) == 21

    app.answers.append(tmp_path / "work.fairdesk")
    app.press("Ctrl+S")
    (tmp_path / "people.csv").unlink()
    app.open(tmp_path / "work.fairdesk")
    assert unknown(app) == 21

    app.window.documents.run_on_new_data()
    app.answers.append(write_csv(two_files(tmp_path)[1][:250], tmp_path, "fewer.csv"))
    app.click("Replace people.csv")
    app.click("Go on")
    assert unknown(app) == 50
    assert app.window.documents.unsaved
    app.click("Close")
    app.go("setup")
    app.click("Remove fewer.csv")
    assert not app.session.plan.protected and "sex" not in app.session.table.names


def test_another_year_is_recognised_as_more_rows(app, tmp_path):
    app.open(two_files(tmp_path)[0], run=False)
    later = pd.read_csv(two_files(tmp_path, 2025, 100)[0]).rename(columns={"shift": "hours"})
    app.go("data")
    app.answers.append(write_csv(later, tmp_path, "later.csv"))
    app.click("Add a file…")
    assert 'later.csv lacks "shift"' in app.text()
    app.pick("What hours continues", "shift")
    assert "lacks" not in app.text()
    app.click("Add the rows")
    assert app.session.table.rows == 400
    assert not app.session.table.column("shift").missing.any()
