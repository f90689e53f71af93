"""Shows report blocks, so that a page and the report say the same thing in the same words."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from fairdesk.report.blocks import Block, Bullets, Heading, Paragraph, Table
from fairdesk.ui.deferred import in_turn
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
        self._waiting: list[Block] = []
        self.show_blocks(blocks)

    def show_blocks(self, blocks: Iterable[Block]) -> None:
        blocks = tuple(blocks)
        if blocks == self.blocks:
            return
        self.blocks, self._waiting = blocks, list(blocks)
        # It keeps its height meanwhile, and so the reader's place.
        self.setMinimumHeight(self.height() if self._layout.count() else 0)
        clear(self._layout)
        self._layout.addStretch(1)
        self._add_blocks()

    def _add_blocks(self) -> None:
        """Tables and charts are slow to lay out, so on screen there is one in a turn."""
        has_figure = False
        while self._waiting:
            if is_figure(self._waiting[0]) and has_figure and self.isVisible():
                in_turn(self, self._add_blocks)
                return
            has_figure |= is_figure(self._waiting[0])
            self._layout.insertWidget(self._layout.count() - 1, block_widget(self._waiting.pop(0)))
        self.setMinimumHeight(0)


def is_figure(block: Block) -> bool:
    return not isinstance(block, Heading | Paragraph | Bullets)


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
