"""What `import fairdesk` offers."""

import re
from pathlib import Path
from typing import get_args

import pytest

import fairdesk
from fairdesk.choices import _READERS
from tests.tables import HIRING, applicants

DOCS = Path(__file__).parent.parent / "docs"
PAGE = (DOCS / "python.md").read_text("utf-8")


@pytest.mark.parametrize("name", fairdesk.__all__)
def test_a_public_name_is_there_and_documented(name):
    assert getattr(fairdesk, name)
    assert name in dir(fairdesk)
    assert re.search(rf"`{name}[`(]", PAGE)


def test_every_edit_is_public():
    assert all(getattr(fairdesk, edit.__name__) is edit for edit in get_args(fairdesk.Edit))


def test_another_name_is_not_there():
    assert not hasattr(fairdesk, "inputs_of")


def test_every_argument_has_a_type():
    assert set(_READERS) <= fairdesk.Choices.__optional_keys__


def test_a_misspelt_argument_gets_a_suggestion():
    with pytest.raises(fairdesk.InputError, match=r'no choice "justifed".*"justified"'):
        fairdesk.audit(applicants(50), **HIRING, justifed="grade")


def test_the_example_in_the_manual_runs(tmp_path, monkeypatch, capsys):
    table = re.search(r"```\n(sex,team.*?)```", (DOCS / "command-line.md").read_text("utf-8"), re.S)
    monkeypatch.chdir(tmp_path)
    Path("hiring.csv").write_text(table[1])
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], {})
    assert "{'sex': 'female'} 0.484" in capsys.readouterr().out
    assert Path("hiring.pdf").read_bytes().startswith(b"%PDF")
