"""Equal pay."""

from random import Random
from typing import TYPE_CHECKING

from fairdesk.examples import Example, Rows, pick
from fairdesk.jobs.declaration import (
    GROUPS,
    ROWS,
    TIMING,
    WORDS,
    Ask,
    Job,
    OwnPage,
    basis,
    decision,
)

if TYPE_CHECKING:
    from fairdesk.engine.plan import Plan
    from fairdesk.engine.table import Table


def _recognise(table: "Table", plan: "Plan") -> "Plan":
    from fairdesk.jobs.logib import with_logib

    return with_logib(table, plan)


def _payroll() -> Rows:
    rng = Random(11)
    levels = {"Assistant": 42_000, "Specialist": 54_000, "Senior": 68_000, "Manager": 86_000}
    shares = {"Female": (32, 36, 21, 11), "Male": (22, 33, 27, 18)}
    yield "Employee ID", "Sex", "Level", "Department", "Years of service", "Salary"
    for number in range(600):
        sex = pick(rng, {"Female": 1, "Male": 1})
        level = rng.choices(list(levels), shares[sex])[0]
        department = pick(rng, {"Finance": 2, "Operations": 4, "Sales": 3, "Technology": 3})
        years = min(round(rng.expovariate(1 / 7)), 35)
        salary = levels[level] * (1 + 0.008 * years) * rng.lognormvariate(0, 0.06)
        salary *= 0.94 if sex == "Female" else 1
        yield f"E{1001 + number}", sex, level, department, years, int(round(salary, -1))


EXAMPLE = Example(
    "payroll",
    "A payroll with two gaps",
    "600 made-up employees. Women hold fewer senior posts, and are paid 6% less in the same post.",
    "Look for the part of the gap that level accounts for, and the part that nothing does.",
    {
        "job": "pay",
        "decision": "Salary",
        "better": "higher",
        "protected": ("Sex",),
        "justified": ("Level", "Years of service"),
    },
    _payroll,
)

JOB = Job(
    "pay",
    "Pay",
    "Are women, or any other group, paid less for like work?",
    "A row for each employee, with their pay, their sex or race, and what sets pay, such as grade.",
    asks=(
        decision("Which column holds the pay?"),
        Ask(
            "pay.PayParts",
            "What counts as pay, and for how much work?",
            "Every part is scaled to full time alike, so that part-time and hourly staff can be "
            "compared with the rest.",
        ),
        GROUPS,
        TIMING,
        basis("What is a fair reason to pay one person more?", "grade or experience"),
        ROWS,
        WORDS,
    ),
    examples=(EXAMPLE,),
    words={"person": "employee", "people": "employees", "amount": "pay"},
    decides_pay=True,
    stages=("expected_pay", "pay_plans", "uk_pay_gap"),
    recognise=_recognise,
    page=OwnPage("pay", "Pay review", "PayPage"),
    withholds=("repair",),
    outline=("pay_plans", "rates", "findings"),
)
