"""The figures of Article 9(1) of the EU Pay Transparency Directive, 2023/970."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, combine, examples, sums_by, tally
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.rates.layout_columns import (
    SEX,
    ask_which_are_women,
    sex_column,
    women_and_men,
)
from fairdesk.engine.methods.rates.pay_columns import (
    BASE_PAY,
    VARIABLE_PAY,
    PayColumns,
    pay_columns,
)
from fairdesk.engine.plan import Plan
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats import amounts as averages
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study import Grouping
from fairdesk.engine.table.model import Column

# Article 10(1)(a): a difference of at least this much, in either direction.
MARK = 0.05
WOMEN, MEN = 0, 1

WOMEN_VALUE: Setting[str | None] = Setting(
    "layouts.women",
    "text",
    None,
    "Value for women",
    "How the sex column spells women. Needed only for codes such as 1 and 2, or V and M.",
    advanced=False,
)
MEN_VALUE: Setting[str | None] = Setting(
    "layouts.men",
    "text",
    None,
    "Value for men",
    "How the sex column spells men. Needed only for codes such as 1 and 2.",
    advanced=False,
)
CATEGORY: Setting[str | None] = Setting(
    "layouts.category",
    "column",
    None,
    "Category of worker",
    "The column that groups workers who do the same work or work of equal value.",
    advanced=False,
)


@dataclass(frozen=True)
class SexGap:
    """Women's and men's average amounts, and the gap as a share of the men's."""

    women: int
    men: int
    women_pay: float | None
    men_pay: float | None
    gap: Measure

    def to_json(self) -> dict[str, Any]:
        people = {"women_n": self.women, "men_n": self.men}
        return {**people, "women": self.women_pay, "men": self.men_pay, "gap": self.gap.to_json()}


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
class Category:
    label: str
    means: Gaps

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

    def to_json(self) -> dict[str, Any]:
        plain = ("sex", "women", "men", "category")
        return {
            **{name: getattr(self, name) for name in plain},
            "base_pay": self.pay.base,
            "variable_pay": self.pay.variable,
            "scaled_to_full_time": self.pay.scaled,
            "left_out": {"other_sex": self.other_sex, "no_base_pay": self.no_base_pay},
            "mean": self.means.to_json(),
            "median": self.medians.to_json(),
            "quartiles": [{"women": women, "men": men} for women, men in self.quartiles],
            "categories": [
                {"label": c.label, "at_least_five_percent": c.reaches_mark, **c.means.to_json()}
                for c in self.categories
            ],
        }


@dataclass(frozen=True)
class PayTransparency:
    # The settings without which some of the figures, or all of them, are missing.
    lacks: tuple[str, ...]
    figures: PayFigures | None = None

    def to_json(self) -> dict[str, Any]:
        figures = self.figures.to_json() if self.figures else {}
        return {"pay_transparency": {"lacks": self.lacks, **figures}}


# Women's, men's, and the gap.
_Averages = tuple[float | None, float | None, Measure]


def _means(sample: Sample, amounts: Floats, women: Mask, men: Mask) -> _Averages:
    own, theirs = (sample.take(x).mean(amounts[x]) if x.any() else None for x in (women, men))
    if own is None or not theirs:
        return own, theirs, Measure(None)
    return own, theirs, averages.mean_shortfall(sample, amounts, women, men).scaled(1 / theirs)


def _medians(sample: Sample, amounts: Floats, women: Mask, men: Mask) -> _Averages:
    own, theirs = (
        averages.median_of(amounts[x], sample.take(x)) if x.any() else None for x in (women, men)
    )
    gap = averages.relative_median_shortfall(own, theirs) if own and theirs else Measure(None)
    return own.value if own else None, theirs.value if theirs else None, gap


@dataclass(frozen=True)
class _Workers:
    sample: Sample
    sex: Ints
    base: Floats
    variable: Floats | None

    @property
    def total(self) -> Floats:
        return self.base if self.variable is None else self.base + self.variable

    def take(self, rows: Ints | Mask) -> "_Workers":
        variable = None if self.variable is None else self.variable[rows]
        return _Workers(self.sample.take(rows), self.sex[rows], self.base[rows], variable)

    def gaps(self, average: Callable[[Sample, Floats, Mask, Mask], _Averages]) -> Gaps:
        def gap(amounts: Floats, among: Mask | bool = True) -> SexGap:
            women, men = ((self.sex == sex) & among for sex in (WOMEN, MEN))
            women_pay, men_pay, gap = average(self.sample, amounts, women, men)
            if not (women.any() and men.any()):
                gap = Measure.undefined("one sex only")
            elif no_share := averages.why_no_share(self.sample.take(men), amounts[men]):
                gap = Measure.undefined(no_share)
            sizes = int(self.sample.counts @ women), int(self.sample.counts @ men)
            return SexGap(*sizes, women_pay, men_pay, gap)

        base = gap(self.base)
        if self.variable is None:
            return Gaps(base, base, None, None)
        received = gap(self.variable, self.variable > 0)
        return Gaps(gap(self.total), base, gap(self.variable), received)


def _run(inputs: Inputs) -> PayTransparency:
    plan = inputs.plan
    grouping = sex_column(inputs)
    codes = _sexes(grouping, plan) if grouping else None
    if grouping and not codes:
        ask_which_are_women(inputs, grouping)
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


def _sexes(grouping: Grouping, plan: Plan) -> tuple[int, int] | None:
    typed = (WOMEN_VALUE.of(plan), MEN_VALUE.of(plan))
    codes = [grouping.column.code_of_typed(value) for value in typed if value]
    if not codes:
        return women_and_men(grouping)
    others = [c for c in range(len(grouping.labels)) if c not in (*codes, *grouping.unknown)]
    if len(codes) == 1 and len(others) == 1:
        codes.insert(1 if typed[0] else 0, others[0])
    if len(codes) > len(set(codes)):
        raise InputError(f'Women and men cannot both be "{typed[0]}". Give each its own value.')
    return (codes[0], codes[1]) if len(codes) == 2 else None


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
    workers = _Workers(heads, sex, np.nansum(base, axis=0), extra).take(counted)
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
        means=workers.gaps(_means),
        medians=workers.gaps(_medians),
        quartiles=tuple((women, men) for women, men in quartiles.tolist()),
        categories=tuple(_categories(inputs, workers, kinds)) if kinds else (),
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
        yield Category(label, workers.take(rows).gaps(_means))


PAY_TRANSPARENCY = Stage(
    "pay_transparency",
    "Comparing pay",
    PayTransparency,
    _run,
    PayTransparency.to_json,
    settings=(SEX, WOMEN_VALUE, MEN_VALUE, BASE_PAY, VARIABLE_PAY, CATEGORY),
    by_default=lambda plan: bool(plan.better or BASE_PAY.of(plan)),
)
