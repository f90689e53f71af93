import re
from pathlib import Path

import pytest
import typst

from scripts.licences import unshipped_modules, without_fonts, write_licences


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle") / "licences"
    write_licences(folder, [])
    return folder


def test_python_and_every_package_have_their_terms(folder):
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in (folder / "Python.txt").read_text("utf-8")
    names = [line.split()[0] for line in (folder / "index.txt").read_text("utf-8").splitlines()]
    assert {"numpy", "typst", "PySide6_Essentials", "pyinstaller"} <= set(names)
    assert "pytest" not in names
    bare = {name for name in names if not any((folder / name).iterdir())}
    # README.txt gives the terms of these two, whose wheels do not.
    assert bare <= {"PySide6_Essentials", "shiboken6"}
    assert not list(folder.rglob("*.py"))


def test_a_package_whose_terms_are_not_gathered_is_left_out():
    left_out = set(unshipped_modules())
    assert {"pytest", "statsmodels", "PIL"} <= left_out
    assert left_out.isdisjoint({"fairdesk", "sklearn", "docx", "dateutil", "PySide6"})


def test_every_licence_that_a_list_names_has_its_text(folder):
    lists = ["Qt-third-party.txt", "*/compiled-in.txt"]
    text = "".join(path.read_text("utf-8") for each in lists for path in folder.glob(each))
    terms = re.findall(r"^\S.*: (.+)$", text, re.M)
    named = set(re.findall(r"[\w.-]+", " ".join(set(terms) - {"as the package"})))
    assert {"FTL", "MPL-2.0"} <= named
    assert named - {path.stem for path in (folder / "texts").iterdir()} == {"AND", "OR", "WITH"}


def test_the_fonts_are_cleared_from_typst():
    [path] = Path(typst.__file__).parent.glob("_typst.*")
    library = path.read_bytes()
    cleared = without_fonts(library)
    assert len(cleared) == len(library)
    for words in ("released under the GPL", "Libertinus", "DejaVu", "NewComputerModern"):
        assert words.encode("utf-16-be") in library
        assert words.encode("utf-16-be") not in cleared
