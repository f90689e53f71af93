"""A year of US mortgage applications, simulated from one lender's file and kept in a folder."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv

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


def applications(lender, rows, rng):
    drawn = rng.integers(len(lender), size=rows)
    table = pa.Table.from_pandas(lender, preserve_index=False).take(drawn)
    tract = rng.integers(TRACTS, size=rows)
    county = 10_000 + tract % COUNTIES
    columns = {
        "lei": np.char.mod("LENDER%014d", np.arange(LENDERS))[skewed(rng, LENDERS, rows)],
        "county_code": county.astype(str),
        "census_tract": (county * 1_000_000 + tract).astype(str),
    }
    for name, decimals in DECIMALS.items():
        amounts = pd.to_numeric(lender[name], errors="coerce").to_numpy(float)[drawn]
        known = ~np.isnan(amounts)
        moved = np.round(np.where(known, amounts, 0) * rng.lognormal(0, 0.05, rows), decimals)
        columns[name] = pa.compute.if_else(known, pa.array(moved).cast(pa.string()), table[name])
    for name, values in columns.items():
        table = table.set_column(table.column_names.index(name), name, pa.array(values))
    return table


def mortgage_file(millions, folder):
    path = folder / f"mortgages-{millions}m.csv"
    if not path.exists():
        one_lender = Path(os.environ["FAIRDESK_DATA"]) / "hmda_2024_one_lender.csv"
        lender = pd.read_csv(one_lender, dtype=str, keep_default_na=False)
        draft, rng = path.with_suffix(".part"), np.random.default_rng(0)
        bare = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
        with draft.open("wb") as stream:
            stream.write((",".join(lender.columns) + "\n").encode())
            for _ in range(millions * 1_000_000 // CHUNK):
                pyarrow.csv.write_csv(applications(lender, CHUNK, rng), stream, bare)
        draft.rename(path)
    return path
