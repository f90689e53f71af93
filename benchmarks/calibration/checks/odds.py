"""What the adjusted odds ratio must show."""

import numpy as np
from scipy.special import expit

from benchmarks.calibration import designs
from benchmarks.calibration.people import Case, column_of
from benchmarks.calibration.scenario import Check, row
from fairdesk.engine.methods.odds import ODDS
from fairdesk.engine.plan import Plan
from fairdesk.engine.table.model import Table


def _loans(rng, ratio, rows=600):
    """B has more debt and less income, and its odds of denial are `ratio` times a like A's."""
    members = rng.random(rows) < 0.35
    debt = rng.normal(36 + 4 * members, 8).round()
    income = rng.lognormal(4.5 - 0.2 * members, 0.5).round()
    logits = -1.6 + 0.2 * np.maximum(debt - 38, 0) - 0.7 * (np.log(income) - 4.5)
    denied = rng.random(rows) < expit(logits + np.log(ratio) * members)
    made = {"group": np.where(members, "B", "A"), "debt": debt, "income": income}
    made["decision"] = np.where(denied, "denied", "approved")
    plan = Plan(
        decision="decision",
        favourable=("approved",),
        protected=("group",),
        reference=(("group", "A"),),
        justified=("debt", "income"),
    )
    columns = tuple(column_of(*pair) for pair in made.items())
    return Case(Table("loans", "", columns), plan, {"odds": ratio})


def _covers(result, truth):
    own = result[ODDS].of(designs.GROUP)
    ends = own and own.ratio.interval
    return ends and ends[0] <= truth.get("odds", 1) <= ends[1]


COVERS = Check("odds ratio's interval covers", _covers, 0.93, "odds")
WITHOUT_A_GAP = (COVERS,)
SCENARIOS = (
    row("loans", "A fair lender with 600 applicants", _loans, (COVERS,), ratio=1),
    row("loans-gap", "The same, with twice the odds of denial", _loans, (COVERS,), ratio=2),
)
