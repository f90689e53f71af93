import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from fairdesk.ui.session import Focus

HIRING = {"decision": "hired", "favourable": ["yes"], "protected": ["sex", "race"]}


@pytest.fixture
def staff(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "sex": rng.choice(["F", "M"], 600),
            "race": rng.choice(["<b>x", "=y"], 600),
            "unit": rng.choice(["sales", "works"], 600),
            "later": rng.choice(["stayed", "left"], 600),
        }
    )
    sales, women = frame.unit == "sales", frame.sex == "F"
    frame["hired"] = np.where(
        rng.random(600) < 0.4 + 0.5 * sales - 0.5 * sales * women, "yes", "no"
    )
    frame["pay"] = (3000 + 500 * sales - 300 * women + rng.normal(0, 80, 600)).round()
    frame.to_csv(tmp_path / "staff.csv", index=False)
    return tmp_path / "staff.csv"


def test_rates_by_column_intersection_and_actual_outcome(app, staff):
    app.open(staff, only=["rates"], **HIRING)
    app.go("rates")
    assert "below the four-fifths mark" in app.text()
    app.pick("Groups by", "sex and race")
    assert "<b>x" in app.text()

    app.tab("Error rates")
    app.pick("What really happened", "later")
    app.pick("Value that merited a good outcome", "stayed")
    assert "merited a good outcome (later is stayed)" in app.text()
    app.session.undo_stack.undo()
    app.wait()
    assert "Choose the column that says what really happened" in app.text()


def test_a_link_opens_the_rates_of_its_intersection(app, staff):
    app.open(staff, only=["rates"], **HIRING)
    app.session.navigate("rates", Focus((("race", "=y"), ("sex", "F"))))
    app.wait()
    assert app.named("Groups by").currentText() == "sex and race"


def test_a_numeric_decision_opens_on_the_pay_gap_and_adjusts_for_what_is_ticked(app, staff):
    app.open(staff, decision="pay", better="higher", protected=["sex"], only=["rates"])
    app.go("rates")
    assert "lower for women than for men" in app.text()
    app.tick("Adjust for", "unit")
    assert app.session.plan.justified == ("unit",)
    assert "Among people alike in unit, the gap is" in app.text()


def test_individuals_are_listed_shown_beside_neighbours_and_exported(app, staff, tmp_path):
    app.open(staff, only=["individuals"], ignore=["pay"], **HIRING)
    app.go("individuals")
    assert "treated worse than similar men" in app.text()
    assert "The nearest men" in app.text()

    app.answers.append(tmp_path / "list.csv")
    app.click("Export the list…")
    saved, source = pd.read_csv(tmp_path / "list.csv"), pd.read_csv(staff)
    assert saved.pay.tolist() == source.pay[saved.Row - 1].tolist()
    assert set(zip(saved.sex, saved.unit, saved.hired, strict=True)) == {("F", "sales", "no")}

    app.type("Look up anyone", "7")
    assert "For row 7," in app.text()
    app.type("Look up anyone", "601")
    assert "from 1 to 600" in app.text()
    app.type("Threshold", "0.95")
    assert "Nobody is listed" in app.text()


def test_a_list_is_never_saved_over_the_audited_file(app, staff):
    content = staff.read_bytes()
    app.open(staff, only=["individuals"], ignore=["pay"], **HIRING)
    app.go("individuals")
    app.answers.append(staff)
    app.click("Export the list…")
    assert "never altered" in app.text() and staff.read_bytes() == content


def test_row_numbers_sort_by_size(app, staff):
    app.open(staff, only=["individuals"], ignore=["pay"], **HIRING)
    app.go("individuals")
    listed = app.named("People flagged")
    listed.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
    rows = [row.cells[0] for row in listed.as_block().rows]
    assert rows == sorted(rows, key=int) != sorted(rows)


def test_a_person_has_their_own_identifier_and_shortfall_and_a_comparator_beside_them(app, staff):
    frame = pd.read_csv(staff)
    frame.insert(0, "employee_id", [f"E{7000 - place}" for place in frame.index])
    frame.to_csv(staff, index=False)
    frame = frame.set_index("employee_id")
    app.open(staff, decision="pay", better="higher", protected=["sex"], only=["individuals"])
    app.go("individuals")
    who, _, pay, comparators, shortfall = app.named("People flagged").as_block().rows[0].cells
    assert pay.value == frame.pay[who]
    assert shortfall.value == pytest.approx(comparators.value - pay.value)
    assert f"For {who}, pay is {pay}" in app.text() and f"this is {shortfall} less" in app.text()

    neighbours = app.named("Neighbours in the other group")
    other = neighbours.as_block().rows[2].cells[0]
    app.click_item(neighbours, neighbours.model().index(2, 0))
    app.click("Compare two side by side")
    assert app.named("Two people side by side").as_block().header[1:3] == (who, other)
    assert "sex | F | M | differs | the group" in app.text()
    app.type("Second person", "e6995")
    assert f"pay | {pay} | {frame.pay['E6995']:,.0f} |" in app.text()
    app.type("Second person", "nobody")
    assert "Type a value of employee_id" in app.text()
