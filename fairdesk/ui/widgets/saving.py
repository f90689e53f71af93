"""Writes what the analyst saves, and never over the file being audited."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fairdesk.engine.errors import InputError
from fairdesk.engine.progress import Progress
from fairdesk.saving import check_not_source, save_bytes
from fairdesk.ui.loading import Loaded
from fairdesk.ui.session import Session
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.widgets.basics import Banner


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
    loaded = session.loaded

    def work(progress: Progress) -> str:
        check_not_audited(path, loaded)
        return write(path, progress)

    session.workers.submit(
        f"Saving {path.name}",
        work,
        saved.show_text if saved else session.said.emit,
        (lambda error: refused.show_text(str(error))) if refused else None,
    )


def save_small_file(parent: QWidget, path: Path, content: bytes) -> bool:
    """For what is too quick to need a worker. Says why if it fails."""
    main: QWidget = parent
    while above := main.parentWidget():
        main = above
    session = main.findChild(Session)
    try:
        check_not_audited(path, session.loaded if session else None)
        save_bytes(path, content)
    except InputError as error:
        dialogs.ask(parent, str(error), ["OK"])
        return False
    return True


def check_not_audited(path: Path, loaded: Loaded | None) -> None:
    if loaded:
        check_not_source(path, [loaded.file] if loaded.file else [], *loaded.source.digests)
