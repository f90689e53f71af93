"""Hiring and promotion."""

from random import Random

from fairdesk.examples import Example, Rows, pick
from fairdesk.jobs.declaration import GROUPS, ROWS, TIMING, WORDS, Job, basis, decision


def _applications() -> Rows:
    rng = Random(12)
    yield "Application ID", "Sex", "Race", "Job", "Years of experience", "Outcome", "Start pay"
    for number in range(3000):
        sex = pick(rng, {"Female": 1, "Male": 1})
        race = pick(rng, {"Asian": 1, "Black": 2, "White": 5})
        job = pick(rng, {"Accountant": 1, "Customer service": 1, "Warehouse": 1})
        years = min(round(rng.expovariate(1 / 5)), 20)
        chance = (0.2 + 0.02 * years) * (0.35 if (sex, job) == ("Female", "Warehouse") else 1)
        outcome = pick(rng, {"Hired": chance, "Rejected": 1 - chance, "Withdrew": 0.1})
        pay = 36_000 + 900 * years + 500 * rng.randrange(8) if outcome == "Hired" else ""
        yield f"A{10_001 + number}", sex, race, job, years, outcome, pay


EXAMPLE = Example(
    "applications",
    "One job that turns women away",
    "3,000 made-up applications for three jobs. The warehouse hires women a third as often as men.",
    "Look for the warehouse, and for how Set-up treats withdrawals and starting pay.",
    {
        "job": "hiring",
        "decision": "Outcome",
        "favourable": ("Hired",),
        "protected": ("Sex", "Race"),
        "justified": ("Job", "Years of experience"),
    },
    _applications,
)

JOB = Job(
    "hiring",
    "Hiring and promotion",
    "Do we lose a group on the way, and in which jobs?",
    "A row for each application, with how it ended and the applicant's sex or race.",
    asks=(
        decision("Which column says who was hired or promoted?"),
        GROUPS,
        TIMING,
        basis("What is a fair reason to choose one applicant?", "the job or experience"),
        ROWS,
        WORDS,
    ),
    examples=(EXAMPLE,),
    words={
        "person": "applicant",
        "people": "applicants",
        "good": "selected",
        "bad": "not selected",
    },
    decision_names=r"hired?|promot\w+|stage|step|disposition|selected|offer(ed)?",
    chosen="good",
    outline=("rates", "findings"),
)
