import subprocess
import sys

from PySide6.QtGui import QFontInfo, QRawFont

from fairdesk.ui.window import MainWindow
from tests.tables import applicants, write_csv

# The event arrives as the application starts, as it does after a double click on macOS.
DOUBLE_CLICK = """
import sys
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QFileOpenEvent
from fairdesk.ui.app import MainWindow, run, start_application

QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[2])
app = start_application()
def click():
    [window] = [each for each in app.topLevelWidgets() if isinstance(each, MainWindow)]
    window.session.opened.connect(lambda: (print(window.documents.name), window.close()))
    app.sendEvent(app, QFileOpenEvent(sys.argv[1]))
QTimer.singleShot(0, click)
run(None)
"""


def test_a_file_named_in_an_event_is_opened(tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRDESK_RECOVERY", str(tmp_path / "recovery"))
    command = [sys.executable, "-c", DOUBLE_CLICK, write_csv(applicants(), tmp_path), tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert (done.returncode, done.stdout) == (0, "applicants.csv\n"), done.stderr


def test_the_window_is_set_in_the_font_that_ships(app):
    assert QFontInfo(app.window.font()).family() == "Noto Sans"
    assert QRawFont.fromFont(app.window.font()).supportsCharacter(ord("ł"))


def test_the_first_window_fits_a_small_screen(app, qtbot):
    window = MainWindow()
    qtbot.addWidget(window)
    room = window.screen().availableSize()
    assert window.size().boundedTo(room) == window.size()
