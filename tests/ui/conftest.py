import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings

from fairdesk.ui.theme import theme
from fairdesk.ui.widgets import dialogs
from fairdesk.ui.window import MainWindow
from tests.ui.driver import Driver


@pytest.fixture
def make_app(qtbot, qapp, tmp_path, monkeypatch):
    """Opens real windows with private settings. A fault or a leaked thread fails the test."""
    qapp.setOrganizationName("fairdesk-tests")
    qapp.setApplicationName("fairdesk-tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "ini"))
    monkeypatch.setenv("FAIRDESK_RECOVERY", str(tmp_path / "recovery"))
    theme.apply("light")
    gc.disable()
    drivers = []
    for name in ("ask", "ask_open_path", "ask_save_path"):
        monkeypatch.setattr(dialogs, name, lambda *given, name=name: drivers[-1].asked(name, given))

    def make():
        drivers.append(Driver(qtbot, MainWindow()))
        return drivers[-1]

    yield make
    for driver in drivers:
        drivers[-1].answers[:] = ["Discard"]
        driver.window.close()
        driver.window.deleteLater()
    # Offscreen, Qt frees the clipboard after Python has ended, which crashes.
    qapp.clipboard().clear()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
    assert not [t.name for t in threading.enumerate() if t.name.startswith(("job", "stage"))]
    for driver in drivers:
        if driver.faults:
            raise driver.faults[0]


@pytest.fixture
def app(make_app):
    return make_app()
