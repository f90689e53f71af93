"""Opens Excel and OpenDocument workbooks, and picks the sheet."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import python_calamine as calamine

from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.questions import Answer, Question, option
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import limits
from fairdesk.engine.table.formats.recognise import PASSWORD, not_a_table
from fairdesk.engine.table.formats.sheets import filled_cells, read_sheet, too_far
from fairdesk.engine.table.formats.survey import SheetSurvey, Survey, survey
from fairdesk.engine.table.source import Layout, Misread, Source
from fairdesk.engine.wording import quoted

# calamine holds every cell of the rectangle that a sheet's values span.
_BYTES_A_CELL = 32
_DAMAGED = (
    "The workbook is damaged, was cut off, or is another kind of Office file. Open it in your "
    "spreadsheet program and save it again."
)

T = TypeVar("T")


class _Refused(InputError):
    """calamine could not read the workbook."""


def is_workbook(archive: zipfile.ZipFile) -> bool:
    """Refuses an Office file of another kind, and an OpenDocument file with a password."""
    names = archive.namelist()

    def start_of(name: str) -> bytes:
        if name not in names:
            return b""
        with archive.open(name) as part:
            return part.read(2**20)

    if b"encryption-data" in start_of("META-INF/manifest.xml"):
        raise InputError(PASSWORD)
    if "content.xml" in names:
        if b"opendocument.text" in start_of("mimetype"):
            raise not_a_table("a text document")
        return True
    types = start_of("[Content_Types].xml")
    if b"worksheet+xml" in types or any(name.startswith("xl/workbook.") for name in names):
        return True
    if types:
        raise not_a_table("a Word or PowerPoint document")
    return False


def read_workbook(content: bytes, reading: Reading, progress: Progress) -> Source:
    if not content.startswith(b"PK"):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise InputError(PASSWORD)
        return _read_book(_opened(content, progress), Survey(), reading, progress)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.check_size(unpacked)
        limits.check_memory(2 * unpacked)
        try:
            found = survey(archive, progress)
        except (ParseError, ExpatError) as error:
            raise InputError(_DAMAGED) from error
        if "content.xml" in archive.namelist():
            # Every sheet of an ODS is loaded on opening.
            for name, sheet in found.sheets.items():
                _check_extent(name, sheet, Layout("workbook"))
        try:
            book = _opened(_repacked(archive, found) if found.mended else content, progress)
        except _Refused:
            # calamine is stricter about the zip's own bookkeeping than Excel is.
            book = _opened(_repacked(archive, found), progress)
    return _read_book(book, found, reading, progress)


def _repacked(archive: zipfile.ZipFile, found: Survey) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as fresh:
        for name in dict.fromkeys(archive.namelist()):
            fresh.writestr(name, found.mended.get(name) or archive.read(name))
    return content.getvalue()


def _opened(content: bytes, progress: Progress) -> calamine.CalamineWorkbook:
    return _asked(lambda: calamine.CalamineWorkbook.from_filelike(io.BytesIO(content)), progress)


def _asked(call: Callable[[], T], progress: Progress) -> T:
    """One call of calamine's. Only its own failures speak of damage."""
    try:
        return limits.cancellably(call, progress)
    except calamine.PasswordError:
        raise InputError(PASSWORD) from None
    except BaseException as error:
        # A panic has no importable class.
        panic = type(error).__name__ == "PanicException"
        if panic or isinstance(error, calamine.CalamineError | OSError):
            raise _Refused(_DAMAGED) from error
        raise


def _check_extent(name: str, sheet: SheetSurvey, layout: Layout) -> None:
    """Refuse a sheet that would exhaust memory, as calamine would end the process."""
    rows, columns = sheet.end[0] + 1, sheet.end[1] + 1
    try:
        limits.check_memory(_BYTES_A_CELL * rows * columns)
    except InputError as error:
        raise Misread(f"{too_far(name, sheet.end)} {error}", layout) from None


def _read_book(
    book: calamine.CalamineWorkbook, found: Survey, reading: Reading, progress: Progress
) -> Source:
    worksheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in worksheets)
    shown = [s.name for s in worksheets if s.visible == calamine.SheetVisibleEnum.Visible]
    surveys = {name: found.sheets.get(name, SheetSurvey()) for name in names}
    layout = Layout("workbook", sheets=names, header_row=1)
    sizes: dict[str, int] = {}
    best = None
    for name in (shown or names) if reading.sheet is None else [_named(reading.sheet, names)]:
        _check_extent(name, surveys[name], layout)
        sheet = _asked(partial(book.get_sheet_by_name, name), progress)
        sizes[name] = filled_cells(sheet)
        if best is None or sizes[name] > sizes[best.name]:
            best = sheet
    if best is None or not sizes[best.name]:
        raise Misread(f"The {'sheet' if reading.sheet else 'workbook'} is empty.", layout)
    layout = replace(layout, sheet=best.name)
    try:
        source = read_sheet(best, surveys[best.name], layout, reading, progress.part(0.3, 1))
    except InputError as error:
        raise Misread(f'On the sheet "{best.name}": {error}', layout) from None
    rivals = [name for name, size in sizes.items() if 4 * size >= sizes[best.name]]
    if len(rivals) > 1:
        answers = tuple(
            Answer(f'Use "{name}"', option("sheet", name), reading=(("sheet", name),))
            for name in rivals[:6]
        )
        text = f'The sheets {quoted(rivals)} each hold a table. Only "{best.name}" was read.'
        question = Question(None, text, answers, warning=True)
        return replace(source, questions=(*source.questions, question))
    if len(sizes) > 1:
        message = f'The table was found on the sheet "{best.name}". The others were not read.'
        return source.noting(Notice(None, message))
    return source


def _named(typed: str, names: tuple[str, ...]) -> str:
    known = {str(number): name for number, name in enumerate(names, start=1)}
    known |= {name.casefold(): name for name in names}
    if typed.casefold() not in known:
        raise InputError(f'There is no sheet "{typed}". {suggestion(typed, names)}')
    return known[typed.casefold()]
