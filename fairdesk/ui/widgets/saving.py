"""Writes what the analyst saves, and never over the file being audited."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from fairdesk.engine.errors import InputError
from fairdesk.engine.progress import Progress
from fairdesk.saving import check_not_source, save_bytes
from fairdesk.ui.loading import Loaded
from fairdesk.ui.session import Session
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.basics import Banner

T = TypeVar("T")


def save_as_csv(
    parent: QWidget,
    session: Session,
    title: str,
    name: str,
    write: Callable[[Path, Progress], str],
    saved: Banner | None = None,
    refused: Banner | None = None,
) -> None:
    """`write` returns what to tell the analyst. Without banners, the window tells them."""
    path = dialogs.ask_save_path(parent, title, name, [("CSV", ".csv")])
    if path is None:
        return
    for banner in filter(None, (saved, refused)):
        banner.show_text("")
    on_problem = (lambda error: refused.show_text(str(error))) if refused else None
    save_in_worker(
        session, path, write, saved.show_text if saved else session.said.emit, on_problem
    )


def save_in_worker(
    session: Session,
    path: Path,
    write: Callable[[Path, Progress], T],
    on_done: Callable[[T], None],
    on_problem: Callable[[InputError], None] | None = None,
    label: str = "",
) -> None:
    loaded = session.loaded

    def work(progress: Progress) -> T:
        _check_not_audited(path, loaded)
        return write(path, progress)

    session.workers.submit(label or f"Saving {path.name}", work, on_done, on_problem)


def save_small_file(parent: QWidget, path: Path, content: bytes) -> bool:
    """For what is too quick to need a worker. Says why if it fails."""
    main: QWidget = parent
    while above := main.parentWidget():
        main = above
    session = main.findChild(Session)
    try:
        _check_not_audited(path, session.loaded if session else None)
        save_bytes(path, content)
    except InputError as error:
        dialogs.ask(parent, str(error), ["OK"])
        return False
    return True


def _check_not_audited(path: Path, loaded: Loaded | None) -> None:
    if loaded:
        check_not_source(path, [loaded.file] if loaded.file else [], *loaded.source.digests)
