"""The `.fairdesk` format: a zip archive of JSON and Parquet. docs/projects.md describes it."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fairdesk.engine import codec
from fairdesk.engine.audit.catalogue import STAGES
from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.additions import AddedFile
from fairdesk.engine.plan.reading import PROJECT_SUFFIX
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.engine.stage import Finished
from fairdesk.engine.table import Source, read_source, write_source
from fairdesk.engine.table.adding.assembly import additions_in
from fairdesk.saving import replacing
from fairdesk.version import __version__

FORMAT = 2
# For each earlier format, the function that turns its project.json into the next format's.
MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {
    # Format 2 only adds choices and further tables, each with a default.
    1: lambda manifest: manifest,
}
LARGEST_PART = 8 * 2**30

_MANIFEST, _DATA, _RESULT, _STAGES = "project.json", "data.parquet", "result.json", "stages.json"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, RuntimeError),
    *(KeyError, TypeError, ValueError),
)

# Each entry's name and checksum. Unlike a file's time, it changes exactly when the content does.
Revision = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Project:
    source: Source
    plan: Plan
    # The outputs that need not be computed again.
    finished: dict[str, Finished]
    had_results: bool
    revision: Revision = ()


class ChangedOnDisk(InputError):
    def __init__(self, path: Path, found: Revision) -> None:
        super().__init__(
            f"{path.name} has changed since you opened or last saved it, perhaps in another "
            "window or on another computer."
        )
        self.found = found


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def check_same_reading(saved: Plan, wanted: Plan) -> None:
    if saved.reading != wanted.reading:
        raise InputError(
            "A project holds the table as it was read, not the original file, so it cannot be "
            "read another way. Run the project on the original file as new data instead."
        )


def save_project(
    path: Path,
    source: Source,
    plan: Plan,
    result: Result | None,
    progress: Progress,
    private: bool = False,
    over: Revision | None = None,
    unused_tables: bool = False,
) -> Revision:
    """With `over`, raises `ChangedOnDisk` rather than replace any other revision.

    A table that the analyst added and removed again is stored only with `unused_tables`.
    """
    used = {edit.file for edit in additions_in(plan.edits)}
    others = {file: each for file, each in source.others.items() if unused_tables or file in used}
    manifest = {"format": FORMAT, "fairdesk": __version__, "plan": codec.encode(plan)}
    manifest["tables"] = codec.encode(tuple(others))
    tables = [(io.BytesIO(), each) for each in (source, *others.values())]
    for place, (data, each) in enumerate(tables):
        write_source(
            each, data, progress.part(place / len(tables) / 2, (place + 1) / len(tables) / 2)
        )
    progress.step(0.5)
    with replacing(path, private=private) as stream, zipfile.ZipFile(stream, "w") as archive:
        _add(archive, _MANIFEST, json.dumps(manifest, indent=1))
        for place, (data, _) in enumerate(tables):
            _add(archive, _data_entry(place), data.getvalue(), zipfile.ZIP_STORED)
        if result is not None and result.finished:
            _add(archive, _RESULT, result.to_json())
            stages = {
                name: {"output": codec.encode(done.output), "notices": codec.encode(done.notices)}
                for name, done in sorted(result.finished.items())
            }
            _add(archive, _STAGES, json.dumps(stages))
        progress.step(1)
        # Last of all, since writing a large table takes long enough for another save to slip in.
        if over is not None and path.exists() and (found := _revision_at(path)) != over:
            raise ChangedOnDisk(path, found)
    return _revision(archive)


def _data_entry(place: int) -> str:
    return f"data-{place + 1}.parquet" if place else _DATA


def _revision(archive: zipfile.ZipFile) -> Revision:
    return tuple((entry.filename, entry.CRC) for entry in archive.infolist())


def _revision_at(path: Path) -> Revision:
    try:
        with zipfile.ZipFile(path) as archive:
            return _revision(archive)
    except _DAMAGE:
        return ()


def _add(
    archive: zipfile.ZipFile, name: str, content: str | bytes, method: int = zipfile.ZIP_DEFLATED
) -> None:
    # ZipInfo's fixed default date keeps the file the same for the same work.
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o644 << 16
    archive.writestr(entry, content, method)


def open_project(path: Path, progress: Progress) -> Project:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from error
    try:
        with stream, zipfile.ZipFile(stream) as archive:
            return _read(archive, path.name, progress)
    except _Newer:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"{path.name} is damaged or is not a fairdesk project, so it cannot be opened. If it "
            "was copied or downloaded, get it again; otherwise start from the original data."
        ) from error


class _Newer(InputError):
    def __init__(self, name: str, version: object) -> None:
        super().__init__(
            f"{name} was saved by a newer fairdesk ({version}) than this one ({__version__}). "
            "Install the newer version to open it."
        )


def _read(archive: zipfile.ZipFile, name: str, progress: Progress) -> Project:
    manifest = json.loads(_part(archive, _MANIFEST))
    if manifest["format"] > FORMAT:
        raise _Newer(name, manifest.get("fairdesk"))
    for version in range(manifest["format"], FORMAT):
        manifest = MIGRATIONS[version](manifest)
    plan = codec.decode(Plan, manifest["plan"])
    progress.step(0.1)
    source = read_source(io.BytesIO(_part(archive, _DATA)), progress.part(0.1, 0.8))
    others = {
        codec.decode(AddedFile, file): read_source(
            io.BytesIO(_part(archive, _data_entry(place))), progress.part(0.8, 0.8)
        )
        for place, file in enumerate(manifest.get("tables", ()), start=1)
    }
    source = replace(source, others=others)
    progress.step(0.8)
    had_results = not {_STAGES, _RESULT}.isdisjoint(archive.namelist())
    # Another version may have corrected a method, so its outputs are computed afresh.
    reusable = had_results and manifest["fairdesk"] == __version__
    finished = _outputs(archive) if reusable else {}
    return Project(source, plan, finished, had_results, _revision(archive))


def _part(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > LARGEST_PART:
        raise ValueError("a part is larger than any that fairdesk writes")
    return archive.read(name)


def _outputs(archive: zipfile.ZipFile) -> dict[str, Finished]:
    """None where they are damaged, since they can be computed again."""
    try:
        stored = json.loads(_part(archive, _STAGES))
        return {
            name: Finished(
                codec.decode(STAGES[name].output, stored[name]["output"]),
                tuple(codec.decode(Notice, notice) for notice in stored[name]["notices"]),
            )
            for name in stored
        }
    except _DAMAGE:
        return {}
