"""Copying and saving a table or a chart, from links beside it and from its context menu."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QWidget

from fairdesk.report.blocks import Cell, Chart, Table
from fairdesk.report.charts import chart_png, chart_svg
from fairdesk.report.numbers import Number
from fairdesk.report.writers.csv import APOSTROPHE_NOTICE, needs_apostrophes, table_csv, would_run
from fairdesk.report.writers.html import table_html
from fairdesk.ui.status import REMARK_MILLISECONDS
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.basics import button, named, row
from fairdesk.ui.widgets.saving import save_small_file

Command = Callable[[], object]
PICTURES = [("PNG picture", ".png"), ("SVG drawing", ".svg")]
_SAVE_AS = {"table": "Save as CSV…", "chart": "Save as PNG or SVG…"}


def offer_export(widget: QWidget, kind: str, copy: Command, save: Command) -> None:
    """`kind` is "table" or "chart"."""
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    copying, saving = QAction(f"Copy {kind}", widget), QAction(_SAVE_AS[kind], widget)
    copying.setShortcut(QKeySequence.StandardKey.Copy)
    copying.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    copying.triggered.connect(copy)
    saving.triggered.connect(save)
    widget.addActions([copying, saving])


def with_export_links(
    beside: QWidget | None, exported: QWidget, links: Sequence[str] = ("Copy", "Save…")
) -> QHBoxLayout:
    """A line that ends in links to the commands that `offer_export` gave the widget."""
    line = row(beside, spacing=6)
    line.setStretch(0, 1)
    for text, action in zip(links, exported.actions(), strict=False):
        link = named(button(text, action.trigger, "link"), action.text())
        link.setToolTip(action.text())
        line.addWidget(link, alignment=Qt.AlignmentFlag.AlignTop)
    return line


def copy_table(parent: QWidget, table: Table) -> None:
    content = QMimeData()
    content.setHtml(table_html(table))
    lines = (table.header, *(line.cells for line in table.rows))
    content.setText("\n".join("\t".join(map(_pasteable, line)) for line in lines))
    QGuiApplication.clipboard().setMimeData(content)
    _say(parent, "Copied the table. It pastes into Word or Excel.")


def save_table(parent: QWidget, table: Table) -> None:
    path = dialogs.ask_save_path(parent, "Save the table", table.title, [("CSV", ".csv")])
    if path and save_small_file(parent, path, table_csv(table)):
        _say(parent, f"Saved {path.name}.")
        if needs_apostrophes(table):
            dialogs.ask(parent, APOSTROPHE_NOTICE, ["OK"])


def copy_chart(parent: QWidget, chart: Chart, width: float) -> None:
    QGuiApplication.clipboard().setImage(QImage.fromData(chart_png(chart, width)))
    _say(parent, "Copied the chart as a picture.")


def save_chart(parent: QWidget, chart: Chart, width: float) -> None:
    if path := dialogs.ask_save_path(parent, "Save the chart", chart.title, PICTURES):
        is_svg = path.suffix.lower() == ".svg"
        content = chart_svg(chart, width).encode() if is_svg else chart_png(chart, width)
        if save_small_file(parent, path, content):
            _say(parent, f"Saved {path.name}.")


def _pasteable(cell: Cell) -> str:
    if isinstance(cell, Number):
        return str(cell).replace("−", "-")
    text = " ".join(cell.split())
    return f"'{text}" if would_run(text) else text


def _say(widget: QWidget, text: str) -> None:
    if isinstance(window := widget.window(), QMainWindow):
        window.statusBar().showMessage(text, REMARK_MILLISECONDS)
