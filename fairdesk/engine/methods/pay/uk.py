"""The six figures of the UK's gender pay gap regulations (SI 2017/172, regulation 2)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Floats, Mask, combine, examples, sums_by, tally
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.rates.pay_basis import BASIS_SETTINGS, scales
from fairdesk.engine.methods.rates.pay_columns import BASE_PAY, VARIABLE_PAY, pay_columns
from fairdesk.engine.methods.rates.sex_gaps import (
    SEX_SETTINGS,
    SexGap,
    means,
    medians,
    sex_by_row,
    sex_gap,
)
from fairdesk.engine.plan.edits import Compute
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.amounts import quartile_shares
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study.selection import select
from fairdesk.engine.table.derive import amounts, ticked
from fairdesk.engine.table.inference.names import names_rate_of_pay

PERIOD_PAY: Setting[tuple[str, ...] | None] = Setting(
    "uk.pay",
    "columns",
    None,
    "Pay in the pay period",
    "Basic pay, allowances, and the period's share of any bonus paid in it; no overtime. By "
    "default, basic pay.",
    advanced=False,
)
BONUS: Setting[tuple[str, ...] | None] = Setting(
    "uk.bonus",
    "columns",
    None,
    "Bonus in the twelve months",
    "As paid, and not scaled to full time. By default, variable pay.",
    advanced=False,
)
LEAVE: Setting[str | None] = Setting(
    "uk.leave",
    "column",
    None,
    "On reduced pay through leave",
    "A yes/no column. These people count in the bonus figures only.",
    advanced=False,
)
OWN_SETTINGS = (PERIOD_PAY, BONUS, LEAVE)


@dataclass(frozen=True)
class UkFigures:
    pay: tuple[str, ...]
    bonus: tuple[str, ...]
    # The column of working time. Without one, everyone is taken to work the same hours.
    time: str | None
    # Women, then men: all relevant employees.
    employees: tuple[int, int]
    on_leave: int
    # Not on leave, but with no pay or no hours.
    no_rate: int
    other_sex: int
    mean_hourly: SexGap
    median_hourly: SexGap
    # Among those who were paid one.
    mean_bonus: SexGap
    median_bonus: SexGap
    quartiles: tuple[tuple[float, float], ...]

    @property
    def paid_bonus(self) -> tuple[float | None, ...]:
        paid = (self.mean_bonus.women, self.mean_bonus.men)
        return tuple(n / of if of else None for n, of in zip(paid, self.employees, strict=True))


@dataclass(frozen=True)
class UkPayGap:
    figures: UkFigures | None = None

    def to_json(self) -> dict[str, Any]:
        if (own := self.figures) is None:
            return {"uk_pay_gap": None}
        gaps = ("mean_hourly", "median_hourly", "mean_bonus", "median_bonus")
        return {
            "uk_pay_gap": {
                **{name: getattr(own, name).to_json() for name in gaps},
                "paid_bonus": dict(zip(("women", "men"), own.paid_bonus, strict=True)),
                "quartiles": [{"women": women, "men": men} for women, men in own.quartiles],
                "left_out": {n: getattr(own, n) for n in ("on_leave", "no_rate", "other_sex")},
            }
        }


def _run(inputs: Inputs) -> UkPayGap:
    study, plan, table = inputs.study, inputs.plan, inputs.study.table
    sex, columns = sex_by_row(inputs), pay_columns(study, plan)
    pay, bonus = PERIOD_PAY.of(plan) or columns.base, BONUS.of(plan) or columns.variable
    if sex is None or not pay:
        return UkPayGap()
    # Someone on unpaid leave may have no pay to audit, and still counts in the bonus figures.
    used, counts, _ = select(table, replace(study.basis, decision=None))
    basis, shares = columns.basis, columns.basis.shares(table)
    rates = {e.name for e in study.basis.edits if isinstance(e, Compute) and scales(e)}
    rates |= {name for name in (*pay, *bonus) if names_rate_of_pay(name)}
    rates |= set(columns.base if basis.period == "hour" else ())

    def part(name: str, as_rate: bool) -> Floats:
        own = amounts(table.column(name))
        if as_rate == (name in rates):
            return own
        return own / shares if as_rate else own * shares

    hourly = np.nansum([part(name, True) for name in pay], axis=0) * (basis.to_hourly or 1)
    paid = np.nansum([np.zeros(table.rows), *(part(name, False) for name in bonus)], axis=0)
    on_leave, counted = _on_leave(inputs), used & (sex >= 0)
    full_pay = counted & ~on_leave & (hourly > 0)
    if not full_pay.any():
        return UkPayGap()

    def compare(values: Floats, among: Mask) -> tuple[SexGap, SexGap, list[Floats]]:
        levels, codes = np.unique(np.where(among, values, 0)[counted], return_inverse=True)
        side = np.where(among, sex, 2)[counted]
        merged, size = combine([(side, 3), (codes, len(levels))], len(codes))
        at, people = examples(merged, size), tally(merged, counts[counted], size)
        own, side = levels[codes[at]], side[at]
        mean, median = (sex_gap(Sample(people), own, side, each) for each in (means, medians))
        kept = side < 2
        bands = quartile_shares(own[kept], people[kept]) if kept.any() else []
        return mean, median, [sums_by(side[kept], people[kept] * each, 2) for each in bands]

    mean, median, quarters = compare(hourly, full_pay)
    if not basis.to_hourly:
        mean, median = (replace(each, women_pay=None, men_pay=None) for each in (mean, median))
    women, men = tally(sex[counted], counts[counted], 2).tolist()
    figures = UkFigures(
        pay,
        bonus,
        basis.time,
        (women, men),
        int(counts @ (counted & on_leave)),
        int(counts @ (counted & ~on_leave & ~full_pay)),
        int(counts @ (used & ~counted)),
        mean,
        median,
        *compare(paid, paid > 0)[:2],
        tuple((float(each[0]), float(each[1])) for each in quarters),
    )
    return UkPayGap(figures)


def _on_leave(inputs: Inputs) -> Mask:
    name, table = LEAVE.of(inputs.plan), inputs.study.table
    if not name:
        return np.zeros(table.rows, dtype=bool)
    if (yes := ticked(table.column(name))) is None:
        raise InputError(f'"{name}" must say yes or no, for who was on reduced pay through leave.')
    return yes[table.column(name).codes]


UK_PAY_GAP = Stage(
    "uk_pay_gap",
    "Working out the UK figures",
    UkPayGap,
    _run,
    UkPayGap.to_json,
    settings=(*SEX_SETTINGS, BASE_PAY, VARIABLE_PAY, *BASIS_SETTINGS, *OWN_SETTINGS),
    by_default=lambda plan: any(each.of(plan) for each in OWN_SETTINGS),
    effort=0,
)
