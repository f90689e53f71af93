"""A Windows Python with the locked packages, run by Wine, kept in a cache between runs."""

import contextlib
import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from environment import ROOT, install_packages, run

CACHE = Path(os.environ.get("FAIRDESK_WINDOWS_CACHE") or Path.home() / ".cache/fairdesk-windows")
CACHE = CACHE.resolve()
PREFIX = CACHE / "wine"
DRIVE = PREFIX / "drive_c"
PYTHON = CACHE / "python/python.exe"
PYTHON_VERSION = "3.11"
STAND_INS = ROOT / "scripts/stand_ins"
COMPILER = "x86_64-w64-mingw32-gcc"
# Each program that is needed, and its Debian packages.
NEEDED = {
    "wine": "wine wine64",
    "makensis": "nsis",
    COMPILER: "gcc-mingw-w64-x86-64-win32",
    "Xvfb": "xvfb",
}
# No offer to download .NET or a browser, no entries in this desktop's menus, and no debugger, for
# which a crash would wait for ever. Wine's own OpenMP would report no limit on its threads.
OVERRIDES = "ucrtbase,vcomp140=n,b;mscms=n;mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d"


@contextlib.contextmanager
def started() -> Iterator[None]:
    """Sets up whatever is missing, on a screen of its own, and leaves nothing running."""
    if missing := [packages for name, packages in NEEDED.items() if not shutil.which(name)]:
        install_packages(" ".join(missing).split(), "Building for Windows needs programs")
    CACHE.mkdir(parents=True, exist_ok=True)
    lock = (ROOT / "requirements.lock").read_bytes()
    sources = b"".join(path.read_bytes() for path in sorted(STAND_INS.glob("*.c")))
    _once(PYTHON.parent, lock, _make_python)
    os.environ |= {"WINEPREFIX": str(PREFIX), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": OVERRIDES}
    # Wine reads file names in the locale's encoding.
    os.environ["LC_ALL"] = "C.UTF-8"
    with _screen():
        try:
            _once(PREFIX, lock + sources, _make_prefix)
            yield
        finally:
            subprocess.call(["wineserver", "--kill"])
            subprocess.call(["wineserver", "--wait"])


def windows_path(path: Path) -> str:
    where = f"C:/{path.relative_to(DRIVE)}" if path.is_relative_to(DRIVE) else f"Z:{path}"
    return where.replace("/", "\\")


def start(*command: "str | Path", cwd: Path = DRIVE, **variables: str) -> subprocess.Popen[str]:
    """Paths are given as Windows sees them. Python's and Qt's variables are not handed on."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "QT_"))
    }
    # Pipes, because Python under Wine does not start with a file as a standard stream.
    process = subprocess.Popen(
        ["wine", *(windows_path(part) if isinstance(part, Path) else part for part in command)],
        cwd=cwd,
        env=inherited | variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    process.stdin.close()
    return process


def call(*command: "str | Path", cwd: Path = DRIVE, status: int = 0, **variables: str) -> str:
    """Shows and returns what a program prints. Stops the script unless it ends with `status`."""
    lines = []
    with start(*command, cwd=cwd, **variables) as process:
        for line in process.stdout:
            print(line, end="", flush=True)
            lines.append(line)
    if process.returncode != status:
        sys.exit(f"{command[0]} ended with status {process.returncode}.")
    return "".join(lines)


def python(*arguments: "str | Path", **variables: str) -> str:
    """Runs the Windows Python in the checkout."""
    if data := os.environ.get("FAIRDESK_DATA"):
        variables["FAIRDESK_DATA"] = windows_path(Path(data).resolve())
    libraries = (PYTHON.parent, PYTHON.parent / "Library/bin")
    variables["WINEPATH"] = ";".join(map(windows_path, libraries))
    return call(PYTHON, *arguments, cwd=ROOT, PYTHONPATH=windows_path(ROOT), **variables)


def _once(folder: Path, made_from: bytes, make: Callable[[], None]) -> None:
    stamp, digest = folder / "made-from", hashlib.sha256(made_from).hexdigest()
    if not (stamp.exists() and stamp.read_text() == digest):
        print(f"Setting up {folder}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        make()
        stamp.write_text(digest)


@contextlib.contextmanager
def _screen() -> Iterator[None]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
            yield
        finally:
            server.terminate()


def _from_conda_forge(folder: Path, package: str) -> None:
    if not shutil.which("micromamba"):
        sys.exit("The Windows Python comes from conda-forge. Install micromamba, and retry.")
    # The packages hold licences that the bundle ships, and so must last as long as the Python.
    os.environ["CONDA_PKGS_DIRS"] = str(CACHE / "packages")
    options = ("--yes", "--quiet", "--platform", "win-64", "--channel", "conda-forge")
    run("micromamba", "create", *options, "--prefix", folder, package)


def _make_python() -> None:
    _from_conda_forge(PYTHON.parent, f"python={PYTHON_VERSION}")
    # pip would judge the lock's markers for this system, and not for Windows.
    lines = (ROOT / "requirements.lock").read_text().splitlines()
    wanted = [line.partition(";")[0].strip() for line in lines if "== 'darwin'" not in line]
    run(
        *(sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"),
        *("--platform", "win_amd64", "--python-version", PYTHON_VERSION, "--only-binary", ":all:"),
        *("--upgrade", "--target", PYTHON.parent / "Lib/site-packages", *wanted),
    )


def _make_prefix() -> None:
    run("wine", "wineboot", "--init")
    run("wine", "winecfg", "-v", "win10")
    run("wineserver", "--wait")
    # What Windows 10 has and Wine 8 lacks. Here, none of it can find its way into the bundle.
    system = DRIVE / "windows/system32"
    shutil.copy(PYTHON.with_name("ucrtbase.dll"), system)
    for source in STAND_INS.glob("*.c"):
        run(COMPILER, "-shared", "-o", system / f"{source.stem}.dll", source, "-ladvapi32")
    _supply_icu(system)


def _supply_icu(system: Path) -> None:
    """Qt calls ICU's converters by plain names, where ICU's own builds add their version."""
    folder = CACHE / "icu"
    shutil.rmtree(folder, ignore_errors=True)
    _from_conda_forge(folder, "icu")
    for library in (folder / "Library/bin").glob("icu[ud][ct][0-9]*.dll"):
        shutil.copy(library, system)
    [library] = system.glob("icuuc[0-9]*.dll")
    version = library.stem.removeprefix("icuuc")
    qt = (PYTHON.parent / "Lib/site-packages/PySide6/Qt6Core.dll").read_bytes()
    names = sorted({name.decode() for name in re.findall(rb"(?:ucnv|UCNV)_\w+(?=\0)", qt)})
    exports = folder / "icuuc.def"
    forwards = (f"{name} = {library.stem}.{name}_{version}" for name in names)
    exports.write_text("\n".join(["EXPORTS", *forwards, ""]))
    run(COMPILER, "-shared", "-o", system / "icuuc.dll", exports)
