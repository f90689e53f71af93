"""Lets the analyst say how a file is laid out, where detection gets it wrong."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QSpinBox, QWidget

from fairdesk.engine.plan.reading import ENCODINGS, SEPARATORS, Reading
from fairdesk.engine.table import Layout
from fairdesk.ui.pages.data.form import FormDialog
from fairdesk.ui.widgets.basics import Choice, named

_MARK_NAMES = {mark: name for name, mark in SEPARATORS.items()}


def layout_text(layout: Layout) -> str:
    parts = [
        layout.member and f'the file "{layout.member}"',
        layout.sheet and f'the sheet "{layout.sheet}"',
        layout.separator and f"{_MARK_NAMES.get(layout.separator, layout.separator)}-separated",
        layout.encoding and ENCODINGS.get(layout.encoding, layout.encoding.upper()),
        layout.header_row == 0 and "no header row",
        layout.header_row and f"names in row {layout.header_row}",
    ]
    return ", ".join(part for part in parts if isinstance(part, str) and part) or layout.format


class ReadingDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        found: Layout,
        reading: Reading,
        on_chosen: Callable[[Reading], object],
    ) -> None:
        super().__init__(parent, "How to read the file", "Read", lambda: on_chosen(self._chosen()))
        self._choices: dict[str, Choice] = {}
        self._formulas = reading.formulas
        for field, title, options, applies in (
            ("member", "File in the archive", {m: m for m in found.members}, found.members[1:]),
            ("sheet", "Sheet", {sheet: sheet for sheet in found.sheets}, found.sheets),
            ("separator", "Between cells", _MARK_NAMES, found.separator is not None),
            ("encoding", "Letters stored as", ENCODINGS, found.encoding is not None),
            (
                "uneven_rows",
                "A row with too few cells",
                {"skip": "Leave it out", "pad": "Fill it with blanks at the end"},
                found.separator is not None,
            ),
        ):
            choice = self._choices[field] = Choice(title)
            current = getattr(reading, field)
            own = {current: current} if current else {}
            choice.offer([(None, "Automatic"), *(own | options).items()], current)
            self.form.addRow(title, choice)
            self.form.setRowVisible(choice, bool(applies))
        self._names = Choice("Column names", lambda _: self._show_header())
        ways = [("auto", "Automatic"), ("row", "In a row that I give"), ("none", "There are none")]
        self._names.offer(ways, {None: "auto", 0: "none"}.get(reading.header_row, "row"))
        self._row = named(QSpinBox(minimum=1, maximum=100_000), "Header row")
        self._row.setValue(reading.header_row or found.header_row or 1)
        self._lines = named(QSpinBox(minimum=1, maximum=5), "Rows that the names take")
        self._lines.setValue(reading.header_lines or found.header_lines or 1)
        for control in (self._names, self._row, self._lines):
            self.form.addRow(control.accessibleName(), control)
            self.form.setRowVisible(control, found.header_row is not None)
        self._show_header()

    def _show_header(self) -> None:
        for control in (self._row, self._lines):
            control.setEnabled(self._names.value == "row")

    def _chosen(self) -> Reading:
        chosen: dict[str, Any] = {field: choice.value for field, choice in self._choices.items()}
        if self._names.value == "row":
            chosen |= {"header_row": self._row.value(), "header_lines": self._lines.value()}
        elif self._names.value == "none":
            chosen["header_row"] = 0
        return Reading(**chosen, formulas=self._formulas)
