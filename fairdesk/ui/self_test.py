"""`fairdesk --self-test`: proves that an installation has all its parts, by using them."""

import os
import sys
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QTabWidget

from fairdesk.engine.progress import Progress
from fairdesk.examples import example_named
from fairdesk.ui.app import start_application
from fairdesk.ui.deferred import all_taken
from fairdesk.ui.pages import PAGES
from fairdesk.ui.window import MainWindow


class SelfTestError(Exception):
    pass


def self_test() -> tuple[bool, str]:
    """Whether it passed, and an account of it."""
    lines: list[str] = []
    faults: list[BaseException] = []
    with tempfile.TemporaryDirectory() as scratch:
        # The analyst's own settings and recovery files are left alone.
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        os.environ["FAIRDESK_RECOVERY"] = str(Path(scratch, "recovery"))
        start_application()
        window = MainWindow()
        sys.excepthook = lambda kind, error, trace: faults.append(error)
        window.session.workers.crashed.connect(faults.append)
        window.show()
        try:
            for step in _steps(window, Path(scratch)):
                lines.append(f"ok  {step}")
        except Exception as error:
            faults.append(error)
        window.documents.close()
        window.close()
    lines += ["".join(traceback.format_exception(fault)) for fault in faults]
    return not faults, "\n".join([*lines, f"Self-test {'failed' if faults else 'passed'}."])


def _steps(window: MainWindow, scratch: Path) -> Iterator[str]:
    session = window.session
    example = example_named("redlining")
    session.open(example, run=True)
    _settle(window)
    result, loaded = session.result, session.loaded
    if not (result and loaded and result.is_complete) or result.failures:
        raise SelfTestError(f"the audit did not finish: {window.problem.text or session.problem}")
    yield "audited an example"

    window.toggle_help()
    for entry in PAGES:
        window.show_page(entry.key)
        _settle(window)
        for tabs in window.page(entry.key).findChildren(QTabWidget):
            for place in range(tabs.count()):
                tabs.setCurrentIndex(place)
                _settle(window)
        yield f"showed {entry.title}"

    from fairdesk.engine.plan.reading import Reading
    from fairdesk.engine.table import open_source
    from fairdesk.project import open_project, save_project
    from fairdesk.report.export import export_report

    for suffix in (".pdf", ".html", ".docx", ".xlsx"):
        export_report(result, scratch / f"report{suffix}", Progress())
        yield f"exported {suffix}"

    for path in _sample_files(scratch):
        if [column.name for column in open_source(path, Reading(), Progress()).columns] != _NAMES:
            raise SelfTestError(f"{path.name} was misread")
        yield f"read {path.suffix}"

    save_project(scratch / "test.fairdesk", loaded.source, session.plan, result, Progress())
    if (
        open_project(scratch / "test.fairdesk", Progress()).finished.keys()
        != result.finished.keys()
    ):
        raise SelfTestError("the project did not reopen whole")
    yield "saved and reopened a project"


_NAMES = ["Größe", "Bonus"]


def _sample_files(folder: Path) -> list[Path]:
    """One for each library that reads files."""
    import pandas as pd
    import pyreadstat

    frame = pd.DataFrame(dict(zip(_NAMES, (["groß", "mäßig"] * 9, ["ja", "nö"] * 9), strict=True)))
    paths = [folder / f"sample{suffix}" for suffix in (".csv", ".xlsx", ".sav", ".parquet")]
    frame.to_csv(paths[0], index=False, encoding="cp1252")
    frame.to_excel(paths[1], index=False, engine="xlsxwriter")
    pyreadstat.write_sav(frame, str(paths[2]))
    frame.to_parquet(paths[3])
    return paths


def _settle(window: MainWindow) -> None:
    while True:
        loop = QEventLoop()
        QTimer.singleShot(30, loop.quit)
        loop.exec()
        if window.session.workers.idle and all_taken():
            return
