"""Installs, uses, upgrades and uninstalls fairdesk, and runs the portable copy. For Windows Python.

It works in the real Start menu and registry, and so refuses where fairdesk is installed.
"""

import ctypes
import os
import subprocess
import sys
import tempfile
import time
import winreg
import zipfile
from collections.abc import Callable
from ctypes import wintypes
from pathlib import Path

from environment import ROOT
from installer import INSTALLER, PORTABLE, VERSION

FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs/fairdesk")
SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/fairdesk.lnk")
LISTING = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\fairdesk"
FILE_TYPE = (r"Software\Classes\.fairdesk", r"Software\Classes\fairdesk.project")
UNDER_WINE = hasattr(ctypes.windll.ntdll, "wine_get_version")
PATIENCE_SECONDS = 900
WM_CLOSE = 0x10


def main(scratch: Path) -> None:
    # Under Wine it can only be left from a check that failed.
    if registered(LISTING, "DisplayVersion") and not UNDER_WINE:
        sys.exit("fairdesk is installed here, and this check would remove it.")
    table, project = scratch / "płace 2025.csv", scratch / "płace à vérifier.fairdesk"
    script = "import sys, tests.tables as t; t.applicants().to_csv(sys.argv[1], index=False)"
    subprocess.run([sys.executable, "-c", script, table], cwd=ROOT, check=True)
    # No Python on the path and no checkout in sight, as on an analyst's computer.
    for name in ("PYTHONPATH", "WINEPATH"):
        os.environ.pop(name, None)
    os.environ["PATH"] = str(Path(os.environ["SYSTEMROOT"], "system32"))
    os.chdir(scratch)

    expect("the installer runs silently", runs(INSTALLER, "/S"))
    expect("it is in the Start menu", SHORTCUT.exists())
    expect("it is among the installed apps", registered(LISTING, "DisplayVersion") == VERSION)
    expect("the installed copy passes its self-test", runs(FOLDER / "fairdesk-cli", "--self-test"))
    choices = ("--decision", "hired", "--favourable", "yes", "--protected", "sex")
    # Given no streams, as from a shortcut or a scheduled task.
    command = [FOLDER / "fairdesk", "audit", table, *choices, "--save", project]
    status = subprocess.call(
        command, timeout=PATIENCE_SECONDS, creationflags=subprocess.DETACHED_PROCESS
    )
    expect("fairdesk.exe audits without a console", status == 0 and project.exists())

    double_click(project)
    expect("a project opens by its association", soon(lambda: window_titled(project.name)))
    expect("the installer refuses while fairdesk runs", not runs(INSTALLER, "/S"))
    ctypes.windll.user32.PostMessageW(wintypes.HWND(window_titled(project.name)), WM_CLOSE, 0, 0)
    expect("fairdesk closes", soon(lambda: is_free(FOLDER / "fairdesk.exe")))

    kept, stale = FOLDER / project.name, FOLDER / "_internal/of-an-older-version.dll"
    kept.write_bytes(project.read_bytes())
    stale.touch()
    expect("an upgrade replaces the program", runs(INSTALLER, "/S") and not stale.exists())
    expect("the upgraded copy opens a project", runs(FOLDER / "fairdesk-cli", "audit", kept))

    # The uninstaller hands over to a copy of itself, and removes the listing last.
    runs(FOLDER / "uninstall", "/S")
    expect("it uninstalls", soon(lambda: not registered(LISTING, "DisplayVersion")))
    expect("only the project is left", list(FOLDER.iterdir()) == [kept])
    expect("the project is unchanged", kept.read_bytes() == project.read_bytes())
    expect("no entry is left", not (SHORTCUT.exists() or any(map(registered, FILE_TYPE))))
    kept.unlink()
    FOLDER.rmdir()

    with zipfile.ZipFile(PORTABLE) as archive:
        archive.extractall(scratch)
    portable = scratch / "fairdesk/fairdesk-cli"
    expect("the portable copy passes its self-test", runs(portable, "--self-test"))
    os.chdir(ROOT)


def expect(what: str, holds: object) -> None:
    if not holds:
        sys.exit(f"FAILED  {what}")
    print(f"ok  {what}", flush=True)


def runs(*command: "str | Path") -> bool:
    # Not captured: Wine's desktop, started by the first program, would hold the pipe open.
    return subprocess.call(command, timeout=PATIENCE_SECONDS) == 0


def soon(holds: Callable[[], object]) -> bool:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        if time.monotonic() > deadline:
            return False
        time.sleep(1)
    return True


def registered(key: str, name: str = "") -> str | None:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return None


def is_free(program: Path) -> bool:
    try:
        program.open("r+b").close()
    except PermissionError:
        return False
    return True


def double_click(file: Path) -> None:
    # Windows looks for file types among the user's and the machine's. Wine 8 skips the user's.
    lent = FILE_TYPE if UNDER_WINE else ()
    for key in lent:
        runs("reg", "copy", rf"HKCU\{key}", rf"HKLM\{key}", "/s", "/f")
    os.startfile(file)
    for key in lent:
        runs("reg", "delete", rf"HKLM\{key}", "/f")


def window_titled(text: str) -> int | None:
    found = []

    @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    def look(window: int, _: int) -> bool:
        title = ctypes.create_unicode_buffer(500)
        ctypes.windll.user32.GetWindowTextW(wintypes.HWND(window), title, len(title))
        if text in title.value:
            found.append(window)
        return True

    ctypes.windll.user32.EnumWindows(look, 0)
    return found[0] if found else None


with tempfile.TemporaryDirectory(prefix="Données de l'année ", ignore_cleanup_errors=True) as where:
    main(Path(where))
