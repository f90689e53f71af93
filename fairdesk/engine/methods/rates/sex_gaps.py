"""Women's pay beside men's, as every filing compares them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.rates.layout_columns import (
    SEX,
    ask_which_are_women,
    sex_column,
    women_and_men,
)
from fairdesk.engine.plan import Plan
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats import amounts as averages
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.study import Grouping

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
SEX_SETTINGS = (SEX, WOMEN_VALUE, MEN_VALUE)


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


# Women's, men's, and the gap.
_Averages = tuple[float | None, float | None, Measure]
Average = Callable[[Sample, Floats, Mask, Mask], _Averages]


def means(sample: Sample, amounts: Floats, women: Mask, men: Mask) -> _Averages:
    own, theirs = (sample.take(x).mean(amounts[x]) if x.any() else None for x in (women, men))
    if own is None or not theirs:
        return own, theirs, Measure(None)
    return own, theirs, averages.mean_shortfall(sample, amounts, women, men).scaled(1 / theirs)


def medians(sample: Sample, amounts: Floats, women: Mask, men: Mask) -> _Averages:
    own, theirs = (
        averages.median_of(amounts[x], sample.take(x)) if x.any() else None for x in (women, men)
    )
    gap = averages.relative_median_shortfall(own, theirs) if own and theirs else Measure(None)
    return own.value if own else None, theirs.value if theirs else None, gap


def sex_gap(sample: Sample, amounts: Floats, sex: Ints, average: Average) -> SexGap:
    women, men = sex == WOMEN, sex == MEN
    women_pay, men_pay, gap = average(sample, amounts, women, men)
    if not (women.any() and men.any()):
        gap = Measure.undefined("one sex only")
    elif no_share := averages.why_no_share(sample.take(men), amounts[men]):
        gap = Measure.undefined(no_share)
    return SexGap(int(sample.counts @ women), int(sample.counts @ men), women_pay, men_pay, gap)


def sexes(inputs: Inputs) -> tuple[Grouping | None, tuple[int, int] | None]:
    """The column of sex, and its codes for women and men. It asks where those are unsure."""
    grouping = sex_column(inputs)
    codes = _sexes(grouping, inputs.plan) if grouping else None
    if grouping and not codes:
        ask_which_are_women(inputs, grouping)
    return grouping, codes


def sex_by_row(inputs: Inputs) -> Ints | None:
    """For each of the table's rows, audited or not: `WOMEN`, `MEN` or -1."""
    grouping, codes = sexes(inputs)
    if not grouping or not codes:
        return None
    column = inputs.study.table.column(grouping.name).as_categories()
    return np.select(
        [column.codes == column.find(grouping.labels[c]) for c in codes], [WOMEN, MEN], -1
    )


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
