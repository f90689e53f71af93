"""Tests, scores and algorithms."""

import math
from random import Random
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from fairdesk.engine.plan import Plan
    from fairdesk.engine.table import Table


def _guess(table: "Table", plan: "Plan") -> "Plan":
    from fairdesk.jobs.outcomes import with_score

    return with_score(table, plan)


def _assessments() -> Rows:
    rng = Random(15)
    yield "Race", "Sex", "Years of experience", "Test score", "Result", "Did well later"
    for _ in range(3000):
        race, sex = pick(rng, {"Black": 3, "White": 7}), pick(rng, {"Female": 1, "Male": 1})
        years = rng.randint(0, 12)
        ability = rng.gauss(0.08 * (years - 6), 1)
        score = round(66 + 9 * ability + rng.gauss(0, 6) - (6 if race == "Black" else 0))
        well = "yes" if rng.random() < 1 / (1 + math.exp(-1.8 * ability)) else "no"
        yield race, sex, years, min(score, 100), "pass" if score >= 65 else "fail", well


EXAMPLE = Example(
    "aptitude-test",
    "A test that marks one group down",
    "3,000 made-up candidates. Black candidates score lower, yet do the job just as well.",
    "Look for the pass rates, and for who is failed though they later did well.",
    {
        "job": "scores",
        "decision": "Result",
        "favourable": ("pass",),
        "protected": ("Race", "Sex"),
        "justified": ("Years of experience",),
        "suspect": ("Test score",),
        "score": "Test score",
        "actual": ("Did well later", "yes"),
    },
    _assessments,
)

JOB = Job(
    "scores",
    "Tests and algorithms",
    "Does a test, a score or an algorithm treat groups alike?",
    "A row for each person, with their result, their race or sex, and any later outcome.",
    asks=(
        decision("Which column holds the result of the test or algorithm?"),
        Ask(
            "score.Score",
            "Is the score itself there, as a number?",
            "With it, you can try other cut-offs.",
        ),
        Ask("actual.Actual", "Is it known what really happened?"),
        GROUPS,
        TIMING,
        basis(
            "What is a fair reason for a different result?", "experience, but not the test itself"
        ),
        ROWS,
        WORDS,
    ),
    examples=(EXAMPLE,),
    words={"good": "rated favourably", "bad": "rated unfavourably"},
    decision_names=r"result|pass(ed)?|prediction|predicted|risk (level|band|category)",
    chosen="good",
    guess=_guess,
    page=OwnPage("cutoffs", "Cut-offs", "CutoffsPage"),
    unoffered=PAY_SECTIONS,
    outline=("cutoffs", "rates", "findings", "proxies"),
)
