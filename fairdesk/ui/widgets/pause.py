"""Turns typing into one change to the plan, and so one step to undo."""

from collections.abc import Callable

from PySide6 import QtWidgets
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

PAUSE_MILLISECONDS = 700


class TypingPause(QTimer):
    """Start it at each keystroke. It is active while there is typing that `take` has not had."""

    def __init__(self, parent: QObject, take: Callable[[], None]) -> None:
        super().__init__(parent)
        self.setSingleShot(True)
        self.setInterval(PAUSE_MILLISECONDS)
        self._take = take
        self.timeout.connect(take)

    def end_now(self) -> None:
        if self.isActive():
            self.stop()
            self._take()


def finish_typing(window: QWidget) -> None:
    """Put into the plan whatever waits for a pause, or for the analyst to leave its field."""
    for pause in window.findChildren(TypingPause):
        pause.end_now()
    field = window.focusWidget()
    if isinstance(field, QtWidgets.QLineEdit | QtWidgets.QAbstractSpinBox) and field.hasFocus():
        field.clearFocus()
        field.setFocus()
