"""Builds and tests fairdesk for Windows, on Linux, under Wine.

python3 scripts/windows.py              build the installer and the zip, and try both
python3 scripts/windows.py quick        the short checks that CI runs, with no build
python3 scripts/windows.py test [...]   pytest on the Windows Python, with these arguments
"""

import importlib.util
import sys
from pathlib import Path

import wine
from agreement import check_agreement
from environment import PYTHON, ROOT, ensure
from installer import wrap

# The tests of what is done differently on Windows.
QUICK_TESTS = ("tests/test_saving.py", "tests/cli/test_console.py", "tests/ui/test_starting.py")


def native_python() -> Path:
    if importlib.util.find_spec("fairdesk"):
        return Path(sys.executable)
    ensure(developing=True)
    return PYTHON


def build() -> None:
    folders = ("--workpath", ROOT / "build/windows", "--distpath", ROOT / "dist/windows")
    wine.python("-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *folders, "build.spec")
    wrap(ROOT / "dist/windows/fairdesk")
    wine.python(ROOT / "scripts/check_installer.py")
    check_agreement(native_python())


def quick() -> None:
    test(*QUICK_TESTS)
    wine.python("-m", "fairdesk", "--self-test")
    check_agreement(native_python())


def test(*arguments: str) -> None:
    wine.python("-u", "-m", "pytest", "-p", "no:cacheprovider", *arguments)


if sys.platform != "linux":
    sys.exit("This script is for Linux. On Windows, scripts/bundle.py builds the installer.")
match sys.argv[1:]:
    case []:
        with wine.started():
            build()
    case ["quick"]:
        with wine.started():
            quick()
    case ["test", *arguments]:
        with wine.started():
            test(*arguments)
    case _:
        sys.exit(__doc__)
