"""A year of US mortgage applications, simulated from one lender's file and kept in a folder."""

import os
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

LENDERS, COUNTIES, TRACTS = 5_000, 3_000, 80_000
CHUNK = 250_000
# Resampling alone would repeat 1,442 values of each amount. These get as many as a real year has.
DECIMALS = {
    "loan_to_value_ratio": 3,
    "interest_rate": 3,
    "rate_spread": 3,
    "total_loan_costs": 2,
    "origination_charges": 2,
    "discount_points": 2,
    "lender_credits": 2,
    "income": 0,
}


def skewed(rng, values, rows):
    """A few large values and a long tail of small ones."""
    shares = 1 / (np.arange(values) + 10)
    return rng.choice(values, rows, p=shares / shares.sum())


def as_text(values):
    return pa.array(values).cast(pa.string())


def applications(lender, rows, rng, varied):
    """The bytes of so many lines. No cell of the lender's file needs quotation marks."""
    drawn = rng.integers(len(lender), size=rows)
    tract = rng.integers(TRACTS, size=rows)
    county = 10_000 + tract % COUNTIES
    lenders = as_text([f"LENDER{number:014}" for number in range(LENDERS)])
    changed = {
        "lei": lenders.take(skewed(rng, LENDERS, rows)),
        "county_code": as_text(county),
        "census_tract": as_text(county * 1_000_000 + tract),
    }
    for name, decimals in DECIMALS.items() if varied else ():
        amounts = pd.to_numeric(lender[name], errors="coerce").to_numpy(float)[drawn]
        known = ~np.isnan(amounts)
        moved = np.round(np.where(known, amounts, 0) * rng.lognormal(0, 0.05, rows), decimals)
        changed[name] = pc.if_else(known, as_text(moved), as_text(lender[name]).take(drawn))
    pieces = []
    for is_changed, names in groupby(lender.columns, changed.__contains__):
        if is_changed:
            pieces += [changed[name] for name in names]
        else:
            # Joined before they are drawn, neighbouring columns cost as much as one.
            cells = [as_text(lender[name]) for name in names]
            pieces.append(pc.binary_join_element_wise(*cells, ",").take(drawn))
    pieces[-1] = pc.binary_join_element_wise(pieces[-1], "", "\n")
    lines = pc.binary_join_element_wise(*pieces, ",")
    return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]


def mortgage_file(millions, folder, varied=True):
    """Unless `varied`, the amounts are the one lender's own, and many rows are alike."""
    path = folder / f"mortgages-{millions}m{'' if varied else '-resampled'}.csv"
    if not path.exists():
        one_lender = Path(os.environ["FAIRDESK_DATA"]) / "hmda_2024_one_lender.csv"
        lender = pd.read_csv(one_lender, dtype=str, keep_default_na=False)
        draft, rng = path.with_suffix(".part"), np.random.default_rng(0)
        with draft.open("wb") as stream:
            stream.write((",".join(lender.columns) + "\n").encode())
            for _ in range(millions * 1_000_000 // CHUNK):
                stream.write(applications(lender, CHUNK, rng, varied))
        draft.rename(path)
    return path
