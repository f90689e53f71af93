"""The rules by which raises are shared out. None of them can cut anyone's pay."""

from dataclasses import dataclass, replace

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask, sums_by
from fairdesk.engine.methods.rates.pay_transparency import MARK
from fairdesk.engine.methods.rates.sex_gaps import MEN, WOMEN

_SWEEPS = 50


@dataclass(frozen=True)
class BudgetCurve:
    """The budget plan at every budget. It is straight between these points, which start at 0."""

    cost: Floats
    people: Ints
    gap: Floats

    def ending_at(self, gap: float | None) -> "BudgetCurve":
        if gap is None or not self.cost[-1]:
            return self
        return replace(self, gap=self.gap + (gap - self.gap[-1]) * self.cost / self.cost[-1])

    def at(self, budget: float) -> tuple[int, float, float]:
        """The people raised, the cost and the gap."""
        step = min(int(np.searchsorted(self.cost, budget)), len(self.cost) - 1)
        gap = float(np.interp(budget, self.cost, self.gap))
        return int(self.people[step]), min(budget, float(self.cost[-1])), gap


@dataclass(frozen=True, eq=False)
class Payroll:
    pay: Floats
    counts: Ints
    # What a raise of 1 costs for one person.
    shares: Floats
    # The most that each may be raised by.
    room: Floats

    def cost(self, raises: Floats) -> float:
        return float((self.counts * self.shares) @ raises)

    def evenly(self, groups: list[Mask], loadings: list[Floats], gaps: list[float]) -> Floats:
        """One percentage for each group, which together close their gaps."""
        bases = np.array([self.pay * members * (self.room > 0) for members in groups])
        closes = np.array(loadings) * self.counts @ bases.T
        rates = np.zeros(len(groups))
        # One group's raises move another's gap, and no rate may go below zero.
        for _ in range(_SWEEPS):
            for own in np.flatnonzero(np.diag(closes) > 0):
                left = gaps[own] - closes[own] @ rates
                rates[own] = max(rates[own] + left / closes[own, own], 0)
        return np.asarray(np.minimum(rates @ bases, self.room))

    def up_to(self, shortfall: Floats) -> Floats:
        return np.asarray(np.clip(shortfall, 0, self.room))

    def within(self, budget: float, shortfall: Floats) -> Floats:
        """The largest shortfalls first. Equal ones share what is left."""
        full, turn = self.up_to(shortfall), _turns(shortfall)
        costs = sums_by(turn, self.counts * self.shares * full)
        left = budget - (np.cumsum(costs) - costs)
        paid = np.clip(left, 0, costs) / np.where(costs > 0, costs, 1)
        return np.asarray(full * paid[turn])

    def curve(self, shortfall: Floats, loading: Floats, gap: float) -> BudgetCurve:
        full, turn = self.up_to(shortfall), _turns(shortfall)
        each = (self.shares * full, full > 0, loading * full)
        costs, people, closed = (sums_by(turn, self.counts * amount) for amount in each)
        cost, raised, fall = (
            np.append(0, np.cumsum(x[costs > 0])) for x in (costs, people, closed)
        )
        return BudgetCurve(cost, raised.round().astype(np.int64), gap - fall)

    def by_category(
        self, codes: Ints, sex: Ints, total: Floats, target: float
    ) -> tuple[Floats, int, int]:
        """One percentage for the lower-paid sex in each category that reaches the EU's mark.

        Also how many categories reach it, before and after.
        """
        size = int(codes.max()) + 1

        def mean(amounts: Floats, own: int) -> Floats:
            people = sums_by(codes, self.counts * (sex == own), size)
            totals = sums_by(codes, self.counts * (sex == own) * amounts, size)
            return totals / np.where(people > 0, people, np.nan)

        def marked(amounts: Floats) -> Mask:
            men = mean(amounts, MEN)
            gaps = 1 - mean(amounts, WOMEN) / np.where(men > 0, men, np.nan)
            return np.asarray(np.round(np.abs(gaps), 12) >= MARK)

        women, men, base = mean(total, WOMEN), mean(total, MEN), self.pay * (self.room > 0)
        raises, before = np.zeros(len(base)), marked(total)
        lacks = {WOMEN: men * (1 - target) - women, MEN: women / (1 + target) - men}
        for own, lack in lacks.items():
            raisable = mean(base, own)
            wanted = before & (lack > 0) & (raisable > 0)
            rates = np.divide(lack, raisable, out=np.zeros(size), where=wanted)
            raises += rates[codes] * base * (sex == own)
        raises = np.minimum(raises, self.room)
        return raises, int(before.sum()), int(marked(total + raises).sum())


def _turns(shortfall: Floats) -> Ints:
    return np.unique(-shortfall, return_inverse=True)[1]
