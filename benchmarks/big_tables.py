"""Large simulated loan books, written once and kept in a folder."""

import numpy as np
import pandas as pd

CHOICES = {"decision": "loan", "favourable": ["approved"], "protected": ["race", "sex"]}
OPTIONS = [
    "--decision",
    "loan",
    "--favourable",
    "approved",
    "--protected",
    "race",
    "--protected",
    "sex",
]
CHUNK = 500_000


def loans(rows, rng, extra_columns=0, districts=40):
    """Twelve columns; nearly every row is distinct, so merging equal rows saves nothing."""
    races = np.array(["White", "Black", "Hispanic", "Asian", "Other"])
    race = rng.choice(5, rows, p=[0.6, 0.15, 0.15, 0.08, 0.02])
    female = rng.random(rows) < 0.45
    poor = rng.random(rows) < np.where(race == 1, 0.6, 0.2)
    quarter = districts // 4
    district = np.where(
        poor, rng.integers(0, quarter, rows), rng.integers(quarter, districts, rows)
    )
    age = rng.integers(20, 75, rows)
    income = np.round(rng.lognormal(10.6 + age / 150 - 0.1 * female, 0.45), -2)
    score = np.clip(rng.normal(640 + age, 55), 300, 850).round()
    debt = np.clip(rng.normal(0.33, 0.1, rows), 0.01, 0.9).round(3)
    purpose = rng.choice(["purchase", "refinance", "improvement", "other"], rows)
    merit = 1.2 + np.log(income / 55_000) + (score - 690) / 60 - 6 * (debt - 0.33) - 0.9 * poor
    merit -= 0.5 * (female & (purpose == "refinance"))
    columns = {
        "race": races[race],
        "sex": np.where(female, "female", "male"),
        "age": age,
        "district": np.char.add("D", district.astype(str)),
        "income": income.astype(int),
        "amount": np.round(income * rng.uniform(1, 5, rows), -3).astype(int),
        "score": score.astype(int),
        "debt": debt,
        "purpose": purpose,
        "term": rng.choice([10, 15, 20, 30], rows),
        "lender": rng.choice(list("ABCDEFGH"), rows),
    }
    previous = (score - 690) / 55
    for extra in range(extra_columns):
        previous = 0.6 * previous + rng.normal(size=rows)
        merit += 0.2 * previous * (extra % 10 == 0)
        as_category = np.array(list("abcde"))[np.digitize(previous, [-1, -0.3, 0.3, 1])]
        columns[f"x{extra}"] = as_category if extra % 2 else previous.round(2)
    approved = rng.random(rows) < 1 / (1 + np.exp(-merit))
    return pd.DataFrame(columns | {"loan": np.where(approved, "approved", "refused")})


SHAPES = {
    "100k": (100_000, {}),
    "1m": (1_000_000, {}),
    "10m": (10_000_000, {}),
    "wide": (50_000, {"extra_columns": 88}),
    "30-columns": (2_000, {"extra_columns": 18}),
    "300-columns": (2_000, {"extra_columns": 288}),
    "many-values": (50_000, {"districts": 5000}),
}


def table_file(name, folder):
    rows, shape = SHAPES[name]
    path = folder / f"{name}.csv"
    if not path.exists():
        draft, rng = path.with_suffix(".part"), np.random.default_rng(0)
        with draft.open("w", newline="") as stream:
            for start in range(0, rows, CHUNK):
                chunk = loans(min(CHUNK, rows - start), rng, **shape)
                chunk.to_csv(stream, index=False, header=start == 0)
        draft.rename(path)
    return path
