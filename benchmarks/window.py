"""Measures the window: its longest stall, how soon Cancel takes hold, and what a change costs.

xvfb-run -a python -m benchmarks.window FOLDER [100k 1m 10m wide many-values mortgages]
"""

import os
import sys
import tempfile
import threading
import time
from itertools import cycle, pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QTabWidget

from benchmarks.big_tables import CHOICES, SHAPES, table_file
from benchmarks.mortgages import mortgage_file
from fairdesk.choices import plan_from
from fairdesk.engine.methods.graph import GRAPH
from fairdesk.engine.methods.graph.edits import remove_arc
from fairdesk.engine.plan import Plan
from fairdesk.ui.app import build_pages_when_idle, start_application
from fairdesk.ui.deferred import all_taken
from fairdesk.ui.pages import PAGES
from fairdesk.ui.window import MainWindow

PAGE_TURN_MS = 700
PATIENCE_GROWTH = 1.4


def watch(done):
    """Run the event loop until `done`; the seconds taken, and the longest gap between ticks."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=5), [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if done():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return ticks[-1] - ticks[0], max(b - a for a, b in pairwise(ticks))


def after(window, act):
    """As `watch`, from an action until all the work that it starts is done."""
    QTimer.singleShot(0, act)
    until = time.perf_counter() + 0.15
    return watch(
        lambda: time.perf_counter() > until and window.session.workers.idle and all_taken()
    )


def has_stopped(workers):
    """Housekeeping, such as the recovery copy, is no part of what Cancel stops."""
    names = [thread.name for thread in threading.enumerate()]
    return names.count("job") <= len(workers._jobs) and not any("stage" in name for name in names)


def audit_while_turning_pages(window, path, plan):
    """The Report page is left out, as its preview is work of its own."""
    keys = cycle(entry.key for entry in PAGES if entry.key != "report")
    timer = QTimer(interval=PAGE_TURN_MS)
    timer.timeout.connect(lambda: window.show_page(next(keys)))
    timer.start()
    measured = after(window, lambda: window.session.open(path, plan, run=True))
    timer.stop()
    assert window.session.result.is_complete and not window.session.result.failures
    return measured


def slowest_page(window):
    stalls = {}
    for entry in PAGES:
        stalls[entry.title] = after(window, lambda key=entry.key: window.show_page(key))[1]
        for tabs in window.page(entry.key).findChildren(QTabWidget):
            for place in (*range(1, tabs.count()), 0):
                name = f"{entry.title}: {tabs.tabText(place)}"
                stalls[name] = after(window, lambda t=tabs, p=place: t.setCurrentIndex(p))[1]
    return max(stalls.items(), key=lambda pair: pair[1])


def slowest_cancel(window, path, plan, patience):
    """Cancels and starts again, later each time, until the audit gets through."""
    session, earlier, waits = window.session, window.session.loaded, []
    while session.loaded is earlier or not (session.result and session.result.is_complete):
        if session.loaded is earlier:
            session.open(path, plan, run=True)
        else:
            session.run()
        until = time.perf_counter() + patience
        watch(lambda until=until: session.workers.idle or time.perf_counter() > until)
        session.workers.cancel_shown()
        waits.append(watch(lambda: has_stopped(session.workers))[0])
        patience *= PATIENCE_GROWTH
    return max(waits)


def changed(window, page, plan):
    window.show_page(page)
    return after(window, lambda: window.session.change(plan, ""))


def responsiveness(window, path):
    session, plan = window.session, plan_from(CHOICES, Plan())
    taken, stall = audit_while_turning_pages(window, path, plan)
    page, page_stall = slowest_page(window)
    role, role_stall = changed(window, "findings", plan.with_role("score", "justified"))
    arc = next(arc for arc in session.result[GRAPH].arcs if arc[0] in plan.protected)
    edit, edit_stall = changed(window, "graph", remove_arc(session.plan, arc))
    window.show_page("setup")
    cancel = slowest_cancel(window, path, plan, taken / 40)
    print(
        f"| {path.stem} | {taken:.1f} s | {max(stall, role_stall, edit_stall) * 1000:.0f} ms "
        f"| {page_stall * 1000:.0f} ms ({page}) | {cancel:.2f} s | {role:.1f} s | {edit:.1f} s |",
        flush=True,
    )


def opening(window, path):
    """Up to Run: the file is read for the lending job, and Data and Set-up are shown."""
    session, plan, waits = window.session, Plan(job="lending"), []
    taken, stall = after(window, lambda: session.open(path, plan))
    pages = [after(window, lambda key=key: window.show_page(key))[1] for key in ("data", "setup")]
    for share in (0.02, 0.2, 0.5, 0.8):
        session.open(path, plan)
        until = time.perf_counter() + share * taken
        watch(lambda until=until: session.workers.idle or time.perf_counter() > until)
        session.workers.cancel_shown()
        waits.append(watch(lambda: has_stopped(session.workers))[0])
    print(
        f"| {path.stem}, opened only | {taken:.1f} s | {stall * 1000:.0f} ms "
        f"| {max(pages) * 1000:.0f} ms (Data or Set-up) | {max(waits):.2f} s | | |",
        flush=True,
    )


def main(folder, names):
    start_application()
    print(
        "| Table | Open and audit | Longest stall while working | Slowest page or tab | Cancel "
        "| A changed role | A removed arc |\n|---|--:|--:|--:|--:|--:|--:|"
    )
    for name in names:
        window = MainWindow()
        window.show()
        build_pages_when_idle(window)
        if name == "mortgages":
            opening(window, mortgage_file(1, folder))
        else:
            responsiveness(window, table_file(name, folder))
        window.documents.close()
        window.close()
        window.deleteLater()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CONFIG_HOME=scratch, FAIRDESK_RECOVERY=f"{scratch}/recovery")
        main(Path(sys.argv[1]), sys.argv[2:] or SHAPES)
