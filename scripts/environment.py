"""Makes the checkout's own Python environment, with the locked versions, when it is needed."""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")


def ensure(developing: bool) -> None:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036  (this script runs on any Python)
        sys.exit(f"fairdesk needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    _ensure_system_libraries()
    wanted = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "requirements.lock").read_bytes()
    digest = hashlib.sha256(wanted + bytes(ROOT)).hexdigest()
    stamp = VENV / "installed"
    enough = {f"{digest} dev"} if developing else {f"{digest} dev", digest}
    if stamp.exists() and stamp.read_text() in enough:
        return
    print("Installing fairdesk into .venv. The first time takes a few minutes.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Python cannot make an environment. On Debian: sudo apt-get install python3-venv")
    target = ".[dev]" if developing else "."
    run(PYTHON, "-m", "pip", "install", "--quiet", "-c", "requirements.lock", "-e", target)
    stamp.write_text(f"{digest} dev" if developing else digest)


def run(*command: "str | Path") -> None:
    """In the checkout's root; stops the script if the command fails."""
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def install_packages(packages: "list[str]", need: str) -> None:
    """Debian's packages, if we may install them. Otherwise stops the script, and names them."""
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        sys.exit(
            f"{need} that are missing. On Debian or Ubuntu, run this and retry:\n"
            f"  sudo apt-get install --no-install-recommends {' '.join(packages)}"
        )
    run("apt-get", "update", "-qq")
    run("apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages)


def _ensure_system_libraries() -> None:
    if sys.platform != "linux":
        return
    missing = []
    for line in (ROOT / "resources/linux/libraries.txt").read_text().splitlines()[1:]:
        library, package, _ = line.split()
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    if missing:
        install_packages(missing, "Qt needs system libraries")
