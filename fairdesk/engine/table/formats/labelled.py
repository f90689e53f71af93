"""Reads SPSS, Stata and SAS files, with their value labels and declared missing codes."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyreadstat

from fairdesk.engine.errors import Cancelled, InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import limits
from fairdesk.engine.table.formats.catalogues import Catalogues
from fairdesk.engine.table.formats.labelled_dates import read_with_dates
from fairdesk.engine.table.formats.spss_weight import weight_variable
from fairdesk.engine.table.source import Cells, Layout, Misread, Source, texts
from fairdesk.engine.wording import quoted

_READERS: dict[str, Callable[..., tuple[Any, Any]]] = {
    "SPSS": pyreadstat.read_sav,
    "SPSS portable": pyreadstat.read_por,
    "Stata": pyreadstat.read_dta,
    "SAS": pyreadstat.read_sas7bdat,
    "SAS transport": pyreadstat.read_xport,
}
FORMATS = tuple(_READERS)
# pyreadstat makes a Python object of each cell.
_BYTES_A_CELL = 50


class _Watched(io.BytesIO):
    """pyreadstat holds the GIL. Each call of this `read` lets the window run, and Cancel act."""

    def __init__(self, content: bytes, progress: Progress) -> None:
        super().__init__(content)
        self._progress, self._size, self._reported = progress, len(content), 0

    def read(self, size: int | None = -1) -> bytes:
        if self.tell() > self._reported + 2**17:
            try:
                self._progress.step(self.tell() / self._size)
            except Cancelled:
                # An exception cannot pass through the C library, but the end of the file stops it.
                return b""
            self._reported = self.tell()
        return super().read(size)


def read_labelled(
    kind: str, content: bytes, catalogues: Catalogues, encoding: str | None, progress: Progress
) -> Source:
    options: dict[str, Any] = {"output_format": "dict"}
    if kind in ("SPSS", "Stata", "SAS"):
        options["user_missing"] = True
    if encoding and kind != "SPSS portable":
        options["encoding"] = encoding

    def read(**more: Any) -> tuple[dict[str, list[Any]], Any]:
        try:
            return _READERS[kind](_Watched(content, progress.part(0, 0.7)), **options, **more)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
            progress.check()
            if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
                message = f"The {kind} file has text in an encoding that it does not declare."
                raise Misread(f"{message} Choose one (--encoding).", Layout(kind, "")) from error
            raise InputError(
                f"The {kind} file is damaged or was cut off. Export it again."
            ) from error

    about = read(metadataonly=True)[1]
    limits.check_shape(about.number_rows or 0, about.number_columns)
    limits.check_memory(_BYTES_A_CELL * (about.number_rows or 0) * about.number_columns)
    data, about, notices = read_with_dates(read, kind)
    labels, weights = about.variable_value_labels, ""
    if kind == "SAS":
        labels, notice = catalogues.labels(about.variable_to_label, encoding)
        notices.append(notice)
    elif kind == "SPSS":
        formats = [about.original_variable_types.get(name) for name in data]
        weights = weight_variable(content, list(data), formats)
    columns = []
    for name in list(data):
        progress.check()
        numeric = about.readstat_variable_types.get(name) != "string"
        missing = about.missing_ranges.get(name, ())
        cells, said = _column(name or "", data.pop(name), numeric, labels.get(name, {}), missing)
        columns.append(cells)
        notices += said
    return Source(tuple(columns), Layout(kind), notices=tuple(notices), weights=weights)


def _column(
    name: str,
    cells: Sequence[Any],
    numeric: bool,
    labels: Mapping[Any, str],
    missing_ranges: Sequence[Mapping[str, Any]],
) -> tuple[Cells, list[Notice]]:
    places: dict[Any, int] = {}
    # NaN is not equal to itself.
    numbered = (places.setdefault(cell if cell == cell else None, len(places)) for cell in cells)
    codes = np.fromiter(numbered, np.int32, len(cells))

    def declared_missing(value: Any) -> bool:
        # Stata and SAS write their missing codes as letters among the numbers.
        return (numeric and isinstance(value, str)) or any(
            type(span["lo"]) is type(value) and span["lo"] <= value <= span["hi"]
            for span in missing_ranges
        )

    def explained(value: Any) -> str:
        return _spelled(value) + (f" = {labels[value]}" if value in labels else "")

    given = [value for value in places if value not in (None, "")]
    missing = {value for value in given if declared_missing(value)}
    labelled = [value for value in given if value not in missing and labels.get(value)]
    notices = []
    if missing:
        codes_named = quoted(sorted(map(explained, missing)))
        notices.append(Notice(name, f'The file declares {codes_named} in "{name}" to be missing.'))
    words = {value: labels[value] for value in labelled}
    if 2 * len(labelled) < len(given) - len(missing) and labelled:
        some = quoted(sorted(map(explained, labelled)))
        message = f'Few values of "{name}" have labels ({some}), so it is read without them.'
        notices.append(Notice(name, message, warning=True))
        words = {}
    elif len({word.casefold() for word in words.values()}) < len(words):
        words = {value: explained(value) for value in words}
    spelled = ("" if value in missing else words.get(value) or _spelled(value) for value in places)
    column = Cells.of(name, codes, texts(spelled))
    if not words:
        return replace(column, declared="number" if numeric else ""), notices
    coded = tuple((word, _spelled(value)) for value, word in words.items())
    return replace(column, declared="category", label_codes=coded), notices


def _spelled(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)
