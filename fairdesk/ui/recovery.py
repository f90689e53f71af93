"""Keeps a private copy of unsaved work, so that a crash loses nothing."""

from __future__ import annotations

import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QStandardPaths

from fairdesk.engine.errors import InputError
from fairdesk.engine.progress import Progress
from fairdesk.saving import replacing
from fairdesk.ui.loading import Loaded, Recovered
from fairdesk.ui.session import Session
from fairdesk.ui.workers import Job

if TYPE_CHECKING:
    from fairdesk.engine.plan import Plan

# The data is copied once. The plan is small, and is rewritten at every change.
_PROJECT, _PLAN, _LOCK = "work.fairdesk", "plan.json", "lock"


def recovery_root() -> Path:
    standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("FAIRDESK_RECOVERY") or Path(standard, "recovery"))


class _Folder:
    """A folder that belongs to whichever running fairdesk holds its lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path / _LOCK))
        # Only the death of its owner frees a lock, never its age.
        self._lock.setStaleLockTime(0)
        self.owned = self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def remove(self) -> None:
        self.release()
        shutil.rmtree(self.path, ignore_errors=True)


class Recovery:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._folder: _Folder | None = None
        self._copied: object = None
        self._job: Job | None = None
        self._found: _Folder | None = None

    def keep(self, name: str) -> None:
        loaded, plan = self._session.loaded, self._session.plan
        if loaded is None:
            return
        try:
            if self._folder is None:
                recovery_root().mkdir(mode=0o700, parents=True, exist_ok=True)
                self._folder = _Folder(Path(tempfile.mkdtemp(dir=recovery_root())))
            self._write_plan(self._folder.path, name, plan, loaded.file)
        except (OSError, InputError) as error:
            self._warn(error)
            return
        if self._copied is not loaded.source:
            self._copy(self._folder.path, loaded)

    def forget(self) -> None:
        """The work is saved, or the analyst has let it go."""
        self._session.workers.cancel(self._job)
        if self._folder:
            self._folder.remove()
        self._folder = self._copied = None

    def find(self) -> Recovered | None:
        """The latest work that a fairdesk no longer running left behind."""
        with suppress(OSError):
            for path in sorted(recovery_root().iterdir(), key=os.path.getmtime, reverse=True):
                folder = _Folder(path)
                if folder.owned and (path / _PROJECT).exists():
                    self._found = folder
                    return _recovered(path)
                if folder.owned:
                    folder.remove()
        return None

    def adopt_found(self) -> None:
        """The work that was found is open again, and its copy goes on protecting it."""
        self.forget()
        self._folder, self._found = self._found, None
        self._copied = self._session.loaded and self._session.loaded.source

    def discard_found(self) -> None:
        if self._found:
            self._found.remove()
        self._found = None

    def close(self) -> None:
        self.forget()
        if self._found:
            self._found.release()

    def _write_plan(self, folder: Path, name: str, plan: Plan, file: Path | None) -> None:
        import json

        from fairdesk.engine import codec

        stored = {"name": name, "plan": codec.encode(plan), "file": file and str(file.absolute())}
        with replacing(folder / _PLAN, private=True) as stream:
            stream.write(json.dumps(stored).encode())

    def _copy(self, folder: Path, loaded: Loaded) -> None:
        from fairdesk.project import save_project

        plan = replace(self._session.plan, reading=loaded.read_as.reading)

        def write(progress: Progress) -> None:
            # Undo may bring back a table that the plan does not use now.
            path = folder / _PROJECT
            save_project(path, loaded.source, plan, None, progress, True, unused_tables=True)

        self._session.workers.cancel(self._job)
        # Until the new copy is whole, the old data must not be paired with the new plan.
        (folder / _PROJECT).unlink(missing_ok=True)
        self._copied = loaded.source
        self._job = self._session.workers.submit("", write, lambda _: None, self._warn)

    def _warn(self, error: Exception) -> None:
        self._session.said.emit(f"No recovery copy could be kept, so save often. {error}")


def _recovered(folder: Path) -> Recovered:
    import json

    from fairdesk.engine import codec
    from fairdesk.engine.plan import Plan

    try:
        stored = json.loads((folder / _PLAN).read_bytes())
        file = Path(stored["file"]) if stored.get("file") else None
        plan = codec.decode(Plan, stored["plan"])
        return Recovered(folder / _PROJECT, plan, stored["name"], file)
    except (OSError, ValueError, KeyError):
        return Recovered(folder / _PROJECT, None, "your data")
