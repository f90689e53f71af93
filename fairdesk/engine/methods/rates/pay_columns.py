"""Which columns make up basic and variable pay, and their amounts on one footing."""

from dataclasses import dataclass, field, replace

import numpy as np

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.rates.pay_basis import PayBasis, pay_basis, scales
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Compute
from fairdesk.engine.settings import Setting
from fairdesk.engine.study import Study
from fairdesk.engine.table.derive import amounts
from fairdesk.engine.table.inference.names import names_rate_of_pay
from fairdesk.engine.table.model import Table

_TIMES_A_RATE = 5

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
    basis: PayBasis = field(default_factory=PayBasis)

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.base, *self.variable, *filter(None, [self.basis.time]))

    def parts(self, table: Table, names: tuple[str, ...], rows: Ints) -> Floats:
        """A row of amounts for each name, with NaN for a blank."""
        parts = np.array([_amounts(table, name)[rows] for name in names])
        if self.working_time:
            time = _amounts(table, self.working_time)[rows]
            parts[np.isin(names, self.scaled)] *= self.full_time / np.where(time > 0, time, np.nan)
        return parts

    def total(self, table: Table, rows: Ints) -> Floats:
        return np.asarray(np.nansum(self.parts(table, (*self.base, *self.variable), rows), axis=0))


def pay_columns(study: Study, plan: Plan) -> PayColumns:
    """`base` is empty where it is not chosen and the decision is no amount."""
    edits, decision = study.basis.edits, study.outcome.name
    sums = {
        edit.name: edit
        for edit in edits
        if isinstance(edit, Compute) and (edit.formula == "sum" or scales(edit))
        if set(edit.columns) <= set(study.table.names)
    }
    variable = set(VARIABLE_PAY.of(plan) or ())
    base = set(BASE_PAY.of(plan) or [decision] * study.outcome.numeric)
    basis = pay_basis(study, plan, (*sorted(base), *sorted(variable), decision))
    # A total that already holds variable pay would count it twice.
    for name in base & set(sums):
        if variable & (parts := _added(sums[name])):
            base = (base - {name}) | (parts - variable) or base
    if twice := variable & base.union(*(_added(sums[name]) for name in base & set(sums))):
        raise InputError(f'"{min(twice)}" cannot be both basic and variable pay. Choose one.')

    def at_full_time(name: str) -> bool:
        edit = sums.get(name)
        if edit is None:
            return names_rate_of_pay(name) or (name in base and basis.period == "hour")
        return scales(edit) or all(map(at_full_time, edit.columns))

    chosen = (tuple(sorted(base)), tuple(sorted(variable)))
    scaled = tuple(name for name in sorted(base | variable) if not at_full_time(name))
    if basis.period == "hour" and base:
        return _per_hour(study.table, PayColumns(*chosen, basis=basis), scaled)
    if not (basis.is_rate and basis.time and scaled):
        return PayColumns(*chosen, basis=basis)
    return PayColumns(*chosen, scaled, basis.time, basis.full_time, basis)


def _per_hour(table: Table, pay: PayColumns, others: tuple[str, ...]) -> PayColumns:
    """Beside an hourly rate, an amount many times its size is a year's, and is spread over that."""
    rate, basis = np.nanmean(_amounts(table, pay.base[0])), pay.basis
    given = {name: (each := _amounts(table, name))[each > 0] for name in others}
    yearly = tuple(n for n in others if given[n].size and given[n].mean() > _TIMES_A_RATE * rate)
    if not yearly:
        return pay
    if not (basis.time and basis.yearly_hours):
        raise InputError(
            f'"{yearly[0]}" cannot be added to the hourly rate "{pay.base[0]}" without each '
            "person's hours. Choose the column of working time, and the hours of a full week."
        )
    full_time = basis.full_time / basis.yearly_hours
    return replace(pay, scaled=yearly, working_time=basis.time, full_time=full_time)


def _added(edit: Compute) -> set[str]:
    return set(edit.columns[:-1] if scales(edit) else edit.columns)


def _amounts(table: Table, name: str) -> Floats:
    column = table.column(name)
    if column.kind == "date":
        raise InputError(f'"{name}" holds dates, so it cannot be pay. Choose another column.')
    return amounts(column)
