"""Opens a file, a DataFrame or pasted text, whatever it is packed in."""

import bz2
import errno
import gzip
import hashlib
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, Any

import pandas as pd

from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.questions import Answer, Question, Unanswered, option
from fairdesk.engine.plan.reading import FILE_SUFFIXES, Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import limits
from fairdesk.engine.table.declared import weight_notices
from fairdesk.engine.table.formats import labelled, recognise
from fairdesk.engine.table.formats.arff import is_arff, read_arff
from fairdesk.engine.table.formats.catalogues import CATALOGUE, Catalogues
from fairdesk.engine.table.formats.delimited import read_delimited
from fairdesk.engine.table.formats.frames import read_frame, read_parquet
from fairdesk.engine.table.formats.markup import is_markup, read_markup
from fairdesk.engine.table.formats.recognise import PASSWORD
from fairdesk.engine.table.formats.text import BLOCK, encoding_of, text_blocks
from fairdesk.engine.table.formats.workbooks import is_workbook, read_workbook
from fairdesk.engine.table.source import Layout, Misread, Source, named_apart
from fairdesk.engine.wording import quoted

_UNPACKERS: dict[str, Any] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}
_MOST_LAYERS = 3
_ANY_CASE = "".join(f"[{letter}{letter.upper()}]" for letter in CATALOGUE)
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
_BINARY_SUFFIXES = (".xlsx", ".xls", ".ods", ".sav", ".dta", ".sas7bdat", ".parquet")


@dataclass(frozen=True)
class _File:
    name: str
    stream: IO[bytes]
    # How much of the outermost file has been read.
    share_read: Callable[[], float]
    # The SAS catalogues in the same folder or archive, by name.
    catalogues: Callable[[], dict[str, bytes]] = dict
    layers: int = 0

    def rewound(self) -> IO[bytes]:
        self.stream.seek(0)
        return self.stream

    def content(self, progress: Progress) -> bytes:
        stream, content = self.rewound(), BytesIO()
        while block := stream.read(8 * BLOCK):
            progress.check()
            content.write(block)
            limits.check_size(content.tell())
            limits.check_memory(content.tell())
        return content.getvalue()


def open_source(data: Path | pd.DataFrame, reading: Reading, progress: Progress) -> Source:
    """The table as text. A file is only ever read."""
    with limits.within_memory():
        if isinstance(data, pd.DataFrame):
            source = read_frame(data, progress)
            return _finished(source, "table", _digest_of_cells(source))
        try:
            return _open_path(data, reading, progress)
        except FileNotFoundError:
            raise InputError(f'There is no file "{data}".') from None
        except OSError as error:
            reason = "it is a folder" if data.is_dir() else error.strerror or str(error)
            raise InputError(f'"{data}" cannot be read: {reason.lower()}.') from None


def source_from_text(text: str, name: str, reading: Reading, progress: Progress) -> Source:
    """A table pasted from the clipboard."""
    content = text.encode("utf-8", "replace")
    stream = BytesIO(content)
    file = _File(name, stream, lambda: stream.tell() / max(len(content), 1))
    with limits.within_memory():
        source = _read_text(file, replace(reading, encoding="utf-8"), progress)
    source = replace(source, layout=replace(source.layout, encoding=None))
    return _finished(source, name, hashlib.sha256(content).hexdigest())


def _open_path(path: Path, reading: Reading, progress: Progress) -> Source:
    def catalogues() -> dict[str, bytes]:
        found = (p for p in path.parent.glob(f"*{_ANY_CASE}") if p.is_file())
        return {p.name: p.read_bytes() if os.access(p, os.R_OK) else b"" for p in found}

    with path.open("rb") as opened:
        limits.check_size(path.stat().st_size)
        # A pipe can be read only once.
        stream = opened if opened.seekable() else BytesIO(opened.read(limits.MOST_BYTES // 16))
        size = max(stream.seek(0, 2), 1)
        file = _File(path.name, stream, lambda: stream.tell() / size, catalogues)
        source = _read(file, reading, progress.part(0, 0.95))
        digest = hashlib.sha256()
        file.rewound()
        while block := stream.read(BLOCK):
            progress.check()
            digest.update(block)
    return _finished(source, path.name, digest.hexdigest())


def _digest_of_cells(source: Source) -> str:
    digest = hashlib.sha256()
    for cells in source.columns:
        digest.update(repr((cells.name, cells.values.to_pylist())).encode())
        digest.update(cells.codes.tobytes())
    return digest.hexdigest()


def _finished(source: Source, name: str, sha256: str) -> Source:
    if not source.columns or not len(source.columns[0].codes):
        raise InputError("The table is empty: it has column names but no rows.")
    columns, notices = named_apart(source.columns)
    return replace(source, columns=columns, name=name, sha256=sha256).noting(
        *notices, *weight_notices(source)
    )


def _read(file: _File, reading: Reading, progress: Progress) -> Source:
    kind = recognise.format_of(file.rewound().read(recognise.START))
    if kind == "zip" or kind in _UNPACKERS:
        return _unpack(kind, file, reading, progress)
    if kind == "text":
        source = _read_text(file, reading, progress)
    elif kind == "workbook":
        source = read_workbook(file.content(progress), reading, progress)
    elif kind == "Parquet":
        stream = BytesIO(file.content(progress)) if file.layers else file.rewound()
        source = read_parquet(stream, progress)
    else:
        catalogues = Catalogues(file.name, file.catalogues() if kind == "SAS" else {})
        content = file.content(progress)
        source = labelled.read_labelled(kind, content, catalogues, reading.encoding, progress)
    return _noting_misnomer(source, file.name)


def _noting_misnomer(source: Source, name: str) -> Source:
    suffix, found = PurePath(name).suffix.lower(), source.layout.format
    if suffix not in (_BINARY_SUFFIXES if found == "text" else _TEXT_SUFFIXES):
        return source
    if found == "text" and len(source.columns) == 1:
        raise recognise.not_a_table("plain text")
    message = f"The file's name ends in {suffix}, but it is a {found} file and was read as one."
    return source.noting(Notice(None, message))


def _unpack(kind: str, file: _File, reading: Reading, progress: Progress) -> Source:
    if file.layers >= _MOST_LAYERS:
        raise InputError("The file is packed many times over. Unpack it, and open what is inside.")
    try:
        if kind == "zip":
            return _read_zip(file, reading, progress)
        with _UNPACKERS[kind](file.rewound()) as stream:
            name = PurePath(file.name).stem
            inner = replace(file, name=name, stream=stream, layers=file.layers + 1)
            return _read(inner, reading, progress)
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError) as error:
        # gzip and bzip2 report bad data as an OSError with no number; a disk's failure has one.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise InputError(
            "The file is damaged or was cut off, as happens when a download or a copy stops "
            "early. Fetch or save it again."
        ) from error
    except NotImplementedError:
        raise recognise.not_a_table("an archive of a kind that fairdesk cannot unpack") from None


def _read_zip(file: _File, reading: Reading, progress: Progress) -> Source:
    with zipfile.ZipFile(file.rewound()) as archive:
        if any(entry.header_offset < 0 for entry in archive.infolist()):
            raise zipfile.BadZipFile
        if all(entry.flag_bits & 1 for entry in archive.infolist()) and archive.namelist():
            raise InputError(PASSWORD)
        if is_workbook(archive):
            workbook = read_workbook(file.content(progress), reading, progress)
            return _noting_misnomer(workbook, file.name)
        members = _tables_among(archive.namelist())
        entry = archive.getinfo(_chosen(members, reading))
        if entry.flag_bits & 1:
            raise InputError(PASSWORD)
        limits.check_size(entry.file_size)

        def catalogues() -> dict[str, bytes]:
            fit = (e for e in archive.infolist() if e.file_size < 2**28 and not e.flag_bits & 1)
            found = (e for e in fit if e.filename.lower().endswith(CATALOGUE))
            # Those in the table's own folder come last, and so prevail.
            folder = PurePath(entry.filename).parent
            ordered = sorted(found, key=lambda e: PurePath(e.filename).parent == folder)
            return {PurePath(e.filename).name: archive.read(e) for e in ordered}

        with archive.open(entry) as stream:
            size = max(entry.file_size, 1)
            inner = _File(entry.filename, stream, lambda: stream.tell() / size, catalogues)
            source = _read(replace(inner, layers=file.layers + 1), reading, progress)
    return replace(source, layout=replace(source.layout, member=entry.filename, members=members))


def _tables_among(names: list[str]) -> tuple[str, ...]:
    files = [name for name in names if not re.search(r"/$|(^|/)(\.|__MACOSX|~\$)", name)]
    tables = [name for name in files if name.lower().endswith(FILE_SUFFIXES)]
    data = [name for name in tables if not re.search(r"read.?me|licen[cs]e", name, re.IGNORECASE)]
    return tuple(sorted(data or tables or files))


def _chosen(members: tuple[str, ...], reading: Reading) -> str:
    if not members:
        raise InputError("The zip archive is empty.")
    if reading.member is not None and reading.member not in members:
        hint = suggestion(reading.member, members)
        raise InputError(f'The archive has no file "{reading.member}". {hint}')
    if reading.member is None and len(members) > 1:
        answers = tuple(
            Answer(f'Open "{name}"', option("member", name), reading=(("member", name),))
            for name in members[:12]
        )
        text = f"The archive holds several files: {quoted(members)}. Which is the table?"
        raise Unanswered(Question(None, text, answers, blocks=True))
    return reading.member or members[0]


def _read_text(file: _File, reading: Reading, progress: Progress) -> Source:
    codec = reading.encoding or encoding_of(file.rewound(), progress)
    layout = Layout("text", codec, separator="", header_row=1)
    try:
        blocks = text_blocks(file.rewound(), codec)
        first = next(blocks, "")
        recognise.check_is_text(first[: recognise.START])
        blocks = chain([first] if first else [], blocks)
        if is_arff(first[: 4 * recognise.START]):
            source = read_arff(blocks, file.share_read, progress)
        elif is_markup(first):
            source = read_markup(blocks, reading, progress)
        else:
            source = read_delimited(blocks, reading, file.share_read, progress)
    except InputError as error:
        raise Misread(str(error), layout) from None
    except UnicodeError:
        raise Misread(
            f"The file is not valid {codec} text. It may be binary, have been cut off, or use "
            "another encoding (--encoding).",
            layout,
        ) from None
    source = replace(source, layout=replace(source.layout, encoding=codec))
    if reading.encoding or codec.startswith("utf"):
        return source
    fact = f"The file does not say how its letters are stored, and was read as {codec}."
    advice = "If accents look wrong, choose another encoding on the Data page (--encoding)."
    return source.noting(Notice(None, fact, advice=advice))
