"""Standard streams that can carry any text, on every system."""

import ctypes
import io
import os
import sys

PARENTS_CONSOLE = -1


def open_streams(prints: bool) -> None:
    """`prints` is false where a window will open, which would die with a borrowed console."""
    if sys.stdout is None or sys.stderr is None:
        # Windows gives a program with a window no streams.
        path = "CONOUT$" if prints and _borrow_console() else os.devnull
        stream = open(path, "w", encoding="utf-8", buffering=1)  # noqa: PTH123, SIM115
        sys.stdout, sys.stderr = sys.stdout or stream, sys.stderr or stream
    for each in (sys.stdout, sys.stderr):
        if isinstance(each, io.TextIOWrapper):
            each.reconfigure(encoding="utf-8", errors="backslashreplace")


def _borrow_console() -> bool:
    return sys.platform == "win32" and bool(ctypes.windll.kernel32.AttachConsole(PARENTS_CONSOLE))
