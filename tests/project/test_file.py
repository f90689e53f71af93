import json
import random
import zipfile
from pathlib import Path

import pytest

import fairdesk
from fairdesk.api import run_audit
from fairdesk.choices import plan_from
from fairdesk.cli import main
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.reporting import Reporting
from fairdesk.engine.progress import Progress
from fairdesk.project import file, open_project, save_project
from tests.tables import HIRING, applicants, write_csv

SAVED = Path(__file__).parent / "saved"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("project") / "work.fairdesk"
    reporting = Reporting(title="Q1 <b>", notes=(("key", "ask HR"),))
    plan = plan_from(HIRING | {"justified": "grade", "reporting": reporting}, Plan())
    audited = run_audit(applicants(missing=0.02), plan, Progress())
    save_project(path, audited.source, plan, audited.result, Progress())
    return path, audited.result


def rewritten(path, target, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(
                name,
                json.dumps(json.loads(content) | change) if name == "project.json" else content,
            )
    return target


def test_a_project_holds_the_plan_the_notes_and_the_results(saved):
    path, result = saved
    project = open_project(path, Progress())
    assert project.plan == result.plan
    assert project.finished.keys() == result.finished.keys()
    with zipfile.ZipFile(path) as archive:
        assert archive.read("result.json").decode() == result.to_json()


def test_a_project_repeats_its_audit_to_the_byte_without_its_source(tmp_path, capsys):
    source, project = write_csv(applicants(), tmp_path), str(tmp_path / "p.fairdesk")
    choices = "--decision hired --favourable yes --protected sex --where shift=day --json -"
    assert main(["audit", str(source), *choices.split(), "--save", project]) == 0
    first = capsys.readouterr()
    assert "holds a full copy of the data" in first.err
    source.unlink()
    assert main(["audit", project, "--json", "-"]) == 0
    assert capsys.readouterr().out == first.out


def test_results_from_another_version_are_computed_afresh(saved, tmp_path):
    older = rewritten(saved[0], tmp_path / "old.fairdesk", {"fairdesk": "0.0.1"})
    project = open_project(older, Progress())
    assert (project.finished, project.had_results) == ({}, True)


def test_a_project_from_a_newer_version_says_so(saved, tmp_path):
    newer = {"format": file.FORMAT + 1, "fairdesk": "9.0"}
    with pytest.raises(fairdesk.InputError, match=r"newer fairdesk \(9.0\)"):
        fairdesk.audit(rewritten(saved[0], tmp_path / "new.fairdesk", newer))


@pytest.mark.parametrize(
    "change", [{"format": "one"}, {"format": 0}, {"plan": {"@type": "Popen"}}, {"plan": []}]
)
def test_a_project_with_a_wrong_shape_is_called_damaged(saved, tmp_path, change):
    with pytest.raises(fairdesk.InputError, match="damaged"):
        open_project(rewritten(saved[0], tmp_path / "odd.fairdesk", change), Progress())


def test_damage_is_either_harmless_or_reported(saved, tmp_path):
    whole, rng, path = saved[0].read_bytes(), random.Random(0), tmp_path / "hurt.fairdesk"
    refused = 0
    for trial in range(60):
        place = rng.randrange(len(whole))
        path.write_bytes(whole[:place] + (b"\xff" * 4 + whole[place + 4 :]) * (trial % 2))
        try:
            assert open_project(path, Progress()).plan == saved[1].plan
        except fairdesk.InputError as error:
            assert "damaged" in str(error)
            refused += 1
    assert refused >= 30


@pytest.mark.parametrize("version", range(1, file.FORMAT + 1))
def test_a_project_of_every_format_opens_whole(version):
    """These files are never remade: each stands for what analysts have on their disks."""
    path = SAVED / f"format-{version}.fairdesk"
    with zipfile.ZipFile(path) as archive:
        then = json.loads(archive.read("result.json"))
    result = fairdesk.audit(path, only=["rates"])
    now = result.to_dict()
    assert now["rows"] == then["rows"]
    counts = [
        [(r["group"], r["n"], r["favourable"]) for r in each["rates"]] for each in (now, then)
    ]
    assert counts[0] == counts[1]
    assert result.plan.justified == ("grade",)
    assert result.plan.edits
    assert [note for _, note in result.plan.reporting.notes] == ["Raised with the panel."]


@pytest.mark.parametrize("content", [b"", b'{"rates": ', b"[1]", b'{"rates": 1}', b"\xff", None])
def test_a_project_opens_whole_when_only_its_stored_results_are_damaged(saved, tmp_path, content):
    path = tmp_path / "hurt.fairdesk"
    with zipfile.ZipFile(saved[0]) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            replaced = name == "stages.json" and content is not None
            new.writestr(name, content if replaced else old.read(name))
        last = new.getinfo("stages.json")
    if content is None:
        # A flipped byte, which fails the entry's checksum.
        whole = bytearray(path.read_bytes())
        whole[last.header_offset + 100] ^= 0xFF
        path.write_bytes(whole)
    project = open_project(path, Progress())
    assert (project.plan, project.finished, project.had_results) == (saved[1].plan, {}, True)
