"""What the outcome test and the search for alternatives must show."""

import numpy as np
from scipy.special import expit

from benchmarks.calibration.people import BLACK, Case, column_of
from benchmarks.calibration.scenario import Check, row
from fairdesk.engine.methods.benchmark import BENCHMARK
from fairdesk.engine.methods.cutoffs import CUTOFFS
from fairdesk.engine.methods.outcome_test import OUTCOME_TEST
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.benchmark import Benchmark
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.engine.table.model import Table

_GROUPS = {"protected": ("race",), "reference": (("race", "White"),)}


def _case(black, columns, plan):
    columns = {"race": np.where(black, "Black", "White"), **columns}
    table = Table("simulated", "", tuple(column_of(*pair) for pair in columns.items()))
    return Case(table, plan)


def _stops(rng, riskier=0.0, bar=0.3, rows=10_000):
    """Officers see each driver's true risk, and search from a bar of 0.3 for White drivers."""
    black = rng.random(rows) < 0.4
    risk = expit(rng.normal(-1.8 + riskier * black, 1))
    searched = risk > np.where(black, bar, 0.3)
    found = searched & (rng.random(rows) < risk)
    columns = {"searched": np.where(searched, "yes", "no"), "found": np.where(found, "yes", "no")}
    plan = Plan(decision="searched", favourable=("no",), actual=("found", "no"), **_GROUPS)
    return _case(black, columns, plan)


def _drawn(rng, people=400, repeats=1):
    """Everyone is drawn fairly from a population of whom a fifth are Black."""
    who = np.repeat(np.arange(people), rng.integers(1, repeats + 1, people))
    shares = (Benchmark("race", (("Black", 0.2),)),)
    plan = Plan(benchmark=shares, cluster="who" if repeats > 1 else "", **_GROUPS)
    return _case((rng.random(people) < 0.2)[who], {"who": who.astype(float)}, plan)


def _tests(rng, biased, rows=3000):
    """Unless a part is biased, the weights and the cut-off are the best that there are.

    The groups then differ in ability itself, so any narrower gap costs validity.
    """
    black = rng.random(rows) < 0.35
    first, second = (rng.normal(size=rows) - gap * black for gap in (0.9, 0 if biased else 0.2))
    ability = 2 * second if biased else 1.2 * (first + second) + 0.46
    well = rng.random(rows) < expit(ability)
    total = np.round(first + second, 3)
    columns = {"first": first.round(3), "second": second.round(3), "total": total}
    columns["result"] = np.where(total > -0.385, "pass", "fail")
    columns["later"] = np.where(well, "well", "badly")
    choices = {"actual": ("later", "well"), "score": "total", **_GROUPS}
    plan = Plan(decision="result", favourable=("pass",), **choices)
    return _case(black, columns, plan.with_setting("cutoffs.parts", ("first", "second")))


def _verdict(result):
    return next(each.verdict for each in result[OUTCOME_TEST].groups if each.own.group == BLACK)


def _claimed(result, truth):
    return any(each.verdict == "better" for each in result[CUTOFFS].alternatives)


def _differs(result, truth):
    return is_shown(result[BENCHMARK].comparisons[0].groups[0].evidence)


_BLAMES = Check(
    "either side blamed", lambda r, _: _verdict(r) != "inconclusive", 0.05, "outcome_test"
)
_CAUGHT = Check(
    "a lower bar found", lambda r, _: _verdict(r) == "against group", 0.9, "outcome_test"
)
_DIFFERS = (Check("a difference shown", _differs, 0.05, "benchmark"),)
WITHOUT_A_GAP = ()
SCENARIOS = (
    row("stops-riskier", "Stops: one group riskier, the same bar", _stops, (_BLAMES,), riskier=0.5),
    row("stops-lower-bar", "Stops: a bar of 0.2 against 0.3", _stops, (_CAUGHT,), bar=0.2),
    row("benchmark-fair", "Benchmark: 400 drawn fairly", _drawn, _DIFFERS),
    row("benchmark-repeats", "Benchmark: people stopped repeatedly", _drawn, _DIFFERS, repeats=6),
    row(
        "scores-best",
        "Scores: no better weights or cut-off exist",
        _tests,
        (Check("an alternative claimed", _claimed, 0.05, "cutoffs"),),
        biased=False,
    ),
    row(
        "scores-biased",
        "Scores: one part is biased and predicts nothing",
        _tests,
        (Check("an alternative claimed", _claimed, 0.9, "cutoffs"),),
        biased=True,
    ),
)
