"""Remakes the manual's pictures from a built-in example: python -m scripts.screenshots

With no display, put `xvfb-run -a` before it.
"""

import os
import tempfile
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QTabWidget

from fairdesk.examples import EXAMPLES
from fairdesk.ui.app import start_application
from fairdesk.ui.deferred import all_taken
from fairdesk.ui.theme import theme
from fairdesk.ui.window import MainWindow

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
EXAMPLE = next(example for example in EXAMPLES if example.key == "redlining")
# Each page's key, which also names its picture, and the tab to show.
RESULTS = {
    "answer": "Answer",
    "findings": "Findings",
    "rates": "Selection rates",
    "rules": "Rules that lean",
    "proxies": "Stand-ins",
    "graph": "Paths",
    "individuals": "People",
    "report": "Contents",
}


def settle(window: MainWindow) -> None:
    """Until the workers are idle and the window is laid out."""
    while True:
        was_idle, loop = window.session.workers.idle, QEventLoop()
        QTimer.singleShot(150, loop.quit)
        loop.exec()
        if was_idle and window.session.workers.idle and all_taken():
            return


def take(window: MainWindow, key: str, tab: str = "") -> None:
    window.show_page(key)
    for tabs in window.page(key).findChildren(QTabWidget):
        titles = [tabs.tabText(place) for place in range(tabs.count())]
        if tab in titles:
            tabs.setCurrentIndex(titles.index(tab))
    window.page_list.setFocus()
    settle(window)
    # A palette of 256 colours makes the file a third of the size.
    flags = Qt.ImageConversionFlag.ThresholdDither | Qt.ImageConversionFlag.AvoidDither
    picture = window.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    picture.convertToFormat(QImage.Format.Format_Indexed8, palette(picture), flags).save(
        str(IMAGES / f"{key}.png"), quality=0
    )


def palette(picture: QImage) -> list[int]:
    pixels = memoryview(bytes(picture.constBits())).cast("I")
    return [colour for colour, _ in Counter(pixels).most_common(256)]


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        # The user's own recent files and layout stay out of the pictures, and untouched.
        os.environ["FAIRDESK_RECOVERY"] = scratch
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        start_application()
        theme.apply("light")
        window = MainWindow()
        window.resize(1280, 720)
        window.show()
        take(window, "welcome")
        window.documents.open(EXAMPLE)
        settle(window)
        take(window, "data")
        take(window, "setup")
        window.session.run()
        settle(window)
        for key, tab in RESULTS.items():
            take(window, key, tab)
        window.close()


if __name__ == "__main__":
    main()
