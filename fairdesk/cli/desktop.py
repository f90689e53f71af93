"""Names what keeps a window from opening on Linux. Qt itself blames xcb-cursor for everything."""

import ctypes
import os
import sys
import threading

from fairdesk.assets import asset
from fairdesk.engine.errors import InputError


def check_desktop(may_be_offscreen: bool = False) -> None:
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    has_display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    if may_be_offscreen and not platform and not has_display:
        platform = os.environ["QT_QPA_PLATFORM"] = "offscreen"
    uses_x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if missing := missing_packages(uses_x11):
        raise InputError(
            "The window needs system libraries that are not installed. On Debian or Ubuntu, run:\n"
            f"  sudo apt-get install {' '.join(missing)}"
        )
    if uses_x11:
        _check_x_display()
    # Qt will need the system's list of fonts, which the other core can read meanwhile.
    threading.Thread(target=ctypes.CDLL("libfontconfig.so.1").FcInit, name="fonts").start()


def missing_packages(uses_x11: bool) -> list[str]:
    lines = asset("linux", "libraries.txt").read_text("utf-8").splitlines()
    needs = [line.split() for line in lines if not line.startswith("#")]
    return [
        package
        for library, package, use in needs
        if (uses_x11 or use == "always") and not _loads(library)
    ]


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _check_x_display() -> None:
    name = os.environ.get("DISPLAY")
    cause = "DISPLAY is not set"
    if name:
        xcb = ctypes.CDLL("libxcb.so.1")
        xcb.xcb_connect.restype = ctypes.c_void_p
        connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
        failed = xcb.xcb_connection_has_error(connection)
        xcb.xcb_disconnect(connection)
        if not failed:
            return
        cause = f'the display "{name}" does not answer'
    raise InputError(
        f"There is no screen to open the window on: {cause}. Start fairdesk from a desktop, or "
        "work without a window: fairdesk audit --help"
    )
