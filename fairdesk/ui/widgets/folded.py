"""Workings that stay out of the way until they are asked for."""

from PySide6.QtWidgets import QWidget

from fairdesk.ui.widgets.basics import button, column, holder, row


class Folded(QWidget):
    def __init__(self, title: str, *content: QWidget) -> None:
        super().__init__()
        self._title, self._content = title, holder(column(*content))
        self._button = button(title, lambda: self.set_open(self._content.isHidden()), "link")
        self._button.setAccessibleName(title)
        self.setLayout(column(row(self._button, None), self._content))
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self._content.setVisible(is_open)
        self._button.setText(f"{'−' if is_open else '+'} {self._title}")
        self._button.setAccessibleDescription("shown" if is_open else "hidden")
