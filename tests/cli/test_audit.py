import json
import subprocess
import sys

import pytest

import fairdesk
from fairdesk.cli import desktop, main
from fairdesk.cli.audit import SLOW_TO_READ
from tests.tables import HIRING, applicants, write_csv

CHOICES = [
    "--decision",
    "hired",
    "--favourable",
    "yes",
    "--protected",
    "sex",
    "--protected",
    "race",
]


def audit(capsys, *arguments):
    status = main(["audit", *map(str, arguments)])
    return status, *capsys.readouterr()


def test_json_is_what_the_python_call_gives_and_the_same_bytes_in_every_process(file, capsys):
    status, out, err = audit(capsys, file, *CHOICES, "--json", "-")
    assert status == 0
    assert json.loads(out) == fairdesk.audit(file, **HIRING).to_dict()
    assert "Reading the data" in err
    command = [sys.executable, "-m", "fairdesk", "audit", file, *CHOICES, "--json", "-"]
    assert subprocess.run(command, capture_output=True, check=True).stdout == out.encode()


def test_every_kind_of_option_reaches_the_plan(file, capsys):
    options = "--reference race=C --justified grade --suspect district --where shift=day"
    options += " --order grade,district --only effects --set graph.alpha=0.05 --json -"
    _, out, _ = audit(capsys, file, *CHOICES, *options.split())
    expected = fairdesk.audit(
        file,
        **HIRING,
        reference={"race": "C"},
        justified=["grade"],
        suspect=["district"],
        where={"shift": "day"},
        order=[["grade", "district"]],
        only=["effects"],
        settings={"graph.alpha": 0.05},
    )
    assert json.loads(out) == expected.to_dict()
    assert {"race": "C"} in [effect["reference"] for effect in json.loads(out)["effects"]]
    assert "rule_list" not in json.loads(out)


def test_with_no_output_option_it_prints_a_summary(file, capsys):
    status, out, _ = audit(capsys, file, *CHOICES)
    assert status == 0
    assert "women" in out.lower()
    assert "district" in out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--decision", "hird"], 'Did you mean "hired"'),
        (["--where", "shift"], '--where takes a name, "=" and a value'),
        (["--only", "rules_list"], 'Did you mean "rule_list"'),
        (["--set", "rules.beam=wide"], "rules.beam must be a whole number"),
        (["--report", "no/such/folder/r.html"], "does not exist"),
        (["--report", "report.txt"], ".pdf"),
        (["--save", "project.zip"], "must end in .fairdesk"),
        (["--json", "applicants.csv"], "the file being audited"),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_writes_nothing(
    file, capsys, monkeypatch, options, cause
):
    monkeypatch.chdir(file.parent)
    before = file.read_bytes()
    status, out, err = audit(capsys, file, *CHOICES, "--json", "out.json", *options)
    assert (status, out) == (2, "")
    assert cause in err
    assert list(file.parent.iterdir()) == [file]
    assert file.read_bytes() == before


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (bytes(range(256)) * 9, "binary")])
def test_an_unreadable_file_exits_2(tmp_path, capsys, content, cause):
    (tmp_path / "bad.csv").write_bytes(content)
    status, _, err = audit(capsys, tmp_path / "bad.csv", *CHOICES)
    assert status == 2
    assert cause in err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs these")
def test_a_window_that_cannot_open_names_the_real_cause(capsys, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(desktop, "_loads", lambda library: True)
    assert main([]) == 2
    assert "DISPLAY is not set" in capsys.readouterr().err
    monkeypatch.setattr(desktop, "_loads", lambda library: "icccm" not in library)
    assert main([]) == 2
    assert capsys.readouterr().err.endswith("apt-get install libxcb-icccm4\n")


def test_any_option_can_name_a_column_that_holds_a_comma_or_an_equals_sign(tmp_path, capsys):
    frame = applicants().rename(columns={"grade": "grade, now", "shift": "shift=day"})
    options = [
        *("--where", r"shift\=day=night", "--order", r"grade\, now,district"),
        *("--set", r"rates.strata=grade\, now", "--only", "rates", "--json", "-"),
    ]
    status, out, _ = audit(capsys, write_csv(frame, tmp_path), *CHOICES, *options)
    assert status == 0
    content = json.loads(out)
    assert content["rows"]["used"] == (frame["shift=day"] == "night").sum()
    assert content["stratified"][0]["by"] == ["grade, now"]


def test_a_column_is_found_by_the_name_that_its_dataframe_has():
    frame = applicants().rename(columns={"sex": "\ufeffsex"})
    result = fairdesk.audit(frame, **HIRING | {"protected": frame.columns[0]}, only=["rates"])
    assert result.study.protected == ("sex",)


def test_a_large_file_that_cannot_be_read_ends_with_one_sentence(tmp_path):
    path = tmp_path / "large.xlsx"
    path.write_bytes(bytes(SLOW_TO_READ + 1))
    command = [sys.executable, "-m", "fairdesk", "audit", path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith("fairdesk: ") and "Traceback" not in done.stderr
