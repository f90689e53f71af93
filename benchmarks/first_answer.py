"""How long the Answer takes to reach the screen, after Run and after a column is accepted.

FAIRDESK_DATA=... xvfb-run -a python -m benchmarks.first_answer FOLDER [compas adult 1m mortgages]
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.big_tables import CHOICES, table_file
from benchmarks.mortgages import mortgage_file
from benchmarks.window import after, watch
from fairdesk.choices import plan_from
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.plan import Plan
from fairdesk.ui.app import build_pages_when_idle, start_application
from fairdesk.ui.deferred import all_taken
from fairdesk.ui.window import MainWindow

COMPAS = {
    "decision": "score_text",
    "favourable": "Low",
    "protected": ["race", "sex"],
    "justified": ["priors_count", "c_charge_degree"],
    "ignore": ["decile_score"],
}
ADULT = {
    "decision": "income",
    "favourable": ">50K",
    "protected": ["race", "sex"],
    "justified": ["education", "hours-per-week"],
}


def case(name, folder):
    """A file, the choices, and a column that is then accepted."""
    data = Path(os.environ["FAIRDESK_DATA"])
    if name == "compas":
        return data / "compas.csv", COMPAS, "juv_fel_count"
    if name == "adult":
        return data / "adult.csv", ADULT, "occupation"
    if name == "mortgages":
        return mortgage_file(1, folder), {"job": "lending"}, "property_value"
    return table_file(name, folder), CHOICES | {"justified": ["income", "debt"]}, "score"


def timed(window, act):
    """Seconds from an action to the Answer drawn, and to the end of the audit."""
    session, start = window.session, time.perf_counter()

    def is_drawn():
        return session.result and ANSWER.name in session.result.finished and all_taken()

    act()
    watch(is_drawn)
    window.repaint()
    drawn = time.perf_counter() - start
    watch(lambda: session.result.is_complete)
    assert not session.result.failures
    return drawn, time.perf_counter() - start


def measure(name, folder):
    path, choices, column = case(name, folder)
    window = MainWindow()
    window.show()
    session = window.session
    after(window, lambda: build_pages_when_idle(window))
    after(window, lambda: session.open(path, plan_from(choices, Plan())))
    first, whole = timed(window, session.run_and_show)
    accepted, _ = timed(window, lambda: session.give_role([column], "justified"))
    another = min(set(session.plan.justified) - {column})
    rejected, _ = timed(window, lambda: session.give_role([another], "suspect"))
    shares = (f"{each:.2f} s ({each / whole:.0%})" for each in (first, accepted, rejected))
    print(f"| {name} | {whole:.1f} s | {' | '.join(shares)} |", flush=True)
    window.documents.close()
    window.close()
    window.deleteLater()


def main(folder, names):
    start_application()
    print("| Table | Whole audit | Run to the Answer | A column accepted | One rejected |")
    print("|---|--:|--:|--:|--:|")
    for name in names:
        measure(name, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CONFIG_HOME=scratch, FAIRDESK_RECOVERY=f"{scratch}/recovery")
        main(Path(sys.argv[1]), sys.argv[2:] or ["compas", "adult", "1m", "mortgages"])
