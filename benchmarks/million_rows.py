"""Whether the answer on a million rows, which is fitted on a part of them, loses anything.

python -m benchmarks.million_rows doubleml|small-group [TABLES]
"""

import sys
import time

import numpy as np
import pandas as pd
from scipy.special import expit

import fairdesk
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.thread_limits import load_libraries

# DoubleML passes over every row for each cluster, so more of them would flatter fairdesk.
ROWS, ROWS_A_PERSON = 1_000_000, 50
TRUE_GAP = 0.5
SMALL_SHARE, SMALL_GAP = 0.002, 0.07
# The last two are small, and only the first of those has a gap.
RACES = ["White", "Black", "Hispanic", "Native", "Islander"]


def panel(rng):
    people = ROWS // ROWS_A_PERSON
    person = np.repeat(np.arange(people), ROWS_A_PERSON)
    a, (b, c, d) = rng.normal(size=people)[person], rng.normal(size=(3, ROWS))
    female = rng.random(people)[person] < expit(a)
    pay = 2 * np.tanh(a) + b * (a > 0) + np.abs(c) + 0.3 * d - TRUE_GAP * female
    pay += rng.normal(size=people)[person] + rng.normal(size=ROWS)
    columns = {"a": a, "b": b, "c": c, "d": d, "female": female * 1.0, "pay": pay, "nr": person}
    return pd.DataFrame(columns).round(3)


def beside_doubleml(tables):
    import doubleml
    from sklearn.ensemble import HistGradientBoostingRegressor as Trees

    print("| fairdesk | DoubleML | Times faster | Gaps (standard errors) |\n|--:|--:|--:|---|")
    for number in range(tables):
        frame = panel(np.random.default_rng(number))
        named = frame.drop(columns="female").assign(sex=np.where(frame.female, "F", "M"))
        choices = {"decision": "pay", "better": "higher", "protected": "sex", "cluster": "nr"}
        start = time.process_time()
        result = fairdesk.audit(
            named, **choices, reference={"sex": "M"}, justified=list("abcd"), only="answer"
        )
        ours, gap = time.process_time() - start, result[ANSWER].groups[0].unexplained
        np.random.seed(number)  # noqa: NPY002  (DoubleML's folds use numpy's global generator)
        start = time.process_time()
        data = doubleml.DoubleMLData(frame, "pay", "female", list("abcd"), cluster_cols="nr")
        fit = doubleml.DoubleMLPLR(data, Trees(), Trees()).fit()
        theirs = time.process_time() - start
        print(
            f"| {ours:.1f} s | {theirs:.1f} s | {theirs / ours:.1f} | {gap.value:.4f} "
            f"({gap.standard_error:.4f}) against {-fit.coef[0]:.4f} ({fit.se[0]:.4f}) |",
            flush=True,
        )


def loans(rng):
    race = rng.choice(5, ROWS, p=[0.7 - 2 * SMALL_SHARE, 0.15, 0.15, SMALL_SHARE, SMALL_SHARE])
    score, debt = rng.normal(680, 50, ROWS).round(), rng.normal(0.33, 0.1, ROWS).round(3)
    chance = 0.1 + 0.8 * expit((score - 660) / 50 - 5 * (debt - 0.33)) - SMALL_GAP * (race == 3)
    return pd.DataFrame(
        {
            "race": pd.Categorical.from_codes(race, RACES),
            "score": score,
            "debt": debt,
            "amount": rng.integers(50, 500, ROWS),
            "loan": pd.Categorical.from_codes((rng.random(ROWS) < chance) * 1, ["no", "yes"]),
        }
    )


def small_group(tables):
    choices = {"decision": "loan", "favourable": "yes", "protected": "race"}
    choices |= {"reference": {"race": "White"}, "justified": ["score", "debt", "amount"]}
    small, found = (("race", "Native"),), np.zeros(4, dtype=int)
    for number in range(tables):
        frame = loans(np.random.default_rng(number))
        result = fairdesk.audit(frame, **choices, only=["answer", "findings"])
        answer = next(each for each in result[ANSWER].groups if each.group == small)
        low, high = answer.unexplained.interval
        named = any(each.group == small for each in result[FINDINGS].findings)
        false = any(small not in (each.group, each.against) for each in result[FINDINGS].findings)
        found += named, answer.evidence == "strong", low <= SMALL_GAP <= high, false
        line = "Of {}: a finding {}, strong {}, covered {}, a false finding {}"
        print(line.format(number + 1, *found), flush=True)


if __name__ == "__main__":
    load_libraries()
    work, usual = {"doubleml": (beside_doubleml, 3), "small-group": (small_group, 20)}[sys.argv[1]]
    work(int(sys.argv[2]) if sys.argv[2:] else usual)
