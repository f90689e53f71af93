"""Times a program's start until its window is on the screen, and its first audit.

xvfb-run -a python -m benchmarks.start_up [PROGRAM ...]

A program is an installed or a frozen `fairdesk`. The screen must be empty and black, as Xvfb's is.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtGui import QGuiApplication

from benchmarks.big_tables import OPTIONS, loans
from benchmarks.scale import ENVIRONMENT, measure

EMPTY = (
    "from PySide6.QtWidgets import QApplication, QMainWindow\n"
    "app = QApplication([]); window = QMainWindow(); window.show(); app.exec()"
)
ROUNDS = 41
AUDITED_ROWS = 2000
PATIENCE = 60


def is_lit():
    """With no window manager, a window opens in the top left corner."""
    return QGuiApplication.primaryScreen().grabWindow(0, 50, 50, 1, 1).toImage().pixel(0, 0) & 255


def seconds_to_window(command, environment):
    while is_lit():
        time.sleep(0.01)
    start = time.perf_counter()
    with subprocess.Popen(command, env=environment) as process:
        while not is_lit():
            assert process.poll() is None and time.perf_counter() < start + PATIENCE, command
            time.sleep(0.002)
        taken = time.perf_counter() - start
        process.kill()
    return taken


def seconds_to_audit(command, table):
    return measure(
        [*command, "audit", table, *OPTIONS, "--json", f"{table}.json"], table.with_suffix(".log")
    )[0]


def main(programs, scratch):
    environment = ENVIRONMENT | {"XDG_CONFIG_HOME": scratch, "FAIRDESK_RECOVERY": f"{scratch}/r"}
    table = Path(scratch, "loans.csv")
    loans(AUDITED_ROWS, np.random.default_rng(0)).to_csv(table, index=False)
    empty = [sys.executable, "-c", EMPTY]
    commands = {program: [program] for program in programs}
    commands = commands or {"This checkout": [sys.executable, "-m", "fairdesk"]}
    times = {name: [] for name in ("An empty window", *commands)}
    # In turns, so that a slow spell of the machine falls on all alike.
    for _ in range(ROUNDS):
        for name, taken in times.items():
            taken.append(seconds_to_window(commands.get(name, empty), environment))
    print("| Program | First start | Later starts | Times as long | First audit | Later audits |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, taken in times.items():
        audits = " | "
        if name in commands:
            first, *later = (seconds_to_audit(commands[name], table) for _ in range(4))
            audits = f"{first:.1f} s | {statistics.median(later):.1f} s"
        usual = statistics.median(taken[1:])
        ratio = usual / statistics.median(times["An empty window"][1:])
        print(f"| {name} | {taken[0]:.2f} s | {usual:.2f} s | {ratio:.2f} | {audits} |")


if __name__ == "__main__":
    application = QGuiApplication([])
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1:], folder)
