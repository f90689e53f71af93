"""How often a table with nothing to find gives a confirmed context.

python benchmarks/context_false_alarms.py [--tables 200]
"""

import argparse
from collections.abc import Callable

import numpy as np
import pandas as pd

import fairdesk
from fairdesk.engine.methods.expansion import EXPANSION
from fairdesk.engine.stats.measure import Measure

LOOSE_SEARCH = {"rules.min_covered": 5, "rules.significance": 1}


def people(rng: np.random.Generator, linked: bool) -> tuple[pd.DataFrame, np.ndarray]:
    """A table of 200 to 800 people, and each one's merit. `linked` ties columns to race."""
    rows = int(rng.integers(200, 800))
    race = rng.choice(["A", "B", "C", "D"], rows, p=[0.55, 0.3, 0.12, 0.03])
    lean = (race == "B") * float(linked)
    frame = pd.DataFrame(
        {
            "race": race,
            "sex": rng.choice(["female", "male"], rows),
            "district": np.where(rng.random(rows) < 0.3 + 0.5 * lean, "north", "south"),
            "test": np.round(rng.normal(60 - 8 * lean, 10)),
            "years": rng.poisson(4, rows),
            "office": rng.choice(list("pqrstuvw"), rows),
        }
    )
    merit = (frame.test - 60) / 6 + (frame.years - 4) / 3 + (frame.district == "south")
    return frame, merit.to_numpy() + rng.logistic(size=rows)


def decide(rng: np.random.Generator, merit: np.ndarray) -> np.ndarray:
    """Two or three outcomes, of which the best goes to between 10% and 70%."""
    best = np.quantile(merit, rng.uniform(0.3, 0.9))
    outcome = np.where(merit > best, "yes", "no")
    if rng.random() < 0.3:
        return np.where(merit < np.quantile(merit, 0.2), "barred", outcome)
    return outcome


def shuffled(rng: np.random.Generator) -> pd.DataFrame:
    frame, merit = people(rng, linked=True)
    return frame.assign(hired=rng.permutation(decide(rng, merit)))


def fair(rng: np.random.Generator) -> pd.DataFrame:
    frame, merit = people(rng, linked=False)
    return frame.assign(hired=decide(rng, merit))


def through_proxies(rng: np.random.Generator) -> pd.DataFrame:
    frame, merit = people(rng, linked=True)
    return frame.assign(hired=decide(rng, merit))


def measure(
    name: str,
    make: Callable[[np.random.Generator], pd.DataFrame],
    settings: dict[str, int],
    tables: int,
) -> None:
    any_context = confirmed = 0
    for seed in range(tables):
        result = fairdesk.audit(
            make(np.random.default_rng(seed)),
            decision="hired",
            favourable=["yes"],
            protected=["race", "sex"],
            only=["expansion"],
            settings=settings,
        )
        contexts = result[EXPANSION].contexts
        any_context += bool(contexts)
        confirmed += any(context.confirmed for context in contexts)
    low, high = Measure.share(confirmed, tables).interval or (0, 1)
    print(f"| {name} | {any_context}/{tables} | {confirmed}/{tables} ({low:.1%} to {high:.1%}) |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200)
    tables = parser.parse_args().tables
    print("| Tables | With a context | With a confirmed one (95% interval) |\n|---|---|---|")
    measure("Decision shuffled", shuffled, {}, tables)
    measure("Decision shuffled; minimum 5, no test", shuffled, LOOSE_SEARCH, tables // 4)
    measure("Decided by columns unrelated to the groups", fair, {}, tables // 2)
    measure("Decided by stand-ins for race (should be found)", through_proxies, {}, tables // 8)


if __name__ == "__main__":
    main()
