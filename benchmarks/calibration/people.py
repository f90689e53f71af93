"""The parts that simulated tables are built from."""

from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from fairdesk.engine.plan import Plan
from fairdesk.engine.table.model import Column, Table

ROWS = 10_000
WOMEN = (("sex", "F"),)
BLACK = (("race", "Black"),)


@dataclass
class Case:
    """A table, the analyst's choices, and whatever its judges need to know of the truth."""

    table: Table
    plan: Plan
    truth: dict = field(default_factory=dict)


class People:
    """Sex, race, and 8 to 10 ordinary columns that are unrelated to both and bear on merit."""

    def __init__(self, rng, rows=ROWS, races=(0.55, 0.25, 0.2)):
        self.rng = rng
        self.rows = rows
        self.columns = {
            "sex": rng.choice(["F", "M"], rows),
            "race": rng.choice(["White", "Black", "Asian"], rows, p=races),
        }
        self.merit = np.zeros(rows)
        experience = rng.gamma(3, 4, rows).round()
        self.add("experience", experience, np.sqrt(experience))
        test = rng.normal(60, 12, rows).round(1)
        self.add("test", test, test)
        income = rng.lognormal(10.5, 0.6, rows).round()
        self.add("income", income, np.log(income))
        warnings = rng.poisson(0.7, rows).astype(float)
        self.add("warnings", warnings, -warnings)
        sizes = {"dept": 6, "region": 4, "degree": 3, "contract": 2, "shift": 3, "channel": 5}
        for name, size in list(sizes.items())[: rng.integers(4, 7)]:
            codes = rng.choice(size, rows, p=rng.dirichlet(np.full(size, 12)))
            self.add(name, labelled(name, codes), rng.normal(size=size)[codes])
        self.merit += 0.3 * standard(test) * (self.columns["contract"] == "contract0")

    @property
    def ordinary(self):
        return tuple(name for name in self.columns if name not in ("sex", "race"))

    def add(self, name, values, effect):
        self.columns[name] = values
        self.merit += self.rng.uniform(0.15, 0.45) * standard(effect)

    def members(self, group):
        return np.all([self.columns[name] == label for name, label in group], axis=0)

    def chance(self, rate=0.5):
        """Each person's chance on merit, averaging `rate`."""
        return expit(self.merit + brentq(lambda a: expit(self.merit + a).mean() - rate, -20, 20))

    def decided(self, chance, justified=(), **truth):
        decision = np.where(self.rng.random(self.rows) < chance, "yes", "no")
        return self._case(decision, justified, truth, favourable=("yes",))

    def paid(self, pay, justified=(), **truth):
        return self._case(pay.round(), justified, truth, better="higher")

    def _case(self, decision, justified, truth, **good):
        columns = {**self.columns, "decision": decision}
        table = Table("simulated", "", tuple(column_of(*pair) for pair in columns.items()))
        plan = Plan(decision="decision", protected=("sex", "race"), justified=justified, **good)
        return Case(table, plan, truth)


def standard(values):
    return (values - values.mean()) / values.std()


def labelled(name, codes):
    return np.array([f"{name}{code}" for code in range(codes.max() + 1)])[codes]


def column_of(name, values):
    if values.dtype.kind == "f":
        return Column.of_numbers(name, values)
    labels, codes = np.unique(values, return_inverse=True)
    return Column.of_labels(name, codes, [str(label) or None for label in labels])
