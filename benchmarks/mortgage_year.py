"""Times the audit of a million mortgage applications beside `read_csv`, and then of a whole year.

FAIRDESK_DATA=... python -m benchmarks.mortgage_year FOLDER [resampled] [answer whole year]
"""

import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks.mortgages import mortgage_file
from benchmarks.scale import ENVIRONMENT, READ_CSV, measure

# A title, millions of rows, and options. The lending job ranks the lenders by itself.
WORK = {
    "answer": ("The answer, 1 million rows", 1, ("--only", "answer")),
    "whole": ("The whole audit, 1 million rows", 1, ()),
    "year": ("The whole audit with lenders ranked, 12 million rows", 12, ()),
}
ROUNDS = 3


def audit(name, folder, varied):
    _, millions, options = WORK[name]
    path, out = mortgage_file(millions, folder, varied), folder / f"mortgages-{name}.json"
    command = [sys.executable, "-m", "fairdesk", "audit", path, "--job", "lending", *options]
    return measure([*command, "--json", out], out.with_suffix(".log"))


def read_csv(folder, varied):
    command = [sys.executable, "-W", "ignore", "-c", READ_CSV, mortgage_file(1, folder, varied)]
    return float(subprocess.check_output(command, env=ENVIRONMENT))


def show(name, audits, readings=()):
    elapsed, processor, memory = map(statistics.median, zip(*audits, strict=True))
    reading = statistics.median(readings) if readings else None
    beside = f"{reading:.1f} s | {elapsed / reading:.1f}" if reading else "|"
    print(
        f"| {WORK[name][0]} | {elapsed:.1f} s | {processor:.1f} s | {memory:.2f} GB | {beside} |",
        flush=True,
    )


def main(folder, names, varied):
    folder.mkdir(exist_ok=True)
    print("| Work | Elapsed | Processor | Peak memory | `read_csv` | Times as long |")
    print("|---|--:|--:|--:|--:|--:|")
    audits, readings = {name: [] for name in names if name != "year"}, []
    for _ in range(ROUNDS if audits else 0):
        readings.append(read_csv(folder, varied))
        for name, measured in audits.items():
            measured.append(audit(name, folder, varied))
    for name, measured in audits.items():
        show(name, measured, readings)
    # `read_csv` would need over 20 GB for the year.
    if "year" in names:
        show("year", [audit("year", folder, varied)])


if __name__ == "__main__":
    asked = sys.argv[2:]
    main(
        Path(sys.argv[1]),
        [name for name in WORK if name in asked] or WORK,
        "resampled" not in asked,
    )
