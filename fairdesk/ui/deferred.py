"""Spreads the GUI thread's slower jobs over turns of the event loop, so that input gets between."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from shiboken6 import isValid

# Long enough for what the last job changed to be painted first.
PAUSE_MS = 8

_waiting: dict[QObject, Callable[[], None]] = {}


def in_turn(owner: QObject, job: Callable[[], None]) -> None:
    """Replaces the owner's waiting job, if it has one. A deleted owner's job is dropped."""
    if not _waiting:
        QTimer.singleShot(PAUSE_MS, _take_turn)
    _waiting[owner] = job


def all_taken() -> bool:
    return not _waiting


def _take_turn() -> None:
    owner = next(iter(_waiting))
    job = _waiting.pop(owner)
    more = bool(_waiting)
    try:
        if isValid(owner):
            job()
    finally:
        if more:
            QTimer.singleShot(PAUSE_MS, _take_turn)
