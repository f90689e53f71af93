"""The Swiss standard analysis of equal pay (Logib, module 1)."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, combine, examples, sums_by, tally
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.rates.sex_gaps import SEX_SETTINGS, WOMEN, sex_by_row, sexes
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.regression import Contrast, LeastSquares
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.stats.terms import dummies
from fairdesk.engine.table.derive import amounts
from fairdesk.engine.table.model import Column
from fairdesk.engine.wording import quoted

FEWEST = 50
TARGET, LIMIT = 0.025, 0.05
# For the training codes from 1 on.
YEARS_OF_TRAINING = (17, 15, 14, 15, 13, 12, 11, 7)
SCHOOL_AGE = 6
_CALENDAR_YEARS = 1000
_MOST_LEVELS = 100

Verdict = Literal["no gender effect", "within the target", "above the target", "above the limit"]


def _column(key: str, label: str, text: str) -> Setting[str | None]:
    return Setting(f"logib.{key}", "column", None, label, text, advanced=False)


PAY = _column("pay", "Pay at full time", "All parts of a month's pay. By default, the decision.")
AGE = _column("age", "Age", "The age, or the year or date of birth.")
SERVICE = _column("service", "Years of service", "The years, or the year or date of entry.")
TRAINING = _column("training", "Education and training", "Logib's codes, from 1 to 8.")
REQUIREMENTS = _column("requirements", "Level of requirements", "The job's level.")
POSITION = _column("position", "Professional position", "The rank in the firm.")
YEAR: Setting[int | None] = Setting(
    "logib.year",
    "integer",
    None,
    "Reference year",
    "Needed where age or service is given as a year or a date.",
    low=1990,
    high=2200,
    advanced=False,
)
MONTH = Setting(
    "logib.month", "integer", 12, "Reference month", "Service counts to its end.", 1, 12, (), False
)
FACTORS = (AGE, SERVICE, TRAINING, REQUIREMENTS, POSITION)
SETTINGS = (*SEX_SETTINGS, PAY, *FACTORS, YEAR, MONTH)


@dataclass(frozen=True)
class GenderEffect:
    """Negative where women are paid less."""

    coefficient: Measure
    # Kennedy's estimate of the share by which pay differs.
    gap: float
    verdict: Verdict

    def to_json(self) -> dict[str, Any]:
        return {
            "coefficient": self.coefficient.value,
            "standard_error": self.coefficient.standard_error,
            "p": self.coefficient.p,
            "gap": self.gap,
            "verdict": self.verdict,
        }


@dataclass(frozen=True)
class Logib:
    # Why there is no analysis, as a sentence.
    reason: str = ""
    used: int = 0
    women: int = 0
    # Audited people whose data is incomplete or not valid.
    left_out: int = 0
    degrees_of_freedom: int = 0
    effect: GenderEffect | None = None
    # Women, then men.
    groups: tuple[Group, ...] = ()
    # The effect as the answer has a gap: in money, and positive where women are worse off.
    amount: Measure | None = None

    def to_json(self) -> dict[str, Any]:
        blank = dict.fromkeys(("coefficient", "standard_error", "gap", "verdict"))
        own = self.effect.to_json() if self.effect else {**blank, "reason": self.reason}
        counts = ("used", "women", "left_out", "degrees_of_freedom")
        return {"logib": {name: getattr(self, name) for name in counts} | own}


@dataclass(frozen=True, eq=False)
class Regression:
    # The table's rows that are used, and the row of the regression for each.
    rows: Ints
    merged: Ints
    counts: Ints
    pay: Floats
    women: Floats
    contrast: Contrast

    def effect(self, raises: Floats | float = 0.0) -> GenderEffect:
        """With classical errors, after these raises for `rows`."""
        contrast, counts = self.contrast, self.contrast.sample.counts
        logs = np.bincount(self.merged, self.counts * np.log(self.pay + raises)) / counts
        residuals = contrast.held.residuals(logs)
        value = contrast.coefficient_in(residuals).value
        squares = float(counts @ (residuals - value * contrast.excess) ** 2)
        variance = squares / contrast.degrees_of_freedom / contrast.information
        coefficient = Measure.student(value, math.sqrt(variance), contrast.degrees_of_freedom)
        gap = math.expm1(value - variance / 2)
        return GenderEffect(coefficient, gap, verdict(gap, coefficient.excludes_zero))

    def expected(self) -> Floats:
        """For `rows`, at men's rates."""
        as_men = np.log(self.pay) - (self.effect().coefficient.value or 0.0) * self.women
        logs = as_men[examples(self.merged, len(self.contrast.sample))]
        return np.asarray(np.exp(logs - self.contrast.held.residuals(logs))[self.merged])


def verdict(gap: float, is_significant: bool) -> Verdict:
    size = math.floor(round(abs(gap) * 1000, 9)) / 1000
    if not is_significant:
        return "no gender effect"
    if size > LIMIT:
        return "above the limit"
    return "above the target" if size > TARGET else "within the target"


def regression(inputs: Inputs) -> Regression | str:
    """Or the reason why there is none."""
    study, plan = inputs.study, inputs.plan
    if lacking := [each.label for each in FACTORS if not each.of(plan)]:
        return f"The Logib analysis needs a column for {quoted(lacking)}."
    sex = sex_by_row(inputs)
    if sex is None:
        return "The Logib analysis needs a protected column that tells women from men."
    age, service, training, *levels = (study.table.column(each.of(plan) or "") for each in FACTORS)
    year = YEAR.of(plan)
    for each in (age, service):
        if year is None and (amounts(each) > _CALENDAR_YEARS).any():
            return f'"{each.name}" holds years or dates, so Logib needs the "{YEAR.label}".'
    for each in levels:
        if each.missing_code > _MOST_LEVELS:
            return f'"{each.name}" has too many different values to be one of Logib\'s levels.'
    ages, served, codes = map(amounts, (age, service, training))
    if year is not None:
        end = year + (MONTH.of(plan) / 12 if service.kind == "date" else 0)
        ages = np.where(ages > _CALENDAR_YEARS, year - np.floor(ages), ages)
        served = np.where(served > _CALENDAR_YEARS, end - served, served)
    column = study.table.column(PAY.of(plan) or study.outcome.name)
    pay, counts = amounts(column), study.table_counts()
    valid = (counts > 0) & (sex >= 0) & (pay > 0) & (ages > 0) & (served >= 0)
    valid &= np.isin(codes, np.arange(len(YEARS_OF_TRAINING)) + 1)
    rows = np.flatnonzero(valid & ~levels[0].missing & ~levels[1].missing)
    if counts[rows].sum() < FEWEST or np.ptp(sex[rows]) == 0:
        return f"The Logib analysis needs {FEWEST} people with complete data, women and men."

    keys = [(c.codes[rows], c.size) for c in (column, age, service, training, *levels)]
    merged, size = combine([(sex[rows], 2), *keys], len(rows))
    at, sample = rows[examples(merged, size)], Sample(tally(merged, counts[rows], size))
    trained = np.array(YEARS_OF_TRAINING)[codes[at].astype(int) - 1]
    experience = np.maximum(ages[at] - trained - SCHOOL_AGE, 0)
    terms = [np.ones(size), trained, served[at], experience, experience**2]
    design = np.vstack([*terms, *(_dummies(each.at(at), sample) for each in levels)], dtype=float)
    held = LeastSquares(design, sample.weights, inputs.progress, ridge=0)
    contrast = Contrast(sex[at] == WOMEN, held, sample)
    if contrast.information < 1e-6:
        return "Women and men share no level or position, so Logib cannot compare them."
    women = (sex[rows] == WOMEN).astype(float)
    return Regression(rows, merged, counts[rows], pay[rows], women, contrast)


def _dummies(column: Column, sample: Sample) -> Floats:
    return dummies(column.codes, sums_by(column.codes, sample.weights), column.size)


def _run(inputs: Inputs) -> Logib:
    fit = regression(inputs)
    if isinstance(fit, str):
        inputs.notify(fit)
        return Logib(fit)
    used, effect = int(fit.counts.sum()), fit.effect()
    if used < inputs.study.people:
        inputs.notify(
            "The Logib analysis leaves out people who are recorded as neither a woman nor a man, "
            "or whose pay, age, service, training code, level or position is blank or not valid."
        )
    grouping, codes = sexes(inputs)
    assert grouping and codes and effect.coefficient.interval
    # What women would be paid at men's rates, less what they are paid.
    pay = float(np.average(fit.pay, weights=fit.counts * fit.women))
    high, low = (pay * math.expm1(-end) for end in effect.coefficient.interval)
    amount = Measure.between(pay / (1 + effect.gap) - pay, low, high, effect.coefficient.p)
    is_audited = PAY.of(inputs.plan) in (None, inputs.study.outcome.name)
    return Logib(
        used=used,
        women=int(fit.counts @ fit.women),
        left_out=inputs.study.people - used,
        degrees_of_freedom=round(fit.contrast.degrees_of_freedom),
        effect=effect,
        groups=tuple(map(grouping.group, codes)),
        amount=amount if is_audited else None,
    )


LOGIB = Stage(
    "logib",
    "Running the Logib analysis",
    Logib,
    _run,
    Logib.to_json,
    settings=SETTINGS,
    by_default=lambda plan: any(each.of(plan) for each in FACTORS),
    effort=0,
)
