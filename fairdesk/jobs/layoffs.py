"""A list of people to be let go."""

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


def _staff() -> Rows:
    rng = Random(13)
    yield "Employee ID", "Age", "Sex", "Unit", "Rating", "On the list", "Severance"
    for number in range(500):
        age, sex = rng.randint(22, 62), pick(rng, {"Female": 1, "Male": 1})
        unit = pick(rng, {"Head office": 2, "Plant": 5, "Sales": 3})
        rating = rng.choices(range(1, 6), (1, 3, 8, 5, 2))[0]
        listed = rng.random() < (0.2 - 0.035 * rating) * (3 if age >= 40 else 1)
        severance = 1000 * rng.randint(8, 30) if listed else ""
        yield f"E{2001 + number}", age, sex, unit, rating, "Yes" if listed else "No", severance


EXAMPLE = Example(
    "layoff-list",
    "A list that falls on older staff",
    "500 made-up employees. At any rating, those aged 40 and over are likelier to be on the list.",
    "Look for the gap by age, and on The list, for what taking people off it would change.",
    {
        "job": "layoffs",
        "decision": "On the list",
        "favourable": ("No",),
        "protected": ("Age", "Sex"),
        "justified": ("Rating", "Unit"),
        "pools": ("Unit",),
    },
    _staff,
)

JOB = Job(
    "layoffs",
    "Layoffs",
    "Does this list fall harder on older staff, or on any other group?",
    "A row for everyone who was considered, with their age and whether they are on the list.",
    asks=(
        decision("Which column says who is on the list?"),
        GROUPS,
        Ask("slices.Slices", "Among whom was the choice made, and where shall we look closer?"),
        TIMING,
        basis("What is a fair reason to let one person go?", "their unit or their rating"),
        ROWS,
        WORDS,
    ),
    examples=(EXAMPLE,),
    words={"person": "employee", "people": "employees", "good": "kept", "bad": "laid off"},
    # "Selected" sounds like good news.
    insists_on_words=True,
    decision_names=r"rif|lay ?offs?|laid off|redundan\w+|terminated|selected|list|let go",
    chosen="bad",
    protects=("age", "sex", "race", "ethnicity"),
    has_everyone=True,
    pool_names=r"decisional unit|unit|pool|department|dept|division|team|site|location",
    stages=("pools", "age_cuts"),
    page=OwnPage("layoffs", "The list", "LayoffsPage"),
    outline=("pools", "breakdown", "rates", "findings"),
    advice="If the list is not final, hold it, and check it again after any change. Change it only "
    "for reasons to do with the job: choosing by age, sex or race is itself unlawful in most "
    "places, even to even out the figures.",
    unoffered=PAY_SECTIONS,
)
