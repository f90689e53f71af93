"""The figures of Article 9(1) of the EU Pay Transparency Directive, 2023/970."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, examples, sums_by, tally
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.rates.layout_columns import SEX
from fairdesk.engine.methods.rates.pay_basis import BASIS_SETTINGS, PayBasis
from fairdesk.engine.methods.rates.pay_columns import (
    BASE_PAY,
    VARIABLE_PAY,
    PayColumns,
    pay_columns,
)
from fairdesk.engine.methods.rates.sex_gaps import (
    MEN,
    MEN_VALUE,
    WOMEN,
    WOMEN_VALUE,
    Average,
    SexGap,
    means,
    medians,
    sex_gap,
    sexes,
)
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats import amounts as averages
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study import Grouping
from fairdesk.engine.table.model import Column

# Article 10(1)(a): a difference of at least this much, in either direction.
MARK = 0.05

CATEGORY: Setting[str | None] = Setting(
    "layouts.category",
    "column",
    None,
    "Category of worker",
    "The column that groups workers who do the same work or work of equal value.",
    advanced=False,
)


@dataclass(frozen=True)
class Gaps:
    total: SexGap
    base: SexGap
    # Over all workers, and over those who receive any.
    variable: SexGap | None
    variable_received: SexGap | None

    def to_json(self) -> dict[str, Any]:
        return {name: gap and gap.to_json() for name, gap in vars(self).items()}


@dataclass(frozen=True)
class Levels:
    """Pay as Article 3(1)(b) has it. Amounts are None where the period or hours are unknown."""

    annual: SexGap
    hourly: SexGap | None

    def to_json(self) -> dict[str, Any]:
        return {"annual": self.annual.to_json(), "hourly": self.hourly and self.hourly.to_json()}


@dataclass(frozen=True)
class Category:
    label: str
    means: Gaps
    levels: Levels | None = None

    @property
    def reaches_mark(self) -> bool | None:
        gap = self.means.total.gap.value
        return None if gap is None else round(abs(gap), 12) >= MARK


@dataclass(frozen=True)
class PayFigures:
    sex: str
    women: str
    men: str
    pay: PayColumns
    category: str | None
    # People who are in no figure.
    other_sex: int
    no_base_pay: int
    means: Gaps
    medians: Gaps
    # Women and men in each quarter, lowest pay first.
    quartiles: tuple[tuple[float, float], ...]
    categories: tuple[Category, ...]
    mean_levels: Levels | None = None
    median_levels: Levels | None = None

    def to_json(self) -> dict[str, Any]:
        plain = ("sex", "women", "men", "category")
        return {
            **{name: getattr(self, name) for name in plain},
            "base_pay": self.pay.base,
            "variable_pay": self.pay.variable,
            "scaled_to_full_time": self.pay.scaled,
            "left_out": {"other_sex": self.other_sex, "no_base_pay": self.no_base_pay},
            "mean": _joined(self.means, self.mean_levels),
            "median": _joined(self.medians, self.median_levels),
            "quartiles": [{"women": women, "men": men} for women, men in self.quartiles],
            "categories": [
                {
                    "label": c.label,
                    "at_least_five_percent": c.reaches_mark,
                    **_joined(c.means, c.levels),
                }
                for c in self.categories
            ],
        }


def _joined(gaps: Gaps, levels: Levels | None) -> dict[str, Any]:
    return gaps.to_json() | (levels.to_json() if levels else {})


@dataclass(frozen=True)
class PayTransparency:
    # The settings without which some of the figures, or all of them, are missing.
    lacks: tuple[str, ...]
    figures: PayFigures | None = None

    def to_json(self) -> dict[str, Any]:
        figures = self.figures.to_json() if self.figures else {}
        return {"pay_transparency": {"lacks": self.lacks, **figures}}


@dataclass(frozen=True)
class _Workers:
    sample: Sample
    sex: Ints
    base: Floats
    variable: Floats | None
    basis: PayBasis
    # Of full time, and NaN where it is not known.
    share: Floats

    @property
    def total(self) -> Floats:
        return self.base if self.variable is None else self.base + self.variable

    def take(self, rows: Ints | Mask) -> "_Workers":
        variable = None if self.variable is None else self.variable[rows]
        return _Workers(
            self.sample.take(rows),
            self.sex[rows],
            self.base[rows],
            variable,
            self.basis,
            self.share[rows],
        )

    def levels(self, average: Average) -> Levels:
        basis = self.basis

        def gap(amounts: Floats, factor: float | None) -> SexGap:
            sex = np.where(np.isnan(amounts), -1, self.sex)
            found = sex_gap(self.sample, np.nan_to_num(amounts) * (factor or 1), sex, average)
            return found if factor else replace(found, women_pay=None, men_pay=None)

        annual = gap(basis.paid(self.total, self.share), basis.periods)
        if not (basis.time or basis.is_rate or basis.yearly_hours):
            return Levels(annual, None)
        return Levels(annual, gap(basis.at_full_time(self.total, self.share), basis.to_hourly))

    def gaps(self, average: Average) -> Gaps:
        def gap(amounts: Floats, among: Mask | bool = True) -> SexGap:
            return sex_gap(self.sample, amounts, np.where(among, self.sex, -1), average)

        base = gap(self.base)
        if self.variable is None:
            return Gaps(base, base, None, None)
        received = gap(self.variable, self.variable > 0)
        return Gaps(gap(self.total), base, gap(self.variable), received)


def _run(inputs: Inputs) -> PayTransparency:
    plan = inputs.plan
    grouping, codes = sexes(inputs)
    pay = pay_columns(inputs.study, plan)
    given: dict[Setting[Any], object] = {
        SEX: grouping,
        WOMEN_VALUE: codes or not grouping,
        MEN_VALUE: codes or not grouping,
        BASE_PAY: pay.base,
        VARIABLE_PAY: pay.variable,
        CATEGORY: CATEGORY.of(plan),
    }
    lacks = tuple(setting.name for setting, value in given.items() if not value)
    if not grouping or not codes or not pay.base:
        return PayTransparency(lacks)
    return PayTransparency(lacks, _figures(inputs, grouping, codes, pay))


def _figures(
    inputs: Inputs, grouping: Grouping, codes: tuple[int, int], pay: PayColumns
) -> PayFigures:
    study, category = inputs.study, CATEGORY.of(inputs.plan)
    # Parts of pay are often ignored in the audit, so they come from the table and not the study.
    names = (*pay.names, *filter(None, [category]))
    rows, weights = _merged_rows(inputs, [study.table.column(name) for name in names])
    inputs.progress.step(0.2)
    group = grouping.column.codes[study.row_of[rows]]
    sex = np.select([group == codes[0], group == codes[1]], [WOMEN, MEN], -1)
    base = pay.parts(study.table, pay.base, rows)
    paid = ~np.isnan(base).all(axis=0)
    extra = np.nansum(pay.parts(study.table, pay.variable, rows), axis=0) if pay.variable else None
    counted = (sex >= 0) & paid
    if not counted.any():
        raise InputError(f'No woman or man has a value for "{pay.base[0]}". Choose other pay.')
    # A filing counts heads, so survey weights play no part.
    heads = Sample(weights, None, study.sample.take(study.row_of[rows]).clusters)
    share = pay.basis.shares(study.table)[rows]
    workers = _Workers(heads, sex, np.nansum(base, axis=0), extra, pay.basis, share).take(counted)
    inputs.progress.step(0.4)
    counts = workers.sample.counts
    quarters = averages.quartile_shares(workers.total, counts)
    quartiles = np.array([sums_by(workers.sex, counts * each, 2) for each in quarters])
    inputs.progress.step(0.6)
    kinds = study.table.column(category).take(rows[counted]) if category else None
    return PayFigures(
        sex=grouping.name,
        women=grouping.labels[codes[0]],
        men=grouping.labels[codes[1]],
        pay=pay,
        category=category,
        other_sex=int(weights[sex < 0].sum()),
        no_base_pay=int(weights[(sex >= 0) & ~paid].sum()),
        means=workers.gaps(means),
        medians=workers.gaps(medians),
        quartiles=tuple((women, men) for women, men in quartiles.tolist()),
        categories=tuple(_categories(inputs, workers, kinds)) if kinds else (),
        mean_levels=workers.levels(means),
        median_levels=workers.levels(medians),
    )


def _merged_rows(inputs: Inputs, columns: list[Column]) -> tuple[Ints, Ints]:
    """One table row for each distinct kind of worker, in a canonical order, with its weight."""
    study = inputs.study
    used = np.flatnonzero(study.row_of >= 0)
    keys = [(study.row_of[used], len(study.counts)), *((c.codes[used], c.size) for c in columns)]
    merged, count = combine(keys, len(used))
    return used[examples(merged, count)], tally(merged, study.table_counts()[used], count)


def _categories(inputs: Inputs, workers: _Workers, column: Column) -> Iterator[Category]:
    order = np.argsort(column.codes, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(column.codes[order])) + 1):
        inputs.progress.check()
        label = column.text(column.codes[rows[0]]) or "blank"
        own = workers.take(rows)
        yield Category(label, own.gaps(means), own.levels(means))


PAY_TRANSPARENCY = Stage(
    "pay_transparency",
    "Comparing pay",
    PayTransparency,
    _run,
    PayTransparency.to_json,
    settings=(SEX, WOMEN_VALUE, MEN_VALUE, BASE_PAY, VARIABLE_PAY, CATEGORY, *BASIS_SETTINGS),
    by_default=lambda plan: bool(plan.better or BASE_PAY.of(plan)),
)
