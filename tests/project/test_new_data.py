import json

import pytest

from fairdesk.cli import main
from tests.tables import applicants, next_year, write_csv


@pytest.fixture
def project(tmp_path, capsys):
    path = tmp_path / "first.fairdesk"
    choices = "--decision hired --favourable yes --protected sex --protected race"
    choices += " --justified shift --order shift,grade --only findings --save"
    assert (
        main(["audit", str(write_csv(applicants(4000), tmp_path)), *choices.split(), str(path)])
        == 0
    )
    return ["audit", str(path), "--new-data", str(next_year(tmp_path))]


def test_a_renamed_column_is_asked_about_and_never_guessed(project, capsys):
    assert main(project) == 2
    assert '--match "sex=Gender" --match "shift="' in capsys.readouterr().err


def test_findings_are_told_apart_as_new_gone_and_the_same(project, capsys):
    assert main([*project, "--match", "sex=Gender", "--match", "shift=", "--json", "-"]) == 0
    out, err = capsys.readouterr()
    assert "New. Gap between like people: people whose race is C" in err
    assert "Gone. Gap between like people: women" in err
    assert "Much the same. Gap through other columns: people whose race is B" in err
    assert {"race": "C"} in [finding["group"] for finding in json.loads(out)["findings"]]
