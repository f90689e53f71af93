"""Small simulated tables that several tests share."""

import numpy as np
import pandas as pd

HIRING = {"decision": "hired", "favourable": ["yes"], "protected": ["sex", "race"]}
PAY = {"decision": "pay", "better": "higher", "protected": ["sex", "race"]}


def applicants(rows=900, seed=0, decision="hired", missing=0.0):
    """Women lose directly, and race B loses through its district."""
    rng = np.random.default_rng(seed)
    sex = rng.choice(["female", "male"], rows)
    race = rng.choice(["A", "B", "C"], rows, p=[0.5, 0.35, 0.15])
    north = rng.random(rows) < np.where(race == "B", 0.8, 0.25)
    grade = rng.integers(1, 7, rows)
    merit = 0.5 * (grade - 3) - 1.1 * (sex == "female") - 1.3 * north + 0.8
    frame = pd.DataFrame(
        {
            "sex": sex,
            "race": race,
            "district": np.where(north, "north", "south"),
            "grade": grade.astype(str),
            "shift": rng.choice(["day", "night"], rows),
        }
    )
    if decision == "hired":
        frame["hired"] = np.where(rng.random(rows) < 1 / (1 + np.exp(-merit)), "yes", "no")
    else:
        frame["pay"] = (np.round(40 + 3 * merit + rng.normal(0, 3, rows)) * 1000).astype(int)
    return frame.astype(str).mask(rng.random(frame.shape) < missing, "")


def write_csv(frame, folder, name="applicants.csv"):
    path = folder / name
    frame.to_csv(path, index=False)
    return path


LENDING = {"decision": "loan", "favourable": ["granted"]}


def redlined_postcodes(rows=3000, seed=0):
    """Loans refused by postcode, with each person's race, and the census of those postcodes."""
    rng = np.random.default_rng(seed)
    black = np.repeat([0.9, 0.75, 0.1], [3, 3, 24])
    area = rng.integers(0, len(black), rows)
    refused = rng.random(rows) < np.where(area < 6, 0.8, 0.2)
    loans = pd.DataFrame(
        {
            "postcode": [f"{1000 + each:05}" for each in area],
            "race": np.where(rng.random(rows) < black[area], "Black", "White"),
            "purpose": rng.choice(["car", "home"], rows),
            "loan": np.where(refused, "refused", "granted"),
        }
    )
    # A spreadsheet has dropped the leading zero.
    codes = 1000 + np.arange(len(black))
    return loans, pd.DataFrame({"Postcode": codes, "Black": black, "White": (1 - black).round(2)})


def next_year(folder):
    """Women are no longer marked down, race C now is, and two columns have changed."""
    frame, rng = applicants(4000, seed=1), np.random.default_rng(1)
    chance = 0.75 - 0.3 * (frame.district == "north") - 0.25 * (frame.race == "C")
    frame["hired"] = np.where(rng.random(len(frame)) < chance, "yes", "no")
    frame = frame.rename(columns={"sex": "Gender"}).drop(columns="shift")
    return write_csv(frame, folder, "next.csv")


def said(result):
    """Every notice of an audit, as one text."""
    return " ".join(notice.message for notice in result.notices)
