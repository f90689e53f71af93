"""Shows report blocks, so that a page and the report say the same thing in the same words."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from fairdesk.report.blocks import Block, Bullets, Heading, Paragraph, Table
from fairdesk.ui.widgets.basics import Banner, clear, column, holder, label, row
from fairdesk.ui.widgets.chart_view import ChartView
from fairdesk.ui.widgets.exporting import with_export_links
from fairdesk.ui.widgets.table_view import TableView

ROWS_BEFORE_SCROLLING = 16


class BlocksView(QWidget):
    """As tall as its blocks; put it in `scrolling`."""

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        super().__init__()
        self._layout = column(spacing=12)
        self.setLayout(self._layout)
        self.blocks: tuple[Block, ...] = ()
        self.show_blocks(blocks)

    def show_blocks(self, blocks: Iterable[Block]) -> None:
        blocks = tuple(blocks)
        if blocks == self.blocks:
            return
        self.blocks = blocks
        clear(self._layout)
        for block in blocks:
            self._layout.addWidget(block_widget(block))
        self._layout.addStretch(1)


def block_widget(block: Block) -> QWidget:
    if isinstance(block, Heading):
        return label(block.text, "strong" if block.level == 3 else "heading")
    if isinstance(block, Paragraph):
        if block.tone == "warning":
            return Banner(block.text, "caution")
        return label(block.text, block.tone)
    if isinstance(block, Bullets):
        return _bullets(block)
    if isinstance(block, Table):
        return _table(block)
    return ChartView(block)


def _bullets(block: Bullets) -> QWidget:
    lines = column(spacing=4)
    for item in block.items:
        line = row()
        line.addWidget(label("•", wrap=False), alignment=Qt.AlignmentFlag.AlignTop)
        line.addWidget(label(item), 1)
        lines.addLayout(line)
    return holder(lines)


def _table(block: Table) -> QWidget:
    view = TableView(block.title or "Table", most_rows=ROWS_BEFORE_SCROLLING)
    view.show_table(block)
    title = with_export_links(label(block.title, "strong"), view)
    note = [label(block.note, "note")] if block.note else []
    return holder(column(title, view, *note, spacing=2))
