import os
import subprocess
import sys

import pytest

from fairdesk.engine.plan.quoting import for_windows, quoted
from tests.tables import applicants, write_csv

CHOICES = ["--decision", "hired", "--favourable", "yes", "--protected", "płeć"]
AWKWARD = ["plain", "two words", "age>40", "a&b|c", "a,b;c", "it's", 'say "no"', "$50K", "a b\\"]


@pytest.fixture
def file(tmp_path):
    folder = tmp_path / "Données de l'année"
    folder.mkdir()
    return write_csv(applicants(3000).rename(columns={"sex": "płeć"}), folder, "płace 2025.csv")


def run(*arguments, **variables):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | variables)


def test_any_name_is_printed_whatever_the_systems_code_page(file):
    options = [*CHOICES, "--only", "findings", "--new-data", file]
    done = run("-m", "fairdesk", "audit", file, *options, PYTHONIOENCODING="cp1252")
    assert done.returncode == 0, done.stderr
    assert "płeć" in done.stdout.decode()


def test_a_program_that_was_given_no_streams_still_audits(file):
    script = "import sys; sys.stdout = sys.stderr = None; import fairdesk.__main__"
    saved = file.with_suffix(".json")
    options = [*CHOICES, "--only", "rates", "--json", saved, "--json", "-"]
    assert run("-c", script, "audit", file, *options).returncode == 0
    assert "płeć" in saved.read_text("utf-8")


def test_suggested_options_come_through_the_systems_shell_whole(monkeypatch):
    monkeypatch.setenv("PROMPT", "$P$G")
    words = [sys.executable, "-c", "import sys; print(sys.argv[1:])", *AWKWARD]
    printed = subprocess.check_output(" ".join(map(quoted, words)), shell=True, text=True)
    assert printed.strip() == str(AWKWARD)


@pytest.mark.parametrize(
    ("argument", "command_prompt", "powershell"),
    [
        ("płeć=K", "płeć=K", "płeć=K"),
        ("", '""', '""'),
        ("pay=$50K", '"pay=$50K"', '"pay=`$50K"'),
        ('5" or more', '"5"" or more"', '"5`" or more"'),
    ],
)
def test_each_shell_of_windows_gets_its_own_quoting(argument, command_prompt, powershell):
    assert for_windows(argument, powershell=False) == command_prompt
    assert for_windows(argument, powershell=True) == powershell
