"""Processor seconds to write each kind of report.

FAIRDESK_DATA=... python -m benchmarks.reports
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

import fairdesk
from benchmarks.first_answer import ADULT, COMPAS
from fairdesk.report.export import FORMATS

ROUNDS = 3


def seconds(result, path):
    start = time.process_time()
    fairdesk.export_report(result, path)
    return time.process_time() - start


def main(folder):
    print(f"| Data | {' | '.join(title for title, _ in FORMATS.values())} |")
    print("|---|" + "--:|" * len(FORMATS))
    for name, choices in (("compas", COMPAS), ("adult", ADULT)):
        result = fairdesk.audit(Path(os.environ["FAIRDESK_DATA"], f"{name}.csv"), **choices)
        paths = (folder / f"{name}{suffix}" for suffix in FORMATS)
        times = (statistics.median(seconds(result, path) for _ in range(ROUNDS)) for path in paths)
        print(f"| {name} | {' | '.join(f'{each:.1f} s' for each in times)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
