"""What rules, contexts and proxies must show."""

from dataclasses import replace

import numpy as np

from benchmarks.calibration.people import Case, column_of
from benchmarks.calibration.scenario import Check, row
from fairdesk.engine.methods.expansion import EXPANSION
from fairdesk.engine.methods.proxies import INFLUENCE, PROXIES
from fairdesk.engine.methods.rule_measures import RULE_MEASURES
from fairdesk.engine.plan import Plan
from fairdesk.engine.table.model import Table

_PLAN = Plan(decision="hired", favourable=("yes",), protected=("race", "sex"))


def _unless_raw(happens):
    """Where a justified column differs by group, it is rightly a context and a stand-in."""
    return lambda result, truth: None if truth and truth.get("raw") else happens(result)


def _confirmed(result):
    return any(context.confirmed for context in result[EXPANSION].contexts)


def _influential(result):
    return result[INFLUENCE].entry(*result.study.protected).loss.established


def _influence_covers(result):
    return not result[INFLUENCE].entry(*result.study.protected).loss.accuracy.excludes_zero


def _stand_in(result):
    return any(each.established for each in result[PROXIES].stand_ins)


def _auc_covers(result):
    ends = (each.auc.interval for each in result[PROXIES].stand_ins if each.auc.interval)
    return [low <= 0.5 <= high for low, high in ends]


def _leaks(result):
    return [each.shows(each.before) for each in result[PROXIES].leakages if each.before.interval]


def _marked(result):
    found = result[RULE_MEASURES]
    return any(rule.marked for rule in (*found.direct, *found.indirect))


def _elift_covers(result):
    rules = (rule for rule in result[RULE_MEASURES].direct if not rule.context)
    return [low <= 1 <= high for low, high in filter(None, (r.elift.interval for r in rules))]


_NO_CONTEXT = Check("a confirmed context", _unless_raw(_confirmed), 0.05, "expansion")
WITHOUT_A_GAP = (
    _NO_CONTEXT,
    Check("the group has influence", _unless_raw(_influential), 0.05, "influence"),
    Check("influence interval covers", _unless_raw(_influence_covers), 0.93, "influence"),
    Check("a stand-in", _unless_raw(_stand_in), 0.05, "proxies"),
    Check("AUC interval covers", _unless_raw(_auc_covers), 0.93, "proxies"),
    Check("the columns give the group away", _unless_raw(_leaks), 0.05, "proxies"),
    Check("a marked rule", _unless_raw(_marked), 0.05, "rule_measures"),
    Check("elift interval covers", _unless_raw(_elift_covers), 0.93, "rule_measures"),
)


def _hiring(rng, linked, shuffled=False, loose=False):
    """200 to 800 people, and two or three outcomes. `linked` ties two columns to race."""
    rows = int(rng.integers(200, 800))
    race = rng.choice(["A", "B", "C", "D"], rows, p=[0.55, 0.3, 0.12, 0.03])
    lean = (race == "B") * float(linked)
    columns = {
        "race": race,
        "sex": rng.choice(["female", "male"], rows),
        "district": np.where(rng.random(rows) < 0.3 + 0.5 * lean, "north", "south"),
        "test": np.round(rng.normal(60 - 8 * lean, 10)),
        "years": rng.poisson(4, rows).astype(float),
        "office": rng.choice(list("pqrstuvw"), rows),
    }
    merit = (columns["test"] - 60) / 6 + (columns["years"] - 4) / 3 + rng.logistic(size=rows)
    merit += columns["district"] == "south"
    hired = np.where(merit > np.quantile(merit, rng.uniform(0.3, 0.9)), "yes", "no")
    if rng.random() < 0.3:
        hired = np.where(merit < np.quantile(merit, 0.2), "barred", hired)
    columns["hired"] = rng.permutation(hired) if shuffled else hired
    table = Table("simulated", "", tuple(column_of(*pair) for pair in columns.items()))
    plan = replace(_PLAN, reference=(("race", "A"),))
    if loose:
        plan = plan.with_setting("rules.min_covered", 5).with_setting("rules.significance", 1)
    return Case(table, plan, {})


_FOUND = (Check("a confirmed context", _unless_raw(_confirmed), 0.9, "expansion"),)
SCENARIOS = (
    row(
        "rules-noise",
        "Rules: decision shuffled, loose search",
        _hiring,
        (_NO_CONTEXT,),
        linked=True,
        shuffled=True,
        loose=True,
    ),
    row(
        "rules-fair",
        "Rules: columns unrelated to the groups",
        _hiring,
        (_NO_CONTEXT,),
        linked=False,
    ),
    row("rules-proxy", "Rules: decided by stand-ins for race", _hiring, _FOUND, linked=True),
)
