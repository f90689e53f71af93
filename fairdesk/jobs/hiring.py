"""Hiring and promotion."""

from datetime import date, timedelta
from random import Random

from fairdesk.examples import Example, Rows, pick
from fairdesk.jobs.declaration import (
    GROUPS,
    PAY_SECTIONS,
    ROWS,
    TIMING,
    WORDS,
    Ask,
    Job,
    OwnPage,
    basis,
    decision,
)

_STEPS = ("Applied", "Screened", "Interviewed", "Hired")
_JOBS = ("Accountant", "Customer service", "Sales", "Warehouse")


def _applications() -> Rows:
    rng = Random(12)
    yield (
        *("Application ID", "Sex", "Race", "Job", "Requisition", "Applied on"),
        *("Years of experience", "Stage reached", "Start pay"),
    )
    for number in range(4000):
        sex = pick(rng, {"Female": 1, "Male": 1})
        race = pick(rng, {"Asian": 1, "Black": 2, "White": 5})
        job, years = rng.choice(_JOBS), min(round(rng.expovariate(1 / 5)), 20)
        day = date(2023, 1, 1) + timedelta(rng.randrange(730))
        shunned = (sex, job) == ("Female", "Warehouse")
        interview = 0.6 * ((0.6 if day.year == 2023 else 0.15) if shunned else 1)
        reached = 0
        for chance in (0.6 + 0.015 * years, interview, 0.5):
            if rng.random() > chance:
                break
            reached += 1
        stage = "Withdrew" if rng.random() < 0.05 else _STEPS[reached]
        pay = 36_000 + 900 * years + 500 * rng.randrange(8) if stage == "Hired" else ""
        requisition = f"REQ-{day.year}-{_JOBS.index(job) + 1}{(day.month + 2) // 3}"
        yield f"A{10_001 + number}", sex, race, job, requisition, str(day), years, stage, pay


EXAMPLE = Example(
    "applications",
    "One step that loses women",
    "4,000 made-up applications for four jobs. The warehouse seldom invites women to interview.",
    "Look for the step, the job, and how the second year compares with the first.",
    {
        "job": "hiring",
        "decision": "Stage reached",
        "favourable": ("Hired",),
        "protected": ("Sex", "Race"),
        "justified": ("Job", "Years of experience"),
        "steps": _STEPS,
        "pools": ("Requisition",),
        "by": ("Job", "Applied on"),
    },
    _applications,
)

JOB = Job(
    "hiring",
    "Hiring and promotion",
    "Do we lose a group on the way, and in which jobs?",
    "A row for each application, with how far it got and the applicant's sex or race.",
    asks=(
        decision("Which column says how far each applicant got, or who was chosen?"),
        Ask(
            "steps.StepOrder",
            "In what order do the steps come?",
            "One step can lose a group even where the end result looks level.",
        ),
        GROUPS,
        Ask("slices.Slices", "Who competes with whom, and where shall we look closer?"),
        TIMING,
        basis("What is a fair reason to choose one applicant?", "the job or experience"),
        ROWS,
        Ask(
            "benchmark.Population",
            "Does the table hold only those who were hired?",
            "Then leave the decision empty, and give each group's share of those qualified.",
        ),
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
    has_steps=True,
    pool_names=r"requisition|req|vacancy|posting|opening|pool|competition",
    by_names=(
        r"job title|job$|position|role|occupation|profession|job family|job group|department|dept",
        r"application date|date applied|date of application|applied on|applied date|^date$|^year$",
    ),
    page=OwnPage("steps", "Steps", "StepsPage"),
    outline=("steps", "pools", "breakdown", "rates", "findings"),
    advice="Where a test or a fixed rule decides, ask whether the job truly needs it, and whether "
    "another would serve as well with a smaller gap.",
    unoffered=PAY_SECTIONS,
)
