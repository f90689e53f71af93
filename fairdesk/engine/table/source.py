"""A file's table as text, before any type is inferred."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairdesk.engine.arrays import Ints, Mask, looked_up, rows_by
from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.additions import AddedFile
from fairdesk.engine.plan.questions import Question
from fairdesk.engine.wording import quoted

# An Arrow array of text without nulls. Arrow works on these without holding the GIL.
Texts: TypeAlias = pa.LargeStringArray


def texts(values: Iterable[str]) -> Texts:
    return pa.array(list(values), pa.large_string())


def as_mask(flags: pa.BooleanArray) -> Mask:
    return flags.to_numpy(zero_copy_only=False)


def matching(values: Texts, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(values, pattern, ignore_case=True))


def among(values: Texts, wanted: Iterable[str]) -> Mask:
    return as_mask(pc.is_in(values, texts(wanted)))


def distinct(values: Texts) -> tuple[Ints, Texts]:
    """Each value's place among the distinct ones, and those."""
    encoded = pc.dictionary_encode(values)
    return encoded.indices.to_numpy(), encoded.dictionary.cast(pa.large_string())


@dataclass(frozen=True, eq=False)
class Cells:
    """Row i holds the text `values[codes[i]]`. Values are distinct, and some row holds each.

    The codes may be as narrow as a byte, so widen them before any arithmetic.
    """

    name: str
    codes: Ints
    values: Texts
    # What the format itself says the column holds. A declared number has a decimal point.
    declared: Literal["", "number", "category"] = ""
    # Where the values are labels, pairs of a label and the code that the file holds for it.
    label_codes: tuple[tuple[str, str], ...] = ()

    @staticmethod
    def of(name: str, codes: Ints, values: Texts) -> "Cells":
        """`values` may repeat or go unused."""
        places, kept = distinct(values)
        return Cells(name, places[codes], kept).take(slice(None))

    def take(self, rows: Ints | Mask | slice) -> "Cells":
        codes = self.codes[rows]
        held = rows_by(codes, len(self.values)) > 0
        if held.all():
            return replace(self, codes=codes)
        recode: Ints = (np.cumsum(held) - held).astype(codes.dtype)
        return replace(self, codes=looked_up(recode, codes), values=self.values.filter(held))

    def below_blanks(self, count: int) -> "Cells":
        codes = np.concatenate([np.full(count, len(self.values)), self.codes])
        return Cells.of(self.name, codes, pa.concat_arrays([self.values, texts([""])]))

    def unlabelled(self, values: Texts) -> Texts:
        """These values, with its code in place of each label."""
        codes = {tidy_name(label): code for label, code in self.label_codes}
        return texts(codes.get(tidy_name(value), value) for value in values.to_pylist())

    def text(self, row: int) -> str:
        return str(self.values[int(self.codes[row])].as_py())

    def blank_values(self) -> Mask:
        return as_mask(pc.or_(pc.equal(self.values, ""), pc.utf8_is_space(self.values)))


@dataclass(frozen=True)
class Layout:
    """What reading found, for the analyst to check. Whatever is None does not apply."""

    format: str
    encoding: str | None = None
    separator: str | None = None
    member: str | None = None
    members: tuple[str, ...] = ()
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    header_row: int | None = None
    header_lines: int | None = None


class Misread(InputError):
    """The file gave no table, but might with another sheet, header row, separator or encoding."""

    def __init__(self, message: str, layout: Layout) -> None:
        super().__init__(message)
        self.layout = layout


@dataclass(frozen=True, eq=False)
class Source:
    columns: tuple[Cells, ...]
    layout: Layout
    name: str = ""
    sha256: str = ""
    notices: tuple[Notice, ...] = ()
    questions: tuple[Question, ...] = ()
    # Rows that could not be split into the columns. They stay, blank, so that rows keep their
    # numbers and the ledger counts them.
    unread: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    # The column that the file itself declares to weight its rows.
    weights: str = ""
    # Further tables. They take part only where an edit of the plan names them.
    others: Mapping[AddedFile, "Source"] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return len(self.columns[0].codes)

    @property
    def digests(self) -> tuple[str, ...]:
        """The SHA-256 of every file behind it."""
        return (self.sha256, *(file.sha256 for file in self.others))

    def with_other(self, file: AddedFile, other: "Source") -> "Source":
        return replace(self, others={**self.others, file: other})

    def noting(self, *notices: Notice) -> "Source":
        return replace(self, notices=(*self.notices, *notices))


def tidy_name(name: str) -> str:
    return " ".join(name.replace("\ufeff", "").replace("\u200b", "").split())


def named_apart(columns: Sequence[Cells]) -> tuple[tuple[Cells, ...], list[Notice]]:
    """The columns, each with a name of its own."""
    given = [tidy_name(column.name) for column in columns]
    taken, seen = set(given), set()
    named, invented, notices = [], [], []
    for place, (column, original) in enumerate(zip(columns, given, strict=True), start=1):
        name = original
        if not original or original in seen:
            name = stem = original or f"Column {place}"
            copy = 1
            while name in taken:
                copy += 1
                name = f"{stem} ({copy})"
            taken.add(name)
            if original:
                message = f'Another column is called "{original}", so this one is "{name}".'
                notices.append(Notice(name, message))
            else:
                invented.append(name)
        seen.add(original)
        named.append(replace(column, name=name))
    if invented:
        notices.append(Notice(None, f"Columns with no name are called {quoted(invented, 3)}."))
    return tuple(named), notices
