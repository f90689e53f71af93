"""Gathers the terms of all that a bundle ships. `build.spec` calls it, in the bundle's Python."""

import json
import re
import shutil
import struct
import sys
import sysconfig
import tomllib
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parent.parent
SYSTEM = ("/lib", "/usr/lib")


def write_licences(folder: Path, libraries: Iterable[str]) -> None:
    """`libraries` are the paths from which the bundle's shared libraries were taken."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "resources/licences", folder)
    shutil.copy(ROOT / "LICENSE", folder / "fairdesk.txt")
    shutil.copy(_python_licence(), folder / "Python.txt")
    shipped = _shipped_distributions()
    index = [_write_distribution(shipped[name], folder / name) for name in sorted(shipped)]
    (folder / "index.txt").write_text("".join(index), "utf-8")
    sources = set(libraries)
    _copy_from_debian({Path(each).name for each in sources if each.startswith(SYSTEM)}, folder)
    _copy_from_conda({Path(each) for each in sources}, folder)


def unshipped_modules() -> list[str]:
    """Those of installed packages that fairdesk does not require, such as the tests' tools.

    PyInstaller would follow a library's optional import to them, and ship them without their terms.
    """
    shipped = {"fairdesk", *_shipped_distributions()}
    owners = metadata.packages_distributions()
    return sorted(module for module, names in owners.items() if shipped.isdisjoint(names))


def without_fonts(library: bytes) -> bytes:
    """typst's library with zeros in place of its fonts, one of which is under the GPL.

    Reports are set in fairdesk's own fonts alone, so these are never read.
    """
    cleared = bytearray(library)
    for start, end in embedded_fonts(library):
        cleared[start:end] = bytes(end - start)
    return bytes(cleared)


def embedded_fonts(library: bytes) -> Iterator[tuple[int, int]]:
    """Where each OpenType font starts and ends."""
    for header in re.finditer(rb"(?:OTTO|\0\x01\0\0)\0([\x08-\x1f]).{6}[A-Z]{3}", library, re.S):
        start, count = header.start(), header[1][0]
        entries = struct.iter_unpack(">4s4xII", library[start + 12 : start + 12 + 16 * count])
        ends = {tag: start + offset + size for tag, offset, size in entries}
        if {b"cmap", b"name"} <= ends.keys():
            yield start, max(ends.values())


def _python_licence() -> Path:
    folders = (sys.base_prefix, sysconfig.get_path("stdlib"))
    for path in (path for folder in folders for path in Path(folder).glob("LICENSE*.txt")):
        return path
    sys.exit(f"This Python's licence must ship with it, and is not in {' or '.join(folders)}.")


def _shipped_distributions() -> dict[str, metadata.Distribution]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    # PyInstaller's launcher ships, though nothing that it needs for building does.
    shipped = {"pyinstaller": metadata.distribution("pyinstaller")}
    _add_distributions(project["dependencies"], shipped)
    return shipped


def _add_distributions(requirements: Iterable[str], found: dict) -> None:
    """Those that are required on this system, and all that they require."""
    for needed in map(Requirement, requirements):
        if needed.marker is None or needed.marker.evaluate({"extra": ""}):
            distribution = metadata.distribution(needed.name)
            if found.setdefault(distribution.name, distribution) is distribution:
                _add_distributions(distribution.requires or (), found)


def _write_distribution(distribution: metadata.Distribution, folder: Path) -> str:
    """Returns its line of the index."""
    folder.mkdir(exist_ok=True)
    for file in distribution.files or ():
        named = re.match(r"licen[cs]e|copying|notice", file.name, re.I) or "licenses" in file.parts
        if named and file.suffix not in (".py", ".pyc"):
            shutil.copy(file.locate(), folder / "-".join(file.parts[1:]))
        if file.name.endswith(".cyclonedx.json"):
            parts = json.loads(file.read_text("utf-8"))["components"]
            (folder / "compiled-in.txt").write_text("".join(map(_component, parts)), "utf-8")
    about = distribution.metadata
    terms = about.get("License-Expression") or about.get("License") or "see its folder"
    return f"{distribution.name} {distribution.version}: {terms.splitlines()[0]}\n"


def _component(part: dict) -> str:
    terms = " AND ".join(each["expression"] for each in part.get("licenses", ()))
    authors = part.get("author", "its authors")
    return f"{part['name']} {part['version']}, by {authors}: {terms or 'as the package'}\n"


def _copy_from_debian(libraries: set[str], folder: Path) -> None:
    """Debian records which package each system library came from, and that package's terms."""
    for listing in Path("/var/lib/dpkg/info").glob("*.list") if libraries else ():
        package = listing.stem.split(":")[0]
        terms = Path("/usr/share/doc", package, "copyright")
        names = {line.rpartition("/")[2] for line in listing.read_text().splitlines()}
        if terms.exists() and names & libraries:
            (folder / "system").mkdir(exist_ok=True)
            shutil.copy(terms, folder / "system" / f"{package}.txt")


def _copy_from_conda(libraries: set[Path], folder: Path) -> None:
    """A Python from conda-forge keeps OpenSSL, Microsoft's runtime and others in packages."""
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if libraries & {Path(sys.base_prefix, file) for file in package["files"]}:
            terms = Path(package["extracted_package_dir"], "info/licenses")
            shutil.copytree(terms, folder / "system" / package["name"])
