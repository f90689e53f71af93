import signal
import subprocess
import sys

import pytest

from fairdesk import InputError
from fairdesk.saving import save_bytes

WINDOWS = sys.platform == "win32"

PREAMBLE = """
import errno, io, os, signal, sys
from pathlib import Path
import fairdesk
from fairdesk.api import run_audit
from fairdesk.choices import plan_from
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.project import save_project
from fairdesk.report.export import export_report
from tests.tables import HIRING, applicants

audited = run_audit(applicants(), plan_from(HIRING | {"only": "rates"}, Plan()), Progress())
def save(path):
    if path.suffix == ".fairdesk":
        save_project(path, audited.source, audited.result.plan, audited.result, Progress())
    else:
        export_report(audited.result, path, Progress())
"""
# At the size limit the system kills a process in mid-write or, if it ignores that signal as
# Python does, fails the write as a full disk would.
SYSTEM_LIMIT = """
import resource
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
if killed:
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
"""
# Windows has no such limit, so the file keeps to one.
OWN_LIMIT = """
class Limited(io.FileIO):
    def write(self, data):
        if self.tell() < 1000:
            return super().write(data[: 1000 - self.tell()])
        if killed:
            os.kill(os.getpid(), signal.SIGTERM)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
fairdesk.saving.open = lambda *given, opener: io.BufferedRandom(Limited(*given, opener=opener))
"""
LIMIT = OWN_LIMIT if WINDOWS else SYSTEM_LIMIT
KILLED = f"{PREAMBLE}killed = True{LIMIT}save(Path(sys.argv[1]))"
FULL = (
    f"{PREAMBLE}killed = False{LIMIT}"
    + """
for name in sys.argv[1:]:
    try:
        save(Path(name))
    except fairdesk.InputError as error:
        print(error)
"""
)


def run(script, *paths):
    for path in paths:
        path.write_bytes(b"the old file")
    done = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True)
    assert [path.read_bytes() for path in paths] == [b"the old file"] * len(paths)
    return done


@pytest.mark.parametrize("name", ["work.fairdesk", "report.html"])
def test_a_kill_in_mid_write_leaves_the_old_file_whole(tmp_path, name):
    killed = signal.SIGTERM if WINDOWS else -signal.SIGXFSZ
    assert run(KILLED, tmp_path / name).returncode == killed
    assert [draft.stat().st_size for draft in tmp_path.glob(".*.part")] == [1000]


def test_a_full_disk_leaves_the_old_file_whole_and_says_so(tmp_path):
    paths = [
        tmp_path / f"old{suffix}" for suffix in (".fairdesk", ".html", ".pdf", ".docx", ".xlsx")
    ]
    done = run(FULL, *paths)
    assert done.stdout.count("Cannot write") == len(paths), done.stderr
    assert sorted(tmp_path.iterdir()) == sorted(paths)


@pytest.mark.skipif(not WINDOWS, reason="only Windows keeps an open file from being replaced")
def test_a_file_that_is_open_elsewhere_is_left_whole_and_the_cause_is_named(tmp_path):
    path = tmp_path / "report.xlsx"
    path.write_bytes(b"the old file")
    with path.open("rb"), pytest.raises(InputError, match="another program"):
        save_bytes(path, b"new")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"the old file")


def test_a_file_is_replaced_byte_for_byte_whatever_its_name(tmp_path):
    path = tmp_path / "płace à vérifier.csv"
    for content in (b"old", b"one\ntwo\r\n\x1a"):
        save_bytes(path, content)
        assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], content)


@pytest.mark.skipif(WINDOWS, reason="on Windows a file takes its permissions from its folder")
def test_saving_over_a_private_file_keeps_it_private(tmp_path):
    path = tmp_path / "secret"
    path.touch(0o600)
    save_bytes(path, b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere does not exist"):
        save_bytes(tmp_path / "nowhere" / "file", b"")
