"""Stops, searches and other checks."""

from random import Random
from typing import TYPE_CHECKING

from fairdesk.examples import Example, Rows, pick
from fairdesk.jobs.declaration import (
    EMPLOYMENT_SECTIONS,
    GROUPS,
    ROWS,
    TIMING,
    WORDS,
    Ask,
    Job,
    OwnPage,
    basis,
)

if TYPE_CHECKING:
    from fairdesk.engine.plan import Plan
    from fairdesk.engine.table import Table


def _guess(table: "Table", plan: "Plan") -> "Plan":
    from fairdesk.jobs.outcomes import with_found

    return with_found(table, plan)


def _stops() -> Rows:
    rng = Random(14)
    bars = {"Black": 0.33, "Hispanic": 0.38, "White": 0.45}
    yield "Race", "Sex", "Precinct", "Reason for stop", "Searched", "Contraband found"
    for _ in range(8000):
        race = pick(rng, {"Black": 3, "Hispanic": 2, "White": 5})
        sex = pick(rng, {"Female": 2, "Male": 3})
        precinct = pick(rng, dict.fromkeys(("Central", "East", "North", "South"), 1))
        reason = pick(rng, {"Equipment": 3, "Red light": 2, "Speeding": 5})
        # Every group carries contraband equally often. Only the bar for a search differs.
        suspicion = rng.betavariate(1.2, 6)
        searched = suspicion > bars[race]
        found = ("yes" if rng.random() < suspicion else "no") if searched else ""
        yield race, sex, precinct, reason, "yes" if searched else "no", found


EXAMPLE = Example(
    "traffic-stops",
    "Searches on less suspicion",
    "8,000 made-up traffic stops. Black and Hispanic drivers are searched on weaker grounds.",
    "Look for the search rates and hit rates: more searches, and less found.",
    {
        "job": "stops",
        "decision": "Searched",
        "favourable": ("no",),
        "protected": ("Race", "Sex"),
        "justified": ("Reason for stop",),
        "actual": ("Contraband found", "no"),
    },
    _stops,
)

JOB = Job(
    "stops",
    "Stops and checks",
    "Who is searched, or picked for checks, more often?",
    "A row for each stop or case, with the person's race or sex, and any search and its result.",
    asks=(
        Ask(
            "decision.Decision",
            "Which column says who was searched or checked?",
            "If there is none, because the table holds only those who were stopped or picked, "
            "leave this empty and give the population's shares below.",
        ),
        Ask("actual.Found", "Which column says whether anything was found?"),
        GROUPS,
        Ask(
            "benchmark.Population",
            "Who could have been stopped?",
            "Optional. With each group's share of the population (a benchmark), the audit also "
            "asks who is in the table more often than that share would give.",
        ),
        TIMING,
        basis("What is a fair reason for a search or a check?", "the reason for the stop"),
        ROWS,
        WORDS,
    ),
    examples=(EXAMPLE,),
    words={"good": "not checked", "bad": "checked"},
    decision_names=r"search(ed)?|frisk(ed)?|checked|flagged|investigated|audited",
    by_names=("precinct|district|division|beat", "officer$|officer id|badge|trooper|deputy"),
    staff_names="officer|badge|trooper|deputy|inspector|investigator|caseworker",
    hides_places=True,
    chosen="bad",
    guess=_guess,
    page=OwnPage("stops", "Stops", "StopsPage"),
    unoffered=EMPLOYMENT_SECTIONS,
    outline=("outcome_test", "benchmark", "rates", "findings"),
)
