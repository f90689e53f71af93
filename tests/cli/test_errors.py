"""What the system refuses ends in exit status 2 and its cause, never in a traceback."""

import errno
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from fairdesk.cli import main
from tests.tables import applicants, write_csv

CHOICES = ["--decision", "hired", "--favourable", "yes", "--protected", "sex", "--only", "rates"]
OUTPUTS = [
    ("--json", ".json"),
    ("--report", ".pdf"),
    ("--save", ".fairdesk"),
    ("--graph", ".svg"),
    ("--obscured", ".csv"),
]


@pytest.fixture
def file(tmp_path):
    return write_csv(applicants(200), tmp_path)


def refusal(capsys, *arguments):
    assert main(["audit", *map(str, arguments)]) == 2
    return capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has another limit")
@pytest.mark.parametrize(
    ("flag", "suffix"),
    [*OUTPUTS, (None, ".csv"), (None, ".fairdesk"), ("--background", ".csv"), ("--new-data", "")],
)
def test_a_name_that_is_too_long_is_called_so(file, capsys, flag, suffix):
    path = file.with_name("n" * 300 + suffix)
    assert "too long" in refusal(capsys, *([file, flag, path] if flag else [path]), *CHOICES)


@pytest.mark.parametrize(("flag", "suffix"), OUTPUTS)
def test_a_folder_that_cannot_be_entered_is_named(file, capsys, monkeypatch, flag, suffix):
    closed, stat = file.parent / "closed", os.stat
    closed.mkdir()

    # No mode keeps root out, and tests often run as root.
    def guarded(path, **how):
        if closed in Path(path).parents:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return stat(path, **how)

    monkeypatch.setattr(os, "stat", guarded)
    said = refusal(capsys, file, *CHOICES, flag, closed / f"out{suffix}")
    assert "permission to enter that folder" in said


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
@pytest.mark.parametrize("options", [[], ["--json", "-"], ["--help"]])
def test_a_full_standard_output_is_explained(file, options):
    command = [sys.executable, "-m", "fairdesk", "audit", file, *CHOICES, *options]
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env=buffered)
    assert done.returncode == 2
    assert done.stderr.endswith("Cannot write to standard output: No space left on device.\n")


def test_a_file_that_another_program_has_locked_is_to_be_closed(file, capsys, monkeypatch):
    def locked(draft, path):
        raise PermissionError(errno.EACCES, "Access is denied")

    report = file.with_name("report.xlsx")
    report.write_text("old")
    monkeypatch.setattr(Path, "replace", locked)
    assert "such as Excel, has it open. Close it" in refusal(
        capsys, file, *CHOICES, "--report", report
    )
    assert (report.read_text("utf-8"), list(file.parent.glob(".*.part"))) == ("old", [])


def test_a_project_is_never_exported_over_its_source(file, capsys):
    project, before = file.with_suffix(".fairdesk"), file.read_bytes()
    assert main(["audit", str(file), *CHOICES, "--save", str(project)]) == 0
    assert "never altered" in refusal(capsys, project, "--obscured", file)
    assert file.read_bytes() == before


def test_outcome_counts_beside_a_column_named_count_get_a_remedy_that_works(tmp_path, capsys):
    file = tmp_path / "wide.csv"
    file.write_text("sex,yes,no,Count\nF,10,30,40\nM,25,20,45\nX,5,7,12\n")
    given = [str(file), *CHOICES, "--outcome-counts", "hired=yes,no"]
    remedy = refusal(capsys, *given).rpartition(" with ")[2].rstrip(".\n")
    assert main(["audit", *given, *shlex.split(remedy)]) == 0
