"""Makes a computed column by point and click."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QCheckBox, QDateEdit, QDoubleSpinBox, QLabel, QLineEdit, QWidget

from fairdesk.engine.audit.editing import with_edits
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan.edits import (
    Bin,
    Combine,
    Compute,
    DatePart,
    Derivation,
    StackCounts,
)
from fairdesk.engine.table import Column, Table
from fairdesk.engine.table.derive import holds_amounts, ticked
from fairdesk.ui.pages.data.form import FormDialog
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Choice, named
from fairdesk.ui.widgets.check_list import CheckList


def _is_date(column: Column) -> bool:
    return column.kind == "date"


def _may_hold_times(column: Column) -> bool:
    return _is_date(column) or any(re.search(r"\d:\d\d", each) for each in column.labels[:50])


@dataclass(frozen=True)
class _Recipe:
    title: str
    hint: str
    # The name that is offered; {0} is the first column.
    name: str
    fits: Callable[[Column], bool] = holds_amounts
    # The captions of the controls that it uses.
    several: str = ""
    first: str = ""
    second: str = ""


_RECIPES = {
    "fte": _Recipe(
        "Pay at full-time equivalent",
        "The ticked amounts are added up, then scaled to what each person would get full time.",
        "Full-time pay",
        several="Pay",
        second="Working time",
    ),
    "sum": _Recipe(
        "Sum", "A blank counts as 0, except in the first column.", "Total", several="Add up"
    ),
    "difference": _Recipe("Difference", "", "Difference", first="Take", second="Minus"),
    "product": _Recipe("Product", "", "Product", several="Multiply"),
    "ratio": _Recipe("Ratio", "Dividing by 0 gives a blank.", "Ratio", first="Divide", second="By"),
    "bands": _Recipe(
        "Bands of a number",
        "Type where each new band starts, with spaces between, such as 30 40 55.",
        "{0} band",
        first="Number",
    ),
    "age": _Recipe("Age from a date", "Whole years.", "Years since {0}", _is_date, first="Date"),
    "years": _Recipe(
        "Years between two dates", "", "Years between", _is_date, first="From", second="To"
    ),
    "year": _Recipe("Year of a date", "", "Year of {0}", _is_date, first="Date"),
    "month": _Recipe("Month of a date", "January is 1.", "Month of {0}", _is_date, first="Date"),
    "weekday": _Recipe("Day of the week", "", "Day of the week", _is_date, first="Date"),
    "time_of_day": _Recipe(
        "Time of day",
        "Night, morning, afternoon or evening: six hours each.",
        "Time of day",
        _may_hold_times,
        first="Time",
    ),
    "hour": _Recipe("Hour of the day", "From 0 to 23.", "Hour", _may_hold_times, first="Time"),
    "combine": _Recipe(
        "One column from several yes/no columns",
        'It names the column with the yes, or reads "More than one" or "None of these".',
        "Group",
        lambda column: ticked(column) is not None,
        several="Yes/no columns",
    ),
    "counts": _Recipe(
        "An outcome from a count column for each",
        "For a table that counts, say, the hired in one column and the rejected in another.",
        "Outcome",
        several="Count columns",
    ),
}


class NewColumnDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        table: Table,
        full_time: Compute | None,
        recipe: str = "",
        column: str = "",
    ) -> None:
        super().__init__(parent, "Add a column", "Add", self._add)
        self._session, self._table, self._likely = session, table, full_time
        self._kind = Choice("Kind of column", lambda _: self._show_recipe())
        titles = ((key, each.title) for key, each in _RECIPES.items())
        self._kind.offer(titles, recipe or ("fte" if full_time else "sum"))
        self._several = CheckList("Columns to use", lambda _: None)
        self._first = Choice("First column", lambda _: self._offer_name())
        self._second = Choice("Second column")
        self._full = named(QDoubleSpinBox(minimum=0.01, maximum=10_000, value=100), "Full time is")
        self._cuts = named(QLineEdit(), "Bands start at")
        self._on = named(QDateEdit(QDate.currentDate()), "Age on")
        self._on.setDisplayFormat("yyyy-MM-dd")
        self._name = named(QLineEdit(), "Name")
        self._audit = QCheckBox("Make it the decision to audit, with higher as better")
        for control in (
            *(self._kind, self._several, self._first, self._second),
            *(self._full, self._cuts, self._on, self._name),
        ):
            self.form.addRow(control.accessibleName(), control)
        self.form.addRow("", self._audit)
        self._show_recipe(column)
        session.table_changed.connect(self.reject)

    def _show_recipe(self, column: str = "") -> None:
        key, likely = self._kind.value, self._likely
        recipe = _RECIPES[key]
        names = [each.name for each in self._table.columns if recipe.fits(each)]
        preset = likely.columns if likely and key == "fte" else ()
        self._several.offer(names, preset[:-1])
        self._first.offer_texts(names, column)
        self._second.offer_texts(names, (preset or names or [""])[-1])
        self._full.setValue(likely.full_time if likely else 100)
        for control, caption in (
            (self._several, recipe.several),
            (self._first, recipe.first),
            (self._second, recipe.second),
        ):
            self.form.setRowVisible(control, bool(caption))
            if isinstance(title := self.form.labelForField(control), QLabel):
                title.setText(caption)
        for extra, own in ((self._full, "fte"), (self._cuts, "bands"), (self._on, "age")):
            self.form.setRowVisible(extra, key == own)
        self.form.setRowVisible(self._audit, key == "fte")
        self._audit.setChecked(self._session.plan.decision in (None, *preset))
        self.hint.setText(recipe.hint if names else "The table has no column of the type needed.")
        self._offer_name()

    def _offer_name(self) -> None:
        self._name.setText(
            self._free(_RECIPES[self._kind.value].name.format(self._first.value or ""))
        )

    def _free(self, stem: str) -> str:
        names = (stem if copy == 1 else f"{stem} {copy}" for copy in range(1, 10_000))
        return next(name for name in names if name not in self._table.names)

    def _edit(self) -> Derivation:
        key, name = self._kind.value, " ".join(self._name.text().split())
        recipe = _RECIPES[key]
        columns = self._several.ticked if recipe.several else (self._first.value,)
        columns += (self._second.value,) if recipe.second else ()
        if None in columns or len(set(columns)) < (2 if recipe.several or recipe.second else 1):
            raise InputError("Choose the columns to make it from.")
        if not name or name in self._table.names:
            raise InputError("Give the new column a name that no other column has.")
        if key == "bands":
            return Bin(name, columns[0], _numbers_in(self._cuts.text()))
        if key in ("age", "year", "month", "weekday", "hour", "time_of_day"):
            on = self._on.date().toString("yyyy-MM-dd") if key == "age" else ""
            return DatePart(name, columns[0], key, on)
        if key == "combine":
            return Combine(name, columns)
        if key == "counts":
            return StackCounts(name, columns, self._free("Count"))
        return Compute(name, key, columns, self._full.value() if key == "fte" else 100.0)

    def _add(self) -> None:
        edit = self._edit()
        plan = with_edits(self._session.plan, edit)
        if self._kind.value == "fte" and self._audit.isChecked():
            plan = replace(plan.with_role(edit.name, "decision"), better="higher")
        self._session.change(plan, f"add {edit.name}")


def _numbers_in(typed: str) -> tuple[float, ...]:
    parts = re.split(r"[,;]?\s+|;", typed.strip())
    if not all(re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", part) for part in parts):
        raise InputError("Type plain numbers with spaces between them, such as 30 40 55.")
    return tuple(sorted(set(map(float, parts))))
