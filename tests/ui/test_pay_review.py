import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt

from fairdesk.engine.methods.pay import EXPECTED_PAY, PAY_PLANS
from fairdesk.engine.methods.rates import RATES
from fairdesk.ui.pages import PAGES
from tests.firms import FIRM, firm
from tests.tables import write_csv

ONLY = ["pay_plans", "pay_transparency", "uk_pay_gap"]


def test_from_the_logib_sheet_to_a_list_of_raises(app, data, tmp_path):
    app.open(data / "files/logib_pay_sheet.xlsx", job="pay", only=[*ONLY, "logib"])
    assert "above its target of 2.5%" in app.text(app.go("answer"))
    app.click("See the plans, the people and the filings")
    assert not app.window.page_list.is_offered([page.key for page in PAGES].index("repair"))

    slider = app.named("Drag the budget")
    middle = slider.rect().center()
    app.qtbot.mousePress(slider, Qt.MouseButton.LeftButton, pos=middle)
    app.qtbot.mouseMove(slider, middle - QPoint(slider.width() // 4, 0))
    assert "to about" in app.text() and "pay.budget" not in dict(app.session.plan.settings)
    app.qtbot.mouseRelease(slider, Qt.MouseButton.LeftButton)
    app.wait()
    plans = app.session.result[PAY_PLANS]
    assert plans.listed.cost == pytest.approx(plans.plans[1].cost / 4, rel=0.15)

    app.tab("People")
    view = app.named("People")
    app.click_item(view, view.model().index(1, 0))
    assert "then those most alike" in app.text() and "Pay notice for" in app.text()
    app.type("Reason", "=Leaves in May")
    app.click("Leave out of the plans")
    app.tab("New hire")
    app.type("The offer", "1000")
    assert "below the range" in app.text()
    app.tab("Filings")
    for filing in ("UK gender pay gap figures", "EU notice to workers"):
        app.pick("Filing", filing)
        app.click("Add to the report")
    assert app.session.plan.reporting.includes("uk_pay_gap", False)

    app.tab("Plans")
    app.pick("Plan to list", "The same percentage")
    app.answers.append(tmp_path / "raises.xlsx")
    app.click("Export the raises to Excel…")
    sheet = pd.read_excel(tmp_path / "raises.xlsx", engine="openpyxl")
    assert len(sheet) == 280 and (sheet.Raise > 0).sum() == 51
    assert (sheet["Pay before"] + sheet.Raise - sheet["Pay after"]).abs().max() < 0.011
    assert sheet["Left out because"].dropna().tolist() == ["=Leaves in May"]


def test_set_up_brings_hourly_and_salaried_staff_to_one_footing(app, tmp_path):
    frame = firm(120)[0]
    hours, by_hour = pd.Series([40, 20, 40] * 40), frame.index % 2 == 0
    mixed = frame.assign(
        hours=hours,
        pay=(frame.pay * hours / 40).mask(by_hour),
        wage=(frame.pay / 2080).where(by_hour).round(5),
        bonus=hours * 10 + 7 * (frame.index % 5),
    )
    app.open(write_csv(mixed, tmp_path), **FIRM, job="pay", only=ONLY)
    app.go("setup")
    app.pick("Working time", "hours")
    app.pick("Hourly staff", "have their rate in wage")
    app.tick("On top of it", "bonus")
    app.type("Currency", "EUR")
    app.wait()
    wanted = frame.pay + mixed.bonus * 40 / hours
    assert app.session.result[EXPECTED_PAY].pay == pytest.approx(wanted, abs=0.1)
    assert app.session.plan.reporting.words.unit == "EUR a year"


def test_the_people_and_the_filings_follow_stages_that_finish_after_they_are_shown(app, tmp_path):
    frame = firm(200)[0].assign(race=["A", "B"] * 100)
    choices = FIRM | {"protected": ["race", "sex"]}
    app.open(write_csv(frame, tmp_path), **choices, job="pay", only=[*ONLY, "rates"])
    app.go("pay")
    finish = app.withhold(PAY_PLANS)
    app.tab("People")
    early = app.text()
    finish()
    assert "(women)" in app.text().lower() and "(women)" not in early.lower()
    finish = app.withhold(RATES)
    app.tab("Filings")
    finish()
    assert "The adjusted gap" in app.text()


def test_one_files_plans_are_not_shown_for_the_next(app, tmp_path):
    app.open(write_csv(firm(120)[0], tmp_path), **FIRM, job="pay", only=["pay_plans"])
    assert "takes the unexplained gap" in app.text(app.go("pay"))
    app.open(write_csv(firm(90, 1)[0], tmp_path), **FIRM, job="pay", only=["expected_pay"])
    text = app.text(app.go("pay"))
    assert "were not asked for" in text and "takes the unexplained gap" not in text
