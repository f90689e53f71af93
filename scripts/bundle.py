"""Builds the desktop bundle in dist/, runs its self-test, and reports its size.

On Windows it also makes the installer and the portable zip.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import PROGRAMS, ROOT, ensure, run
from installer import wrap

ensure(developing=True)
run(PROGRAMS / "pyinstaller", "--noconfirm", "--log-level", "WARN", "build.spec")

if sys.platform == "darwin":
    bundle = ROOT / "dist/fairdesk.app"
    program = bundle / "Contents/MacOS/fairdesk"
else:
    bundle = ROOT / "dist/fairdesk"
    program = bundle / ("fairdesk-cli.exe" if os.name == "nt" else "fairdesk")

with tempfile.TemporaryDirectory() as elsewhere:
    # No Python on the path and no checkout in sight, as on an analyst's computer.
    kept = ("DISPLAY", "XAUTHORITY", "SYSTEMROOT", "TEMP", "TMP", "QT_QPA_PLATFORM")
    bare = {name: os.environ[name] for name in kept if name in os.environ}
    bare |= {"PATH": "", "HOME": elsewhere, "USERPROFILE": elsewhere, "LANG": "C.UTF-8"}
    if status := subprocess.call([program, "--self-test"], cwd=elsewhere, env=bare):
        sys.exit(status)

files = [path for path in Path(bundle).rglob("*") if path.is_file() and not path.is_symlink()]
print(f"{bundle}: {sum(path.stat().st_size for path in files) / 1e6:.0f} MB")
if sys.platform == "darwin":
    run("codesign", "--verify", "--deep", "--strict", bundle)
if sys.platform == "win32":
    wrap(bundle)
