"""Draws up the pay plans, and measures the gap that each would leave."""

from dataclasses import replace

import numpy as np

from fairdesk.engine.arrays import Floats, sums_by
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.adjustment.cohort import Pair
from fairdesk.engine.methods.adjustment.fitted import fitted
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.pay import logib
from fairdesk.engine.methods.pay.expected import EXPECTED_PAY
from fairdesk.engine.methods.pay.plan_model import (
    BUDGET,
    CAP,
    CATEGORY_GAP,
    CHOSEN,
    MODEL,
    GroupGap,
    PayPlan,
    PayPlans,
    PlanName,
)
from fairdesk.engine.methods.pay.raising import Payroll
from fairdesk.engine.methods.pay.refit import audited
from fairdesk.engine.methods.rates.pay_basis import BASIS_SETTINGS, pay_basis
from fairdesk.engine.methods.rates.pay_columns import BASE_PAY, VARIABLE_PAY, pay_columns
from fairdesk.engine.methods.rates.pay_transparency import CATEGORY
from fairdesk.engine.methods.rates.sex_gaps import sex_by_row
from fairdesk.engine.stage import Inputs, Stage
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.stats.measure import Measure

# A shortfall below this share of pay is the fit's rounding.
_NEGLIGIBLE = 1e-5
# The even raise is corrected until a fresh audit leaves less than this share of average pay.
_CLOSED = 0.001
_MOST_TRIES = 4
# In a small firm the fit's choice of terms moves the gap, and a fresh audit takes a moment.
QUICK_TO_AUDIT = 2000

Gaps = dict[Pair, Measure]


class _Planner:
    def __init__(self, inputs: Inputs) -> None:
        study, plan = inputs.study, inputs.plan
        self.inputs, self.study, self.found = inputs, study, inputs[EXPECTED_PAY]
        self.fit = fitted(study, plan, inputs.progress)
        self.at = study.row_of[self.found.rows]
        self.basis = pay_basis(study, plan, [study.outcome.name])
        counts = study.table_counts()[self.found.rows]
        self.payroll = Payroll(self.found.pay, counts, self._shares(), self._room())
        self.logib = self._logib()

    def refitted(self, raises: Floats) -> Gaps:
        if not raises.any():
            return self.followed(raises)
        return audited(self.inputs, self.found.rows, raises)

    def followed(self, raises: Floats) -> Gaps:
        """With no new fit."""
        added = self._averaged(raises)
        return {pair: self.fit.gap_after(pair, added, self.study) for pair in self.fit.responses}

    def between(self, raises: Floats, full: Floats) -> Gaps:
        """For a part of `full`, with as much of the difference that auditing that afresh makes."""
        if self.study.people <= QUICK_TO_AUDIT:
            return self.refitted(raises)
        part = self.payroll.cost(raises) / (self.payroll.cost(full) or 1)
        ends, near = self.refitted(full), self.followed(full)
        return {
            pair: _moved(gap, part * ((ends[pair].value or 0.0) - (near[pair].value or 0.0)))
            for pair, gap in self.followed(raises).items()
        }

    def judged(self, name: PlanName, raises: Floats, gaps: Gaps, pairs: list[Pair]) -> PayPlan:
        self.inputs.progress.check()
        rows, raised = self.found.rows, raises > 0
        cost, periods = self.payroll.cost(raises), self.basis.periods
        return PayPlan(
            name,
            int(self.payroll.counts @ raised),
            cost,
            periods and cost * periods,
            tuple(self.group_gap(pair, gaps[pair], raises) for pair in pairs),
            rows[raised],
            raises[raised],
            float((raises[raised] / self.found.pay[raised]).max(initial=0)),
            self.logib.effect(raises[np.searchsorted(rows, self.logib.rows)])
            if self.logib
            else None,
        )

    def group_gap(self, pair: Pair, gap: Measure, raises: Floats) -> GroupGap:
        study, theirs = self.study, self.study.mask(group=pair.against)
        level = study.sample.take(theirs).mean((study.outcome.y + self._averaged(raises))[theirs])
        share = gap.scaled(1 / level) if level > 0 else Measure.undefined("pay is not above zero")
        return GroupGap(*pair, int(study.counts @ study.mask(group=pair.group)), gap, share)

    def by_answer(self, targets: list[Pair]) -> tuple[Floats, Floats]:
        """The even raises, and the pay that each person is brought up to."""
        if not targets:
            return np.zeros(len(self.at)), self.found.pay
        members = [self.study.mask(group=pair.group)[self.at] for pair in targets]
        responses = [self.fit.responses[pair] for pair in targets]
        loadings = [each.loading[self.at] for each in responses]
        wanted = np.array([each.before.value or 0.0 for each in responses])
        tries: list[tuple[float, Floats]] = []
        while len(tries) < _MOST_TRIES and (not tries or tries[-1][0] > _CLOSED):
            even = self.payroll.evenly(members, loadings, wanted.tolist())
            gaps = self.refitted(even)
            left = np.array([gaps[pair].value or 0.0 for pair in targets])
            tries.append((np.abs(left).max() / self.study.sample.mean(self.study.outcome.y), even))
            wanted += left
        even = min(tries, key=lambda each: each[0])[1]
        return even, np.where(np.any(members, axis=0), self.found.expected, self.found.pay)

    def by_logib(self, fit: logib.Regression) -> tuple[Floats, Floats]:
        places, pay = np.searchsorted(self.found.rows, fit.rows), self.found.pay
        even, aims = np.zeros(len(pay)), pay.copy()
        coefficient = fit.effect().coefficient.value or 0.0
        if coefficient < 0:
            raised = fit.women * (self.payroll.room[places] > 0)
            moves = (fit.counts * raised) @ fit.contrast.excess[fit.merged]
            if moves > 0:
                rate = np.expm1(-coefficient * fit.contrast.information / moves)
                even[places] = rate * fit.pay * raised
            aims[places] = np.where(fit.women, fit.expected(), fit.pay)
        return np.minimum(even, self.payroll.room), aims

    def by_category(self, target: float, pairs: list[Pair]) -> list[PayPlan]:
        study, plan, rows = self.study, self.inputs.plan, self.found.rows
        category, sex = CATEGORY.of(plan), sex_by_row(self.inputs)
        if not category or sex is None:
            self.inputs.notify(f'The plan by category needs the sex and the "{CATEGORY.label}".')
            return []
        total = pay_columns(study, plan).total(study.table, rows)
        codes = study.table.column(category).codes[rows]
        raises, *marked = self.payroll.by_category(codes, sex[rows], total, target / 100)
        judged = self.judged("categories", raises, self.refitted(raises), pairs)
        return [replace(judged, marked=(marked[0], marked[1]))]

    def _averaged(self, raises: Floats) -> Floats:
        return sums_by(self.at, self.payroll.counts * raises) / self.study.counts

    def _shares(self) -> Floats:
        if not self.basis.is_rate:
            return np.ones(len(self.at))
        shares = self.basis.shares(self.study.table)[self.found.rows]
        if np.isnan(shares).any():
            self.inputs.notify(
                f'Where "{self.basis.time}" is blank or zero, a raise is costed at full time.',
                self.basis.time,
            )
        return np.nan_to_num(shares, nan=1.0)

    def _room(self) -> Floats:
        pay, cap = self.found.pay, CAP.of(self.inputs.plan)
        spared = [row - 1 for row, _ in self.inputs.plan.not_raised]
        for row in spared:
            if not 0 <= row < self.study.table.rows:
                raise InputError(f"There is no row {row + 1} to leave unraised.")
        room = np.inf if cap is None else pay * cap / 100
        return np.where((pay > 0) & ~np.isin(self.found.rows, spared), room, 0.0)

    def _logib(self) -> logib.Regression | None:
        plan, decision = self.inputs.plan, self.study.outcome.name
        fit = logib.regression(self.inputs)
        if logib.PAY.of(plan) not in (None, decision):
            fit = f'Logib\'s regression is of "{logib.PAY.of(plan)}". Make that the decision.'
        if isinstance(fit, str) and MODEL.of(plan) == "logib":
            raise InputError(f"The plans cannot use Logib. {fit}")
        return None if isinstance(fit, str) else fit


def _moved(gap: Measure, by: float) -> Measure:
    if not by or gap.value is None or gap.interval is None:
        return gap
    return Measure.between(gap.value + by, gap.interval[0] + by, gap.interval[1] + by)


def _run(inputs: Inputs) -> PayPlans:
    if not len(inputs[EXPECTED_PAY].rows):
        return PayPlans()
    plan, planner = inputs.plan, _Planner(inputs)
    answers = {Pair(each.group, each.reference): each for each in inputs[ANSWER].groups}
    owed = {
        p: answers[p].own.people * (answers[p].unexplained.value or 0)
        for p in planner.fit.responses
    }
    if not owed:
        inputs.notify("No unexplained gap could be measured, so there is no plan to close one.")
        return PayPlans()
    behind = sorted((pair for pair in owed if owed[pair] > 0), key=lambda pair: -owed[pair])
    shown = [pair for pair in behind if is_shown(answers[pair].evidence)]
    targets = shown or behind[:1]
    if planner.logib and MODEL.of(plan) == "logib":
        even, aims = planner.by_logib(planner.logib)
        raised = planner.study.row_of[planner.found.rows[aims > planner.found.pay]]
        inside = [p for p in owed if len(raised) and inputs.study.mask(group=p.group)[raised].all()]
        targets, shown = inside[:1], [pair for pair in shown if pair in inside]
    else:
        even, aims = planner.by_answer(targets)
    pairs = list(dict.fromkeys([*targets, *owed]))
    payroll, lead = planner.payroll, planner.fit.responses[pairs[0]]
    shortfall = np.where(aims > payroll.pay * (1 + _NEGLIGIBLE), aims - payroll.pay, 0)
    full, budget = payroll.up_to(shortfall), BUDGET.of(plan)
    if budget is None:
        budget = float(f"{payroll.cost(full) / 2:.2g}")
    partly, nothing = payroll.within(budget, shortfall), np.zeros(len(full))
    plans = [
        planner.judged("even", even, planner.refitted(even), pairs),
        planner.judged("to_expected", full, planner.refitted(full), pairs),
        planner.judged("budget", partly, planner.between(partly, full), pairs),
    ]
    if (target := CATEGORY_GAP.of(plan)) is not None:
        plans += planner.by_category(target, pairs)
    curve = payroll.curve(shortfall, lead.loading[planner.at], lead.before.value or 0.0)
    return PayPlans(
        plans=tuple(plans),
        chosen=CHOSEN.of(plan),
        before=tuple(planner.group_gap(pair, answers[pair].unexplained, nothing) for pair in pairs),
        targets=len(targets),
        is_shown=bool(shown),
        basis=planner.basis,
        budget=budget,
        curve=curve.ending_at(plans[1].after[0].gap.value),
        shares=payroll.shares,
    )


PAY_PLANS = Stage(
    "pay_plans",
    "Drawing up pay plans",
    PayPlans,
    _run,
    PayPlans.to_json,
    needs=(ANSWER, EXPECTED_PAY),
    reads=("reference", "justified", "not_raised"),
    settings=(
        *(BUDGET, CAP, MODEL, CATEGORY_GAP, CHOSEN, CATEGORY, BASE_PAY, VARIABLE_PAY),
        *BASIS_SETTINGS,
        *logib.SETTINGS,
    ),
    by_default=lambda plan: BUDGET.of(plan) is not None,
    effort=0,
)
