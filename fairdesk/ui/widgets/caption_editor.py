"""The fields in which the analyst rewords a chart's title and source line."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from fairdesk.ui.widgets.basics import button, column, label, named, row


class CaptionEditor(QWidget):
    # The title, the source line, and whether that line is for every chart.
    accepted = Signal(str, str, bool)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._title = named(QLineEdit(), "Chart title")
        self._source = named(QLineEdit(), "Source line")
        self._everywhere = QCheckBox("Use this source line for every chart")
        for field in (self._title, self._source):
            field.returnPressed.connect(self._accept)
        note = "Leave a field empty for the usual wording. Reports print yours as you type it."
        self.setLayout(
            column(
                *(label("Title"), self._title, label("Source line"), self._source),
                *(self._everywhere, label(note, "note")),
                row(button("Keep", self._accept), button("Cancel", self.hide), None),
                spacing=4,
            )
        )

    def edit(self, shown: tuple[str, str], usual: tuple[str, str], everywhere: bool) -> None:
        for field, text, default in zip((self._title, self._source), shown, usual, strict=True):
            field.setText(text)
            field.setPlaceholderText(default)
        self._everywhere.setChecked(everywhere)
        self.show()
        self._title.setFocus()
        self._title.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()
        else:
            super().keyPressEvent(event)

    def _accept(self) -> None:
        self.hide()
        self.accepted.emit(self._title.text(), self._source.text(), self._everywhere.isChecked())
