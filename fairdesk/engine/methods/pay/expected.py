"""What the accepted columns predict for each person, at the reference's rates."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, quantile, tally
from fairdesk.engine.methods.adjustment.fitted import Fitted, fitted
from fairdesk.engine.methods.adjustment.gaps import FEWEST_DEGREES_OF_FREEDOM, pairs_of
from fairdesk.engine.stage import Inputs, Stage, on_request
from fairdesk.engine.stats.measure import critical_t
from fairdesk.engine.stats.regression import LeastSquares
from fairdesk.engine.study import Study

# With fewer people, the range is Student's and in proportion to pay; with more, it is learned.
MANY = 100
SMALL_FIRM = 50
# The range is never narrower than this share of pay, so that a scale's rounding is no shortfall.
LEAST_WIDTH = 0.002


def nobody() -> Any:
    return np.empty(0, dtype=np.int64)


@dataclass(frozen=True)
class ExpectedPay:
    """Arrays have an entry for each audited row of the table."""

    # Counted from 0.
    rows: Ints = field(default_factory=nobody)
    pay: Floats = field(default_factory=nobody)
    expected: Floats = field(default_factory=nobody)
    # 95% of those who are paid at the reference's rates lie between these.
    low: Floats = field(default_factory=nobody)
    high: Floats = field(default_factory=nobody)
    # Whether nobody of the reference shares one of the person's accepted categories.
    unmatched: Mask = field(default_factory=nobody)
    # For each accepted column, what each of its codes in the study adds to the log of pay.
    effects: dict[str, Floats] = field(default_factory=dict)

    @property
    def shortfall(self) -> Floats:
        return self.expected - self.pay

    def to_json(self) -> dict[str, Any]:
        names = ("row", "pay", "expected", "low", "high", "shortfall")
        columns = (self.rows + 1, self.pay, self.expected, self.low, self.high, self.shortfall)
        people = zip(*(each.tolist() for each in columns), strict=True)
        return {"expected_pay": [dict(zip(names, each, strict=True)) for each in people]}


def _run(inputs: Inputs) -> ExpectedPay:
    study = inputs.study
    pay, paid = study.outcome.y, study.outcome.y > 0
    if not study.outcome.numeric or study.outcome.sign < 0 or study.sample.mean(paid) < 0.5:
        inputs.notify("Expected pay needs a decision that is pay: an amount above zero.")
        return ExpectedPay()
    fit = fitted(study, inputs.plan, inputs.progress)
    freedom = int(study.counts @ paid) - fit.rank
    if freedom < FEWEST_DEGREES_OF_FREEDOM:
        inputs.notify(
            "There are too few people to work out expected pay from the accepted columns.",
            advice="Accept fewer columns, or compare people one by one.",
        )
        return ExpectedPay()
    expected = fit.at_reference
    width = _half_widths(inputs, fit.own, expected, freedom)
    unmatched = _unmatched(inputs, fit)
    _cautions(inputs, fit)
    rows = np.flatnonzero(study.row_of >= 0)
    at = study.row_of[rows]
    low, high = expected * np.exp(-width), expected * np.exp(width)
    return ExpectedPay(rows, pay[at], expected[at], low[at], high[at], unmatched[at], fit.effects)


def _half_widths(inputs: Inputs, own: Floats, expected: Floats, freedom: float) -> Floats:
    """On the log scale, where the spread may still grow or shrink as a power of pay."""
    paid = inputs.study.outcome.y > 0
    sample = inputs.study.sample.take(paid)
    sizes = np.abs(np.log(inputs.study.outcome.y[paid] / own[paid]))
    inflation = math.sqrt(sample.size / freedom)
    if sample.size < MANY:
        width = critical_t(freedom) * math.sqrt(sample.mean(sizes**2)) * inflation
        return np.full(len(own), max(width, LEAST_WIDTH))
    levels = np.log(expected) - sample.mean(np.log(expected[paid]))
    line = LeastSquares(
        np.array([np.ones(len(sizes)), levels[paid]]), sample.weights, inputs.progress
    )
    power = line.coefficients(np.log(sizes + sample.mean(sizes) / 10 + 1e-12))[1]
    shape = np.exp(np.clip(power, -1, 1) * levels)
    width = quantile(sizes / shape[paid], sample.weights, 0.95) * inflation
    return np.asarray(np.maximum(width * shape, LEAST_WIDTH))


def _unmatched(inputs: Inputs, fit: Fitted) -> Mask:
    study = inputs.study
    found = np.zeros(len(study.counts), dtype=bool)
    for column in (each for each in map(study.column, fit.effects) if not each.ordered):
        one_sided = np.zeros(column.size, dtype=bool)
        for pair in pairs_of(study, inputs.plan):
            members = study.mask(group=pair.group)
            theirs = tally(column.codes, study.counts * study.mask(group=pair.against), column.size)
            found |= members & (theirs == 0)[column.codes]
        for grouping in study.groupings:
            one_sided |= _held_by_one_group(study, column.codes, column.size, grouping.name)
        if values := int(one_sided.sum()):
            inputs.notify(
                f'In "{column.name}", {"one value is" if values == 1 else f"{values} values are"} '
                "held by one group only. Nobody there can be compared within it, so their expected "
                "pay assumes the gap found elsewhere, and cannot show that the work itself is "
                "undervalued.",
                column.name,
                "To compare them, use a broader column, such as a grade for work of equal value.",
            )
    return found


def _held_by_one_group(study: Study, codes: Ints, size: int, name: str) -> Mask:
    grouping = study.grouping(name)
    groups = len(grouping.labels)
    held = np.unique((codes.astype(np.int64) * groups + grouping.column.codes)[grouping.known])
    return np.asarray(np.bincount(held // groups, minlength=size) == 1)


def _cautions(inputs: Inputs, fit: Fitted) -> None:
    study, name = inputs.study, inputs.study.outcome.name
    if (study.outcome.y <= 0).any():
        inputs.notify(
            f'"{name}" is zero or negative for some people. They are in the averages and in the '
            "list of people, and no plan raises them.",
            name,
            "If that is unpaid leave or a mistake, mark those values as missing on the Data page.",
        )
    if study.people < SMALL_FIRM:
        inputs.notify(
            f"With fewer than {SMALL_FIRM} people, expected pay is rough, and one person can move "
            "it. Take it as a list of cases to look into."
        )
    if not fit.effects:
        inputs.notify(
            "No column is accepted as a fair reason for pay, so everyone's expected pay is the "
            "reference's average, whatever their job.",
            advice="Accept what sets pay, such as grade, before you act on a plan.",
        )
    if study.cluster:
        inputs.notify(
            "Expected pay and the plans treat every row as a person. If a person has several "
            "rows, keep the latest before you cost a plan."
        )


EXPECTED_PAY = Stage(
    "expected_pay",
    "Working out expected pay",
    ExpectedPay,
    _run,
    ExpectedPay.to_json,
    reads=("reference", "justified"),
    by_default=on_request,
    effort=0,
)
