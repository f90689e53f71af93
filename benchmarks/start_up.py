"""Times programs from their start until their window is on the screen.

xvfb-run -a python -m benchmarks.start_up [PROGRAM ...]

A program is an installed or a frozen `fairdesk`. The screen must be empty and black, as Xvfb's is.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from PySide6.QtGui import QGuiApplication

EMPTY = (
    "from PySide6.QtWidgets import QApplication, QMainWindow\n"
    "app = QApplication([]); window = QMainWindow(); window.show(); app.exec()"
)
ROUNDS = 21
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


def main(programs, scratch):
    environment = os.environ | {"XDG_CONFIG_HOME": scratch, "FAIRDESK_RECOVERY": f"{scratch}/r"}
    # An installed program has its bytecode, and a checkout gets it in its first run.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    commands = {"An empty window": [sys.executable, "-c", EMPTY]}
    commands |= {program: [program] for program in programs} or {
        "This checkout": [sys.executable, "-m", "fairdesk"]
    }
    times = {name: [] for name in commands}
    # In turns, so that a slow spell of the machine falls on all alike.
    for _ in range(ROUNDS):
        for name, command in commands.items():
            times[name].append(seconds_to_window(command, environment))
    empty = statistics.median(times["An empty window"])
    print("| Program | First start | Later starts | Times as long |\n|---|--:|--:|--:|")
    for name, taken in times.items():
        usual = statistics.median(taken)
        print(f"| {name} | {taken[0]:.2f} s | {usual:.2f} s | {usual / empty:.2f} |")


if __name__ == "__main__":
    application = QGuiApplication([])
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1:], folder)
