"""Holds an audit on Windows to the same figures as here, and passes projects both ways."""

import json
import math
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import wine
from environment import run

TOLERANCE = 1e-6
TABLE = (
    "import sys, tests.tables as t;"
    "t.applicants(3000, missing=0.01).rename(columns={'sex': 'płeć'}).to_csv(sys.argv[1], index=0)"
)
CHOICES = ("--decision", "hired", "--favourable", "yes", "--protected", "płeć")
AUDIT = ("-m", "fairdesk", "audit")


def check_agreement(native: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="Données de l'année ") as scratch:
        table = Path(scratch, "płace 2025.csv")
        here, there = (Path(scratch, f"{name}.fairdesk") for name in ("Linux", "Windows"))
        results = [Path(scratch, f"{number}.json") for number in range(4)]
        choices = (*CHOICES, "--protected", "race", "--justified", "grade")
        run(native, "-c", TABLE, table)
        run(native, *AUDIT, table, *choices, "--save", here, "--json", results[0])
        wine.python(*AUDIT, table, *choices, "--save", there, "--json", results[1])
        wine.python(*AUDIT, here, "--json", results[2])
        run(native, *AUDIT, there, "--json", results[3])
        first, *others = (json.loads(path.read_bytes()) for path in results)
    if found := [line for other in others for line in differences(first, other)]:
        sys.exit("\n".join(["The audit differs between the systems:", *found[:20]]))
    print(f"ok  projects pass both ways, and every figure agrees to {TOLERANCE:g}")


def differences(ours: Any, theirs: Any, where: str = "") -> Iterator[str]:
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        for key in ours:
            yield from differences(ours[key], theirs[key], f"{where}/{key}")
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for place, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(*pair, f"{where}/{place}")
    elif isinstance(ours, float) and isinstance(theirs, float):
        if not math.isclose(ours, theirs, rel_tol=TOLERANCE, abs_tol=1e-9):
            yield f"{where}: {ours} and {theirs}"
    elif ours != theirs:
        yield f"{where}: {ours!r:.200} and {theirs!r:.200}"
