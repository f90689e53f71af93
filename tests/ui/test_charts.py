import zipfile

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage

import fairdesk
from fairdesk.report.blocks import Bar, BarChart, Cloud, CurveChart, Row, ScatterChart, Table
from fairdesk.report.charts import MARGIN, chart_png
from fairdesk.report.drawing import WORSE, WORSE_WASH
from fairdesk.report.numbers import count
from fairdesk.ui.deferred import all_taken
from fairdesk.ui.theme import theme
from fairdesk.ui.widgets.chart_view import ChartView
from fairdesk.ui.widgets.table_view import TableView
from tests.tables import HIRING, applicants, write_csv

LEFT = Qt.MouseButton.LeftButton


def shown(qtbot, view, width=760):
    theme.apply("light")
    view.setStyleSheet(theme.style_sheet)
    qtbot.addWidget(view)
    view.resize(width, 500)
    view.show()
    qtbot.waitUntil(all_taken)
    return view


def test_a_reworded_chart_is_kept_in_the_project_and_reaches_reports_and_pictures(
    make_app, tmp_path
):
    app = make_app()
    app.open(write_csv(applicants(), tmp_path), **HIRING, only="rates")
    page = app.go("rates")
    app.pick("Groups by", "race")
    view = app.visible(ChartView, page)[0]
    usual = view.accessibleName()
    app.click("Edit title and source", view)
    app.qtbot.keyClicks(app.named("Chart title"), "Only 3 in 10 <b>")
    app.type("Source line", "Our HR records")
    assert "Only 3 in 10 <b>" in app.text() and usual not in app.text(view)
    app.press("Ctrl+Z")
    assert view.accessibleName() == usual
    app.press("Ctrl+Shift+Z")
    app.answers = [tmp_path / "chart.svg", tmp_path / "audit.fairdesk"]
    app.click("Save as PNG or SVG…", view)
    app.press("Ctrl+S")

    again = make_app()
    again.session.open(tmp_path / "audit.fairdesk")
    again.wait()
    again.go("rates")
    again.pick("Groups by", "race")
    assert "Only 3 in 10 <b>" in again.text()
    for name in ("report.html", "report.docx"):
        fairdesk.export_report(again.session.result, tmp_path / name)
    for name in ("chart.svg", "report.html"):
        text = (tmp_path / name).read_text("utf-8")
        assert "Only 3 in 10 &lt;b&gt;" in text and "Our HR records" in text
    assert b"Only 3 in 10" in zipfile.ZipFile(tmp_path / "report.docx").read("word/document.xml")


@pytest.mark.parametrize("width", [460, 760])
def test_a_bar_is_where_the_saved_picture_has_it(qtbot, width):
    bars = (Bar("Women", 0.3, worse=True), Bar("Men", 0.6))
    view = shown(qtbot, ChartView(BarChart("T", "D", "A", "percent", bars)), width)
    drawing = view.plot.drawing
    [_, bar] = [shape for shape in drawing.shapes if getattr(shape, "fill", "") == WORSE]
    screen = view.plot.grab().toImage()
    saved = QImage.fromData(chart_png(view.chart, drawing.width))
    for past, is_bar in ((-2, True), (1.8, False)):
        x, y = bar.x + bar.width + past, bar.y + 1.5
        on_paper = QPoint(
            round((x + MARGIN) * 4), round(saved.height() - (drawing.height - y + MARGIN) * 4)
        )
        colours = (screen.pixelColor(view.plot.on_screen((x, y))), saved.pixelColor(on_paper))
        assert [colour == QColor(WORSE) for colour in colours] == [is_bar] * 2


def test_a_marker_is_dragged_or_stepped_to_a_point_of_the_curves(qtbot):
    bars = tuple(Bar("", 1 - at / 100, at=at) for at in range(0, 101, 10))
    chart = CurveChart("T", "D", "A", "percent", bars, x_axis="X", x_style="amount", marker=30)
    view, rests = shown(qtbot, ChartView(chart)), []
    view.marker_set.connect(rests.append)
    plot = view.plot
    start, *way = (plot.on_screen(plot.drawing.frame.at(x, 0.5)) for x in (30, 40, 55, 68))
    qtbot.mouseMove(plot.viewport(), start)
    qtbot.mousePress(plot.viewport(), LEFT, pos=start)
    for position in way:
        qtbot.wait(30)
        qtbot.mouseMove(plot.viewport(), position)
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=way[-1])
    qtbot.waitUntil(all_taken)
    qtbot.keyClick(view, Qt.Key.Key_Left)
    assert rests == [70, 60] and view.chart.marker == 60


def test_the_nearest_point_is_picked_and_a_click_on_nothing_picks_none(qtbot):
    clouds = (Cloud("A", (1.0, 5.0), (1.0, 5.0)), Cloud("B", (2.0, 8.0), (9.0, 3.0)))
    chart = ScatterChart("T", "D", "X", "Y", "amount", "amount", clouds, "Equal")
    view, picked = shown(qtbot, ChartView(chart)), []
    view.point_clicked.connect(lambda *place: picked.append(place))
    for point in ((8, 8), (8.05, 3)):
        position = view.plot.on_screen(view.plot.drawing.frame.at(*point))
        qtbot.mouseClick(view, LEFT, pos=view.plot.mapTo(view, position))
    assert picked == [(1, 1)]


def test_a_narrow_table_cuts_no_heading_and_sorting_leaves_its_letters_alone(qtbot):
    header = ("Applicant_ethnicity_as_first_reported", "Share who were not hired", "People")
    rows = (Row(("A " * 60, "B " * 60, count(4)), worse=True), Row(("C", "D", count(9))))
    view = TableView("Table")
    view.show_table(Table("T", header, rows))
    heads = shown(qtbot, view, 520).horizontalHeader()
    for place, title in enumerate(header):
        lines = heads.heading(place).split("\n")
        assert " ".join(lines) == title
        assert max(map(heads.fontMetrics().horizontalAdvance, lines)) < view.columnWidth(place) - 8
    assert view.viewport().grab().toImage().pixelColor(1, 3) == QColor(WORSE_WASH)

    before = heads.grab().toImage()
    middle = QPoint(heads.sectionViewportPosition(1) + 30, heads.height() // 2)
    qtbot.mouseClick(heads.viewport(), LEFT, pos=middle)
    after = heads.grab().toImage()
    spots = [(x, y) for x in range(before.width()) for y in range(before.height())]
    changed = [spot for spot in spots if before.pixel(*spot) != after.pixel(*spot)]
    assert changed and {before.pixelColor(*spot).name() for spot in changed} == {
        theme.colours.panel
    }
