"""Reads Weka's ARFF: a list of attributes, then rows separated by commas."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from fairdesk.engine.errors import InputError
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table.formats.delimited import Lines
from fairdesk.engine.table.formats.grid import Grid
from fairdesk.engine.table.source import Layout, Source

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_CELL = re.compile(rf",\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*)")
_COMMENT = re.compile(rf"((?<![^\s,{{])(?:{_QUOTED}))|%.*")
_WEIGHT = re.compile(r"[,\s]\s*\{\s*([-+.0-9eE]+)\s*\}$")


@dataclass(frozen=True)
class _Attribute:
    name: str
    declared: Literal["", "number", "category"]
    # What a sparse row holds where it says nothing.
    default: str


def is_arff(start: str) -> bool:
    lines = (line.strip() for line in start.splitlines())
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return first.lower().startswith("@relation")


def read_arff(blocks: Iterator[str], share_read: Callable[[], float], progress: Progress) -> Source:
    lines = _content(Lines(blocks))
    attributes = _attributes(lines)
    names = [attribute.name for attribute in attributes]
    weights = "Weight"
    while weights in names:
        weights = f"Row {weights.lower()}"
    grid = Grid([(1, [*names, weights])], Reading(header_row=1, uneven_rows="skip"))
    while some := list(islice(lines, 50_000 // len(names) + 1)):
        progress.step(0.9 * share_read())
        grid.add_rows([(number, _weighted(line, number, attributes)) for number, line in some])
        grid.check_room(share_read())
    source = grid.finish(Layout("ARFF"), progress.part(0.9, 1))
    declared = {attribute.name: attribute.declared for attribute in attributes}
    columns = tuple(replace(c, declared=declared.get(c.name, "number")) for c in source.columns)
    if set(columns[-1].values.to_pylist()) <= {"1", ""}:
        columns, weights = columns[:-1], ""
    return replace(source, columns=columns, layout=Layout("ARFF"), weights=weights)


def _weighted(line: str, number: int, attributes: list[_Attribute]) -> list[str]:
    """The row's cells, and then its weight, which follows them in braces."""
    weight = _WEIGHT.search(line) if line.endswith("}") else None
    cells = _row(line[: weight.start()] if weight else line, number, attributes)
    return [*cells, weight[1] if weight else "1"]


def _content(lines: Lines) -> Iterator[tuple[int, str]]:
    while lines.waiting or lines.peek(1):
        line = lines.pop().strip()
        if "%" in line:
            line = _COMMENT.sub(lambda found: found[1] or "", line).strip()
        if line:
            yield lines.number - 1, line


def _attributes(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for _, line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes
        if found := _ATTRIBUTE.match(line):
            name, kind = _unquoted(found[1]), found[2]
            if kind.startswith("{"):
                first = _unquoted(_split(kind.strip("{} "))[0])
                attributes.append(_Attribute(name, "category", first))
            elif kind.lower().startswith(("numeric", "real", "integer")):
                attributes.append(_Attribute(name, "number", "0"))
            else:
                attributes.append(_Attribute(name, "", ""))
    raise InputError("The ARFF file has no @attribute lines or no @data. It may have been cut off.")


def _split(line: str) -> list[str]:
    return _CELL.findall(f",{line}")


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", cell[1:-1])
    return cell


def _row(line: str, number: int, attributes: list[_Attribute]) -> list[str]:
    if not line.startswith("{"):
        if "'" in line or '"' in line:
            return list(map(_unquoted, _split(line)))
        return line.split("," if "," in line else "\t" if "\t" in line else None)
    cells = [attribute.default for attribute in attributes]
    for entry in filter(None, _split(line.strip("{} "))):
        place, _, value = entry.partition(" ")
        if not re.fullmatch("[0-9]{1,9}", place) or int(place) >= len(cells):
            raise InputError(f"Line {number:,} of the ARFF file names an attribute that it lacks.")
        cells[int(place)] = _unquoted(value)
    return cells
