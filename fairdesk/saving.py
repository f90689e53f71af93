"""Writes a file whole or not at all."""

import contextlib
import errno
import hashlib
import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from fairdesk.engine.errors import InputError


def check_writable(path: Path) -> None:
    """Refuse a hopeless path before any time is spent on what would go there."""
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise InputError(f"Cannot write {path}: it is a folder. Give a file name.")
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        raise _refusal(path, error) from error
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: you do not have permission to write there.")


def check_not_source(path: Path, files: Iterable[Path], *digests: str) -> None:
    """Refuse to replace one of `files`, or a file with one of these digests.

    A project knows its source only by the digest, and the source may since have moved.
    """
    if _is_one_of(path, files) or (any(digests) and _digest(path) in digests):
        raise InputError(
            f"Cannot write {path}: it is the file being audited, which is never altered. Use "
            "another name."
        )


def _is_one_of(path: Path, files: Iterable[Path]) -> bool:
    for file in files:
        with contextlib.suppress(OSError):
            if path.samefile(file):
                return True
    return False


def _digest(path: Path) -> str:
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
    return ""


def _refusal(path: Path, error: OSError) -> InputError:
    cause = {
        errno.EACCES: "you do not have permission to enter that folder or to write there",
        errno.ENAMETOOLONG: "the name is too long. Choose a shorter one",
    }.get(error.errno or 0)
    return InputError(f"Cannot write {path}: {cause or error.strerror or error}.")


@contextlib.contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a stream whose content takes the place of `path` only once it is all on disk."""
    check_writable(path)
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe must be written to, never replaced.
            with path.open("wb") as stream:
                yield stream
        else:
            yield from _through_draft(path.resolve(), 0o600 if private else 0o666)
    except OSError as error:
        raise _refusal(path, error) from error


def _through_draft(path: Path, mode: int) -> Iterator[BinaryIO]:
    draft = path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        with open(draft, "x+b", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        _put_in_place(draft, path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _put_in_place(draft: Path, path: Path) -> None:
    try:
        draft.replace(path)
    except OSError as error:
        # The folder took the draft, so what refuses is the file: Windows locks one that is open.
        if error.errno in (errno.EACCES, errno.EBUSY):
            raise InputError(
                f"Cannot write {path}: another program, such as Excel, has it open. Close it "
                "there and try again, or use another name."
            ) from error
        raise


def save_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)
