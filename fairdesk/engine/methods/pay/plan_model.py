"""The analyst's terms for the pay plans, and what the plans come to."""

from dataclasses import dataclass, field
from typing import Any, Literal

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.pay.expected import nobody
from fairdesk.engine.methods.pay.logib import GenderEffect
from fairdesk.engine.methods.pay.raising import BudgetCurve
from fairdesk.engine.methods.rates.pay_basis import PayBasis
from fairdesk.engine.settings import Setting
from fairdesk.engine.stats.measure import Measure

PlanName = Literal["even", "to_expected", "budget", "categories"]

BUDGET: Setting[float | None] = Setting(
    "pay.budget",
    "number",
    None,
    "Budget",
    "For one pay period, at actual hours. By default, half of what to_expected costs.",
    low=0,
    advanced=False,
)
CAP: Setting[float | None] = Setting(
    "pay.cap",
    "number",
    None,
    "Largest raise, in per cent",
    "No plan raises anyone by more than this share of their pay. By default there is no cap.",
    low=0,
    high=1000,
    advanced=False,
)
MODEL = Setting(
    "pay.model",
    "choice",
    "answer",
    "Work out raises by",
    "The model whose gap the plans close.",
    choices=(("answer", "The answer's model"), ("logib", "Logib's regression")),
    advanced=False,
)
CATEGORY_GAP: Setting[float | None] = Setting(
    "pay.category_gap",
    "number",
    None,
    "Bring categories down to, in per cent",
    "Adds a plan that brings every category of worker with a gap of 5% or more down to this.",
    low=0,
    high=4.9,
    advanced=False,
)
CHOSEN = Setting(
    "pay.plan",
    "choice",
    "even",
    "Plan to list",
    "The plan whose raises are listed and exported.",
    choices=(
        ("even", "The same percentage"),
        ("to_expected", "Up to expected pay"),
        ("budget", "Within a budget"),
        ("categories", "By category of worker"),
    ),
    advanced=False,
)


@dataclass(frozen=True)
class GroupGap:
    group: Group
    reference: Group
    people: int
    gap: Measure
    # Of the reference's average pay.
    share: Measure


@dataclass(frozen=True)
class PayPlan:
    name: PlanName
    raised: int
    # At actual hours.
    cost: float
    cost_per_year: float | None
    # For each group that could be measured, in the order of `PayPlans.before`.
    after: tuple[GroupGap, ...]
    # The table's rows, counted from 0, and their raises in the decision's units.
    rows: Ints
    amounts: Floats
    # The largest raise, as a share of that person's pay.
    largest: float
    logib_after: GenderEffect | None = None
    # For the plan by category: how many reach the mark before it, and after.
    marked: tuple[int, int] | None = None

    def to_json(self) -> dict[str, Any]:
        raises = zip((self.rows + 1).tolist(), self.amounts.tolist(), strict=True)
        return {
            "name": self.name,
            "raised": self.raised,
            "cost": self.cost,
            "cost_per_year": self.cost_per_year,
            "group": dict(self.after[0].group),
            "unexplained_after": self.after[0].gap.to_json(),
            "unexplained_share_after": self.after[0].share.to_json(),
            "groups": [
                {"group": dict(each.group), "unexplained_after": each.gap.to_json()}
                for each in self.after
            ],
            "logib_after": self.logib_after and self.logib_after.to_json(),
            "categories_marked": self.marked,
            "raises": [{"row": row, "amount": amount} for row, amount in raises],
        }


@dataclass(frozen=True)
class PayPlans:
    plans: tuple[PayPlan, ...] = ()
    chosen: str = "even"
    # The groups that are raised come first, the one that is owed most in all leading.
    before: tuple[GroupGap, ...] = ()
    targets: int = 0
    # Whether the gaps that the plans close are beyond chance.
    is_shown: bool = False
    basis: PayBasis = field(default_factory=PayBasis)
    budget: float = 0.0
    curve: BudgetCurve | None = None
    # For each entry of `ExpectedPay`: what a raise of 1 costs.
    shares: Floats = field(default_factory=nobody)

    @property
    def listed(self) -> PayPlan:
        return next((each for each in self.plans if each.name == self.chosen), self.plans[0])

    def to_json(self) -> dict[str, Any]:
        return {"pay_plans": [each.to_json() for each in self.plans]}
