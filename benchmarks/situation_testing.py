"""Whether "flagged by chance" is right, and how well the list finds people who were harmed.

Run with `python benchmarks/situation_testing.py [TABLES]`.
"""

import sys

import numpy as np
import pandas as pd

import fairdesk
from fairdesk.engine.methods.individuals import INDIVIDUALS, SituationTest

PEOPLE = 2_000
KINDS = ("smooth", "and/or rules", "pay")
# The share of good outcomes that the harmed lose.
HARM = 0.6


def simulate(kind: str, seed: int, harm: float) -> tuple[pd.DataFrame, np.ndarray]:
    """A table in which the group scores lower, and who is in the department that harms it."""
    rng = np.random.default_rng(seed)
    group = rng.random(PEOPLE) < 0.3
    score = (rng.normal(size=PEOPLE) - 0.6 * group).round(2)
    years, department = rng.integers(0, 20, PEOPLE), rng.integers(0, 4, PEOPLE)
    merit = score + 0.08 * (years - 10) + 0.4 * department
    targeted = group & (department == 3)
    if kind == "pay":
        outcome = np.exp(10 + 0.2 * merit + rng.normal(0, 0.12, PEOPLE) - harm / 3 * targeted)
    else:
        ruled = ((score > 0) & (years > 5)) | (department == 3)
        chance = 1 / (1 + np.exp(-1.5 * merit)) if kind == "smooth" else 0.15 + 0.7 * ruled
        outcome = rng.random(PEOPLE) < chance * (1 - harm * targeted)
    columns = {
        "group": np.where(group, "b", "a"),
        "score": score,
        "years": years,
        "department": np.array(list("wxyz"))[department],
        "noise": rng.normal(size=PEOPLE).round(2),
        "outcome": outcome.astype(int),
    }
    return pd.DataFrame(columns), targeted


def tested(table: pd.DataFrame, kind: str, distance: str) -> SituationTest:
    good = {"better": "higher"} if kind == "pay" else {"favourable": ["1"]}
    result = fairdesk.audit(
        table,
        decision="outcome",
        protected=["group"],
        reference={"group": "a"},
        only=["individuals"],
        settings={"individuals.distance": distance},
        **good,
    )
    return result[INDIVIDUALS].tests[0]


def main(tables: int) -> None:
    print("| Decision | Distance | Flagged | By chance | False alarms | Top 20 targeted |")
    print("|---|---|---|---|---|---|")
    for kind in KINDS:
        for distance in ("causal", "luong"):
            fair, hits = [], []
            for seed in range(tables):
                fair.append(tested(simulate(kind, seed, 0)[0], kind, distance).all_harmed)
                table, targeted = simulate(kind, seed, HARM)
                hits.append(targeted[tested(table, kind, distance).harmed.rows[:20]].sum() / 20)
            flagged, chance = np.mean([(each.people, each.by_chance) for each in fair], axis=0)
            alarms = sum(each.beyond_chance for each in fair)
            cells = (
                f"{flagged:.1f}",
                f"{chance:.1f}",
                f"{alarms}/{tables}",
                f"{np.mean(hits):.0%}",
            )
            print("|", " | ".join((kind, distance, *cells)), "|", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40)
