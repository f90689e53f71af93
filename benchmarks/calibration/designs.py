"""Tables that are not simple samples, and small ones. They are quick enough for every stage."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from benchmarks.calibration.people import Case, column_of, labelled
from benchmarks.calibration.tables import real
from fairdesk.engine.plan import Plan
from fairdesk.engine.table.model import Table

# A true gap, where there is one, is this group's.
GROUP = (("group", "B"),)
_PLAN = Plan(decision="decision", protected=("group",), reference=(("group", "A"),))


def independent(rng, rows=300):
    unit = np.arange(rows)
    columns, merit = _ordinary(rng, unit)
    columns["group"] = np.where(rng.random(rows) < 0.4, "B", "A")
    return _case(columns, _decide(rng, merit), justified=("test",))


def clustered(rng, shape, errors=0):
    """Each cluster has a group and a trait of its own. B loses so many clustered errors."""
    sizes = {
        "panel": lambda: rng.integers(2, 9, 300),
        "few": lambda: rng.integers(30, 70, 30),
        "uneven": lambda: np.ceil(rng.lognormal(1.8, 1.1, 150)).astype(int),
    }[shape]()
    unit = np.repeat(np.arange(len(sizes)), sizes)
    columns, merit = _ordinary(rng, unit)
    members = (rng.permutation(len(sizes)) < 0.4 * len(sizes))[unit]
    columns |= {"group": np.where(members, "B", "A"), "unit": labelled("unit", unit)}
    decide = _decide(rng, merit + rng.normal(size=len(sizes))[unit])
    gap = errors * _clustered_error(decide(0), members, unit)
    case = _case(columns, decide, gap * members, justified=("test",), cluster="unit")
    return replace(case, truth={"gap": gap})


def wage_placebo(rng, errors=0):
    table = real("wage_panel.csv")
    unit, wage = table.column("nr").codes, table.column("lwage").floats()
    members = (rng.random(unit.max() + 1) < 0.4)[unit]
    gap = errors * _clustered_error(wage, members, unit)
    made = {"group": np.where(members, "B", "A"), "decision": wage - gap * members}
    kept = ("nr", "year", "educ", "exper", "married", "union")
    columns = (*map(table.column, kept), *(column_of(*pair) for pair in made.items()))
    plan = replace(_PLAN, better="higher", cluster="nr", justified=("educ", "exper"))
    return Case(Table("placebo", "", columns), plan, {"gap": gap})


def unevenly_sampled(rng, population=6000):
    """The population is fair, but the survey reaches B's people who fared badly most easily."""
    columns, merit = _ordinary(rng, np.arange(population))
    members = rng.random(population) < 0.3
    outcome = _decide(rng, merit)(0)
    badly = outcome < outcome.mean()
    chance = 0.15 * np.where(members, 2 + 2 * badly, 1) * np.exp(0.3 * np.tanh(merit))
    drawn = rng.random(population) < chance
    columns |= {"group": np.where(members, "B", "A"), "weight": 100 / chance}
    columns = {name: values[drawn] for name, values in columns.items()}
    return _case(columns, lambda _: outcome[drawn], justified=("test",), weight="weight")


def curved_pay(rng, rows=1000):
    """B sells less, and pay is the same concave function of sales for everyone.

    The raw gap is real, so `truth["raw"]` is true: only adjusted gaps must be zero.
    """
    members = rng.random(rows) < 0.45
    sales = rng.lognormal(11 - 0.6 * members, 1.0, rows).round()
    columns = {
        "group": np.where(members, "B", "A"),
        "sales": sales,
        "office": labelled("office", rng.integers(4, size=rows)),
    }
    pay = 2000 * sales**0.3 * rng.lognormal(0, 0.1, rows)
    case = _case(columns, lambda _: pay.round(), justified=("sales",))
    return replace(case, truth={"raw": True})


def firm(rng, errors=0, rows=150):
    """Pay follows grade and tenure, where B stands lower, and B loses so many standard errors."""
    members = rng.random(rows) < 0.4
    grade, tenure = rng.binomial(4, 0.55 - 0.15 * members), rng.gamma(3, 3 - members).round()
    fair = 40_000 * 1.12**grade * (1 + tenure) ** 0.08
    noise = fair * rng.normal(0, 0.08, rows)
    held = np.column_stack([grade[:, None] == np.arange(5), np.log1p(tenure)])
    excess = members - held @ np.linalg.lstsq(held, members * 1.0)[0]
    gap = errors * 0.08 * np.sqrt(excess**2 @ fair**2) / (excess @ excess)
    columns = {"group": np.where(members, "B", "A"), "grade": grade * 1.0, "tenure": tenure}
    pay = (fair + noise - gap * members).round()
    return replace(_case(columns, lambda _: pay, justified=("grade", "tenure")), truth={"gap": gap})


def handful(rng, numeric):
    """A fair table. `truth["again"]` makes another of as many people, in which B loses a gap."""
    rows = rng.integers(12, 31)
    members = np.arange(rows) < rng.integers(max(5, rows // 3), rows // 2 + 1)

    def table(gap, rate):
        years = rng.integers(0, 20, rows) * 1.0
        columns = {"group": np.where(members, "B", "A"), "years": years}
        if numeric:
            decision = (40_000 + 300 * years + rng.normal(0, 3000, rows) - gap * members).round()
        else:
            decision = (rng.random(rows) < max(rate, gap) - gap * members) * 1.0
            # One of each outcome, or there would be nothing to audit.
            decision[[0, -1]] = decision[[0, -1]] if 0 < decision.mean() < 1 else (0, 1)
        return _case(columns, lambda _: decision)

    rate = rng.uniform(0.6, 0.9)
    return replace(table(0, rate), truth={"again": lambda gap: table(gap, rate)})


def _ordinary(rng, unit):
    """Columns that bear on merit: some fixed for the unit, and some that change by row."""
    rows, units = len(unit), unit.max() + 1
    degree, dept = rng.integers(3, size=units)[unit], rng.integers(4, size=rows)
    test = (60 + 8 * rng.normal(size=units)[unit] + 8 * rng.normal(size=rows)).round()
    tenure = rng.gamma(3, 3, units).round()[unit]
    columns = {
        "degree": labelled("degree", degree),
        "dept": labelled("dept", dept),
        "test": test,
        "tenure": tenure,
    }
    return columns, 0.05 * (test - 60) + 0.4 * (degree - 1) + 0.5 * (dept == 0) + 0.05 * (
        tenure - 9
    )


def _decide(rng, merit):
    """Half the tables hold pay, and half a yes or no. Gives the decision after any loss."""
    if rng.random() < 0.5:
        pay = 50_000 * np.exp(0.1 * merit + rng.normal(0, 0.1, len(merit)))
        return lambda loss: (pay - loss).round()
    luck = rng.random(len(merit))
    return lambda loss: (luck < 0.3 + 0.65 * expit(merit) - loss).astype(float)


def _clustered_error(y, members, unit):
    influence = np.zeros(len(y))
    for side, sign in ((members, 1), (~members, -1)):
        influence[side] = sign * (y[side] - y[side].mean()) / side.sum()
    totals = np.bincount(unit, influence)
    return float(np.sqrt(totals @ totals * len(totals) / (len(totals) - 1)))


def _case(columns, decide, loss=0, **choices):
    decision = decide(loss)
    if np.isin(decision, (0, 1)).all():
        decision, good = np.where(decision > 0, "yes", "no"), {"favourable": ("yes",)}
    else:
        good = {"better": "higher"}
    made = tuple(column_of(*pair) for pair in {**columns, "decision": decision}.items())
    return Case(Table("simulated", "", made), replace(_PLAN, **good, **choices))
