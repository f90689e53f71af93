"""Starts the application."""

import importlib
import sys
from pathlib import Path

from PySide6 import QtGui
from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtWidgets import QApplication

from fairdesk import __version__
from fairdesk.assets import asset
from fairdesk.ui.deferred import in_turn
from fairdesk.ui.faults import catch_faults
from fairdesk.ui.menus import saved_theme
from fairdesk.ui.pages import PAGES
from fairdesk.ui.preload import is_loaded, preload
from fairdesk.ui.theme import theme
from fairdesk.ui.window import MainWindow
from fairdesk.ui.workers import collect_garbage_on_gui_thread

# A worker gives the GUI thread its turn after this many seconds. Painting needs many turns.
SWITCH_INTERVAL = 0.0005
PAGE_INTERVAL_MS = 200
# The first paint goes before the imports, which would otherwise slow it.
BEGIN_AFTER_MS = 50


class Application(QApplication):
    # macOS names a double-clicked file in an event, where other systems give an argument.
    file_wanted = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QtGui.QFileOpenEvent) and event.file():
            self.file_wanted.emit(Path(event.file()))
            return True
        return super().event(event)


def start_application() -> QApplication:
    # `setStyle` would make PySide6 build QStyle's many enumerations before the first window.
    app = QApplication.instance() or Application([*sys.argv[:1], "-style", "Fusion"])
    assert isinstance(app, QApplication)
    app.setOrganizationName("fairdesk")
    app.setApplicationName("fairdesk")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("fairdesk")
    sys.setswitchinterval(SWITCH_INTERVAL)
    collect_garbage_on_gui_thread(app)
    theme.apply(saved_theme())
    app.styleHints().colorSchemeChanged.connect(lambda: theme.apply(saved_theme()))
    return app


def build_pages_when_idle(window: MainWindow) -> None:
    """One at a time once there is data, so that a first visit has only to fill its page."""
    waiting = [entry.key for entry in PAGES]
    timer = QTimer(window, interval=PAGE_INTERVAL_MS)

    def build_next() -> None:
        if window.session.table:
            window.page(waiting.pop(0))
        elif is_loaded() and window.session.workers.shown:
            # While a large file is read, so that it is not built and filled in one turn.
            window.page("setup")
        if not waiting:
            timer.stop()

    timer.timeout.connect(lambda: in_turn(timer, build_next))
    timer.start()


def run(file: Path | None) -> int:
    app = start_application()
    window = MainWindow()
    catch_faults(window)
    window.show()

    def begin() -> None:
        app.setWindowIcon(QtGui.QIcon(str(asset("icon.svg"))))
        # This thread may want it at any moment, and so must not race the worker for it.
        importlib.import_module("fairdesk.engine.plan")
        build_pages_when_idle(window)
        window.session.workers.submit("", preload, lambda _: window.documents.offer_recovery())
        if file:
            window.documents.open(file)

    def open_once_begun(path: Path) -> None:
        QTimer.singleShot(BEGIN_AFTER_MS, lambda: window.documents.open(path))

    QTimer.singleShot(BEGIN_AFTER_MS, begin)
    if isinstance(app, Application):
        app.file_wanted.connect(open_once_begun)
    return app.exec()
