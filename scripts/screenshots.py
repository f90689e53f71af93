"""Remakes the manual's pictures from the jobs' examples: python -m scripts.screenshots [JOB ...]

With no display, put `xvfb-run -a` before it. The PDFs are drawn by Poppler's `pdftoppm`.
"""

import argparse
import os
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QRadioButton, QTabWidget

from fairdesk.engine.progress import Progress
from fairdesk.jobs import job_named
from fairdesk.report.document import with_section
from fairdesk.report.export import export_report
from fairdesk.report.one_page import export_one_page
from fairdesk.ui.app import start_application
from fairdesk.ui.deferred import all_taken
from fairdesk.ui.session import Focus
from fairdesk.ui.theme import theme
from fairdesk.ui.window import MainWindow

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
WINDOW = (1180, 720)
# In pixels.
PAGE_WIDTH = 800


@dataclass(frozen=True)
class Tour:
    """Each picture is named for the job and the page, and the last `JOB-paper.png`."""

    # The key of each page, and the tab to show.
    pages: dict[str, str]
    # The pages of the PDF to show side by side. With none, the sentence and chart are shown.
    paper: tuple[int, ...] = (1, 2)
    # A section to add to the report.
    section: str = ""
    # The question of Set-up to scroll to.
    question: str = ""


TOURS = {
    "pay": Tour({"welcome": "", "answer": "", "pay": "Plans"}),
    "hiring": Tour(
        {"setup": "", "answer": "", "steps": "Adverse impact by job"}, (1, 3), "adverse_impact"
    ),
    "layoffs": Tour({"setup": "", "answer": "", "layoffs": "What if"}),
    "lending": Tour(
        {"setup": "", "answer": "", "findings": "Findings"}, question="roles.RolesTable"
    ),
    "stops": Tour({"setup": "", "answer": "", "stops": ""}, paper=()),
    "scores": Tour({"setup": "", "answer": "", "cutoffs": ""}, (3, 4), "bias_audit"),
}


def settle(window: MainWindow) -> None:
    """Until the workers are idle and the window is laid out."""
    while True:
        was_idle, loop = window.session.workers.idle, QEventLoop()
        QTimer.singleShot(150, loop.quit)
        loop.exec()
        if was_idle and window.session.workers.idle and all_taken():
            return


def screen(window: MainWindow, key: str, tour: Tour) -> QImage:
    tab = tour.pages[key]
    window.show_page(key, Focus(part=tour.question) if key == "setup" else None)
    for tabs in window.page(key).findChildren(QTabWidget):
        titles = [tabs.tabText(place) for place in range(tabs.count())]
        if tab in titles:
            tabs.setCurrentIndex(titles.index(tab))
    window.page_list.setFocus()
    settle(window)
    return window.grab().toImage()


def paper(window: MainWindow, tour: Tour, pdf: Path) -> QImage:
    session = window.session
    if tour.section:
        session.change(with_section(session.plan, tour.section, True), "add a section", run=True)
        settle(window)
    assert session.result
    (export_report if tour.paper else export_one_page)(session.result, pdf, Progress())
    sheets = [pdf_page(pdf, number) for number in tour.paper or (1,)]
    width, height = sheets[0].width() + 2, sheets[0].height() + 2
    spread = QImage(width * len(sheets), height, QImage.Format.Format_RGB32)
    spread.fill(Qt.GlobalColor.gray)
    with QPainter(spread) as painter:
        for place, sheet in enumerate(sheets):
            painter.drawImage(place * width + 1, 1, sheet)
    return spread


def pdf_page(pdf: Path, number: int) -> QImage:
    command = ["pdftoppm", "-png", "-f", str(number), "-l", str(number)]
    command += ["-scale-to-x", str(PAGE_WIDTH), "-scale-to-y", "-1", str(pdf)]
    return QImage.fromData(subprocess.run(command, capture_output=True, check=True).stdout)


def save(picture: QImage, name: str) -> None:
    """With a palette of 256 colours, which makes the file a third of the size."""
    flags = Qt.ImageConversionFlag.ThresholdDither | Qt.ImageConversionFlag.AvoidDither
    picture = picture.convertToFormat(QImage.Format.Format_RGB32)
    pixels = memoryview(bytes(picture.constBits())).cast("I")
    palette = [colour for colour, _ in Counter(pixels).most_common(256)]
    picture.convertToFormat(QImage.Format.Format_Indexed8, palette, flags).save(
        str(IMAGES / f"{name}.png"), quality=0
    )


def photograph(name: str, scratch: Path) -> None:
    job, tour, window = job_named(name), TOURS[name], MainWindow()
    window.resize(*WINDOW)
    window.show()
    for choice in window.page("welcome").findChildren(QRadioButton):
        if choice.text() == job.title:
            choice.click()
    for key in tour.pages:
        if key != "welcome" and not window.session.loaded:
            window.documents.open(job.examples[0])
            settle(window)
        if key == "answer":
            window.session.run()
            settle(window)
        save(screen(window, key, tour), f"{name}-{key}")
    save(paper(window, tour, scratch / f"{name}.pdf"), f"{name}-paper")
    # So that the window does not ask about unsaved work.
    window.documents.close()
    window.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "jobs", nargs="*", metavar="JOB", help=f"of {', '.join(TOURS)}; by default, all"
    )
    names = parser.parse_args().jobs or list(TOURS)
    if unknown := [name for name in names if name not in TOURS]:
        parser.error(f"there is no job called {unknown[0]}")
    with tempfile.TemporaryDirectory() as scratch:
        # The user's own recent files and layout stay out of the pictures, and untouched.
        os.environ["FAIRDESK_RECOVERY"] = scratch
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        start_application()
        theme.apply("light")
        for name in names:
            photograph(name, Path(scratch))


if __name__ == "__main__":
    main()
