from pathlib import Path

import pandas as pd

from fairdesk.report.export import *

D = Path("/work/shared/data")


def shot(app, n):
    app.wait()
    app.qtbot.wait(300)
    app.picture(f"/tmp/stops_out/{n}.png")


def test_h(app):
    app.window.resize(1280, 800)
    app.open(
        D / "hartford_stops.csv",
        job="stops",
        only=["answer", "rates", "outcome_test", "benchmark"],
        benchmark={"subject_race": {"black": 0.35, "hispanic": 0.44, "white": 0.15}},
    )
    page = app.go("setup")
    s = app.window.findChild(__import__("fairdesk.ui.pages.setup.page", fromlist=["x"]).SetupPage)
    s._scroll.verticalScrollBar().setValue(s._questions["benchmark.Population"].card.y() - 20)
    shot(app, "a")
    app.go("answer")
    shot(app, "b")
    export_report(app.session.result, "/tmp/stops_out/h.pdf")


def test_n(app, tmp_path):
    app.window.resize(1280, 800)
    pd.DataFrame({"race": ["Black"] * 15 + ["White"] * 390}).to_csv(
        tmp_path / "hires.csv", index=False
    )
    app.open(tmp_path / "hires.csv", job="hiring", benchmark={"race": {"Black": [0.154, 0.057]}})
    app.go("answer")
    shot(app, "c")
    export_report(app.session.result, "/tmp/stops_out/n.pdf")


def test_r(app):
    app.window.resize(1280, 800)
    app.open(
        D / "ricci.csv",
        job="scores",
        decision="Class",
        favourable=1,
        where={"Position": "Lieutenant"},
        only=["answer", "rates", "cutoffs"],
    )
    app.go("cutoffs")
    shot(app, "d")
    app.tab("Alternatives")
    shot(app, "e")


def test_c(app):
    app.window.resize(1280, 800)
    app.open(D / "compas_raw.csv", job="scores", only=["answer", "rates", "cutoffs"])
    app.go("cutoffs")
    shot(app, "f")
