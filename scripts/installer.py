"""Wraps the Windows bundle in an installer, and in a zip for computers that allow no installing."""

import runpy
import shutil
import sys
from pathlib import Path

from environment import ROOT, run

VERSION = runpy.run_path(str(ROOT / "fairdesk/version.py"))["__version__"]
INSTALLER = ROOT / f"dist/fairdesk-{VERSION}-windows-setup.exe"
PORTABLE = ROOT / f"dist/fairdesk-{VERSION}-windows-portable.zip"


def wrap(bundle: Path) -> None:
    if not shutil.which("makensis"):
        sys.exit("The installer is made by NSIS. Install it, put makensis on the PATH, and retry.")
    size = sum(path.stat().st_size for path in bundle.rglob("*") if path.is_file())
    values = {"VERSION": VERSION, "BUNDLE": bundle, "OUTPUT": INSTALLER, "KILOBYTES": size // 1024}
    definitions = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-V2", "-WX", *definitions, ROOT / "scripts/installer.nsi")
    shutil.make_archive(str(PORTABLE.with_suffix("")), "zip", bundle.parent, bundle.name)
    for path in (INSTALLER, PORTABLE):
        print(f"{path}: {path.stat().st_size / 1e6:.0f} MB, of {size / 1e6:.0f} MB unpacked")
