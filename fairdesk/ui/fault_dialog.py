"""What the analyst sees of an unexpected error."""

import platform
import traceback
from pathlib import Path

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from fairdesk import __version__
from fairdesk.ui.widgets.basics import button, column, label, named, row


def fault_details(error: BaseException) -> str:
    """Where it happened, without its message or full paths, which can hold data and names."""
    lines = [
        f"fairdesk {__version__}, Python {platform.python_version()}, Qt {qVersion()}, "
        f"{platform.system()} {platform.release()}"
    ]
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in seen:
        seen.append(cause)
        lines.append(type(cause).__name__)
        for frame in traceback.extract_tb(cause.__traceback__):
            place = "/".join(Path(frame.filename).parts[-2:])
            lines.append(f"  {place}, line {frame.lineno}, in {frame.name}")
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines)


class FaultDialog(QDialog):
    def __init__(self, parent: QWidget, error: BaseException) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Something went wrong")
        self.details = details = fault_details(error)
        box = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Details")
        box.setPlainText(details)
        copy = button("Copy details", lambda: QGuiApplication.clipboard().setText(details))
        layout = column(
            label("fairdesk ran into a fault of its own.", "heading"),
            label(
                "Your data and choices are as they were, and you can go on working or save. The "
                "details below hold none of your data; please include them if you report this."
            ),
            box,
            row(copy, None, button("Close", self.close)),
        )
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)
        self.resize(620, 380)
