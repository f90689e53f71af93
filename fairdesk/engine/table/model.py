"""Columns as integer codes, and the table that holds them."""

import datetime
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairdesk.engine.arrays import Floats, Ints, Mask, looked_up, rows_by
from fairdesk.engine.conditions import Condition, Value, spell_number
from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.additions import Addition
from fairdesk.engine.plan.questions import Question
from fairdesk.engine.table.days import as_days, as_years
from fairdesk.engine.table.packed import Codes, Packed, rows_holding

Kind = Literal["category", "number", "date"]
NUMERIC_LABEL = r"-?[0-9]{1,15}(\.[0-9]+)?"
ALL_DIFFERENT = "nearly every row has its own value, so it looks like an identifier or a name"


def category_order(label: str) -> tuple[int, float, str]:
    """Sort numeric codes by size, then text by spelling; row order never decides."""
    if re.fullmatch(NUMERIC_LABEL, label):
        return (0, float(label), label)
    return (1, 0.0, label)


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds level `codes[i]`. The code after the last level means missing.

    Reading `codes` may cost four bytes a row from then on. The methods here do not.
    """

    name: str
    codes: Codes = Codes()  # noqa: RUF009
    kind: Kind = "category"
    # A category's levels.
    labels: tuple[str, ...] = ()
    # A number's or a date's levels, ascending. Dates are in years: 2020.5 is the middle of 2020.
    numbers: Floats = field(default_factory=lambda: np.empty(0))
    # Why the column is ignored by default, such as "it looks like an identifier".
    set_aside: str = ""
    # For a computed column, the columns behind it.
    made_from: tuple[str, ...] = ()

    if TYPE_CHECKING:

        @property
        def _stored(self) -> Ints | Packed: ...

    @staticmethod
    def of_numbers(name: str, values: Floats) -> "Column":
        """NaN is missing."""
        codes, numbers = pd.factorize(np.asarray(values, dtype=np.float64), sort=True)
        codes = np.where(codes < 0, len(numbers), codes).astype(np.int32)
        return Column(name, codes, "number", numbers=numbers)

    @staticmethod
    def of_labels(name: str, codes: Ints, labels: Sequence[str | None]) -> "Column":
        """Row i holds `labels[codes[i]]`; labels may repeat, and None is missing."""
        levels = sorted({label for label in labels if label is not None}, key=category_order)
        places: dict[str | None, int] = {label: code for code, label in enumerate(levels)}
        recode = np.array([places.get(label, len(levels)) for label in labels], dtype=np.int32)
        return Column(name, recode[codes], labels=tuple(levels))

    @property
    def ordered(self) -> bool:
        return self.kind != "category"

    @property
    def missing_code(self) -> int:
        """Also the number of levels."""
        return len(self.numbers) if self.ordered else len(self.labels)

    @property
    def size(self) -> int:
        """How many codes there can be, the missing one included."""
        return self.missing_code + 1

    @property
    def rows(self) -> int:
        stored = self._stored
        return len(stored.keys if isinstance(stored, Packed) else stored)

    @property
    def missing(self) -> Mask:
        return self.holds(self.missing_code)

    def holds(self, code: int | None) -> Mask:
        """For each row, whether it has this code."""
        stored = self._stored
        if isinstance(stored, Packed):
            return rows_holding(stored.keys, stored.recode == code)
        return np.asarray(stored == code)

    def among(self, accepted: Mask) -> Mask:
        """For each row, whether its code is accepted."""
        return rows_holding(*self._keyed(accepted))

    def by_row(self, by_code: NDArray[Any]) -> NDArray[Any]:
        """`by_code[codes]`."""
        keys, by_key = self._keyed(by_code)
        return looked_up(by_key, keys)

    def _keyed(self, by_code: NDArray[Any]) -> tuple[Ints, NDArray[Any]]:
        stored = self._stored
        if isinstance(stored, Packed):
            return stored.keys, by_code[stored.recode]
        return stored, by_code

    def code_at(self, row: int) -> int:
        stored = self._stored
        return int(stored.recode[stored.keys[row]] if isinstance(stored, Packed) else stored[row])

    def rows_by_code(self) -> Ints:
        """How many rows hold each code, the missing one included."""
        stored = self._stored
        if isinstance(stored, Packed):
            by_key = rows_by(stored.keys, len(stored.recode))
            return np.bincount(stored.recode, by_key, self.size).astype(np.int64)
        return rows_by(stored, self.size)

    def floats(self) -> Floats:
        """Each row's number, with NaN for missing."""
        return self.by_row(np.append(self.numbers, np.nan))

    def changed(self, **fields: Any) -> "Column":
        """As `dataclasses.replace`, which would unpack the codes."""
        return replace(self, **{"codes": self._stored, **fields})

    def value(self, code: int) -> Value:
        """The level as a condition holds it."""
        if code == self.missing_code:
            return None
        return float(self.numbers[code]) if self.ordered else self.labels[code]

    def text(self, code: int) -> str:
        """The level as a cell shows it."""
        value = self.value(code)
        if self.kind == "date" and value is not None:
            return str(as_days(self.numbers[code : code + 1])[0])
        return spell_number(value) if isinstance(value, float) else value or ""

    def find(self, value: Value) -> int | None:
        """The code of a value, or None if no level has it."""
        if value is None:
            return self.missing_code
        if not self.ordered:
            return self._label_codes.get(value if isinstance(value, str) else spell_number(value))
        number = _number_in(value)
        place = int(np.searchsorted(self.numbers, number))
        return place if place < len(self.numbers) and self.numbers[place] == number else None

    def code_of_typed(self, typed: str) -> int:
        """The code of a value that the analyst typed, allowing for case, spaces and 1 for 1.0."""
        exact = self.find(typed)
        if exact is not None:
            return exact
        folded, number = " ".join(typed.split()).casefold(), _number_in(typed)
        alike = [
            code
            for code, label in enumerate(self.labels)
            if label.casefold() == folded or _number_in(label) == number
        ]
        if len(alike) == 1:
            return alike[0]
        hint = suggestion(typed, map(self.text, range(self.missing_code)))
        raise InputError(f'The column "{self.name}" has no value "{typed}". {hint}')

    def accepts(self, condition: Condition) -> Mask:
        """For each code, whether it meets the condition."""
        if condition.op in ("<=", ">"):
            if not self.ordered or isinstance(condition.value, tuple | None):
                raise InputError(f'"{self.name}" cannot be compared by size: it holds categories.')
            threshold = _number_in(condition.value)
            met = self.numbers <= threshold if condition.op == "<=" else self.numbers > threshold
            return np.append(met, False)
        values = condition.value if isinstance(condition.value, tuple) else (condition.value,)
        named = np.zeros(self.size, dtype=bool)
        named[[code for code in map(self.find, values) if code is not None]] = True
        return ~named if condition.op == "!=" else named

    def meets(self, condition: Condition) -> Mask:
        """For each row, whether it meets the condition."""
        return self.among(self.accepts(condition))

    def varies(self) -> bool:
        """Whether any two rows differ."""
        return bool(self.rows and not self.holds(self.code_at(0)).all())

    def at(self, rows: Ints | Mask) -> "Column":
        """These rows alone, with every level and so the same codes."""
        stored = self._stored
        return replace(self, codes=stored.at(rows) if isinstance(stored, Packed) else stored[rows])

    def take(self, rows: Ints | Mask) -> "Column":
        """These rows alone, without the levels that none of them holds."""
        column = self.at(rows)
        held = column.rows_by_code() > 0
        held[-1] = True
        if held.all():
            return column
        recode, stored = np.cumsum(held, dtype=np.int32) - held, column._stored
        codes = (
            Packed(stored.keys, recode[stored.recode])
            if isinstance(stored, Packed)
            else recode[stored]
        )
        if self.ordered:
            return replace(self, codes=codes, numbers=self.numbers[held[:-1]])
        labels = tuple(self.labels[code] for code in np.flatnonzero(held[:-1]).tolist())
        return replace(self, codes=codes, labels=labels)

    def as_categories(self) -> "Column":
        if not self.ordered:
            return self
        labels = tuple(map(self.text, range(self.missing_code)))
        return Column(self.name, self._stored, labels=labels, set_aside=self.set_aside)

    @cached_property
    def _label_codes(self) -> dict[str, int]:
        return {label: code for code, label in enumerate(self.labels)}


def _number_in(value: str | float) -> float:
    try:
        return float(value)
    except ValueError:
        return _years_in(str(value))


def _years_in(date: str) -> float:
    try:
        return float(as_years(np.array([datetime.date.fromisoformat(date)], "M8[D]"))[0])
    except ValueError:
        return math.nan


def banded(column: Column, cuts: tuple[float, ...]) -> Column:
    spelled = [spell_number(cut) for cut in cuts]
    middle = (f"{low} to under {high}" for low, high in pairwise(spelled))
    labels = (f"under {spelled[0]}", *middle, f"{spelled[-1]} and over")
    bands = np.append(np.searchsorted(cuts, column.numbers, side="right"), len(labels))
    whole = Column(column.name, bands.astype(np.int32)[column.codes], labels=labels)
    return whole.take(np.arange(len(column.codes)))


def column_named(columns: Iterable[Column], name: str) -> Column:
    known = {column.name: column for column in columns}
    if name not in known:
        raise InputError(f'There is no column "{name}". {suggestion(name, known)}')
    return known[name]


def rows_meeting(columns: Sequence[Column], conditions: Iterable[Condition]) -> Mask:
    mask = np.ones(columns[0].rows, dtype=bool)
    for condition in conditions:
        mask &= column_named(columns, condition.column).meets(condition)
    return mask


@dataclass(frozen=True, eq=False)
class Table:
    """A file's data rows in the file's order, typed and edited."""

    name: str
    sha256: str
    columns: tuple[Column, ...]
    notices: tuple[Notice, ...] = ()
    questions: tuple[Question, ...] = ()
    # The rows, all blank here, that could not be split into the columns.
    unread: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    # The columns that each added table brought, by their names before any renaming.
    brought: Mapping[Addition, tuple[str, ...]] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return self.columns[0].rows

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def column(self, name: str) -> Column:
        return column_named(self.columns, name)

    def mask(self, conditions: Iterable[Condition]) -> Mask:
        return rows_meeting(self.columns, conditions)
