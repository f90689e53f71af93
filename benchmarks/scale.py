"""Times the whole default audit of large tables from the command line, and measures its memory.

python -m benchmarks.scale FOLDER [100k 1m 10m wide many-values 30-columns 300-columns]
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.big_tables import OPTIONS, SHAPES, table_file

READ_CSV = (
    "import sys, time, pandas; start = time.perf_counter(); pandas.read_csv(sys.argv[1]); "
    "print(time.perf_counter() - start)"
)
# The tables that are quick enough are audited several times, in turns with `read_csv`.
ROUNDS = {"100k": 3, "1m": 3, "30-columns": 3}
TENFOLD = {"1m": "100k", "10m": "1m", "300-columns": "30-columns"}
# As on an analyst's machine, nothing limits the libraries' threads or forbids bytecode.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if "NUM_THREADS" not in name and name != "PYTHONDONTWRITEBYTECODE"
}


def measure(command, log):
    """Elapsed seconds, processor seconds and peak gigabytes."""
    start = time.perf_counter()
    with log.open("w") as stream:
        process = subprocess.Popen(command, stderr=stream, env=ENVIRONMENT)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, log.read_text()
    elapsed = time.perf_counter() - start
    return elapsed, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9


def main(folder, names):
    folder.mkdir(exist_ok=True)
    print(
        "| Table | Elapsed | Processor | Peak memory | `read_csv` | Times as long "
        "| Time and memory over a tenth of the table | Findings | Notices |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    measured = {}
    for name in names:
        path, out, log = table_file(name, folder), folder / f"{name}.json", folder / f"{name}.log"
        read = [sys.executable, "-c", READ_CSV, path]
        audit = [sys.executable, "-m", "fairdesk", "audit", path, *OPTIONS, "--json", out]
        readings, audits = [], []
        for _ in range(ROUNDS.get(name, 1)):
            readings += [float(subprocess.check_output(read, env=ENVIRONMENT)) for _ in range(3)]
            audits.append(measure(audit, log))
        reading = statistics.median(readings)
        measured[name] = [statistics.median(each) for each in zip(*audits, strict=True)]
        elapsed, processor, memory = measured[name]
        tenth = measured.get(TENFOLD.get(name))
        growth = f"{elapsed / tenth[0]:.1f} and {memory / tenth[2]:.1f}" if tenth else ""
        findings = len(json.loads(out.read_text())["findings"])
        notices = log.read_text().count("Note: ")
        print(
            f"| {name} | {elapsed:.1f} s | {processor:.1f} s | {memory:.2f} GB | {reading:.2f} s "
            f"| {elapsed / reading:.0f} | {growth} | {findings} | {notices} |",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or SHAPES)
