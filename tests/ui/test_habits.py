"""What every page and tab owes to someone at a desktop."""

import html
import re

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QGuiApplication, QImage, QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QMenu,
    QScrollArea,
    QSplitter,
    QTabBar,
    QTableView,
    QTabWidget,
    QWidget,
)

from fairdesk.ui.keyboard import tab_stops
from fairdesk.ui.pages import PAGES
from fairdesk.ui.theme import DARK, theme
from fairdesk.ui.widgets.chart_view import ChartView
from tests.tables import HIRING, applicants, write_csv

AWKWARD = ("=2+5", "<b id=x>", "#a$b*", "a&b")


class WindowWatch(QObject):
    def __init__(self):
        super().__init__()
        self.shown = []

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Show and isinstance(watched, QWidget) and watched.isWindow():
            self.shown.append(watched.metaObject().className())
        return False


def as_drawn(text, rich):
    if not rich:
        return text
    document = QTextDocument()
    document.setHtml(text)
    return document.toPlainText()


def tooltip_as_drawn(text):
    return as_drawn(text, re.search("<[a-z]+[ >]", text))


def texts_as_drawn(app):
    """Pairs of what the code gave a control and what the analyst reads on it."""
    for widget in app.visible(QWidget):
        yield widget.toolTip(), tooltip_as_drawn(widget.toolTip())
        if isinstance(widget, QLabel):
            text = widget.text()
            yield text, as_drawn(text, widget.textFormat() != Qt.TextFormat.PlainText)
        elif isinstance(widget, QAbstractButton):
            yield widget.text(), re.sub("&(.)", r"\1", widget.text())
        elif isinstance(widget, QComboBox):
            yield widget.currentText(), widget.currentText()
        elif isinstance(widget, QTableView):
            model = widget.model()
            for row in range(min(model.rowCount(), 8)):
                for place in range(model.columnCount()):
                    cell = model.index(row, place)
                    tip = cell.data(Qt.ItemDataRole.ToolTipRole) or ""
                    yield from ((tip, tooltip_as_drawn(tip)), (cell.data() or "",) * 2)


def test_values_appear_as_typed_on_every_page_and_nothing_flashes_up(app, qapp, tmp_path):
    formula, markup, symbols, ampersand = AWKWARD
    values = {"female": markup, "male": ampersand, "yes": formula, "north": symbols}
    names = {"sex": f"sex {ampersand}", "district": f"{markup} {ampersand}", "grade": symbols}
    people = applicants(600).replace(values).rename(columns=names)
    watch, seen = WindowWatch(), {}
    qapp.installEventFilter(watch)
    try:
        path = write_csv(people, tmp_path, f"{ampersand}.csv")
        app.open(path, decision="hired", favourable=[formula], protected=[names["sex"], "race"])
        for name in app.tour():
            for given, drawn in texts_as_drawn(app):
                meant = (html.unescape(given), given.replace("&&", "&"))
                for value in AWKWARD:
                    assert drawn.count(value) == max(m.count(value) for m in meant), (name, given)
                assert not re.search("&amp;|&lt;|&&|'=2", drawn), (name, drawn)
                seen[name.split(",")[0]] = seen.get(name.split(",")[0], "") + drawn
    finally:
        qapp.removeEventFilter(watch)
    assert watch.shown == []
    for key in ("data", "setup", "findings", "rates", "rules", "proxies", "graph", "individuals"):
        assert markup in seen[key], key
        assert ampersand in seen[key], key
    assert all(value in seen["rules"] for value in AWKWARD)


def spoken_name(control):
    if isinstance(control, QAbstractButton) and re.search(r"\w", control.text()):
        return control.accessibleName() or control.text()
    if isinstance(control, QTabBar) and isinstance(control.parent(), QTabWidget):
        return control.parent().accessibleName()
    return control.accessibleName()


def test_every_control_is_named_in_reach_of_tab_and_on_a_small_screen(app, file):
    theme.apply("dark")
    app.open(file, **HIRING, justified="grade")
    app.click("Show advanced settings")
    app.press("F1")
    for entry in PAGES:
        app.go(entry.key)
        assert "When it misleads" in app.window.help.toPlainText()
    app.press("F1")
    for name in app.tour():
        stops = list(tab_stops(app.window))
        assert [type(each).__name__ for each in stops if not spoken_name(each)] == [], name
        controls = (
            each
            for each in app.visible(QWidget)
            if isinstance(each, QAbstractButton | QComboBox | QAbstractItemView | QTabBar)
            if each.isEnabled() and not isinstance(each, QHeaderView)
            # Qt's own parts, such as the corner of a table.
            if not isinstance(each.parent(), QTableView | QTabBar)
            and not each.inherits("QToolButton")
        )
        assert [spoken_name(each) for each in controls if each not in stops] == [], name
        stops[0].setFocus()
        for expected in (*stops[1:], stops[0]):
            app.qtbot.keyClick(app.window.focusWidget(), Qt.Key.Key_Tab)
            assert app.window.focusWidget() is expected, name

        exportable = (*app.visible(QTableView), *app.visible(ChartView))
        assert sum(b.text() == "Save…" for b in app.visible(QAbstractButton)) == len(exportable)
        assert app.window.size().toTuple() == (1280, 720), name
        assert not any(a.horizontalScrollBar().maximum() for a in app.visible(QScrollArea)), name
        if not name.startswith("report"):
            picture = app.window.grab().toImage()
            spots = [
                picture.pixelColor(x, y) for x in range(0, 1280, 40) for y in range(0, 720, 40)
            ]
            assert sum(spot.lightness() > 200 for spot in spots) < 40, name
    assert theme.colours is DARK


def test_tables_and_charts_are_copied_sorted_and_saved(app, file, tmp_path):
    app.open(file, **HIRING, only="rates")
    app.go("rates")
    app.pick("Groups by", "sex")
    table = app.named("Rates by sex")
    [sorting] = table.findChildren(QMenu)
    sorting.aboutToShow.emit()
    for _ in range(2):
        sorting.actions()[0].trigger()
    app.click("Copy table")
    copied = QGuiApplication.clipboard().mimeData()
    assert [line.split("\t")[0] for line in copied.text().splitlines()] == [
        "Group",
        "Women",
        "Men (reference)",
    ]
    assert "<table" in copied.html()
    app.click("Copy chart")
    assert QGuiApplication.clipboard().image().width() > 500
    app.answers = [tmp_path / "rates.csv", tmp_path / "rates.png", tmp_path / "rates.svg"]
    for caption in ("Save as CSV…", "Save as PNG or SVG…", "Save as PNG or SVG…"):
        app.click(caption)
    assert "Women" in (tmp_path / "rates.csv").read_text("utf-8")
    assert QImage(str(tmp_path / "rates.png")).width() > 500
    assert "<svg" in (tmp_path / "rates.svg").read_text("utf-8")
    QGuiApplication.clipboard().clear()


def test_undo_and_redo_reach_past_a_text_field(app, file):
    app.open(file, **HIRING, only="individuals")
    app.go("individuals")
    field = app.named("Threshold")
    field.setFocus()
    app.type(field, "0.4")
    app.press("Ctrl+Z")
    assert QApplication.focusWidget() is field
    assert (field.text(), app.session.plan.settings) == ("0.2", ())
    app.press("Ctrl+Shift+Z")
    assert field.text() == "0.4"


def test_dividers_and_the_help_are_where_they_were_left(make_app, file):
    def divider(app):
        app.open(file, run=False)
        return app.visible(QSplitter, app.go("data"))[0]

    first = make_app()
    first.press("F1")
    splitter = divider(first)
    before, handle = splitter.sizes(), splitter.handle(1)
    first.qtbot.mousePress(handle, Qt.MouseButton.LeftButton, pos=QPoint(3, 50))
    first.qtbot.mouseMove(handle, QPoint(-150, 50))
    first.qtbot.mouseRelease(handle, Qt.MouseButton.LeftButton)
    left = splitter.sizes()
    assert left[0] < before[0] - 100
    first.window.close()

    second = make_app()
    assert second.window.help.isVisible()
    assert divider(second).sizes() == pytest.approx(left, abs=3)
