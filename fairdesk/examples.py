"""Built-in tables whose truth is known, so that a first result needs no file.

A job's own example is in its module of `fairdesk.jobs`.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fairdesk.engine.plan import Plan

Rows = Iterator[tuple[object, ...]]


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    about: str
    look_for: str
    # The fields of its plan.
    choices: Mapping[str, Any] = field(hash=False)
    # The header, then the data.
    rows: Callable[[], Rows]

    @property
    def plan(self) -> "Plan":
        from fairdesk.engine.plan import Plan

        return Plan(**self.choices)

    def csv(self) -> str:
        return "".join(",".join(map(str, row)) + "\n" for row in self.rows())


_EDUCATION = {"High school": 0.2, "Bachelor's": 0.5, "Master's": 0.3}
_YEARS = {"under 3": 0.2, "3 to 6": 0.3, "over 6": 0.5}
_WARNINGS = {"few": 0.6, "some": 0.3, "many": 0.1}


def pick(rng: Random, chances: Mapping[str, float]) -> str:
    return rng.choices(list(chances), list(chances.values()))[0]


def _bonuses(
    seed: int,
    education_of: Callable[[str, str], Mapping[str, float]],
    chance_of: Callable[[str, str, str], float],
) -> Rows:
    rng = Random(seed)
    yield "Race", "Gender", "Education", "Years", "Warnings", "Bonus"
    for _ in range(5000):
        race = pick(rng, {"Black": 1, "White": 1})
        gender = pick(rng, {"Female": 1, "Male": 1})
        education = pick(rng, education_of(race, gender))
        bonus = "yes" if rng.random() < chance_of(race, gender, education) else "no"
        yield race, gender, education, pick(rng, _YEARS), pick(rng, _WARNINGS), bonus


def _direct_bonuses() -> Rows:
    def chance(race: str, gender: str, education: str) -> float:
        return 0.19 if (race, gender) == ("Black", "Female") else 0.27

    return _bonuses(1, lambda race, gender: _EDUCATION, chance)


def _indirect_bonuses() -> Rows:
    def education(race: str, gender: str) -> Mapping[str, float]:
        shares = (0.8, 0.15, 0.05) if (race, gender) == ("Black", "Male") else (0.15, 0.5, 0.35)
        return dict(zip(_EDUCATION, shares, strict=True))

    chances = dict(zip(_EDUCATION, (0.3, 0.55, 0.8), strict=True))
    return _bonuses(2, education, lambda race, gender, education: chances[education])


def _redlined_loans() -> Rows:
    rng = Random(3)
    districts = ("Eastside", "Harbour", "Hillcrest", "Old Town", "Parkview")
    homes = {"Black": (55, 15, 8, 14, 8), "White": (8, 20, 26, 22, 24)}
    yield "Race", "Sex", "District", "Income", "Credit score", "Debt ratio", "Loan"
    for _ in range(6000):
        race = pick(rng, {"Black": 0.3, "White": 0.7})
        sex = pick(rng, {"Female": 1, "Male": 1})
        district = rng.choices(districts, homes[race])[0]
        income = 1000 * round(rng.lognormvariate(4.0, 0.4))
        score = min(max(round(rng.gauss(690, 55)), 300), 850)
        debt = round(min(max(rng.gauss(0.33, 0.1), 0.02), 0.8), 2)
        merit = 1.2 + math.log(income / 55_000) + (score - 690) / 60 - 6 * (debt - 0.33)
        odds = math.exp(merit - (1.7 if district == "Eastside" else 0))
        loan = "approved" if rng.random() < odds / (1 + odds) else "refused"
        yield race, sex, district, income, score, debt, loan


def _berkeley() -> Rows:
    """The six largest departments in 1973 (Bickel, Hammel and O'Connell, Science, 1975)."""
    applied = {"Men": (825, 560, 325, 417, 191, 373), "Women": (108, 25, 593, 375, 393, 341)}
    admitted = {"Men": (512, 353, 120, 138, 53, 22), "Women": (89, 17, 202, 131, 94, 24)}
    yield "Sex", "Department", "Outcome", "Applicants"
    for sex in applied:
        for department, everyone, taken in zip("ABCDEF", applied[sex], admitted[sex], strict=True):
            yield sex, department, "admitted", taken
            yield sex, department, "rejected", everyone - taken


_BONUS_CHOICES = {
    "job": "other",
    "decision": "Bonus",
    "favourable": ("yes",),
    "protected": ("Race", "Gender"),
}


def example_named(key: str) -> Example:
    return next(example for example in EXAMPLES if example.key == key)


EXAMPLES = (
    Example(
        "bonus-direct",
        "Bonuses: a gap that totals hide",
        "5,000 made-up employees. Black women get a bonus less often than everyone else.",
        "Look for the finding on race and gender together: either alone shows half the gap.",
        _BONUS_CHOICES,
        _direct_bonuses,
    ),
    Example(
        "bonus-indirect",
        "Bonuses: education as a stand-in",
        "5,000 made-up employees. Bonuses follow education, and Black men have had less of it.",
        "Look for Education named as the proxy, then decide whether it is a fair basis.",
        _BONUS_CHOICES,
        _indirect_bonuses,
    ),
    Example(
        "redlining",
        "A redlined loan book",
        "6,000 made-up applications. The lender ignores race but marks one district down.",
        "Look for the path from Race through District to Loan in the causal graph.",
        {
            "job": "lending",
            "decision": "Loan",
            "favourable": ("approved",),
            "protected": ("Race", "Sex"),
            "justified": ("Income", "Credit score", "Debt ratio"),
            "suspect": ("District",),
        },
        _redlined_loans,
    ),
    Example(
        "berkeley",
        "Berkeley admissions, 1973",
        "Real counts of 4,526 applicants. Overall, women were admitted less often than men.",
        "Look for the gap vanishing within departments: Simpson's paradox.",
        {
            "job": "other",
            "decision": "Outcome",
            "favourable": ("admitted",),
            "protected": ("Sex",),
            "count": "Applicants",
            "justified": ("Department",),
        },
        _berkeley,
    ),
)
