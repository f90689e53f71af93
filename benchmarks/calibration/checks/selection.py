"""What steps, pools, age cuts and breakdowns must show."""

import numpy as np

from benchmarks.calibration.people import Case
from benchmarks.calibration.scenario import Check, row
from fairdesk.engine.methods.breakdown import BREAKDOWN
from fairdesk.engine.methods.pools import AGE_CUTS, POOLS
from fairdesk.engine.methods.steps import STEPS
from fairdesk.engine.plan import Plan
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.table.model import Column, Table

_LADDER = ("applied", "screened", "interviewed", "hired")
_BRANCHES = 60
_PER_BRANCH = 200


def _case(columns, truth=None, **choices):
    plan = Plan(**{"protected": ("sex",), "reference": (("sex", "man"),)} | choices)
    made = [
        Column.of_labels(name, np.asarray(c, int), labels) for name, (c, labels) in columns.items()
    ]
    return made, plan, truth or {}


def _numbered(prefix, codes):
    return codes, [f"{prefix}{each}" for each in range(codes.max() + 1)]


def _people(rng, rows, repeats):
    """With repeats, a person's merit is shared by all their applications."""
    person = rng.integers(0, rows // 4, rows) if repeats else np.arange(rows)
    woman, merit = (rng.random(rows) < 0.45)[person], rng.normal(0, 1, rows)[person]
    columns = {"sex": (woman, ["man", "woman"])}
    if repeats:
        columns["person"] = _numbered("P", np.unique(person, return_inverse=True)[1])
    return woman, merit, columns, {"cluster": "person" if repeats else ""}


def _finished(columns, plan, truth):
    return Case(Table("simulated", "", tuple(columns)), plan, truth)


def funnel(rng, bad_step=False, repeats=False, rows=2000):
    woman, merit, columns, design = _people(rng, rows, repeats)
    chances = np.tile([[0.6], [0.5], [0.4]], rows) + 0.3 * np.tanh(merit) * repeats
    if bad_step:
        # The last step makes up for the first, so both sexes are hired as often.
        chances[0, woman], chances[2, woman] = 0.48, 0.5
    reached = np.cumprod(rng.random((3, rows)) < chances, axis=0).sum(axis=0)
    columns |= {"stage": (reached, _LADDER), "pool": _numbered("R", rng.integers(0, 40, rows))}
    choices = {"decision": "stage", "favourable": _LADDER[-1:], "steps": _LADDER}
    return _finished(*_case(columns, pools=("pool",), **choices, **design))


def branches(rng, gap=0.0, errors=0.0, repeats=False, rare=False):
    rows = _BRANCHES * _PER_BRANCH
    woman, merit, columns, design = _people(rng, rows, repeats)
    shares = rng.lognormal(0, 1 if rare else 0.01, _BRANCHES)
    branch = rng.choice(_BRANCHES, rows, p=shares / shares.sum())
    senior = rng.random(rows) < np.where(woman, 0.3, 0.6)
    chance = 0.6 + rng.uniform(-0.08, 0.08, _BRANCHES)[branch] + 0.1 * senior
    chance = 0.92 + 0.05 * senior if rare else chance + 0.2 * np.tanh(merit) * repeats
    standard_error = np.sqrt(0.65 * 0.35 / (_PER_BRANCH * 0.45 * 0.55))
    chance = chance - woman * (gap + errors * standard_error * (branch == 0))
    columns |= {
        "branch": _numbered("B", branch),
        "year": (rng.integers(0, 4, rows), ["2021", "2022", "2023", "2024"]),
        "senior": (senior, ["no", "yes"]),
        "hired": (rng.random(rows) < chance, ["no", "yes"]),
    }
    choices = {"decision": "hired", "favourable": ("yes",), "justified": ("senior",)}
    return _finished(*_case(columns, {"gap": gap}, by=("branch", "year"), **choices, **design))


def layoff(rng, rows=300):
    unit = rng.integers(0, 5, rows)
    listed = rng.random(rows) < 0.05 + 0.06 * unit
    columns = {"unit": _numbered("U", unit), "listed": (listed, ["no", "yes"])}
    choices = {"decision": "listed", "favourable": ("no",), "protected": ("age",), "reference": ()}
    made, plan, truth = _case(columns, pools=("unit",), **choices)
    # The units that lose most are the oldest, which only pooling allows for.
    age = Column.of_numbers("age", rng.integers(22, 52, rows) + 4.0 * unit)
    return _finished([*made, age], plan, truth)


def _strong_step(result, truth):
    return any(each.evidence == "strong" for each in result[STEPS].entries)


def _names_the_step(result, truth):
    return [each.step for each in result[STEPS].entries if each.loses][:1] == ["screened"]


def _strong_in_pools(result, truth):
    return any(each.test.evidence == "strong" for each in result[POOLS].groups)


def _outliers(result):
    return [each.value for each in result[BREAKDOWN].entries[0].outliers]


def _covers(result, truth):
    ends = (each.gap.interval for each in result[BREAKDOWN].entries[0].tested)
    return [low <= truth["gap"] <= high for low, high in ends]


def _changes(result, truth):
    return is_shown(result[BREAKDOWN].entries[1].change_evidence)


def _age_shown(result, truth):
    return any(is_shown(each.evidence) for each in result[AGE_CUTS].cuts)


_FAIR_STEPS = (
    Check("a strong step", _strong_step, 0.05, "steps"),
    Check("strong within pools", _strong_in_pools, 0.05, "pools"),
)
_EVEN = (
    Check("a value stands out", lambda result, _: bool(_outliers(result)), 0.05, "breakdown"),
    Check("a value's interval covers", _covers, 0.93, "breakdown"),
    Check("some evidence of a trend", _changes, 0.07, "breakdown"),
)
_NAMED = Check("the step is named", _names_the_step, 0.95, "steps")
_FOUND = Check("the branch stands out", lambda r, _: "B0" in _outliers(r), 0.9, "breakdown")
_AGE = Check("some evidence at any age cut", _age_shown, 0.07, "age_cuts")

WITHOUT_A_GAP = ()
SCENARIOS = (
    row("steps", "A fair selection in three steps", funnel, _FAIR_STEPS),
    row("steps-repeats", "The same, with repeat applicants", funnel, _FAIR_STEPS, repeats=True),
    row("steps-bad", "One bad step behind a level bottom line", funnel, (_NAMED,), bad_step=True),
    row("branches", "60 fair branches", branches, _EVEN),
    row("branches-repeats", "The same, with repeat applicants", branches, _EVEN, repeats=True),
    row(
        "branches-rare",
        "The same, of uneven size and with few refusals",
        branches,
        _EVEN,
        rare=True,
    ),
    row("branches-even", "60 branches with one gap everywhere", branches, _EVEN, gap=0.15),
    row(
        "branches-bad",
        "One bad branch of 60, at six standard errors",
        branches,
        (_FOUND,),
        errors=6,
    ),
    row("layoff", "A fair layoff that falls on older units", layoff, (_AGE,)),
)
