"""Changes that the analyst makes to columns after reading.

Corrections to a column apply, in order, before any new column is made from it. So a computed
column follows its inputs, as in a spreadsheet.
"""

from dataclasses import dataclass
from typing import Literal

from fairdesk.engine.conditions import spell_number
from fairdesk.engine.plan.additions import Addition, AppendRows, JoinColumns
from fairdesk.engine.wording import quoted

Formula = Literal["sum", "difference", "product", "ratio", "years", "fte", "workload"]
DecimalMark = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first"]


@dataclass(frozen=True)
class RenameColumn:
    """Applies first, so that every other choice knows the column by its new name."""

    column: str
    name: str

    def describe(self) -> str:
        return f'The column "{self.column}" is called "{self.name}".'


@dataclass(frozen=True)
class SetType:
    """Cells that do not fit the type become missing."""

    column: str
    kind: Literal["category", "number", "date"]

    def describe(self) -> str:
        plural = "categories" if self.kind == "category" else f"{self.kind}s"
        return f'"{self.column}" is read as {plural}.'


@dataclass(frozen=True)
class SetDecimal:
    # None stands for every column.
    column: str | None
    mark: DecimalMark

    def describe(self) -> str:
        where = f'"{self.column}"' if self.column else "every column"
        return f"The decimal mark in {where} is the {self.mark}."


@dataclass(frozen=True)
class SetDateOrder:
    # None stands for every column.
    column: str | None
    order: DateOrder

    def describe(self) -> str:
        where = f'"{self.column}"' if self.column else "every column"
        return f"Dates in {where} have the {self.order.replace('-', ' ')}."


@dataclass(frozen=True)
class MarkMissing:
    column: str
    values: tuple[str, ...]

    def describe(self) -> str:
        return f'In "{self.column}", missing is written {quoted(self.values)}.'


@dataclass(frozen=True)
class KeepValues:
    """These values mean what they say: they are not missing, merged or asked about."""

    column: str
    values: tuple[str, ...]

    def describe(self) -> str:
        return f'"{self.column}" keeps {quoted(self.values)} as typed.'


@dataclass(frozen=True)
class MergeValues:
    """With one value, this renames it."""

    column: str
    values: tuple[str, ...]
    into: str

    def describe(self) -> str:
        return f'In "{self.column}", "{self.into}" replaces {quoted(self.values)}.'


@dataclass(frozen=True)
class LabelCodes:
    """A code book for one column. Unlike a merge, it may list codes that the column lacks."""

    column: str
    # Pairs of a code and what it stands for, which is "" for missing.
    labels: tuple[tuple[str, str], ...]
    kind: Literal["category", "number"] = "category"

    def describe(self) -> str:
        meanings = (f"{code} is {label or 'missing'}" for code, label in self.labels)
        return f'In "{self.column}", {"; ".join(meanings)}.'


@dataclass(frozen=True)
class FillBlanks:
    """Every cell that would be missing has this value."""

    column: str
    value: str

    def describe(self) -> str:
        return f'In "{self.column}", a blank means "{self.value}".'


@dataclass(frozen=True)
class ScaleBelow:
    """Multiplies the positive amounts under a limit, as from hourly rates to annual pay."""

    column: str
    below: float
    factor: float

    def describe(self) -> str:
        how = "stand as they are" if self.factor == 1 else f"are multiplied by {self.factor:,g}"
        return f'In "{self.column}", amounts under {spell_number(self.below)} {how}.'


@dataclass(frozen=True)
class Bin:
    name: str
    column: str
    # The values at which a new band starts.
    cuts: tuple[float, ...]

    def describe(self) -> str:
        cuts = ", ".join(map(spell_number, self.cuts))
        return f'"{self.name}" is "{self.column}" in bands, split at {cuts}.'


@dataclass(frozen=True)
class DatePart:
    name: str
    column: str
    part: Literal["year", "month", "age", "weekday", "hour", "time_of_day"]
    # For an age, the day on which it is taken, as 2024-12-31.
    on: str = ""

    def describe(self) -> str:
        if self.part == "age":
            return f'"{self.name}" is the whole years from "{self.column}" to {self.on}.'
        part = {"weekday": "day of the week"}.get(self.part, self.part.replace("_", " "))
        return f'"{self.name}" is the {part} of "{self.column}".'


@dataclass(frozen=True)
class Compute:
    """For "fte", the last column is the working time, and those before it add up to the pay.

    "workload" is the share of full time, from an activity rate in per cent, the hours paid in a
    month to those who have no such rate, and the hours of each one's full week.
    """

    name: str
    formula: Formula
    columns: tuple[str, ...]
    # For "fte", the working time of a full-time post: 100 for per cent, 1, or hours.
    full_time: float = 100.0

    def describe(self) -> str:
        names = [f'"{name}"' for name in self.columns]
        if self.formula == "fte":
            return (
                f'"{self.name}" is {" plus ".join(names[:-1])} at full-time equivalent, where '
                f"{names[-1]} is {spell_number(self.full_time)} for full time."
            )
        if self.formula == "workload":
            return f'"{self.name}" is the share of full time, from {quoted(self.columns)}.'
        if self.formula == "years":
            return f'"{self.name}" is the years from {" to ".join(names)}.'
        word = {"sum": "plus", "difference": "minus", "product": "times", "ratio": "divided by"}
        return f'"{self.name}" is {f" {word[self.formula]} ".join(names)}.'


@dataclass(frozen=True)
class PayFromRate:
    """What a rate comes to at each person's working time, so that it can be added to other pay."""

    name: str
    rate: str
    # A full-time post's hours in the pay period, or 1 where the rate is a full-time salary.
    factor: float
    time: str = ""
    full_time: float = 1.0
    # Whoever has an amount here, of more than `below`, keeps it. It may be the rate's own column.
    salary: str = ""
    below: float = 0.0

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (self.rate, self.salary, self.time))))

    def describe(self) -> str:
        text = f'"{self.name}" is "{self.rate}" times {spell_number(self.factor)}'
        text += f', at the working time in "{self.time}"' if self.time else ""
        kept = f', or else "{self.salary}" where that is over {spell_number(self.below)}'
        return f"{text}{kept if self.salary else ''}."


@dataclass(frozen=True)
class Combine:
    """Several yes/no columns become one that names the column with the yes."""

    name: str
    columns: tuple[str, ...]

    def describe(self) -> str:
        return f'"{self.name}" says which of {quoted(self.columns)} applies.'


@dataclass(frozen=True)
class FurthestStep:
    """A column for each step, earliest first, becomes one that names the last step passed."""

    name: str
    columns: tuple[str, ...]

    def describe(self) -> str:
        return f'"{self.name}" is the last of {quoted(self.columns)} that has a yes or a date.'


@dataclass(frozen=True)
class RaceAndEthnicity:
    """One group a person, as on the US EEO-1 form: Hispanic, or else their race."""

    name: str
    # The race, then the ethnicity.
    columns: tuple[str, ...]

    def describe(self) -> str:
        return f'"{self.name}" combines {quoted(self.columns)}. Hispanic overrides race.'


@dataclass(frozen=True)
class StackCounts:
    """A count column for each outcome becomes a row for each, with one count column."""

    name: str
    columns: tuple[str, ...]
    count: str = "Count"

    def describe(self) -> str:
        return f'{quoted(self.columns)} count people: "{self.name}" by "{self.count}".'


Correction = (
    SetType
    | SetDecimal
    | SetDateOrder
    | MarkMissing
    | KeepValues
    | MergeValues
    | LabelCodes
    | FillBlanks
    | ScaleBelow
)
Derivation = (
    Bin | DatePart | Compute | PayFromRate | Combine | FurthestStep | RaceAndEthnicity | StackCounts
)
Edit = Addition | RenameColumn | Correction | Derivation


def inputs_of(edit: Edit) -> tuple[str, ...]:
    """The columns that an edit needs."""
    if isinstance(edit, JoinColumns):
        return tuple(ours for ours, _ in edit.on)
    if isinstance(edit, AppendRows):
        return ()
    if isinstance(
        edit, Compute | PayFromRate | Combine | FurthestStep | RaceAndEthnicity | StackCounts
    ):
        return edit.columns
    return () if edit.column is None else (edit.column,)


def outputs_of(edit: Edit) -> tuple[str, ...]:
    """The column names that an edit brings into being. An added table's are `Table.brought`."""
    if isinstance(edit, StackCounts):
        return (edit.name, edit.count)
    return () if isinstance(edit, Correction | Addition) else (edit.name,)
