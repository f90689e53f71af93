from fairdesk.ui.pages.rules.classic_measures import ClassicMeasuresPanel
from tests.tables import HIRING, LENDING, applicants, redlined_postcodes, write_csv

ADD = "Sex or race in another file? Add a file…"


def test_the_threshold_changes_what_is_marked(app, tmp_path):
    app.open(write_csv(applicants(2000), tmp_path), **HIRING, only=["rule_measures"])
    app.go("rules")
    app.tab("Classic measures")
    assert "Marked: worse off" in app.text()
    app.type("Threshold (alpha)", "9")
    assert "Marked: worse off" not in app.text()
    assert "No rule was shown to make a protected group 9 times as likely" in app.text()


def test_data_with_no_protected_column_is_audited_with_a_census(app, tmp_path):
    loans, census = redlined_postcodes(1500)
    app.open(write_csv(loans.drop(columns="race"), tmp_path), run=False, **LENDING)
    setup = app.go("setup")
    assert not setup.run_button.isEnabled()
    app.answers.append(write_csv(census, tmp_path, "census.csv"))
    app.click(ADD)
    app.pick("Column of your table", "purpose")
    assert 'No value of "purpose"' in app.text()
    app.pick("Column of your table", "postcode")
    app.tick("Groups of the second table", "White")
    app.click("Use these shares")
    assert app.session.plan.background.groups == ("Black",)
    app.click("Run")
    [panel] = app.visible(ClassicMeasuresPanel)
    assert 'are in the group "Black"' in app.text(panel)
    app.go("proxies")
    assert "This needs a protected column" in app.text()
    app.click("Go to Set-up")
    app.click("Remove census.csv")
    assert not setup.run_button.isEnabled()
