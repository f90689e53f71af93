"""Which columns make up basic and variable pay, and their amounts on one footing."""

from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Compute
from fairdesk.engine.settings import Setting
from fairdesk.engine.study import Study
from fairdesk.engine.table.derive import amounts
from fairdesk.engine.table.model import Table

BASE_PAY: Setting[tuple[str, ...] | None] = Setting(
    "layouts.base_pay",
    "columns",
    None,
    "Basic pay",
    "The columns that add up to the basic wage or salary. By default, the decision.",
    advanced=False,
)
VARIABLE_PAY: Setting[tuple[str, ...] | None] = Setting(
    "layouts.variable_pay",
    "columns",
    None,
    "Variable pay",
    "The columns of bonuses, allowances and other pay on top of basic pay. A blank counts as none.",
    advanced=False,
)


@dataclass(frozen=True)
class PayColumns:
    base: tuple[str, ...]
    variable: tuple[str, ...]
    # Where some pay is at full-time equivalent, the other columns are scaled in the same way.
    scaled: tuple[str, ...] = ()
    working_time: str | None = None
    full_time: float = 1.0

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.base, *self.variable, *filter(None, [self.working_time]))

    def parts(self, table: Table, names: tuple[str, ...], rows: Ints) -> Floats:
        """A row of amounts for each name, with NaN for a blank."""
        parts = np.array([_amounts(table, name)[rows] for name in names])
        if self.working_time:
            time = _amounts(table, self.working_time)[rows]
            parts[np.isin(names, self.scaled)] *= self.full_time / np.where(time > 0, time, np.nan)
        return parts


def pay_columns(study: Study, plan: Plan) -> PayColumns:
    """`base` is empty where it is not chosen and the decision is no amount."""
    edits, decision = study.basis.edits, study.outcome.name
    sums = {
        edit.name: edit
        for edit in edits
        if isinstance(edit, Compute) and edit.formula in ("sum", "fte")
        if set(edit.columns) <= set(study.table.names)
    }
    variable = set(VARIABLE_PAY.of(plan) or ())
    base = set(BASE_PAY.of(plan) or [decision] * study.outcome.numeric)
    by_time = (sums[name] for name in sorted(base) + sorted(variable) + [decision] if name in sums)
    fte = next((edit for edit in by_time if edit.formula == "fte"), None)
    # A total that already holds variable pay would count it twice.
    for name in base & set(sums):
        if variable & (parts := _added(sums[name])):
            base = (base - {name}) | (parts - variable) or base
    if twice := variable & base.union(*(_added(sums[name]) for name in base & set(sums))):
        raise InputError(f'"{min(twice)}" cannot be both basic and variable pay. Choose one.')

    def at_full_time(name: str) -> bool:
        edit = sums.get(name)
        return bool(edit and (edit.formula == "fte" or all(map(at_full_time, edit.columns))))

    chosen = (tuple(sorted(base)), tuple(sorted(variable)))
    scaled = tuple(name for name in sorted(base | variable) if not at_full_time(name))
    if fte is None or not scaled:
        return PayColumns(*chosen)
    return PayColumns(*chosen, scaled, fte.columns[-1], fte.full_time)


def _added(edit: Compute) -> set[str]:
    return set(edit.columns[:-1] if edit.formula == "fte" else edit.columns)


def _amounts(table: Table, name: str) -> Floats:
    column = table.column(name)
    if column.kind == "date":
        raise InputError(f'"{name}" holds dates, so it cannot be pay. Choose another column.')
    return amounts(column)
