"""The one route from an unexpected error to the analyst."""

import sys
from types import TracebackType

from PySide6.QtWidgets import QWidget


def show_fault(window: QWidget, error: BaseException) -> None:
    # Imported late, as the first window need not wait for it.
    from fairdesk.ui.fault_dialog import FaultDialog

    # A fault in painting repeats at once, and must not bury the window in dialogs.
    if not any(dialog.isVisible() for dialog in window.findChildren(FaultDialog)):
        FaultDialog(window, error).show()


def catch_faults(window: QWidget) -> None:
    def hook(kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
        if issubclass(kind, KeyboardInterrupt):
            window.close()
        else:
            show_fault(window, error)

    sys.excepthook = hook
