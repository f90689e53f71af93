import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox, QDialog

from fairdesk.engine.methods.repair import INDIRECT, RAISE_ONLY, REPAIR
from tests.engine.methods.effects.audits import CHOICES, admissions
from tests.tables import write_csv


@pytest.fixture
def source(tmp_path):
    return write_csv(admissions("III"), tmp_path, "admissions.csv")


@pytest.fixture
def page(app, source):
    app.open(source, **CHOICES, only=["effects"])
    return app.go("repair")


def test_a_repair_is_proposed_listed_and_exported(app, page, source, tmp_path):
    content = source.read_bytes()
    app.click("Propose a repair")
    assert "Changing 40 decisions of 2,000" in app.text(page)
    app.pick("Gap to bring each subpopulation within", "the smallest gap that counts (5%)")
    assert "Changing 20 decisions" in app.text(page)

    app.click("Show who changes")
    [dialog] = app.visible(QDialog)
    assert "no | yes | 8 | f | biology" in app.text(dialog)
    dialog.close()

    app.answers += [source, tmp_path / "new.csv"]
    app.click("Export the what-if table…")
    assert "never altered" in app.text(page) and source.read_bytes() == content
    app.click("Export the what-if table…")
    assert pd.read_csv(tmp_path / "new.csv").n.sum() == 2000


@pytest.mark.parametrize("setting", [RAISE_ONLY, INDIRECT])
def test_a_click_on_a_box_works_the_repair_out_again(app, page, setting):
    app.click("Propose a repair")
    [box] = (each for each in app.visible(QCheckBox, page) if each.text() == setting.label)
    for wanted in (not setting.default, setting.default):
        app.qtbot.mouseClick(box, Qt.MouseButton.LeftButton, pos=QPoint(8, box.height() // 2))
        app.wait()
        result = app.session.result
        assert box.isChecked() == setting.of(result.plan) == wanted
        assert page.is_showing_result and result.get(REPAIR)
