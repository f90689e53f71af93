"""Imports the engine and the pages in a worker, so that the window never waits for them."""

import gc
import importlib
import threading

from fairdesk.engine.progress import Progress
from fairdesk.ui.pages import PAGES

# In steps, so that closing the window need not wait for all of them.
_MODULES = (
    *("numpy", "pandas", "fairdesk.engine.table", "fairdesk.engine.audit", "fairdesk.project"),
    *(entry.module for entry in PAGES),
    "sklearn.ensemble",
)
# Two threads that import one package at once can each be handed it half made.
_importing = threading.Lock()
_done = threading.Event()


def is_loaded() -> bool:
    return _done.is_set()


def preload(progress: Progress) -> None:
    with _importing:
        if _done.is_set():
            return
        for module in _MODULES:
            progress.check()
            importlib.import_module(module)
            # Modules never become garbage, and walking them would stall every full collection.
            gc.freeze()
        _done.set()
