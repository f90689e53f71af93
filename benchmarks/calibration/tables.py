"""Simulated tables. Each function takes a random generator and returns a case."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from benchmarks.calibration.people import BLACK, ROWS, WOMEN, Case, People, labelled, standard
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import make_table, open_source

ASIAN = (("race", "Asian"),)
REAL = {
    "compas.csv": Plan(decision="score_text", favourable=("Low",), protected=("race", "sex")),
    "german_credit.csv": Plan(
        decision="class", favourable=("good",), protected=("personal_status", "age")
    ),
    "boston_mortgages.csv": Plan(decision="deny", favourable=("no",), protected=("afam", "single")),
    "salaries.csv": Plan(decision="salary", better="higher", protected=("sex",)),
    "ricci.csv": Plan(decision="Class", favourable=("1",), protected=("Race",)),
    "adult_binary.csv": Plan(decision="income", favourable=(">50K",), protected=("sex", "race")),
}


def fair(rng, rate=0.5, **shape):
    people = People(rng, **shape)
    return people.decided(people.chance(rate))


def fair_pay(rng):
    people = People(rng)
    noise = rng.standard_t(5, people.rows) * 0.3 * np.exp(0.2 * people.merit)
    return people.paid(np.exp(10.5 + 0.5 * people.merit + noise))


def fair_with_blanks(rng):
    """Ordinary cells go missing more often for people of low merit, and race at random."""
    people = People(rng)
    people.columns["race"][rng.random(people.rows) < 0.1] = ""
    for name in ("test", "income", "dept", "degree"):
        values = people.columns[name]
        blank = rng.random(people.rows) < rng.uniform(0.05, 0.5) * expit(-people.merit)
        people.columns[name] = np.where(blank, np.nan if values.dtype.kind == "f" else "", values)
    return people.decided(people.chance())


def fair_with_many_values(rng):
    people = People(rng)
    codes = rng.choice(200, people.rows, p=rng.dirichlet(np.ones(200)))
    people.add("branch", labelled("branch", codes), rng.normal(size=200)[codes])
    return people.decided(people.chance())


def shuffled(rng):
    name = rng.choice(list(REAL))
    table, plan = real(str(name)), REAL[name]
    columns = tuple(
        replace(each, codes=rng.permutation(each.codes)) if each.name == plan.decision else each
        for each in table.columns
    )
    return Case(replace(table, columns=columns), plan)


@cache
def real(name):
    source = open_source(Path(os.environ["FAIRDESK_DATA"], name), Plan().reading, Progress())
    return make_table(source, (), Progress())


def merit_accounts(rng, rule=None, rows=ROWS):
    """Women score lower, and the decision follows the score by some rule."""
    people = People(rng, rows)
    score = rng.normal(size=rows) - rng.uniform(0.4, 0.9) * people.members(WOMEN)
    product = rng.integers(3, size=rows)
    people.columns |= {"score": (650 + 60 * score).round(), "product": labelled("product", product)}
    score = (people.columns["score"] - 650) / 60
    test, warnings = people.columns["test"], people.columns["warnings"]
    slips = rng.choice([0, 0.02, 0.1])
    passes = {
        "smooth": expit(1.2 * score + people.merit),
        "threshold": score > rng.uniform(-1, 0.5),
        "by product": score > np.array([-1.2, -0.2, 0.7])[product],
        "and/or": ((score > 0) & (test > 55)) | ((score > -1) & (warnings == 0) & (product == 0)),
    }
    chance = slips + (1 - 2 * slips) * passes[rule or rng.choice(list(passes))]
    justified = people.ordinary if rng.random() < 0.5 else ("score", "product", "test", "warnings")
    return people.decided(chance, justified)


def correlated_protected(rng):
    """Most Black applicants are women, and only race matters: everywhere, or in one region."""
    people = People(rng)
    black = people.members(BLACK)
    people.columns["sex"] = np.where(rng.random(people.rows) < 0.35 + 0.45 * black, "F", "M")
    where = rng.random() < 0.5 or people.columns["region"] == "region0"
    return people.decided(0.25 + 0.7 * people.chance() - 0.2 * (black & where))


def two_minorities(rng):
    people = People(rng)
    loss = 0.18 * people.members(BLACK) + 0.07 * people.members(ASIAN)
    return people.decided(0.25 + 0.7 * people.chance() - loss)


def one_link(rng, tied_to):
    """Black applicants lose directly, and a further column has one of a proxy's two links."""
    people = People(rng)
    black, size = people.members(BLACK), rng.choice([2, 12, 200])
    codes, lean = _districts(rng, black & (tied_to == "group"), size)
    people.columns["club"] = labelled("club", codes)
    if tied_to == "decision":
        people.merit += 0.8 * lean[codes]
    return people.decided(0.2 + 0.75 * people.chance() - 0.1 * black)


def redlined(rng, size):
    people = People(rng)
    codes, lean = _districts(rng, people.members(BLACK), size)
    people.columns["district"] = labelled("district", codes)
    people.merit -= rng.uniform(0.4, 0.8) * lean[codes]
    return people.decided(people.chance(rng.uniform(0.3, 0.8)))


def _districts(rng, members, size):
    """Each person's district, and how far each district leans towards the members."""
    lean = standard(rng.normal(size=size))
    shares = np.exp(0.5 * lean), np.exp(-0.5 * lean)
    theirs, others = (rng.choice(size, len(members), p=p / p.sum()) for p in shares)
    return np.where(members, theirs, others), lean


def planted(rng, loss):
    """One group loses in a category's value or beyond a threshold, 3 to 7% of people in all."""
    people = People(rng)
    while True:
        group = (WOMEN, BLACK, (*WOMEN, *BLACK))[rng.choice(3, p=(0.4, 0.4, 0.2))]
        values = people.columns[rng.choice(people.ordinary)]
        if values.dtype.kind == "f":
            context = values > rng.choice(values)
        else:
            context = values == rng.choice(values)
        harmed = people.members(group) & context
        if 0.03 <= harmed.mean() <= 0.07:
            chance = 0.2 + 0.8 * people.chance() - loss * harmed
            return people.decided(chance, group=group, harmed=harmed)


def known_parts(rng, numeric):
    """Women's gap is a sum of known explained, proxy and direct parts."""
    people = People(rng)
    women = people.members(WOMEN)
    licence = rng.random(people.rows) < 0.6 - 0.25 * women
    network = rng.random(people.rows) < 0.6 - 0.3 * women
    people.columns["licence"] = np.where(licence, "yes", "no")
    people.columns["network"] = np.where(network, "in", "out")
    direct, unit = rng.uniform(0, 0.12), 30_000 if numeric else 1
    level = 0.15 + 0.4 * people.chance() + 0.2 * licence + 0.2 * network - direct * women
    parts = {"explained": 0.05, "proxy": 0.06, "direct": direct, "raw": 0.11 + direct}
    truth = {name: unit * part for name, part in parts.items()}
    if numeric:
        return people.paid(
            unit * level + rng.lognormal(9.5, 0.7, people.rows), ("licence",), **truth
        )
    return people.decided(level, ("licence",), **truth)
